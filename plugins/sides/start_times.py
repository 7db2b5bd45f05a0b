"""The lag from the times at which a platform began to record each side."""

import re
from datetime import UTC, datetime

from ..api import TurnscribeError
from .lag import Lag

_DAY = 86400
_LONGEST = 3600
_NUMBER = re.compile(r"[-+]?\d{1,12}(\.\d+)?")
_TIME_OF_DAY = re.compile(r"([01]?\d|2[0-3]):([0-5]\d):([0-5]\d(\.\d+)?)")


def lag_from_start_times(a: str, b: str) -> Lag:
    (kind, first), (other_kind, second) = _read(a), _read(b)
    if kind != other_kind:
        raise TurnscribeError(f"the start times {a!r} and {b!r} must be written in the same way")
    lag = first - second
    if kind == "time of day":  # Midnight may lie between them.
        lag = (lag + _DAY / 2) % _DAY - _DAY / 2
    if abs(lag) > _LONGEST:
        raise TurnscribeError(f"the start times {a!r} and {b!r} are more than an hour apart")
    return Lag("start times", "sure", lag, lag, lag)


def _read(typed: str) -> tuple[str, float]:
    text = typed.strip().replace(",", ".").upper()
    if _NUMBER.fullmatch(text):
        return "seconds", float(text)
    if match := _TIME_OF_DAY.fullmatch(text):
        return "time of day", int(match[1]) * 3600 + int(match[2]) * 60 + float(match[3])
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise TurnscribeError(
            f"{typed!r} is not a start time; write it as 12.25, 14:03:12.25 or 2016-05-31 14:03:12.25"
        ) from None
    return "zoned" if moment.tzinfo else "date", moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
