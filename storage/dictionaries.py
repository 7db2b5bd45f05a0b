"""Finds Hunspell dictionaries, and a project's lists of words and contractions."""

import gc
import re
import threading
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..core.contractions import Contractions
from ..core.errors import TurnscribeError
from ..core.giving_way import give_way
from ..core.spelling import Dictionary, Speller, script_of
from ..formats.source import Source
from ..resources import RESOURCES
from .atomic import cause, write_atomically
from .folders import config_folder

WORD_LIST, CONTRACTIONS = "wordlist.txt", "contractions.txt"
LARGEST_LIST = 10_000_000
_SYSTEM = (
    "/usr/share/hunspell",
    "/usr/local/share/hunspell",
    "/usr/share/myspell",
    "/usr/share/myspell/dicts",
    "/Library/Spelling",
    "~/Library/Spelling",
)
_loading = threading.Lock()


class DictionaryError(TurnscribeError):
    pass


def load_speller(name: str, folder: Path) -> Speller:
    """`name` is a dictionary's name or path; `folder` holds the transcripts and their word list."""
    path = _find(name, folder)
    with _loading:
        dictionary, script = _read(path)
    return Speller(dictionary, script, project_words(folder))


def project_words(folder: Path) -> list[str]:
    return _words(_read_list(folder / WORD_LIST))


def add_word(word: str, folder: Path) -> None:
    """Reads the list afresh, so that what colleagues have added meanwhile stays."""
    path = folder / WORD_LIST
    text = _read_list(path)
    if word not in _words(text):
        write_atomically(path, "\n".join([*text.splitlines(), word, ""]).encode())


def load_contractions(folder: Path) -> Contractions:
    path = folder / CONTRACTIONS if (folder / CONTRACTIONS).exists() else RESOURCES / CONTRACTIONS
    text = _read_list(path)
    try:
        return Contractions(text)
    except TurnscribeError as error:
        raise DictionaryError(f"{path}, {error}") from error


def _words(text: str) -> list[str]:
    return re.findall(r'[^\s,;"]+', re.sub("#.*", "", text))


def _read_list(path: Path) -> str:
    """The text of a list that people edit by hand; empty when there is none."""
    try:
        if path.stat().st_size > LARGEST_LIST:
            raise TurnscribeError("a list can be at most 10 MB")
        return Source(path.read_bytes(), str(path)).text
    except FileNotFoundError:
        return ""
    except (OSError, TurnscribeError) as error:
        raise DictionaryError(f"{path}: {cause(error) if isinstance(error, OSError) else error}") from error


def _find(name: str, folder: Path) -> Path:
    """The path of the dictionary's two files, less `.aff` and `.dic`."""
    from spylls.hunspell import data

    stem, own = name.removesuffix(".dic").removesuffix(".aff"), config_folder() / "dictionaries"
    bundled = sorted(Path(data.__file__).parent.iterdir())
    for place in (folder / "dictionaries", folder, own, *map(Path, _SYSTEM), *bundled):
        path = place.expanduser() / stem
        if Path(f"{path}.aff").is_file() and Path(f"{path}.dic").is_file():
            return path.resolve()
    raise DictionaryError(
        f"There is no dictionary called {name}, so spelling is not checked. "
        f"Put {stem}.aff and {stem}.dic in {folder / 'dictionaries'} or {own}."
    )


class _Candidates(list[object]):
    """The library takes up to a second over these for one suggestion, and has no other place to pause."""

    def __iter__(self) -> Iterator[object]:
        for at in range(0, len(self), 50):
            give_way()
            yield from self[at : at + 50]


@lru_cache(maxsize=4)
def _read(path: Path) -> tuple[Dictionary, str]:
    from spylls import hunspell

    try:
        dictionary = hunspell.Dictionary.from_files(str(path))
    except Exception as error:  # The library has no error class of its own.
        raise DictionaryError(f"{path}.dic is not a Hunspell dictionary that can be read: {error}") from error
    suggester: Any = dictionary.suggester
    suggester.words_for_ngram = _Candidates(suggester.words_for_ngram)
    # Its many objects live on, and walking them would stall the window at every garbage collection.
    gc.freeze()
    scripts = Counter(script_of(word.stem[-1]) for word in dictionary.dic.words[::20] if word.stem)
    return dictionary, max(scripts, key=scripts.__getitem__, default="LATIN")
