"""`turnscribe draft FILE... -o OUT`: has a recogniser draft the text of segments that have none."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core import drafts
from ...core.errors import TurnscribeError
from ...storage import profiles
from ..engines import EngineProcess
from .files import meter, say, write_transcript
from .rewriting import add_files, opened_segments


def add_arguments(parser: ArgumentParser) -> None:
    add_files(parser)
    parser.add_argument(
        "--model",
        default="",
        help="a Whisper model's name on Hugging Face, or its folder (default: openai/whisper-small)",
    )
    parser.add_argument("--language", default="", metavar="CODE", help="such as en, ar or zh; else detected")
    parser.add_argument("--hints", default="", metavar="NAMES", help="names to expect, with commas between")
    parser.add_argument("--plain", action="store_true", help="write no capitals or punctuation")
    parser.add_argument("--afresh", action="store_true", help="also replace drafts that nobody has touched")


def run(args: Namespace) -> int:
    transcript, before, target = opened_segments(
        args, lambda s: drafts.wants_draft(s) or (args.afresh and drafts.is_raw(s))
    )
    if not transcript.segments:
        raise TurnscribeError(f"{args.files[0]}: there are no segments; make them with turnscribe sad")
    profile = profiles.profile_of(transcript, args.files[0].parent, args.profile)
    parameters = {
        "model": args.model,
        "language": args.language,
        "hints": args.hints,
        "style": "plain" if args.plain else "sentences",
        "segments": [segment.id for segment in before],
    }
    with EngineProcess("draft") as engine, meter("drafting") as progress:
        result = engine.run(transcript.items(), profile, parameters, progress, say)
    edit = drafts.filling(transcript, before, result.segments)
    transcript.apply(edit)
    write_transcript(transcript, args.output, target, Path.cwd(), args.profile)
    if args.json:
        counts = {"segments": len(before), "drafted": len(edit.added)}
        print(json.dumps({"output": str(args.output), **counts, **result.data}))
    else:
        print(result.report, file=sys.stderr)
    return 0
