"""Turnscribe's own document: a version line, one JSON value per line, and a closing line."""

import codecs
import json
import re

import msgspec

from ..core.edit import key
from ..core.model import Channel, Item, Section, Segment, Speaker
from ..core.time import HOUR
from ..core.transcript import Transcript
from .base import Feature, Format, Match
from .errors import FormatError, quoted
from .shared.numbers import MAX_TIME
from .source import Source

VERSION = 1
_FIRST_LINE = b'{"type":"turnscribe","version":%d}\n' % VERSION
_CLOSING = b'{"type":"end"}'
_OPENING = re.compile(rb'\{(?=.*"type"\s*:\s*"turnscribe").*"version"\s*:\s*(\d{1,9})\b')
_CONFLICT = (b"<<<<<<<", b"=======", b">>>>>>>", b"|||||||")
# One call of the encoder holds the interpreter's lock, which playback needs every few milliseconds.
_CHUNK = 250
# What the journal and other formats can hold.
_MOST, _MOST_WORDS, _IDS = 10**9 - 1, 10**6, 2**63
_decode = msgspec.json.Decoder(Item).decode


def write(transcript: Transcript) -> bytes:
    return write_items(transcript.items())


def write_items(items: list[Item]) -> bytes:
    """For a worker thread, which is handed `Transcript.items()` while editing goes on."""
    chunks = (_encode(items[at : at + _CHUNK]) for at in range(0, len(items), _CHUNK))
    return b"".join([_FIRST_LINE, *chunks, _CLOSING, b"\n"])


def _encode(items: list[Item]) -> bytes:
    try:
        return msgspec.json.Encoder().encode_lines(items)
    except UnicodeEncodeError:
        # Half of a surrogate pair, pasted from somewhere, must not block a save.
        values = (
            json.dumps(msgspec.to_builtins(item), ensure_ascii=False, separators=(",", ":")) for item in items
        )
        return "".join(f"{value}\n" for value in values).encode(errors="replace")


def recognise(source: Source) -> Match:
    start = source.data[:200].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return Match.CERTAIN if _OPENING.match(start) else Match.NO


def parse(source: Source) -> Transcript:
    # Only a byte-order mark overrides UTF-8: guessing would turn one damaged byte into a garbled document.
    wide = source.data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    data = source.text.encode() if wide else source.data.removeprefix(codecs.BOM_UTF8)
    lines = data.splitlines()
    numbers = [number for number, line in enumerate(lines, 1) if line and not line.isspace()]
    if not numbers:
        raise FormatError("the file is empty")
    _check_opening(lines[numbers[0] - 1], numbers[0])
    closed = b"".join(lines[numbers[-1] - 1].split()) == _CLOSING
    body = numbers[1:-1]
    items: list[Item] = []
    for number in body:
        try:
            items.append(_decode(lines[number - 1]))
        except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError) as error:
            raise FormatError(_fault(lines[number - 1], error), number) from None
    if not closed:
        cause = "the file is cut short: its closing line is missing"
        raise FormatError("there is text after the closing line" if _CLOSING in data else cause, numbers[-1])
    _check_values(items, body)
    return Transcript.of(items)


def _check_opening(line: bytes, number: int) -> None:
    opening = _OPENING.match(line.strip()[:200])
    if not opening and _FIRST_LINE.startswith(line):
        raise FormatError("the file is cut short", number)
    if not opening:
        raise FormatError(_fault(line, "a Turnscribe document starts with its version"), number)
    if int(opening[1]) > VERSION:
        cause = f"a document of version {int(opening[1])} needs a newer Turnscribe; this one reads {VERSION}"
        raise FormatError(cause, number)


def _fault(line: bytes, error: Exception | str) -> str:
    if line.startswith(_CONFLICT):
        return "a merge conflict is still unresolved"
    if line.strip() == _CLOSING:
        return "there is text after the closing line"
    return f"the line is damaged: {str(error)[:120]}"


def _check_values(items: list[Item], lines: list[int]) -> None:
    """A transcript would silently keep only the last of two values with one key."""
    segments: dict[object, int] = {}
    others: dict[object, int] = {}
    for item, line in zip(items, lines, strict=True):
        if type(item) is Segment:
            first = segments.setdefault(item.id, line)
            in_range = -MAX_TIME <= item.start <= MAX_TIME and -MAX_TIME <= item.end <= MAX_TIME
            counted = 0 <= item.channel <= _MOST and 0 <= item.id < _IDS
            if item.words:
                in_range &= all(abs(word.start) <= MAX_TIME >= abs(word.end) for word in item.words)
            if item.labels:
                places = (n or 0 for label in item.labels for n in (label.first, label.last))
                counted &= all(0 <= place <= _MOST_WORDS for place in places)
        else:
            first = others.setdefault((type(item), key(item)), line)
            time = item.start if type(item) is Section else item.offset if type(item) is Channel else 0
            in_range = abs(time) <= MAX_TIME
            counted = all(0 <= number <= _MOST for number in _counts(item))
        if first != line:
            what = f"{type(item).__name__.lower()} {quoted(str(key(item)))}"
            raise FormatError(f"the {what} is already on line {first}", line)
        if not in_range:
            raise FormatError(f"a time is beyond the limit of {MAX_TIME // HOUR} hours", line)
        if not counted:
            raise FormatError("an id, a channel or a word's place is negative or too large", line)


def _counts(item: Item) -> tuple[int, ...]:
    if type(item) is Channel:
        return item.id, item.index, item.track
    return (item.number, item.channel or 0) if type(item) is Speaker else ()


FORMAT = Format(
    name="scribe",
    title="Turnscribe document",
    suffixes=(".scribe",),
    features=frozenset(Feature),
    recognise=recognise,
    parse=parse,
    write=write,
)
