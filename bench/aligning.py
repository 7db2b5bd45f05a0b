"""Accuracy, refusals, the noise limit and the speed of `turnscribe align`, on simulated channels.

python bench/aligning.py DATA accuracy|refusals|noise|rooms [--seed 0] [--trials 5]
python bench/aligning.py DATA speed [--minutes 30] [--trials 3] [--finder PATH_OF_AUDIO_OFFSET_FINDER]
"""

import argparse
import statistics
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from itertools import permutations
from pathlib import Path

import numpy as np
import soundfile
import soxr
from inputs import FOLDER
from processes import measure
from scipy import signal

from turnscribe.core.progress import no_progress
from turnscribe.plugins.dsp.alignment import Aligned, align_channels
from turnscribe.plugins.simulate.channels import degrade
from turnscribe.storage.session import load_session

RATE, PRESETS = 8000, "ABCDEFGH"
SCIPY = """
import sys, soundfile
from scipy import signal
source, rate = soundfile.read(sys.argv[1], dtype="float32")
for path in sys.argv[2:]:
    channel, _ = soundfile.read(path, dtype="float32")
    print((abs(signal.correlate(channel, source, method="fft")).argmax() - len(source) + 1) / rate)
"""


def read(path: Path) -> np.ndarray:
    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    return soxr.resample(samples[:, 0], rate, RATE)


def speech(data: Path, random: np.random.Generator, seconds: float, half: int = 0) -> np.ndarray:
    """Utterances and pauses. The halves share no recording, and each use has a speed of its own."""
    files, parts = sorted((data / "read-speech").glob("*.flac"))[half::2], []
    while sum(map(len, parts)) < seconds * RATE:
        said = soxr.resample(read(files[random.integers(len(files))]), RATE, RATE * random.uniform(0.9, 1.1))
        parts += [np.zeros(int(random.uniform(0.2, 4) * RATE)), said * 0.05 / said.std()]
    whole = np.concatenate(parts)[: int(seconds * RATE)]
    return (whole + random.normal(0, 1e-4, len(whole))).astype(np.float32)


def retimed(samples: np.ndarray, offset: float, skew: float) -> np.ndarray:
    lead = round(offset * RATE)
    return np.pad(soxr.resample(samples, RATE, RATE * (1 + skew / 1e6)), (max(lead, 0), 0))[max(-lead, 0) :]


def harsh(
    data: Path, source: np.ndarray, random: np.random.Generator, offset: float, skew: float
) -> np.ndarray:
    """Every fault at once, with none of the product's simulator: an analogue filter, real noise at 0 dB."""
    heard = retimed(source, offset, skew)
    time = np.arange(len(heard)) / RATE
    shift = random.uniform(-300, 300) * time + 200 * np.sin(time / 9)
    heard = (signal.hilbert(heard) * np.exp(2j * np.pi * shift)).real * (1 + 0.7 * np.sin(time * 1.3))
    band = signal.butter(
        3, [random.uniform(250, 500), random.uniform(2000, 3000)], "band", fs=RATE, output="sos"
    )
    noise = np.resize(read(random.choice(sorted((data / "noise").glob("[cftw]*.ogg")))), len(heard))
    heard, noise = (signal.sosfilt(band, each) for each in (heard, noise))
    heard = noise / noise.std() - heard / heard.std() + np.sin(2 * np.pi * random.uniform(600, 1800) * time)
    idle = random.normal(0, 2, len(heard))
    return np.where(np.sin(time * 0.45) > -0.7, heard, idle).clip(-2, 2) / 4


def align(source: np.ndarray, channel: np.ndarray) -> Aligned:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("a.wav", "b.wav")]
        for path, samples in zip(paths, (source, channel), strict=True):
            soundfile.write(path, samples.clip(-1, 1), RATE)
        with closing(load_session(paths)[1]) as recording:
            return align_channels(recording, 0, [1], no_progress)[0]


def error(found: Aligned, offset: float, skew: float, seconds: float) -> float | None:
    """Milliseconds at the worse end of the source."""
    misses = (found.offset / 1e6 - offset + (found.skew_ppm - skew) / 1e6 * time for time in (0, seconds))
    return max(map(abs, misses)) * 1000 if found.status == "aligned" else None


def tell(name: str, errors: list[float | None]) -> None:
    given = [each for each in errors if each is not None]
    wrong = sum(each > 2 for each in given)
    sizes = f"median {statistics.median(given):.2f} ms, worst {max(given):.2f} ms" if given else ""
    print(
        f"{name:22}{len(given) - wrong:3} within 2 ms, {wrong} beyond, {errors.count(None):2} refused", sizes
    )


def simulated(data: Path, seed: int, preset: str, seconds: int = 120, **settings: float) -> float | None:
    random = np.random.default_rng([seed, ord(preset[0])])
    source = speech(data, random, seconds)
    offset, skew = round(random.uniform(-seconds / 3, 200), 3), random.uniform(-300, 300)
    if preset == "harsh":
        channel = harsh(data, source, random, offset, skew)
    else:
        channel, _ = degrade(source, RATE, preset, seed, offset=offset, skew_ppm=skew, **settings)
    return error(align(source, channel), offset, skew, seconds)


def refusals(data: Path, seed: int) -> Iterator[tuple[str, Aligned]]:
    random = np.random.default_rng(seed)
    source = speech(data, random, 180)
    for preset in PRESETS:
        channel, truth = degrade(source, RATE, preset, seed)
        other = speech(data, random, 180, half=1)
        yield "other audio", align(source, degrade(other, RATE, preset, seed, button=truth.button)[0])
        at = int(random.uniform(0.15, 0.85) * len(channel))
        for lost in (0.004, 0.02, 0.5, 10):
            yield f"{lost} s lost", align(source, np.delete(channel, slice(at, at + int(lost * RATE))))


def rooms(data: Path, seed: int) -> Iterator[float | None]:
    random = np.random.default_rng(seed)
    for meeting in sorted((data / "meetings").iterdir()):
        for source, channel in permutations(map(read, sorted(meeting.glob("*.flac"))), 2):
            offset, skew = round(random.uniform(-30, 60), 3), random.uniform(-200, 200)
            yield error(align(source, retimed(channel, offset, skew)), offset, skew, len(source) / RATE)


def speed(data: Path, minutes: int, runs: int, finder: str | None) -> None:
    folder = FOLDER / f"radio-{minutes}min"
    source, *channels = paths = [folder / f"{name}.flac" for name in ("source", *PRESETS)]
    if not paths[-1].exists():
        folder.mkdir(parents=True, exist_ok=True)
        soundfile.write(source, samples := speech(data, np.random.default_rng(0), minutes * 60), RATE)
        for path in channels:
            soundfile.write(path, degrade(samples, RATE, path.stem)[0], RATE)
    commands = {
        "Turnscribe": [[Path(sys.executable).with_name("turnscribe"), "align", *paths]],
        "SciPy": [[sys.executable, "-c", SCIPY, *paths]],
    }
    if finder:
        commands["audio-offset-finder"] = [
            [finder, "--find-offset-of", source, "--within", c] for c in channels
        ]
    for _ in range(runs):
        for name, steps in commands.items():
            seconds, megabytes = zip(*map(measure, steps), strict=True)
            print(f"{name:22}{sum(seconds):6.1f} s {max(megabytes):6.0f} MB", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpus samples")
    parser.add_argument("what", choices=["accuracy", "refusals", "noise", "rooms", "speed"])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--trials", type=int, default=5)
    parser.add_argument("--minutes", type=int, default=30)
    parser.add_argument("--finder")
    args = parser.parse_args()
    seeds = range(args.seed, args.seed + args.trials)
    if args.what == "accuracy":
        for preset in (*PRESETS, "harsh"):
            tell(preset, [simulated(args.data, seed, preset) for seed in seeds])
    elif args.what == "noise":
        for name, presets in (("no shift", "ABCEFG"), ("sideband", "DH")):
            for snr in (0, -5, -10, -15, -20):
                tell(
                    f"{name}, {snr} dB", [simulated(args.data, s, p, snr=snr) for s in seeds for p in presets]
                )
    elif args.what == "refusals":
        cases = [case for seed in seeds for case in refusals(args.data, seed)]
        for name in dict(cases):
            reasons = [found.reason for kind, found in cases if kind == name]
            jumps = sum("jumps" in reason for reason in reasons)
            print(f"{name:22}{sum(map(bool, reasons))} of {len(reasons)} refused, {jumps} as a jump")
    elif args.what == "rooms":
        tell("pairs of microphones", list(rooms(args.data, args.seed)))
    else:
        speed(args.data, args.minutes, args.trials, args.finder)
