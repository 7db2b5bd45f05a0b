"""One run of sound: keeps the device's ring buffer filled well ahead, and rewrites it on a change.

Working far ahead rides out a main thread that holds the GIL. Rewriting what the device has not
yet taken lets a change be heard at once all the same.
"""

import time
from dataclasses import replace

import numpy as np

from ..core.time import Time, to_frame
from .files import AudioError
from .output import Output
from .plan import Plan, Settings

BLOCK_SECONDS = 0.5
AHEAD_SECONDS = 1.5
RING_SECONDS = 4
REWRITE_SECONDS = 0.025
"""Frames nearer than this to the device's reading point are left alone."""
FADE_SECONDS = 0.005
STALL_SECONDS = 2.0


class Playback:
    """`position` may be read from any thread; the rest belongs to the one that feeds the device."""

    def __init__(self, output: Output, settings: Settings, start: Time) -> None:
        self._output = output
        self._rate = output.rate
        self._block = self._frames(BLOCK_SECONDS)
        self._ring = np.zeros((1 << self._frames(RING_SECONDS).bit_length(), output.channels), np.float32)
        self._plans = [Plan(settings, self._rate, 0, start)]
        self._blocks = self._plans[0].blocks(self._block)
        self._written = self._offered = 0
        self._moved = 0, time.monotonic()
        output.start(self._ring)
        self._write(0, self._render())

    @property
    def position(self) -> Time:
        return self._time_at(self._heard())

    @property
    def finished(self) -> bool:
        plan = self._plans[-1]
        return not plan.loop_length and self._heard() >= plan.pass_end

    def feed(self, settings: Settings) -> None:
        if settings != self._plans[-1].settings:
            self._change(settings)
        elif self._written - self._output.taken() < self._frames(AHEAD_SECONDS):
            self._write(self._written, self._render())
        self._output.offer(self._offered)
        taken, now = self._output.taken(), time.monotonic()
        if taken != self._moved[0]:
            self._moved = taken, now
        elif now - self._moved[1] > STALL_SECONDS:
            raise AudioError("The sound device has stopped taking sound. It may have been unplugged.")

    def _frames(self, seconds: float) -> int:
        return round(seconds * self._rate)

    def _heard(self) -> int:
        return max(0, self._output.taken() - self._output.latency)

    def _time_at(self, frame: int) -> Time:
        plans = self._plans
        return next((plan for plan in reversed(plans) if plan.frame <= frame), plans[0]).time_at(frame)

    def _render(self) -> np.ndarray:
        parts = [next(self._blocks)]
        while sum(map(len, parts)) < self._block * 0.9:
            parts.append(next(self._blocks))
        return np.concatenate(parts)

    def _earliest_rewrite(self) -> int:
        return min(self._output.taken() + self._frames(REWRITE_SECONDS), self._offered)

    def _change(self, settings: Settings) -> None:
        old, fade = self._plans[-1].settings, self._frames(FADE_SECONDS)
        frame = self._earliest_rewrite()
        now = self._time_at(frame)
        if replace(old, span=settings.span) == settings and now >= settings.span[0]:
            # Only an edge has moved, so what comes before the nearer end can stay as it is.
            same = to_frame(min(old.span[1], settings.span[1]) - now, self._rate) / settings.speed
            kept = min(int(same) - 20 * fade, self._written - fade - frame, self._frames(AHEAD_SECONDS))
            frame += max(0, kept)
        plan = Plan(settings, self._rate, frame, self._time_at(frame))
        self._blocks = plan.blocks(self._block)
        samples = self._render()
        # The device has read on meanwhile.
        while (at := max(frame, self._earliest_rewrite())) + fade > frame + len(samples):
            samples = np.concatenate([samples, self._render()])
        samples = samples[at - frame :]
        if at + fade <= self._offered:
            before = self._ring[:, 0].take(np.arange(at, at + fade), mode="wrap")
            samples[:fade] = before + (samples[:fade] - before) * np.linspace(0, 1, fade)
        self._write(at, samples)
        self._copy(self._written, np.zeros(self._offered - self._written, np.float32))
        earlier = [each for each in self._plans if each.frame < frame]
        heard = self._heard()
        self._plans = [*earlier[max(0, sum(each.frame <= heard for each in earlier) - 1) :], plan]

    def _write(self, frame: int, samples: np.ndarray) -> None:
        self._copy(frame, samples)
        self._written = frame + len(samples)
        self._offered = max(self._offered, self._written)
        self._output.offer(self._offered)

    def _copy(self, frame: int, samples: np.ndarray) -> None:
        at = frame % len(self._ring)
        head, tail = samples[: len(self._ring) - at], samples[len(self._ring) - at :]
        self._ring[at : at + len(head)] = head[:, None]
        self._ring[: len(tail)] = tail[:, None]
