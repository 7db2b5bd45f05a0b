"""Finds where each channel received the source. docs/projecting.md describes it."""

from pathlib import Path
from typing import Any

from ..api import (
    SECOND,
    Annotated,
    Channel,
    Engine,
    Job,
    Meta,
    Parameters,
    Result,
    TurnscribeError,
    projection,
    read_button_log,
    replace,
)
from ..dsp.alignment import align_channels
from .reception import receive


class Settings(Parameters):
    source: Annotated[
        int,
        Meta(title="Source", description="The annotated channel.", extra_json_schema={"format": "channel"}),
    ] = 0
    log: Annotated[
        str,
        Meta(
            title="Button log",
            description="The start and end of each button-on interval.",
            extra_json_schema={"format": "file"},
        ),
    ] = ""
    continuous: Annotated[
        list[int],
        Meta(
            title="Continuous",
            description="Channels that transmit whatever the button does.",
            extra_json_schema={"format": "channels"},
        ),
    ] = []
    realign: Annotated[
        bool, Meta(title="Line up again", description="Also channels that already have an offset.")
    ] = False


def run(job: Job, settings: Settings) -> Result:
    log = read_button_log(Path(settings.log)) if settings.log else []
    source = job.transcript.channels.get(settings.source)
    if source is None or not job.recording.available(source.id):
        raise TurnscribeError("the source has no audio")
    channels = {c.id: c for c in job.transcript.ordered_channels() if c.id != source.id}
    if not channels:
        raise TurnscribeError("there is no channel besides the source")
    result = Result()
    failures = _line_up(job, source, channels, settings.realign, result)
    job.recording.set_channels([source, *channels.values()])
    live = [number for number in channels if number not in failures]
    received = receive(
        job.recording, source.id, live, log, settings.continuous, lambda share: job.progress(0.5 + share / 2)
    )
    found = received.channels | {n: projection.Reception(source.id, why) for n, why in failures.items()}
    result.properties = [
        projection.keep_setup(projection.Setup(source.id, settings.log, settings.continuous)),
        *(projection.keep_reception(number, reception) for number, reception in found.items()),
    ]
    notes = received.notes + [
        f"{_name(channels[number])} carries speech while the log has the button off: is it continuous?"
        for number in received.ungated
    ]
    keyed = {n: each for n, each in received.channels.items() if n not in settings.continuous}
    steady = [_name(channels[n]) for n, each in keyed.items() if not each.dropouts]
    if not log and 0 < len(steady) < len(keyed):
        notes.append(
            f"No pause in transmission can be heard on {', '.join(steady)}; a button log would show any."
        )
    result.report = " ".join(
        [
            f"Projected onto {len(live)} of {len(channels)} channels.",
            *notes,
            *(f"{_name(channels[number])} failed: {why}." for number, why in failures.items()),
        ]
    )
    rows = [_row(channel, found[number], received.log_offset) for number, channel in channels.items()]
    result.data = {"channels": rows, "notes": notes}
    return result


def _line_up(
    job: Job, source: Channel, channels: dict[int, Channel], again: bool, result: Result
) -> dict[int, str]:
    """Moves the channels that need it, and gives the reason for each that failed."""
    done = {number for number, each in projection.receptions(job.transcript).items() if not each.failure}
    wanted = [
        number
        for number, channel in channels.items()
        if again
        or not (channel.offset or channel.skew_ppm or number in done)
        or not job.recording.available(number)
    ]
    outcomes = (
        align_channels(job.recording, source.id, wanted, lambda s: job.progress(s / 2)) if wanted else []
    )
    failures = {}
    for number, outcome in zip(wanted, outcomes, strict=True):
        if outcome.status == "failed":
            failures[number] = outcome.reason
        else:
            result.alignments.append(placed := outcome.placed(source, number))
            channels[number] = replace(channels[number], offset=placed.offset, skew_ppm=placed.skew_ppm)
    return failures


def _name(channel: Channel) -> str:
    return channel.name or Path(channel.path).stem or channel.recording


def _row(channel: Channel, reception: projection.Reception, log_offset: int | None) -> dict[str, Any]:
    failed = bool(reception.failure)
    return {
        "id": channel.id,
        "status": "failed" if failed else "aligned",
        "reason": reception.failure,
        "offset": None if failed else channel.offset / SECOND,
        "skew_ppm": None if failed else channel.skew_ppm,
        "log_offset": None if log_offset is None else log_offset / SECOND,
        "dropouts": len(reception.dropouts),
    }


ENGINE = Engine(
    "Project the annotation",
    "Lines channels up with a source, and finds where each received nothing.",
    Settings,
    run,
)
