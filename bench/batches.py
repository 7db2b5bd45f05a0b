"""Rates of `turnscribe batch` beside a shell loop of the single command, and what 3,000 hours cost.

python bench/batches.py DATA [--files 4] [--minutes 3] [--only sad convert ...] [--model NAME]
python bench/batches.py DATA --growth 1000 10000 100000

The recordings are corpus samples, repeated to length; the radio channels are simulated from one of them.
Core time is that of every process. A corpus pays for start-up only once, so its rate is what a batch takes
beyond one that has a single job for each worker. Hours are those of each channel; for align and project, of
each received channel. The loop is timed on at most eight jobs, and scaled to the batch's number.
"""

import argparse
import ctypes
import os
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
import soundfile
from inputs import FOLDER

from turnscribe.audio.cores import own_cores

TURNSCRIBE = str(Path(sys.executable).with_name("turnscribe"))
CORPUS_HOURS = 3000
CHANNELS = "AG"
DRAFT_MINUTES = 0.5
LOOPED = 8
WORKERS = min(2, len(own_cores()))
_SET_CHILD_SUBREAPER = 36


class Case(NamedTuple):
    batch: list[str]
    singles: list[list[str]]
    hours: float


class Cost(NamedTuple):
    wall: float
    core: float
    megabytes: float
    """The most that the first process held."""


def measure(script: str, folder: Path) -> Cost:
    """Linux only: orphaned engines must come back to this process for their time to be counted."""
    ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1)
    environment = os.environ | {"TURNSCRIBE_HOME": str(FOLDER / "home")}
    before, start, most = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter(), 0
    with tempfile.TemporaryFile() as said:
        process = psutil.Popen(
            script, shell=True, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=said
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                most = max(most, process.memory_info().rss)
            time.sleep(0.03)
        wall = time.perf_counter() - start
        with suppress(ChildProcessError):
            while os.wait():
                pass
        if process.returncode not in (0, 1):
            said.seek(0)
            raise RuntimeError(said.read().decode()[-300:].strip())
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Cost(wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, most / 1e6)


def line(*words: str) -> str:
    return shlex.join([TURNSCRIBE, *words])


def session(data: Path, folder: Path, minutes: float) -> None:
    """A meeting's table microphone and its words, repeated to length."""
    folder.mkdir(exist_ok=True)
    samples, rate = soundfile.read(data / "meetings/headsets/table.flac", dtype="int16")
    soundfile.write(folder / "talk.flac", np.resize(samples, round(minutes * 60 * rate)), rate)
    text = (data / "meetings/headsets/reference.stm").read_text("utf-8")
    rows = [row.split(None, 5) for row in text.splitlines() if row.strip() and not row.startswith(";;")]
    spoken = [
        (who, float(start) + shift, float(end) + shift, words)
        for shift in np.arange(0, minutes * 60, len(samples) / rate)
        for _, _, who, start, end, words in rows
        if float(end) + shift <= minutes * 60
    ]
    sides = {"ref": lambda words: words, "hyp": lambda words: words.replace("e ", " "), "empty": lambda _: ""}
    for name, changed in sides.items():
        lines = (
            f"talk 1 {who} {start:.2f} {end:.2f} {changed(words)}\n" for who, start, end, words in spoken
        )
        (folder / f"{name}.stm").write_text("".join(lines), "utf-8")


def copies(folder: Path, name: str, count: int, *files: str) -> list[str]:
    """Each copy has a folder of its own, as sessions do."""
    homes = [f"{name}/{n}" for n in range(count)]
    for home in homes:
        (folder / home).mkdir(parents=True)
        for file in files:
            shutil.copy(folder / file, folder / home / f"talk{Path(file).suffix}")
    return homes


def cases(data: Path, folder: Path, files: int, minutes: float, model: list[str]) -> dict[str, Case]:
    """Slow commands get fewer jobs than `files`, and quick ones more, unless there is one for each worker."""
    folder.mkdir()
    few, many = (files, files) if files == WORKERS else (max(2 * WORKERS, files // 2), 40 * files)
    session(data, folder / "long", minutes)
    session(data, folder / "short", DRAFT_MINUTES)
    audio = copies(folder, "audio", files, "long/talk.flac")
    spoken = copies(folder, "spoken", few, "long/talk.flac", "long/ref.stm")
    empty = copies(folder, "empty", few, "short/talk.flac", "short/empty.stm")
    refs, hyps = (copies(folder, side, many, f"long/{side}.stm") for side in ("ref", "hyp"))
    measure(line("simulate", "long/talk.flac", "-o", "radio", "--presets", CHANNELS), folder)
    radio = [f"radio/{letter}.flac" for letter in CHANNELS]
    rows = (f"{n}\tlong/talk.flac\tlong/ref.stm\t{channel}\n" for n in range(files) for channel in radio)
    (folder / "radio.tsv").write_text("name\tsource\tannotation\tchannel\n" + "".join(rows))

    def case(batch: str, single: str, homes: list[str], each: float = minutes) -> Case:
        more = model * batch.startswith("draft")
        singles = [single.format(home=home, n=n).split() + more for n, home in enumerate(homes)]
        return Case(batch.split() + more, singles, len(homes) * each / 60)

    received, scored = minutes * len(radio), "ref/{n}/talk.stm hyp/{n}/talk.stm"
    return {
        "sad": case("sad audio", "sad {home}/talk.flac -o out/{n}.rttm", audio),
        "inspect": case("inspect audio", "inspect {home}/talk.flac", audio),
        "align": case("align radio.tsv", f"align long/talk.flac {' '.join(radio)}", audio, received),
        "project": case(
            "project radio.tsv",
            f"project long/talk.flac long/ref.stm {' '.join(radio)} -o out/{{n}}",
            audio,
            received,
        ),
        "convert": case("convert ref --to eaf", "convert {home}/talk.stm out/{n}.eaf", refs),
        "check": case("check ref", "check {home}/talk.stm", refs),
        "score-wer": case("score wer ref hyp", f"score wer {scored}", hyps),
        "score-der": case("score der ref hyp", f"score der {scored}", hyps),
        "words": case("words spoken", "words {home}/talk.stm -o out/{n}.scribe", spoken),
        "speakers": case("speakers find spoken", "speakers find {home}/talk.flac -o out/{n}.scribe", spoken),
        "draft": case("draft empty", "draft {home}/talk.stm -o out/{n}.scribe", empty, DRAFT_MINUTES),
    }


def rates(folder: Path, chosen: dict[str, Case], starts: dict[str, Case]) -> None:
    print(f"{'':10}{'jobs':>5}{'hours':>7}{'loop s':>8}{'core s':>8}{'batch s':>9}{'core s':>8}", end="")
    print(f"{'core s/hour':>13}{f'core-hours for {CORPUS_HOURS:,} h':>25}")
    for name, case in chosen.items():
        batch = f"exec {line('batch', *case.batch, '-o', 'out', '-j', str(WORKERS))}"
        loop = "\n".join(f"{line(*words)}; [ $? -lt 2 ] || exit 2" for words in case.singles[:LOOPED])
        # Models are fetched before anything is timed.
        warming = [("start", line(*case.singles[0]))] * (name in ("sad", "speakers", "draft"))
        costs = []
        try:
            for place, script in (*warming, ("start", batch), ("all", loop), ("all", batch)):
                for made in (folder / place / "out", FOLDER / "home" / "cache"):
                    shutil.rmtree(made, ignore_errors=True)
                (folder / place / "out").mkdir()
                costs.append(measure(script, folder / place))
        except RuntimeError as error:
            print(f"{name:10} not measured: {error}")
            continue
        start, alone, together = costs[-3:]
        scale = max(1, len(case.singles) / LOOPED)
        alone = alone._replace(wall=alone.wall * scale, core=alone.core * scale)
        rate = (together.core - start.core) / (case.hours - starts[name].hours)
        print(
            f"{name:10}{len(case.singles):5}{case.hours:7.2f}{alone.wall:8.1f}{alone.core:8.1f}"
            f"{together.wall:9.1f}{together.core:8.1f}{rate:13.1f}{rate * CORPUS_HOURS / 3600:25,.2f}",
            flush=True,
        )


def growth(folder: Path, counts: list[int], command: list[str]) -> None:
    """One-line transcripts in one folder, so that all the time is the batch's own."""
    print(
        f"{'files':>8}{'first s':>9}{'core ms/file':>14}{'MB':>6}{'again s':>9}{'core ms/file':>14}{'MB':>6}"
    )
    for count in counts:
        (home := folder / str(count) / "in").mkdir(parents=True)
        for n in range(count):
            (home / f"{n}.stm").write_text(f"{n} 1 A 1 2 Go left.\n")
        script = f"exec {line('batch', command[0], 'in', '-o', 'out', *command[1:])}"
        costs = [measure(script, home.parent) for _ in range(2)]
        shown = (f"{cost.wall:9.1f}{1000 * cost.core / count:14.2f}{cost.megabytes:6.0f}" for cost in costs)
        print(f"{count:8,}{''.join(shown)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of corpus samples")
    parser.add_argument("--files", type=int, default=4, help="recordings; there are more transcripts")
    parser.add_argument("--minutes", type=float, default=3, help="of each recording")
    parser.add_argument("--only", nargs="+", metavar="NAME")
    parser.add_argument("--model", default="openai/whisper-base", help="for draft")
    parser.add_argument(
        "--growth", type=int, nargs="+", metavar="N", help="time this many small files instead"
    )
    parser.add_argument("--command", default="convert --to tdf", help="for --growth")
    args = parser.parse_args()
    FOLDER.mkdir(exist_ok=True)
    print(f"{len(own_cores())} cores, load {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
        if args.growth:
            growth(Path(scratch), args.growth, args.command.split())
        else:
            model = ["--model", args.model]
            starts, found = (
                cases(args.data, Path(scratch, place), files, args.minutes, model)
                for place, files in (("start", WORKERS), ("all", max(args.files, 2 * WORKERS)))
            )
            print(f"{WORKERS} workers; draft uses {args.model}")
            rates(Path(scratch), {name: found[name] for name in args.only or found}, starts)
