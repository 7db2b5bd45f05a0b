"""The pictures of a video file, on the clock that `media.py` gives to its sound."""

import math
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import dropwhile, islice
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.error import FFmpegError
from av.stream import Disposition
from av.video.reformatter import VideoReformatter

from .cores import thread_count
from .errors import NoPicture, VideoError
from .headers import DEMUXERS, identify
from .media import open_container

MAX_SIDE = 8192
MAX_BYTES_BETWEEN_KEYS = 2**29
_HOLD = 0.5
"""Seconds that the first and last pictures are held for, since sound seldom starts and ends with them."""
_ROUNDING = 0.0006
"""Matroska's time stamps are whole milliseconds."""
_NEAR = 10
"""Up to this many seconds ahead, reading on is better than seeking, which may go far back for a key frame."""
_BEHIND = 8
"""With more packets than this to decode, frames that no others depend on are left out."""


def _area(stream: av.VideoStream) -> int:
    return decoder.width * decoder.height if (decoder := stream.codec_context) else -1


class Video:
    """Serves one thread. Times are seconds from the first picture or the first sound."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with ExitStack() as opened:
            self._container = self._open(opened)
            streams = [
                s for s in self._container.streams.video if not s.disposition & Disposition.attached_pic
            ]
            if not streams:
                raise NoPicture(f"{path.name} has no picture.")
            self._stream = stream = max(streams, key=_area)
            if not stream.codec_context or not stream.time_base:
                raise VideoError(f"{path.name} has pictures in a coding that cannot be opened.")
            if max(stream.codec_context.width, stream.codec_context.height) > MAX_SIDE:
                raise VideoError(f"{path.name} has pictures over the limit of {MAX_SIDE} pixels a side.")
            self._decoder, self._tick = stream.codec_context, float(stream.time_base)
            self._decoder.options = {"max_pixels": str(MAX_SIDE**2)}
            # One core is left for typing and for the sound.
            self._decoder.thread_type = "AUTO"
            self._decoder.thread_count = max(1, thread_count(5) - 1)
            self._origin = self._find_origin(streams)
            self.close = opened.pop_all().close
        self._step = 1 / float(stream.guessed_rate or 25)
        self._scaler = VideoReformatter()
        self._source: Iterator[av.Packet] = iter(())
        self._packets: deque[tuple[float, av.Packet]] = deque()
        """Read and not yet decoded."""
        self._frames: deque[tuple[float, av.VideoFrame]] = deque()
        """Decoded, from the one on show onwards."""
        self._floor = math.inf
        """The earliest time that can be reached without seeking."""
        self._read_to = -math.inf
        self._drained = False

    def advance(self, to: float, budget: float = math.inf) -> bool:
        """Decodes towards a time for about `budget` seconds, and says whether it got there."""
        to, deadline = to + _ROUNDING, time.monotonic() + budget
        if not self._floor <= to <= self._read_to + _NEAR:
            self._seek(to)
        self._read(to)
        frames = self._frames
        while not self._drained and not (frames and frames[-1][0] > to):
            if time.monotonic() > deadline:
                return False
            self._decode(to)
            self._drop_before(to)
        self._drop_before(to)
        return True

    def frame(self, at: float) -> av.VideoFrame | None:
        """After `advance`, what is on the screen at that time, if anything."""
        if not self._frames:
            return None
        start, frame = self._frames[0]
        over = len(self._frames) == 1 and at > start + self._step + _HOLD
        return None if over or at < start - _HOLD else frame

    def reached(self) -> tuple[float, av.VideoFrame] | None:
        """How far an `advance` that ran out of time has got."""
        return self._frames[0] if self._frames else None

    def pixels(self, frame: av.VideoFrame, width: int, height: int) -> np.ndarray:
        """Rows of blue, green, red and alpha: upright, in true proportions, and as large as fits."""
        turns = round(frame.rotation / 90) % 4
        if turns % 2:
            width, height = height, width
        true_width = frame.width * float(self._stream.sample_aspect_ratio or 1)
        scale = min(width / true_width, height / frame.height)
        size = max(2, round(true_width * scale)), max(2, round(frame.height * scale))
        scaled = self._scaler.reformat(frame, *size, "bgra")
        return np.ascontiguousarray(np.rot90(scaled.to_ndarray(), turns))

    def _open(self, opened: ExitStack) -> InputContainer:
        name = self.path.name
        try:
            if not self.path.is_file():
                raise VideoError(f"{name} is missing.")
            file = opened.enter_context(self.path.open("rb"))
            kind = self._kind = identify(file)
        except OSError as error:
            raise VideoError(f"{name} cannot be read: {error.strerror}.") from None
        if kind not in DEMUXERS:
            raise NoPicture(f"{name} has no picture." if kind else f"{name} is not a known kind of video.")
        file.seek(0)
        try:
            container = open_container(file, kind)
        except (FFmpegError, OSError):
            raise VideoError(f"{name} is damaged or cut short: its {kind} header cannot be read.") from None
        return opened.enter_context(container)

    def _demux(self) -> Iterator[av.Packet]:
        """A file that is cut short ends there. PyAV raises IndexError for a stream that began late."""
        with suppress(FFmpegError, IndexError):
            yield from (packet for packet in self._container.demux() if packet.size)

    def _find_origin(self, videos: list[av.VideoStream]) -> float:
        starts = [
            float(v.start_time * v.time_base) for v in videos if v.start_time is not None and v.time_base
        ]
        sound = self._container.streams.best("audio")
        if isinstance(sound, av.AudioStream) and sound.codec_context:
            # Only decoding tells where the sound starts, once the encoder's priming is dropped.
            for packet in (packet for packet in islice(self._demux(), 1000) if packet.stream is sound):
                try:
                    times = [frame.time for frame in sound.decode(packet) if frame.time is not None]
                except FFmpegError:
                    times = [float(packet.pts * packet.time_base)] if packet.pts and packet.time_base else []
                if times:
                    return min([times[0], *starts])
        return min(starts, default=0.0)

    def _seconds(self, *stamps: int | None) -> float | None:
        return next((stamp * self._tick - self._origin for stamp in stamps if stamp is not None), None)

    def _seek(self, to: float) -> None:
        """Files without an index land anywhere near, so this backs off until it has a key frame in hand."""
        back, near = 0.0, min(to, (self._container.duration or math.inf) / av.time_base)
        while True:
            self._source = self._packets_from(max(-1, near - back))
            self._packets.clear()
            self._read_to = -math.inf
            self._restart(math.inf)
            self._read(to)
            if self._floor <= to:
                return
            if near - back <= -1:
                self._floor = -math.inf
                return
            back = 2 * back + 1

    def _packets_from(self, start: float) -> Iterator[av.Packet]:
        stamp = int((start + self._origin) / self._tick)
        try:
            self._container.seek(stamp, stream=self._stream)
        except FFmpegError:  # There is no key frame before it.
            with suppress(FFmpegError):
                self._container.seek(stamp, stream=self._stream, backward=False)
        packets = (packet for packet in self._demux() if packet.stream is self._stream)
        if self._kind == "MPEG-PS" and start > -1:
            # The first stamp is given to the tail of an earlier frame, so times are wrong until the next.
            next(packets, None)
            return dropwhile(lambda packet: packet.pos is None, packets)
        return packets

    def _restart(self, floor: float) -> None:
        self._decoder.flush_buffers()
        self._frames.clear()
        self._floor, self._drained = floor, False

    def _read(self, to: float) -> None:
        """Reads packets as far as a time. Those before the last key frame need not be decoded."""
        size = 0
        while self._read_to <= to and (packet := self._next_packet()):
            start, size = self._packets[-1][0], size + packet.size
            if packet.is_keyframe and start <= to and (self._floor > to or len(self._packets) > _BEHIND):
                self._packets, size = deque([self._packets[-1]]), 0
                self._restart(start)
            if size > MAX_BYTES_BETWEEN_KEYS:
                limit = MAX_BYTES_BETWEEN_KEYS >> 20
                raise VideoError(f"{self.path.name} has key frames over the limit of {limit} MB apart.")

    def _next_packet(self) -> av.Packet | None:
        if (packet := next(self._source, None)) is None:
            self._read_to = math.inf
            return None
        if (stamp := self._seconds(packet.dts, packet.pts)) is not None:
            self._read_to = stamp
        start = self._seconds(packet.pts)
        self._packets.append((self._read_to if start is None else start, packet))
        return packet

    def _decode(self, to: float) -> None:
        hurry = self._kind != "AVI" and len(self._packets) > _BEHIND and self._packets[_BEHIND][0] <= to
        self._decoder.skip_frame = "NONREF" if hurry else "DEFAULT"
        if hurry:
            self._floor = max(self._floor, self._packets[_BEHIND][0])
        self._drained = not (self._packets or self._next_packet())
        with suppress(FFmpegError):  # A damaged frame is passed over.
            for frame in self._decoder.decode(None if self._drained else self._packets.popleft()[1]):
                self._frames.append((self._start_of(frame), frame))

    def _start_of(self, frame: av.VideoFrame) -> float:
        start = self._seconds(frame.pts, frame.dts)
        if self._kind == "AVI":
            # AVI stamps only the order of decoding, which runs ahead by the frames that the decoder holds.
            start = self._seconds(frame.dts)
            start = None if start is None else start - self._decoder.reorder_depth * self._step
        if start is None:
            return self._frames[-1][0] + self._step if self._frames else self._floor
        return start

    def _drop_before(self, to: float) -> None:
        while len(self._frames) > 1 and self._frames[1][0] <= to:
            self._frames.popleft()
            self._floor = max(self._floor, self._frames[0][0])
