"""What a background file is made of, down to the sample, and how that is drawn at random."""

import hashlib
import json
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

import msgspec

from ..api import SECOND, Annotated, Meta, Span, Time, TurnscribeError

SECTION: Time = 300 * SECOND
SILENCE: Time = 120 * SECOND
"""At the start of AB."""
SECTIONS = ("AB", "C", "D", "E", "F", "G")
LOUD, WITH_BABBLE = ("C", "E", "G"), ("C", "G")
VOICES = 6
"""How many streams of speech are laid over one another to make babble."""
LARGEST = 20_000_000
Rate = Annotated[int, Meta(title="Sample rate", ge=8000, le=96_000, extra_json_schema={"unit": "Hz"})]
Measure = Annotated[
    Literal["peak", "rms"],
    Meta(
        title="Reduced levels by",
        description="What is set to -36 and -12 dBFS: the peak or the greatest RMS.",
    ),
]
_Count = Annotated[int, Meta(ge=0, le=10**12)]


class Piece(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Microseconds of one of the recipe's sources."""

    source: _Count
    start: _Count
    end: _Count


class Ingredient(msgspec.Struct, forbid_unknown_fields=True):
    path: str
    """From the recipe's folder."""
    sha256: str


class Section(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    noise: list[Piece]
    babble: Annotated[list[list[Piece]], Meta(max_length=VOICES)]


class Recipe(msgspec.Struct, forbid_unknown_fields=True):
    version: Literal[1]
    seed: int
    rate: Rate
    reduced_by: Measure
    sources: list[Ingredient]
    sections: list[Section]
    samples_sha256: str = ""
    """Of the two files that it gives, to prove a rebuild."""


def noise_length(section: str) -> Time:
    return SECTION - SILENCE * (section == "AB")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_recipe(path: Path) -> Recipe:
    with path.open("rb") as file:
        data = file.read(LARGEST + 1)
    if len(data) > LARGEST:
        raise TurnscribeError(f"{path}: a recipe can be at most {LARGEST // 10**6} MB")
    try:
        recipe = msgspec.json.decode(data.decode(json.detect_encoding(data)), type=Recipe)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise TurnscribeError(f"{path}: this is not a background recipe: {error}") from None
    if tuple(section.name for section in recipe.sections) != SECTIONS:
        raise TurnscribeError(f"{path}: the sections must be {', '.join(SECTIONS)}")
    for section in recipe.sections:
        for layer in (section.noise, *section.babble):
            sound = all(piece.start < piece.end and piece.source < len(recipe.sources) for piece in layer)
            if not sound or sum(piece.end - piece.start for piece in layer) != noise_length(section.name):
                raise TurnscribeError(f"{path}: the pieces of section {section.name} do not fill it")
    return recipe


class Deck:
    """Deals recordings in a random order, and repeats none until all have been used."""

    def __init__(self, sources: range, usable: Callable[[int], list[Span]], seed: str, lack: str) -> None:
        self._sources, self._usable, self._lack = sources, usable, lack
        self._random = random.Random(seed)
        self._pieces = self._deal()

    def fill(self, length: Time, staggered: bool = False) -> list[Piece]:
        """With `staggered` it begins anywhere in a recording, so that layers of one recording differ."""
        pieces: list[Piece] = []
        while length:
            source, (start, end) = next(self._pieces)
            spare = end - start - (1 if staggered and not pieces else length)
            start += self._random.randrange(spare + 1) if spare > 0 else 0
            pieces.append(Piece(source, start, min(end, start + length)))
            length -= pieces[-1].end - start
        return pieces

    def _deal(self) -> Iterator[tuple[int, Span]]:
        while True:
            for source in self._random.sample(self._sources, len(self._sources)):
                yield from ((source, span) for span in self._usable(source))
            if not any(map(self._usable, self._sources)):
                raise TurnscribeError(self._lack)


def draw(noise: Deck, babble: Deck | None) -> list[Section]:
    return [
        Section(
            name,
            noise.fill(noise_length(name)),
            [babble.fill(SECTION, True) for _ in range(VOICES)] if babble and name in WITH_BABBLE else [],
        )
        for name in SECTIONS
    ]
