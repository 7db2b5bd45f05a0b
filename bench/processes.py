"""The time and memory of a whole process."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
from inputs import FOLDER


def measure(command: list[str | Path], folder: Path | None = None) -> tuple[float, float]:
    """Seconds, and the most megabytes that the process and its children held together."""
    environment = os.environ | {"TURNSCRIBE_HOME": str(FOLDER / "home")}
    sizes, ended = [0], threading.Event()

    def sample() -> None:
        while not ended.wait(0.03):
            with suppress(psutil.Error):
                sizes.append(sum(each.memory_info().rss for each in [process, *process.children(True)]))

    with tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = psutil.Popen(command, env=environment, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors)
        threading.Thread(target=sample).start()
        process.communicate()
        seconds = time.perf_counter() - start
        ended.set()
        errors.seek(0)
        said = errors.read()
    # Status 1 means findings, unless Python itself gave it.
    if process.returncode not in (0, 1) or "Traceback" in said:
        sys.exit(f"{' '.join(map(str, command))} failed: {said[-500:]}")
    return seconds, max(sizes) / 1e6
