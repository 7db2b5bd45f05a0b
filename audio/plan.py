"""What is to be heard: its samples, and the transcript time of each."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..core.intervals import Span
from ..core.time import Time, from_frame, to_frame
from .mixer import mix
from .recording import Source
from .stretch import stretch, stretched_length


@dataclass(frozen=True)
class Settings:
    span: Span
    loop: bool
    speed: float
    sources: tuple[Source, ...]


class Plan:
    """Plays from `time` to the end of the span, then loops or falls silent. Output frame `frame` is first."""

    def __init__(self, settings: Settings, rate: int, frame: int, time: Time) -> None:
        self.settings = settings
        self.frame = frame
        self._rate = rate
        self._start, self._end = (to_frame(edge, rate) for edge in settings.span)
        self._first = min(max(to_frame(time, rate), self._start), self._end)
        self.pass_end = frame + stretched_length(self._end - self._first, settings.speed)
        """The output frame at which the end of the span is first reached."""
        self.loop_length = stretched_length(self._end - self._start, settings.speed) if settings.loop else 0

    def time_at(self, frame: int) -> Time:
        start, end = self.settings.span
        if frame < self.pass_end:
            origin, played = self._first, frame - self.frame
        elif self.loop_length:
            origin, played = self._start, (frame - self.pass_end) % self.loop_length
        else:
            return end
        return min(max(from_frame(origin + round(played * self.settings.speed), self._rate), start), end)

    def blocks(self, size: int) -> Iterator[np.ndarray]:
        """Never runs out."""
        settings = self.settings
        read = partial(mix, settings.sources, settings.span, self._rate)
        play_from = partial(stretch, read, last=self._end, speed=settings.speed, rate=self._rate, block=size)
        yield from play_from(self._first)
        while self.loop_length > size:
            yield from play_from(self._start)
        # A short loop is worked out once, or a very short one could not be kept up with.
        once = np.concatenate(list(play_from(self._start))) if self.loop_length else np.zeros(1, np.float32)
        repeated = np.tile(once, size // len(once))
        while True:
            yield repeated
