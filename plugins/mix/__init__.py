"""SAFE-T's background file, and its mix with clean speech. docs/material.md describes them."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO

import numpy as np
import soundfile
import soxr

from .. import api
from ..api import SECOND, Annotated, Engine, Job, Meta, Result, Source, Span, TurnscribeError, intervals
from ..new_folder import new_folder, unused
from ..select.speech import Detector
from . import background, sound
from .recipe import Measure, Rate
from .sources import listed, opened

HEADSET, REDUCED, RECIPE, MIXED = (
    "background-headset.flac",
    "background-reduced.flac",
    "recipe.json",
    "mixed.flac",
)
_BLOCK = 2**18


def _path(title: str, description: str, kind: str) -> Meta:
    return Meta(title=title, description=description, extra_json_schema={"format": kind})


class Parameters(api.Parameters, kw_only=True):
    noise: Annotated[str, _path("Noise recordings", "To build a new background from.", "folder")] = ""
    babble: Annotated[str, _path("Speech for babble", "Heard in the headset in C and G.", "folder")] = ""
    seed: Annotated[
        int, Meta(title="Seed", description="The same seed gives the same files.", ge=0, le=10**9)
    ] = 0
    rate: Rate = 48_000
    reduced_by: Measure = "peak"
    detector: Detector = "automatic"
    recipe: Annotated[str, _path("Or rebuild a recipe", f"An earlier {RECIPE}.", "file")] = ""
    background: Annotated[str, _path("Or a finished background", "It is mixed as it is.", "file")] = ""
    mix: Annotated[bool, Meta(title="Mix it with the clean channel")] = True
    clean: Annotated[int, Meta(title="Clean channel", extra_json_schema={"format": "channel"})] = 0
    folder: Annotated[str, _path("New folder", "Left empty, one is made beside the audio.", "folder")] = ""


def run(job: Job, parameters: Parameters) -> Result:
    if sum(map(bool, (parameters.noise, parameters.recipe, parameters.background))) != 1:
        raise TurnscribeError("give just one of noise recordings, a recipe and a finished background")
    if parameters.babble and not parameters.noise:
        raise TurnscribeError("babble goes only into a new background, with noise recordings")
    if parameters.background and not parameters.mix:
        raise TurnscribeError("a finished background needs clean speech to be mixed with")
    clean, folder = job.recording.source(parameters.clean), Path(parameters.folder).expanduser()
    if not clean and (parameters.mix or not folder.is_absolute()):
        raise TurnscribeError(f"channel {parameters.clean + 1} has no audio")
    if clean:
        beside = clean.file.path.with_name(f"{clean.file.path.stem}-mix")
        folder = beside.parent / folder if parameters.folder else unused(beside)
    news: list[str] = []
    with new_folder(folder) as add:
        if parameters.background:
            assert clean
            with opened(job, _finished(parameters.background)) as (_, source):
                if source.file.tracks > 1:
                    raise TurnscribeError(f"{source.file.path.name}: a background must have one channel")
                news += _mix(job, clean, _blocks(source), source.file.rate, add(MIXED))
        else:
            reduced, rate = _build(job, parameters, folder, add, news)
            if clean and parameters.mix:
                reduced.seek(0)
                with soundfile.SoundFile(reduced.fileno(), closefd=False) as file:
                    news += _mix(job, clean, file.blocks(_BLOCK, dtype="float32"), rate, add(MIXED))
    files = [HEADSET, REDUCED, RECIPE] * (not parameters.background) + [MIXED] * parameters.mix
    report = " ".join([f"Wrote {', '.join(files)} to {folder}.", *news])
    return Result(report=report, data={"folder": str(folder), "files": files, "report": report})


def _finished(text: str) -> Path:
    path = Path(text).expanduser().absolute()
    return path / REDUCED if path.is_dir() else path


def _build(
    job: Job, parameters: Parameters, folder: Path, add: Callable[[str], IO[bytes]], news: list[str]
) -> tuple[IO[bytes], int]:
    # Each of many small files would send the meter from 0 to 100%.
    quietly = job._replace(progress=lambda _: job.progress(share))
    share = 0.0

    def progress(done: float) -> None:
        nonlocal share
        job.progress(share := done)

    if parameters.recipe:
        recipe, sources = background.kept_recipe(quietly, Path(parameters.recipe).expanduser())
    else:
        noise, babble = listed(parameters.noise), listed(parameters.babble)
        recipe, sources = background.new_recipe(
            quietly,
            noise,
            babble,
            parameters.seed,
            parameters.rate,
            parameters.detector,
            parameters.reduced_by,
        )
        news.append(f"Left out of the noise as speech: {sources.left_out / SECOND:.1f} s. {sources.found_by}")
        news += ["C and G have no babble, because no speech was given for it."] * (not babble)
    reduced = add(REDUCED)
    with _flac(add(HEADSET), recipe.rate) as first, _flac(reduced, recipe.rate) as second:
        under = background.render(recipe, sources, [first, second], progress)
    if under:
        news.append(f"Under their RMS level, which would have clipped them: {', '.join(under)}.")
    add(RECIPE).write(background.seen_from(folder, recipe, sources))
    return reduced, recipe.rate


def _flac(file: IO[bytes], rate: int) -> soundfile.SoundFile:
    return soundfile.SoundFile(file.fileno(), "w", rate, 1, "PCM_16", format="FLAC", closefd=False)


def _mix(job: Job, clean: Source, noise: Iterable[np.ndarray], rate: int, file: IO[bytes]) -> list[str]:
    silenced, clipped = job.silenced, 0
    with _flac(file, clean.file.rate) as mixed:
        for block in sound.mix_power(_blocks(clean, silenced), _at_rate(noise, rate, clean.file.rate)):
            job.progress(min(1, mixed.frames / max(1, clean.file.frames)))
            clipped += np.count_nonzero(np.abs(block) > 1)
            mixed.write(sound.as_16_bit(block))
    if clean.file.fault:
        raise TurnscribeError(clean.file.fault)
    return ["Redacted words are silenced."] * bool(silenced) + [f"Samples clipped: {clipped:,}."] * bool(
        clipped
    )


def _blocks(source: Source, silenced: Iterable[Span] = ()) -> Iterator[np.ndarray]:
    for first in range(0, source.file.frames, _BLOCK):
        last = min(first + _BLOCK, source.file.frames)
        block = source.file.read(first, last - first)[:, source.channel.track].copy()
        for start, end in intervals.crop(silenced, (source.time_of(first), source.time_of(last))):
            block[max(0, source.frame_at(start) - first - 1) : source.frame_at(end) - first + 1] = 0
        yield block


def _at_rate(blocks: Iterable[np.ndarray], old: int, new: int) -> Iterator[np.ndarray]:
    if old == new:
        yield from blocks
        return
    stream, held = soxr.ResampleStream(old, new, 1), np.zeros(0, np.float32)
    for block in blocks:
        held = np.concatenate([held, stream.resample_chunk(block)])
        while len(held) >= _BLOCK:
            yield held[:_BLOCK]
            held = held[_BLOCK:]
    held = np.concatenate([held, stream.resample_chunk(held[:0], last=True)])
    yield from (held[first : first + _BLOCK] for first in range(0, len(held), _BLOCK))


ENGINE = Engine(
    "Background noise",
    "Builds SAFE-T's 30-minute background file, and mixes it with clean speech at the reduced levels.",
    Parameters,
    run,
)
