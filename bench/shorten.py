"""Opens a simulated hour of two-channel 8 kHz mu-law shorten, first with an empty cache and then again."""

import os
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from turnscribe.audio.files import open_audio

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.shorten_encoder import blocks, sphere

REPEATS = 60
FRAMES = 60 * 8000


def hour(shifted: bool) -> bytes:
    """A minute of noise, as loud as speech and pauses by turns, sixty times over."""
    random = np.random.default_rng(0)
    level = random.choice([3, 30], (FRAMES // 4000, 2)).repeat(4000, axis=0)
    numbers = (random.standard_normal((FRAMES, 2)) * level).clip(-100, 100).astype(int)
    return sphere(blocks(numbers, {3700: 1} if shifted else None), FRAMES, 2, repeats=REPEATS)


def measure(path: Path, cache: Path) -> tuple[float, float]:
    """Seconds to open the file, and the longest that another thread waits meanwhile."""

    def work() -> float:
        start = time.perf_counter()
        audio = open_audio(path, cache)
        assert audio.frames == FRAMES * REPEATS and not audio.fault
        audio.close()
        return time.perf_counter() - start

    with ThreadPoolExecutor(1) as pool:
        opening, longest = pool.submit(work), 0.0
        while not opening.done():
            before = time.perf_counter()
            time.sleep(0.005)
            longest = max(longest, time.perf_counter() - before - 0.005)
        return opening.result(), longest


def main() -> None:
    print(f"load {os.getloadavg()[0]:.1f}")
    for name, shifted in (("no shifted blocks", False), ("shifted blocks throughout", True)):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "hour.sph")
            path.write_bytes(hour(shifted))
            runs = [measure(path, Path(folder, str(run))) for run in range(3)]
            again, _ = measure(path, Path(folder, "0"))
        first, wait = statistics.median(run[0] for run in runs), max(run[1] for run in runs)
        print(f"{name}: {first:.2f} s, again {again * 1000:.1f} ms, longest wait {wait * 1000:.0f} ms")


if __name__ == "__main__":
    main()
