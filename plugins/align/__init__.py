"""Lines channels up with a source, and says why where that cannot be done."""

from pathlib import Path
from typing import Any

from ..api import (
    SECOND,
    Annotated,
    Channel,
    Engine,
    Finding,
    Job,
    Meta,
    Parameters,
    Plot,
    Result,
    TurnscribeError,
    replace,
)
from ..dsp.alignment import Aligned, align_channels


class Settings(Parameters):
    source: Annotated[
        int,
        Meta(
            title="Source",
            description="The channel that stays where it is, and that the others are lined up with.",
            extra_json_schema={"format": "channel"},
        ),
    ] = 0
    channels: Annotated[
        list[int],
        Meta(
            title="Move only",
            description="The channels to line up. With none chosen, all are.",
            extra_json_schema={"format": "channels"},
        ),
    ] = []


def run(job: Job, settings: Settings) -> Result:
    source = job.transcript.channels.get(settings.source)
    if source is None:
        raise TurnscribeError(f"there is no channel {settings.source + 1} to serve as the source")
    others = [
        channel
        for channel in job.transcript.ordered_channels()
        if channel.id != source.id and (channel.id in settings.channels or not settings.channels)
    ]
    if not others:
        raise TurnscribeError("there is no other channel to line up with the source")
    outcomes = align_channels(job.recording, source.id, [channel.id for channel in others], job.progress)
    result, rows, failures = Result(), [], []
    for channel, found in zip(others, outcomes, strict=True):
        name = channel.name or Path(channel.path).stem
        if sum(each.path == channel.path for each in (source, *others)) > 1:
            name += f" (track {channel.track + 1})"
        if found.status == "aligned":
            result.alignments.append(placed := found.placed(source, channel.id))
            channel = replace(channel, offset=placed.offset, skew_ppm=placed.skew_ppm)
        else:
            failures.append(f"{name} failed, and stays where it was: {found.reason}.")
        result.findings += _findings(channel, found)
        result.plots += [_plot(name, found)] if found.lags else []
        rows.append(_row(channel, found))
    summary = f"{len(result.alignments)} of {len(others)} channels lined up."
    result.report, result.data = " ".join([summary, *failures]), {"channels": rows}
    return result


def _findings(channel: Channel, found: Aligned) -> list[Finding]:
    """Moved from the file's time to where the lane shows it."""

    def shown(time: int) -> int:
        return max(0, round((time - channel.offset) / (1 + channel.skew_ppm / 1e6)))

    return [Finding(channel.id, (shown(start), shown(end)), words) for (start, end), words in found.places]


def _plot(name: str, found: Aligned) -> Plot:
    points = [(lag.time, lag.lag * 1000) for lag in found.lags]
    title, line = f"{name}: failed", []
    if found.status == "aligned":
        title = f"{name}: {found.offset / SECOND:+.4f} s, {found.skew_ppm:+.1f} ppm"
        line = [(time, (found.offset + time * found.skew_ppm) / 1000) for time in (0.0, points[-1][0])]
    return Plot(title, "Source time (s)", "Lag (ms)", points, line)


def _row(channel: Channel, found: Aligned) -> dict[str, Any]:
    aligned = found.status == "aligned"
    return {
        "id": channel.id,
        "channel": channel.track + 1,
        "status": found.status,
        "reason": found.reason,
        "offset": found.offset / SECOND if aligned else None,
        "skew_ppm": found.skew_ppm if aligned else None,
        "spread": found.spread / SECOND,
        "excerpts": found.tried,
        "lags": [[lag.time, round(lag.lag, 6)] for lag in found.lags],
        "findings": [
            {"start": start / SECOND, "end": end / SECOND, "message": words}
            for (start, end), words in found.places
        ],
    }


ENGINE = Engine(
    "Line up channels",
    "Finds each channel's offset and clock skew against a source. The audio files are not changed.",
    Settings,
    run,
)
