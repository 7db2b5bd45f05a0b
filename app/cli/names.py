"""`turnscribe names FILE_OR_FOLDER...`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core import names
from ...core.errors import TurnscribeError
from ...core.text import clean
from ...storage.folder_edits import Folder
from ...storage.folder_names import FolderNames


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="FILE_OR_FOLDER", help="transcripts, or folders to search"
    )
    parser.add_argument(
        "--profile", metavar="NAME", help="a profile's name or file; by default each transcript's own"
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument(
        "--unify", nargs="+", metavar="OLD", help="spellings to replace; Jon also stands for ^Jon"
    )
    parser.add_argument(
        "--to", metavar="NEW", help="their new spelling; without a mark, words keep their own"
    )


def run(args: Namespace) -> int:
    if (args.unify is None) != (args.to is None):
        raise TurnscribeError("--unify and --to go together")
    new = names.checked_name(args.to) if args.unify else ""
    found = FolderNames(Folder(args.paths), args.profile)
    found.read()
    if not found.tallies:
        raise TurnscribeError(found.unread[0] if found.unread else f"{args.paths[0]}: no transcripts found")
    for problem in found.unread:
        print(f"Not read: {problem}", file=sys.stderr)
    if args.unify:
        return _unify(found, args.unify, new, args.json)
    listed = names.listed(found.tallies)
    if args.json:
        rows = [
            {"name": n.spelling, "count": n.total, "files": n.files, "similar": n.similar} for n in listed
        ]
        print(json.dumps(rows))
    else:
        print(f"{'Count':>6} {'Files':>5}  {'Name':<24} Similar")
        for n in listed:
            print(clean(f"{n.total:>6} {len(n.files):>5}  {n.spelling:<24} {', '.join(n.similar)}").rstrip())
    return 1 if found.unread else 0


def _unify(found: FolderNames, wanted: list[str], new: str, as_json: bool) -> int:
    spellings = set().union(*(tally.counts for tally in found.tallies.values()))
    old = {spelling for spelling in spellings if spelling in wanted or names.bare(spelling) in wanted}
    if missing := [word for word in wanted if word not in {*old, *map(names.bare, old)}]:
        raise TurnscribeError(f"no transcript has the spelling {missing[0]}, so nothing was changed")
    outcomes = found.unify(old, new)
    if as_json:
        print(json.dumps([outcome._asdict() for outcome in outcomes]))
    else:
        print("\n".join(map(str, outcomes)) or "Nothing needed changing.")
    return 1 if found.unread or any(outcome.problem for outcome in outcomes) else 0
