"""A segment's text: what may be typed into it, and how word times and labels follow a change."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher

from .model import Label, Segment, Word, replace

_BREAKS = re.compile("\r\n|[\t\n\v\f\r\x85\u2028\u2029]")
# Control characters and direction marks. The joiners that Farsi spelling needs are not among them.
_INVISIBLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ufffc\ufffe\uffff]"
)


def clean(text: str) -> str:
    """One line of text that every file format can hold."""
    return _INVISIBLE.sub("", _BREAKS.sub(" ", text))


def timed_words(segment: Segment) -> dict[int, Word]:
    """The segment's word times by position in `text.split()`."""
    tokens = segment.text.split()
    places = _kept([word.text for word in segment.words], tokens)
    return {place: segment.words[index] for index, place in places.items()}


def with_text(segment: Segment, text: str) -> Segment:
    """The segment with new text. Words that are still there keep their times and labels."""
    if segment.draft and text.strip() and not segment.text.strip():
        segment = replace(segment, draft="")  # That draft was thrown away, so none of this is a machine's.
    if not segment.words and not segment.labels:
        return replace(segment, text=text)
    tokens = text.split()
    return with_words_moved(segment, text, _kept(segment.text.split(), tokens, respelt=True))


def with_words_moved(segment: Segment, text: str, places: Mapping[int, int]) -> Segment:
    """`places` maps the position of each surviving word to its position in `text`."""
    tokens = text.split()
    words = tuple(
        replace(word, text=tokens[places[old]]) for old, word in timed_words(segment).items() if old in places
    )
    labels = (_moved(label, places) for label in segment.labels)
    return replace(segment, text=text, words=words, labels=tuple(label for label in labels if label))


def _moved(label: Label, places: Mapping[int, int]) -> Label | None:
    if label.first is None or label.last is None:
        return label
    left = [places[old] for old in range(label.first, label.last + 1) if old in places]
    return replace(label, first=left[0], last=left[-1]) if left else None


def _kept(old: list[str], new: list[str], respelt: bool = False) -> dict[int, int]:
    """Where each old word went. With `respelt`, a word changed in place counts as the same word."""
    # Typing changes one spot, so trimming the ends keeps a key press cheap in a very long segment.
    shortest = min(len(old), len(new))
    head = next((n for n in range(shortest) if old[n] != new[n]), shortest)
    tail = next((n for n in range(shortest - head) if old[-1 - n] != new[-1 - n]), shortest - head)
    places = {n: n for n in range(head)}
    matcher = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail])
    for change, a, a_end, b, b_end in matcher.get_opcodes():
        if change == "equal" or (respelt and change == "replace"):
            places.update(zip(range(head + a, head + a_end), range(head + b, head + b_end), strict=False))
    places.update({len(old) - n: len(new) - n for n in range(tail, 0, -1)})
    return places
