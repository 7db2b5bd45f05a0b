"""`turnscribe words FILE... -o OUT`: finds when each typed word was said."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import msgspec

from ...core import word_timing
from ...core.errors import TurnscribeError
from ...core.model import Segment
from ...core.time import to_seconds
from ...storage import profiles
from ..engines import EngineProcess
from .files import meter, write_transcript
from .rewriting import add_files, opened_segments


def add_arguments(parser: ArgumentParser) -> None:
    add_files(parser)
    parser.add_argument("--afresh", action="store_true", help="also replace times from a person or a file")


def run(args: Namespace) -> int:
    transcript, before, target = opened_segments(args, word_timing.has_speech)
    if not before:
        raise TurnscribeError(f"{args.files[0]}: there is no text to time; name a transcript too")
    profile = profiles.profile_of(transcript, args.files[0].parent, args.profile)
    with EngineProcess("words") as engine, meter("timing words") as progress:
        result = engine.run(transcript.items(), profile, {"afresh": args.afresh}, progress)
    timed = msgspec.convert(result.data["timed"], list[Segment])
    transcript.apply(word_timing.timing(transcript, before, timed))
    write_transcript(transcript, args.output, target, Path.cwd(), args.profile)
    if args.json:
        poor = [
            {"start": to_seconds(s.start), "end": to_seconds(s.end), "speaker": s.speaker}
            for s in filter(word_timing.fits_badly, timed)
        ]
        print(json.dumps({"output": str(args.output), "segments": len(timed), "poor": poor}))
    else:
        print(word_timing.summary(timed), file=sys.stderr)
    return 0
