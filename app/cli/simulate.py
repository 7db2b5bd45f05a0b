"""`turnscribe simulate SOURCE -o DIR`: simulated radio channels, their button log and the truth."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.errors import TurnscribeError
from ..bare_audio import channels_of, run_on
from .files import meter


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", type=Path, metavar="SOURCE", help="clean audio")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    add("--channel", type=int, metavar="N", help="which of the source's channels, counted from 1")
    add("--presets", default="ABCDEFGH", metavar="LETTERS", help="by default all, from A to H")
    add("--extra-noise", type=float, default=0.0, metavar="DB", help="lowers each signal-to-noise ratio")
    add("--seed", type=int, default=0, metavar="N", help="the same seed gives the same files")
    add("--json", action="store_true", help="print the truth as JSON")


def run(args: Namespace) -> int:
    with meter("simulating") as progress:
        channels = channels_of([args.source], progress)
        if args.channel is None and len(channels) > 1:
            raise TurnscribeError(f"{args.source} has {len(channels)} channels; choose one with --channel")
        settings = {name: getattr(args, name) for name in ("presets", "extra_noise", "seed")}
        settings |= {
            "source": 0 if args.channel is None else args.channel - 1,
            "folder": str(args.output.absolute()),
        }
        result = run_on("simulate", channels, settings, progress)
    print(json.dumps(result.data) if args.json else result.report)
    return 0
