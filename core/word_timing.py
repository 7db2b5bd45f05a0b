"""Word times: which words want them, how an aligner's join a transcript, and what is done with them.

`Word.confidence` tells where a time came from: None for a person or a file, `ESTIMATE` for a share of the
time between its neighbours, and otherwise how well the word fits the sound. In a draft it is the
recogniser's, which marks doubtful words, and timing leaves it alone.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from itertools import accumulate, groupby
from typing import NamedTuple

from .drafts import doubts, is_draft
from .edit import Edit
from .intervals import Span
from .markup import Part, tokenize
from .model import Kind, Segment, Word, replace
from .profile import Meaning, Profile
from .scoring_text import scoring_words
from .segmenting import SHORTEST, Edge
from .text import timed_words
from .time import Time
from .transcript import Transcript

ESTIMATE = 0.0
POOR = 0.5
"""A segment whose words fit worse than this, on average over their time, wants another hearing."""
NOISE = ""
"""Stands among spoken words for a sound with no spelling, such as a laugh or an unintelligible stretch."""
_TOKEN = re.compile(r"\S+")


class Placed(NamedTuple):
    place: int
    characters: tuple[int, int]
    word: Word


def spoken(profile: Profile, text: str) -> dict[int, list[str]]:
    """What is heard of each part of `text.split()`, by position. Bare markup and punctuation are left out."""
    tokens = tokenize(profile, text)
    heard = [(word.start, said) for word in scoring_words(tokens) for said in word.letters or [word.text]]
    heard += [
        (token.start, NOISE)
        for token in tokens
        if (token.part is Part.UNKNOWN and token.text[0] in "{[" and token.text[1:])
        or (token.part is Part.ALONE and token.tags[0].meaning in (Meaning.NOISE, Meaning.UNCERTAIN))
    ]
    starts = [match.start() for match in _TOKEN.finditer(text)]
    found: dict[int, list[str]] = {}
    for start, said in sorted(heard, key=lambda pair: pair[0]):
        found.setdefault(bisect_right(starts, start) - 1, []).append(said)
    return found


def placed(segment: Segment) -> list[Placed]:
    if not segment.words:
        return []
    spans = [match.span() for match in _TOKEN.finditer(segment.text)]
    return [Placed(place, spans[place], word) for place, word in sorted(timed_words(segment).items())]


def fit(segment: Segment) -> float | None:
    """From 0 to 1. None when no word has been weighed against the sound."""
    weighed = [(w.confidence, max(1, w.end - w.start)) for w in segment.words if w.confidence is not None]
    total = sum(length for _, length in weighed)
    return sum(confidence * length for confidence, length in weighed) / total if total else None


def fits_badly(segment: Segment) -> bool:
    """Never a draft, whose confidences say something else, and which has yet to be heard anyway."""
    return not is_draft(segment) and (score := fit(segment)) is not None and score < POOR


def has_speech(segment: Segment) -> bool:
    return segment.kind in (Kind.SPEECH, Kind.BACKGROUND_SPEECH) and bool(segment.text.strip())


def wants_times(profile: Profile, segment: Segment) -> bool:
    """Unless a person or a file placed every word. A machine's times may be rough, or for older text."""
    if not has_speech(segment) or segment.end <= segment.start:
        return False
    return not spoken(profile, segment.text).keys() <= _settled(segment).keys()


def _settled(segment: Segment) -> dict[int, Word]:
    return {n: word for n, word in _inside(segment).items() if word.confidence is None}


def _inside(segment: Segment) -> dict[int, Word]:
    return {n: w for n, w in timed_words(segment).items() if segment.start <= w.start <= w.end <= segment.end}


def with_times(profile: Profile, segment: Segment, found: Mapping[int, Word], afresh: bool) -> Segment:
    """Times every spoken word. Those placed by a person or a file stay, unless it is done `afresh`."""
    tokens, heard = segment.text.split(), spoken(profile, segment.text)
    words = {} if afresh else _settled(segment)
    measured = {n: word for n, word in _inside(segment).items() if word.confidence != ESTIMATE}
    if not afresh and (fit(replace(segment, words=tuple(found.values()))) or 0) < POOR:
        # A bad fit, as in another language, is no reason to replace the times that a recogniser gave.
        words |= {
            n: replace(word, confidence=found[n].confidence) if n in found else word
            for n, word in measured.items()
            if n not in words
        }
    for run, (low, high) in _untimed(heard, words, segment.span):
        for place in run:
            if (word := found.get(place)) and max(word.start, low) < min(word.end, high):
                words[place] = replace(word, start=max(word.start, low), end=min(word.end, high))
    for run, (low, high) in _untimed(heard, words, segment.span):
        # Short words take longer than their letters suggest.
        shares = [0, *accumulate(sum(len(said) + 2 for said in heard[place]) for place in run)]
        edges = [low + (high - low) * share // shares[-1] for share in shares]
        words |= {n: Word(tokens[n], edges[at], edges[at + 1], ESTIMATE) for at, n in enumerate(run)}
    if is_draft(segment):
        for n, old in timed_words(segment).items():
            if n in words:
                words[n] = replace(words[n], confidence=old.confidence)
    return replace(segment, words=tuple(words[place] for place in sorted(words)))


def _untimed(wanted: Iterable[int], words: Mapping[int, Word], span: Span) -> list[tuple[list[int], Span]]:
    """Each run of places without times, and the time that its neighbours leave it."""
    order, runs = sorted({*wanted, *words}), []
    for has_time, group in groupby(range(len(order)), key=lambda at: order[at] in words):
        if not has_time:
            run = list(group)
            low = words[order[run[0] - 1]].end if run[0] else span[0]
            high = words[order[run[-1] + 1]].start if run[-1] + 1 < len(order) else span[1]
            runs.append(([order[at] for at in run], (min(low, high), high)))
    return runs


def basis(segment: Segment) -> tuple[object, ...]:
    """All of a segment that its new times depend on."""
    return segment.text, segment.span, segment.channel, segment.words, is_draft(segment)


def timing(transcript: Transcript, before: Iterable[Segment], after: Iterable[Segment]) -> Edit:
    """Gives segments the times of `after`, if their text, sound and times are still those of `before`."""
    times = {segment.id: segment.words for segment in after}
    same = [
        now
        for old in before
        if old.id in times and (now := transcript.by_id.get(old.id)) and basis(now) == basis(old)
    ]
    return Edit.between(same, [replace(segment, words=times[segment.id]) for segment in same])


def summary(segments: list[Segment]) -> str:
    words = [word for segment in segments for word in segment.words]
    estimates = sum(word.confidence == ESTIMATE for word in words)
    return (
        f"Words timed: {len(words):,}, of which estimates: {estimates:,}. "
        f"Segments whose text fits the sound badly: {sum(map(fits_badly, segments)):,} of {len(segments):,}."
    )


def word_at_caret(segment: Segment, caret: int) -> Word | None:
    """The timed word that the caret touches, else the next, else the last."""
    words = placed(segment)
    return next(
        (each.word for each in words if caret <= each.characters[1]), words[-1].word if words else None
    )


def time_at_caret(segment: Segment, caret: int) -> Time | None:
    """The middle of the gap between the words on either side, if both have times that are no estimates."""
    words = placed(segment)
    count = sum(each.characters[1] <= caret for each in words)
    if not 0 < count < len(words):
        return None
    before, after = words[count - 1], words[count]
    between = segment.text[before.characters[1] : after.characters[0]]
    if caret > after.characters[0] and segment.text[caret - 1].isalnum():
        return None
    if any(map(str.isalnum, between)) or ESTIMATE in (before.word.confidence, after.word.confidence):
        return None
    return (before.word.end + after.word.start) // 2


def move_word_edge(segment: Segment, place: int, edge: Edge, time: Time) -> Segment:
    """A neighbour that touches the edge goes with it. Any other stops it, as the segment's edges do."""
    words = timed_words(segment)
    order = sorted(words)
    at = order.index(place) + (edge == "end")
    left, right = order[at - 1] if at else None, order[at] if at < len(order) else None
    low, high = segment.span
    joined = left is not None and right is not None and words[left].end >= words[right].start
    moves_left, moves_right = joined or edge == "end", joined or edge == "start"
    if left is not None:
        low = max(low, words[left].start + SHORTEST if moves_left else words[left].end)
    if right is not None:
        high = min(high, words[right].end - SHORTEST if moves_right else words[right].start)
    if low > high:
        return segment
    time = max(low, min(time, high))
    if left is not None and moves_left:
        words[left] = replace(_by_hand(segment, words[left]), end=time)
    if right is not None and moves_right:
        words[right] = replace(_by_hand(segment, words[right]), start=time)
    return replace(segment, words=tuple(words[n] for n in order))


def _by_hand(segment: Segment, word: Word) -> Word:
    doubtful = any(doubt.word == word for doubt in doubts(segment))
    return word if doubtful else replace(word, confidence=None)


def nearest_edge(segment: Segment, time: Time) -> tuple[int, Edge, Time] | None:
    """The word's position, its edge, and when that is."""
    edges: list[tuple[int, Edge, Time]] = []
    for place, word in timed_words(segment).items():
        edges.extend([(place, "start", word.start), (place, "end", word.end)])
    return min(edges, key=lambda edge: abs(edge[2] - time), default=None)
