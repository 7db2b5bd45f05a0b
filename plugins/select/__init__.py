"""Chooses clips for auditing by a corpus's recipe. docs/material.md describes it."""

from typing import Literal

from .. import api
from ..api import Annotated, Engine, Finding, Job, Meta, Result, Source, Span, TurnscribeError, intervals
from ..inspection.faults import find_faults
from . import recipes
from .speech import Detector, detect

_MOST = {"mls": 2, "safet": 6}
_NEEDS = {
    "mls": "33 s of speech within 90 s",
    "rats": "two minutes of speech",
    "safet": "three minutes of a section that has speech",
}


class Parameters(api.Parameters, kw_only=True):
    recipe: Annotated[
        Literal["mls", "cmn", "rats", "safet"],
        Meta(title="Recipe", description="Multi-language Speech, Call My Net, RATS or SAFE-T."),
    ] = "mls"
    channel: Annotated[int, Meta(title="Channel", extra_json_schema={"format": "channel"})] = 0
    speech: Annotated[
        Literal["automatic", "segments", "detector"],
        Meta(title="Speech from", description="Automatic uses the channel's segments if it has any."),
    ] = "automatic"
    detector: Detector = "automatic"
    broadcast: Annotated[
        bool, Meta(title="A broadcast (MLS)", description="Only narrowband stretches are used.")
    ] = False
    count: Annotated[
        int, Meta(title="Most clips", description="0 takes the recipe's own number.", ge=0, le=100_000)
    ] = 0


def run(job: Job, parameters: Parameters) -> Result:
    recipe, source = parameters.recipe, job.recording.source(parameters.channel)
    if not source:
        raise TurnscribeError(f"channel {parameters.channel + 1} has no audio")
    if parameters.broadcast and recipe != "mls":
        raise TurnscribeError("only the mls recipe has rules for broadcasts")
    if parameters.count and recipe == "cmn":
        raise TurnscribeError("the cmn recipe sets its own number of clips")
    if parameters.count > _MOST.get(recipe, parameters.count):
        raise TurnscribeError(f"the {recipe} recipe gives at most {_MOST[recipe]} clips")
    extent = max(0, source.time_of(0)), source.time_of(source.file.frames)
    speech, found_by = _speech(job, source, extent, parameters)
    clips = _clips(job, source, speech, extent, parameters)
    news = (
        f"Clips chosen: {len(clips):,}."
        if clips
        else f"No clip was chosen: one needs {_NEEDS[recipe]}{', all narrowband' * parameters.broadcast}."
    )
    return Result(
        findings=[
            Finding(parameters.channel, span, f"clip {number}: {clip.label}")
            for number, clip in enumerate(clips, 1)
            for span in clip.parts
        ],
        report=f"{news} Speech in all: {intervals.total(speech) / api.SECOND:.1f} s. {found_by}".strip(),
        data={"clips": clips},
    )


def _speech(job: Job, source: Source, extent: Span, parameters: Parameters) -> tuple[list[Span], str]:
    own, found_by = source.channel.id, ""
    speech = [s.span for s in job.transcript.segments if s.channel == own and s.kind == api.Kind.SPEECH]
    if parameters.speech == "detector" or (parameters.speech == "automatic" and not speech):
        # The other microphones tell this one's own speech from crosstalk.
        others = [c for c in job.transcript.ordered_channels() if not c.hidden and not parameters.broadcast]
        channels = list({channel.id: channel for channel in [*others, source.channel]}.values())
        found, found_by = detect(job, channels, parameters.detector)
        speech = found[own]
    # Redacted words are silent in the clips, so they are not speech.
    silent = intervals.gaps(speech, extent) + job.silenced
    return intervals.gaps(silent, extent), found_by


def _clips(
    job: Job, source: Source, speech: list[Span], extent: Span, parameters: Parameters
) -> list[recipes.Clip]:
    count = [parameters.count] if parameters.count else []
    if parameters.recipe == "cmn":
        return recipes.call_my_net(speech, extent)
    if parameters.recipe == "rats":
        return recipes.rats(speech, *count)
    if parameters.recipe == "safet":
        return recipes.safe_t(speech, extent, *count)
    if parameters.broadcast:
        return recipes.mls_broadcast(speech, find_faults(source, job.progress).narrowband, *count)
    return recipes.mls_call(speech, *count)


ENGINE = Engine("Clip selection", "Chooses clips for auditing, by a corpus's recipe.", Parameters, run)
