"""Detection cost on the worn microphones of simulated meetings, beside Silero with and without a level gate.

python bench/sad_meetings.py DATA [--seeds FIRST LAST] [--each]
"""

import argparse
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import numpy as np
import rooms
import silero
import soundfile
from inputs import FOLDER, RATE
from scipy.ndimage import uniform_filter1d

from turnscribe.core.intervals import Span
from turnscribe.core.sad_score import SadErrors, sad_errors
from turnscribe.plugins import sad
from turnscribe.plugins.api import SECOND, Channel, Job, Kind, Profile, Recording, Transcript, from_seconds

COLLAR = SECOND // 4
GATE = 6
"""Decibels below the loudest worn microphone at which the gated peer ignores a frame."""
Speech = list[list[Span]]


def ours(paths: list[Path], detector: str) -> Speech:
    channels = [Channel(number, path.stem, path=str(path)) for number, path in enumerate(paths)]
    with closing(Recording(FOLDER / "cache")) as recording:
        recording.set_channels(channels)
        job = Job(
            Transcript(channels=channels), recording, Profile(""), FOLDER / "models", lambda share: None
        )
        segments = sad.ENGINE.run(job, sad.Parameters(detector=detector)).segments
    return [[s.span for s in segments if (s.channel, s.kind) == (c.id, Kind.SPEECH)] for c in channels]


def peers(worn: list[Path]) -> dict[str, Speech]:
    audio = np.stack([soundfile.read(path, dtype="float32")[0] for path in worn])
    speaking = np.stack([silero.probability(samples, RATE) > 0.5 for samples in audio])
    frames = np.pad(audio, [(0, 0), (0, -audio.shape[1] % silero.STEP)]).reshape(len(worn), -1, silero.STEP)
    # The best of many gates tried: levels over 0.2 s, counted from each microphone's noise floor.
    level = 10 * np.log10(uniform_filter1d(np.square(frames).mean(axis=2), 7).clip(1e-12))
    above = level - np.percentile(level, 5, axis=1, keepdims=True)
    gates = {"Silero": True, "Silero with a level gate": above > above.max(axis=0) - GATE}
    return {name: [silero.spans_of(row) for row in speaking & gate] for name, gate in gates.items()}


def score(folder: Path) -> dict[str, SadErrors]:
    reference = defaultdict(list)
    for row in map(str.split, (folder / "reference.rttm").read_text().splitlines()):
        start, length = float(row[3]), float(row[4])
        reference[int(row[2]) - 1].append((from_seconds(start), from_seconds(start + length)))
    worn, everything = sorted(folder.glob("mic*.flac")), sorted(folder.glob("*.flac"))
    found = peers(worn) | {
        "Turnscribe": ours(everything, "neural"),
        "worn microphones only": ours(worn, "neural"),
        "model-free": ours(everything, "model-free"),
    }
    extent = (0, from_seconds(soundfile.info(worn[0]).duration))
    # Speech found on a table microphone counts as a false alarm, but its silence earns nothing.
    return {
        name: sum(
            (
                sad_errors(reference[number], spans, extent, COLLAR)
                for number, spans in enumerate(speech)
                if number < len(worn) or spans
            ),
            SadErrors(),
        )
        for name, speech in found.items()
    }


def report(title: str, folders: list[Path], each: bool) -> None:
    scores = [score(folder) for folder in folders]
    print(f"\n{title:28}   DCF   miss  false  worst DCF")
    for name in scores[0]:
        errors, worst = sum((one[name] for one in scores), SadErrors()), max(one[name].dcf for one in scores)
        print(f"{name:28}{errors.dcf:6.2f} {errors.miss:6.2f} {errors.false_alarm:6.2f} {worst:10.2f}")
    for folder, one in zip(folders, scores, strict=True) if each else ():
        print(f"{folder.name:16}", *(f"{errors.dcf:6.2f}" for errors in one.values()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpus samples")
    parser.add_argument(
        "--seeds", type=int, nargs=2, default=(1000, 1036), help="those under 1000 were tuned on"
    )
    parser.add_argument("--each", action="store_true", help="print each meeting's DCF too")
    args = parser.parse_args()
    report("Sample meetings", sorted((args.data / "meetings").iterdir()), args.each)
    report("Further rooms", [rooms.meeting(args.data, seed) for seed in range(*args.seeds)], args.each)
