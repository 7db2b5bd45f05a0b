"""A process's share of the processor."""

import os
import sys
from contextlib import suppress


def own_cores() -> list[int]:
    """Those that this process may use, which a job scheduler may have limited."""
    return sorted(os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else range(os.cpu_count() or 1))


def thread_count(most: int) -> int:
    """A batch, like most cluster software, gives each worker its share in OMP_NUM_THREADS."""
    share = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(most, len(own_cores()), int(share) if share.isdecimal() else most))


def stand_back(pid: int) -> None:
    """Has a process yield the processor to typing and playback."""
    import psutil

    with suppress(psutil.Error):
        psutil.Process(pid).nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))


def thread_stands_back() -> None:
    """The same for the calling thread. Only Linux gives each thread a priority of this kind."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(10)
