"""Which channels of a reference and a hypothesis are about the same sound."""

from collections.abc import Iterator
from typing import NamedTuple

from ..model import Channel, Segment
from ..transcript import Transcript

Sides = tuple[list[Channel], list[Channel]]


class Pair(NamedTuple):
    """What is scored together. A side with no channels is missing from its file."""

    reference: list[Segment]
    """In time order and of every kind, as is `hypothesis`."""
    hypothesis: list[Segment]
    reference_channels: list[Channel]
    hypothesis_channels: list[Channel]

    @property
    def recording(self) -> str:
        return (self.reference_channels or self.hypothesis_channels)[0].recording

    @property
    def channel(self) -> int:
        """A `Channel.id` of the reference, or of the hypothesis when the reference lacks this sound."""
        return (self.reference_channels or self.hypothesis_channels)[0].id

    @property
    def paired(self) -> bool:
        return bool(self.reference_channels and self.hypothesis_channels)


def pairs(reference: Transcript, hypothesis: Transcript, by_channel: bool = True) -> list[Pair]:
    """Every segment of both is in exactly one pair. Without `by_channel`, a recording is one pair.

    A third file, such as a UEM, is matched by pairing it with the reference in the same way.
    """
    found = [
        Pair([], [], *sides)
        for recording in recording_pairs(reference, hypothesis)
        for sides in (_channel_pairs(*recording) if by_channel else [recording])
    ]
    ours = {channel.id: pair.reference for pair in found for channel in pair.reference_channels}
    theirs = {channel.id: pair.hypothesis for pair in found for channel in pair.hypothesis_channels}
    for lists, transcript in ((ours, reference), (theirs, hypothesis)):
        for segment in transcript.segments:
            lists[segment.channel].append(segment)
    return found


def recording_pairs(reference: Transcript, hypothesis: Transcript, lone: bool = True) -> list[Sides]:
    """By id in any case, where `a.Headset-0` also belongs to `a`. Readers have removed audio extensions.

    With `lone`, two files that hold one recording or one session each are paired whatever their names.
    """
    ours, theirs = _by_recording(reference), _by_recording(hypothesis)
    for joined, apart in ((ours, theirs), (theirs, ours)):
        if _is_joined(joined, apart):
            return [(reference.ordered_channels(), hypothesis.ordered_channels())]
    shared = ours.keys() & theirs.keys()
    groups: dict[str, Sides] = {}
    for side, (own, other) in enumerate(((ours, theirs), (theirs, ours))):
        for name, channels in own.items():
            stems = (stem for stem in _stems(name) if stem in other and stem not in shared)
            group = name if name in shared else next(stems, name)
            groups.setdefault(group, ([], []))[side].extend(channels)
    if lone and not any(map(all, groups.values())) and _is_lone(ours) and _is_lone(theirs):
        return [(reference.ordered_channels(), hypothesis.ordered_channels())] if groups else []
    return list(groups.values())


def _by_recording(transcript: Transcript) -> dict[str, list[Channel]]:
    found: dict[str, list[Channel]] = {}
    for channel in transcript.ordered_channels():
        found.setdefault(channel.recording.casefold(), []).append(channel)
    return found


def _is_joined(one: dict[str, list[Channel]], other: dict[str, list[Channel]]) -> bool:
    """Whether `one` has the files of `other` as its channels, under the first one's name, as `sad` writes."""
    channels = next(iter(one.values()), [])
    singles = len(other) > 1 and all(len(own) == 1 for own in other.values())
    return len(one) == 1 and singles and len(channels) == len(other) and next(iter(other)) in one


def _stems(name: str) -> Iterator[str]:
    while name := name.rpartition(".")[0]:
        yield name


def _is_lone(recordings: dict[str, list[Channel]]) -> bool:
    # Only the editor names channels, and it shows one session.
    return len(recordings) <= 1 or all(channels[0].name for channels in recordings.values())


def _channel_pairs(ours: list[Channel], theirs: list[Channel]) -> list[Sides]:
    """By number, where A is 1. A file that has no channel field is taken to be about the mix."""
    numbered = _numbered(ours), _numbered(theirs)
    if len(numbered[0]) == len(numbered[1]) == 1:
        return [(ours, theirs)]
    if any(len(side) == 1 for side in numbered) and ours and theirs:
        lone = ours if len(numbered[0]) == 1 else theirs
        if not (lone[0].index or (_spells_channels(ours) and _spells_channels(theirs))):
            return [(ours, theirs)]
    numbers = sorted(numbered[0].keys() | numbered[1].keys())
    return [(numbered[0].get(number, []), numbered[1].get(number, [])) for number in numbers]


def _numbered(channels: list[Channel]) -> dict[int, list[Channel]]:
    """A session of several audio files counts its channels in order."""
    several = len({channel.recording.casefold() for channel in channels}) > 1
    found: dict[int, list[Channel]] = {}
    for at, channel in enumerate(channels):
        found.setdefault(at if several else channel.index, []).append(channel)
    return found


def _spells_channels(channels: list[Channel]) -> bool:
    return any(key.endswith(".channel") for key in channels[0].extra)
