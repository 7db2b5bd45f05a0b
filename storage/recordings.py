"""Taking recordings out of a transcript that holds several, and putting them together."""

from collections.abc import Collection, Iterable
from pathlib import Path

from ..core.edit import Edit
from ..core.errors import TurnscribeError
from ..core.model import Channel, Item, Segment, Speaker, new_id, replace
from ..core.transcript import Transcript
from .finding import Names, stem
from .linking import hint
from .splitting import is_one_session, part_of


class WhichRecordings(TurnscribeError):
    """Ask the user, then open again with `recordings`."""

    def __init__(self, names: list[str]) -> None:
        more = ", …" if len(names) > 3 else ""
        super().__init__(
            f"The transcript holds {len(names)} recordings ({', '.join(names[:3])}{more}). Choose one."
        )
        self.names = names


def recordings_of(transcript: Transcript) -> list[str]:
    return list(dict.fromkeys(channel.recording for channel in transcript.ordered_channels()))


def about_the_same(ours: Transcript, theirs: Transcript) -> bool:
    """False when both name their recordings and have none in common."""
    first, second = (
        {name for c in transcript.channels.values() for name in (c.recording, stem(c.path)) if name}
        for transcript in (ours, theirs)
    )
    return not (first and second and first.isdisjoint(second))


def choose(transcript: Transcript, audio: list[Path], wanted: list[str] | None) -> list[str]:
    """The recordings to open."""
    names = recordings_of(transcript)
    if len(names) <= 1:
        return names
    if wanted is None:
        given = Names(audio)
        wanted = [c.recording for c in transcript.channels.values() if given.matching(hint(c))]
        if not wanted and is_one_session(transcript):
            return names
    if chosen := [name for name in names if name in wanted]:
        return chosen
    raise WhichRecordings(names)


def only(transcript: Transcript, recordings: Collection[str]) -> Transcript:
    channels = {c.id: c for c in transcript.channels.values() if c.recording in recordings}
    if len(channels) == len(transcript.channels):
        return transcript
    segments = [segment for segment in transcript.segments if segment.channel in channels]
    return part_of(transcript, list(channels.values()), segments)


def onto(channels: Iterable[Channel], other: Transcript) -> list[Item]:
    """The values of `other`, renumbered to use these channels. Of its channels, only those that are new."""
    channels = list(channels)
    by_name = {(channel.recording, channel.index): channel.id for channel in channels}
    for channel in channels:
        # A TDF names the audio file, and a transcript that named no recording has taken the audio's name.
        by_name.setdefault((stem(channel.path), channel.track), channel.id)
        by_name.setdefault(("", channel.index), channel.id)
    free = max((channel.id for channel in channels), default=-1) + 1
    ids: dict[int | None, int] = {}
    items: list[Item] = []
    for channel in other.ordered_channels():
        ids[channel.id] = by_name.get((channel.recording, channel.index), free)
        if ids[channel.id] == free:
            items.append(replace(channel, id=free))
            free += 1
    for item in other.items():
        if isinstance(item, Segment | Speaker) and ids.get(item.channel) != item.channel:
            items.append(replace(item, channel=ids.get(item.channel)))
        elif not isinstance(item, Channel):
            items.append(item)
    return items


def joining(transcript: Transcript, other: Transcript) -> Edit:
    """Adds all of `other`. Where both have a speaker, section or property, ours stays."""
    numbers = transcript.free_numbers()
    added: list[Item] = []
    for item in onto(transcript.channels.values(), other):
        if isinstance(item, Segment):
            added.append(replace(item, id=new_id()) if item.id in transcript.by_id else item)
        elif isinstance(item, Speaker) and item.name not in transcript.speakers:
            added.append(replace(item, number=next(numbers)))
        elif isinstance(item, Channel):
            added.append(item)
    added += [section for start, section in other.sections.items() if start not in transcript.sections]
    added += [fact for name, fact in other.properties.items() if name not in transcript.properties]
    return Edit(added=tuple(added))
