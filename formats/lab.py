"""Label files: HTK's, in units of 100 ns, and those of speech activity detectors, in seconds."""

import re
from collections.abc import Sequence

from ..core.model import Kind, Segment
from ..core.time import SECOND
from ..core.transcript import Transcript
from .base import Feature, Format, FormatError, Source
from .shared import span_rows
from .shared.numbers import read_times, spell_time
from .shared.span_rows import SAD_WORDS
from .table import join_lines

_HTK_UNIT = 0.1
_SHORTEST_HTK_FRAME = 50_000
_LONGEST_IN_SECONDS = 3_600
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"(?: (.*))?')
_HTK_LABEL = re.compile(r"(.*?)(?: (-?\d+\.\d+))?(?: ;(.*))?")


def parse(source: Source) -> Transcript:
    table = span_rows.read(span_rows.WORDS, source)
    begins, finishes, labels = table.columns_and_rest(3, 2)
    unit = _unit(begins, finishes, table.lines)
    starts = read_times(begins, table.lines, "start time", unit)
    ends = read_times(finishes, table.lines, "end time", unit)
    activity = all(label.lower() in SAD_WORDS for label in labels)
    segments = []
    for start, end, label in zip(starts, ends, labels, strict=True):
        if activity:
            segments.append(
                Segment(start, end, kind=Kind.SPEECH if SAD_WORDS[label.lower()] else Kind.NON_SPEECH)
            )
        elif table.separator is None and (quoted := _QUOTED.fullmatch(label)) and not quoted[2]:
            segments.append(Segment(start, end, text=quoted[1].replace('""', '"')))
        elif unit == _HTK_UNIT and (parts := _HTK_LABEL.fullmatch(label)):
            extra = {"lab.score": parts[2]} if parts[2] else {}
            segments.append(Segment(start, end, text=parts[1], comment=(parts[3] or "").strip(), extra=extra))
        else:
            segments.append(Segment(start, end, text=label))
    transcript = span_rows.transcript_of(segments, source)
    if unit == _HTK_UNIT:
        transcript.channels[0].extra["lab.unit"] = "100 ns"
    return transcript


def _unit(begins: Sequence[str], finishes: Sequence[str], lines: list[int]) -> float:
    """Whole numbers are seconds or HTK's units, and the length of the longest label tells which."""
    rows = zip(begins, finishes, lines, strict=True)
    whole = [(int(b) - int(a), line) for a, b, line in rows if _is_whole(a) and _is_whole(b)]
    if not whole or any(re.search(r"[.,:]", cell) for cell in (*begins, *finishes)):
        return SECOND
    longest, line = max(whole)
    if _LONGEST_IN_SECONDS < longest < _SHORTEST_HTK_FRAME:
        raise FormatError(
            "the times are neither seconds nor HTK's units of 100 ns; write them as seconds", line
        )
    return SECOND if longest <= _LONGEST_IN_SECONDS else _HTK_UNIT


def _is_whole(cell: str) -> bool:
    return cell.strip().isdecimal() and len(cell) < 20


def write(transcript: Transcript) -> bytes:
    if not _has_text(transcript):
        labels = {Kind.SPEECH: "speech", Kind.NON_SPEECH: "non-speech"}
        rows = ([*map(spell_time, s.span), labels[s.kind]] for s in transcript.segments if s.kind in labels)
        return join_lines(map("\t".join, rows))
    segments = [segment for segment in transcript.segments if segment.kind == Kind.SPEECH]
    if _is_htk(transcript):
        return join_lines(map(_htk_row, segments))
    return join_lines(" ".join([*map(spell_time, s.span), _label(s.text)]) for s in segments)


def _has_text(transcript: Transcript) -> bool:
    return any(segment.text.strip() for segment in transcript.segments if segment.kind == Kind.SPEECH)


def _is_htk(transcript: Transcript) -> bool:
    """A file that came in HTK's units goes back in them, as long as each label is one word."""
    came = all("lab.unit" in channel.extra for channel in transcript.channels.values())
    return came and all(len(segment.text.split()) == 1 for segment in transcript.segments)


def _htk_row(segment: Segment) -> str:
    comment = [";", *segment.comment.split()] if segment.comment else []
    score = segment.extra.get("lab.score", "").split()
    return " ".join([str(segment.start * 10), str(segment.end * 10), segment.text.strip(), *score, *comment])


def _label(text: str) -> str:
    """Quoted where other readers would find several fields, or none."""
    words = text.split()
    return words[0] if len(words) == 1 and '"' not in text else '"' + " ".join(words).replace('"', '""') + '"'


def _lost_kinds(transcript: Transcript) -> int:
    held = (Kind.SPEECH,) if _has_text(transcript) else (Kind.SPEECH, Kind.NON_SPEECH)
    return sum(segment.kind not in held for segment in transcript.segments)


FORMAT = Format(
    name="lab",
    title="Label file",
    suffixes=(".lab",),
    features=frozenset({Feature.TEXT, Feature.OVERLAP}),
    partly={
        Feature.KINDS: _lost_kinds,
        Feature.COMMENTS: lambda t: 0 if _is_htk(t) else sum(bool(s.comment) for s in t.segments),
    },
    recognise=lambda source: span_rows.match(source, "lab"),
    parse=parse,
    write=write,
)
