"""Time is a whole number of microseconds, so that sums and comparisons are exact."""

Time = int

MILLISECOND: Time = 1_000
SECOND: Time = 1_000_000
MINUTE: Time = 60 * SECOND
HOUR: Time = 60 * MINUTE


def from_seconds(seconds: float) -> Time:
    return round(seconds * SECOND)


def to_seconds(time: Time) -> float:
    return time / SECOND


def to_frame(time: Time, rate: int) -> int:
    """The nearest sample. Below 500 kHz, `to_frame(from_frame(n))` is always n."""
    return (time * rate + SECOND // 2) // SECOND


def from_frame(frame: int, rate: int) -> Time:
    return (frame * SECOND + rate // 2) // rate


def clock(time: Time, decimals: int = 3, hours: bool = False) -> str:
    """`12:03.250`, with hours in front when asked for or needed."""
    unit = 10 ** (6 - decimals)
    whole, fraction = divmod((abs(time) + unit // 2) // unit, 10**decimals)
    minutes, seconds = divmod(whole, 60)
    head = f"{minutes // 60}:{minutes % 60:02}" if hours or minutes >= 60 else str(minutes)
    tail = f".{fraction:0{decimals}}" if decimals else ""
    return f"{'-' if time < 0 else ''}{head}:{seconds:02}{tail}"


def parse_clock(text: str) -> Time:
    """Reads `83.5`, `1:23,5` or `0:01:23.5`. Raises ValueError on anything else."""
    parts = text.strip().replace(",", ".").split(":")
    if len(parts) > 3 or not all(part.replace(".", "", 1).isdecimal() and len(part) < 30 for part in parts):
        raise ValueError(f"{text!r} is not a time")
    return from_seconds(sum(float(part) * 60**power for power, part in enumerate(reversed(parts))))
