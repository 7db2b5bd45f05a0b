"""Decisions are made one by one, so together they can have a speaker talk over themselves."""

from collections.abc import Sequence

from ..edit import Edit
from ..model import Segment, replace
from ..segmenting import clashes, merge
from ..transcript import Transcript


def separated(segments: list[Segment], versions: Sequence[Sequence[Segment]]) -> list[Segment]:
    """Two segments that overlap meet in the middle, or become one if either lies inside the other.

    An overlap that a version has between the same speaker's segments is left as it is.
    """
    result = Transcript(segments)
    theirs = {
        (segment.span, other.span)
        for version in map(Transcript, versions)
        for segment in version.segments
        for other in clashes(version, segment)
    }
    for id in [segment.id for segment in result.segments]:
        while (one := result.by_id.get(id)) and (
            others := [other for other in clashes(result, one) if (one.span, other.span) not in theirs]
        ):
            result.apply(_parting(*sorted([one, others[0]], key=lambda segment: segment.span)))
    return result.segments


def _parting(first: Segment, second: Segment) -> Edit:
    if first.start == second.start or second.end <= first.end:
        return merge(Transcript([first, second]), [first, second])
    middle = (second.start + first.end) // 2
    return Edit.between([first, second], [replace(first, end=middle), replace(second, start=middle)])
