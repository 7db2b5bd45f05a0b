"""Puts known faults into real speech, and counts what `inspect` finds.

python bench/inspecting.py DATA [--seed N]
"""

import argparse
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.random import Generator
from scipy import signal

from turnscribe.core import intervals
from turnscribe.core.progress import no_progress
from turnscribe.plugins.inspection.faults import Faults, find_faults
from turnscribe.storage.session import load_session

SCRATCH = tempfile.TemporaryDirectory()


def faults_in(path: Path) -> Faults:
    _, recording = load_session([path])
    with closing(recording):
        return find_faults(recording.source(0), no_progress)


def inspected(samples: np.ndarray, rate: int, coding: str = "PCM_16") -> Faults:
    path = Path(SCRATCH.name) / "trial.wav"
    soundfile.write(path, samples.clip(-1, 1), rate, coding)
    return faults_in(path)


def touching(spans: list, others: list) -> int:
    return sum(any(a < d and c < b for c, d in others) for a, b in spans)


def punctured(samples: np.ndarray, rate: int, random: Generator, fill: str) -> tuple[np.ndarray, list]:
    """Holes where 20 ms on both sides are within 25 dB of the loud speech."""
    samples, size, holes = samples.copy(), rate // 50, []
    level = 10 * np.log10(samples[: len(samples) // size * size].reshape(-1, size).var(axis=1) + 1e-12)
    strong = np.convolve(level > np.percentile(level, 99) - 25, np.ones(5), "same") == 5
    for step in random.permutation(np.flatnonzero(strong))[: len(samples) // rate]:
        first = step * size - random.integers(size // 2)
        last = first + round(random.uniform(0.015, 0.030) * rate)
        if all(abs(first - other) > rate // 4 for other, _ in holes):
            holes.append((first, last))
            ramp = rate // 500 * (fill == "faded")
            edges = [first - ramp - 1, first, last - 1, last + ramp]
            samples[edges[0] : edges[3]] *= np.interp(np.arange(edges[0], edges[3]), edges, [1, 0, 0, 1])
            samples[first:last] += random.normal(0, 3e-4 * (fill == "noise"), last - first)
    return samples, [(a * 1e6 / rate, b * 1e6 / rate) for a, b in holes]


def dropouts(name: str, sounds: list, random: Generator) -> None:
    for fill, coding, rate in [
        ("zeros", "PCM_16", None),
        ("zeros", "ALAW", 8000),
        ("faded", "ULAW", 8000),
        ("noise", "ALAW", 8000),
        ("resampled", "ALAW", 8000),
    ]:
        put = hit = found = false = 0
        for samples, own in sounds:
            first = 16000 if fill == "resampled" else rate or own
            samples, holes = punctured(soxr.resample(samples, own, first), first, random, fill)
            spans = inspected(soxr.resample(samples, first, rate or own), rate or own, coding).dropouts
            put, hit, found = put + len(holes), hit + touching(holes, spans), found + len(spans)
            false += len(spans) - touching(spans, holes)
        print(f"{name}, {fill}, {coding}: {hit / put:.1%} of {put} dropouts found, {false / found:.1%} false")


def clipping(name: str, sounds: list) -> None:
    for share, coding in [(0.7, "PCM_16"), (0.3, "PCM_16"), (0.3, "ALAW")]:
        put = hit = found = false = 0
        for samples, rate in sounds:
            limit = share * np.abs(samples).max()
            over = np.flatnonzero(np.abs(samples) > limit) * 1e6 / rate
            truth = intervals.union([(at, at + 1e6 / rate) for at in over], 250_000)
            spans = inspected(samples.clip(-limit, limit), rate, coding).clipped
            put, hit, found = put + len(truth), hit + touching(truth, spans), found + len(spans)
            false += len(spans) - touching(spans, truth)
        print(f"{name}, cut at {share:.0%} of the peak, {coding}: {hit / put:.1%} of {put}, {false} false")


def narrowband(sounds: list, random: Generator) -> None:
    telephone = signal.butter(4, (300, 3400), "bandpass", fs=16000, output="sos")
    for how, hiss in [("8 kHz", 0), ("8 kHz", 1e-3), ("filtered", 0)]:
        parts, truth, at = [], [], 0
        for index in random.permutation(len(sounds)):
            samples = sounds[index][0]
            if random.random() < 0.4:
                samples = signal.sosfilt(telephone, samples)
                if how == "filtered":
                    samples = signal.sosfilt(telephone, samples)
                else:
                    samples = soxr.resample(soxr.resample(samples, 16000, 8000), 8000, 16000)
                truth.append((at * 1e6 / 16000, (at + len(samples)) * 1e6 / 16000))
            parts.append(samples)
            at += len(samples)
        spans = inspected(np.concatenate(parts) + random.normal(0, hiss, at), 16000).narrowband
        both = intervals.total(spans) + intervals.total(truth) - intervals.total(spans + truth)
        found, false = both / intervals.total(truth), 1 - both / max(1, intervals.total(spans))
        print(f"narrowband, {how}, hiss {hiss}: {found:.1%} of the time found, {false:.1%} false")


def untouched(folder: Path) -> None:
    paths = sorted(folder.rglob("*.flac"))
    start, found = time.perf_counter(), [faults_in(path) for path in paths]
    spent, seconds = time.perf_counter() - start, sum(soundfile.info(path).duration for path in paths)
    counts = {kind: sum(len(getattr(each, kind)) for each in found) for kind in found[0]._fields[1:]}
    dead = [path.stem for path, each in zip(paths, found, strict=True) if each.dead]
    print(f"{folder.name} as it is, {seconds / 60:.0f} min in {spent:.1f} s: {counts}, dead {dead}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    random = np.random.default_rng(args.seed)
    for name in ("calls", "read-speech", "ami-excerpts", "meetings", "radio"):
        untouched(args.data / name)
    for name in ("calls", "read-speech"):
        sounds = [soundfile.read(path) for path in sorted((args.data / name).glob("*.flac"))]
        dropouts(name, sounds, random)
        clipping(name, sounds)
    narrowband(sounds, random)


if __name__ == "__main__":
    main()
