"""The 12-column reference for speech activity detection in NIST's OpenSAD and OpenSAT evaluations."""

from ..core.transcript import Transcript
from .base import Feature, Format, Match, Source
from .shared import sad_rows
from .shared.channels import named_channels
from .shared.headless import Layout, Row
from .shared.names import as_cell, places
from .shared.numbers import is_number, spell_time
from .table import SEPARATORS, tab_separated

_FILLERS = [f"opensat.column{number}" for number in range(7, 13)]


def _fits(row: Row) -> bool:
    # A CTM row for the word "s" has no sixth field, or a number there.
    labelled = len(row) >= 6 and sad_rows.is_label(row[4]) and not is_number(row[5]) and row[5] != "NA"
    return labelled and _LAYOUT.has_times(row) and not sad_rows.starts_with_partition(row)


_LAYOUT = Layout((2, 3), _fits, (*SEPARATORS, None))


def recognise(source: Source) -> Match:
    return Match.CERTAIN if _LAYOUT.matches(source) else Match.NO


def parse(source: Source) -> Transcript:
    table, _ = _LAYOUT.read(source)
    columns = table.columns(12, 5)
    channels, ids = named_channels(columns[0], columns[1], source.stem, "opensat", first=0)
    kept = dict(zip([sad_rows.PROVENANCE, *_FILLERS], columns[5:], strict=True))
    return sad_rows.without_filler(sad_rows.read_segments(table.lines, ids, columns[2:5], kept), channels)


def write(transcript: Transcript) -> bytes:
    return tab_separated(
        [
            *place,
            *map(spell_time, segment.span),
            sad_rows.label(segment),
            sad_rows.provenance(segment),
            *(segment.extra.get(key, "X") for key in _FILLERS),
        ]
        for place, segment in sad_rows.covering(transcript, places(transcript, "opensat", as_cell, first=0))
    )


FORMAT = Format(
    name="opensat-reference",
    title="OpenSAT reference",
    suffixes=(".ref.txt",),
    features=frozenset({Feature.CHANNELS, Feature.RECORDINGS}),
    partly={Feature.KINDS: sad_rows.other_kinds},
    recognise=recognise,
    parse=parse,
    write=write,
)
