"""Lines up the two sides of a telephone call. docs/signals.md describes it."""

from .. import api
from ..api import (
    SECOND,
    Alignment,
    Annotated,
    Channel,
    Engine,
    Job,
    Meta,
    Plot,
    Result,
    TurnscribeError,
    from_seconds,
    read_levels,
    replace,
)
from .crosstalk import Side, lag_from_crosstalk
from .lag import Lag
from .start_times import lag_from_start_times
from .turns import lag_from_turns

_CHANNEL = {"format": "channel"}
# A setting with a format of its own is not remembered for the next call.
_TIME = {"format": "start time"}
_STARTED = "Such as 14:03:12.25, with or without a date, or seconds. Without both, the lag is estimated."
_NEGLIGIBLE = 0.00005
"""Seconds, less than a telephone's sample."""


class Parameters(api.Parameters, kw_only=True):
    side_a: Annotated[int, Meta(title="Side A", extra_json_schema=_CHANNEL)] = 0
    side_b: Annotated[int, Meta(title="Side B", extra_json_schema=_CHANNEL)] = 1
    a_started: Annotated[
        str, Meta(title="A's recording began at", description=_STARTED, extra_json_schema=_TIME)
    ] = ""
    b_started: Annotated[
        str, Meta(title="B's recording began at", description=_STARTED, extra_json_schema=_TIME)
    ] = ""
    longest_lag: Annotated[
        float,
        Meta(
            title="Longest lag",
            description="How far to search by turn-taking, either way.",
            ge=2,
            le=600,
            extra_json_schema={"unit": "s"},
        ),
    ] = 15.0


def run(job: Job, parameters: Parameters) -> Result:
    if parameters.side_a == parameters.side_b:
        raise TurnscribeError("the two sides must be different channels")
    for number in (parameters.side_a, parameters.side_b):
        if not (source := job.recording.source(number)) or not source.file.frames:
            raise TurnscribeError(f"channel {number + 1} has no audio")
    a, b = (job.transcript.channels[number] for number in (parameters.side_a, parameters.side_b))
    lag, now = _find_lag(job, a, b, parameters), (b.offset - a.offset) / SECOND
    # What is known of the lag must speak against the sides as they are before they are moved.
    fits = lag.low - _NEGLIGIBLE <= now <= lag.high + _NEGLIGIBLE
    alignments, outcome = [], "Nothing has been moved."
    if lag.certainty != "unsure":
        alignments, outcome = (
            ([], "The sides fit as they are.") if fits else _moved(job, a, b, lag.best - now)
        )
    data = {
        "method": lag.method,
        "certainty": lag.certainty,
        "estimate": round(lag.best, 6),
        "range": [round(lag.low, 6), round(lag.high, 6)],
        "lag": round(lag.best, 6) if alignments else now,
    }
    plot = Plot("Turn-taking", "Lag of side B (s)", "How well the talkers keep apart", line=list(lag.curve))
    report = f"{_finding(lag)} {outcome}"
    return Result(alignments=alignments, plots=[plot] * bool(lag.curve), report=report, data=data)


def _find_lag(job: Job, a: Channel, b: Channel, parameters: Parameters) -> Lag:
    started = parameters.a_started.strip(), parameters.b_started.strip()
    if all(started):
        return lag_from_start_times(*started)
    if any(started):
        raise TurnscribeError("give the start times of both sides, or of neither")
    recording = job.recording
    recording.set_channels(replace(side, offset=0, skew_ppm=0.0) for side in (a, b))
    levels = read_levels(recording, (a.id, b.id), (0, recording.duration), lambda s: job.progress(s / 2))
    turns = lag_from_turns(levels[a.id], levels[b.id], parameters.longest_lag)
    first, second = (
        Side(source, levels[number]) for number in levels if (source := recording.source(number))
    )
    echo = lag_from_crosstalk(first, second, lambda share: job.progress((1 + share) / 2))
    return echo.narrowed(turns) if echo else turns


def _finding(lag: Lag) -> str:
    if lag.certainty == "unsure":
        return f"The lag cannot be told by {lag.method}: {lag.doubt}."
    began = "probably began" if lag.certainty == "likely" else "began"
    size = f"{abs(lag.best):.{1 if lag.method == 'turn-taking' else 3}f} s"
    found = f"By {lag.method}, side B's recording {began} {size} {'after' if lag.best < 0 else 'before'} A's"
    if lag.high - lag.low < 0.01:
        return f"{found}."
    return f"{found}; any lag from {lag.low:+.2f} to {lag.high:+.2f} s fits about as well."


def _moved(job: Job, a: Channel, b: Channel, seconds: float) -> tuple[list[Alignment], str]:
    """Segments stay where they are when a channel moves, so a side that has any must not."""
    segmented = {segment.channel for segment in job.transcript.segments}
    for name, side, step in (("B", b, seconds), ("A", a, -seconds)):
        if side.id not in segmented:
            news = f"Side {name} is moved {abs(step):.3f} s {'earlier' if step > 0 else 'later'}."
            return [Alignment(side.id, side.offset + from_seconds(step), side.skew_ppm)], news
    return [], "Nothing has been moved, because the segments on both sides would no longer match their sound."


ENGINE = Engine(
    "Call sides",
    "Lines up the sides of a call by their recorded start times, or else by crosstalk or turn-taking.",
    Parameters,
    run,
)
