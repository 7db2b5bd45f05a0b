"""Machine text: how it reaches a segment, and how it stays apart from what people wrote."""

from collections.abc import Iterable

from .edit import Edit
from .model import Kind, Segment, replace
from .passes import TRANSCRIBE, made_by
from .text import clean
from .transcript import Transcript

DOUBTFUL = 0.5
"""A drafted word with less confidence than this is marked."""


def is_draft(segment: Segment) -> bool:
    return bool(segment.draft and segment.text.strip())


def wants_draft(segment: Segment) -> bool:
    """Speech without text, unless a person threw its draft away or deleted their own words."""
    untried = not segment.draft and made_by(segment, TRANSCRIBE) is None
    return segment.kind == Kind.SPEECH and not segment.text.strip() and untried


def filling(transcript: Transcript, before: Iterable[Segment], after: Iterable[Segment]) -> Edit:
    """Gives what an engine made of `before` to the segments that are still as they were, and no person's."""
    asked = {segment.id: segment for segment in before}
    old, new = [], []
    for drafted in after:
        now, then = transcript.by_id.get(drafted.id), asked.get(drafted.id)
        if now is None or then is None or _heard(now) != _heard(then):
            continue
        text = " ".join(clean(drafted.text).split())
        if text and (wants_draft(now) or is_draft(now)):
            labels = tuple(label for label in now.labels if label.first is None)
            source = drafted.draft or "machine"
            old.append(now)
            new.append(replace(now, text=text, draft=source, words=drafted.words, labels=labels))
    return Edit.between(old, new)


def _heard(segment: Segment) -> tuple[object, ...]:
    return segment.span, segment.channel, segment.text
