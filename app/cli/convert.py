"""`turnscribe convert IN OUT`."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from .files import output_format, read_transcript, write_transcript


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", type=Path, metavar="IN", help="a transcript; its content tells its format")
    parser.add_argument(
        "output", type=Path, metavar="OUT", help="the file to write; its suffix tells its format"
    )
    parser.add_argument("--to", metavar="NAME", help="the format to write, whatever the suffix")
    parser.add_argument("--force", action="store_true", help="replace OUT if it exists")
    parser.add_argument("--json", action="store_true", help="print a summary as JSON")


def run(args: Namespace) -> int:
    target = output_format(args.output, args.to, args.force)
    source, transcript = read_transcript(args.input)
    lost = write_transcript(transcript, args.output, target, args.input.parent)
    if args.json:
        summary = {
            "input": str(args.input),
            "output": str(args.output),
            "from": source.name,
            "to": target.name,
            "segments": len(transcript.segments),
            "losses": lost,
        }
        print(json.dumps(summary))
    return 0
