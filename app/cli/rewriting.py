"""What the subcommands share that run an engine over a transcript's segments and write it out again."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from ...core.errors import TurnscribeError
from ...core.model import Segment
from ...core.transcript import Transcript
from ...formats.base import Format
from ...storage.session import load_session
from .files import add_output_options, add_profile_option, meter, output_format


def add_files(parser: ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="a transcript, and its audio")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help="the file to write")
    parser.add_argument("--to", metavar="NAME", help="the format to write, whatever the suffix")
    add_profile_option(parser)
    add_output_options(parser)


def opened(args: Namespace, wanted: Callable[[Segment], bool]) -> tuple[Transcript, list[Segment], Format]:
    """The transcript, its wanted segments, which all have audio, and the format to write."""
    target = output_format(args.output, args.to, args.force)
    if args.output.exists() and any(file.exists() and args.output.samefile(file) for file in args.files):
        raise TurnscribeError(
            f"{args.output} is an input, and would lose any redacted words; write another file"
        )
    with meter("opening") as progress:
        transcript, recording = load_session(args.files, progress)
    segments = list(filter(wanted, transcript.segments))
    with closing(recording):
        if unheard := [segment for segment in segments if not recording.available(segment.channel)]:
            name = transcript.channels[unheard[0].channel].recording
            raise TurnscribeError(f"{args.files[0]}: there is no audio for {name}; name its audio file too")
    return transcript, segments, target
