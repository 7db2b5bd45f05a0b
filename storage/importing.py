"""Brings another transcript into the open one."""

from pathlib import Path

from ..core.edit import Edit
from ..core.errors import EditError
from ..core.model import Channel, Property, Segment, Speaker, replace
from ..core.segmenting import clashes
from ..core.time import clock
from ..core.transcript import Transcript, segments_in
from .exchange import PRIVATE
from .linking import home_microphones, is_linked
from .recordings import choose, joining, only, onto, recordings_of


def fitted(transcript: Transcript, other: Transcript, wanted: list[str] | None = None) -> Transcript:
    """The part of `other` that is about this transcript's audio, on this transcript's channels.

    Raises `WhichRecordings` when `other` holds several recordings and none has a name of ours.
    """
    ours = transcript.ordered_channels()
    shared = set(recordings_of(transcript)) & set(recordings_of(other))
    audio = [Path(channel.path) for channel in ours if is_linked(channel)]
    other = only(other, choose(other, audio, wanted or list(shared) or None))
    items = onto(ours, other)
    strangers = [item for item in items if isinstance(item, Channel)]
    # Names that match nothing leave only the order to go by: channel n is our nth.
    by_order = {}
    if len({channel.recording for channel in strangers}) == 1 and len(recordings_of(other)) == 1:
        by_order = {
            channel.id: ours[channel.index].id for channel in strangers if 0 <= channel.index < len(ours)
        }
    moved = [
        replace(item, channel=by_order.get(item.channel, item.channel))
        if isinstance(item, Segment | Speaker) and item.channel is not None
        else item
        for item in items
        if not (isinstance(item, Channel) and item.id in by_order)
        and not (isinstance(item, Property) and item.name.startswith(PRIVATE))
    ]
    result = Transcript.of([*ours, *moved])
    result.apply(home_microphones(result))
    return result


def adding(transcript: Transcript, other: Transcript) -> Edit:
    """Adds a `fitted` transcript. Segments that are here already are not doubled."""
    here = {(segment.span, segment.lane, segment.text) for segment in transcript.segments}
    joined = joining(transcript, other).added
    added = tuple(i for i in joined if not (isinstance(i, Segment) and (i.span, i.lane, i.text) in here))
    if first := next((segment for segment in segments_in(added) if clashes(transcript, segment)), None):
        raise EditError(
            f"Nothing was added: {first.speaker or 'the same channel'} would have two segments at "
            f"{clock(first.start)}. Import it in place of this transcript, or compare the versions."
        )
    return Edit(added=added)


def replacing(transcript: Transcript, other: Transcript) -> Edit:
    """Puts a `fitted` transcript in the place of this one's speakers, segments and sections."""
    return Edit.between(transcript.items(), [*transcript.properties.values(), *other.items()])
