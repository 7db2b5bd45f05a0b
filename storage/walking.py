"""Finds the transcripts in a folder."""

import os
from collections.abc import Callable
from pathlib import Path

from ..core.errors import TurnscribeError
from ..formats import registry
from ..formats.base import Feature
from .dictionaries import CONTRACTIONS, WORD_LIST
from .exchange import source_at

# All sorts of files have these, so only the content can tell a transcript.
COMMON_SUFFIXES = (".txt", ".tsv", ".tab", ".json", ".jsonl")


def transcripts_in(folder: Path, problem: Callable[[str], object], deep: bool = True) -> list[Path]:
    """Files that can hold words, never hidden ones. `problem` is told of a folder that cannot be listed."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=lambda e: problem(f"{e.filename}: {e.strerror}")):
        folders[:] = sorted(name for name in folders if deep and not name.startswith("."))
        found += filter(is_transcript, (Path(parent, name) for name in sorted(names)))
    return found


def is_transcript(path: Path) -> bool:
    """By its suffix where that tells, so that a damaged transcript is reported and a README is not."""
    if path.name.startswith(".") or path.name in (WORD_LIST, CONTRACTIONS) or not os.path.isfile(path):  # noqa: PTH113
        return False
    name = path.name.lower().removesuffix(".gz")
    if name == "text":
        return path.with_name("utt2spk").is_file()
    if not name.endswith(COMMON_SUFFIXES):
        found = registry.for_suffix(name)
        return bool(found and found.parse and Feature.TEXT in found.features)
    try:
        source = source_at(path)
        return any(Feature.TEXT in f.features and f.recognise(source) for f in registry.all_formats())
    except (TurnscribeError, OSError):
        return True
