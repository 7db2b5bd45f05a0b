"""The sound behind a transcript's channels, addressed in transcript time."""

import threading
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..core.model import Channel
from ..core.progress import Progress, no_progress
from ..core.time import SECOND, Time, from_frame, to_frame
from . import peaks
from .blocks import Blocks
from .cache import trim
from .files import AudioError, AudioFile, open_audio
from .peaks import COARSE, FINE, MIDDLE, Peaks

CLOSE_VIEW: Time = 61 * SECOND
"""Views up to this long are drawn from the audio itself while their peaks are not known."""
_CLOSE_STEP = 16


class Source(NamedTuple):
    """A channel together with its sound."""

    channel: Channel
    file: AudioFile
    blocks: Blocks

    @property
    def pace(self) -> float:
        """Seconds of the file to one second of the transcript."""
        return 1 + self.channel.skew_ppm / 1e6

    def frame_at(self, time: Time) -> int:
        return to_frame(self.channel.offset + round(time * self.pace), self.file.rate)

    def time_of(self, frame: int) -> Time:
        return round((from_frame(frame, self.file.rate) - self.channel.offset) / self.pace)

    def read(self, first: int, last: int, step: int = 1) -> np.ndarray:
        return self.blocks.read(self.file, self.channel.track, first, last, step)


class Recording:
    """Reading never raises: what cannot be read is silent, and `problems` says why."""

    def __init__(self, cache: Path) -> None:
        self.cache = cache
        self.channels: dict[int, Channel] = {}
        self.duration: Time = 0
        self._opened: dict[str, Peaks] = {}
        self._refused: dict[str, str] = {}
        # Files that channels no longer name stay open, because an undo may bring them back.
        self._dropped: set[str] = set()
        self._blocks = Blocks()
        self._building = threading.Lock()

    def load(self, paths: Iterable[Path], progress: Progress = no_progress) -> None:
        """Opens files ahead of `set_channels`, and tries again those that failed before."""
        names = [str(path) for path in paths]
        for index, name in enumerate(names):
            progress(index / len(names))
            self._open(name, lambda share, index=index: progress((index + share) / len(names)))
            self._measure()
        progress(1.0)

    def set_channels(self, channels: Iterable[Channel]) -> None:
        by_id = {channel.id: channel for channel in channels}
        before, after = ({channel.path for channel in each.values()} for each in (self.channels, by_id))
        for path in after - before:
            if Path(path).is_absolute():
                self._open(path, no_progress)
        self._dropped = (self._dropped | before) - after
        self.channels = by_id
        self._measure()

    def source(self, id: int) -> Source | None:
        channel = self.channels.get(id)
        opened = self._opened.get(channel.path) if channel else None
        if not (channel and opened and 0 <= channel.track < opened.file.tracks):
            return None
        source = Source(channel, opened.file, self._blocks)
        return source if 0.5 <= source.pace <= 2 else None

    def available(self, id: int) -> bool:
        return self.source(id) is not None

    def rate(self, id: int) -> int:
        """0 for a channel that is not available."""
        source = self.source(id)
        return source.file.rate if source else 0

    @property
    def problems(self) -> dict[str, str]:
        """A message for each file that is missing, unreadable or faulty."""
        opened = self._opened.copy()
        found = self._refused | {path: each.file.fault for path, each in opened.items() if each.file.fault}
        for channel in self.channels.values():
            if channel.path in opened and not self.available(channel.id):
                file = opened[channel.path].file
                found[channel.path] = (
                    f"{file.path.name} cannot be played with a clock skew of {channel.skew_ppm:g} ppm."
                    if 0 <= channel.track < file.tracks
                    else f"{file.path.name} has no channel {channel.track + 1}; it has {file.tracks}."
                )
        return {path: message for path, message in found.items() if path not in self._dropped}

    def samples(self, id: int, start: Time, end: Time) -> tuple[np.ndarray, Time]:
        """The samples at the file's own rate, zero outside it, and the time of the first."""
        source = self.source(id)
        if not source or end <= start:
            return np.zeros(0, np.float32), start
        first = source.frame_at(start)
        return source.read(first, source.frame_at(end)), source.time_of(first)

    def envelope(self, id: int, start: Time, end: Time, columns: int) -> tuple[np.ndarray, np.ndarray]:
        """The lowest and highest sample in each column. NaN where there is none, or none is known yet."""
        low, high = np.full((2, max(columns, 0)), np.nan, np.float32)
        source = self.source(id)
        if not source or columns <= 0 or end <= start:
            return low, high
        file, pyramid = source.file, self._opened[source.channel.path]
        width = (end - start) * source.pace * file.rate / SECOND / columns
        # A sample's time is rounded to the microsecond; the margin keeps it in the column that starts there.
        origin = (source.channel.offset + start * source.pace - 0.51) * file.rate / SECOND
        edges = np.ceil(np.arange(columns + 1.0) * width + origin)
        left = max(int(edges.searchsorted(0, "right")) - 1, 0)
        right = min(int(edges.searchsorted(file.frames)), columns)
        if left >= right:
            return low, high
        edges = edges[left : right + 1]
        edges[0], edges[-1] = max(edges[0], 0), min(edges[-1], file.frames)

        step = next((step for step in (COARSE, MIDDLE, FINE, _CLOSE_STEP) if step <= width), 1)
        bins = (edges * (1 / step)).astype(np.intp)
        first = int(bins[0])
        last = max(int(bins[-2]) + 1, -(-file.frames // step) if edges[-1] == file.frames else int(bins[-1]))
        if step < FINE or (end - start <= CLOSE_VIEW and pyramid.known < edges[-1] and step <= MIDDLE):
            values = source.read(first, last, step)
        else:
            values = pyramid.read(source.channel.track, first, last, step)
        lows, highs = (values, values) if step == 1 else values
        starts = bins[:-1] - first
        np.minimum.reduceat(lows, starts, out=low[left:right])
        np.maximum.reduceat(highs, starts, out=high[left:right])
        return low, high

    def peak(self, id: int) -> float:
        """The largest absolute sample that `build_peaks` has met so far."""
        source = self.source(id)
        return float(self._opened[source.channel.path].largest[source.channel.track]) if source else 0.0

    def build_peaks(self, progress: Progress = no_progress) -> None:
        """Blocks until `envelope` knows everything. After a cancellation it carries on where it was."""
        with self._building:
            wanted = [each for path, each in self._opened.copy().items() if path not in self._dropped]
            try:
                peaks.build([each for each in wanted if not each.complete], progress)
            finally:
                trim(self.cache, {each.entry for each in wanted})

    def close(self) -> None:
        self.channels, self.duration = {}, 0
        for each in self._opened.copy().values():
            each.file.close()
            each.close()
        self._opened = {}
        self._blocks.clear()

    def _measure(self) -> None:
        """Views ask for the duration many times at each key press, so it is kept ready."""
        sources = filter(None, map(self.source, self.channels))
        self.duration = max([0, *(source.time_of(source.file.frames) for source in sources)])

    def _open(self, path: str, progress: Progress) -> None:
        self._dropped.discard(path)
        if path in self._opened:
            return
        try:
            file = open_audio(Path(path), self.cache, progress)
        except AudioError as error:
            self._refused[path] = str(error)
            return
        self._refused.pop(path, None)
        if self._opened.setdefault(path, Peaks(file, self.cache)).file is not file:
            file.close()  # Another thread was quicker.
