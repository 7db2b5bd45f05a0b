"""Lays segments on TRS's single timeline, which has neither gaps nor partial overlap."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from ...core.model import Kind, Section, Segment
from ...core.time import Time

_BACKGROUNDS = {Kind.BACKGROUND_SPEECH: "speech", Kind.BACKGROUND_NOISE: "other"}


class Stretch(NamedTuple):
    """From one Sync to the next: segments that overlap one another, or a pause with none."""

    start: Time
    end: Time
    segments: list[Segment]


class Background(NamedTuple):
    time: Time
    sound: str
    level: str


def lay_out(
    segments: list[Segment], sections: list[Section], end: Time
) -> Iterator[tuple[Section, list[Stretch]]]:
    """Each section with at least one stretch. One that starts during speech waits until that ends."""
    speech = _clusters(segment for segment in segments if segment.kind == Kind.SPEECH)
    reached = min([0, *(item.start for item in [*segments[:1], *sections[:1]])])
    if not sections or sections[0].start > reached:
        sections = [Section(reached, "report"), *sections]
    waiting = next(speech, None)
    for section, following in zip(sections, [*sections[1:], None], strict=True):
        stretches = []
        while waiting and (following is None or waiting.start < following.start):
            if waiting.start > reached:
                stretches.append(Stretch(reached, waiting.start, []))
            stretches.append(waiting)
            reached, waiting = waiting.end, next(speech, None)
        until = max(reached, following.start if following else end)
        if until > reached or not stretches:
            stretches.append(Stretch(reached, until, []))
        reached = until
        yield section, stretches


def _clusters(segments: Iterable[Segment]) -> Iterator[Stretch]:
    members: list[Segment] = []
    end = 0
    for segment in segments:
        if members and segment.start >= end:
            yield Stretch(members[0].start, end, members)
            members = []
        end = max(end if members else segment.start, segment.end)
        members.append(segment)
    if members:
        yield Stretch(members[0].start, end, members)


def backgrounds(segments: list[Segment]) -> list[Background]:
    """Each time at which the sounds in the background change."""
    changes = []
    for segment in segments:
        if segment.kind in _BACKGROUNDS and segment.start < segment.end:
            sound, level = segment.extra.get("trs.type", ""), segment.extra.get("trs.level", "")

            for name in sound.split() or [_BACKGROUNDS[segment.kind]]:
                heard = (name if name in ("music", "speech", "shh") else "other", level == "low")
                changes += [(segment.start, 1, heard), (segment.end, -1, heard)]
    marks = []
    active: Counter[tuple[str, bool]] = Counter()
    for time, together in groupby(sorted(changes), itemgetter(0)):
        for _, step, heard in together:
            active[heard] += step
        active = +active
        level = "off" if not active else "low" if all(low for _, low in active) else "high"
        marks.append(Background(time, " ".join(sorted({name for name, _ in active})) or "other", level))
    return marks
