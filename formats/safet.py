"""The transcripts of LDC's SAFE-T corpus: start, end, speaker and text, with no header."""

from collections.abc import Iterator

from ..core.model import Kind, Segment
from ..core.transcript import Transcript
from .base import Feature, Format, Source
from .losses import kinds_other_than
from .shared import span_rows
from .shared.names import as_cell, speaker_names
from .shared.numbers import read_times, spell_time
from .table import tab_separated

_BACKGROUND = "background"


def parse(source: Source) -> Transcript:
    table = span_rows.read(span_rows.CELLS, source)
    begins, finishes, speakers, texts = table.columns_and_rest(4, 3)
    starts, ends = (
        read_times(begins, table.lines, "start time"),
        read_times(finishes, table.lines, "end time"),
    )
    names = [speaker.strip().removesuffix(":").rstrip() for speaker in speakers]
    segments = [
        Segment(start, end, name, text, kind=Kind.BACKGROUND_SPEECH if _overheard(name) else Kind.SPEECH)
        for start, end, name, text in zip(starts, ends, names, texts, strict=True)
    ]
    return span_rows.transcript_of(segments, source)


def _overheard(name: str) -> bool:
    return name.lower().startswith(_BACKGROUND)


def _rows(transcript: Transcript) -> Iterator[list[str]]:
    names = speaker_names(transcript, as_cell, "")
    for segment in transcript.segments:
        name = names[segment.speaker]
        if segment.kind == Kind.BACKGROUND_SPEECH and not _overheard(name):
            name = f"{_BACKGROUND} {name}".strip()
        if segment.kind in (Kind.SPEECH, Kind.BACKGROUND_SPEECH):
            # Readers take one colon off.
            yield [*map(spell_time, segment.span), f"{name}:" if name.endswith(":") else name, segment.text]


FORMAT = Format(
    name="safet",
    title="SAFE-T TSV",
    suffixes=(".tsv",),
    features=frozenset({Feature.TEXT, Feature.SPEAKERS, Feature.SPACES_IN_NAMES, Feature.OVERLAP}),
    partly={Feature.KINDS: kinds_other_than(Kind.BACKGROUND_SPEECH)},
    recognise=lambda source: span_rows.match(source, "safet"),
    parse=parse,
    write=lambda transcript: tab_separated(_rows(transcript)),
)
