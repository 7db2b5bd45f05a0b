"""Times and counts as files spell them. Whole columns are read at once, which is several times quicker."""

import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from math import isfinite

import msgspec

from ...core.time import HOUR, SECOND, Time, parse_clock
from ..errors import FormatError, quoted

MAX_TIME: Time = 1000 * HOUR
_decode_floats = msgspec.json.Decoder(list[float]).decode
_WHOLE = re.compile(r"\+?(\d{1,9})(?:[.,]0*)?")
_NUMBER = re.compile(r"\s*+[-+]?(?:\d++(?::\d++){0,2}(?:[.,]\d*+)?|[.,]\d++)(?:[eE][-+]?\d++)?\*?\s*+")


def is_number(cell: str) -> bool:
    """Whether a cell looks like a number or a time."""
    return bool(_NUMBER.fullmatch(cell))


def read_time(cell: str, line: int | None, what: str, unit: float = SECOND) -> Time:
    """Reads `83.5`, `83,5` or `1:23.5`. `what` names the value in messages, such as "end time"."""
    try:
        time = parse_clock(cell) if ":" in cell else float(cell.replace(",", ".").replace("_", "?")) * unit
    except ValueError:
        time = float("nan")
    if time != time:
        fault = f"{quoted(cell)} is not a number" if cell.strip() else "is missing"
        raise FormatError(f"the {what} {fault}", line)
    if abs(time) > MAX_TIME:
        raise FormatError(f"the {what} {quoted(cell)} is beyond the limit of {MAX_TIME // HOUR} hours", line)
    return round(time)


def read_times(cells: Sequence[str], lines: Sequence[int], what: str, unit: float = SECOND) -> list[Time]:
    # Plain numbers are valid JSON, which msgspec reads far faster than `float`. A decimal comma adds an item.
    with suppress(msgspec.DecodeError, UnicodeEncodeError):
        values, scale = _decode_floats(f"[{','.join(cells)}]"), float(unit)
        if len(values) == len(cells) and max(map(abs, values), default=0) * scale <= MAX_TIME:
            return list(map(float.__round__, [value * scale for value in values]))
    return [read_time(cell, line, what, unit) for cell, line in zip(cells, lines, strict=True)]


def read_counts(cells: Sequence[str], lines: Sequence[int], what: str) -> list[int]:
    """Whole numbers from 0, such as channels."""
    counts: dict[str, int] = {}
    for cell in dict.fromkeys(cells):
        match = _WHOLE.fullmatch(cell.strip())
        if not match:
            raise FormatError(f"the {what} {quoted(cell)} is not a whole number", lines[cells.index(cell)])
        counts[cell] = int(match[1])
    return list(map(counts.__getitem__, cells))


def read_confidences(cells: Sequence[str], lines: Sequence[int]) -> list[float | None]:
    values: dict[str, float | None] = {}
    for cell in dict.fromkeys(cells):
        if cell.strip(" <>").upper() in ("", "NA"):
            values[cell] = None
        elif (
            is_number(cell)
            and not {":", "*"} & set(cell)
            and isfinite(value := float(cell.replace(",", ".")))
        ):
            values[cell] = value
        else:
            cause = f"the confidence {quoted(cell)} is not a number; is there a space in a name or word?"
            raise FormatError(cause, lines[cells.index(cell)])
    return list(map(values.__getitem__, cells))


def spell_confidence(value: float) -> str:
    """Never with an exponent, which NIST's tools refuse."""
    return format(Decimal(repr(value)), "f")


def spell_time(time: Time) -> str:
    """Seconds, exactly and without needless zeros: `0.0`, `83.5`."""
    text = f"{time / SECOND:.6f}".rstrip("0")
    return text + "0" if text[-1] == "." else text
