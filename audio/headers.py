"""What an audio file's header promises. libsndfile reads cut and unfinished files without a word."""

import re
from typing import BinaryIO, Literal, NamedTuple

MAX_CHUNKS = 1000
_SIGNATURES = {
    "WAV": rb"(RIFF|RIFX|RF64)....WAVE",
    "W64": rb"riff\x2e\x91\xcf\x11",
    "AIFF": rb"FORM....AIF[FC]",
    "FLAC": rb"fLaC",
    "Shorten-compressed SPHERE": rb"NIST_1A.*embedded-shorten",
    "SPHERE": rb"NIST_1A",
    "Shorten": rb"ajkg[\x00-\x03]",
    "Ogg": rb"OggS\x00",
    "MP4": rb"\x00...ftyp",
    "Matroska": rb"\x1a\x45\xdf\xa3",
    # Leaves out FF FE, with which UTF-16 text begins.
    "MPEG": rb"\xff[\xe2\xe3\xf0-\xf5\xf9-\xfd]",
}
READABLE = {"WAV", "W64", "AIFF", "FLAC", "SPHERE"}


class Data(NamedTuple):
    """Where the samples lie in a file, in bytes."""

    offset: int
    promised: int | None
    """None when the file was streamed, so that its header gives no length."""
    present: int
    """Up to the end of the file."""
    overruns: bool = False
    """Whether samples go on after the promised length, as when a recorder lost power."""


def identify(file: BinaryIO) -> str:
    """The name of the file's format, or nothing if it is not audio."""
    head = file.read(1024)
    tagged = re.match(rb"ID3[\x02-\x04]..(....)", head, re.DOTALL)
    if tagged:
        file.seek(10 + sum(byte << 7 * place for place, byte in enumerate(reversed(tagged[1]))))
        return "FLAC" if file.read(4) == b"fLaC" else "MPEG"
    return next((name for name, start in _SIGNATURES.items() if re.match(start, head, re.DOTALL)), "")


def sphere_frames(file: BinaryIO) -> int:
    file.seek(0)
    count = re.search(rb"\nsample_count -i (\d{1,18})", file.read(8192))
    return int(count[1]) if count else 0


def find_data(file: BinaryIO) -> Data | None:
    """Walks the chunks of a WAV, W64 or AIFF file as far as its samples."""
    length = file.seek(0, 2)
    file.seek(0)
    magic = file.read(4)
    order: Literal["big", "little"] = "big" if magic in (b"RIFX", b"FORM") else "little"
    position, name_bytes, header_bytes, align = (40, 16, 24, 8) if magic == b"riff" else (12, 4, 8, 2)
    long_size = None
    for _ in range(MAX_CHUNKS):
        file.seek(min(position, length))
        header = file.read(header_bytes)
        if len(header) < header_bytes:
            break
        position += header_bytes
        size = int.from_bytes(header[name_bytes:], order)
        if magic == b"riff":
            size = max(0, size - header_bytes)
        if header[:4] == b"ds64":
            long_size = int.from_bytes(file.read(16)[8:], order)
        elif header[:4] in (b"data", b"SSND"):
            size, present = size if long_size is None else long_size, length - position
            if size > present:
                return Data(position, None if _is_placeholder(size) else size, present)
            file.seek(position + size)
            overruns = present - size > (4096 if size else 0) and not _starts_chunk(file, present - size)
            return Data(position, None if overruns and not size else size, present, overruns)
        position += size + -size % align
    return None


def _is_placeholder(size: int) -> bool:
    """Programs that write to a pipe put a length at or just under the largest that fits."""
    return any(0 <= limit - size <= 2**16 for limit in (0x7F000008, 2**31, 2**32, 2**63, 2**64))


def _starts_chunk(file: BinaryIO, room: int) -> bool:
    head = file.read(9).removeprefix(b"\0")
    fits = min(int.from_bytes(head[4:8], "little"), int.from_bytes(head[4:8], "big")) <= room
    wide = head[4:8] == b"\xf3\xac\xd3\x11"  # W64 names are GUIDs.
    return head.startswith(b"ID3") or (bool(re.match(rb"[\w ]{4}", head)) and (fits or wide))
