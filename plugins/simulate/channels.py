"""Passes clean audio through a simulated radio channel, a block at a time."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import soxr

from ..api import SECOND, from_seconds, intervals
from .presets import PRESETS, Preset
from .source import Seconds, Survey, survey

BLOCK = 60_000
_LEVEL = 0.06
"""The RMS of the received speech, which leaves room for peaks and noise."""
_TAIL = 1.0
"""Seconds for which the receiver records on after the source has ended."""


class Truth(NamedTuple):
    """Channel time = offset + source time x (1 + skew_ppm / 1e6). Spans are seconds of source time."""

    offset: float
    skew_ppm: float
    snr: float
    push_to_talk: bool
    button: list[Seconds]
    dropouts: list[Seconds]


def degrade(
    samples: np.ndarray, rate: int, preset: str | Preset, seed: int = 0, **settings: Any
) -> tuple[np.ndarray, Truth]:
    """A whole channel at once, at the same rate. The settings are those of `Link`."""
    blocks = [samples[at : at + BLOCK].astype(np.float32) for at in range(0, len(samples), BLOCK)]
    link = Link(survey(blocks, rate), preset, seed, **settings)
    return np.concatenate(list(link.receive(blocks))), link.truth


class Link:
    """A transmitter and its receiver. What is not given comes from the preset and the seed."""

    def __init__(
        self,
        source: Survey,
        preset: str | Preset,
        seed: int = 0,
        *,
        offset: float | None = None,
        skew_ppm: float | None = None,
        snr: float | None = None,
        button: Sequence[Seconds] | None = None,
        dropouts: Sequence[Seconds] | None = None,
    ) -> None:
        self._preset = preset = PRESETS[preset] if isinstance(preset, str) else preset
        self._source, self._rate = source, source.rate
        self._random = random = np.random.default_rng([seed, *preset.about.encode()])
        duration = source.frames / source.rate
        drawn = random.uniform(-min(1, duration / 10), 7), round(random.uniform(-200, 200), 3) * preset.skewed
        self._phases = random.uniform(0, 2 * np.pi, 4)
        button = (
            list(source.button if button is None else button) if preset.push_to_talk else [(0.0, duration)]
        )
        self.truth = Truth(
            round((drawn[0] if offset is None else offset) * self._rate) / self._rate,
            float(drawn[1] if skew_ppm is None else skew_ppm) + 0.0,
            preset.snr if snr is None else snr,
            preset.push_to_talk,
            button,
            _dropouts(button, preset.dropouts, random) if dropouts is None else list(dropouts),
        )
        self._pace = 1 + self.truth.skew_ppm / 1e6
        self._lead = round(self.truth.offset * self._rate)
        self.frames = max(self._lead + round(source.frames * self._pace), 0) + round(_TAIL * self._rate)
        self._band = preset.band[0], min(preset.band[1], 0.47 * self._rate)
        self._edges = self._transmission_edges()

    def receive(self, blocks: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        """The channel, from the source's blocks. Call it once."""
        taps = _analytic_filter(self._band, self._rate)
        reach = len(taps) - 1
        size = 1 << (BLOCK + reach).bit_length()
        response = np.fft.fft(taps, size)[: size // 2 + 1].astype(np.complex64)
        # The filter is late by half its length, so as much is left out at the start.
        held, at = np.zeros(reach, np.float32), 0
        for block in self._on_receivers_clock(blocks, self.frames + reach // 2):
            held = np.concatenate([held[-reach:], self._over_the_air(block, at)], dtype=np.float32)
            spectrum = np.fft.rfft(held, size) * response
            frames = np.arange(at, at + len(block)) - reach // 2
            if self._preset.shift:
                turned = np.exp(1j * self._wavering(self._preset.shift, 0.5, 47, frames))
                heard = (2 * np.fft.ifft(spectrum, size)[reach : len(held)] * turned).real
            else:
                heard = np.fft.irfft(spectrum, size)[reach : len(held)]
            limit = self._preset.clip * _LEVEL or 0.99
            yield heard[frames >= 0].clip(-limit, limit).astype(np.float32)
            at += len(block)

    def _transmission_edges(self) -> np.ndarray:
        """The frames at which the carrier comes and goes, in turn."""
        if not self.truth.push_to_talk and not self.truth.dropouts:
            return np.array([0])
        on, lost = (
            [(from_seconds(start), from_seconds(end)) for start, end in spans]
            for spans in (self.truth.button, self.truth.dropouts)
        )
        whole = (0, max((end for _, end in on), default=0))
        carried = intervals.gaps([*intervals.gaps(on, whole), *lost], whole)
        return (np.ravel(carried) / SECOND * self._pace * self._rate).round().astype(int) + self._lead

    def _on_receivers_clock(self, blocks: Iterable[np.ndarray], count: int) -> Iterator[np.ndarray]:
        def pieces() -> Iterator[np.ndarray]:
            yield from _silence(self._lead)
            if self._pace == 1:
                yield from blocks
            else:
                resampler = soxr.ResampleStream(self._rate, self._rate * self._pace, 1)
                yield from (resampler.resample_chunk(np.ascontiguousarray(block)) for block in blocks)
                yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)
            yield from _silence(count)

        at = min(self._lead, 0)
        for piece in pieces():
            wanted = piece[max(-at, 0) : max(count - at, 0)]
            yield from (wanted[first : first + BLOCK] for first in range(0, len(wanted), BLOCK))
            at += len(piece)

    def _over_the_air(self, block: np.ndarray, at: int) -> np.ndarray:
        preset, frames = self._preset, np.arange(at, at + len(block))
        passed = self._edges.searchsorted(frames, "right")
        speech = block * ((-1 if preset.inverted else 1) / np.sqrt(self._source.power(self._band) + 1e-12))
        if preset.fading:
            slow, quick = (np.sin(self._turn(1 / period, frames) + self._phases[n]) for n, period in _FADES)
            speech = speech * 10 ** (preset.fading / 80 * (slow + quick))
        for tone in preset.tones:
            speech = speech + 0.355 * np.sin(self._wavering(tone, 0.02, 3.1, frames))
        # Scaled to have unit power once it has been filtered.
        hiss = self._random.standard_normal(len(block), np.float32)
        hiss *= np.sqrt(self._rate / 2 / (self._band[1] - self._band[0]))
        idle = 10 ** ((-55 if preset.idle is None else preset.idle) / 20)
        air = np.where(passed % 2, speech + hiss * 10 ** (-self.truth.snr / 20), hiss * idle)
        if preset.transients and len(self._edges):
            since = (frames - self._edges[passed - 1]) / self._rate
            near = (passed > 0) & (since < 0.02)
            air[near] += 12 * np.exp(-since[near] / 0.003) * np.cos(2 * np.pi * 900 * since[near])
        # Loud noise turns the receiver down, instead of clipping it.
        return air * (_LEVEL * min(1, 2 * 10 ** (self.truth.snr / 20)))

    def _turn(self, hertz: float, frames: np.ndarray) -> np.ndarray:
        return frames * (2 * np.pi * hertz / self._rate)

    def _wavering(self, hertz: float, share: float, period: float, frames: np.ndarray) -> np.ndarray:
        """The phase of a frequency that swings by a share of itself, once in `period` seconds."""
        swing = np.sin(self._turn(1 / period, frames) + self._phases[2])
        return self._turn(hertz, frames) + hertz * share * period * swing + self._phases[3]


_FADES = (0, 7.3), (1, 1.9)
"""Which phase each of the two fades has, and its period in seconds."""


def _silence(count: int) -> Iterator[np.ndarray]:
    return (np.zeros(min(BLOCK, count - at), np.float32) for at in range(0, count, BLOCK))


def _analytic_filter(band: tuple[float, float], rate: int) -> np.ndarray:
    """Passes the band's positive frequencies, all with one delay."""
    time = np.arange(-(rate // 100), rate // 100 + 1) / rate
    width, middle = band[1] - band[0], (band[0] + band[1]) / 2
    return width / rate * np.sinc(width * time) * np.blackman(len(time)) * np.exp(2j * np.pi * middle * time)


def _dropouts(button: Sequence[Seconds], per_minute: float, random: np.random.Generator) -> list[Seconds]:
    """Each lies well inside a transmission, apart from the others."""
    found = []
    for start, end in button if per_minute else ():
        at = start + 0.4
        while (at := at + random.exponential(60 / per_minute / 1.5)) + 0.8 < end:
            length = min(random.uniform(0.4, 1.4), end - 0.4 - at)
            found.append((round(at, 3), round(at + length, 3)))
            at += length + 1
    return found
