"""`turnscribe stats FILE...`."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import msgspec

from ...core.progress import no_progress
from ...core.scoring.report_text import aligned
from ...core.statistics import Statistics, measure, tables
from ...core.text import clean
from ...storage.exchange import read_transcript
from ...storage.finding import Finder
from ...storage.linking import Linker
from ...storage.outgoing import recording_label, redacted
from ...storage.profiles import profile_of
from ...storage.session import open_recording
from ...storage.splitting import sessions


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
                "\n\n".join([f"{path}: {clean(name)}" if name else str(path), *map(aligned, tables(found))])
                for path, name, found in results
            )
        )
    return 0


def _measure(path: Path, profile_name: str | None) -> Iterator[tuple[str, Statistics]]:
    transcript = read_transcript(path)[1]
    profile = profile_of(transcript, path.parent, profile_name)
    redaction = redacted(transcript, path.parent, profile_name)
    finder = Finder(path.absolute().parent)
    for name, session in sessions(transcript).items():
        linker = Linker(session, no_progress, session.channels)
        linker.search(finder, fallback="" if name else path.stem)
        session.apply(linker.edit())
        with closing(open_recording(session)) as recording:
            found = measure(session, profile, recording.duration)
        for row in found.speakers:
            row.name = redaction.speakers.get(row.name, row.name)
        yield recording_label(name, redaction), found
