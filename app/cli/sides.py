"""`turnscribe sides A B [A2 B2 ...] [-o OUT]`: a call's sides, lined up, and its parts, joined."""

import json
import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ...audio.export import CODINGS, check_coding, export_parts
from ...core.errors import TurnscribeError
from ...core.time import to_seconds
from ..bare_audio import channels_of
from ..calls import line_up, paired
from .files import add_output_options, check_output, meter


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", type=Path, nargs="+", metavar="AUDIO", help="side A, then side B, of each part in turn")
    add("-o", "--output", type=Path, metavar="OUT", help="a two-channel .sph, .flac or .wav file")
    add("--coding", type=str.lower, choices=CODINGS, default="pcm", help="by default pcm")
    known = parser.add_mutually_exclusive_group().add_argument
    known("--started", nargs="+", metavar="TIME", help="when each side's recording began, in their order")
    known("--lag", nargs="+", metavar="S", help="for each part, the seconds by which B began before A")
    add("--longest-lag", type=float, metavar="S", help="how far to search by turn-taking; by default 15")
    add_output_options(parser)


def run(args: Namespace) -> int:
    if args.output:
        check_output(args.output, args)
        check_coding(args.output, args.coding)
    with ExitStack() as stack:
        parts, rows, start = [], [], 0
        with meter("lining up") as progress:
            pairs = paired(channels_of(args.files, progress))
            for sides, settings in zip(pairs, _settings(args, len(pairs)), strict=True):
                part, result = line_up(sides, settings, stack, progress)
                about = {"sides": [side.name for side in sides], "start": to_seconds(start)}
                rows.append(about | result.data | {"report": result.report})
                parts.append(part)
                start += part.span[1]
        unsure = any(row["certainty"] == "unsure" for row in rows)
        if args.output and not unsure:
            with meter("writing") as progress:
                export_parts(parts, args.output, False, progress, args.coding)
    lines = (f"{' and '.join(row['sides'])}: {row['report']}" for row in rows)
    print(json.dumps(rows) if args.json else "\n".join(lines))
    if args.output and unsure:
        print(f"{args.output} is not written; give --started or --lag", file=sys.stderr)
    return int(unsure)


def _settings(args: Namespace, parts: int) -> list[dict[str, Any]]:
    if args.started and len(args.started) != 2 * parts:
        raise TurnscribeError(f"--started needs {2 * parts} times, one for each side")
    if args.lag and len(args.lag) != parts:
        raise TurnscribeError(f"--lag needs one number for each part, and there are {parts}")
    if started := args.started or [time for lag in args.lag or () for time in (lag, "0")]:
        return [{"a_started": a, "b_started": b} for a, b in zip(started[::2], started[1::2], strict=True)]
    return [{} if args.longest_lag is None else {"longest_lag": args.longest_lag}] * parts
