"""Turns decisions into the resolved transcript and the log."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby

from ..drafts import is_draft
from ..errors import EditError
from ..markup import tokenize
from ..model import Kind, Segment, Speaker, new_id, replace
from ..profile import Meaning
from ..text import with_text
from .comparison import Comparison
from .differences import Difference, Reading, Sort
from .overlaps import separated
from .records import Choice, Decision
from .units import joined, tokens_and_words

UNDECIDED = "Not adjudicated"


def check_choice(difference: Difference, choice: Choice, version: int = 0) -> None:
    if choice is Choice.VERSION and difference.readings[version] is None:
        raise EditError("That version says nothing about this.")
    if difference.sort is Sort.SPEAKER and choice in (Choice.EITHER, Choice.UNINTELLIGIBLE):
        raise EditError("A segment has one speaker. Take a version, or type the name.")
    if difference.sort is Sort.BOUNDARY and choice in (Choice.TYPED, Choice.UNINTELLIGIBLE):
        raise EditError("This is about a boundary. Take a version, or say that either is right.")


def outcome(comparison: Comparison, difference: Difference, decision: Decision) -> str:
    """What stands in the result: text, a name or a time."""
    readings = [reading for reading in difference.readings if reading]
    if decision.choice is Choice.VERSION:
        return (difference.readings[decision.version] or readings[0]).shown
    if decision.choice is Choice.TYPED:
        return decision.text
    if decision.choice is Choice.UNINTELLIGIBLE:
        tag = comparison.profile.tag_for(Meaning.UNCERTAIN)
        return tag.alone[0] if tag and tag.alone else "(( ))"
    if difference.sort is Sort.BOUNDARY:
        return _widest(difference).shown
    texts = [
        joined([s.text for s in r.segments]) if difference.sort is Sort.SPEECH else r.shown for r in readings
    ]
    tokens = [tokenize(comparison.profile, text) for text in texts]
    # An alternation drops markup, and must not thereby uncover what one version redacts.
    for text, parts in zip(texts, tokens, strict=True):
        if any(token.means(Meaning.REDACTION) for token in parts):
            return text
    spoken = (option for text in texts for option in _options(comparison, text))
    options = list({text.casefold(): text for text in spoken}.values())
    return f"{{ {' / '.join(options)} }}" if len(options) > 1 else texts[0]


def _options(comparison: Comparison, text: str) -> list[str]:
    """A reading that is an alternation already gives its own options."""
    words = [word.text for word in tokens_and_words(comparison.profile, text)[1]]
    if len(words) == 1 and words[0].count("{") == 1 and words[0][0] + words[0][-1] == "{}":
        return [option.strip() or "@" for option in words[0][1:-1].split("/")]
    return [" ".join(words) or "@"]


def _widest(difference: Difference) -> Reading:
    return (max if difference.first else min)(
        filter(None, difference.readings), key=lambda reading: reading.time
    )


def undecided(comparison: Comparison, decisions: Mapping[str, Decision]) -> list[Difference]:
    return [difference for difference in comparison.differences if difference.key not in decisions]


def settling(
    comparison: Comparison, decisions: Mapping[str, Decision], pick: Callable[[Difference], int | None]
) -> list[tuple[Difference, int]]:
    """The undecided differences for which `pick` names a version, and that may be settled unheard."""
    picked = ((difference, pick(difference)) for difference in undecided(comparison, decisions))
    return [(d, n) for d, n in picked if n is not None and d.readings[n] and not comparison.needs_a_person(d)]


def resolved(
    comparison: Comparison, decisions: Mapping[str, Decision]
) -> tuple[list[Segment], list[Speaker]]:
    """A segment with an undecided difference comes out unscored, with a comment that says so."""
    by_segment: dict[int, list[Difference]] = {}
    segments: list[Segment] = []
    for difference in comparison.differences:
        if difference.sort is Sort.SPEECH:
            segments += _speech(comparison, difference, decisions.get(difference.key))
        if difference.last >= 0:
            by_segment.setdefault(difference.segment.id, []).append(difference)
    for segment in comparison.base.segments:
        differences = by_segment.get(segment.id, [])
        if any(difference.sort is Sort.SPEECH for difference in differences):
            continue
        if any(difference.key not in decisions for difference in differences):
            segments.append(_unscored(segment))
        else:
            segments += _settled(comparison, segment, [(d, decisions[d.key]) for d in differences])
    if not any(lineup.has_words for lineup in comparison.lineups):
        segments = _rejoined(segments)
    if any(_is_by_a_person(version.segments) for version in comparison.versions):
        # Each word of a machine's now agrees with that person's, or was chosen by the adjudicator.
        segments = [s if s.comment == UNDECIDED else replace(s, draft="") for s in segments]
    base = comparison.versions[comparison.base_index]
    segments += [segment for segment in base.segments if segment.kind != Kind.SPEECH]
    fresh = [replace(segment, id=new_id(), origin="", passes=()) for segment in segments]
    return separated(fresh, [version.segments for version in comparison.versions]), base.speakers


def _is_by_a_person(segments: Sequence[Segment]) -> bool:
    return any(segment.transcribed for segment in segments) and not any(map(is_draft, segments))


def _rejoined(segments: list[Segment]) -> list[Segment]:
    """Puts together again the pieces that were cut at other versions' pauses."""
    whole: list[Segment] = []
    for piece in sorted(segments, key=lambda segment: (segment.lane, segment.channel, segment.span)):
        last = whole[-1] if whole else None
        if (
            last
            and (last.lane, last.channel, last.end) == (piece.lane, piece.channel, piece.start)
            and not piece.text
        ):
            whole[-1] = replace(last, end=piece.end)
        else:
            whole.append(piece)
    return whole


def _unscored(segment: Segment) -> Segment:
    return replace(segment, kind=Kind.UNSCORED, comment=UNDECIDED)


def _speech(comparison: Comparison, difference: Difference, decision: Decision | None) -> tuple[Segment, ...]:
    whole = replace(difference.segment, start=difference.span[0], end=difference.span[1])
    if decision is None:
        return (_unscored(whole),)
    if decision.choice is Choice.VERSION:
        return reading.segments if (reading := difference.readings[decision.version]) else ()
    text = outcome(comparison, difference, decision)
    # With no words to make optional, speech that may or may not be there is not scored.
    return (
        with_text(whole, text)
        if text or decision.choice is Choice.TYPED
        else replace(whole, kind=Kind.UNSCORED),
    )


def _settled(
    comparison: Comparison, segment: Segment, decided: list[tuple[Difference, Decision]]
) -> Iterator[Segment]:
    units = comparison.base.units[segment.id]
    texts = [
        "" if position % 2 == 0 else units[position // 2].typed for position in range(2 * len(units) + 1)
    ]
    names, edges = [segment.speaker] * len(texts), list(segment.span)
    for difference, decision in decided:
        first, last, value = difference.first, difference.last, outcome(comparison, difference, decision)
        if difference.sort is Sort.BOUNDARY:
            reading = difference.readings[decision.version] if decision.choice is Choice.VERSION else None
            edges[first] = (reading or _widest(difference)).time
        elif difference.sort is Sort.SPEAKER:
            names[first:last] = [value] * (last - first)
        else:
            texts[first:last] = [value, *[""] * (last - first - 1)]
    if units:
        # What is inserted goes with the word before it, or at the very start with the first.
        names[0], names[2::2] = names[1], names[1::2]
    if edges[0] >= edges[1]:
        edges = list(segment.span)
    turns = [(name, list(run)) for name, run in groupby(range(len(texts)), key=names.__getitem__)]
    cuts = [(units[run[0] // 2 - 1].time + units[run[0] // 2].time) // 2 for _, run in turns[1:]]
    times = [edges[0], *(min(max(cut, edges[0]), edges[1]) for cut in cuts), edges[1]]
    for (name, run), start, end in zip(turns, times, times[1:], strict=False):
        changed = any(d.sort in (Sort.WORDS, Sort.MARKUP) for d, _ in decided) or len(turns) > 1
        text = joined([texts[position] for position in run]) if changed else segment.text
        yield replace(with_text(segment, text), start=start, end=end, speaker=name)


def log_rows(
    comparison: Comparison, decisions: Mapping[str, Decision]
) -> Iterator[tuple[Difference, list[str]]]:
    """For each difference: every version's reading, then the choice, the outcome, how, who and when."""
    for difference in comparison.differences:
        row = [reading.shown if reading else "" for reading in difference.readings]
        if decision := decisions.get(difference.key):
            taken = (
                comparison.versions[decision.version].name
                if decision.choice is Choice.VERSION
                else decision.choice
            )
            row += [
                taken,
                outcome(comparison, difference, decision),
                decision.how,
                decision.by,
                decision.when,
            ]
        else:
            row += ["undecided", "", "", "", ""]
        yield difference, row
