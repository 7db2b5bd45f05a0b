"""The `turnscribe` command: the editor, or a subcommand. Imports only what the given arguments need."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from ...core.errors import TurnscribeError

# Each but `demo` and `sad` is a module of this package with `add_arguments(parser)` and `run(args) -> int`.
COMMANDS = {
    "demo": "open the editor on a copy of the bundled sample",
    "convert": "write a transcript in another format",
    "check": "find breaches of a profile's conventions",
    "names": "list names and acronyms across transcripts, and unify their spellings",
    "stats": "show speech, overlap, progress and working time",
    "release": "write a checked package of transcripts and audio",
    "sad": "find the speech on each microphone, and tell it from crosstalk",
    "run": "run an engine",
    "score": "score a system against a reference, as NIST's tools do",
    "compare": "list the differences between versions, and measure their agreement",
    "pool": "list the spans where most systems contradict a reference",
    "inspect": "find dead channels, clipping, dropouts and narrowband stretches",
    "align": "find each channel's offset and clock skew against a source",
    "project": "carry a source's annotation onto degraded channels",
    "sides": "line up the sides of a call, and write them as one file",
    "simulate": "make degraded radio channels from clean audio, with known truth",
    "select": "choose clips for auditing, by a corpus's recipe",
    "mix": "build a background noise file, and mix it with speech",
    "keywords": "propose keywords from transcripts, and clean up their text",
    "audit": "export the results of an audit",
    "team": "hand out work and report on it",
    "draft": "have a recogniser draft each segment's text",
    "words": "find when each typed word was said",
    "speakers": "find who speaks when, doubtful labels, and shared speakers",
    "batch": "run a command over a folder or a manifest, here or on a cluster",
    "cut": "write a stretch of audio, a mix, or each segment's audio",
    "desktop": "add Turnscribe to the applications menu, and open .scribe files with it",
}
BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise TurnscribeError(f"{message} (see {self.prog} --help)")


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A console that lacks a letter must not stop the command.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        if sys.stdout:
            sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes again on exit, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except TurnscribeError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    print("turnscribe:", " ".join(message.splitlines()), file=sys.stderr)
    return BAD_INPUT


def _dispatch(words: list[str]) -> int:
    try:
        return _subcommand(words[0], words[1:]) if words and words[0] in COMMANDS else _editor(words)
    except SystemExit as stop:
        # How argparse ends after printing its help.
        if stop.code:
            raise
        return 0


def _subcommand(name: str, words: list[str]) -> int:
    parser = Parser(
        prog=f"turnscribe {name}", description=f"{COMMANDS[name][0].upper()}{COMMANDS[name][1:]}."
    )
    if name == "demo":
        from .demo import copy_demo

        parser.parse_args(words)
        return _open(copy_demo())
    from ...storage.inputs import noting_inputs

    with noting_inputs():
        if name == "sad":
            from .run import run_engine

            return run_engine(name, words, parser.prog)
        module = import_module(f".{name}", __package__)
        module.add_arguments(parser)
        return module.run(parser.parse_args(words))


def _editor(words: list[str]) -> int:
    parser = Parser(
        prog="turnscribe",
        usage="%(prog)s [FILE ...]\n       %(prog)s COMMAND ...",
        description="Segment and transcribe multi-channel speech.",
        epilog="commands:\n" + "\n".join(f"  {name:<12}{summary}" for name, summary in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="audio and transcripts to open in the editor"
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    # A mistyped command is a better thing to report than the options that follow it.
    if words and not words[0].startswith("-"):
        _existing(words[0], or_command=True)
    args = parser.parse_args(words)
    if args.version:
        from importlib.metadata import version

        print("turnscribe", version("turnscribe"))
        return 0
    return _open([_existing(word) for word in args.files])


def _existing(word: str, or_command: bool = False) -> Path:
    path = Path(word)
    if word and path.exists():
        return path
    if or_command and word.isalpha():
        from difflib import get_close_matches

        close = get_close_matches(word.lower(), COMMANDS, 1)
        hint = f"did you mean {close[0]}?" if close else "see turnscribe --help"
        raise TurnscribeError(f"{word}: no such file or command; {hint}")
    raise TurnscribeError(f"{word}: no such file")


def _open(paths: list[Path]) -> int:
    from ..start import run_editor

    return run_editor(paths)
