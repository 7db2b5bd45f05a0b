"""`turnscribe mix [CLEAN] --noise DIR -o DIR`: SAFE-T's background file, and its mix with clean speech."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.errors import TurnscribeError
from ..bare_audio import channels_of, run_on
from .files import meter


def add_arguments(parser: ArgumentParser) -> None:
    add, one_of = parser.add_argument, parser.add_mutually_exclusive_group(required=True).add_argument
    several = {"type": Path, "nargs": "+", "default": [], "metavar": "PATH"}
    add("clean", type=Path, nargs="?", metavar="CLEAN", help="speech to mix with the reduced background")
    one_of("--noise", **several, help="recordings or folders to build a new background from")
    one_of("--recipe", type=Path, metavar="FILE", help="rebuild the background of this recipe.json")
    one_of("--background", type=Path, metavar="PATH", help="an earlier DIR, or a file to mix as it is")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    add("--babble", **several, help="speech from which to make the babble of sections C and G")
    add("--seed", type=int, default=0, metavar="N", help="the same seed gives the same files")
    add("--rate", type=int, default=48_000, metavar="HZ", help="of a new background (default 48000)")
    add("--reduced-by", choices=("peak", "rms"), default="peak", help="what is set to -36 and -12 dBFS")
    add(
        "--detector",
        choices=("automatic", "neural", "model-free"),
        default="automatic",
        help="finds speech to leave out of the noise",
    )
    add("--channel", type=int, metavar="N", help="which of CLEAN's channels, counted from 1")
    add("--json", action="store_true", help="print the result as JSON")


def run(args: Namespace) -> int:
    with meter("mixing") as progress:
        channels = channels_of([args.clean] if args.clean else [], progress)
        if args.channel is None and len(channels) > 1:
            raise TurnscribeError(f"{args.clean} has {len(channels)} channels; choose one with --channel")
        paths = {
            "noise": args.noise,
            "babble": args.babble,
            "recipe": [args.recipe],
            "background": [args.background],
            "folder": [args.output],
        }
        settings = {name: getattr(args, name) for name in ("seed", "rate", "detector", "reduced_by")}
        settings |= {name: "\n".join(str(p.absolute()) for p in own if p) for name, own in paths.items()}
        settings |= {"mix": bool(channels), "clean": 0 if args.channel is None else args.channel - 1}
        result = run_on("mix", channels, settings, progress)
    print(json.dumps(result.data) if args.json else result.report)
    return 0
