"""Time and peak memory of `turnscribe sad` on eight simulated microphones, beside Silero, as whole processes.

python bench/sad_speed.py DATA [--minutes 30] [--runs 3] [--alone]
"""

import argparse
import os
import statistics
import sys
from pathlib import Path

import rooms
import soundfile
from inputs import FOLDER, RATE
from processes import measure

SEED, SECONDS = 2000, 300


def recording(data: Path, minutes: int) -> list[Path]:
    """Five minutes of one room, repeated."""
    folder = FOLDER / f"meeting-{minutes}min"
    folder.mkdir(parents=True, exist_ok=True)
    for short in rooms.meeting(data, SEED, SECONDS, rooms.Scene(8)).glob("mic*.flac"):
        if not (folder / short.name).exists():
            samples, _ = soundfile.read(short, dtype="int16")
            with soundfile.SoundFile(folder / "unfinished.flac", "w", RATE, 1) as file:
                for _ in range(minutes * 60 // SECONDS):
                    file.write(samples)
            (folder / "unfinished.flac").rename(folder / short.name)
    return sorted(folder.glob("mic*.flac"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpus samples")
    parser.add_argument("--minutes", type=int, default=30, help="a multiple of 5")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--alone", action="store_true", help="leave Silero out")
    args = parser.parse_args()
    paths = recording(args.data, args.minutes)
    ours = [Path(sys.executable).with_name("turnscribe"), "sad", "-o", FOLDER / "speech.rttm", "--force"]
    commands = {"Turnscribe": [*ours, *paths]}
    if not args.alone:
        commands["Silero"] = [sys.executable, Path(__file__).with_name("silero.py"), *paths]
    measure([*ours, *rooms.meeting(args.data, 0).glob("*.flac")])  # Fetches the model.
    print(f"load {os.getloadavg()[0]:.1f}")
    runs = [{name: measure(command) for name, command in commands.items()} for _ in range(args.runs)]
    for name in commands:
        seconds, megabytes = zip(*(run[name] for run in runs), strict=True)
        spread = f"({min(seconds):.1f} to {max(seconds):.1f})"
        print(f"{name:12}{statistics.median(seconds):6.1f} s {spread} {max(megabytes):6.0f} MB")
