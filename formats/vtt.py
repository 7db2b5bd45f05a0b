"""WebVTT subtitles. Voices are speakers, and a NOTE is a comment on the cue below it."""

import re
from collections.abc import Iterator
from html import escape, unescape
from itertools import groupby

from ..core.model import Channel, Property, Segment, replace
from ..core.time import MILLISECOND
from ..core.transcript import Transcript
from .base import Feature, Format, Match
from .errors import FormatError
from .shared import cues
from .shared.delivery import speech
from .shared.names import distinct
from .source import Source
from .table import join_lines

_SIGNATURE = re.compile(r"\s*+WEBVTT(?!\S)", re.IGNORECASE)
_NOTE = re.compile(r"NOTE(?!\S)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?(?: ([^<>]*+))?>")
# Only WebVTT's own tags: an unescaped <laugh> is the transcriber's.
_TAG = re.compile(r"</?(?:[cibuv]|lang|ruby|rt)(?:[. ][^<>]*+)?>|<\d++:[\d:.]++>")
# Whole references only. Left to itself, `unescape` also changes "R&notes".
_REFERENCE = re.compile(r"&#?\w{1,32};")
_HEADER, _SETTINGS, _LABEL = "vtt.header", "vtt.settings", "vtt.id"


def recognise(source: Source) -> Match:
    return Match.CERTAIN if _SIGNATURE.match(source.head) else Match.NO


def parse(source: Source) -> Transcript:
    head, found = cues.split_cues(source.text, named=True)
    notes, header = _split_notes(head)
    segments: list[Segment] = []
    for cue in found:
        comment = _unescaped(" ".join(notes))
        notes, blocks = _split_notes(cue.lines)
        extra = {_SETTINGS: cue.settings} if cue.settings else {}
        if cue.label and not cue.label.isdecimal():
            extra[_LABEL] = cue.label
        for speaker, text in _voices(" ".join(blocks)):
            segments.append(Segment(cue.start, cue.end, speaker, text, comment=comment, extra=extra))
            comment = ""
    if not _SIGNATURE.match(source.text):
        if not segments:
            raise FormatError("a WebVTT file starts with WEBVTT", 1)
        header = []
    if notes and segments:
        comment = _unescaped(" ".join(notes))
        segments[-1] = replace(segments[-1], comment=f"{segments[-1].comment} {comment}".strip())
    kept = "\n\n".join(header)[len("WEBVTT") :]
    properties = [Property(_HEADER, kept)] if kept else []
    return Transcript(_finished(segments), channels=[Channel(0, source.stem)], properties=properties)


def _split_notes(lines: list[str]) -> tuple[list[str], list[str]]:
    """The texts of the NOTE blocks, and the other blocks. Straight below the times, NOTE is a spoken word."""
    notes: list[str] = []
    others: list[str] = []
    for at, (filled, group) in enumerate(groupby(lines, bool)):
        block = "\n".join(group)
        if at and _NOTE.match(block):
            notes.append(block[len("NOTE") :])
        elif filled:
            others.append(block)
    return notes, others


def _voices(payload: str) -> list[tuple[str, str]]:
    """Speaker and text, still escaped, for each voice of a cue."""
    payload = cues.single_spaced(payload)
    if "<" not in payload:
        return [("", payload)]
    lead, *rest = (_TAG.sub("", part or "").strip() for part in _VOICE.split(payload))
    voices = list(zip(rest[::2], rest[1::2], strict=True))
    # A dash in front of a voice is layout.
    return voices if voices and lead in ("", "-") else [("", lead), *voices]


def _finished(segments: list[Segment]) -> Iterator[Segment]:
    spoken = [(segment.speaker, segment.text) for segment in segments]
    if not any(speaker for speaker, _ in spoken):
        spoken = cues.split_speakers([text for _, text in spoken])
    for segment, (speaker, text) in zip(segments, spoken, strict=True):
        yield replace(segment, speaker=_unescaped(speaker), text=_unescaped(text))


def _unescaped(text: str) -> str:
    return cues.single_spaced(_REFERENCE.sub(lambda found: unescape(found[0]), text) if "&" in text else text)


def write(transcript: Transcript) -> bytes:
    return join_lines(_blocks(transcript))


def _blocks(transcript: Transcript) -> Iterator[str]:
    yield f"WEBVTT{transcript.value_of(_HEADER)}\n"
    names = distinct(transcript.speakers, cues.as_name)
    segments = speech(transcript)
    texts = [_escaped(segment.text) for segment in segments]
    misleading = cues.has_bare_names(texts)
    labels = {""}
    for segment, text in zip(segments, texts, strict=True):
        if segment.comment.strip():
            yield f"NOTE {_escaped(segment.comment)}\n"
        # Both halves of a split cue have its id, and an id may be used only once.
        if (label := cues.single_spaced(segment.extra.get(_LABEL, ""))) not in labels:
            labels.add(label)
            yield label
        yield cues.timing_line(segment.start, segment.end, ".", segment.extra.get(_SETTINGS, ""))
        if segment.speaker:
            text = f"<v {_escaped(names[segment.speaker])}>{text}"
        elif misleading or cues.BRACKETED_NAME.match(text) or cues.TIMING.match(text):
            text = text.replace(":", "&#58;")
        yield f"{text}\n"


def _escaped(text: str) -> str:
    return escape(cues.single_spaced(text), quote=False)


FORMAT = Format(
    name="vtt",
    title="WebVTT subtitles",
    suffixes=(".vtt",),
    features=frozenset(
        {Feature.TEXT, Feature.SPEAKERS, Feature.SPACES_IN_NAMES, Feature.OVERLAP, Feature.COMMENTS}
    ),
    precision=MILLISECOND,
    recognise=recognise,
    parse=parse,
    write=write,
)
