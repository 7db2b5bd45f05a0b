"""SubRip subtitles. Speakers are written as WhisperX writes them: `[Name]: text`."""

import re
from collections.abc import Iterator

from ..core.model import Channel, Segment
from ..core.time import MILLISECOND
from ..core.transcript import Transcript
from .base import Feature, Format, Match
from .errors import FormatError
from .shared import cues
from .shared.delivery import speech
from .shared.names import distinct
from .source import Source
from .table import join_lines

_OPENING = re.compile(r"^[ \t]*+\d++:\d\d:\d\d[,.]\d++[ \t]*+-->", re.MULTILINE)
_STYLE = re.compile(r"</?([biu]|font)(?: [^<>]*+)?>|\{\\[^{}]*+\}", re.IGNORECASE)
_SETTINGS = "srt.settings"


def recognise(source: Source) -> Match:
    opening = _OPENING.search(source.head[:2000])
    # Other formats can quote a subtitle in a text, but only below their own, longer, beginning.
    above = source.head[: opening.start()].upper().split() if opening else []
    return Match.CERTAIN if opening and len(above) < 30 and above[:1] != ["WEBVTT"] else Match.NO


def parse(source: Source) -> Transcript:
    head, found = cues.split_cues(source.text)
    rows = [(cue.start, cue.end, cue.settings, _unstyled(" ".join(cue.lines))) for cue in found]
    if not rows and any(head):
        line = next(number for number, text in enumerate(head, 1) if text)
        raise FormatError("no subtitle follows, with times such as 00:00:01,000 --> 00:00:02,500", line)
    spoken = cues.split_speakers([row[3] for row in rows])
    segments = [
        Segment(start, end, speaker, text, extra={_SETTINGS: settings} if settings else {})
        for (start, end, settings, _), (speaker, text) in zip(rows, spoken, strict=True)
    ]
    return Transcript(segments, channels=[Channel(0, source.stem)])


def _unstyled(text: str) -> str:
    """A lone `<b>` stays: transcribers use it for a breath."""
    if "<" in text or "{" in text:
        closed = {tag[1].lower() for tag in _STYLE.finditer(text) if tag[0].startswith("</")}
        text = _STYLE.sub(lambda tag: tag[0] if tag[1] and tag[1].lower() not in closed else "", text)
    return cues.single_spaced(text)


def write(transcript: Transcript) -> bytes:
    return join_lines(_blocks(transcript))


def _blocks(transcript: Transcript) -> Iterator[str]:
    names = distinct(transcript.speakers, lambda name: cues.as_name(name).replace("[", "(").replace("]", ")"))
    segments = speech(transcript)
    texts = [cues.single_spaced(segment.text) for segment in segments]
    misleading = cues.has_bare_names(texts)
    for number, (segment, text) in enumerate(zip(segments, texts, strict=True), 1):
        # SubRip has no escapes, so an empty name shields text that looks like a name or like times.
        if segment.speaker or misleading or cues.BRACKETED_NAME.match(text) or cues.TIMING.match(text):
            text = f"[{names.get(segment.speaker, '')}]: {text}".rstrip()
        timing = cues.timing_line(segment.start, segment.end, ",", segment.extra.get(_SETTINGS, ""))
        yield f"{number}\n{timing}\n{text}\n"


FORMAT = Format(
    name="srt",
    title="SubRip subtitles",
    suffixes=(".srt",),
    features=frozenset({Feature.TEXT, Feature.SPEAKERS, Feature.SPACES_IN_NAMES, Feature.OVERLAP}),
    precision=MILLISECOND,
    recognise=recognise,
    parse=parse,
    write=write,
)
