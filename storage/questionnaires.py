"""Finds questionnaires: the shipped ones, the user's own, those beside the clips, and any file named."""

import tomllib
from pathlib import Path

import msgspec

from ..core.errors import TurnscribeError
from ..core.questionnaire import Questionnaire
from ..formats.errors import FormatError
from ..formats.source import Source
from ..resources import RESOURCES
from .folders import config_folder
from .inputs import inputs

LARGEST = 1_000_000


def questionnaire_files(beside: Path | None = None) -> dict[str, Path]:
    """By name. A `questionnaires` folder among the clips comes before the user's and ours."""
    folders = [RESOURCES, config_folder(), *([beside] if beside else [])]
    return {
        file.stem.lower(): file
        for folder in folders
        for file in sorted(folder.glob("questionnaires/[!.]*.toml"))
    }


def load_questionnaire(name: str, beside: Path | None = None) -> Questionnaire:
    """`name` is a questionnaire's name or the path of its file."""
    known = questionnaire_files(beside)
    path = known.get(name.lower(), Path(name))
    if not path.is_file():
        raise TurnscribeError(f"There is no questionnaire called {name}. There are {', '.join(known)}.")
    inputs().add([path])
    if path.stat().st_size > LARGEST:
        raise FormatError("a questionnaire can be at most 1 MB", file=str(path))
    try:
        fields = tomllib.loads(Source(path.read_bytes()).text)
        return msgspec.convert(fields | {"name": path.stem.lower()}, Questionnaire)
    except (ValueError, msgspec.ValidationError, TurnscribeError, RecursionError) as error:
        raise FormatError(str(error), file=str(path)) from None
