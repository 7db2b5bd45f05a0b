"""Writes TDF. A value kept from the file that was read goes back for as long as no edit has outdated it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from ...core.model import Channel, Segment, Speaker
from ...core.time import Time, from_seconds
from ...core.transcript import Transcript
from ..shared.channels import file_name
from ..shared.numbers import spell_time
from ..table import join_lines, one_line, spreadsheet_quoted
from .columns import DRAFT_MARK, HEADER, KIND_MARKS, speaker_cells
from .sections import meta_lines, section_finder


def write(transcript: Transcript) -> bytes:
    data = join_lines(_lines(transcript))
    if b'""' in data and spreadsheet_quoted(data.decode()):
        # Text that happens to look like a spreadsheet's quoting. One stray quote tells the reader otherwise.
        data += b';; Each " in this file is part of the text.\n'
    return data


def _lines(transcript: Transcript) -> Iterator[str]:
    sections = transcript.ordered_sections()
    unknown = list(filter(None, transcript.value_of("tdf.columns").split("\t")))
    yield "\t".join([HEADER, *map(one_line, unknown)])
    yield from meta_lines(sections)

    section_at = section_finder(sections)
    places = _places(transcript.ordered_channels())
    voices = {name: _cells(*speaker_cells(speaker)) for name, speaker in transcript.speakers.items()}
    turn, previous = -1, None
    for number, segment in enumerate(transcript.segments):
        extra, name = segment.extra, segment.speaker
        turn, previous = turn + (name != previous), name
        section, section_type = section_at(segment.start)
        voice = voices.get(name) or _cells(*speaker_cells(Speaker(name)))
        times = _time(segment.start, extra.get("tdf.start")), _time(segment.end, extra.get("tdf.end"))
        mark = KIND_MARKS.get(segment.kind) or _section_type(segment, one_line(section_type))
        if segment.draft and segment.text.strip():
            mark = f"{mark} {DRAFT_MARK}{segment.draft}".lstrip()
        rest = _cells(
            segment.text,
            extra.get("tdf.section", str(section)),
            extra.get("tdf.turn", str(turn)),
            extra.get("tdf.segment", str(number)),
            mark,
            segment.su_type,
            *(extra.get(f"tdf.column.{title}", "") for title in unknown),
        )
        place = places.get(segment.channel) or f"\t{segment.channel}"
        yield "\t".join((place, *times, _voice(segment, voice), rest))

    # Readers such as lhotse skip exactly three lines, so other meta lines and comments go last.
    yield from (line for line in transcript.value_of("tdf.comments").split("\n") if line.startswith(";;"))


def _cells(*values: str) -> str:
    return "\t".join(map(one_line, values))


def _places(channels: list[Channel]) -> dict[int, str]:
    """Each channel's file and channel fields."""
    namesakes = Counter(file_name(path) for path in {channel.path for channel in channels})
    places = {}
    for channel in channels:
        if "tdf.file" in channel.extra or not channel.path:
            file, index = channel.extra.get("tdf.file", channel.recording), channel.index
        else:
            file, index = file_name(channel.path), channel.track
            if namesakes[file] > 1:
                file = _shortest_distinct(channel.path, {other.path for other in channels})
        # A row that starts like a comment would be lost.
        places[channel.id] = _cells(f"./{file}" if file.lstrip().startswith(";;") else file, str(index))
    return places


def _shortest_distinct(path: str, paths: set[str]) -> str:
    """As few folders as tell `ann/mic.wav` from `ben/mic.wav`."""
    parts = path.replace("\\", "/").split("/")
    others = [other.replace("\\", "/").split("/") for other in paths - {path}]
    distinct = (n for n in range(1, len(parts)) if all(other[-n:] != parts[-n:] for other in others))
    return "/".join(parts[-next(distinct, len(parts)) :])


def _time(time: Time, spelled: str | None) -> str:
    if spelled:
        with suppress(ValueError, OverflowError):
            if from_seconds(float(spelled)) == time:
                return spelled.strip()
    return spell_time(time)


def _voice(segment: Segment, usual: str) -> str:
    """`tdf.speaker` holds the speaker's three fields as they were read, then this row's own last two."""
    if "tdf.speaker" not in segment.extra:
        return usual
    kept = segment.extra["tdf.speaker"].split("\t")
    return _cells(kept[0], *kept[3:]) if len(kept) == 5 and _cells(*kept[:3]) == usual else usual


def _section_type(segment: Segment, usual: str) -> str:
    """`tdf.sectionType` holds the type that the meta lines gave, then this row's own."""
    given, tab, own = segment.extra.get("tdf.sectionType", "").partition("\t")
    return own if tab and given == usual else usual
