"""Finds profiles: the shipped ones, the user's own, and any file that is named."""

import tomllib
from functools import lru_cache
from pathlib import Path

import msgspec

from ..core.errors import TurnscribeError
from ..core.profile import Profile
from ..core.transcript import Transcript
from ..formats.source import Source
from ..resources import RESOURCES
from .folders import config_folder
from .inputs import inputs

PROPERTY = "profile"
"""The transcript's property that names its profile."""
DEFAULT = "ctr"
LARGEST = 1_000_000


class ProfileError(TurnscribeError):
    pass


def own_profiles() -> Path:
    return config_folder() / "profiles"


def profile_files(beside: Path | None = None) -> dict[str, Path]:
    """By name. A project's `profiles` folder, beside its transcripts, comes before the user's and ours."""
    folders = [RESOURCES / "profiles", own_profiles(), *([beside / "profiles"] if beside else [])]
    return {file.stem.lower(): file for folder in folders for file in sorted(folder.glob("*.toml"))}


def profile_path(name: str, beside: Path | None = None) -> Path:
    """`name` is a profile's name or the path of its file."""
    known = profile_files(beside)
    if path := known.get(name.lower()) or (Path(name) if Path(name).is_file() else None):
        return path
    raise ProfileError(f"There is no profile called {name}. The profiles are {', '.join(sorted(known))}.")


def load_profile(name: str, beside: Path | None = None) -> Profile:
    path = profile_path(name, beside)
    inputs().add([path])
    if path.stat().st_size > LARGEST:
        raise ProfileError(f"{path}: a profile can be at most 1 MB")
    try:
        return _parsed(Source(path.read_bytes(), str(path)).text)
    except (ValueError, msgspec.ValidationError, TurnscribeError, RecursionError) as error:
        raise ProfileError(f"{path}: {error}") from error


@lru_cache(32)
def _parsed(text: str) -> Profile:
    """Redaction consults every profile, for each file of a corpus."""
    return msgspec.convert(tomllib.loads(text), Profile)


def profile_of(transcript: Transcript, beside: Path | None = None, name: str | None = None) -> Profile:
    """The named profile, or else the transcript's own, or else the default."""
    return load_profile(name or transcript.value_of(PROPERTY, DEFAULT), beside)
