"""NIST's Segment Time Marked format, the reference for word error rates."""

import re

from ..core.model import Kind, Segment
from ..core.transcript import Transcript
from .base import Feature, Format, Match, Source
from .losses import kinds_other_than
from .shared.channels import named_channels
from .shared.headless import Layout, Row, is_channel, keep_comments, kept_comments
from .shared.names import NOBODY, places, speaker_names
from .shared.numbers import read_times, spell_time
from .table import join_lines

IGNORE = "IGNORE_TIME_SEGMENT_IN_SCORING"
LABEL = "stm.label"
"""Such as `<O,F0>`. Empty when there is none but sclite takes the first word, say `<noise>`, for one."""
_GAP = "inter_segment_gap"
_BRACKETED = re.compile(r"<[^\s<>]*>(?!\S)")
_DECLARATION = re.compile(r';;\s*LABEL\s+"([^"]*)"', re.I)


def _fits(row: Row) -> bool:
    return _LAYOUT.has_times(row) and is_channel(row[1])


_LAYOUT = Layout((3, 4), _fits, comments=True)


def recognise(source: Source) -> Match:
    return Match.POSSIBLE if _LAYOUT.matches(source) else Match.NO


def parse(source: Source) -> Transcript:
    table, comments = _LAYOUT.read(source)
    files, names, speakers, begins, finishes, texts = table.columns_and_rest(6, 5)
    channels, ids = named_channels(files, names, source.stem, "nist")
    starts, ends = (
        read_times(begins, table.lines, "start time"),
        read_times(finishes, table.lines, "end time"),
    )
    brackets = [match[0] if match else "" for match in map(_BRACKETED.match, texts)]
    labels = _labels(brackets, comments)
    segments = []
    for start, end, speaker, text, channel, first in zip(
        starts, ends, speakers, texts, ids, brackets, strict=True
    ):
        label = first if first in labels else ""
        text, speaker = text[len(label) :].lstrip(), speaker.strip()
        name, extra = "" if speaker == NOBODY else speaker, {LABEL: label} if first else {}
        segments.append(Segment(start, end, name, text, channel, _kind(speaker, text), extra=extra))
    return Transcript(segments, channels=channels, properties=keep_comments("stm", comments))


def _labels(brackets: list[str], comments: list[str]) -> set[str]:
    """Which of the bracketed first words are labels: lists, declared ones, or all if every row has one."""
    if len(brackets) > 1 and all(brackets):
        return set(brackets)
    declared = {"", "o", *(match[1].lower() for match in map(_DECLARATION.match, comments) if match)}
    return {first for first in set(brackets) if "," in first or first[1:-1].lower() in declared}


def _kind(speaker: str, text: str) -> Kind:
    if IGNORE in text.upper():
        return Kind.UNSCORED
    return Kind.NON_SPEECH if not text and speaker.endswith(_GAP) else Kind.SPEECH


def write(transcript: Transcript) -> bytes:
    where, names = places(transcript, "nist"), speaker_names(transcript)
    lines = kept_comments("stm", transcript)
    for segment in sorted(transcript.segments, key=lambda segment: where[segment.channel]):
        name, words = names[segment.speaker], segment.text.split()
        if segment.kind == Kind.UNSCORED:
            name = name if segment.speaker else "excluded_region"
            words = words if IGNORE in segment.text.upper() else [IGNORE]
        elif segment.kind == Kind.NON_SPEECH:
            name, words = name if name.endswith(_GAP) else _GAP, []
        elif segment.kind != Kind.SPEECH:
            continue
        # Without a label in front, a first word such as <noise> would be taken for one.
        label = segment.extra.get(LABEL, "<O>" if words and words[0].startswith("<") else "")
        times = spell_time(segment.start), spell_time(segment.end)
        lines.append(" ".join([*where[segment.channel], name, *times, *label.split(), *words]))
    return join_lines(lines)


FORMAT = Format(
    name="stm",
    title="STM",
    suffixes=(".stm",),
    features=frozenset(
        {Feature.TEXT, Feature.SPEAKERS, Feature.CHANNELS, Feature.RECORDINGS, Feature.OVERLAP}
    ),
    partly={Feature.KINDS: kinds_other_than(Kind.UNSCORED, Kind.NON_SPEECH)},
    recognise=recognise,
    parse=parse,
    write=write,
)
