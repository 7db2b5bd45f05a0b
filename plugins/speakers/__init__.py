"""Suggestions from the sound of voices. docs/speakers.md describes them."""

from pathlib import Path
from typing import Literal

from .. import api
from ..api import Annotated, Engine, Job, Meta, Result, TurnscribeError
from ..sad import neural
from . import encoder, sharing, turns, verifying, weights


def _about(title: str, description: str, format: str) -> Meta:
    return Meta(title=title, description=description, extra_json_schema={"format": format})


class Parameters(api.Parameters, kw_only=True):
    task: Annotated[
        Literal["find", "verify", "shared", "install"],
        Meta(title="Task", description="Find speakers, verify labels, compare a folder, or get the model."),
    ] = "find"
    channel: Annotated[int, _about("Channel", "The channel on which to find speakers.", "channel")] = 0
    count: Annotated[
        int, Meta(title="Speakers (0 if unknown)", description="How many people speak.", ge=0, le=50)
    ] = 0
    folder: Annotated[str, _about("Recordings", "The folder to compare.", "folder")] = ""
    model: Annotated[
        str,
        _about("Voice model", "An ONNX model, or Resemblyzer's wheel. Empty for the installed one.", "file"),
    ] = ""
    alike: Annotated[
        float,
        Meta(
            title="Likeness (0 for the usual)",
            description="The cosine above which two voices count as one. Higher tells more voices apart.",
            ge=0,
            le=1,
        ),
    ] = 0.0
    model_folder: Annotated[
        str,
        _about("Speech model folder", "Without one, the speech model (6 MB) is downloaded once.", "folder"),
    ] = ""


def run(job: Job, parameters: Parameters) -> Result:
    if parameters.task == "install":
        weights.install(job.models, job.progress)
        return Result(report="The voice model is ready.")
    voices = encoder.load(job.models, parameters.model)
    voices = voices._replace(alike=parameters.alike or voices.alike)
    if parameters.task == "verify":
        return verifying.verify(job, voices)
    model = neural.load(job.models, parameters.model_folder, job.progress, job.say)
    if parameters.task == "find":
        return turns.find(job, voices, model, parameters.channel, parameters.count)
    if not parameters.folder:
        raise TurnscribeError("no folder of recordings is named.")
    return sharing.share(job, voices, model, Path(parameters.folder).expanduser().absolute())


ENGINE = Engine(
    "Tell voices apart",
    "Finds who speaks when, segments that do not sound like their speaker, or recordings that share one.",
    Parameters,
    run,
)
