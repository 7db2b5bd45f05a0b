"""Typing while a 440 Hz tone plays, in which any break in the sound can be found."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from desktop import RATE as SINK_RATE
from desktop import now, running
from editing import Bench, idle


def breaks(path: Path) -> int:
    """Places where the recorded tone jumps. Each sample of a steady one follows from the two before it."""
    tone = np.fromfile(path, np.float32)
    if len(tone) < SINK_RATE or np.abs(tone).max() < 0.1:
        raise RuntimeError("the tone was not heard")
    surprise = np.abs(tone[2:] - 2 * np.cos(2 * np.pi * 440 / SINK_RATE) * tone[1:-1] + tone[:-2])
    quiet = np.abs(tone[: len(tone) // 100 * 100]).reshape(-1, 100).max(axis=1) < 0.05
    times = np.concatenate([np.flatnonzero(surprise > 0.02), np.flatnonzero(quiet) * 100])
    return len(np.unique(times // (SINK_RATE // 10)))


def type_while_playing(
    bench: Bench, name: str, take: Path, seconds: float = 6, after_each: Callable[[], object] = lambda: None
) -> None:
    editor = bench.editor
    editor.retype(bench.view.current, "")
    editor.transport.play_on(0)
    idle(1)
    record = ["parec", "-d", "ear.monitor", "--format=float32le", f"--rate={SINK_RATE}", "--channels=1"]
    with take.open("wb") as file, running([*record, "--latency-msec=10"], stdout=file):
        began = now()
        while now() < began + seconds:
            bench.time(f"key press, {name}", bench.key, bench.random.choice("ETAOIN"))
            if bench.view.current.text[-8:].isalpha():
                bench.key("Space")
            idle(0.02)
            after_each()
    editor.transport.stop()
    print(f"{name}: {breaks(take)} breaks in the sound")
