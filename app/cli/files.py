"""Writing files and showing progress, the same way in every subcommand."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ...core.errors import TurnscribeError
from ...core.progress import Progress, no_progress
from ...core.transcript import Transcript
from ...formats import registry
from ...formats.base import Format
from ...storage.exchange import export, replaced_by
from ...storage.inputs import inputs


def add_output_options(parser: ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace the output if it exists")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_profile_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--profile", metavar="NAME", help="a profile or its file; by default the transcript's own"
    )


def check_output(path: Path, args: Namespace, more: Iterable[Path | str] = ()) -> None:
    """Call this before the work, so that a refusal costs no time.

    Every other `Path` in `args` is taken for an input. `more` are those that it does not hold as one.
    """
    if not path.parent.is_dir():
        raise TurnscribeError(f"{path.parent}: no such folder")
    given = (value for name, value in vars(args).items() if name not in ("output", "html"))
    named = (each for value in given for each in (value if isinstance(value, list) else [value]))
    inputs().add([*more, *(each for each in named if isinstance(each, Path))])
    check_not_input(path)
    if os.path.lexists(path) and not getattr(args, "force", False):
        advice = "add --force to replace it" if "force" in args else "give another name"
        raise TurnscribeError(f"{path} already exists; {advice}")


def check_not_input(path: Path) -> None:
    """Call this after reading, which brings in files that nobody named, such as a transcript's audio."""
    for file in replaced_by(path):
        inputs().check(file)


def output_format(args: Namespace, more: Iterable[Path | str] = ()) -> Format:
    found = registry.for_output(args.output, args.to)
    check_output(args.output, args, more)
    return found


def write_transcript(
    transcript: Transcript, path: Path, format: Format, audio_folder: Path, profile: str | None = None
) -> list[str]:
    """Relative audio paths start at `audio_folder`. Prints and returns what is left out."""
    inputs().add(audio_folder / channel.path for channel in transcript.channels.values() if channel.path)
    check_not_input(path)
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


def say(text: str) -> None:
    """What an engine is busy with. On a terminal it takes the place of the meter, which goes on below."""
    if text:
        print(f"\r{text:<30}" if sys.stderr.isatty() else text, file=sys.stderr, flush=True)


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
