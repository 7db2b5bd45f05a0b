"""`turnscribe batch COMMAND FOLDER_OR_MANIFEST -o DIR`. Options that it does not know are the command's."""

import json
import re
import sys
import time
from argparse import REMAINDER, ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from itertools import takewhile
from pathlib import Path

from ...core.errors import TurnscribeError
from ...core.scoring.report import Report
from ...core.scoring.report_text import as_text
from ..batch import wording
from ..batch.recipes import split_command
from ..batch.running import Batch
from ..batch.totals import totals
from ..batch.values import NOTHING, PATIENCE_SECONDS, Outcome, Request
from .files import printable
from .main import BAD_INPUT, INTERRUPTED, Parser

_EXAMPLES = """Other options go to the command, and come after the inputs.

examples:
  turnscribe batch sad calls -o speech
  turnscribe batch sad meetings --sessions -o speech --to tdf
  turnscribe batch convert old -o new --to eaf
  turnscribe batch check transcripts --profile qtr
  turnscribe batch score der references hypotheses --collar 0.25
  turnscribe batch project sessions.tsv -o tables --scheduler tcp://head:8786"""
_USAGE = "%(prog)s COMMAND INPUT... [-o DIR] [OPTION...]"


def _positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 10**6:
        raise ArgumentTypeError(f"{text} is not a whole number from 1 to 999,999")
    return int(text)


def _add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, metavar="DIR", help="the folder to write in, laid out like the input")
    add("--to", default="", metavar="NAME", help="the format to write (default: rttm for sad, else scribe)")
    add("--sessions", action="store_true", help="take each folder's files together, as one recording")
    add("--match", default="", metavar="GLOB", help="take only these files, such as '*.Headset-?.wav'")
    add(
        "-j",
        "--jobs",
        type=_positive,
        default=0,
        metavar="N",
        help="how many at once (default: one per core)",
    )
    add("--scheduler", default="", metavar="ADDRESS", help="run on this Dask cluster")
    patience = f"give up on a job that makes no progress for this long (default: {PATIENCE_SECONDS:g})"
    add("--timeout", type=_positive, default=PATIENCE_SECONDS, metavar="S", help=patience)
    add("--again", action="store_true", help="also redo finished work")
    add("--force", action="store_true", help="replace files that someone else has written or changed")
    add("--json", action="store_true", help="print every job's result as JSON")


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage, parser.epilog, parser.formatter_class = _USAGE, _EXAMPLES, RawDescriptionHelpFormatter
    parser.add_argument("command", metavar="COMMAND", help="such as sad, convert, score wer, or any engine")
    parser.add_argument("words", nargs=REMAINDER, metavar="INPUT", help="folders, files, or one TSV or CSV")
    _add_options(parser)


def _request(args: Namespace) -> Request:
    parser = Parser("turnscribe batch", _USAGE, epilog=_EXAMPLES, allow_abbrev=False)
    parser.formatter_class = RawDescriptionHelpFormatter
    _add_options(parser)
    # An engine's option may have the name of one of ours.
    ours = list(takewhile("--".__ne__, args.words))
    theirs = [*parser.parse_known_args(ours, args)[1], *args.words[len(ours) + 1 :]]
    command, words = split_command([args.command, *theirs])
    inputs = list(takewhile(lambda word: not word.startswith("-"), words))
    if "" in inputs:
        raise TurnscribeError("the name of an input is empty")
    return Request(
        command,
        list(map(Path, inputs)),
        args.output,
        tuple(words[len(inputs) :]),
        args.to,
        args.sessions,
        args.match,
        args.force,
        args.again,
        args.jobs,
        args.scheduler,
        args.timeout,
    )


def run(args: Namespace) -> int:
    batch = Batch(_request(args))
    meter, stopped = _Meter(batch), False
    try:
        batch.run(meter.show)
    except KeyboardInterrupt:
        stopped = True
    finally:
        meter.end()
    outcomes = sorted(batch.outcomes, key=lambda outcome: outcome.job.name)
    pooled = totals(batch.request.command, outcomes)
    notes = wording.notes(batch, pooled)
    if args.json:
        head = {"command": batch.request.command, **wording.counts(batch), "totals": pooled, "notes": notes}
        # Row by row, so that a large corpus's results are never all in memory as objects.
        print(json.dumps(head)[:-1] + ', "jobs": [', end="")
        for at, outcome in enumerate(outcomes):
            print("," * bool(at) + json.dumps(_row(outcome)), end="")
        print("]}")
    elif not stopped:
        _print_results(batch, outcomes)
        if pooled:
            print(as_text(Report("Totals", pooled, {}, [])))
    ending = " Stopped; the same command goes on from here." * stopped
    print(*map(printable, notes), wording.tally(batch) + ending, sep="\n", file=sys.stderr)
    statuses = {outcome.status for outcome in outcomes}
    return INTERRUPTED if stopped else BAD_INPUT if "failed" in statuses else int("findings" in statuses)


def _row(outcome: Outcome) -> dict[str, object]:
    return {
        "name": outcome.job.name,
        "inputs": [path for path in outcome.job.inputs if path != NOTHING],
        "output": outcome.output or None,
        "status": outcome.status,
        "skipped": outcome.skipped,
        "message": outcome.message,
        "result": json.loads(outcome.printed or "null"),
    }


def _print_results(batch: Batch, outcomes: list[Outcome]) -> None:
    for outcome in outcomes:
        if batch.plan.writes == "report" or outcome.status == "findings":
            for line in wording.lines(outcome, batch.plan.recipe):
                print(printable(f"{outcome.job.name}: {line}"))
    # A format loses the same things of most files, and that is worth saying once.
    told: dict[str, list[str]] = {}
    for outcome in (outcome for outcome in outcomes if outcome.status == "done" and outcome.output):
        for sentence in filter(None, map(str.strip, outcome.message.split(f"{outcome.output}: "))):
            told.setdefault(re.sub(r"\d[\d,.]*", "", sentence), []).append(f"{outcome.job.name}: {sentence}")
    for first, *others in told.values():
        print(printable(first) + f" Likewise in {len(others):,} more." * bool(others), file=sys.stderr)


class _Meter:
    """Failures as they come. Progress is one line on a terminal, and a line now and then in a log."""

    def __init__(self, batch: Batch) -> None:
        self._batch, self._terminal = batch, sys.stderr.isatty()
        self._told = self._failed = self._ran = 0
        self._shown, self._started = "", time.monotonic()
        self._last = self._started

    def show(self) -> None:
        self._tell_failures()
        now, total = time.monotonic(), len(self._batch.jobs)
        if now - self._last < (0.2 if self._terminal else 10):
            return
        self._last, line = now, f"{self._told:,} of {total:,}" if total else "listing files"
        line += f", {self._failed:,} failed" * bool(self._failed)
        if self._ran > 2:
            left = (now - self._started) / self._ran * (total - self._told)
            line += f", about {left / 60:,.0f} min left" if left > 90 else f", about {left:.0f} s left"
        self._clear()
        print(line, end="" if self._terminal else "\n", file=sys.stderr, flush=True)
        self._shown = line if self._terminal else ""

    def end(self) -> None:
        self._tell_failures()
        self._clear()

    def _tell_failures(self) -> None:
        for outcome in self._batch.outcomes[self._told :]:
            self._told += 1
            self._ran += outcome.status != "failed" and not outcome.skipped
            if outcome.status == "failed":
                self._failed += 1
                self._clear()
                print(printable(f"{outcome.job.name}: failed: {outcome.message}"), file=sys.stderr)

    def _clear(self) -> None:
        if self._shown:
            print(f"\r{' ' * len(self._shown)}\r", end="", file=sys.stderr, flush=True)
        self._shown = ""
