"""Edits to speakers. A name changes in every segment at once."""

from .edit import Edit
from .errors import EditError
from .model import Speaker, replace
from .segmenting import exchange
from .text import clean
from .transcript import Transcript


def suggest(transcript: Transcript, number: int | None = None) -> Speaker:
    """A new speaker with a free number and name."""
    number = number or next(transcript.free_numbers())
    name = f"speaker{number}"
    while name in transcript.speakers:
        name += "b"
    return Speaker(name, number)


def one_per_channel(transcript: Transcript) -> list[Speaker]:
    """The speakers that a recording starts with: one for each microphone, named after it."""
    channels = transcript.ordered_channels()
    named = len(channels) > 1 and len({channel.name for channel in channels} - {""}) == len(channels)
    return [
        Speaker(channel.name if named else f"speaker{number}", number, channel=channel.id)
        for number, channel in enumerate(channels, 1)
    ]


def update(transcript: Transcript, old: Speaker | None, new: Speaker) -> Edit:
    """Adds a speaker, or changes one."""
    new = replace(new, name=clean(new.name).strip())
    if not new.name:
        raise EditError("A speaker needs a name.")
    if new.name in transcript.speakers and (old is None or old.name != new.name):
        raise EditError(f"There is already a speaker called {new.name}. To join the two, use Merge speaker.")
    if old is None:
        return Edit(added=(new,))
    theirs = [segment for segment in transcript.segments if segment.speaker == old.name != new.name]
    return Edit.between([old, *theirs], [new, *(replace(segment, speaker=new.name) for segment in theirs)])


def merge(transcript: Transcript, source: Speaker, target: Speaker) -> Edit:
    """Gives all of `source`'s segments to `target`, who also takes any details that only `source` had."""
    theirs = [segment for segment in transcript.segments if segment.speaker == source.name]
    moved = exchange(transcript, theirs, [replace(segment, speaker=target.name) for segment in theirs])
    merged = replace(
        target,
        sex=target.sex or source.sex,
        native=source.native if target.native is None else target.native,
        channel=source.channel if target.channel is None else target.channel,
    )
    return moved.then(Edit.between([source, target], [merged]))


def remove(transcript: Transcript, speaker: Speaker) -> Edit:
    if any(name == speaker.name for name, _ in transcript.lanes):
        raise EditError(f"{speaker.name} still has segments. Merge the speaker into another instead.")
    return Edit(removed=(speaker,))
