"""Speech detection that knows whose microphone it is. docs/crosstalk.md describes it."""

from functools import partial
from typing import Literal

from .. import api
from ..api import SECOND, Annotated, Engine, Job, Meta, Result, TurnscribeError, from_seconds
from . import model_free, neural
from .listening import Listener
from .proposing import propose
from .spans import Shape

_USUAL = Shape()


def _seconds(title: str, description: str, least: float, most: float) -> Meta:
    return Meta(title=title, description=description, ge=least, le=most, extra_json_schema={"unit": "s"})


class Parameters(api.Parameters, kw_only=True):
    detector: Annotated[
        Literal["automatic", "neural", "model-free"],
        Meta(title="Detector", description="Automatic uses the neural model if it can be had."),
    ] = "automatic"
    model_folder: Annotated[
        str,
        Meta(
            title="Model folder",
            description="A folder that holds the model. Without one, the model is downloaded once.",
            extra_json_schema={"format": "folder"},
        ),
    ] = ""
    shortest_speech: Annotated[float, _seconds("Shortest speech", "Shorter sounds are dropped.", 0, 10)] = (
        _USUAL.shortest_speech / SECOND
    )
    shortest_pause: Annotated[
        float, _seconds("Shortest pause", "A shorter pause does not end a segment.", 0, 10)
    ] = _USUAL.shortest_pause / SECOND
    padding: Annotated[float, _seconds("Padding", "Added before and after the speech.", 0, 5)] = (
        _USUAL.padding / SECOND
    )
    longest_segment: Annotated[
        float,
        _seconds(
            "Longest segment", "Longer speech is split at its best pause. 0 is the profile's limit.", 0, 3600
        ),
    ] = 0.0
    faintest_background: Annotated[
        float,
        Meta(
            title="Faintest background speech",
            description="Other voices are marked down to this level, relative to the wearer's.",
            ge=-60,
            le=20,
            extra_json_schema={"unit": "dB"},
        ),
    ] = -30.0


def run(job: Job, parameters: Parameters) -> Result:
    channels = [
        channel.id
        for channel in job.transcript.ordered_channels()
        if not channel.hidden and job.recording.available(channel.id)
    ]
    if not channels:
        raise TurnscribeError("There is no audio to find speech in: every channel is hidden or has no file.")
    model, opening = _model(job, parameters)
    detect = partial(neural.speech_probability, model) if model else model_free.speech_probability
    times = (
        parameters.shortest_speech,
        parameters.shortest_pause,
        parameters.padding,
        parameters.longest_segment or job.profile.longest_segment,
    )
    listener = Listener(job.recording, channels, detect, bool(model), Shape(*map(from_seconds, times)))
    name = neural.NAME if model else model_free.NAME
    return propose(job, listener.listen(job.progress), parameters.faintest_background, name, opening)


def _model(job: Job, parameters: Parameters) -> tuple[neural.Model | None, str]:
    """The model, if one is to be used, and a sentence that says which detector runs and why."""
    if parameters.detector == "model-free":
        return None, f"The {model_free.NAME} ran, as asked."
    try:
        model = neural.load(job.models, parameters.model_folder, job.progress, job.say)
    except neural.ModelUnavailable:
        if parameters.detector == "neural":
            raise
        return None, f"The {model_free.NAME} ran, because the neural model could not be downloaded."
    return model, f"The neural detector ({neural.NAME}) ran."


ENGINE = Engine(
    "Detect speech",
    "Finds each speaker's own speech, comparing the microphones to tell it from crosstalk.",
    Parameters,
    run,
)
