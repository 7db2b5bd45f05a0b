"""Where one recording lies in another, to about 20 ms, from the rise and fall of their bands."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..api import Progress, Source

PER_SECOND = 50
"""Frames do not overlap, so this is also the hertz between bins at every sampling rate."""
MOST_SKEW = 2e-3
_EDGES = np.array([4, 8, 12, 16, 21, 27, 34, 42, 50, 59, 68])
_BLOCK = 20 * PER_SECOND
_PROBE, _PROBES, _PEAKS = 30 * PER_SECOND, 16, 64
_SIZE = 8192


class Outline(NamedTuple):
    level: np.ndarray
    """Decibels in each frame, in the telephone band."""
    change: np.ndarray
    """By band and frame: the level against that of the frames around, in units of its usual size."""

    def part(self, start: float, end: float) -> "Outline":
        frames = slice(round(start * PER_SECOND), round(end * PER_SECOND))
        return Outline(self.level[frames], self.change[:, frames])


class Line(NamedTuple):
    """Lag against the source's time, in seconds."""

    offset: float
    slope: float = 0.0

    def at(self, time: float) -> float:
        return self.offset + self.slope * time


def outline(source: Source, progress: Progress) -> Outline:
    rate = source.file.rate
    size, count = rate // PER_SECOND, source.file.frames * PER_SECOND // rate
    level, change = np.zeros(count, np.float32), np.zeros((len(_EDGES) - 1, count), np.float16)
    taper = np.sqrt(np.hanning(size + 2)[1:-1]).astype(np.float32)
    for first in range(0, count, _BLOCK):
        progress(first / count)
        starts = np.arange(min(_BLOCK, count - first)) * rate // PER_SECOND
        block, full_scale = source.file.read_narrow(first * rate // PER_SECOND, int(starts[-1]) + size)
        frames = sliding_window_view(block[:, source.channel.track], size)[starts] * (taper / full_scale)
        spectra = np.fft.rfft(frames, max(size, 2 * int(_EDGES[-1])), norm="forward")[:, : _EDGES[-1]]
        power = np.add.reduceat(np.square(np.abs(spectra)).T, _EDGES[:-1]) + 1e-14
        level[first : first + _BLOCK] = 10 * np.log10(power.sum(axis=0))
        change[:, first : first + _BLOCK] = _change(power)
    return Outline(level, change)


def _change(power: np.ndarray) -> np.ndarray:
    # Noise hides the quiet parts of one recording, so they must not count in the other.
    level = np.log(power + 0.1 * power.mean(axis=1, keepdims=True))
    sums = np.pad(level, [(0, 0), (8, 7)], "edge").cumsum(axis=1, dtype=float)
    change = level - (sums[:, 15:] - sums[:, :-15]) / 15
    # Clipped, so that a click or a squelch counts no more than a syllable.
    return np.clip(change / (change.std(axis=1, keepdims=True) + 0.02), -2, 2)


def rough_line(source: Outline, channel: Outline, progress: Progress) -> Line | None:
    """The likeliest line, right or not. Pieces of the shorter recording are sought in all of the longer."""
    swapped = len(channel.level) < len(source.level)
    short, long = (channel, source) if swapped else (source, channel)
    if len(short.level) < PER_SECOND:
        return None
    size = min(_PROBE, len(short.level))
    count = min(_PROBES, -(-2 * len(short.level) // size) - 1)
    starts = np.linspace(0, len(short.level) - size, count).astype(int)
    probes = np.stack([short.change[:, start : start + size] for start in starts])
    found = [_peaks(match) for match in _matches(probes, long.change, progress)]
    probe = np.concatenate([np.full(len(places), n) for n, (places, _) in enumerate(found)])
    places, scores = map(np.concatenate, zip(*found, strict=True))
    if not len(scores):
        return None
    here, there = starts[probe] + size / 2, places - size / 2
    times, lags = (there, here - there) if swapped else (here, there - here)
    return _vote(times / PER_SECOND, lags / PER_SECOND, scores)


def _matches(probes: np.ndarray, whole: np.ndarray, progress: Progress) -> np.ndarray:
    """For each probe, its correlation with the frames that end at each frame of `whole` and beyond."""
    size, length = probes.shape[2], whole.shape[1]
    wanted = np.fft.rfft(probes.astype(np.float32), _SIZE, norm="ortho").conj()
    step = _SIZE - size
    padded = np.pad(whole, [(0, 0), (size, 0)])
    matches = np.zeros((len(probes), length + size), np.float16)
    for first in range(0, length + size, step):
        progress(first / (length + size))
        block = np.fft.rfft(padded[:, first : first + _SIZE].astype(np.float32), _SIZE, norm="ortho")
        into = matches[:, first : first + step]
        into[:] = np.fft.irfft((wanted * block).sum(axis=1), norm="ortho")[:, : into.shape[1]]
    return matches


def _peaks(match: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The best places, and how far each stands above what chance gives."""
    match = match.astype(np.float32)
    match /= match.std() + 1e-6
    middle = match[1:-1]
    places = np.flatnonzero((middle > 2.5) & (middle > match[:-2]) & (middle >= match[2:])) + 1
    places = places[np.argsort(-match[places])[:_PEAKS]]
    return places + vertex(match[places - 1], match[places], match[places + 1]), match[places] - 2.5


def vertex(before: np.ndarray, peak: np.ndarray, after: np.ndarray) -> np.ndarray:
    """How far from the middle of three values the top of a parabola through them lies."""
    return (after - before) / (2 * (2 * peak - before - after) + 1e-9)


def _vote(times: np.ndarray, lags: np.ndarray, scores: np.ndarray) -> Line:
    """The line with the highest total. Audio that repeats itself thus gets the longest overlap."""
    near, best, chosen = 1.5 / PER_SECOND, 0.0, np.zeros(1, int)
    steps = int(MOST_SKEW * np.ptp(times) / near)
    for step in sorted(range(-steps, steps + 1), key=abs):
        level = lags - step * MOST_SKEW / max(steps, 1) * times
        order = np.argsort(level)
        ends = np.searchsorted(level[order], level[order] + near)
        sums = np.concatenate([[0], scores[order].cumsum()])
        totals = sums[ends] - sums[:-1]
        if totals[first := totals.argmax()] > best + 1e-6:
            best, chosen = totals[first], order[first : ends[first]]
    time, lag = (np.average(values[chosen], weights=scores[chosen]) for values in (times, lags))
    # Probes that lie close together say little about the slope, so it is drawn towards none.
    apart = times[chosen] - time
    slope = (apart * (lags[chosen] - lag)).sum() / ((apart**2).sum() + 400)
    return Line(float(lag - slope * time), float(slope))
