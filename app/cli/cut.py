"""`turnscribe cut FILE... -o OUT`."""

import json
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import closing
from pathlib import Path

from ...audio.export import FORMATS, export_audio
from ...audio.files import is_audio
from ...audio.recording import Recording
from ...core.errors import TurnscribeError
from ...core.intervals import Span, crop
from ...core.model import Kind
from ...core.redaction import Redaction
from ...core.time import Time, clock, parse_clock, to_seconds
from ...core.transcript import Transcript
from ...storage.clips import export_clips
from ...storage.exchange import main_file, read_transcript
from ...storage.outgoing import redacted, silence_sentences
from ...storage.session import load_session
from ...storage.splitting import is_one_session
from .files import add_output_options, add_profile_option, check_not_input, check_output, meter, tell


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
    add_profile_option(parser)
    add_output_options(parser)


def run(args: Namespace) -> int:
    if not args.segments:
        check_output(args.output, args)
        if args.to:
            raise TurnscribeError("--to is for --segments; otherwise the suffix of OUT tells the format")
    with meter("opening") as progress:
        transcript, recording = load_session(args.files, progress)
    with closing(recording), meter("writing") as progress:
        ids, span = _channels(transcript, args.channel), _span(recording, args.start, args.end)
        redaction = _redaction(args.files, transcript, args.profile)
        silenced = redaction.silenced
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
            # The clips' names are not known yet, and one of them could be a link to the transcript.
            for link in filter(Path.is_symlink, args.output.glob(f"*.{suffix}")):
                if not is_audio(link):
                    check_not_input(link)
            paths = export_clips(recording, segments, redaction, args.output, suffix, progress, args.force)
        else:
            check_not_input(args.output)
            export_audio(recording, ids, span, args.output, args.mix, progress, silenced)
            paths = [args.output]
    tell(args.output, silence_sentences(crop(silenced, span)))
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


def _redaction(files: list[Path], loaded: Transcript, profile: str | None) -> Redaction:
    """Naming one microphone loads its segments alone, but it hears what is redacted on the others."""
    for path in map(main_file, files):
        if not is_audio(path):
            whole = read_transcript(path)[1]
            return redacted(whole if is_one_session(whole) else loaded, path.parent, profile)
    return redacted(loaded, Path(), profile)
