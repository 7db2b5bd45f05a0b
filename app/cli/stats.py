"""`turnscribe stats FILE...`."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import msgspec

from ...core.model import Item
from ...core.progress import no_progress
from ...core.statistics import Statistics, Table, measure, tables
from ...core.text import clean
from ...core.transcript import Transcript
from ...storage.exchange import read_transcript
from ...storage.linking import Linker
from ...storage.profiles import profile_of
from ...storage.recordings import WhichRecordings, choose
from ...storage.session import open_recording


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="transcripts, in any format")
    parser.add_argument("--profile", metavar="NAME", help="by default, each transcript's own")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(args: Namespace) -> int:
    results = [(path, *each) for path in args.files for each in _measure(path, args.profile)]
    if args.json:
        print(
            json.dumps(
                [
                    {"file": str(path), "recording": name, **msgspec.to_builtins(found)}
                    for path, name, found in results
                ]
            )
        )
    else:
        print(
            "\n\n".join(
                "\n\n".join([f"{path}: {clean(name)}" if name else str(path), *map(_aligned, tables(found))])
                for path, name, found in results
            )
        )
    return 0


def _measure(path: Path, profile_name: str | None) -> Iterator[tuple[str, Statistics]]:
    format, transcript = read_transcript(path)
    profile = profile_of(transcript, path.parent, profile_name)
    linker = Linker(transcript, no_progress, transcript.channels)
    linker.search(path.absolute().parent, fallback=path.stem)
    transcript.apply(linker.edit())
    for name, part in ({"": transcript} if format.name == "scribe" else _sessions(transcript)).items():
        with closing(open_recording(part)) as recording:
            yield name, measure(part, profile, recording.duration)


def _sessions(transcript: Transcript) -> dict[str, Transcript]:
    """Unrelated recordings in one file are counted apart, or they would seem to overlap."""
    try:
        choose(transcript, [], None)
    except WhichRecordings as several:
        items: dict[str, list[Item]] = {name: [] for name in several.names}
        for channel in transcript.ordered_channels():
            items[channel.recording].append(channel)
        for segment in transcript.segments:
            items[transcript.channels[segment.channel].recording].append(segment)
        return {name: Transcript.of(own) for name, own in items.items()}
    return {"": transcript}


def _aligned(table: Table) -> str:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ("  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in table)
    return "\n".join(f"  {clean(line).rstrip()}" for line in lines)
