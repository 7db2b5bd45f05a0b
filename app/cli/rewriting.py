"""What the subcommands share that run an engine over audio and its transcript, and write the transcript."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

from ...core.edit import Edit
from ...core.errors import TurnscribeError
from ...core.model import Kind, Segment, replace
from ...core.transcript import Transcript
from ...formats.base import Format
from ...formats.losses import losses
from ...storage.exchange import export
from ...storage.session import load_session
from .files import add_output_options, add_profile_option, check_not_input, meter, output_format, tell

ANY_AUDIO = "audio, and at most one transcript"


def add_files(parser: ArgumentParser, files: str = "a transcript, and its audio") -> None:
    add_file_options(parser, files)
    add_profile_option(parser)
    add_output_options(parser)


def add_file_options(parser: ArgumentParser, files: str) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help=files)
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT", help="a transcript to write"
    )
    parser.add_argument("--to", metavar="NAME", help="the format to write, whatever the suffix")


def read(files: list[Path]) -> Transcript:
    """It has some audio."""
    transcript, heard = _load(files)
    if not heard:
        raise TurnscribeError(f"{files[0]}: there is no audio to work on")
    return transcript


def opened(args: Namespace, more: Iterable[Path | str] = ()) -> tuple[Transcript, Format]:
    """The transcript, and the format to write. `more` are files that the engine reads."""
    target, transcript = output_format(args, more), read(args.files)
    check_not_input(args.output)
    return transcript, target


def opened_segments(
    args: Namespace, wanted: Callable[[Segment], bool]
) -> tuple[Transcript, list[Segment], Format]:
    """The transcript, its wanted segments, which all have audio, and the format to write."""
    target, (transcript, heard) = output_format(args), _load(args.files)
    check_not_input(args.output)
    segments = list(filter(wanted, transcript.segments))
    if unheard := [segment for segment in segments if segment.channel not in heard]:
        name = transcript.channels[unheard[0].channel].recording
        raise TurnscribeError(f"{args.files[0]}: there is no audio for {name}; name its audio file too")
    return transcript, segments, target


def write_joined(transcript: Transcript, edit: Edit, args: Namespace, target: Format) -> None:
    """With the engine's `edit`. Its own asides are no loss to the user, where the format has no place."""
    given = set(transcript.by_id)
    transcript.apply(edit)
    lost = export(transcript, args.output, target, Path.cwd(), getattr(args, "profile", None))
    counted, real = losses(transcript, target), losses(_without_asides(transcript, given), target)
    tell(args.output, dict.fromkeys([*(sentence for sentence in lost if sentence not in counted), *real]))


def _load(files: list[Path]) -> tuple[Transcript, set[int]]:
    """With the channels that have audio."""
    with meter("opening") as progress:
        transcript, recording = load_session(files, progress)
    with closing(recording):
        return transcript, set(filter(recording.available, transcript.channels) if recording.duration else ())


def _without_asides(transcript: Transcript, given: set[int]) -> Transcript:
    """Without the background speech and the labels of segments that are not among the `given` ids."""
    segments = [
        segment if segment.id in given else replace(segment, labels=())
        for segment in transcript.segments
        if segment.id in given or segment.kind != Kind.BACKGROUND_SPEECH
    ]
    return Transcript.of([*(i for i in transcript.items() if not isinstance(i, Segment)), *segments])
