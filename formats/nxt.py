"""The AMI corpus's NXT files. Any words or segments file opens its whole meeting."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..core.model import Channel, Segment, Speaker, Word
from ..core.time import Time
from ..core.transcript import Transcript
from ..core.words import runs
from .base import Feature, Format, FormatError, Match, Source
from .errors import quoted
from .shared.channels import file_name
from .shared.numbers import read_counts, read_time
from .shared.xml import Element, parse_xml, root_tag

_NITE = "http://nite.sourceforge.net/"
_ID = f"{{{_NITE}}}id"
_NAME = re.compile(r"([\w-]{1,80})\.([\w-]{1,80})\.(words|seg)", re.IGNORECASE)
_RANGE = re.compile(r"#id\(([^()]*)\)(?:\.\.id\(([^()]*)\))?$")
MAX_CLAIMS = 10
_SEXES = {"F": "female", "M": "male"}


class _File(NamedTuple):
    name: str
    root: Element


class _Token(NamedTuple):
    """An element of a words file."""

    text: str
    tag: str
    """The element's name, or `punc`."""
    start: Time | None
    end: Time | None


def recognise(source: Source) -> Match:
    return Match.CERTAIN if root_tag(source) == "root" and _NITE in source.head else Match.NO


def parse(source: Source) -> Transcript:
    opened = _File(source.name, parse_xml(source))
    named = _NAME.match(opened.root.get(_ID, "")) or _NAME.match(file_name(source.name))
    if not named:
        cause = "this NXT file has no words or segments; open one such as IS1009a.A.words.xml"
        raise FormatError(cause, opened.root.sourceline)
    meeting, layer = named[1], "words" if named[3].lower() == "words" else "segments"
    layers = {name: _layer(source, meeting, name) for name in ("words", "segments")}
    layers[layer][named[2]] = opened
    people = _people(source, meeting)
    segments: list[Segment] = []
    speakers: dict[str, Speaker] = {}
    channels = []
    for at, agent in enumerate(sorted({*layers["words"], *layers["segments"]})):
        words, spans = layers["words"].get(agent), layers["segments"].get(agent)
        person = people.get(agent, {})
        name = person.get("global_name") or agent
        name = f"{name} ({agent})" if name in speakers else name
        sex = _SEXES.get(name[0], "") if re.fullmatch(r"[FM][A-Z]{2}\d{3}\w*", name) else ""
        extra = {f"nxt.{key}": value for key, value in person.items() if key != _ID}
        speakers[name] = Speaker(name, sex=sex, channel=at, extra=extra)
        index = _channel(agent, person, spans, at)
        channels.append(Channel(at, meeting, index, track=index))
        segments += _segments(words, spans, name, at)
    return Transcript(segments, speakers.values(), channels)


def _find(source: Source, folder: str, pattern: str) -> list[Source]:
    return source.neighbours(pattern) or source.neighbours(f"../{folder}/{pattern}")


def _open(source: Source) -> _File:
    try:
        return _File(source.name, parse_xml(source))
    except FormatError as error:
        raise FormatError(error.cause, error.line, source.name) from None


def _layer(source: Source, meeting: str, layer: str) -> dict[str, _File]:
    """By the speaker's letter."""
    found = _find(source, layer, f"{meeting}.*.{layer}.xml")
    return {named[2]: _open(other) for other in found if (named := _NAME.match(file_name(other.name)))}


def _people(source: Source, meeting: str) -> dict[str, dict[str, str]]:
    return {
        person.get("nxt_agent"): dict(person.attrib)
        for other in _find(source, "corpusResources", "meetings.xml")
        for element in _open(other).root.iter("meeting")
        if element.get("observation") == meeting
        for person in element.iter("speaker")
    }


def _channel(agent: str, person: dict[str, str], spans: _File | None, default: int) -> int:
    first = spans.root.find("segment") if spans else None
    cell = person.get("channel") or (None if first is None else first.get("channel"))
    if cell:
        return read_counts([cell], [0], f"channel of speaker {agent}")[0]
    return ord(agent) - ord("A") if re.fullmatch("[A-Z]", agent) else default


def _span(file: _File, element: Element, first: str, second: str) -> tuple[Time | None, Time | None]:
    start, end, line = element.get(first), element.get(second), element.sourceline
    if start is None or end is None:
        return None, None
    try:
        return read_time(start, line, first), read_time(end, line, second)
    except FormatError as error:
        raise FormatError(error.cause, line, file.name) from None


def _token(file: _File, element: Element) -> _Token:
    tag, text = element.tag, " ".join((element.text or "").split())
    if tag == "w":
        tag = "punc" if element.get("punc") == "true" else tag
        text += "-" if element.get("trunc") == "true" else ""
    elif tag in ("vocalsound", "nonvocalsound"):
        text = f"{{{element.get('type') or 'other'}}}"
    elif tag == "gap":
        text = "(())"
    return _Token(text, tag, *_span(file, element, "starttime", "endtime"))


def _segments(words: _File | None, spans: _File | None, speaker: str, channel: int) -> Iterator[Segment]:
    tokens = [_token(words, element) for element in words.root] if words else []
    places = {element.get(_ID): at for at, element in enumerate(words.root)} if words else {}
    used: Counter[int] = Counter()
    if spans:
        for element in spans.root.iter("segment"):
            start, end = _span(spans, element, "transcriber_start", "transcriber_end")
            if start is None or end is None or end < start:
                cause = "the segment needs a transcriber_start, and a transcriber_end that is not before it"
                raise FormatError(cause, element.sourceline, spans.name)
            inside = _children(spans, element, places, used) if words else []
            text, timed = _spoken([tokens[at] for at in inside])
            yield Segment(start, end, speaker, text, channel, words=timed)
    if words and (loose := [token for at, token in enumerate(tokens) if token.text and at not in used]):
        yield from _grouped(words, loose, speaker, channel)


def _children(file: _File, segment: Element, places: dict[str, int], used: Counter[int]) -> list[int]:
    """A link gives only ids. The file that it names is never opened."""
    inside: list[int] = []
    for child in segment.iter(f"{{{_NITE}}}child"):
        link = child.get("href", "")
        ids = _RANGE.search(link)
        first, last = (places.get(ids[1]), places.get(ids[2] or ids[1])) if ids else (None, None)
        if first is None or last is None:
            cause = f"the words file has nothing at {quoted(link.partition('#')[2] or link)}"
            raise FormatError(cause, child.sourceline, file.name)
        # A word that two segments claim stays with the first.
        for at in range(first, last + 1):
            used[at] += 1
            if used[at] == 1:
                inside.append(at)
            elif used[at] > MAX_CLAIMS:
                raise FormatError(f"a word is in over {MAX_CLAIMS} segments", child.sourceline, file.name)
    return inside


def _grouped(file: _File, tokens: list[_Token], speaker: str, channel: int) -> Iterator[Segment]:
    """Divides at pauses the words that no segment holds. Untimed ones stay with the word before."""
    anchors = [
        (at, Word(token.text, token.start, max(token.start, token.end)))
        for at, token in enumerate(tokens)
        if token.start is not None and token.end is not None and token.tag != "punc"
    ]
    if not anchors:
        if all(token.tag != "w" for token in tokens):
            return
        raise FormatError("words that are in no segment have no times", file.root.sourceline, file.name)
    edges = [0, *(at for at, _ in anchors[1:]), len(tokens)]
    timed = [word for _, word in anchors]
    for run in runs(timed):
        text, words = _spoken(tokens[edges[run.start] : edges[run.stop]])
        start, end = min(word.start for word in timed[run]), max(word.end for word in timed[run])
        yield Segment(start, end, speaker, text, channel, words=words)


def _spoken(tokens: list[_Token]) -> tuple[str, tuple[Word, ...]]:
    """The text, with punctuation joined to the word before, and the words' times."""
    joined: list[_Token] = []
    for token in tokens:
        if token.tag == "punc" and joined and joined[-1].tag == "w":
            joined[-1] = joined[-1]._replace(text=joined[-1].text + token.text)
        elif token.text:
            joined.append(token)
    words = tuple(
        Word(part, start, max(start, end))
        for text, tag, start, end in joined
        if tag == "w" and start is not None and end is not None
        for part in text.split()
    )
    return " ".join([token.text for token in joined]), words


FORMAT = Format(
    name="nxt",
    title="AMI NXT",
    suffixes=(".words.xml", ".segments.xml"),
    features=frozenset(
        {Feature.TEXT, Feature.SPEAKERS, Feature.CHANNELS, Feature.OVERLAP, Feature.WORD_TIMES}
    ),
    recognise=recognise,
    parse=parse,
)
