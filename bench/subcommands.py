"""Times every subcommand, start-up included, and the Python API: python bench/subcommands.py [SIZE ...]"""

import argparse
import os
import random
import shlex
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from itertools import product
from pathlib import Path

import msgspec
import numpy as np
import sizes
import soundfile
from inputs import FOLDER, RATE
from processes import measure

from turnscribe.app import api
from turnscribe.core.questionnaire import Judgment
from turnscribe.storage.audits import AUDITS
from turnscribe.storage.questionnaires import load_questionnaire

ON_TRANSCRIPTS = {
    "help": "--help",
    "convert to EAF": "convert session.scribe out/a.eaf",
    "convert from STM": "convert session.stm out/a.rttm",
    "check": "check session.scribe --profile ctr --json",
    "names": "names session.scribe",
    "stats": "stats session.scribe",
    "score wer": "score wer session.stm second.stm",
    "score cpwer": "score cpwer session.stm second.stm",
    "score der": "score der session.rttm second.rttm",
    "score sad": "score sad session.rttm second.rttm",
    "score agreement": "score agreement session.scribe second.scribe",
    "compare": "compare session.scribe second.scribe",
    "pool": "pool session.rttm second.rttm",
    "keywords": "keywords propose session.scribe",
}
ON_AUDIO = {
    "sad": "sad mic1.flac mic2.flac mic3.flac -o out/a.rttm",
    "inspect": "inspect mic1.flac mic2.flac mic3.flac",
    "simulate": "simulate mic1.flac -o radio --presets AB",
    "align": "align mic1.flac radio/A.flac radio/B.flac",
    "project": "project mic1.flac mic1.lab radio/A.flac radio/B.flac -o out/tables",
    "sides": "sides mic1.flac mic2.flac --lag 0.5 -o out/call.flac",
    "select": "select cmn mic1.flac",
    "cut": "cut meeting.scribe --segments -o out/clips",
    "release": "release meeting.scribe -o out/release",
    "words": "words meeting.scribe -o out/a.ctm",
    "speakers find": "speakers find mic1.flac -o out/a.rttm",
    "speakers verify": "speakers verify meeting.scribe",
    "draft": "draft untyped.scribe -o out/a.scribe --model openai/whisper-tiny",
    "speakers shared": "speakers shared calls",
    "mix": "mix mic1.flac --noise noise.flac --rate 16000 -o out/mixed",
}
ON_JUDGMENTS = {"audit": "audit clips -o out/tables"}
# Each needs those before it, and changes the team, so it runs once.
ON_TEAM = {
    "team create": "team create team.sqlite --as sue",
    "team person": "team person ann English --as sue",
    "team recordings": "team recordings calls.tsv --language English --data-set calls --as sue",
    "team kits": "team kits mls-language --data-set calls --as sue",
    "team pipeline": "team pipeline passes --data-set calls --as sue",
    "team tasks": "team tasks --as sue",
    "team next": "team next --as ann",
    "team skip": "team skip --as ann",
    "team report": "team report --as sue",
}
Table = dict[str, list[str]]


def transcripts(folder: Path, size: sizes.Size) -> None:
    for path in sizes.session(folder, size):
        for suffix in (".stm", ".rttm"):
            api.write(api.read(path), path.with_suffix(suffix))


def audio(folder: Path, size: sizes.Size) -> None:
    """The meeting, a minute of noise, and as many calls of one minute as the meeting has minutes of sound."""
    sizes.meeting(folder, size.engine_minutes)
    soundfile.write(folder / "noise.flac", np.random.default_rng(0).normal(0, 0.1, 60 * RATE), RATE)
    (folder / "calls").mkdir()
    for number in range(3 * size.engine_minutes):
        os.link(sizes.repeated(1 + number % 3, 1, RATE), folder / f"calls/{number}.flac")


def judgments(folder: Path, size: sizes.Size) -> None:
    """One for each segment of the size, by ten auditors, of whom two hear each clip."""
    chance, questionnaire = random.Random(0), load_questionnaire("mls-language", folder)
    (home := folder / "clips" / AUDITS / questionnaire.name).mkdir(parents=True)
    lines = defaultdict(list)
    for number in range(size.segments):
        answers: dict[str, str] = {}
        while question := questionnaire.next_question(answers):
            answers[question.name] = chance.choice(question.values or [""])
        facts = {"auditor_lang": "wu", "language_code": chance.choice(["wu", "min"])}
        judgment = Judgment(f"clip{number // 2}", f"auditor{number % 10}", answers, facts=facts)
        lines[judgment.auditor].append(msgspec.json.encode(judgment) + b"\n")
    for auditor, own in lines.items():
        (home / f"{auditor}.jsonl").write_bytes(b"".join(own))


def calls(folder: Path, size: sizes.Size) -> None:
    """A table of as many recordings as the size has segments."""
    soundfile.write(folder / "call.wav", np.zeros(RATE), RATE)
    rows = [f"call.wav\tcall{number}\n" for number in range(size.segments)]
    (folder / "calls.tsv").write_text("".join(["file\tname\n", *rows]))


def run_all(commands: dict[str, str], folder: Path, table: Table) -> None:
    for name, line in commands.items():
        runs: list[tuple[float, float]] = []
        while len(runs) < (1 if name in ON_TEAM else 3) and sum(seconds for seconds, _ in runs) < 1:
            shutil.rmtree(folder / "out", ignore_errors=True)
            (folder / "out").mkdir()
            if name == "simulate":
                shutil.rmtree(folder / "radio", ignore_errors=True)
            runs.append(measure([Path(sys.executable).with_name("turnscribe"), *shlex.split(line)], folder))
        seconds, megabytes = sorted(runs)[len(runs) // 2]
        table[name].append(f"{seconds:7.2f} s{megabytes:6.0f} MB")
        print(f"{name}:{table[name][-1]}", file=sys.stderr)


def time_python(document: Path, table: Table) -> None:
    transcript = api.read(document)
    for format in ("scribe", "tdf", "eaf", "textgrid", "trs", "stm", "rttm", "vtt", "seglst"):
        path, began = document.with_name(f"python.{format}"), time.perf_counter()
        api.write(transcript, path, format)
        written = time.perf_counter()
        api.read(path)
        table[f"api.write {format}"].append(f"{written - began:7.3f} s{'':9}")
        table[f"api.read {format}"].append(f"{time.perf_counter() - written:7.3f} s{'':9}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=list(sizes.SIZES))
    parser.add_argument("--only", nargs="+", metavar="ROW", help="such as check, team or python")
    args = parser.parse_args()
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    table: Table = defaultdict(list)

    def is_chosen(name: str) -> bool:
        return not args.only or name in args.only or name.split()[0] in args.only

    FOLDER.mkdir(exist_ok=True)
    groups = [(transcripts, ON_TRANSCRIPTS), (audio, ON_AUDIO), (judgments, ON_JUDGMENTS), (calls, ON_TEAM)]
    for size, (make, commands) in product(args.sizes, groups):
        chosen = {name: line for name, line in commands.items() if is_chosen(name)}
        python = make is transcripts and is_chosen("python")
        if chosen or python:
            with tempfile.TemporaryDirectory(dir=FOLDER) as folder:
                make(Path(folder), sizes.SIZES[size])
                run_all(chosen, Path(folder), table)
                if python:
                    time_python(Path(folder, "session.scribe"), table)
    print(" " * 20 + "".join(f"{size:>18}" for size in args.sizes))
    for name, cells in table.items():
        print(f"{name:20}{''.join(cells)}")


if __name__ == "__main__":
    main()
