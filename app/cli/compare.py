"""`turnscribe compare FILE...`."""

import json
from argparse import ArgumentParser, Namespace
from collections import Counter
from operator import attrgetter
from pathlib import Path

from ...core.adjudication import records
from ...core.adjudication.comparison import Comparison
from ...core.adjudication.differences import Sort
from ...core.adjudication.records import MOST_VERSIONS, Choice, Decision, How, Setup
from ...core.adjudication.result import settling
from ...core.errors import TurnscribeError
from ...core.time import from_seconds
from ...core.transcript import Transcript
from ...storage.adjudication import read_versions
from ...storage.adjudication_results import agreements, log_table, write_results
from ...storage.exchange import read_transcript
from ...storage.profiles import profile_of
from .files import add_profile_option, check_output, meter


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="versions of one recording, or one adjudicated .scribe",
    )
    add("--kind", choices=[sort.name.lower() for sort in Sort], action="append", help="list only this kind")
    add("--tolerance", type=float, default=0.25, metavar="S", help="for boundaries (default: 0.25 s)")
    add("--agreement", action="store_true", help="measure every pair, also among more than two versions")
    add("--vote", action="store_true", help="settle by majority where there is one, marked as such")
    add(
        "-o", "--output", type=Path, metavar="DIR", help="a new folder for the result, the log and the scores"
    )
    add("--json", action="store_true", help="print the result as JSON")
    add_profile_option(parser)


def run(args: Namespace) -> int:
    """Exits with 1 while differences are undecided."""
    if args.output:
        check_output(args.output, args)
    if not 0 <= args.tolerance <= 3600:
        raise TurnscribeError("--tolerance must be from 0 to 3600 seconds")
    home = args.files[0].parent
    if len(args.files) == 1:
        document = read_transcript(args.files[0])[1]
        versions, setup = records.versions_in(document), records.setup_of(document)
    else:
        document = Transcript()
        versions, setup = read_versions(document, args.files), Setup(from_seconds(args.tolerance))
    if not 2 <= len(versions) <= MOST_VERSIONS:
        raise TurnscribeError(
            f"give 2 to {MOST_VERSIONS} versions, or a document that has been adjudicated in"
        )
    with meter("comparing") as progress:
        comparison = Comparison(versions, profile_of(document, home, args.profile), setup, progress)
    decisions = records.decisions_in(document)
    for difference, version in settling(comparison, decisions, attrgetter("majority")) if args.vote else ():
        decisions[difference.key] = Decision(Choice.VERSION, "", "", version, how=How.VOTE)
    heads, *rows = log_table(document, comparison, decisions, home)
    rows = [row for row in rows if not args.kind or Sort(row[2]).name.lower() in args.kind]
    left = sum(difference.key not in decisions for difference in comparison.differences)
    counts = Counter(str(difference.sort) for difference in comparison.differences)
    pairs = agreements(document, comparison) if args.agreement or len(versions) == 2 else []
    written = write_results(args.output, document, comparison, decisions, home) if args.output else ""
    if args.json:
        names, shown = [version.name for version in versions], slice(4, 4 + len(versions))
        listed = [
            {
                "start": row[0],
                "end": row[1],
                "kind": row[2],
                "speaker": row[3],
                "readings": row[shown],
                "choice": row[shown.stop],
            }
            for row in rows
        ]
        print(
            json.dumps(
                {
                    "versions": names,
                    "counts": counts,
                    "undecided": left,
                    "agreement": pairs,
                    "differences": listed,
                }
            )
        )
    else:
        for row in (heads, *rows):
            print("\t".join(map(str, row[: 5 + len(versions)])))
        kinds = ", ".join(f"{n:,} {sort}" for sort, n in counts.items())
        print(f"\n{counts.total():,} differences ({kinds}); {left:,} undecided.")
        for pair in pairs:
            print(
                ", ".join(
                    f"{name.replace('_', ' ')} {value}" for name, value in pair.items() if value is not None
                )
            )
        print(written, end="\n" * bool(written))
    return int(bool(left))
