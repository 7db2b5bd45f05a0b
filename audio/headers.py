"""What an audio file's header promises. libsndfile reads cut and unfinished files without a word."""

import re
from itertools import pairwise
from typing import BinaryIO, Literal, NamedTuple

MAX_CHUNKS = 1000
SHORTEN = "Shorten-compressed SPHERE"
_SIGNATURES = {
    "WAV": rb"(RIFF|RIFX|RF64)....WAVE",
    "W64": rb"riff\x2e\x91\xcf\x11",
    "AIFF": rb"FORM....AIF[FC]",
    "FLAC": rb"fLaC",
    SHORTEN: rb"NIST_1A.*embedded-shorten",
    "SPHERE": rb"NIST_1A",
    "Shorten": rb"ajkg[\x00-\x03]",
    "Ogg": rb"OggS\x00",
    "MP4": rb"\x00...(ftyp|moov|mdat|wide|free)",
    "Matroska": rb"\x1a\x45\xdf\xa3",
    "AVI": rb"RIFF....AVI LIST",
    "ASF": rb"\x30\x26\xb2\x75\x8e\x66",
    "FLV": rb"FLV\x01",
    "AU": rb"\.snd\x00\x00",
    "CAF": rb"caff\x00\x01",
    "AMR": rb"#!AMR(-WB)?\n",
    "MPEG-PS": rb"\x00\x00\x01\xba",
    # A G, then a packet's flags, at even steps. A capture may start anywhere in a packet.
    "MPEG-TS": rb".{0,191}?((G..[\x10-\x3f].{184}){8}|(G..[\x10-\x3f].{188}){8})",
    "AAC": rb"\xff[\xf0\xf1\xf8\xf9]",
    # Leaves out FF FE, with which UTF-16 text begins.
    "MPEG": rb"\xff[\xe2\xe3\xf2-\xf5\xfa-\xfd]",
}
DEMUXERS = {
    "Shorten": "shn", "Ogg": "ogg", "MP4": "mov", "Matroska": "matroska", "AVI": "avi", "ASF": "asf",
    "FLV": "flv", "AU": "au", "CAF": "caf", "AMR": "amr", "MPEG-PS": "mpeg", "MPEG-TS": "mpegts",
    "AAC": "aac", "MPEG": "mp3",
}  # fmt: skip
"""FFmpeg's reader for each format that is left to it. None of them follows a reference to another file."""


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
    head = file.read(8192)
    if head.startswith(b"ID3") and skip_tags(file):
        kind = _by_signature(file.read(8192))
        return kind if kind in ("FLAC", "AAC") else "MPEG"
    return _by_signature(head) or ("MPEG" if _has_mpeg_frames(head) else "")


def skip_tags(file: BinaryIO) -> int:
    """Moves past an ID3 tag at the start of the file, and returns its length."""
    file.seek(0)
    tag = re.match(rb"ID3[\x02-\x04]..(....)", file.read(10), re.DOTALL)
    return file.seek(10 + sum(byte << 7 * place for place, byte in enumerate(reversed(tag[1]))) if tag else 0)


def _by_signature(head: bytes) -> str:
    kind = next((name for name, start in _SIGNATURES.items() if re.match(start, head, re.DOTALL)), "")
    # Rows of one width can put a G at even steps too, but a stream's tables are padded with FF.
    return "" if kind == "MPEG-TS" and b"\xff\xff" not in head and b"\0\0\1" not in head else kind


def _has_mpeg_frames(head: bytes) -> bool:
    """A capture of a broadcast starts in the middle of a frame. Then like headers follow at even steps."""
    starts: dict[tuple[int, int], list[int]] = {}
    for found in re.finditer(rb"\xff(?=[\xe2\xe3\xf2-\xf5\xfa-\xfd][\x10-\xeb])", head):
        at = found.start()
        starts.setdefault((head[at + 1], head[at + 2] >> 2), []).append(at)
    for places in starts.values():
        steps = [after - before for before, after in pairwise(places)]
        if len(steps) >= 3 and places[-1] + 2 * steps[0] > len(head) and 24 <= min(steps) >= max(steps) - 1:
            return True
    return False


def sphere_number(file: BinaryIO, name: str) -> int:
    """0 if the header does not give it."""
    file.seek(0)
    number = re.search(rb"\n%s +-[ir] +(\d{1,18})" % name.encode(), file.read(8192))
    return int(number[1]) if number else 0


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
