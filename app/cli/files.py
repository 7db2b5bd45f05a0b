"""Writing transcripts, the same way in every subcommand."""

import os
import sys
from argparse import ArgumentParser
from pathlib import Path

from ...core.errors import TurnscribeError
from ...core.transcript import Transcript
from ...formats import registry
from ...formats.base import Format
from ...formats.losses import losses
from ...storage.exchange import export


def add_output_options(parser: ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace the output if it exists")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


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


def write_transcript(transcript: Transcript, path: Path, format: Format, audio_folder: Path) -> list[str]:
    """Relative audio paths start at `audio_folder`. Prints and returns what the format cannot carry."""
    lost = losses(transcript, format)
    export(transcript, path, format, audio_folder)
    for sentence in lost:
        print(f"{path}: {sentence}", file=sys.stderr)
    return lost
