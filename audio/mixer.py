"""Mixes a span of several channels into one signal at the device's rate."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view

from ..core.intervals import Span
from .recording import Source

MAX_GAIN = 60.0
_FILTER_REACH = 256
"""Samples, at the lower rate, beyond which the resampler's filter has died away."""
_LIMITER_STEP = 256
_LIMITER_REACH = 4


def mix(sources: Sequence[Source], span: Span, rate: int, first: int, last: int) -> np.ndarray:
    """Frames `first` to `last` of transcript time at `rate`, holding no sound from outside `span`.

    Keeps no state: any two stretches join exactly, so playback can be redone from any point.
    """
    if len(sources) == 1 and sources[0].channel.gain <= 0:
        return _sum(sources, span, rate, first, last)
    margin = 2 * _LIMITER_REACH + 2
    begin = (first // _LIMITER_STEP - margin) * _LIMITER_STEP
    finish = (last // _LIMITER_STEP + margin + 1) * _LIMITER_STEP
    return _limit(_sum(sources, span, rate, begin, finish))[first - begin : last - begin]


def _sum(sources: Sequence[Source], span: Span, rate: int, first: int, last: int) -> np.ndarray:
    clocks: dict[tuple[int, float], list[Source]] = defaultdict(list)
    for source in sources:
        clocks[source.file.rate, source.pace].append(source)
    total = np.zeros(last - first, np.float32)
    for (_, pace), group in clocks.items():
        if pace == 1:
            total += _resampled(group, span, rate, first, last)
        else:
            begin, finish = math.floor(first * pace), math.ceil(last * pace) + 1
            signal = _resampled(group, span, rate, begin, finish)
            total += np.interp(np.arange(first, last) * pace, np.arange(begin, finish), signal)
    return total


def _resampled(group: Sequence[Source], span: Span, rate: int, first: int, last: int) -> np.ndarray:
    native = group[0].file.rate
    if native == rate:
        return _native(group, span, first, last)
    # Starts where a sample of the file and one of the device fall together.
    periods = math.gcd(native, rate)
    period, native_period = rate // periods, native // periods
    reach = math.ceil(_FILTER_REACH * max(1, rate / native))
    begin, finish = (first - reach) // period, (last + reach) // period + 1
    signal = soxr.resample(_native(group, span, begin * native_period, finish * native_period), native, rate)
    return signal[first - begin * period : last - begin * period]


def _native(group: Sequence[Source], span: Span, first: int, last: int) -> np.ndarray:
    """Frames at the files' own rate, counted from the one at transcript time 0."""
    total = np.zeros(last - first, np.float32)
    for source in group:
        origin = source.frame_at(0) + first
        begin = max(origin, source.frame_at(span[0]), 0)
        finish = min(origin + len(total), source.frame_at(span[1]), source.file.frames)
        if begin < finish:
            gain = 10 ** (min(MAX_GAIN, source.channel.gain) / 20)
            total[begin - origin : finish - origin] += source.read(begin, finish) * gain
    return total


def _limit(signal: np.ndarray) -> np.ndarray:
    """Turns the level down smoothly around whatever would clip, and leaves the rest as it is."""
    loudest = np.abs(signal).reshape(-1, _LIMITER_STEP).max(axis=1)
    if loudest.max() <= 1:
        return signal
    allowed = np.pad(1 / np.maximum(loudest, 1), 2 * _LIMITER_REACH + 1, "edge")
    held = sliding_window_view(allowed, 2 * _LIMITER_REACH + 3).min(axis=1)
    gains = sliding_window_view(held, 2 * _LIMITER_REACH + 1).mean(axis=1)
    centres = (np.arange(len(gains)) + 0.5) * _LIMITER_STEP
    return signal * np.interp(np.arange(len(signal)), centres, gains).astype(np.float32)
