"""Writing files and showing progress, the same way in every subcommand."""

import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ...core.errors import TurnscribeError
from ...core.progress import Progress, no_progress
from ...core.transcript import Transcript
from ...formats import registry
from ...formats.base import Format
from ...storage.exchange import export


def add_output_options(parser: ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace the output if it exists")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_profile_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--profile", metavar="NAME", help="a profile or its file; by default the transcript's own"
    )


def check_output(path: Path, force: bool) -> None:
    """Call this before the work, so that a refusal costs no time."""
    if not path.parent.is_dir():
        raise TurnscribeError(f"{path.parent}: no such folder")
    if os.path.lexists(path) and not force:
        raise TurnscribeError(f"{path} already exists; add --force to replace it")


def output_format(path: Path, name: str | None, force: bool) -> Format:
    found = registry.for_output(path, name)
    check_output(path, force)
    return found


def write_transcript(
    transcript: Transcript, path: Path, format: Format, audio_folder: Path, profile: str | None = None
) -> list[str]:
    """Relative audio paths start at `audio_folder`. Prints and returns what is left out."""
    lost = export(transcript, path, format, audio_folder, profile)
    tell(path, lost)
    return lost


def printable(line: str) -> str:
    """Names and tags come from files, which may hold terminal controls."""
    return (
        line if line.isprintable() else "".join(c if c.isprintable() or c == "\u200c" else " " for c in line)
    )


def tell(path: Path, sentences: Iterable[str]) -> None:
    for sentence in sentences:
        print(f"{path}: {sentence}", file=sys.stderr)


@contextmanager
def meter(work: str) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield no_progress
        return
    shown = ""

    def show(share: float) -> None:
        nonlocal shown
        if (line := f"{work} {share:4.0%}") != shown:
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
            shown = line

    try:
        yield show
    finally:
        print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)
