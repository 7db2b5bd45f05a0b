"""The 9-column table in which a speech activity detector answers NIST's OpenSAD and OpenSAT evaluations."""

from ..core.model import Kind
from ..core.transcript import Transcript
from .base import Feature, Format, Match, Source
from .losses import kinds_other_than
from .shared import sad_rows
from .shared.channels import channel_table
from .shared.headless import Layout, Row
from .shared.names import as_cell, places
from .shared.numbers import read_confidences, spell_confidence, spell_time
from .table import SEPARATORS, tab_separated

CONFIDENCE = "opensat.confidence"
_IDS = ["opensat.definition", "opensat.test_set", "opensat.test"]
_LABELS = {Kind.SPEECH: "speech", Kind.NON_SPEECH: "non-speech"}


def _fits(row: Row) -> bool:
    return len(row) >= 8 and row[3].upper() == "SAD" and _LAYOUT.has_times(row)


_LAYOUT = Layout((5, 6), _fits, (*SEPARATORS, None))


def recognise(source: Source) -> Match:
    return Match.CERTAIN if _LAYOUT.matches(source) else Match.NO


def parse(source: Source) -> Transcript:
    table, _ = _LAYOUT.read(source)
    columns = table.columns(9, 8)
    # Files of one recording often have X for its name.
    files = ["" if file.strip() == "X" else file.strip() for file in columns[4]]
    default = source.stem.removesuffix(".sys")
    channels, ids = channel_table(files, [0] * len(files), default, "opensat.file")
    values = read_confidences(columns[8], table.lines)
    confidences = ["" if value is None else spell_confidence(value) for value in values]
    kept = dict(zip([*_IDS, CONFIDENCE], [*columns[:3], confidences], strict=True))
    return sad_rows.without_filler(sad_rows.read_segments(table.lines, ids, columns[5:8], kept), channels)


def write(transcript: Transcript) -> bytes:
    files = {number: (file, "") for number, (file, _) in places(transcript, "opensat", as_cell).items()}
    return tab_separated(
        [
            *(segment.extra.get(key) or "X" for key in _IDS),
            "SAD",
            file,
            *map(spell_time, segment.span),
            _LABELS[segment.kind],
            segment.extra.get(CONFIDENCE) or "0.5",
        ]
        for (file, _), segment in sad_rows.covering(transcript, files, kinds=tuple(_LABELS), from_zero=True)
    )


FORMAT = Format(
    name="opensat-output",
    title="OpenSAT system output",
    suffixes=(".sys.txt",),
    features=frozenset({Feature.RECORDINGS}),
    partly={Feature.KINDS: kinds_other_than(Kind.NON_SPEECH)},
    recognise=recognise,
    parse=parse,
    write=write,
)
