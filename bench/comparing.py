"""Times `turnscribe compare` and the comparison alone: python bench/comparing.py VERSION VERSION..."""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from turnscribe.core.adjudication.comparison import Comparison
from turnscribe.core.adjudication.records import Setup
from turnscribe.core.transcript import Transcript
from turnscribe.storage.adjudication import read_versions
from turnscribe.storage.profiles import load_profile


def in_python() -> None:
    Comparison(
        read_versions(Transcript(), [Path(name) for name in sys.argv[1:]]), load_profile("ctr"), Setup()
    )


def as_a_command() -> None:
    done = subprocess.run(
        [sys.executable, "-m", "turnscribe.app", "compare", *sys.argv[1:]], capture_output=True
    )
    assert done.returncode in (0, 1), done.stderr


for work in (in_python, as_a_command):
    times = []
    for _ in range(5):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    print(f"{work.__name__.replace('_', ' ')}: {median(times):.2f} s")
