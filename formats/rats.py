"""The 12-column annotation table of LDC's RATS corpora."""

from ..core.model import replace
from ..core.transcript import Transcript
from .base import Feature, Format, Match, Source
from .shared import sad_rows
from .shared.channels import channel_table
from .shared.headless import Layout, Row
from .shared.names import as_cell, places, speaker_names
from .shared.numbers import spell_time
from .table import SEPARATORS, tab_separated

_KEPT = {
    "rats.partition": 0,
    sad_rows.PROVENANCE: 5,
    "rats.speaker_provenance": 7,
    "rats.language": 8,
    "rats.language_provenance": 9,
    "rats.transcript_provenance": 11,
}


def _fits(row: Row) -> bool:
    labelled = len(row) >= 6 and sad_rows.is_label(row[4])
    return labelled and _LAYOUT.has_times(row) and sad_rows.starts_with_partition(row)


# Empty columns are common, so spaces cannot separate them.
_LAYOUT = Layout((2, 3), _fits, tuple(SEPARATORS))


def recognise(source: Source) -> Match:
    return Match.CERTAIN if _LAYOUT.matches(source) else Match.NO


def parse(source: Source) -> Transcript:
    table, _ = _LAYOUT.read(source)
    columns = table.columns(12, 5)
    files = [file.strip() for file in columns[1]]
    channels, ids = channel_table(files, [0] * len(files), source.stem, "rats.file")
    kept = {key: columns[at] for key, at in _KEPT.items()}
    rows = zip(
        sad_rows.read_segments(table.lines, ids, columns[2:5], kept), columns[6], columns[10], strict=True
    )
    segments = [replace(row, speaker=name.strip(), text=text.strip()) for row, name, text in rows]
    return sad_rows.without_filler(segments, channels)


def write(transcript: Transcript) -> bytes:
    files = {number: (file, "") for number, (file, _) in places(transcript, "rats", as_cell).items()}
    names = speaker_names(transcript, as_cell, "")
    partitions: dict[str, str] = {}
    for segment in transcript.segments:
        if partition := segment.extra.get("rats.partition"):
            partitions.setdefault(files[segment.channel][0], partition)
    rows = []
    for (file, _), segment in sad_rows.covering(transcript, files, overlap=True):
        made, kept = sad_rows.provenance(segment), segment.extra.get
        rows.append(
            [
                kept("rats.partition") or partitions.get(file, "unassigned"),
                file,
                *map(spell_time, segment.span),
                sad_rows.label(segment),
                made,
                names[segment.speaker],
                kept("rats.speaker_provenance", made if segment.speaker else ""),
                kept("rats.language", ""),
                kept("rats.language_provenance", ""),
                segment.text,
                kept("rats.transcript_provenance", made if segment.text else ""),
            ]
        )
    return tab_separated(rows)


FORMAT = Format(
    name="rats",
    title="RATS table",
    suffixes=(".tab",),
    features=frozenset(
        {Feature.TEXT, Feature.SPEAKERS, Feature.SPACES_IN_NAMES, Feature.RECORDINGS, Feature.OVERLAP}
    ),
    partly={Feature.KINDS: sad_rows.other_kinds},
    recognise=recognise,
    parse=parse,
    write=write,
)
