"""SPHERE files compressed with shorten.

FFmpeg decodes only streams of linear samples. A mu-law or a-law stream differs from those only in what its
numbers stand for, so FFmpeg is told that it is linear, and the numbers are turned into samples here.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from av.error import FFmpegError

from ..core.progress import Progress
from .copies import Description, Samples
from .errors import AudioError
from .headers import sphere_number
from .limits import check_layout
from .shorten_bits import Bits

_OLD_MU_LAW, _MU_LAW, _A_LAW = 0, 8, 9
_LINEAR = (3, 5)
_MAX_TRACKS = 8
_PACKET_BYTES = 2**12
_BATCH_BLOCKS = 256


def decode(path: Path, about: Description, progress: Progress) -> Samples:
    with path.open("rb") as file, path.open("rb") as again:
        about.rate, promised = sphere_number(file, "sample_rate"), sphere_number(file, "sample_count")
        try:
            version = _find_stream(again)
            start = again.tell()
            bits = Bits(again)
        except ValueError:
            raise AudioError(f"{path.name} is damaged or cut short in its Shorten header.") from None
        sample_type, about.tracks, _ = bits.header
        if sample_type not in (*_LINEAR, _OLD_MU_LAW, _MU_LAW, _A_LAW) or about.tracks > _MAX_TRACKS:
            raise AudioError(
                f"{path.name} is Shorten of type {sample_type} with {about.tracks} channels. Only 16-bit and "
                f"lossless mu-law and a-law with up to {_MAX_TRACKS} channels can be opened."
            )
        check_layout(path, about.rate, about.tracks)
        file.seek(start)
        opening = b"ajkg" + version + bits.as_signed_16(file.read(_PACKET_BYTES))
        length, shifts, damaged = path.stat().st_size, _Shifts(bits), False
        try:
            for numbers, sizes in _batches(_frames(opening, file, about.rate)):
                progress(file.tell() / length)
                yield _samples(numbers, sizes, sample_type, shifts).T
        except (FFmpegError, ValueError):
            damaged = True
        if about.frames < promised:
            cause = "cut short" if file.tell() == length else "damaged"
            about.fault = f"is {cause}: it ends at {about.clock()} of {about.clock(promised)}."
        elif about.frames > promised > 0:
            about.fault = f"is damaged: it holds more than its header says. It is read up to {about.clock()}."
        elif damaged and not promised:
            about.fault = f"is damaged or cut short at {about.clock()}."


def _find_stream(file: BinaryIO) -> bytes:
    """Moves past the SPHERE header and the magic number, and returns the version."""
    size = re.match(rb"NIST_1A\s+(\d{1,7})\s", file.read(32))
    file.seek(int(size[1]) if size else 0)
    if not (magic := re.fullmatch(rb"ajkg([\x01-\x03])", file.read(5))):
        raise ValueError("no shorten stream")
    return magic[1]


def _frames(data: bytes, file: BinaryIO, rate: int) -> Iterator[av.AudioFrame]:
    codec = av.CodecContext.create("shorten", "r")
    assert isinstance(codec, av.AudioCodecContext)
    codec.extradata = b"\0"  # Says that the stream holds no WAV header.
    codec.sample_rate = rate
    while data:
        yield from codec.decode(av.Packet(data))
        data = file.read(_PACKET_BYTES)
    yield from codec.decode(None)


def _batches(frames: Iterator[av.AudioFrame]) -> Iterator[tuple[np.ndarray, list[int]]]:
    """A row of numbers for each channel, and the sizes of the blocks in it. Gives all before an error."""
    queue, error = av.AudioFifo(), None
    while not error:
        sizes = []
        try:
            for frame in islice(frames, _BATCH_BLOCKS):
                frame.pts = None
                queue.write(frame)
                sizes.append(frame.samples)
        except FFmpegError as caught:
            error = caught
        if not (joined := queue.read()):
            break
        yield joined.to_ndarray(), sizes
    if error:
        raise error


class _Shifts:
    """FFmpeg applies a block's shift without telling it. The stream is walked only as far as one matters."""

    def __init__(self, bits: Bits) -> None:
        self._walk = bits.shifts()
        self._behind = 0

    def of(self, numbers: np.ndarray, sizes: list[int]) -> np.ndarray | None:
        """The shift of each number, or None if all can be taken as unshifted."""
        joined = np.bitwise_or.reduceat(numbers, np.cumsum([0, *sizes[:-1]]), axis=1)
        if ((joined & 1 == 1) | (joined == 0)).all():
            self._behind += joined.size
            return None
        wanted = islice(self._walk, self._behind, self._behind + joined.size)
        self._behind = 0
        return np.fromiter(wanted, np.int16, joined.size).reshape(len(sizes), -1).T.repeat(sizes, axis=1)


def _samples(numbers: np.ndarray, sizes: list[int], sample_type: int, shifts: _Shifts) -> np.ndarray:
    if sample_type in _LINEAR:
        return numbers
    shift = None if sample_type == _A_LAW else shifts.of(numbers, sizes)
    ranks = numbers if shift is None else numbers >> shift
    if ranks.min() < -128 or ranks.max() > 127:
        raise ValueError("not an 8-bit sample")
    if sample_type == _A_LAW:
        return _a_law().take(ranks + 128)
    places = ranks + 128 if shift is None else np.minimum(shift, 12) * 256 + ranks + 128
    return _mu_law(sample_type).take(places)


@cache
def _mu_law(sample_type: int) -> np.ndarray:
    """The sample for each shift, and each number from -128.

    A number is a rank among the levels that audio whose lowest `shift` bits are zero can take.
    """
    table = np.zeros((13, 256), np.int16)
    for shift, row in enumerate(table):
        biased = np.arange(0, 4080, 1 << shift) + 16
        exponent = np.frexp(biased)[1] - 5
        levels = np.unique(((2 * (biased >> exponent) + 1) << exponent) - 33) * 4
        row[128 : 128 + len(levels)] = levels
        # The newer type keeps -1 for negative zero.
        top = 128 if sample_type == _MU_LAW else 129
        row[top - len(levels) : top] = -levels[::-1]
    return table


@cache
def _a_law() -> np.ndarray:
    exponent, mantissa = np.divmod(np.arange(128), 16)
    levels = (16 * mantissa + 8 + 256 * (exponent > 0)) << np.maximum(exponent - 1, 0)
    return np.concatenate([-levels[::-1], levels]).astype(np.int16)
