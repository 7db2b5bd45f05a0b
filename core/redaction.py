"""A transcript as it may leave the user's hands, and the times to silence. Doubt is settled by removing."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

from .intervals import Span, union
from .model import Lane, Segment, Word, replace
from .profile import Tag
from .redacted_text import PLACEHOLDER, Finder, Secrets, Stretch, joined, plain_words
from .scrubbing import Scrubber
from .text import timed_words, with_words_moved
from .time import MILLISECOND
from .transcript import Transcript

SPEAKER = "redacted"
"""WebTrans gives this speaker the times of what is redacted."""
MARGIN = 250 * MILLISECOND
# Any other kept field of a redacted segment may hold its words in disguise, such as phones or token numbers.
_HARMLESS = {"stm.label", "ctm.fields", "rttm.no_turn", "tdf.section", "tdf.turn", "tdf.segment"}
_TOKENS = re.compile(r"\S+")


class Redaction(NamedTuple):
    transcript: Transcript
    silenced: list[Span]
    """For every channel, because crosstalk carries the words too."""
    sentences: list[str]
    secrets: Secrets
    speakers: dict[str, str]
    """What speakers are called now, by their own names."""


def is_timed_span(segment: Segment) -> bool:
    return segment.speaker.strip().casefold() == SPEAKER


def redact(
    transcript: Transcript, tags: Iterable[Tag] = (), one_session: Callable[[], bool] = lambda: True
) -> Redaction:
    """`tags` redact as well as `<redact>`. Unless `one_session()`, each recording has times of its own."""
    finder, segments = Finder(tags), transcript.segments
    spans = [segment for segment in segments if segment.speaker and is_timed_span(segment)]
    notes = [note for note in _notes(transcript) if finder.marks(note).stretches]
    hidden = _tagged(segments, finder) if finder.suspects("\n".join([s.text for s in segments])) else {}
    if not (spans or notes or hidden):
        return Redaction(transcript, [], [], Secrets(), {})

    together = one_session()

    def during(segment: Segment) -> list[Segment]:
        home = transcript.channels[segment.channel].recording
        near = transcript.overlapping(*_extent(segment))
        return [s for s in near if together or transcript.channels[s.channel].recording == home]

    tagged = set(hidden)
    for span in spans:
        hidden[span.id] = joined([(0, len(span.text))])
        for segment, stretches in _covered(span, during(span), tagged):
            hidden[segment.id] = joined([*hidden.get(segment.id, ()), *stretches])

    phrases = [transcript.by_id[id].text[a:b] for id, found in hidden.items() for a, b in found]
    phrases += [note[a:b] for note in notes for a, b in finder.marks(note).stretches]
    public = " ".join([_replaced(s.text, hidden[s.id], " ") if s.id in hidden else s.text for s in segments])
    secrets = Secrets(map(finder.untagged, phrases), public)
    # The same words at the same time: crosstalk that was transcribed, or a tier of words.
    for segment in {s.id: s for id in hidden for s in during(transcript.by_id[id])}.values():
        if segment.id not in hidden and (
            echoes := [m.span() for m in _TOKENS.finditer(segment.text) if secrets.within(m[0])]
        ):
            hidden[segment.id] = joined(echoes)

    cut = {id: _without(transcript.by_id[id], found, finder) for id, found in hidden.items()}
    scrubber = Scrubber(transcript, secrets, finder)
    items = (cut[i.id][0] if isinstance(i, Segment) and i.id in cut else i for i in transcript.items())
    result = Transcript.of(filter(None, map(scrubber.item, items)))
    counts = {
        "Redacted words are left out of {}, with the comments and layers on them": (len(cut), "segment"),
        "Left out or renamed for repeating redacted words: {}": (scrubber.count, "other field"),
        "A word that is redacted elsewhere stands untagged in {}": (
            sum(secrets.within(finder.untagged(s.text)) for s in result.segments),
            "segment",
        ),
    }
    sentences = [
        f"{form.format(f'{n:,} {noun}' + 's' * (n > 1))}." for form, (n, noun) in counts.items() if n
    ]
    silenced = union(span for _, quiet in cut.values() for span in quiet)
    return Redaction(result, silenced, sentences, secrets, scrubber.speakers)


def _notes(transcript: Transcript) -> Iterator[str]:
    """What people type besides the text, where they may use the tag too."""
    yield from (section.topic for section in transcript.sections.values())
    yield from transcript.speakers
    yield from (segment.comment for segment in transcript.segments if segment.comment)
    yield from (label.value for segment in transcript.segments for label in segment.labels)


def _sure(word: Word) -> bool:
    """A machine's time, which comes with a confidence, can be off by more than the margin."""
    return word.confidence is None


def _extent(timed: Segment) -> Span:
    start, end = sorted(timed.span)
    return (start, end) if start < end else (start - MARGIN, end + MARGIN)


def _tagged(segments: list[Segment], finder: Finder) -> dict[int, list[Stretch]]:
    """By segment id. A pair that opens in one turn and closes in a later one takes the turns between."""
    hidden: dict[int, list[Stretch]] = {}
    waiting: dict[Lane, list[Segment]] = {}
    for segment in segments:
        marks = finder.marks(segment.text)
        if marks.stretches:
            between = waiting.pop(segment.lane, [])
            hidden.update({s.id: joined([(0, len(s.text))]) for s in between if marks.unopened})
            hidden[segment.id] = marks.stretches
            if marks.unclosed:
                waiting[segment.lane] = []
        elif segment.lane in waiting:
            waiting[segment.lane].append(segment)
    return hidden


def _covered(span: Segment, near: list[Segment], tagged: set[int]) -> Iterator[tuple[Segment, list[Stretch]]]:
    """The words in a timed span. Words with no times count, unless a tag says which ones were meant."""
    start, end = _extent(span)
    explained = any(s.id in tagged and s.start - MARGIN <= start and end <= s.end + MARGIN for s in near)
    for segment in near:
        times, tokens = timed_words(segment), list(_TOKENS.finditer(segment.text))
        unsure = {at for at, word in times.items() if not _sure(word)}
        inside = start <= segment.start and segment.end <= end
        doubtful = segment.id not in tagged and (inside or not explained)
        stretches = [
            token.span()
            for at, token in enumerate(tokens)
            if (times[at].start < end and start < times[at].end if at in times else doubtful)
            or (doubtful and at in unsure)
        ]
        if stretches and not is_timed_span(segment):
            yield segment, stretches


def _replaced(text: str, stretches: list[Stretch], placeholder: str) -> str:
    edges = [0, *(edge for stretch in stretches for edge in stretch), len(text)]
    return placeholder.join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))


def _without(segment: Segment, stretches: list[Stretch], finder: Finder) -> tuple[Segment, list[Span]]:
    """The segment with placeholders, and its times to silence."""
    text = _replaced(segment.text, stretches, PLACEHOLDER)
    tokens, bare = list(_TOKENS.finditer(segment.text)), finder.untagged(segment.text)
    # A word's time may or may not have been given the tag along with the text.
    keys = ["".join(plain_words(bare[slice(*token.span())])) or "_" for token in tokens]
    words = tuple(replace(w, text="".join(plain_words(finder.untagged(w.text)))) for w in segment.words)
    times = timed_words(replace(segment, text=" ".join(keys), words=words))
    new_tokens, starts = text.split(), [token.start() for token in _TOKENS.finditer(text)]
    shifts = [0, *accumulate(len(PLACEHOLDER) - (end - start) for start, end in stretches)]
    places: dict[int, int] = {}
    gone: dict[int, list[Word | None]] = {}
    for at, token in enumerate(tokens):
        next_up = bisect_right(stretches, token.start(), key=itemgetter(1))
        touched = next_up < len(stretches) and stretches[next_up][0] < token.end()
        place = (
            bisect_right(starts, (stretches[next_up][0] if touched else token.start()) + shifts[next_up]) - 1
        )
        if not touched:
            places[at] = place
        else:
            gone.setdefault(place, []).extend([times.get(at)] if keys[at] != "_" else [])

    timed = {places[at]: replace(word, text=tokens[at][0]) for at, word in times.items() if at in places}
    quiet, whole = [], _extent(segment)
    for place, said in gone.items():
        known = [
            word for word in said if word and whole[0] - MARGIN <= word.start < word.end <= whole[1] + MARGIN
        ]
        quiet += [(word.start - MARGIN, word.end + MARGIN) for word in said if word]
        if known and len(known) == len(said) and all(map(_sure, known)):
            timed[place] = Word(new_tokens[place], min(w.start for w in known), max(w.end for w in known))
            quiet.append((timed[place].start - MARGIN, timed[place].end + MARGIN))
        else:
            quiet.append(whole)
    if is_timed_span(segment) or not gone:
        quiet.append(whole)
    # A label on the whole segment, such as a translation, is about the redacted words too.
    labels = tuple(
        label
        for label in segment.labels
        if label.first is not None and label.last is not None
        if all(at in places for at in range(label.first, label.last + 1))
    )
    extra = {key: value for key, value in segment.extra.items() if key in _HARMLESS}
    moved = with_words_moved(replace(segment, words=(), labels=labels, comment="", extra=extra), text, places)
    return replace(moved, words=tuple(timed[at] for at in sorted(timed))), quiet
