"""A private screen and a private sound server, so that a benchmark disturbs nothing and can watch both."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.null_sink import RATE, null_sink  # noqa: E402

WIDTH, HEIGHT = 1920, 1080
now = time.perf_counter


@contextmanager
def running(command: Sequence[str | Path], **options: Any) -> Iterator[subprocess.Popen]:
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_for(condition: Callable[[], object], pause: Callable[[float], object] = time.sleep) -> None:
    deadline = now() + 60
    while not condition():
        if now() > deadline:
            raise TimeoutError("the program did not respond")
        pause(0.002)


def new_home(folder: Path) -> Path:
    """Programs started from now on have default settings and empty caches."""
    home = tempfile.mkdtemp(dir=folder)
    os.environ.update(HOME=home, TURNSCRIBE_HOME=home, XDG_CONFIG_HOME=home, XDG_DATA_HOME=home)
    return Path(home)


@contextmanager
def desktop() -> Iterator[Path]:
    """Yields a temporary folder."""
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as folder, null_sink() as sink:
        xvfb = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", folder]
        with running(xvfb, stdout=subprocess.PIPE) as server:
            display = f":{int(server.stdout.readline())}"
            os.environ.update(sink.variables, DISPLAY=display, QT_QPA_PLATFORM="xcb")
            new_home(Path(folder))
            with running(["openbox"], stdout=subprocess.DEVNULL):
                time.sleep(1)
                yield Path(folder)


def screen(folder: Path) -> np.ndarray:
    """The live pixels, which Xvfb keeps at the end of a file."""
    return np.memmap(folder / "Xvfb_screen0", np.uint32, "r")[-WIDTH * HEIGHT :].reshape(HEIGHT, WIDTH)


@contextmanager
def listening() -> Iterator[list[float]]:
    """Yields a growing list of the times at which the sink's recorder delivered anything but silence."""
    heard: list[float] = []
    command = ["parec", "-d", "ear.monitor", f"--rate={RATE}", "--format=float32le", "--latency-msec=3"]
    with running(command, stdout=subprocess.PIPE, bufsize=0) as recorder:

        def listen() -> None:
            while data := recorder.stdout.read(4096):
                if any(data):
                    heard.append(now())

        recorder.stdout.read(8)
        thread = threading.Thread(target=listen)
        thread.start()
        try:
            yield heard
        finally:
            recorder.terminate()
            thread.join()
