"""`turnscribe check FILE... --profile NAME`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from pathlib import Path

from ...audio.decoder import READ_ERRORS, Decoder
from ...audio.recording import Recording
from ...core.checks import Finding, Rule, check
from ...core.errors import TurnscribeError
from ...core.model import replace
from ...core.spelling import Speller
from ...core.time import Time, clock, to_seconds
from ...core.transcript import Transcript
from ...formats.base import Feature
from ...storage.dictionaries import DictionaryError, load_speller
from ...storage.exchange import read_transcript
from ...storage.finding import Finder, sharing_listings
from ...storage.folders import cache_folder
from ...storage.linking import hint
from ...storage.outgoing import recording_label, redacted, reported
from ...storage.profiles import profile_of
from ...storage.splitting import sessions
from ...storage.walking import transcripts_in
from .files import printable


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", type=Path, nargs="+", metavar="FILE", help="transcripts, or folders to search for them")
    add("--profile", metavar="NAME", help="a profile or its file; by default each transcript's own, or ctr")
    add("--json", action="store_true", help="print the findings as JSON")


@sharing_listings()
def run(args: Namespace) -> int:
    checker = _Checker(args.profile)
    rows: list[dict[str, object]] = []
    for path in dict.fromkeys(file for given in args.files for file in checker.files(given)):
        for recording, finding in checker.findings(path):
            rows.append(row := _row(path, recording, finding))
            if not args.json:
                place = " ".join(
                    filter(None, [recording, clock(finding.segment.start), finding.segment.speaker])
                )
                print(printable(f"{path}: {place}: {row['severity']}: {row['message']} [{row['rule']}]"))
    if args.json:
        print(json.dumps(rows))
    for problem in checker.problems:
        print("turnscribe:", printable(problem), file=sys.stderr)
    if checker.checked and not args.json:
        errors = sum(row["severity"] == "error" for row in rows)
        print(f"files: {checker.checked}, errors: {errors}, warnings: {len(rows) - errors}", file=sys.stderr)
    return 2 if checker.problems else 1 if rows else 0


def _row(path: Path, recording: str, finding: Finding) -> dict[str, object]:
    return {
        "file": str(path),
        "recording": recording,
        "rule": finding.rule,
        "severity": finding.severity,
        "start": to_seconds(finding.segment.start),
        "end": to_seconds(finding.segment.end),
        "speaker": finding.segment.speaker,
        "message": finding.message,
    }


class _Checker:
    """Notes bad input in `problems` and goes on, so that one file never hides the others."""

    def __init__(self, profile: str | None) -> None:
        self.problems: dict[str, None] = {}
        self.checked = 0
        self._profile = profile
        self._speller, self._finder = cache(self._load_speller), cache(Finder)

    def _note(self, error: Exception) -> None:
        self.problems[f"{error.filename}: {error.strerror}" if isinstance(error, OSError) else str(error)] = (
            None
        )

    def files(self, given: Path) -> list[Path]:
        if not given.is_dir():
            return [given]
        found = transcripts_in(given, self.problems.setdefault)
        if not found:
            self._note(TurnscribeError(f"{given}: there are no transcripts in this folder"))
        return found

    def findings(self, path: Path) -> Iterator[tuple[str, Finding]]:
        try:
            format, transcript = read_transcript(path)
            profile = profile_of(transcript, path.parent, self._profile)
            redaction = redacted(transcript, path.parent, self._profile)
        except (TurnscribeError, OSError) as error:
            self._note(error)
            return
        self.checked += 1
        speller = self._speller(profile.dictionary, path.parent) if profile.dictionary else None
        for name, session in sessions(transcript).items():
            duration = _duration(session, self._finder(path.absolute().parent), path.stem)
            for finding in check(session, profile, duration, speller):
                if finding.rule is not Rule.EMPTY or Feature.TEXT in format.features:
                    speaker, message = reported(finding, redaction)
                    segment = replace(finding.segment, speaker=speaker)
                    yield recording_label(name, redaction), finding._replace(segment=segment, message=message)

    def _load_speller(self, name: str, folder: Path) -> Speller | None:
        try:
            return load_speller(name, folder)
        except DictionaryError as error:
            self._note(error)
            return None


def _duration(transcript: Transcript, finder: Finder, stem: str) -> Time:
    """0 unless the audio of every channel is at hand and can be measured without decoding it."""
    linked = []
    for channel in transcript.channels.values():
        file = finder.find(hint(channel) or stem)
        try:
            if file is None:
                return 0
            with Decoder(file) as decoder:
                if not decoder.seeks_exactly:
                    return 0
        except READ_ERRORS:
            return 0
        linked.append(replace(channel, path=str(file), track=0))
    with closing(Recording(cache_folder())) as recording:
        recording.set_channels(linked)
        return recording.duration if all(map(recording.available, recording.channels)) else 0
