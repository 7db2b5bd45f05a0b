"""Shifts one side of real calls by known amounts, and counts how well `sides` finds them.

python bench/call_sides.py DATA [--seed N]

The two files of a call are taken to end together, so the longer one began earlier.
"""

import argparse
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np
import soundfile

from turnscribe.core.progress import no_progress
from turnscribe.plugins import sides
from turnscribe.plugins.api import Job
from turnscribe.storage.profiles import profile_of
from turnscribe.storage.session import load_session

RATE = 8000


def estimate(a: np.ndarray, b: np.ndarray, lag: float) -> dict:
    count = round(lag * RATE)
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / name for name in ("a.wav", "b.wav")]
        for path, side in zip(paths, (a, np.r_[np.zeros(max(count, 0)), b[max(-count, 0) :]]), strict=True):
            soundfile.write(path, side.clip(-1, 1), RATE, "ULAW")
        transcript, recording = load_session(paths)
        with closing(recording):
            job = Job(transcript, recording, profile_of(transcript, Path(folder)), Path(folder), no_progress)
            return sides.run(job, sides.Parameters()).data


def trials(title: str, calls: list, lags: np.ndarray) -> None:
    found = [(estimate(*calls[n % len(calls)], lag), lag) for n, lag in enumerate(lags)]
    print(f"{title}: {dict(Counter((row['method'], row['certainty']) for row, _ in found))}")
    if told := [(row, lag) for row, lag in found if row["certainty"] != "unsure"]:
        errors = [abs(row["estimate"] - lag) for row, lag in told]
        held = sum(row["range"][0] - 0.002 <= lag <= row["range"][1] + 0.002 for row, lag in told)
        moved = sum(row["lag"] != 0 for row, _ in told)
        print(f"  error: median {np.median(errors):.4f} s, worst {max(errors):.4f} s")
        print(f"  of {len(told)} answers, {held} ranges hold the truth, and {moved} move a side")


def main() -> None:
    parser = argparse.ArgumentParser(description="Counts how well `sides` finds known shifts.")
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    random, calls = np.random.default_rng(args.seed), []
    for path in sorted((args.data / "calls").glob("*.agent.flac")):
        a, b = (
            soundfile.read(path.with_name(path.name.replace("agent", side)))[0]
            for side in ("agent", "caller")
        )
        calls.append((a, b[len(b) - len(a) :]))
    trials("in step already", calls, np.zeros(len(calls)))
    trials("shifted", calls, random.uniform(-8, 8, 4 * len(calls)))
    leaky = [(a + 0.03 * b, b + 0.03 * a) for a, b in calls]
    trials("shifted, with crosstalk added at -30 dB", leaky, random.uniform(-8, 8, len(calls)))
    faint = [
        tuple(
            own + 0.01 * np.roll(other, RATE // 10) + random.normal(0, 5e-4, len(own))
            for own, other in (call, call[::-1])
        )
        for call in calls
    ]
    trials(
        "shifted, with echo added at -40 dB, 0.1 s late, and hiss", faint, random.uniform(-8, 8, len(calls))
    )
    joined = [tuple(map(np.concatenate, zip(*calls, strict=True)))]
    trials("all the calls joined as one long one", joined, random.uniform(-8, 8, 3))
    strangers = [(calls[n][0], calls[n - step][1]) for n in range(len(calls)) for step in (1, 2, 3)]
    trials("sides of different calls, where any answer is wrong", strangers, np.zeros(len(strangers)))


if __name__ == "__main__":
    main()
