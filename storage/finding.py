"""Finding the audio file that a transcript names, wherever and however it named it."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import ClassVar

from ..audio.files import is_audio
from ..formats.shared.channels import AUDIO_SUFFIXES, recording_name

_AUDIO_FOLDERS = {"audio", "wav", "wavs", "flac", "sph", "media", "sound", "speech", "recordings"}


def file_name(hint: str) -> str:
    """The last part of a path written on any system."""
    return PureWindowsPath(hint.strip()).name


def stem(hint: str) -> str:
    """Only an audio extension goes: the dot in `call.agent` is part of the name."""
    return recording_name(file_name(hint))


def fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _keys(name: str) -> tuple[str, ...]:
    """Ever looser spellings of a file name."""
    bare = stem(re.sub(r" ?\(1\)(?=(\.\w+)?$)", "", name))
    return name, fold(name), fold(stem(name)), fold(bare)


class Names:
    """Files, to be looked up by what a transcript calls them."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._files: dict[tuple[int, str], list[Path]] = {}
        for file in files:
            for level, key in enumerate(_keys(file.name)):
                self._files.setdefault((level, key), []).append(file)

    def matching(self, hint: str) -> list[Path]:
        """Best first. Of files with one name, the one whose folder the hint names comes first."""
        name, folder = file_name(hint), fold(PureWindowsPath(hint).parent.name)
        found: list[Path] = []
        for level_and_key in enumerate(_keys(name) if name else ()):
            files = self._files.get(level_and_key, [])
            found += sorted(files, key=lambda file: fold(file.parent.name) != folder)
        return list(dict.fromkeys(found))


class Listings:
    """What folders hold. Each is listed once."""

    def __init__(self) -> None:
        self.names = cache(lambda folder: Names(sorted(_entries(folder), key=_preference)))
        self.audio_folders = cache(
            lambda parent: sorted(each for each in _entries(parent) if each.name.casefold() in _AUDIO_FOLDERS)
        )


@contextmanager
def sharing_listings() -> Iterator[None]:
    """For work on many files, where listing a corpus's folder for each would take quadratic time."""
    before, Finder.shared = Finder.shared, Finder.shared or Listings()
    try:
        yield
    finally:
        Finder.shared = before


class Finder:
    """Looks for audio from a transcript's folder. Lists each folder once, however many channels ask."""

    shared: ClassVar[Listings | None] = None

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._listings = self.shared or Listings()

    def find(self, hint: str) -> Path | None:
        if not file_name(hint) or "\0" in hint:
            return None
        named = Path(hint.replace("\\", "/"))
        for folder in self._folders(named):
            # Where the file is as named, a folder of a whole corpus need not be listed.
            if _is_audio(folder / named.name):
                return folder / named.name
            if file := self.find_in(folder, hint):
                return file
        return None

    def find_in(self, folder: Path, hint: str) -> Path | None:
        return next(filter(_is_audio, self._listings.names(folder).matching(hint)), None)

    def _folders(self, named: Path) -> Iterator[Path]:
        absolute = named.is_absolute() or bool(PureWindowsPath(named).drive)
        parts = [part for part in named.parent.parts[absolute:] if part != ".."][-16:]
        if not absolute:
            yield Path(os.path.normpath(self.folder / named.parent))
        # Before an absolute path, so that a copied project uses its own copy of the audio.
        yield from (self.folder.joinpath(*parts[n:]) for n in range(len(parts) + 1))
        if named.is_absolute():
            yield named.parent
        if parts:  # The transcript has moved to another depth and the audio has not.
            yield from (parent.joinpath(*parts) for parent in self.folder.parents)
        for parent in (self.folder, *self.folder.parents[:2]):
            for folder in self._listings.audio_folders(parent):
                yield from (folder / self.folder.name, folder)


def _entries(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except OSError:
        return []


def _preference(file: Path) -> tuple[int, str]:
    suffix = file.suffix.lower()
    return AUDIO_SUFFIXES.index(suffix) if suffix in AUDIO_SUFFIXES else len(AUDIO_SUFFIXES), file.name


def _is_audio(file: Path) -> bool:
    return exists(file) and is_audio(file)


def exists(file: Path) -> bool:
    """False also for a path that is too long or leads through a folder that may not be entered."""
    return os.path.isfile(file)  # noqa: PTH113
