"""Runs `turnscribe score der` beside md-eval, start-up included, and checks that they give the same DER.

Scores simulated meetings, and a folder of NAME.rttm, NAME.tight.rttm and NAME.uem if one is named.
"""

import json
import os
import random
import re
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

RUNS = 5
COLLAR = "0.25"
Meetings = dict[str, tuple[str, str, str]]
"""Each meeting's reference, hypothesis and UEM, as text."""


def simulated(count: int, turns: int) -> Meetings:
    chance = random.Random(0)
    meetings = {}
    for name in (f"meeting{number}" for number in range(count)):
        row = f"SPEAKER {name} 1 {{:.3f}} {{:.3f}} <NA> <NA> {{}} <NA> <NA>\n".format
        reference, hypothesis, start = [], [], 1.0
        for _ in range(turns):
            speaker, length = chance.randrange(4), chance.uniform(0.6, 5)
            guess = speaker if chance.random() < 0.9 else chance.randrange(6)
            reference.append(row(start, length, f"person{speaker}"))
            hypothesis.append(row(start + chance.uniform(0, 0.4), length - 0.4, f"cluster{guess}"))
            start += length + chance.uniform(0.05, 1)
        meetings[name] = "".join(reference), "".join(hypothesis), f"{name} 1 0 {start:.3f}\n"
    return meetings


def real(folder: Path) -> Meetings:
    def text(uem: Path, suffix: str) -> str:
        return uem.with_suffix(suffix).read_text().rstrip() + "\n"

    uems = sorted(folder.glob("*.uem"))
    return {uem.stem: (text(uem, ".rttm"), text(uem, ".tight.rttm"), text(uem, ".uem")) for uem in uems}


def timed(command: list[str], folder: Path) -> tuple[float, str]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    # An installed program has its bytecode, whatever this shell says.
    kept = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    output = subprocess.run(command, cwd=folder, env=kept, capture_output=True, text=True, check=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, output


def compare(title: str, meetings: Meetings, folder: Path) -> None:
    """md-eval gets each side as one file, which is its quickest way."""
    for at, side in enumerate(("ref", "hyp")):
        (folder / side).mkdir()
        for name, texts in meetings.items():
            (folder / side / f"{name}.rttm").write_text(texts[at])
    for at, name in enumerate(("ref.rttm", "hyp.rttm", "all.uem")):
        (folder / name).write_text("".join(texts[at] for texts in meetings.values()))
    program = str(Path(sys.executable).with_name("turnscribe"))
    ours = [program, "score", "der", "ref", "hyp", "--uem", "all.uem", "--collar", COLLAR, "--json"]
    theirs = ["sctk", "md-eval", "-r", "ref.rttm", "-s", "hyp.rttm", "-u", "all.uem", "-c", COLLAR]
    timed(ours, folder)
    runs = [(timed(ours, folder), timed(theirs, folder)) for _ in range(RUNS)]
    der = json.loads(runs[0][0][1])["der"]
    assert abs(der - float(re.findall(r"DIARIZATION ERROR = ([\d.]+)", runs[0][1][1])[-1])) < 0.0051
    own, other = (statistics.median(run[side][0] for run in runs) for side in (0, 1))
    print(f"{title}: DER {der:.2f}; Turnscribe {own:.2f} s, md-eval {other:.2f} s, {other / own:.1f}x")


def main() -> None:
    print(f"Load {os.getloadavg()[0]:.1f}; median CPU time of {RUNS} alternating runs")
    cases = {f"{count} simulated meetings of 600 turns": simulated(count, 600) for count in (1, 6, 40)}
    cases.update({folder: real(Path(folder)) for folder in sys.argv[1:]})
    for title, meetings in cases.items():
        with tempfile.TemporaryDirectory() as folder:
            compare(title, meetings, Path(folder))


if __name__ == "__main__":
    main()
