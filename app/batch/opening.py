"""The files that show a job's result in the editor."""

from pathlib import Path

from ...audio.files import is_audio
from .planning import Plan
from .values import NOTHING, Outcome


def ways_to_open(outcome: Outcome, plan: Plan) -> list[list[Path]]:
    """Each is a transcript with its audio, or audio alone. A job that wrote none shows its inputs."""
    inputs = [Path(path) for path in outcome.job.inputs if path != NOTHING and Path(path).exists()]
    audio, output = list(filter(is_audio, inputs)), Path(outcome.output)
    written = [path for path in inputs if path not in audio]
    if not outcome.output or plan.writes == "report":
        return [[*audio, path] for path in written] or [audio] * bool(audio)
    if plan.writes == "audio":
        return [[output]]
    if plan.recipe.writes == "transcript":
        return [[*audio, output]]
    files = sorted(path for path in output.glob("[!.]*"))
    if plan.request.command == "project":
        # Each table is named after its channel's audio.
        return [[*(each for each in audio[1:] if each.stem == path.stem), path] for path in files]
    return [[path] for path in files if is_audio(path)]
