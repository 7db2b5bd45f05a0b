"""Diarization error rate, as NIST's md-eval counts it."""

from collections.abc import Iterable, Iterator
from operator import add

from msgspec import Struct

from ..errors import TurnscribeError
from ..intervals import Span
from ..model import Kind
from ..time import Time, to_seconds
from ..transcript import Transcript
from .pairing import Pair, pairs
from .regions import annotated_extent, hull, left_out, listed_regions, place_of, spans_of, voices
from .stretches import ErrorSpan, Moment, length, matched_speakers, moments, percent

NOBODY = "(no reference speaker)"
"""In `by_speaker`, holds the false alarms of hypothesis speakers who match no one."""


class SpeakerTimes(Struct, frozen=True):
    """Speaker time, in which two people who talk at once count twice. Rates are percent of `scored_time`."""

    scored_time: Time = 0
    missed_time: Time = 0
    false_alarm_time: Time = 0
    confusion_time: Time = 0

    @property
    def times(self) -> tuple[Time, Time, Time, Time]:
        return self.scored_time, self.missed_time, self.false_alarm_time, self.confusion_time

    @property
    def missed(self) -> float:
        return percent(self.missed_time, self.scored_time)

    @property
    def false_alarm(self) -> float:
        return percent(self.false_alarm_time, self.scored_time)

    @property
    def confusion(self) -> float:
        return percent(self.confusion_time, self.scored_time)

    @property
    def der(self) -> float:
        return percent(sum(self.times[1:]), self.scored_time)


class DiarizationScore(SpeakerTimes, frozen=True):
    """Scores add up over files: `sum(scores, DiarizationScore())`."""

    outside_time: Time = 0
    """False alarms that are in no rate, because they lie outside the reference's extent."""
    by_speaker: dict[str, SpeakerTimes] = {}
    errors: list[ErrorSpan] = []
    matches: list[tuple[str, str, str]] = []
    """Recording, reference speaker and hypothesis speaker."""
    not_in_uem: list[str] = []
    """Recordings that the UEM does not list, scored as if there were none."""

    def __add__(self, other: "DiarizationScore") -> "DiarizationScore":
        return pooled([self, other])

    @property
    def notes(self) -> list[str]:
        """What a reader of the rates must also know."""
        notes = []
        if self.outside_time:
            notes.append(
                f"{to_seconds(self.outside_time):,.2f} s of false alarms lie before the reference starts or "
                "after it ends. As in md-eval, they are not in the DER."
            )
        if names := list(dict.fromkeys(self.not_in_uem)):
            more = f" and {len(names) - 3} more" if names[3:] else ""
            notes.append(f"Not listed in the UEM, so scored without it: {', '.join(names[:3])}{more}.")
        if not self.scored_time:
            notes.append("No reference speech lies in the scored time, so the rates mean nothing.")
        return notes


def score_diarization(
    reference: Transcript,
    hypothesis: Transcript,
    uem: Transcript | None = None,
    collar: Time = 0,
    score_outside: bool = False,
) -> DiarizationScore:
    """`collar` is left out on each side of every reference boundary.

    `score_outside` counts as false alarms what would otherwise be `outside_time`.
    """
    if collar < 0:
        raise TurnscribeError("The collar cannot be negative.")
    found = pairs(reference, hypothesis)
    known = {pair.recording for pair in found if pair.reference_channels}
    return pooled(
        _score(pair, regions, collar, score_outside, unlisted=uem is not None and regions is None)
        for pair, regions in zip(found, listed_regions(uem, found), strict=True)
        if pair.reference_channels or pair.recording in known
    )


def _score(
    pair: Pair, listed: list[Span] | None, collar: Time, score_outside: bool, unlisted: bool
) -> DiarizationScore:
    said = voices(pair.reference, pair.reference_channels)
    heard = voices(pair.hypothesis, pair.hypothesis_channels)
    turns = [turn for own in said.values() for turn in own]
    wanted = hull([s.span for s in (*pair.reference, *pair.hypothesis)]) if listed is None else listed
    extent = (annotated_extent(pair) if listed is None else listed) if turns else []
    forgiven, stop = left_out(pair, turns, () if collar else {start for start, _ in extent})
    if stop is not None:
        extent = [(start, min(end, stop)) for start, end in extent]
    if collar:
        forgiven += [(edge - collar, edge + collar) for turn in turns for edge in turn]
    unscored = spans_of(pair.reference, Kind.UNSCORED)
    found = moments(said, heard, wanted, unscored, forgiven, extent)
    evaluated = [(moment, spans) for moment, spans in found.items() if moment.regions[:2] == (True, False)]
    # md-eval matches speakers before it takes the collars away.
    match = matched_speakers(evaluated)
    scored, outside = [], 0
    for moment, spans in evaluated:
        _, _, is_forgiven, in_extent = moment.regions
        if not is_forgiven and (in_extent or score_outside):
            scored.append((moment, spans))
        elif not is_forgiven:
            outside += length(spans) * len(moment.other)
    by_speaker, errors = _counted(pair, scored, match)
    return DiarizationScore(
        *_summed(by_speaker.values()),
        outside_time=outside,
        by_speaker=by_speaker,
        errors=errors,
        matches=[(pair.recording, *names) for names in match.items()],
        not_in_uem=[pair.recording] * unlisted,
    )


def _counted(
    pair: Pair, scored: list[tuple[Moment, list[Span]]], match: dict[str, str]
) -> tuple[dict[str, SpeakerTimes], list[ErrorSpan]]:
    place = place_of(pair)
    known_as = {theirs: ours for ours, theirs in match.items()}
    times: dict[str, list[Time]] = {}
    errors: list[ErrorSpan] = []
    for moment, spans in scored:
        time = length(spans)
        for name in moment.one:
            times.setdefault(name, [0] * 4)[0] += time
        lost = [name for name in moment.one if match.get(name) not in moment.other]
        extra = [known_as.get(name, NOBODY) for name in moment.other if known_as.get(name) not in moment.one]
        confused = min(len(lost), len(extra))
        for column, kind, count, names in (
            (1, "missed", len(lost) - confused, lost),
            (2, "false alarm", len(extra) - confused, extra),
            (3, "confusion", confused, lost),
        ):
            if count:
                for name, share in zip(names, _shares(time * count, len(names)), strict=True):
                    times.setdefault(name, [0] * 4)[column] += share
                errors += [ErrorSpan(*place, *span, kind, name) for name in names[:count] for span in spans]
    return {name: SpeakerTimes(*times[name]) for name in sorted(times)}, sorted(errors)


def _shares(time: Time, count: int) -> Iterator[Time]:
    """In overlap, nothing tells which speaker an error belongs to."""
    return ((time + at) // count for at in range(count))


def _summed(parts: Iterable[SpeakerTimes]) -> tuple[Time, Time, Time, Time]:
    scored, missed, false, confused = map(sum, zip((0, 0, 0, 0), *(p.times for p in parts), strict=True))
    return scored, missed, false, confused


def pooled(scores: Iterable[DiarizationScore]) -> DiarizationScore:
    scores = list(scores)
    by_speaker: dict[str, SpeakerTimes] = {}
    errors, matches, unlisted = [], [], []
    for score in scores:
        for name, own in score.by_speaker.items():
            known = by_speaker.get(name)
            by_speaker[name] = SpeakerTimes(*map(add, known.times, own.times)) if known else own
        errors += score.errors
        matches += score.matches
        unlisted += score.not_in_uem
    outside = sum(score.outside_time for score in scores)
    return DiarizationScore(*_summed(scores), outside, by_speaker, errors, matches, unlisted)
