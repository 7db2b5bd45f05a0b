"""The detection cost of speech activity over whole transcripts, with their channels pooled by time."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from operator import itemgetter

from ..errors import TurnscribeError
from ..intervals import Span, crop, gaps, union
from ..model import Kind
from ..sad_score import SHORTEST_SCORED, SadErrors, sad_errors
from ..time import Time
from ..transcript import Transcript
from .pairing import Pair, pairs
from .regions import hull, listed_regions, place_of, spans_of, table_extents
from .stretches import ErrorSpan


@dataclass(frozen=True)
class SpeechScore(SadErrors):
    """Scores add up over files: `sum(scores, SpeechScore())`."""

    by_channel: dict[tuple[str, int], SadErrors] = field(default_factory=dict)
    """By recording and channel from 0."""
    errors: list[ErrorSpan] = field(default_factory=list)

    def __add__(self, other: "SpeechScore") -> "SpeechScore":  # pyright: ignore[reportIncompatibleMethodOverride]
        theirs = {at: self.by_channel.get(at, SadErrors()) + own for at, own in other.by_channel.items()}
        return SpeechScore(
            **vars(SadErrors.__add__(self, other)),
            by_channel=self.by_channel | theirs,
            errors=self.errors + other.errors,
        )


def score_speech(
    reference: Transcript, hypothesis: Transcript, collar: Time = 0, uem: Transcript | None = None
) -> SpeechScore:
    """Scores the UEM's regions, else as far as a reference table reaches, else from 0 to the last end."""
    if collar < 0:
        raise TurnscribeError("The collar cannot be negative.")
    found = pairs(reference, hypothesis)
    known = {pair.recording for pair in found if pair.reference_channels}
    ends: dict[str, Time] = {}
    for pair in found:
        spans = [s.span for s in (*pair.reference, *pair.hypothesis)] + table_extents(
            pair.hypothesis_channels
        )
        ends[pair.recording] = max([ends.get(pair.recording, 0), *map(itemgetter(1), spans)])
    by_channel: dict[tuple[str, int], SadErrors] = {}
    errors: list[ErrorSpan] = []
    for pair, listed in zip(found, listed_regions(uem, found), strict=True):
        if pair.recording in known:
            place = place_of(pair)
            speech, heard = (union(spans_of(side, Kind.SPEECH)) for side in (pair.reference, pair.hypothesis))
            counted = by_channel.get(place, SadErrors())
            for piece in _pieces(pair, listed, ends[pair.recording]):
                ours, theirs = _touching(speech, piece), _touching(heard, piece)
                counted += sad_errors(ours, theirs, piece, collar)
                errors += [ErrorSpan(*place, *wrong) for wrong in _wrong(ours, theirs, piece, collar)]
            by_channel[place] = counted
    return SpeechScore(**vars(sum(by_channel.values(), SadErrors())), by_channel=by_channel, errors=errors)


def _pieces(pair: Pair, listed: list[Span] | None, last: Time) -> list[Span]:
    """The scored time, less the spans that the reference leaves unscored."""
    table = table_extents(pair.reference_channels)
    whole = hull([*table, *(segment.span for segment in pair.reference)]) if table else [(0, last)]
    return _without(whole if listed is None else listed, union(spans_of(pair.reference, Kind.UNSCORED)))


def _touching(spans: list[Span], piece: Span) -> list[Span]:
    first = bisect_right(spans, piece[0], key=itemgetter(1))
    return spans[first : bisect_left(spans, piece[1], key=itemgetter(0))]


def _without(spans: list[Span], holes: list[Span]) -> list[Span]:
    return [left for span in spans for left in gaps(_touching(holes, span), span)]


def _wrong(speech: list[Span], heard: list[Span], piece: Span, collar: Time) -> list[tuple[Time, Time, str]]:
    bridge = SHORTEST_SCORED - 1 if collar else 0
    forgiven = union([(start - collar, end + collar) for start, end in speech], bridge)
    missed, false = _without(crop(speech, piece), heard), _without(crop(heard, piece), forgiven)
    return sorted([(*span, "missed") for span in missed] + [(*span, "false alarm") for span in false])
