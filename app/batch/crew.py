"""The worker processes of one batch on one machine, whether that is this one or a cluster's."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue

import psutil

from ...audio.cores import stand_back
from .values import FAILED, Call, Reply

_STARTING_SECONDS = 120.0
_IDLE_SECONDS = 600.0
"""After this a worker is stopped, in case its batch was killed on another machine."""
_THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "PYTHON_CPU_COUNT",
)


class _Worker:
    def __init__(self, share: list[int], background: bool) -> None:
        """It and its engines keep to their `share` of the cores. With none, they get one thread anywhere."""
        self.share = share
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | dict.fromkeys(_THREAD_LIMITS, str(len(share) or 1)),
            # Ctrl+C is for the batch, which stops its workers itself.
            start_new_session=True,
        )
        if share and hasattr(os, "sched_setaffinity"):
            with suppress(OSError):
                os.sched_setaffinity(self.process.pid, share)
        if background:
            stand_back(self.process.pid)
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._listen, name="batch worker", daemon=True).start()

    def _listen(self) -> None:
        assert self.process.stdout
        with self.process.stdout as pipe:
            for line in pipe:
                self._lines.put(line)
        self._lines.put(b"")

    def perform(self, call: Call) -> Reply:
        assert self.process.stdin
        with suppress(OSError, ValueError):  # If it has died, waiting says so.
            self.process.stdin.write(json.dumps(call).encode() + b"\n")
            self.process.stdin.flush()
        try:
            line = self._lines.get(timeout=max(call.timeout, _STARTING_SECONDS))
            while line == b"\n":
                line = self._lines.get(timeout=call.timeout)
        except Empty:
            self.kill()
            return Reply(FAILED, "", f"it made no progress for {call.timeout:g} s, and was stopped")
        if line.endswith(b"\n"):
            return Reply(*json.loads(line))
        self.kill()
        return Reply(FAILED, "", f"it crashed its worker (exit status {self.process.returncode})")

    def kill(self) -> None:
        engines = []
        if self.process.poll() is None:
            with suppress(psutil.Error):
                engines = psutil.Process(self.process.pid).children(recursive=True)
        for process in (self.process, *engines):
            with suppress(psutil.Error):
                process.kill()
        self.process.wait()
        with suppress(OSError):
            assert self.process.stdin
            self.process.stdin.close()


class Crew:
    """Has as many workers as there are threads that call `perform` at once."""

    def __init__(self, shares: Sequence[list[int]] = (), background: bool = False) -> None:
        """`shares` has the cores of each worker."""
        self._shares, self._background = shares, background
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._lock, self._dismissed, self._used = threading.Lock(), threading.Event(), False
        threading.Thread(target=self._stop_the_idle, name="batch crew", daemon=True).start()

    def perform(self, call: Call) -> Reply:
        with self._lock:
            if self._dismissed.is_set():
                return Reply(FAILED, "", "the batch was stopped")
            self._idle = [worker for worker in self._idle if worker.process.poll() is None]
            worker = self._idle.pop() if self._idle else self._hire()
            self._busy.add(worker)
        reply = worker.perform(call)
        with self._lock:
            self._busy.remove(worker)
            self._idle.append(worker)
            self._used = True
        return reply

    def _hire(self) -> _Worker:
        taken = [worker.share for worker in self._busy]
        return _Worker(next((share for share in self._shares if share not in taken), []), self._background)

    def dismiss(self) -> None:
        with self._lock:
            self._dismissed.set()
            for worker in (*self._idle, *self._busy):
                worker.kill()

    def _stop_the_idle(self) -> None:
        while not self._dismissed.wait(_IDLE_SECONDS):
            with self._lock:
                while self._idle and not self._used:
                    self._idle.pop().kill()
                self._used = False
