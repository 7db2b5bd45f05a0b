"""Machine text: how it reaches a segment, and how it stays apart from what people wrote."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .edit import Edit
from .model import Item, Kind, Segment, Word, replace
from .passes import TRANSCRIBE, made_by
from .text import clean, timed_words, with_text
from .transcript import Transcript, segments_in

DOUBTFUL = 0.5
"""A drafted word with less confidence than this is marked."""
CORRECTED = ", partly corrected"
"""Ends the mark of a draft that has a person's words in it too. Those are never replaced wholesale."""


class Doubt(NamedTuple):
    characters: tuple[int, int]
    word: Word


def is_draft(segment: Segment) -> bool:
    return bool(segment.draft and segment.text.strip())


def is_raw(segment: Segment) -> bool:
    """A draft with nothing of a person's in it."""
    return is_draft(segment) and not segment.draft.endswith(CORRECTED)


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
        if text and (wants_draft(now) or is_raw(now)):
            labels, source = _bare(now).labels, drafted.draft or "machine"
            old.append(now)
            new.append(replace(now, text=text, draft=source, words=drafted.words, labels=labels))
    return Edit.between(old, new)


def _heard(segment: Segment) -> tuple[object, ...]:
    return segment.span, segment.channel, segment.text


def _bare(segment: Segment) -> Segment:
    labels = tuple(label for label in segment.labels if label.first is None)
    return replace(segment, text="", draft="", words=(), labels=labels)


def despite_arrivals(transcript: Transcript, edit: Edit) -> Edit:
    """The edit, made to fit segments that have been given a draft since it was prepared.

    Drafts arrive outside the history. One stays where the edit leaves its sound alone and its text empty.
    """
    arrived = {
        old.id: now
        for old in segments_in(edit.removed)
        if (now := transcript.by_id.get(old.id, old)).draft
        if wants_draft(old) and is_raw(now) and _bare(now) == _bare(old)
    }
    if not arrived:
        return edit

    def present(item: Item) -> Item:
        return arrived.get(item.id, item) if isinstance(item, Segment) else item

    def carrying(item: Item) -> Item:
        if not isinstance(item, Segment) or not (now := arrived.get(item.id)):
            return item
        stays = wants_draft(item) and (now.span, now.channel) == (item.span, item.channel)
        return replace(item, text=now.text, draft=now.draft, words=now.words) if stays else item

    return Edit(tuple(map(present, edit.removed)), tuple(map(carrying, edit.added)))


def corrected(source: str) -> str:
    return source.removesuffix(CORRECTED) + CORRECTED


def retyped(segment: Segment, text: str) -> Segment:
    """The segment after a person's typing. A draft stays one, for they may not have heard the rest of it."""
    typed = with_text(segment, text)
    if not is_draft(typed):
        return typed
    # What a person has put right is no longer in doubt.
    theirs = set(segment.words)
    words = tuple(
        w if w in theirs or w.confidence is None else replace(w, confidence=1.0) for w in typed.words
    )
    return replace(typed, words=words, draft=corrected(typed.draft))


def typed_over(segment: Segment, text: str) -> Segment:
    """The segment with none of its draft left. With no text, the draft is thrown away and does not return."""
    return with_text(replace(_bare(segment), draft=segment.draft), text)


def accepting(segments: Iterable[Segment]) -> Edit:
    drafts = list(filter(is_draft, segments))
    return Edit.between(drafts, (replace(segment, draft="") for segment in drafts))


def throwing_away(segments: Iterable[Segment]) -> Edit:
    drafts = list(filter(is_draft, segments))
    return Edit.between(drafts, (typed_over(segment, "") for segment in drafts))


def merged_mark(parts: Sequence[Segment]) -> str:
    """Text that is partly a machine's is a draft."""
    draft = next(filter(is_draft, parts), None)
    if draft is None:
        return "" if any(part.transcribed or not part.draft for part in parts) else parts[0].draft
    mixed = any(part.text.strip() and not is_raw(part) for part in parts)
    return corrected(draft.draft) if mixed else draft.draft


def doubts(segment: Segment) -> list[Doubt]:
    """A draft's doubtful words, by their characters in its cleaned text."""
    if not segment.draft or not any(map(_is_doubtful, segment.words)):
        return []
    text = clean(segment.text)
    spans = [match.span() for match in re.finditer(r"\S+", text)]
    timed = timed_words(replace(segment, text=text))
    return [Doubt(spans[at], word) for at, word in timed.items() if _is_doubtful(word)]


def _is_doubtful(word: Word) -> bool:
    return word.confidence is not None and word.confidence < DOUBTFUL
