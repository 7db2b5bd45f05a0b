"""`turnscribe words FILE... -o OUT`: finds when each typed word was said."""

import json
import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

import msgspec

from ...core import word_timing
from ...core.errors import TurnscribeError
from ...core.model import Segment
from ...core.time import to_seconds
from ...storage import profiles
from ...storage.session import load_session
from ..engines import EngineProcess
from .files import add_output_options, add_profile_option, meter, output_format, write_transcript


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="a transcript, and its audio")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help="the file to write")
    parser.add_argument("--to", metavar="NAME", help="the format to write, whatever the suffix")
    parser.add_argument("--afresh", action="store_true", help="also replace times from a person or a file")
    add_profile_option(parser)
    add_output_options(parser)


def run(args: Namespace) -> int:
    target = output_format(args.output, args.to, args.force)
    if args.output.exists() and any(file.exists() and args.output.samefile(file) for file in args.files):
        raise TurnscribeError(
            f"{args.output} is an input, and would lose any redacted words; write another file"
        )
    with meter("opening") as progress:
        transcript, recording = load_session(args.files, progress)
    with closing(recording):
        before = list(filter(word_timing.has_speech, transcript.segments))
        if not before:
            raise TurnscribeError(f"{args.files[0]}: there is no text to time; name a transcript too")
        if unheard := [segment for segment in before if not recording.available(segment.channel)]:
            name = transcript.channels[unheard[0].channel].recording
            raise TurnscribeError(f"{args.files[0]}: there is no audio for {name}; name its audio file too")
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
