"""The little of a shorten stream that has to be read bit by bit: its header and its blocks' shifts.

Every number is a Rice code: a run of zeros for the high part, a one, and a fixed count of low bits.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import BinaryIO, NamedTuple

import numpy as np

_QUIT, _BLOCK_SIZE, _SHIFT, _LPC, _ZERO, _VERBATIM = range(4, 10)
_SIGNED_16 = 5
_READ_BYTES = 2**17
_TO_DIGITS = bytes.maketrans(b"\0\1", b"01")


class Header(NamedTuple):
    sample_type: int
    tracks: int
    block_size: int


class Bits:
    """Reads from just after the magic number and version. Raises ValueError where the stream is unsound."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._digits = b""
        self._at = 0
        sample_type = self._long()
        self._type_bits = self._at
        self.header = Header(sample_type, self._long(), self._long())
        self._long()  # The predictor's highest order.
        self._long()  # The number of means.
        self._skip(self._long(), 7)

    def as_signed_16(self, start: bytes) -> bytes:
        """The `start` of the stream with another sample type, spelt so that all later bytes stay whole."""
        kept = 8 * len(start) - self._type_bits
        for width in range(3, 15):
            code = f"{'0' * (width >> 2)}1{width & 3:02b}1{_SIGNED_16:0{width}b}"
            if (len(code) + kept) % 8 == 0:
                number = int(code, 2) << kept | int.from_bytes(start) & ((1 << kept) - 1)
                return number.to_bytes((len(code) + kept) // 8)
        raise AssertionError("the widths cover every remainder")

    def shifts(self) -> Iterator[int]:
        """The shift of each block, channel after channel."""
        size, shift = self.header.block_size, 0
        while (command := self._number(2)) != _QUIT:
            if command == _BLOCK_SIZE:
                size = self._long()
            elif command == _SHIFT:
                shift = self._number(2)
            elif command == _VERBATIM:
                self._skip(self._number(5), 8)
            elif command > _VERBATIM:
                raise ValueError("unknown command")
            else:
                if command != _ZERO:
                    width = self._number(3) + 1
                    if command == _LPC:
                        self._skip(self._number(2), 6)
                    self._skip(size, width)
                yield shift

    def _number(self, width: int) -> int:
        begin = self._skip(1, width)
        low = self._at - width
        return (low - 1 - begin) << width | int(self._digits[low : self._at] or b"0", 2)

    def _long(self) -> int:
        return self._number(self._number(2))

    def _skip(self, count: int, width: int) -> int:
        """Passes over `count` numbers, and returns where they began."""
        codes = _codes(count, width)
        while not (found := codes.match(self._digits, self._at)):
            more = self._file.read(_READ_BYTES)
            if not more or len(self._digits) - self._at > 32 * _READ_BYTES:
                raise ValueError("the stream ends early")
            digits = np.unpackbits(np.frombuffer(more, np.uint8)).tobytes().translate(_TO_DIGITS)
            self._digits, self._at = self._digits[self._at :] + digits, 0
        begin, self._at = found.span()
        return begin


@lru_cache(256)
def _codes(count: int, width: int) -> re.Pattern[bytes]:
    """A pattern passes over a whole block at the speed of C."""
    if count > 2**16 or width > 32:
        raise ValueError("a number is out of range")
    code = b"0*+1" + b"." * width
    return re.compile(b"(?:%s){%d}+%s" % (code * 16, count // 16, code * (count % 16)), re.DOTALL)
