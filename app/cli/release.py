"""`turnscribe release FILE... -o DIR`."""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from ...core.text import clean
from ...storage.release import check_target, write_release
from ...storage.release_names import BUILT_IN, DEFAULT_TEMPLATE, Naming
from ...storage.release_plan import HasErrors, Plan
from .files import add_output_options, add_profile_option, meter


def add_arguments(parser: ArgumentParser) -> None:
    add, known = parser.add_argument, ", ".join(f"<{name}>" for name in BUILT_IN)
    add(
        "files",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="transcripts or folders; or one transcript and its audio",
    )
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder to make")
    add("--template", default=DEFAULT_TEMPLATE, help=f"for file names, by default %(default)s; knows {known}")
    add("--set", type=_pair, action="append", default=[], metavar="NAME=VALUE", help="a placeholder's value")
    add("--metadata", type=Path, metavar="TABLE", help="a CSV or TSV with a column for each placeholder")
    add_profile_option(parser)
    add_output_options(parser)


def run(args: Namespace) -> int:
    check_target(args.output, args.force)
    plan = Plan(Naming(args.template, dict(args.set), args.metadata), args.profile)
    with meter("checking") as progress:
        plan.add_files(args.files, progress)
    try:
        with meter("writing") as progress:
            sentences = write_release(plan, args.output, args.force, progress)
    except HasErrors as stop:
        sentences = [*stop.errors, str(stop)]
    for sentence in sentences:
        print(clean(sentence), file=sys.stderr)
    if args.json:
        names = [] if plan.errors else [entry.name for entry in plan.entries]
        report = {"output": str(args.output), "names": names, "errors": plan.errors}
        print(json.dumps(report | {"losses": [] if plan.errors else sentences}))
    return 1 if plan.errors else 0


def _pair(text: str) -> tuple[str, str]:
    name, sign, value = text.partition("=")
    if not sign:
        raise ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name, value
