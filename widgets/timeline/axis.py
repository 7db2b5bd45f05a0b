"""Converts between time and pixels."""

from typing import NamedTuple

from ...core.time import Time

HEADER_WIDTH = 168


class Axis(NamedTuple):
    start: Time
    width: Time
    pixels: int

    @property
    def end(self) -> Time:
        return self.start + self.width

    def x(self, time: Time) -> int:
        """Far-off times are held near the widget, because Qt's coordinates are 32-bit."""
        x = (time - self.start) * self.pixels // self.width
        return HEADER_WIDTH + (x if 0 <= x <= self.pixels else max(-5000, min(x, self.pixels + 5000)))

    def time(self, x: float) -> Time:
        return self.start + round((x - HEADER_WIDTH) * self.width / self.pixels)
