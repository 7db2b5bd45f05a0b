"""Compressed audio and the sound of video, decoded by FFmpeg and laid out on the original's clock."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, cast

import av
import numpy as np
from av.container import InputContainer
from av.error import FFmpegError
from av.stream import Disposition

from ..core.progress import Progress
from .copies import Description, Samples
from .errors import AudioError
from .headers import DEMUXERS, identify, skip_tags

_JITTER = 0.06
"""Seconds by which time stamps may run ahead of the sound without anything being missing."""
_ROUNDING = 0.002
_LONGEST_GAP = 600
"""A longer jump, like any jump back, is a clock that was reset."""
_SHORTFALL = 0.25


def open_container(file: BinaryIO, kind: str) -> InputContainer:
    """With a named demuxer, an open file and no protocols, FFmpeg can read nothing else."""
    return av.open(
        file, "r", DEMUXERS[kind], container_options={"protocol_whitelist": "none"}, buffer_size=2**18
    )


def decode(path: Path, about: Description, progress: Progress) -> Samples:
    with path.open("rb") as file:
        kind = identify(file)
        ragged, states_length = _ends_raggedly(file, kind), _states_length(file, kind)
        file.seek(0)
        try:
            container = open_container(file, kind)
        except (FFmpegError, OSError):
            raise AudioError(
                f"{path.name} is damaged or cut short: its {kind} header cannot be read."
            ) from None
        with container:
            stream = container.streams.best("audio")
            if not isinstance(stream, av.AudioStream):
                raise AudioError(f"{path.name} is {kind} with no sound track.")
            if not stream.codec_context:
                raise AudioError(f"{path.name} is {kind} whose sound is in a coding that cannot be opened.")
            track = _Track(container, stream, about, kind)
            length = path.stat().st_size
            for count, packet in enumerate(track.packets()):
                if count % 128 == 0:
                    progress(min(1.0, (packet.pos or 0) / length))
                if packet.stream is stream:
                    yield from track.decode(packet)
            yield from track.convert(None)
            if not about.frames:
                raise AudioError(f"{path.name} is damaged or cut short: no {kind} sound can be read.")
            promised = (container.duration or 0) / av.time_base if states_length else 0
            if promised > max(track.reached, about.frames / about.rate) + _SHORTFALL:
                end = about.clock(round(promised * about.rate))
                cause = "damaged or cut short" if kind == "MPEG" and not track.partial else "cut short"
                about.fault = about.fault or f"is {cause}: it ends at {about.clock()} of {end}."
            elif ragged or track.partial or (track.failed and not _ends_in_tag(file)):
                about.fault = about.fault or f"is cut short: it ends at {about.clock()}."


class _Track:
    def __init__(
        self, container: InputContainer, stream: av.AudioStream, about: Description, kind: str
    ) -> None:
        self.reached = 0.0
        """The latest time in any stream."""
        self.failed = False
        """Whether a packet has been lost since the last good one."""
        self.partial = False
        """Whether the latest packet is only the start of a frame."""
        self._container, self._stream, self._about = container, stream, about
        self._jitter = _ROUNDING if kind == "MPEG-TS" else _JITTER
        self._gaps_are_damage = kind in ("MPEG-TS", "Ogg")
        self._unstamped = kind in ("MPEG", "AAC")
        self._origin: float | None = None
        self._frame_sizes: dict[bytes, int] | None = {} if kind == "MPEG" else None
        self._layout = self._input = self._resampler = None

    def packets(self) -> Iterator[av.Packet]:
        try:
            for packet in self._container.demux():
                if packet.pts is not None and packet.time_base:
                    base = packet.time_base
                    end = (packet.pts + (packet.duration or 0)) * base.numerator / base.denominator
                    self.reached = max(self.reached, end)
                yield packet
        except FFmpegError:
            self.failed = True
        except IndexError:  # PyAV meets a stream that began late, once every packet has been read.
            pass

    def decode(self, packet: av.Packet) -> Iterator[np.ndarray]:
        try:
            frames = self._stream.decode(packet)
        except FFmpegError:
            self.failed = True
            if self._origin is None and packet.pts is not None and packet.time_base:
                self._origin = self._start(float(packet.pts * packet.time_base))
            return
        for frame in frames:
            if self._input != (frame.sample_rate, frame.layout.name, frame.format.name):
                yield from self.convert(None)
                self._adopt(frame)
            yield from self._silence_before(frame)
            frame.pts = None
            yield from self.convert(frame)
        if self._frame_sizes is not None and packet.size:
            # MPEG frames with one header have one size. The decoder takes a part of one without a word.
            header = bytes(packet)[:3]
            usual = self._frame_sizes.get(header, packet.size)
            self._frame_sizes[header] = min(usual, packet.size)
            self.partial = packet.size < usual

    def convert(self, frame: av.AudioFrame | None) -> Iterator[np.ndarray]:
        about = self._about
        for each in self._resampler.resample(frame) if self._resampler else ():
            samples = np.frombuffer(cast(bytes, each.planes[0]), about.dtype, each.samples * about.tracks)
            yield samples.reshape(-1, about.tracks)

    def _adopt(self, frame: av.AudioFrame) -> None:
        """Broadcasts change rate and channels as they go. All is brought to those of the start."""
        about = self._about
        if self._layout is None:
            self._layout = frame.layout
            about.rate, about.tracks = frame.sample_rate, frame.layout.nb_channels
            codec = self._stream.codec_context.codec
            about.dtype = "float32" if frame.format.bits > 16 and not codec.lossy else "int16"
        self._input = frame.sample_rate, frame.layout.name, frame.format.name
        self._resampler = av.AudioResampler(
            "s16" if about.dtype == "int16" else "flt", self._layout, about.rate
        )

    def _start(self, first_sound: float) -> float:
        """Time zero is the first picture or the first sound. FFmpeg has dropped the encoder's priming."""
        starts = [
            float(video.start_time * video.time_base)
            for video in self._container.streams.video
            if video.start_time is not None
            and video.time_base
            and not video.disposition & Disposition.attached_pic
        ]
        return min([first_sound, *starts])

    def _silence_before(self, frame: av.AudioFrame) -> Iterator[np.ndarray]:
        about, lost, self.failed = self._about, self.failed, False
        gap = 0.0
        if frame.time is not None:
            if self._origin is None:
                self._origin = self._start(frame.time)
            gap = frame.time - self._origin - about.frames / about.rate
            if not -1 < gap < _LONGEST_GAP:
                self._origin, gap = self._origin + gap, 0.0
        missing = gap > (_ROUNDING if lost or not about.frames else self._jitter)
        if about.frames and (lost or (missing and self._gaps_are_damage)):
            effect = "sound is missing there" + (", and later times may be early" if self._unstamped else "")
            about.fault = about.fault or f"is damaged at {about.clock()}; {effect}."
        count = round(gap * about.rate) if missing else 0
        for done in range(0, count, about.rate):
            yield np.zeros((min(about.rate, count - done), about.tracks), about.dtype)


def _states_length(file: BinaryIO, kind: str) -> bool:
    """Elsewhere FFmpeg guesses the length from the bit rate, or from the last time stamp."""
    if kind == "MPEG":
        skip_tags(file)
        return bool(re.search(rb"Xing|Info|VBRI", file.read(64)))
    return kind in ("MP4", "Matroska", "AVI", "FLV")


def _ends_raggedly(file: BinaryIO, kind: str) -> bool:
    """Whether a file made of pages or of packets stops in the middle of one."""
    length = file.seek(0, 2)
    file.seek(max(0, length - 2**16))
    tail = file.read()
    if kind == "Ogg" and len(page := tail[max(0, tail.rfind(b"OggS\0")) :]):
        return len(page) < 27 or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]])
    return kind == "MPEG-TS" and tail[-188:-187] != b"G"


def _ends_in_tag(file: BinaryIO) -> bool:
    """Decoders stumble over tags after the last frame."""
    file.seek(max(0, file.seek(0, 2) - 160))
    return b"TAG" in file.read()
