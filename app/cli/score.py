"""`turnscribe score METRIC REF HYP`."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from ...core.scoring.report_text import as_text
from ...core.time import Time, parse_clock
from ...storage.atomic import write_atomically
from ...storage.scoring.scoring import METRICS, Request, score
from ...storage.scoring.sides import Side
from .files import add_output_options, add_profile_option, check_not_input, check_output, meter, tell


def seconds(text: str) -> Time:
    """argparse puts this function's name in its message."""
    return parse_clock(text)


_FILE, _FLAG = {"type": Path, "metavar": "FILE"}, {"action": "store_true"}
_SECONDS = {"type": seconds, "metavar": "S"}
_OPTIONS: dict[str, tuple[dict[str, Any], str]] = {
    "glm": (_FILE, "NIST's rules that map spellings, applied to both sides"),
    "ascii_words": (_FLAG, "keep English words whole and drop hyphens, as sclite -c NOASCII DH does"),
    "characters": (_FLAG, "compare characters, not words"),
    "uem": (_FILE, "the regions to score"),
    "collar": (
        {**_SECONDS, "default": 0},
        "seconds not scored, per side of each reference boundary (default 0)",
    ),
    "score_outside": (_FLAG, "with no UEM, also count false alarms before and after the reference"),
    "kwlist": (_FILE, "the keywords; by default the list beside HYP that it names"),
    "ecf": (_FILE, "the excerpts that were searched"),
    "duration": (_SECONDS, "seconds of audio searched, in place of an ECF"),
}


def add_arguments(parser: ArgumentParser) -> None:
    metrics = parser.add_subparsers(dest="metric", required=True, metavar="METRIC")
    for name, metric in METRICS.items():
        own = metrics.add_parser(name, help=metric.title, description=f"Score {metric.title}.")
        own.add_argument(
            "reference", type=Path, metavar="REF", help="a transcript in any format, or a folder"
        )
        own.add_argument("hypothesis", type=Path, metavar="HYP", help="the same; paired by recording id")
        for option in metric.options:
            own.add_argument(f"--{option.replace('_', '-')}", **_OPTIONS[option][0], help=_OPTIONS[option][1])
        own.add_argument(
            "--paired-only", action="store_true", help="leave out recordings that have no hypothesis"
        )
        own.add_argument("--html", type=Path, metavar="FILE", help="also write a report with a timeline")
        add_profile_option(own)
        add_output_options(own)


def run(args: Namespace) -> int:
    options = {name: getattr(args, name) for name in METRICS[args.metric].options}
    if args.html:
        check_output(args.html, args)
    sides = Side(args.reference), Side(args.hypothesis)
    with meter("Scoring") as progress:
        report = score(Request(args.metric, *sides, args.profile, args.paired_only, **options), progress)
    if args.html:
        from ...core.scoring.report_html import as_html

        check_not_input(args.html)
        write_atomically(args.html, as_html(report).encode(errors="replace"))
    if args.json:
        for row in report.unpaired:
            tell(row["file"], [f"{row['recording'] or 'this empty file'}: only in the {row['only_in']}"])
    print(json.dumps(report.as_json()) if args.json else as_text(report))
    return 0
