"""`turnscribe project SOURCE ANNOTATION CHANNEL... -o DIR`: an annotation file for each degraded channel."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.errors import TurnscribeError
from ...core.model import Channel, replace
from ...core.proposal import aligning, joining
from ...core.transcript import Transcript
from ...formats import registry
from ...formats.button_log import read_button_log
from ...formats.shared.channels import recording_name
from ...storage import profiles
from ...storage.exchange import read_transcript
from ...storage.outgoing import redacted
from ...storage.projected_tables import table_paths, write_tables
from ..bare_audio import channels_of
from ..engines import EngineProcess
from .files import add_output_options, add_profile_option, check_output, meter, tell


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source", type=Path, metavar="SOURCE", help="the clean audio; of several tracks, the first"
    )
    parser.add_argument("annotation", type=Path, metavar="ANNOTATION", help="its annotation, in any format")
    parser.add_argument("channels", nargs="+", metavar="CHANNEL", help="the received audio")
    parser.add_argument("--log", type=Path, metavar="F", help="the start and end of each button-on interval")
    parser.add_argument(
        "--continuous",
        action="append",
        default=[],
        metavar="CHANNEL",
        help="a channel that the log does not apply to, by its file or its name; may be repeated",
    )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="the folder to write in"
    )
    parser.add_argument("--to", default="rats", metavar="NAME", help="the format (default: rats)")
    add_profile_option(parser)
    add_output_options(parser)


def run(args: Namespace) -> int:
    target, home = registry.for_output(args.output, args.to), args.annotation.parent
    if args.log:
        read_button_log(args.log)
    # The engine starts while the files are opened.
    with EngineProcess("project") as engine, meter("projecting") as progress:
        tracks = channels_of([args.source], progress)
        given = [(name, each) for name in args.channels for each in channels_of([Path(name)], progress)]
        files = {number: name for number, (name, _) in enumerate(given, 1)}
        channels = [replace(each, id=number) for number, (_, each) in enumerate(given, 1)]
        paths = table_paths(channels, args.output, target)
        settings = {
            "log": str(args.log.absolute()) if args.log else "",
            "continuous": [number for name in args.continuous for number in _called(name, channels)],
        }
        transcript, sentences = _annotated(args, channels, len(tracks) > 1)
        profile = profiles.profile_of(transcript, home, args.profile)
        _check_outputs(args, list(paths.values()))
        result = engine.run(list(transcript.ordered_channels()), profile, settings, progress)
    transcript.apply(aligning(transcript, result, transcript.channels))
    transcript.apply(joining(transcript, result, "project", ()))
    rows = {row.pop("id"): row for row in result.data["channels"]}
    failed = {number: paths.pop(number) for number, row in rows.items() if row["status"] == "failed"}
    args.output.mkdir(parents=True, exist_ok=True)
    sentences += write_tables(transcript, paths, target, home, args.profile)
    tell(args.output, dict.fromkeys([*result.data["notes"], *sentences]))
    for number, path in failed.items():
        # A table from an earlier run would pass for this one's.
        if path.is_file():
            path.unlink()
        print(f"{files[number]}: failed: {rows[number]['reason']}", file=sys.stderr)
    if args.json:
        outputs = {number: str(path) for number, path in paths.items()}
        print(json.dumps([{"file": files[n], **row, "output": outputs.get(n)} for n, row in rows.items()]))
    else:
        print(*paths.values(), sep="\n", end="\n" * bool(paths))
    return int(bool(failed))


def _check_outputs(args: Namespace, paths: list[Path]) -> None:
    if args.output.exists() and not args.output.is_dir():
        raise TurnscribeError(f"{args.output}: this is a file, not a folder")
    for path in filter(Path.exists, paths):
        check_output(path, args, args.channels)


def _called(name: str, channels: list[Channel]) -> list[int]:
    for fits in (
        lambda path: path.resolve() == Path(name).resolve(),
        lambda path: name.casefold() in (path.name.casefold(), path.stem.casefold()),
        # RATS names a channel's file SESSION_G.
        lambda path: path.stem.casefold().endswith(f"_{name.casefold()}"),
    ):
        if found := [channel.id for channel in channels if fits(Path(channel.path))]:
            return found
    raise TurnscribeError(f"--continuous {name}: this is not one of the channels")


def _annotated(args: Namespace, channels: list[Channel], first_track: bool) -> tuple[Transcript, list[str]]:
    """The source as channel 0, with its segments. Redacted first, since other channels may redact it."""
    redaction = redacted(read_transcript(args.annotation)[1], args.annotation.parent, args.profile)
    whole, name = redaction.transcript, args.source.stem
    listed = whole.ordered_channels() or [Channel(0)]
    own = [
        c for c in listed if name.casefold() in (c.recording.casefold(), recording_name(c.path).casefold())
    ]
    if not own:
        used = {segment.channel for segment in whole.segments}
        own = [channel for channel in listed if channel.id in used] or listed[:1]
        if len(names := sorted({channel.recording for channel in own})) > 1:
            raise TurnscribeError(
                f"{args.annotation}: it has {len(names)} recordings, and none is called {name}"
            )
    if first_track:
        own = [channel for channel in own if channel.track == 0]
    ids = {channel.id for channel in own}
    source = replace(
        own[0] if own else listed[0], id=0, recording=name, path=str(args.source.absolute()), track=0
    )
    segments = [replace(segment, channel=0) for segment in whole.segments if segment.channel in ids]
    speakers = [replace(speaker, channel=None) for speaker in whole.ordered_speakers()]
    kept = [fact for fact in whole.properties.values() if fact.name == profiles.PROPERTY]
    return Transcript(segments, speakers, [source, *channels], properties=kept), redaction.sentences
