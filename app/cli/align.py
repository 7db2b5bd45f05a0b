"""`turnscribe align SOURCE CHANNEL...`: each channel's offset and clock skew, or why it has none."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from ...core.model import replace
from ...core.proposal import aligning
from ...core.transcript import Transcript
from ...storage import profiles
from ..bare_audio import channels_of
from ..engines import EngineProcess
from .files import add_output_options, meter, output_format, write_transcript


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="the clean audio; of several tracks, the first")
    parser.add_argument("channels", nargs="+", metavar="CHANNEL", help="other recordings of the same sound")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="OUT.scribe", help="a document with the channels lined up"
    )
    add_output_options(parser)
    parser.set_defaults(to="scribe")


def run(args: Namespace) -> int:
    target = args.output and output_format(args, [args.source, *args.channels])
    # The engine starts while the files are opened.
    with EngineProcess("align") as engine, meter("aligning") as progress:
        source = channels_of([Path(args.source)], progress)[:1]
        given = [(name, channel) for name in args.channels for channel in channels_of([Path(name)], progress)]
        tracks = [(args.source, 0), *((name, channel.track) for name, channel in given)]
        channels = enumerate([*source, *(channel for _, channel in given)])
        transcript = Transcript(channels=[replace(channel, id=n, name="") for n, channel in channels])
        result = engine.run(transcript.items(), profiles.profile_of(transcript, Path.cwd()), {}, progress)
    rows = [{"file": tracks[row.pop("id")][0], **row} for row in result.data["channels"]]
    if target:
        transcript.apply(aligning(transcript, result, transcript.channels))
        write_transcript(transcript, args.output, target, Path.cwd())
    if args.json:
        print(json.dumps(rows))
    else:
        for row in rows:
            print(_sentence(row, (row["file"], 1) in tracks))
    return int(any(row["status"] == "failed" for row in rows))


def _sentence(row: dict[str, Any], one_of_several: bool) -> str:
    name = f"{row['file']}, track {row['channel']}" if one_of_several else row["file"]
    if row["status"] == "failed":
        return f"{name}: failed: {row['reason']}"
    parts = [
        f"{name}: offset {row['offset']:+.4f} s, skew {row['skew_ppm']:+.2f} ppm",
        f"confirmed on {len(row['lags'])} of {row['excerpts']} excerpts",
        *([f"talkers lie up to {row['spread'] * 1000:.1f} ms either side"] if row["spread"] else []),
        *(finding["message"] for finding in row["findings"]),
    ]
    return "; ".join(parts)
