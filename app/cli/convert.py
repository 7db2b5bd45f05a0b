"""`turnscribe convert IN OUT`."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...storage.exchange import read_transcript
from .files import add_output_options, add_profile_option, output_format, write_transcript


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", type=Path, metavar="IN", help="a transcript; its content tells its format")
    parser.add_argument(
        "output", type=Path, metavar="OUT", help="the file to write; its suffix tells its format"
    )
    parser.add_argument("--to", metavar="NAME", help="the format to write, whatever the suffix")
    add_profile_option(parser)
    add_output_options(parser)


def run(args: Namespace) -> int:
    target = output_format(args)
    source, transcript = read_transcript(args.input)
    lost = write_transcript(transcript, args.output, target, args.input.parent, args.profile)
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
