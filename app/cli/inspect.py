"""`turnscribe inspect AUDIO...`: what is wrong with the sound of each channel."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.time import clock
from ..bare_audio import channels_of, run_on
from .files import meter


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="AUDIO", help="every channel of each is inspected")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: Namespace) -> int:
    with meter("inspecting") as progress:
        channels = channels_of([Path(name) for name in args.files], progress)
        result = run_on("inspect", channels, {}, progress)
    typed = {str(Path(name).absolute()): name for name in args.files}
    rows = [row | {"file": typed[row["file"]]} for row in result.data["channels"]]
    if args.json:
        print(json.dumps(rows))
    elif not result.findings:
        print(result.report)
    else:
        for finding in sorted(result.findings, key=lambda finding: (finding.channel, finding.span)):
            row, (start, end) = rows[finding.channel], map(clock, finding.span)
            print(f"{row['file']}, channel {row['channel']}: {start} to {end}: {finding.label}")
    return int(bool(result.findings))
