"""`turnscribe select RECIPE AUDIO...`: clips for auditing."""

import json
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, closing
from datetime import datetime
from pathlib import Path
from typing import Any

from ...audio.files import is_audio
from ...core.errors import TurnscribeError
from ...core.model import Channel, Item, Segment, replace
from ...core.time import clock, from_seconds, to_seconds
from ...core.transcript import Transcript
from ...storage import profiles
from ...storage.new_folder import new_folder
from ...storage.overheard import redacted_audio
from ...storage.selected_clips import ClipFolder, Origin, segment_type
from ...storage.session import load_session
from ..engines import EngineProcess
from .files import add_profile_option, meter, say, tell

DETECTORS = ("automatic", "neural", "model-free")


def date(text: str) -> str:
    """argparse puts this function's name in its message."""
    return f"{datetime.fromisoformat(text):%Y-%m-%d %H:%M:%S}"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "recipe",
        type=str.lower,
        choices=("cmn", "mls", "rats", "safet"),
        help="the corpus whose rules choose the clips",
    )
    add("files", type=Path, nargs="+", metavar="AUDIO", help="each is a recording of its own")
    add("--speech", type=Path, metavar="F", help="where the speech is, in any format; else it is detected")
    add("--channel", type=int, metavar="N", help="which of the audio's channels, counted from 1")
    add("--broadcast", action="store_true", help="mls: one narrowband clip, or with --count 2, two far apart")
    add("--count", type=int, default=0, metavar="N", help="the most clips from each recording")
    add(
        "--detector",
        choices=DETECTORS,
        default="automatic",
        help="finds the speech when there is no --speech",
    )
    add("-o", "--output", type=Path, metavar="DIR", help="a new or empty folder for the clips and metadata")
    add("--recorded", type=date, metavar="DATE", help="for the metadata, such as 2024-03-01T14:30")
    add("--origin", default="", metavar="TEXT", help="for the metadata: broadcaster, or anonymised number")
    add_profile_option(parser)
    add("--json", action="store_true", help="print the result as JSON")


def run(args: Namespace) -> int:
    origin = Origin(segment_type(args.recipe, args.broadcast), args.recorded or "", args.origin)
    with ExitStack() as stack:
        folder = ClipFolder(stack.enter_context(new_folder(args.output)), origin) if args.output else None
        rows = [row for path in dict.fromkeys(args.files) for row in _select(path, folder, args)]
        if folder:
            folder.finish()
    if args.json:
        print(json.dumps(rows))
    else:
        for row in rows:
            start, end = (clock(from_seconds(row[edge])) for edge in ("start", "end"))
            print(f"{row['file']}: clip {row['clip']} ({row['label']}): {start} to {end}")
    return 0


def _select(path: Path, folder: ClipFolder | None, args: Namespace) -> list[dict[str, Any]]:
    if path.is_file() and not is_audio(path):
        raise TurnscribeError(
            f"{path}: this is not audio in a known format; a file of speech times goes after --speech"
        )
    if args.speech and is_audio(args.speech):
        raise TurnscribeError(f"{args.speech}: this is audio, and --speech takes a transcript")
    written = [args.speech] if args.speech else []
    with meter(f"selecting from {path.name}") as progress:
        transcript, recording = load_session([path, *written], progress)
        with closing(recording), EngineProcess("select") as engine:
            home, (channel, items) = (args.speech or path).parent, _channel(transcript, path, args)
            named = channel.recording.casefold() in (path.stem.casefold(), path.name.casefold())
            if written and len(args.files) > 1 and not named:
                raise TurnscribeError(f"{args.speech} does not name the recording {path.stem}")
            settings = {name: getattr(args, name) for name in ("recipe", "broadcast", "count", "detector")}
            settings |= {"channel": channel.id, "speech": "segments" if written else "detector"}
            profile = profiles.profile_of(transcript, home, args.profile)
            result = engine.run(items, profile, settings, progress, say)
            clips, names = result.data["clips"], []
            if folder:
                redaction = redacted_audio(transcript, home, args.profile, written)
                names = folder.add(recording, channel.id, clips, redaction, progress)
    tell(path, [result.report])
    return [
        {
            "start": to_seconds(start),
            "end": to_seconds(end),
            "clip": at + 1,
            "label": label,
            "file": str(path),
        }
        | ({"output": str(args.output / names[at])} if names else {})
        for at, (label, spans) in enumerate(clips)
        for start, end in spans
    ]


def _channel(transcript: Transcript, path: Path, args: Namespace) -> tuple[Channel, list[Item]]:
    """The channel to select from, and the transcript as the engine is to see it."""
    channels = transcript.ordered_channels()
    own = {c.track + 1: c for c in channels if c.path and Path(c.path).resolve() == path.resolve()}
    if len(own) == 1:
        (heard,) = own.values()
        sides = {c.index + 1: c.id for c in channels if c.recording == heard.recording}
        if len(sides) > 1:
            if args.channel not in sides:
                raise TurnscribeError(
                    f"{args.speech} has {len(sides)} channels and {path} has one; say which with --channel"
                )
            rest = [item for item in transcript.items() if not isinstance(item, Segment)]
            side = [s for s in transcript.segments if s.channel == sides[args.channel]]
            return heard, [*rest, *(replace(segment, channel=heard.id) for segment in side)]
    # Call My Net audits side A. For other calls, only the user knows which side is wanted.
    if args.channel is None and len(own) > 1 and args.recipe != "cmn" and not args.broadcast:
        raise TurnscribeError(f"{path} has {len(own)} channels; choose one with --channel")
    number = 1 if args.channel is None else args.channel
    if number not in own:
        raise TurnscribeError(f"{path} has no channel {number}")
    return own[number], transcript.items()
