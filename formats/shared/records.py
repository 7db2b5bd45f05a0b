"""JSON objects with the line that each starts on, and their values as recognisers and scripts spell them."""

import json
import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import accumulate
from typing import Any, NamedTuple

from ...core.time import SECOND, Time
from ..errors import FormatError, quoted
from .numbers import MAX_TIME, read_counts, read_time

MAX_DEPTH = 100
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}\n'))
_STEPS = [(byte in b"[{") - (byte in b"]}") for byte in range(256)]
_SPACE = re.compile(r"\s*+")
_GAP = re.compile(r"[\s,]*+")
# The standard decoder takes the NaN that Python's recognisers write, and tells where each value ends.
_decode = json.JSONDecoder(strict=False).raw_decode
encode = json.JSONEncoder(ensure_ascii=False).encode


class Record(NamedTuple):
    fields: dict[str, Any]
    line: int

    def text(self, key: str) -> str:
        """Empty when absent. Numbers count as text, because speakers are often numbered."""
        value = self.fields.get(key)
        if isinstance(value, list | dict):
            raise FormatError(f"{quoted(key)} is not text", self.line)
        text = "" if value is None else str(value)
        # JSON can spell half of a surrogate pair, which no other file can hold.
        return text if text.isascii() else text.encode(errors="replace").decode()

    def time(self, key: str, unit: Time = SECOND) -> Time:
        value = self.fields.get(key)
        if isinstance(value, float) and abs(value) * unit <= MAX_TIME:
            return round(value * unit)
        return read_time(self.text(key), self.line, f"value of {quoted(key)}", unit)

    def has(self, key: str) -> bool:
        """NaN stands for a missing number."""
        value = self.fields.get(key)
        return value is not None and value == value

    def score(self, *keys: str) -> float | None:
        for key in keys:
            with suppress(TypeError, ValueError, OverflowError):
                if key in self.fields and math.isfinite(score := float(self.fields[key])):
                    return score
        return None

    def count(self, key: str) -> int:
        return read_counts([self.text(key) or "0"], [self.line], key)[0]

    def child(self, key: str) -> "Record":
        value = self.fields.get(key)
        return _record({} if value is None else value, self.line, quoted(key))

    def children(self, key: str) -> list["Record"]:
        values = self.fields.get(key) or []
        if not isinstance(values, list):
            raise FormatError(f"{quoted(key)} is not a list", self.line)
        what = f"an item of {quoted(key)}"
        return [_record(value, self.line, what) for value in values]

    def others(self, prefix: str, known: Collection[str]) -> dict[str, str]:
        """The fields that are not known, for `extra`."""
        return {prefix + key: encode(value) for key, value in self.fields.items() if key not in known}


def kept_fields(extra: Mapping[str, str], prefix: str) -> dict[str, Any]:
    """Undoes `Record.others`."""
    fields = {}
    for key, value in extra.items():
        if key.startswith(prefix):
            with suppress(ValueError, RecursionError):
                fields[key.removeprefix(prefix)] = _decode(value)[0]
    return fields


def has_keys(text: str, *keys: str) -> bool:
    """Whether this is JSON that uses all these keys. Quotes inside strings are escaped, so cannot mislead."""
    return bool(re.match(r'\s*+(?:\[\s*+)?\{\s*+"', text)) and all(
        re.search(rf'"{key}"\s*+:', text) for key in keys
    )


def read_records(text: str) -> Iterator[Record]:
    """The objects of an array, of JSON Lines, or of several arrays joined with `cat`."""
    _check_depth(text)
    at, line, counted, in_array = _skip(_SPACE, text, 0), 1, 0, False
    while at < len(text):
        if text[at] == "[]"[in_array]:
            at, in_array = at + 1, not in_array
        else:
            line, counted = line + text.count("\n", counted, at), at
            value, at = _value(text, at, line)
            yield _record(value, line, "the entry")
        at = _skip(_GAP, text, at)
    if in_array:
        raise FormatError("the file is cut short: its closing ] is missing", text.rstrip().count("\n") + 1)


def with_lines(text: str, key: str, records: list[Record]) -> Iterator[Record]:
    """Gives the objects of the array under `key`, which has been read already, their own lines."""
    opening = re.search(rf'"{key}"\s*+:\s*+\[', text)
    at, line, counted = opening.end() if opening else len(text), 1, 0
    for record in records:
        at = _skip(_GAP, text, at)
        if text.startswith("{", at):
            line, counted = line + text.count("\n", counted, at), at
            at = _value(text, at, line)[1]
        yield Record(record.fields, line)


def write_array(objects: Iterable[dict[str, Any]]) -> bytes:
    """One object to a line, so that files diff well."""
    body = ",\n".join(map(encode, objects))
    return (f"[\n{body}\n]\n" if body else "[]\n").encode(errors="replace")


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at


def _value(text: str, at: int, line: int) -> tuple[Any, int]:
    try:
        return _decode(text, at)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise FormatError(f"the JSON is damaged at column {error.colno}: {cause}", error.lineno) from None
    except ValueError:
        raise FormatError("a number has thousands of digits", line) from None


def _record(value: Any, line: int, what: str) -> Record:
    if not isinstance(value, dict):
        raise FormatError(f"{what} is not a JSON object", line)
    return Record(value, line)


def _check_depth(text: str) -> None:
    unescaped = text.encode(errors="replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = unescaped.translate(None, _NOT_STRUCTURE).replace(b'""', b"")
    outside = b"".join(marks.split(b'"')[::2])
    for at, depth in enumerate(accumulate(map(_STEPS.__getitem__, outside))):
        if depth > MAX_DEPTH:
            line = outside.count(b"\n", 0, at) + 1
            raise FormatError(f"JSON can be nested at most {MAX_DEPTH} levels deep", line)
