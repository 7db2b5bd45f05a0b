"""The largest and oddest audio that is opened."""

from pathlib import Path

from .errors import AudioError

MAX_TRACKS = 256
MIN_RATE = 1_000
MAX_RATE = 384_000
MAX_HOURS = 100


def check_layout(path: Path, rate: int, tracks: int) -> None:
    if tracks > MAX_TRACKS:
        raise AudioError(f"{path.name} has {tracks} channels; the limit is {MAX_TRACKS}.")
    if not MIN_RATE <= rate <= MAX_RATE:
        raise AudioError(f"{path.name} has a rate of {rate} Hz; the limits are {MIN_RATE} to {MAX_RATE}.")


def check_length(path: Path, rate: int, frames: int) -> None:
    if not 0 < frames <= MAX_HOURS * 3600 * rate:
        what = f"is longer than the limit of {MAX_HOURS} hours" if frames else "holds no readable sound"
        raise AudioError(f"{path.name} {what}.")
