"""The offset and clock skew of channels against a source, or why there is none to trust.

Times are those of the audio files, whatever offsets the channels have in the transcript.
"""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from ..api import (
    SECOND,
    Alignment,
    Channel,
    Progress,
    Recording,
    Source,
    Span,
    Time,
    TurnscribeError,
    clock,
    thread_count,
)
from ..api import from_seconds as micro
from .fine_lag import SECONDS, excerpt, fine_lag
from .lag_fit import TOLERANCE, Fit, Lag, fit_lags
from .rough_lag import PER_SECOND, Line, Outline, outline, rough_line

_EXCERPTS, _AT_ENDS = 72, 4
_LONG_GAP = 10
"""Excerpts in a row that may go unmatched, as in a fade, before that is worth a word."""
_THREADS = thread_count(4)


class Aligned(NamedTuple):
    """Channel time = offset + source time * (1 + skew_ppm / 1e6). Both are 0 for a channel that failed."""

    status: Literal["aligned", "failed"]
    reason: str = ""
    offset: Time = 0
    skew_ppm: float = 0.0
    lags: Sequence[Lag] = ()
    """Those that could be measured."""
    tried: int = 0
    """How many excerpts of the source's speech were sought."""
    spread: Time = 0
    """For microphones in a room, how far the talkers' own lags lie from the line."""
    places: Sequence[tuple[Span, str]] = ()
    """What is wrong and where, in the channel's time."""

    def placed(self, source: Channel, channel: int) -> Alignment:
        """The channel's timing in a transcript where the source has an offset and skew of its own."""
        pace = 1 + self.skew_ppm / 1e6
        skew = (pace * (1 + source.skew_ppm / 1e6) - 1) * 1e6
        return Alignment(channel, self.offset + round(source.offset * pace), round(skew, 4))


def align_channels(
    recording: Recording, source_id: int, channel_ids: Iterable[int], progress: Progress
) -> list[Aligned]:
    """On several cores, and the source is measured once."""
    source, channels = recording.source(source_id), [recording.source(id) for id in channel_ids]
    if not source:
        raise TurnscribeError("the source has no audio")
    shares = [0.0] * (len(channels) + 1)

    def advance(row: int, share: float) -> None:
        shares[row] = share
        progress(sum(shares) / len(shares))

    with ThreadPoolExecutor(_THREADS) as pool:
        reference = pool.submit(_Reference, source, partial(advance, -1))

        def align(row: int, channel: Source | None) -> Aligned:
            if not channel:
                return Aligned("failed", "it has no audio")
            shape = outline(channel, lambda share: advance(row, 0.7 * share))
            return _Search(reference.result(), channel, shape, lambda _: advance(row, 0.85)).run()

        return list(pool.map(align, range(len(channels)), channels))


class _Reference:
    def __init__(self, source: Source, progress: Progress) -> None:
        self.outline = outline(source, progress)
        self.seconds = source.file.duration / SECOND
        self.excerpt = lru_cache(2 * _EXCERPTS)(partial(excerpt, source))
        self.speech = _lively(self.outline.level, 2)
        """The middle of each excerpt that seems to hold speech."""
        if len(self.speech) < 2:
            raise TurnscribeError(f"{source.file.path.name} has too little speech to serve as the source")


def _lively(level: np.ndarray, least: float) -> np.ndarray:
    size = SECONDS * PER_SECOND
    if len(level) < size:
        return np.zeros(0)
    quiet, loud = np.percentile(level[: len(level) // size * size].reshape(-1, size), [10, 90], axis=1)
    ranges = np.where(loud > loud.max() - 50, loud - quiet, 0)
    # In a noisy source, the liveliest third has to do.
    lively = ranges > np.clip(np.percentile(ranges, 67), least, 5)
    return (np.flatnonzero(lively) + 0.5) * SECONDS


def _some(times: np.ndarray, count: int) -> np.ndarray:
    """Spread evenly in pairs of neighbours, with more at the ends, where a jump has few to show it."""
    if len(times) <= count:
        return times
    firsts = np.linspace(0, len(times) - 2, count // 2 - _AT_ENDS).astype(int)
    return np.unique([*times[:_AT_ENDS], *times[firsts], *times[firsts + 1], *times[-_AT_ENDS:]])


def _clock(seconds: float) -> str:
    return clock(micro(max(seconds, 0)), 0)


class _Search:
    def __init__(self, source: _Reference, channel: Source, shape: Outline, progress: Progress) -> None:
        self.source, self.channel, self.outline, self.progress = source, channel, shape, progress
        self.seconds = channel.file.duration / SECOND
        self.lags: dict[float, Lag] = {}

    def run(self) -> Aligned:
        if self.seconds < 2 * SECONDS:
            return self._hopeless(f"it is shorter than {2 * SECONDS} s")
        line = rough_line(self.source.outline, self.outline, self.progress)
        fit = line and self._measure(line, self._speech(line), _EXCERPTS)
        if fit and abs(fit.line.slope) > 3e-4:
            # So much skew blurs an excerpt, unless it is taken out.
            self.lags = {}
            fit = self._measure(fit.line, self._speech(fit.line), _EXCERPTS, fit.line.slope)
        if not fit:
            return self._hopeless(self._why_unmatched())
        fit = self._search_gaps(fit)
        return self._jumped(fit) if fit.jumps else self._verified(fit)

    def _speech(self, line: Line, start: float = 0, end: float = np.inf) -> np.ndarray:
        """The source's excerpts between two times that the line puts inside the channel."""
        times = self.source.speech
        there = times + line.offset + line.slope * times
        inside = (there > SECONDS / 4) & (there < self.seconds - SECONDS / 4)
        return times[inside & (times > start) & (times < end)]

    def _measure(self, line: Line, times: np.ndarray, most: int, slope: float = 0.0) -> Fit | None:
        for time in _some(times, most).tolist():
            self.progress(0)
            there = excerpt(self.channel, time + line.at(time), slope)
            late, strength = fine_lag(self.source.excerpt(time), there)
            if time not in self.lags or strength > self.lags[time].strength:
                self.lags[time] = Lag(time, line.at(time) + late, strength)
        return fit_lags(list(self.lags.values()))

    def _gaps(self, fit: Fit) -> Iterator[tuple[Lag | None, list[float], Lag | None]]:
        """The times that were tried in vain before, between and after the trusted lags."""
        tried = sorted(self.lags)
        for before, after in pairwise([None, *fit.trusted, None]):
            start, end = before.time if before else -1, after.time if after else np.inf
            yield before, [time for time in tried if start < time < end], after

    def _search_gaps(self, fit: Fit) -> Fit:
        """What is left over may match at quite another lag, beyond a jump."""
        for before, missed, after in list(self._gaps(fit)):
            if before and after and len(missed) < 3:
                continue
            start, begin = (before.time, max(0, before.time + before.lag)) if before else (0, 0)
            end, finish = self.source.seconds, self.seconds
            if after:
                end, finish = after.time, max(0, after.time + after.lag)
            parts = self.source.outline.part(start, end), self.outline.part(begin, finish)
            if found := rough_line(*parts, self.progress):
                lag = found.at(min(end - start, finish - begin) / 2) + begin - start
                line = Line(lag - fit.line.slope * (start + end) / 2, fit.line.slope)
                fit = self._measure(line, self._speech(line, start, end), _EXCERPTS // 3) or fit
        return fit

    def _why_unmatched(self) -> str:
        if np.percentile(self.outline.level, 99) < -85:
            return "dead channel: it is silent throughout"
        if not len(_lively(self.outline.level, 5)):
            return "dead channel: its level hardly changes, so it holds only noise or a tone"
        return "the source's speech is nowhere in it: it is other audio, or too noisy"

    def _hopeless(self, reason: str) -> Aligned:
        return Aligned("failed", reason, tried=len(self.lags), places=[((0, micro(self.seconds)), reason)])

    def _jumped(self, fit: Fit) -> Aligned:
        before, after = fit.jumps[0]
        if after.time - before.time > 2 * SECONDS:
            for side in (before, after):
                line = Line(fit.line.offset + fit.miss(side), fit.line.slope)
                closer = self._measure(line, self._speech(line, before.time, after.time), _EXCERPTS // 3)
                fit = closer if closer and closer.jumps else fit
        places = []
        for before, after in fit.jumps:
            step = fit.miss(after) - fit.miss(before)
            start, end = sorted((before.time + before.lag, after.time + after.lag))
            start, end = start - SECONDS / 2, end + SECONDS / 2
            words = (
                f"the lag jumps by {step * 1000:+.1f} ms between {_clock(start)} and {_clock(end)}, "
                f"as when samples are {'lost' if step < 0 else 'added'}"
            )
            places.append(((micro(start), micro(end)), words))
        more = f" (the first of {len(places)} jumps)" if len(places) > 1 else ""
        return Aligned("failed", places[0][1] + more, lags=fit.trusted, tried=len(self.lags), places=places)

    def _verified(self, fit: Fit) -> Aligned:
        line, tried, reason, places = fit.line, len(self.lags), "", []

        def note(first: float, last: float, what: str) -> str:
            start, end = (time + line.at(time) for time in (first - SECONDS / 2, last + SECONDS / 2))
            places.append(((micro(start), micro(end)), f"{what} between {_clock(start)} and {_clock(end)}"))
            return places[-1][1]

        for before, missed, after in self._gaps(fit):
            # Between two matches the line still holds, but beyond the last there is no knowing.
            fatal = not (before and after) and len(missed) > max(tried / 3, 4)
            if fatal or len(missed) > _LONG_GAP:
                words = note(missed[0], missed[-1], "the source's speech is not found")
                reason = words if fatal else reason
        if strays := [lag for lag in fit.trusted if abs(fit.miss(lag)) > TOLERANCE + fit.spread]:
            worst = max(abs(fit.miss(lag)) for lag in strays) * 1000
            reason = note(
                strays[0].time, strays[-1].time, f"its clock is unsteady: the lag strays by {worst:.1f} ms"
            )
        start, end = max(0, -line.offset), min(self.source.seconds, self.seconds - line.offset)
        middle = np.mean([lag.time for lag in fit.trusted])
        if not reason and 2 * fit.slope_error * max(middle - start, end - middle) > TOLERANCE + fit.spread:
            reason = "too little of the source's speech is found in it to measure its clock"
            places.append(((0, micro(self.seconds)), reason))
        if reason:
            return Aligned("failed", reason, lags=fit.trusted, tried=tried, places=places)
        offset, skew = micro(line.offset), round(line.slope * 1e6, 4)
        return Aligned("aligned", "", offset, skew, fit.trusted, tried, micro(fit.spread), places)
