"""`turnscribe run ENGINE FILE... -o OUT`. Its other options come from the engine's parameters."""

import json
import sys
from argparse import REMAINDER, ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

from ...core.edit import Edit
from ...core.model import Kind, Property, replace
from ...core.proposal import aligning, joining
from ...core.speakers import one_per_channel
from ...core.transcript import Transcript
from ...storage import profiles
from ...storage.channel_names import session_name
from ..engines import EngineProcess, engine_names
from .files import meter, say
from .main import Parser
from .rewriting import ANY_AUDIO, add_files, opened, write_joined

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
        add_files(parser, ANY_AUDIO)
        args = parser.parse_intermixed_args(words)
        fields = description.parameters
        chosen = {key: getattr(args, f"engine.{key}") for key in fields if f"engine.{key}" in args}
        named = [value for key, value in chosen.items() if fields[key].get("format") == "file" and value]
        transcript, target = opened(args, named)
        if not transcript.speakers and not transcript.segments:
            transcript = _as_one_recording(transcript)
        profile = profiles.profile_of(transcript, args.files[0].parent, args.profile)
        with meter(description.title.lower()) as progress:
            result = engine.run(transcript.items(), profile, chosen, progress, say)
    transcript.apply(aligning(transcript, result, transcript.channels))
    if args.profile:
        old = transcript.properties.get(profiles.PROPERTY)
        transcript.apply(
            Edit.between([old] if old else [], [Property(profiles.PROPERTY, Path(args.profile).stem)])
        )
    write_joined(transcript, joining(transcript, result, name, transcript.ordered_speakers()), args, target)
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


def _as_one_recording(transcript: Transcript) -> Transcript:
    """Bare audio files are the channels of one recording, in the order given, each with a speaker."""
    channels = transcript.ordered_channels()
    name = session_name(channel.recording for channel in channels)
    joined = [replace(channel, recording=name, index=n) for n, channel in enumerate(channels)]
    return Transcript(speakers=one_per_channel(transcript), channels=joined)
