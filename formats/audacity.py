"""Audacity's exported labels."""

from collections.abc import Iterator

from ..core.model import Kind, Segment
from ..core.transcript import Transcript
from .base import Feature, Format, FormatError, Source
from .shared import span_rows
from .shared.numbers import is_number, read_time, spell_time
from .table import tab_separated

FREQUENCIES = "audacity.frequencies"


def parse(source: Source) -> Transcript:
    segments: list[Segment] = []
    for line, row in span_rows.read(span_rows.CELLS, source).rows():
        if row[0].strip() == "\\":
            if not segments:
                raise FormatError("these frequencies have no label before them", line)
            segments[-1].extra[FREQUENCIES] = " ".join(row[1:]).replace(",", ".").strip()
            continue
        start = end = read_time(row[0], line, "start time")
        # A point may have its label straight after its time.
        point = len(row) == 1 or not row[1].strip() or (len(row) == 2 and not is_number(row[1]))
        if not point:
            end = read_time(row[1], line, "end time")
        segments.append(Segment(start, end, text=" ".join(row[1 if point else 2 :]).strip()))
    return span_rows.transcript_of(segments, source)


def _rows(transcript: Transcript) -> Iterator[list[str]]:
    for segment in transcript.segments:
        if segment.kind == Kind.SPEECH:
            yield [*map(spell_time, segment.span), segment.text]
            if FREQUENCIES in segment.extra:
                yield ["\\", *segment.extra[FREQUENCIES].split()]


FORMAT = Format(
    name="audacity",
    title="Audacity labels",
    suffixes=(".txt",),
    features=frozenset({Feature.TEXT, Feature.OVERLAP}),
    recognise=lambda source: span_rows.match(source, "audacity"),
    parse=parse,
    write=lambda transcript: tab_separated(_rows(transcript)),
)
