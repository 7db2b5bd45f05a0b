"""Times every subcommand, start-up included, and the Python API: python bench/subcommands.py [SIZE ...]"""

import argparse
import os
import shlex
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import sizes
from inputs import FOLDER
from processes import measure

from turnscribe.app import api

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
}
Table = dict[str, list[str]]


def run_all(commands: dict[str, str], folder: Path, table: Table) -> None:
    for name, line in commands.items():
        runs: list[tuple[float, float]] = []
        while len(runs) < 3 and sum(seconds for seconds, _ in runs) < 1:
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
    parser.add_argument("--only", nargs="+", metavar="ROW", help="such as check, or python")
    args = parser.parse_args()
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    table: Table = defaultdict(list)

    def chosen(commands: dict[str, str]) -> dict[str, str]:
        return {name: line for name, line in commands.items() if not args.only or name in args.only}

    FOLDER.mkdir(exist_ok=True)
    for size in args.sizes:
        with (
            tempfile.TemporaryDirectory(dir=FOLDER) as text,
            tempfile.TemporaryDirectory(dir=FOLDER) as audio,
        ):
            versions = sizes.session(Path(text), sizes.SIZES[size])
            for path in versions:
                for suffix in (".stm", ".rttm"):
                    api.write(api.read(path), path.with_suffix(suffix))
            run_all(chosen(ON_TRANSCRIPTS), Path(text), table)
            sizes.meeting(Path(audio), sizes.SIZES[size].engine_minutes)
            run_all(chosen(ON_AUDIO), Path(audio), table)
            if chosen({"python": ""}):
                time_python(versions[0], table)
    print(" " * 20 + "".join(f"{size:>18}" for size in args.sizes))
    for name, cells in table.items():
        print(f"{name:20}{''.join(cells)}")


if __name__ == "__main__":
    main()
