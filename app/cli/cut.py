"""`turnscribe cut FILE... -o OUT`."""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ...audio.export import FORMATS, export_audio, export_segments
from ...audio.recording import Recording
from ...core.errors import TurnscribeError
from ...core.intervals import Span, crop, union
from ...core.model import Kind
from ...core.progress import Progress, no_progress
from ...core.time import Time, clock, parse_clock, to_seconds
from ...core.transcript import Transcript
from ...storage.session import load_session
from .files import add_output_options, check_output


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", type=Path, nargs="+", metavar="FILE", help="audio files, one transcript, or both")
    add("-o", "--output", type=Path, required=True, metavar="OUT", help="a .wav, .flac or .sph file")
    add("--start", type=_time, default=0, metavar="T", help="such as 83.5 or 1:23.5")
    add("--end", type=_time, metavar="T", help="by default, the end of the recording")
    add("--channel", type=int, action="append", metavar="N", help="counted from 1; may be repeated")
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--mix", action="store_true", help="mix the channels into one")
    what.add_argument("--segments", action="store_true", help="a file for each turn, in the folder OUT")
    add("--to", choices=[suffix[1:] for suffix in FORMATS], help="the format of segments; by default wav")
    add_output_options(parser)


def run(args: Namespace) -> int:
    if not args.segments:
        check_output(args.output, args.force)
        if args.to:
            raise TurnscribeError("--to is for --segments; otherwise the suffix of OUT tells the format")
    with _meter("opening") as progress:
        transcript, recording = load_session(args.files, progress)
    with closing(recording), _meter("writing") as progress:
        ids, span = _channels(transcript, args.channel), _span(recording, args.start, args.end)
        silenced = _redacted(transcript)
        if args.segments:
            segments = [
                segment
                for segment in sorted(transcript.overlapping(*span), key=lambda segment: segment.span)
                if segment.channel in ids and segment.kind == Kind.SPEECH
            ]
            if not segments:
                raise TurnscribeError("--segments needs a transcript with speech in those channels and times")
            span = segments[0].start, max(segment.end for segment in segments)
            suffix = args.to or "wav"
            paths = export_segments(recording, segments, args.output, suffix, progress, silenced, args.force)
        else:
            export_audio(recording, ids, span, args.output, args.mix, progress, silenced)
            paths = [args.output]
    if args.json:
        start, end = map(to_seconds, span)
        quiet = [[to_seconds(edge) for edge in each] for each in crop(silenced, span)]
        print(json.dumps({"files": list(map(str, paths)), "start": start, "end": end, "silenced": quiet}))
    return 0


def _time(text: str) -> Time:
    try:
        return parse_clock(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None


def _channels(transcript: Transcript, numbers: list[int] | None) -> list[int]:
    ids = [channel.id for channel in transcript.ordered_channels()]
    for number in numbers or ():
        if not 1 <= number <= len(ids):
            raise TurnscribeError(f"there is no channel {number}; they are numbered from 1 to {len(ids)}")
    return [ids[number - 1] for number in dict.fromkeys(numbers)] if numbers else ids


def _span(recording: Recording, start: Time, end: Time | None) -> Span:
    if not recording.duration:
        raise TurnscribeError("no audio was found for the transcript; name its audio files too")
    if start >= recording.duration:
        raise TurnscribeError(f"--start is past the end of the recording, {clock(recording.duration)}")
    if end is not None and end <= start:
        raise TurnscribeError("--end must come after --start")
    return start, min(end or recording.duration, recording.duration)


def _redacted(transcript: Transcript) -> list[Span]:
    """The spans of the speaker `redacted`, and whole segments whose redacted words have no such span."""
    segments = transcript.overlapping(0, sys.maxsize)
    timed = union(each.span for each in segments if each.speaker.casefold() == "redacted")
    tagged = [each.span for each in segments if "<redact" in each.text.casefold()]
    return union([*timed, *(span for span in tagged if not crop(timed, span))])


@contextmanager
def _meter(work: str) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield no_progress
        return
    shown = ""

    def show(share: float) -> None:
        nonlocal shown
        if (line := f"{work} {share:4.0%}") != shown:
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
            shown = line

    try:
        yield show
    finally:
        print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)
