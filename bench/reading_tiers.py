"""Reads a simulated transcript as EAF and as TextGrid, beside pympi and praatio."""

import argparse
import os
import random
import tempfile
import time
from collections.abc import Callable
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import pympi
from praatio import textgrid

from turnscribe.core.model import Segment
from turnscribe.core.time import MILLISECOND
from turnscribe.core.transcript import Transcript
from turnscribe.formats import registry
from turnscribe.storage.exchange import read_transcript

WORDS = ["so", "we", "move", "the", "east", "door", "okay", "%uh", "((maybe))", "café", "then", "right"]


def simulated(count: int) -> Transcript:
    chance, segments, end = random.Random(0), [], 0
    for _ in range(count):
        start = end + chance.randrange(10, 500) * MILLISECOND
        end = start + chance.randrange(300, 4000) * MILLISECOND
        text = " ".join(chance.choices(WORDS, k=chance.randrange(1, 16)))
        segments.append(Segment(start, end, f"speaker{chance.randrange(4)}", text))
    return Transcript(segments)


def with_turnscribe(path: Path) -> int:
    """From the path to a transcript, with the format and the encoding to find out."""
    return len(read_transcript(path)[1].segments)


def with_pympi(path: Path) -> int:
    document = pympi.Eaf(str(path))
    return sum(len(document.get_annotation_data_for_tier(name)) for name in document.get_tier_names())


def with_praatio(path: Path) -> int:
    return sum(len(tier.entries) for tier in textgrid.openTextgrid(str(path), False).tiers)


def seconds(read: Callable[[Path], int], path: Path, count: int) -> float:
    began = time.process_time()
    if read(path) != count:
        raise RuntimeError(f"{read.__name__} did not find {count} segments")
    return time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--segments", type=int, default=50_000)
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()
    print(f"load {os.getloadavg()[0]:.1f}; median processor seconds of {options.runs} alternating runs")
    # A new process for each run, as when a user opens a file: memory is fresh and nothing is cached.
    with tempfile.TemporaryDirectory() as folder, get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for name, peer, read in [("eaf", "pympi", with_pympi), ("textgrid", "praatio", with_praatio)]:
            path = Path(folder, f"simulated.{name}")
            write = registry.named(name).write
            assert write
            path.write_bytes(write(simulated(options.segments)))
            runs = [
                [pool.apply(seconds, (reader, path, options.segments)) for reader in (with_turnscribe, read)]
                for _ in range(options.runs)
            ]
            ours, theirs = map(median, zip(*runs, strict=True))
            print(f"{name}: Turnscribe {ours:.3f}, {peer} {theirs:.3f}, {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
