"""Who has done which pass over a segment."""

from collections.abc import Iterable
from typing import NamedTuple

from .edit import Edit
from .model import Item, Kind, Pass, Segment, replace
from .profile import Profile, ReviewPass
from .transcript import segments_in

SEGMENT, TRANSCRIBE = "segment", "transcribe"


class PassProgress(NamedTuple):
    name: str
    done: int
    total: int
    people: list[str]


def made_by(segment: Segment, name: str) -> str | None:
    for made in segment.passes:
        if made.name == name:
            return made.by
    return None


def stamped(segment: Segment, name: str, by: str) -> Segment:
    if made_by(segment, name) is not None:
        return segment
    return replace(segment, passes=(*segment.passes, Pass(name, by)))


def signed(edit: Edit, by: str, profile: Profile, reviewing: str | None = None) -> Edit:
    """A person's edit with their name on what they made. A changed segment needs reviewing again.

    In a review pass, the reviews that came before it stand: correcting is part of the pass.
    """
    old = {segment.id: segment for segment in segments_in(edit.removed)}
    names = [review.name for review in profile.passes]
    stale = names[names.index(reviewing) + 1 :] if reviewing in names else names

    def sign(item: Item) -> Item:
        if not isinstance(item, Segment):
            return item
        was = old.get(item.id)
        item = replace(item, passes=tuple(p for p in item.passes if p.name not in stale or p.by == by))
        if was is None or (was.span, was.lane) != (item.span, item.lane):
            item = stamped(item, SEGMENT, by)
        # A reviewer who corrects a word does not become the transcriber.
        if (
            item.transcribed
            and (was is None or was.text != item.text or was.draft)
            and not (reviewing and was and was.transcribed)
        ):
            item = stamped(item, TRANSCRIBE, by)
        return item

    return Edit(edit.removed, tuple(map(sign, edit.added)))


def may_review(segment: Segment, review: ReviewPass, by: str) -> bool:
    return not (review.other_person and made_by(segment, TRANSCRIBE) == by)


def progress(segments: Iterable[Segment], profile: Profile) -> list[PassProgress]:
    speech = [segment for segment in segments if segment.kind == Kind.SPEECH]
    rows = []
    for name in (SEGMENT, TRANSCRIBE, *(review.name for review in profile.passes)):
        people = [by for segment in speech if (by := made_by(segment, name)) is not None]
        done = len(people)
        # Imported work has no names on it, but it has been done.
        if name == SEGMENT:
            done = sum(not segment.origin or made_by(segment, name) is not None for segment in speech)
        elif name == TRANSCRIBE:
            done = sum(segment.transcribed for segment in speech)
        rows.append(PassProgress(name, done, len(speech), list(dict.fromkeys(people))))
    return rows
