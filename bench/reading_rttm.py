"""Reads 50,000 simulated RTTM turns from a file, beside pyannote.database."""

import gc
import os
import random
import statistics
import tempfile
import time
from pathlib import Path

from pyannote.database.util import load_rttm

from turnscribe.storage.exchange import read_transcript

TURNS = 50_000
RUNS = 15


def simulate(path: Path, recordings: int) -> None:
    chance = random.Random(0)
    rows = []
    for recording in range(recordings):
        start = 0.0
        for _ in range(TURNS // recordings):
            start += chance.uniform(0.1, 3)
            times, speaker = f"{start:.3f} {chance.uniform(0.2, 4):.3f}", f"speaker{chance.randrange(8)}"
            rows.append(f"SPEAKER meeting{recording} 1 {times} <NA> <NA> {speaker} <NA> <NA>\n")
    path.write_text("".join(rows))


def ours(path: Path) -> float:
    """Includes decoding the text, recognising the format and indexing the transcript."""
    began = time.process_time()
    _, transcript = read_transcript(path)
    taken = time.process_time() - began
    assert len(transcript.segments) == TURNS
    return taken


def theirs(path: Path) -> float:
    began = time.process_time()
    annotations = load_rttm(path)
    taken = time.process_time() - began
    assert sum(len(list(annotation.itertracks())) for annotation in annotations.values()) == TURNS
    return taken


def main() -> None:
    print(f"Load {os.getloadavg()[0]:.1f}; median CPU time of {RUNS} alternating runs")
    with tempfile.TemporaryDirectory() as folder:
        for recordings in (1, 100):
            path = Path(folder, "turns.rttm")
            simulate(path, recordings)
            times: dict[object, list[float]] = {ours: [], theirs: []}
            for _ in range(RUNS):
                for reader in (ours, theirs):
                    gc.collect()
                    times[reader].append(reader(path))
            own, peer = (1000 * statistics.median(taken) for taken in times.values())
            print(
                f"{recordings:3} recordings: {own:.0f} ms, pyannote.database {peer:.0f} ms, {peer / own:.1f}x"
            )


if __name__ == "__main__":
    main()
