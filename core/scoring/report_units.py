"""Sorts the recordings of two sets of files into the units that are scored and reported one by one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple

from ..errors import TurnscribeError
from ..model import Channel, Segment, replace
from ..transcript import Transcript
from .pairing import recording_pairs
from .report import Row, Unit

Files = Mapping[str, Transcript]
"""By path within the folder."""


class Part(NamedTuple):
    """What one file has of one channel."""

    file: str
    transcript: Transcript
    channel: Channel
    segments: list[Segment]


def units_of(reference: Files, hypothesis: Files, folders: bool) -> tuple[list[Unit], list[Row]]:
    """The units by name, and a row for each recording or file that only one side has."""
    sides = _parts(reference), _parts(hypothesis)
    by_name = _paired_by_name(reference, hypothesis) if folders else []
    places = {(side, file): at for at, files in enumerate(by_name) for side, file in enumerate(files)}
    groups: dict[object, tuple[list[Part], list[Part]]] = {}
    outlines = []
    for side, parts in enumerate(sides):
        for part in parts:
            if (side, part.file) in places:
                groups.setdefault(places[side, part.file], ([], []))[side].append(part)
        rest = [replace(p.channel, id=at) for at, p in enumerate(parts) if (side, p.file) not in places]
        outlines.append(Transcript(channels=rest))
    for at, channels in enumerate(recording_pairs(*outlines, lone=not folders)):
        ours, theirs = ([parts[c.id] for c in own] for parts, own in zip(sides, channels, strict=True))
        # The editor's session stays whole, whatever its microphones' files are called.
        sessions = [(n, own[0].file) for n, own in enumerate((ours, theirs)) if own and own[0].channel.name]
        group = groups.setdefault(sessions[0] if sessions else ("id", at), ([], []))
        group[0].extend(ours)
        group[1].extend(theirs)
    units, unpaired = [], []
    for key, both in groups.items():
        parts = both[0] or both[1]
        recordings = {part.channel.recording for part in parts}
        name = min(recordings) if len(recordings) == 1 and not isinstance(key, int) else ""
        units.append(Unit(name or _stem(parts[0].file), *map(_joined, both)))
        if not all(both):
            side = "reference" if both[0] else "hypothesis"
            unpaired.append({"recording": units[-1].name, "only_in": side, "file": parts[0].file})
    for side, files in (("reference", reference), ("hypothesis", hypothesis)):
        empty = (file for file, transcript in files.items() if folders and not transcript.channels)
        unpaired += [{"recording": "", "only_in": side, "file": file} for file in empty]
    return sorted(units, key=lambda unit: unit.name), unpaired


def joined(transcripts: Sequence[Transcript]) -> Transcript:
    return _joined(_parts({str(at): transcript for at, transcript in enumerate(transcripts)}))


def _parts(files: Files) -> list[Part]:
    parts = []
    for file, transcript in files.items():
        own: dict[int, list[Segment]] = {number: [] for number in transcript.channels}
        for segment in transcript.segments:
            own[segment.channel].append(segment)
        parts += [
            Part(file, transcript, channel, own[channel.id]) for channel in transcript.ordered_channels()
        ]
    return parts


def _stem(file: str) -> str:
    return PurePath(file).with_suffix("").as_posix()


def _paired_by_name(reference: Files, hypothesis: Files) -> list[tuple[str, str]]:
    """Namesakes whose ids cannot pair them: several files use the id, or the other side has none like it."""
    sides = reference, hypothesis
    ids = [
        {
            file: {(c.recording.casefold(), c.index) for c in own.channels.values()}
            for file, own in files.items()
        }
        for files in sides
    ]
    uses = [Counter(place for places in own.values() for place in places) for own in ids]
    known = [{name for name, _ in own} for own in uses]
    stems = [Counter(_stem(file).casefold() for file in files) for files in sides]
    namesakes = {_stem(file).casefold(): file for file in hypothesis}
    found = []
    for file in reference:
        stem = _stem(file).casefold()
        if stems[0][stem] == stems[1][stem] == 1:
            both = file, namesakes[stem]
            places = [(n, place) for n in (0, 1) for place in ids[n][both[n]]]
            shared = any(uses[n][place] > 1 for n, place in places)
            if shared or not any(place[0] in known[1 - n] for n, place in places):
                found.append(both)
    for side, own in enumerate(ids):
        named, seen = {both[side] for both in found}, {}
        for file, place in ((name, place) for name in own if name not in named for place in own[name]):
            if seen.setdefault(place, file) != file:
                raise TurnscribeError(
                    f"{seen[place]} and {file} are both about {place[0]}; "
                    f"keep one in the {'hypothesis' if side else 'reference'} folder"
                )
    return found


def _joined(parts: list[Part]) -> Transcript:
    if not parts:
        return Transcript()
    first = parts[0].transcript
    if len(parts) == len(first.channels) and all(part.transcript is first for part in parts):
        return first
    segments = [replace(s, channel=at) for at, part in enumerate(parts) for s in part.segments]
    channels = [replace(part.channel, id=at) for at, part in enumerate(parts)]
    return Transcript(segments, channels=channels, properties=first.properties.values())
