"""Lays a transcript out in tiers, within which nothing overlaps."""

from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from operator import itemgetter
from typing import TypeVar

from ...core.model import Kind, Label, Segment, Word
from ...core.text import timed_words
from ...core.time import Time
from ...core.transcript import Transcript
from ..base import Feature
from .matching import WordClock
from .model import FileTier, name_uniquely
from .notation import COMMENT, SU_TYPE, WORDS, Content, dependent_name, is_plain, lane_name, spell_labels

FEATURES = frozenset(
    {
        *(Feature.TEXT, Feature.LINE_BREAKS, Feature.SPEAKERS, Feature.SPACES_IN_NAMES, Feature.OVERLAP),
        *(Feature.WORD_TIMES, Feature.LAYERS, Feature.SU_TYPES, Feature.COMMENTS, Feature.KINDS),
    }
)
"""What the layout carries."""

Load = TypeVar("Load")
Row = tuple[Time, Time, Load]


def lay_out(
    transcript: Transcript, fit: Callable[[Time], Time] = int, clean: Callable[[str], str] = str
) -> list[FileTier]:
    """Each lane's tiers, each followed by its dependents. A tier holds only spans or only points.

    `fit` and `clean` give the nearest time and name that the format can hold.
    """
    tiers = []
    lanes = transcript.lanes
    numbers = {name: speaker.number for name, speaker in transcript.speakers.items()}
    for lane in sorted(lanes, key=lambda lane: (numbers.get(lane[0], 0), lane[1] != Kind.SPEECH, lane)):
        rows = [(fit(one.start), fit(max(one.start, one.end)), one) for one in lanes[lane]]
        for number, part in enumerate(_apart(rows), 1):
            tier = FileTier(clean(lane_name(lane, number)), participant=lane[0])
            for start, end, segment in part:
                tier.add(start, end, segment.text)
            tiers.append((tier, part))
    name_uniquely(tier for tier, _ in tiers)
    found = [each for tier, part in tiers for each in (tier, *_dependents(tier, part, fit, clean))]
    name_uniquely(found)
    return found


def _apart(rows: Iterable[Row[Load]]) -> list[list[Row[Load]]]:
    """Puts each row in the first list where it overlaps nothing. Points get lists of their own."""
    ordered = sorted(rows, key=itemgetter(0))
    found: list[list[Row[Load]]] = []
    for points in (False, True):
        free: list[int] = []
        busy: list[tuple[Time, int]] = []
        for row in ordered:
            if (row[0] == row[1]) != points:
                continue
            while busy and busy[0][0] <= row[0]:
                heappush(free, heappop(busy)[1])
            if not free:
                free.append(len(found))
                found.append([])
            at = heappop(free)
            found[at].append(row)
            heappush(busy, (row[1] + points, at))
    return found


def _dependents(
    parent: FileTier, segments: list[Row[Segment]], fit: Callable[[Time], Time], clean: Callable[[str], str]
) -> Iterator[FileTier]:
    contents: dict[Content, list[Row[tuple[str, int]]]] = {}
    for at, (start, end, segment) in enumerate(segments):
        if segment.words or segment.labels or segment.comment or segment.su_type:
            for content, (first, last, text) in _details(segment, start, end, fit):
                contents.setdefault(content, []).append((first, last, (text, at)))
    for content in sorted(contents, key=lambda content: (content.name != WORDS, content)):
        for number, part in enumerate(_apart(contents[content]), 1):
            name = clean(dependent_name(parent.name, content, number))
            tier = FileTier(name, participant=parent.participant, parent=parent)
            for start, end, (text, _) in part:
                tier.add(start, end, text)
            whole = all((start, end) == segments[at][:2] for start, end, (_, at) in part)
            if whole and content != Content(WORDS, is_layer=False):
                tier.links = [at for _, _, (_, at) in part]
            yield tier


def _details(
    segment: Segment, start: Time, end: Time, fit: Callable[[Time], Time]
) -> Iterator[tuple[Content, Row[str]]]:
    """The annotations that depend on one segment. ELAN requires them to lie inside it."""
    words: dict[int, Word] = {}
    for place, word in sorted(timed_words(segment).items()) if segment.words else ():
        first = min(max(fit(word.start), start), end)
        words[place] = Word(word.text, first, min(max(fit(word.end), first), end))
        yield Content(WORDS, is_layer=False), (first, words[place].end, word.text)
    for name, value in ((COMMENT, segment.comment), (SU_TYPE, segment.su_type)):
        if value.strip():
            yield Content(name, is_layer=False), (start, end, value)
    clock = WordClock(words)
    spelt: dict[str, list[Label]] = {}
    for label in segment.labels:
        span = _label_span(label, (start, end), words, clock) if is_plain(label.value) else None
        if span:
            yield Content(label.layer), (*span, label.value)
        else:
            spelt.setdefault(label.layer, []).append(label)
    for layer, labels in spelt.items():
        yield Content(layer), (start, end, spell_labels(labels))


def _label_span(
    label: Label, whole: tuple[Time, Time], words: dict[int, Word], clock: WordClock
) -> tuple[Time, Time] | None:
    """The span that tells a reader which words the label is on, if there is one."""
    if label.first is None or label.last is None:
        return whole
    if label.first not in words or label.last not in words:
        return None
    start, end = span = words[label.first].start, words[label.last].end
    return (
        span if start < end and span != whole and clock.within(*span) == (label.first, label.last) else None
    )
