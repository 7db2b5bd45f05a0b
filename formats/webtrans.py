"""LDC's present-day TSV, as WebTrans exports it, and other tables whose header names times and text."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence

from ..core.model import Kind, Property, Section, Segment
from ..core.time import MILLISECOND, SECOND, Time
from ..core.transcript import Transcript
from .base import Feature, Format, FormatError, Match, Source
from .shared.channels import channel_table
from .shared.names import as_cell, places, speaker_names
from .shared.numbers import is_number, read_times, spell_time
from .table import Header, Table, find_header, one_line, split_rows, tab_separated

_NAMES = ("file", "beg", "end", "text", "speaker", "section")
_STARTS = ("beg", "start", "begin")
_SECTION_KINDS = ("report", "nontrans", "filler", "conversational")
_COLUMNS, _SECTION = "webtrans.columns", "webtrans.section"


def _header(source: Source) -> Header | None:
    if "text" not in source.head.lower():
        return None
    headers = filter(None, (find_header(source.head, (start, "end", "text")) for start in _STARTS))
    # A line of JSON can have the same names between its commas.
    return next((header for header in headers if not any(":" in cell for cell in header.cells)), None)


def recognise(source: Source) -> Match:
    return Match.CERTAIN if _header(source) else Match.NO


def parse(source: Source) -> Transcript:
    header = _header(source)
    if header is None:
        cause = "the header is missing, or lacks one of the columns beg, end and text"
        raise FormatError(cause, 1) if source.text.strip() else FormatError("the file is empty")
    table = split_rows(source.text, header.separator, header.line)
    # Files that were joined repeat the header.
    again = (table.separator or "").join(header.cells)
    _, table = table.partition(lambda text: text.startswith(again))
    # Where text comes first, "total" may be what someone said.
    table = table if header.names[0] == "text" else _without_total(table)
    names = ["beg" if name in _STARTS else name for name in header.names]
    cells = table.columns(len(names), max(names.index("beg"), names.index("end")) + 1)
    columns: dict[str, Sequence[str]] = {name: [""] * len(table.lines) for name in _NAMES}
    unknown: dict[str, Sequence[str]] = {}
    for at, (name, title) in enumerate(zip(names, header.cells, strict=True)):
        if name in _NAMES and names.index(name) == at:
            columns[name] = [cell.strip() for cell in cells[at]]
        elif name or any(cells[at]):
            title = one_line(title).strip()
            unknown[title if name and title not in unknown else f"column{at + 1}"] = cells[at]
    unit = MILLISECOND if _is_whisper(header, columns) else SECOND
    starts = read_times(columns["beg"], table.lines, "start time", unit)
    ends = read_times(columns["end"], table.lines, "end time", unit)
    channels, ids = channel_table(columns["file"], [0] * len(starts), source.stem, "webtrans.file")
    segments = list(map(Segment, starts, ends, columns["speaker"], columns["text"], ids))
    sections = _sections(starts, columns["section"]) if len(channels) == 1 else []
    section_at = _section_finder(sections)
    for at, segment in enumerate(segments):
        if columns["section"][at] != section_at(segment.start):
            segment.extra[_SECTION] = columns["section"][at]
        for title, values in unknown.items():
            segment.extra[f"webtrans.column.{title}"] = values[at]
    properties = [Property(_COLUMNS, "\t".join(unknown))] if unknown else []
    return Transcript(segments, (), channels, sections, properties)


def _without_total(table: Table) -> Table:
    """A spreadsheet's last row may be the word Total and sums. A recording of that name has more rows."""
    firsts = [text.partition(table.separator or " ")[0].strip(" :").lower() for text in table.texts[-2:]]
    if len(firsts) < 2 or firsts[1] not in ("total", "totals", "sum") or firsts[0] == firsts[1]:
        return table
    rest = table.texts[-1].split(table.separator)[1:]
    sums = all(is_number(cell) for cell in rest if cell.strip())
    return Table(table.lines[:-1], table.texts[:-1], table.separator) if sums else table


def _is_whisper(header: Header, columns: dict[str, Sequence[str]]) -> bool:
    """Whisper's TSV is in whole milliseconds. Read as seconds, most of its rows would last many minutes."""
    spans = list(zip(columns["beg"], columns["end"], strict=True))
    whole = all(cell.isdecimal() and len(cell) < 12 for span in spans for cell in span)
    if not (spans and whole and sorted(header.names) == ["end", "start", "text"]):
        return False
    return 2 * sum(int(end) - int(start) >= 200 for start, end in spans) > len(spans)


def _sections(starts: list[Time], names: Sequence[str]) -> list[Section]:
    sections: dict[Time, Section] = {}
    current = ""
    for start, name in sorted(zip(starts, names, strict=True)) if any(names) else []:
        if name != current and start not in sections:
            sections[start] = Section(start, name) if name in _SECTION_KINDS else Section(start, topic=name)
            current = name
    return list(sections.values())


def _section_finder(sections: list[Section]) -> Callable[[Time], str]:
    starts = [section.start for section in sections]
    names = ["", *(section.topic or section.kind for section in sections)]
    return lambda time: names[bisect_right(starts, time)]


def _rows(transcript: Transcript) -> Iterator[list[str]]:
    files, names = places(transcript, "webtrans", as_cell), speaker_names(transcript, as_cell, "")
    unknown = list(filter(None, transcript.value_of(_COLUMNS).split("\t")))
    section_at = _section_finder(transcript.ordered_sections())
    yield [*_NAMES, *unknown]
    for segment in sorted(_speech(transcript), key=lambda segment: files[segment.channel][0]):
        yield [
            files[segment.channel][0],
            *map(spell_time, segment.span),
            segment.text,
            names[segment.speaker],
            segment.extra.get(_SECTION, section_at(segment.start)),
            *(segment.extra.get(f"webtrans.column.{title}", "") for title in unknown),
        ]


def _speech(transcript: Transcript) -> list[Segment]:
    return [segment for segment in transcript.segments if segment.kind == Kind.SPEECH]


def _lost_sections(transcript: Transcript) -> int:
    """A section is only a name on its rows, so it comes back with one name and the start of its first row."""
    sections, starts = transcript.ordered_sections(), [segment.start for segment in _speech(transcript)]
    return len(set(sections) - set(_sections(starts, list(map(_section_finder(sections), starts)))))


FORMAT = Format(
    name="webtrans",
    title="WebTrans TSV",
    suffixes=(".tsv",),
    features=frozenset(
        {Feature.TEXT, Feature.SPEAKERS, Feature.SPACES_IN_NAMES, Feature.RECORDINGS, Feature.OVERLAP}
    ),
    partly={Feature.SECTIONS: _lost_sections},
    recognise=recognise,
    parse=parse,
    write=lambda transcript: tab_separated(_rows(transcript)),
)
