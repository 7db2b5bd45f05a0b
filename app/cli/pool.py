"""`turnscribe pool REF SYSTEM...`."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.intervals import crop
from ...core.pooling.doubts import SHORTEST, pool
from ...core.pooling.records import Topic
from ...core.scoring.report_text import aligned
from ...core.time import clock, to_seconds
from ...storage.exchange import read_transcript
from ...storage.outgoing import redacted
from .files import add_profile_option
from .score import seconds


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("reference", type=Path, metavar="REF", help="the reference, in any format")
    parser.add_argument("systems", type=Path, nargs="+", metavar="SYSTEM", help="each system's output")
    parser.add_argument(
        "--about",
        choices=[topic.value for topic in Topic],
        help="what the systems are judged on; by default keyword for kwslist files, and else speech",
    )
    parser.add_argument(
        "--shortest",
        type=seconds,
        default=SHORTEST,
        metavar="S",
        help=f"leave out shorter spans, except keywords (default {to_seconds(SHORTEST)} s)",
    )
    add_profile_option(parser)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: Namespace) -> int:
    redaction = redacted(read_transcript(args.reference)[1], args.reference.parent, args.profile)
    systems = {str(path): redacted(read_transcript(path)[1], path.parent).transcript for path in args.systems}
    doubts = [
        (doubt, [redaction.transcript.channels[number] for number in doubt.channels])
        for doubt in pool(redaction.transcript, systems, args.about and Topic(args.about), args.shortest)
        # A system may have found the very words that the reference redacts.
        if not crop(redaction.silenced, doubt.span) and not redaction.secrets.within(doubt.systems)
    ]
    if args.json:
        rows = [
            {
                "recording": channels[0].recording,
                "channel": channels[0].index + 1 if len(channels) == 1 else None,
                "start": to_seconds(doubt.start),
                "end": to_seconds(doubt.end),
                "about": doubt.topic,
                "reference": doubt.claims[0],
                "systems": doubt.claims[1],
                "against": doubt.against,
                "voters": doubt.voters,
            }
            for doubt, channels in doubts
        ]
        print(json.dumps(rows))
    elif doubts:
        table = [["Recording", "Channel", "Start", "End", "Reference", "Systems", "Against"]]
        table += [
            [
                channels[0].recording,
                str(channels[0].index + 1) if len(channels) == 1 else "all",
                *map(clock, doubt.span),
                *doubt.claims,
                f"{doubt.against} of {doubt.voters}",
            ]
            for doubt, channels in doubts
        ]
        print(aligned(table))
    else:
        print("Nowhere do most systems contradict the reference.")
    return 0
