"""`turnscribe speakers find`, `verify`, `shared` and `install`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...core.errors import TurnscribeError
from ...core.proposal import Result, joining
from ...core.time import clock, from_seconds
from ...core.transcript import Transcript
from ...storage import profiles
from ..bare_audio import run_on
from ..engines import EngineProcess
from .files import meter, say
from .rewriting import ANY_AUDIO, add_file_options, opened, read, write_joined


def add_arguments(parser: ArgumentParser) -> None:
    tasks = parser.add_subparsers(dest="task", required=True, metavar="TASK")
    find = tasks.add_parser("find", help="propose who speaks when on one channel, overlap included")
    add_file_options(find, ANY_AUDIO)
    add = find.add_argument
    add("--channel", type=int, metavar="N", help="counted from 1, if there are several")
    add("--count", type=int, metavar="N", help="how many people speak, if you know")
    add("--force", action="store_true", help="replace the output if it exists")
    verify = tasks.add_parser("verify", help="rank segments that do not sound like their speaker")
    verify.add_argument("files", nargs="+", type=Path, metavar="FILE", help="audio, and one transcript")
    shared = tasks.add_parser("shared", help="list recordings that are likely to share a speaker")
    shared.add_argument("folder", metavar="FOLDER", help="searched with its subfolders")
    tasks.add_parser("install", help="download the voice model (16 MB), once")
    for task in (find, verify, shared):
        add = task.add_argument
        add("--model", metavar="PATH", help="an ONNX voice model, or Resemblyzer's wheel")
        add("--alike", type=float, metavar="COSINE", help="the likeness above which two voices are one")
        if task is not verify:
            add("--model-folder", metavar="DIR", help="holds the speech model, which is otherwise downloaded")
        add("--json", action="store_true", help="print the result as JSON")


def run(args: Namespace) -> int:
    return {"find": _find, "verify": _verify, "shared": _shared, "install": _install}[args.task](args)


def _given(args: Namespace, *more: str) -> dict[str, object]:
    names = ("task", "model", "alike", "model_folder", *more)
    return {name: value for name in names if (value := getattr(args, name, None)) is not None}


def _install(args: Namespace) -> int:
    with meter("downloading the voice model") as progress:
        print(run_on("speakers", [], _given(args), progress).report, file=sys.stderr)
    return 0


def _run_on_files(args: Namespace, transcript: Transcript, **settings: object) -> Result:
    profile = profiles.profile_of(transcript, args.files[-1].parent)
    with meter("comparing voices") as progress, EngineProcess("speakers") as engine:
        return engine.run(transcript.items(), profile, _given(args, "count") | settings, progress, say)


def _find(args: Namespace) -> int:
    transcript, target = opened(args, filter(None, [args.model]))
    channels = transcript.ordered_channels()
    if args.channel is None and len(channels) > 1:
        raise TurnscribeError(f"{args.files[0]}: there are {len(channels)} channels; name one with --channel")
    number = 1 if args.channel is None else args.channel
    if not 1 <= number <= len(channels):
        raise TurnscribeError(f"{args.files[0]}: there is no channel {number}")
    result = _run_on_files(args, transcript, channel=channels[number - 1].id)
    edit = joining(transcript, result, "speakers", transcript.ordered_speakers())
    write_joined(transcript, edit, args, target)
    print(result.report, file=sys.stderr)
    if args.json:
        print(json.dumps({**result.data, "output": str(args.output), "segments": len(transcript.segments)}))
    return 0


def _verify(args: Namespace) -> int:
    transcript = read(args.files)
    if not transcript.segments:
        raise TurnscribeError(f"{args.files[-1]}: no segments; give the audio and then its transcript")
    result = _run_on_files(args, transcript)
    rows = [{key: value for key, value in row.items() if key != "id"} for row in result.data["segments"]]
    print(result.report, file=sys.stderr)
    if args.json:
        print(json.dumps(rows))
        return 0
    for row in (row for row in rows if row["score"] > 0):
        start, end = (clock(from_seconds(row[edge])) for edge in ("start", "end"))
        like = "nobody here" if row["likely_speaker"] == row["speaker"] else row["likely_speaker"]
        print(f"{row['score']:.3f}  {row['recording']} {start} to {end}: {row['speaker']} sounds like {like}")
    return 0


def _shared(args: Namespace) -> int:
    with meter("comparing voices") as progress:
        result = run_on("speakers", [], _given(args, "folder"), progress)
    print(*(f"Left out {line}" for line in result.data["skipped"]), result.report, sep="\n", file=sys.stderr)
    if args.json:
        print(json.dumps(result.data["pairs"]))
        return 0
    for pair in result.data["pairs"]:
        places = zip(pair["files"], pair["channels"], pair["starts"], strict=True)
        sides = (f"{name} (channel {n}, at {clock(from_seconds(at))})" for name, n, at in places)
        print(f"{pair['score']:.3f}  {' and '.join(sides)}")
    return 0
