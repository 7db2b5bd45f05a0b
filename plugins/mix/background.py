"""Builds the background file from a new recipe, or rebuilds it from one that was kept."""

import hashlib
import os
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
import soundfile

from ..api import SECOND, Job, Progress, TurnscribeError, replace
from ..select.speech import Detector
from . import sound
from .recipe import LOUD, SECTIONS, SILENCE, Deck, Ingredient, Measure, Recipe, checksum, draw, read_recipe
from .sources import Sources


def new_recipe(
    job: Job,
    noise: list[Path],
    babble: list[Path],
    seed: int,
    rate: int,
    detector: Detector,
    measure: Measure,
) -> tuple[Recipe, Sources]:
    sources, count = Sources(job, noise + babble, detector), len(noise)
    noises = Deck(
        range(count), cache(sources.without_speech), f"noise {seed}", "the noise is all speech, or too short"
    )
    voices = Deck(
        range(count, len(sources.paths)), cache(sources.whole), f"babble {seed}", "the babble is too short"
    )
    sections = draw(noises, voices if babble else None)
    # The recipe names only what it uses, so that the rest of the collection may change.
    layers = [layer for section in sections for layer in (section.noise, *section.babble)]
    numbers: dict[int, int] = {}
    for layer in layers:
        layer[:] = [replace(p, source=numbers.setdefault(p.source, len(numbers))) for p in layer]
    sources.paths = [sources.paths[number] for number in numbers]
    ingredients = [Ingredient(str(path), checksum(path)) for path in sources.paths]
    return Recipe(1, seed, rate, measure, ingredients, sections), sources


def kept_recipe(job: Job, path: Path) -> tuple[Recipe, Sources]:
    if not path.is_file():
        raise TurnscribeError(f"{path}: no such file")
    recipe, paths = read_recipe(path), []
    for ingredient in recipe.sources:
        file = path.resolve().parent / ingredient.path
        if not os.path.isfile(file):  # noqa: PTH113
            raise TurnscribeError(f"{path}: its source {ingredient.path} is missing")
        if checksum(file) != ingredient.sha256:
            raise TurnscribeError(f"{path}: its source {ingredient.path} has changed")
        job.progress(0)
        paths.append(file.resolve())
    return recipe, Sources(job, paths)


def seen_from(folder: Path, recipe: Recipe, sources: Sources) -> bytes:
    """The recipe as a file in that folder."""
    for ingredient, path in zip(recipe.sources, sources.paths, strict=True):
        same_drive = path.drive == folder.resolve().drive
        ingredient.path = Path(os.path.relpath(path, folder.resolve()) if same_drive else path).as_posix()
    return msgspec.json.format(msgspec.json.encode(recipe), indent=1)


def render(
    recipe: Recipe, sources: Sources, files: list[soundfile.SoundFile], progress: Progress
) -> list[str]:
    """Writes the headset's file and the reduced one. Returns the sections that fall short of their level."""
    rate, digest, under = recipe.rate, hashlib.sha256(), []
    for file in files:
        file.write(np.zeros(SILENCE * rate // SECOND, np.int16))
    for done, section in enumerate(recipe.sections):
        progress(done / len(SECTIONS))
        noise, loud = sources.joined(section.noise, rate), section.name in LOUD
        if not (peak := sound.peak(noise)):
            raise TurnscribeError(f"the noise that was drawn for section {section.name} is silent")
        heard = noise
        if section.babble:
            babble = np.zeros_like(noise)
            for layer in section.babble:
                babble += sources.joined(layer, rate)
            if not babble.any():
                raise TurnscribeError(f"the babble that was drawn for section {section.name} is silent")
            heard = sound.with_babble(noise, babble)
        level = sound.max_rms(noise, rate) if recipe.reduced_by == "rms" else peak
        reduced = sound.at_level(noise, level, sound.REDUCED[loud])
        if sound.peak(reduced) > 1:
            reduced = sound.at_level(noise, peak, 0)
            under.append(section.name)
        headset = sound.at_level(heard, sound.peak(heard), sound.PEAKS[loud])
        for file, samples in zip(files, map(sound.as_16_bit, (headset, reduced)), strict=True):
            file.write(samples)
            digest.update(samples.data)
    if recipe.samples_sha256 not in ("", digest.hexdigest()):
        raise TurnscribeError(
            "the rebuilt sound differs from the original: the recipe was edited, or another "
            "version of a decoder or of the resampler made it"
        )
    recipe.samples_sha256 = digest.hexdigest()
    return under
