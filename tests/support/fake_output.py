"""A sound device for tests: `Player(recording, output=FakeOutput())`."""

import threading
import time

import numpy as np

from turnscribe.audio.files import AudioError


def wait_until(condition, seconds=10):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.002)


class FakeOutput:
    """Takes frames as the clock runs, and keeps them.

    Set `refusal` to a message to make opening fail, or `stalled` to stop taking frames.
    """

    channels = 1
    latency = 0

    def __init__(self, rate=16000):
        self.rate = rate
        self.refusal = ""
        self.stalled = False
        self.device = None
        """The name of the open device; None while closed."""
        self._runs = []
        self._ring = None
        self._offered = self._taken = 0
        self._clock = 0.0
        self._lock = threading.RLock()

    @property
    def runs(self):
        """What was played: an array for each `play`, ending in some silence if it ran to its end."""
        with self._lock:
            self.taken()
            return [np.concatenate(run) for run in self._runs]

    @property
    def played(self):
        return np.concatenate([np.zeros(0, np.float32), *self.runs])

    def open(self, device):
        if self.refusal:
            raise AudioError(self.refusal)
        self.device = device

    def start(self, ring):
        with self._lock:
            self.stop()
            self._ring, self._offered, self._taken = ring, 0, 0
            self._runs.append([np.zeros(0, np.float32)])

    def offer(self, frames):
        with self._lock:
            self.taken()
            self._offered = frames

    def taken(self):
        with self._lock:
            due = int((time.monotonic() - self._clock) * self.rate)
            self._clock += due / self.rate
            count = 0 if self.stalled else min(due, self._offered - self._taken)
            if self._ring is not None and count:
                self._runs[-1].append(self._ring[:, 0].take(self._taken + np.arange(count), mode="wrap"))
                self._taken += count
            return self._taken

    def stop(self):
        with self._lock:
            self.taken()
            self._ring = None

    def close(self):
        self.stop()
        self.device = None
