"""`turnscribe run ENGINE FILE... -o OUT`. Its other options come from the engine's parameters."""

import json
import sys
from argparse import REMAINDER, ArgumentParser, BooleanOptionalAction, Namespace
from contextlib import closing
from pathlib import Path
from typing import Any

from ...core.edit import Edit
from ...core.errors import TurnscribeError
from ...core.model import Kind, Property, Segment, replace
from ...core.proposal import aligning, joining
from ...core.speakers import one_per_channel
from ...core.transcript import Transcript
from ...formats.losses import losses
from ...storage import profiles
from ...storage.exchange import export
from ...storage.session import load_session
from ..engines import EngineProcess, engine_names
from .files import add_output_options, add_profile_option, meter, output_format, tell
from .main import Parser

_TYPES = {"integer": int, "number": float, "string": str}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("engine", metavar="ENGINE", help=f"one of: {', '.join(engine_names())}")
    parser.add_argument("words", nargs=REMAINDER, metavar="...", help="see turnscribe run ENGINE --help")


def run(args: Namespace) -> int:
    return run_engine(args.engine, args.words, f"turnscribe run {args.engine}")


def _add_parameter(parser: ArgumentParser, name: str, field: dict[str, Any]) -> None:
    unit = f" {field['unit']}" if "unit" in field else ""
    default = "" if field["default"] == "" else f" (default: {field['default']}{unit})"
    about = (field.get("description") or field.get("title") or name).rstrip(".") + default
    how: dict[str, Any] = {
        "metavar": field.get("unit", "VALUE").upper(),
        "type": _TYPES.get(field.get("type", "")),
    }
    if field.get("format") in ("channel", "channels"):
        # People count channels from 1, and engines by id.
        how = {"metavar": "N", "type": lambda text: int(text) - 1} | (
            {"action": "append"} if field["type"] == "array" else {}
        )
        about = about.removesuffix(default) + ", counted from 1"
    elif "enum" in field:
        how = {"choices": field["enum"]}
    elif field["type"] == "boolean":
        how = {"action": BooleanOptionalAction}
    option = "--" + name.replace("_", "-")
    parser.add_argument(
        option, dest=f"engine.{name}", default=field["default"], help=about.replace("%", "%%"), **how
    )


def run_engine(name: str, words: list[str], prog: str) -> int:
    with EngineProcess(name) as engine:
        description = engine.describe()
        parser = Parser(
            prog=prog, description=description.summary.replace("%", "%%"), conflict_handler="resolve"
        )
        for parameter, field in description.parameters.items():
            _add_parameter(parser, parameter, field)
        parser.add_argument(
            "files", type=Path, nargs="+", metavar="FILE", help="audio, and at most one transcript"
        )
        parser.add_argument(
            "-o", "--output", type=Path, required=True, metavar="OUT", help="a transcript to write"
        )
        parser.add_argument("--to", metavar="NAME", help="the format to write, whatever the suffix")
        add_profile_option(parser)
        add_output_options(parser)
        args = parser.parse_intermixed_args(words)
        target = output_format(args.output, args.to, args.force)
        with meter("opening") as progress:
            transcript, recording = load_session(args.files, progress)
        with closing(recording):
            if not recording.duration:
                raise TurnscribeError(f"{args.files[0]}: there is no audio to work on")
        if not transcript.speakers and not transcript.segments:
            transcript = _as_one_recording(transcript)
        profile = profiles.profile_of(transcript, args.files[0].parent, args.profile)
        chosen = {
            parameter: getattr(args, f"engine.{parameter}")
            for parameter in description.parameters
            if hasattr(args, f"engine.{parameter}")
        }
        with meter(description.title.lower()) as progress:
            result = engine.run(transcript.items(), profile, chosen, progress)
    given = set(transcript.by_id)
    transcript.apply(aligning(transcript, result, transcript.channels))
    transcript.apply(joining(transcript, result, name, transcript.ordered_speakers()))
    if args.profile:
        old = transcript.properties.get(profiles.PROPERTY)
        transcript.apply(
            Edit.between([old] if old else [], [Property(profiles.PROPERTY, Path(args.profile).stem)])
        )
    lost = export(transcript, args.output, target, Path.cwd(), args.profile)
    # The engine's own asides are no loss to the user, where the format has no place for them.
    counted, real = losses(transcript, target), losses(_without_asides(transcript, given), target)
    tell(args.output, dict.fromkeys([*(sentence for sentence in lost if sentence not in counted), *real]))
    if args.json:
        speech = sum(segment.kind == Kind.SPEECH for segment in transcript.segments)
        print(
            json.dumps(
                {**result.data, "output": str(args.output), "segments": speech, "report": result.report}
            )
        )
    else:
        print(result.report, file=sys.stderr)
    return 0


def _without_asides(transcript: Transcript, given: set[int]) -> Transcript:
    """Without the background speech and the labels of segments that are not among the `given` ids."""
    segments = [
        segment if segment.id in given else replace(segment, labels=())
        for segment in transcript.segments
        if segment.id in given or segment.kind != Kind.BACKGROUND_SPEECH
    ]
    return Transcript.of([*(i for i in transcript.items() if not isinstance(i, Segment)), *segments])


def _as_one_recording(transcript: Transcript) -> Transcript:
    """Bare audio files are the channels of one recording, in the order given, each with a speaker."""
    channels = transcript.ordered_channels()
    joined = [
        replace(channel, recording=channels[0].recording, index=n) for n, channel in enumerate(channels)
    ]
    return Transcript(speakers=one_per_channel(transcript), channels=joined)
