"""Where calls are performed. This machine's cores are one such place, and `cluster` has the other."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from .crew import Crew, cores
from .values import Call, Reply

Fetch = Callable[[], Reply]


class Pool(Protocol):
    width: int
    """How many calls it performs at once."""

    def submit(self, call: Call, ended: Callable[[Fetch], object]) -> None:
        """`ended` is called on any thread."""

    def watch(self) -> None:
        """Raises if waiting any longer is of no use."""

    def close(self) -> None:
        """Stops the calls that are under way."""


class LocalPool:
    def __init__(self, workers: int, jobs: int, background: bool) -> None:
        # In the background, one core is left for typing and playback.
        usable = cores()[background:] or cores()
        self.width = min(workers or len(usable), jobs)
        shares = [usable[n :: self.width] for n in range(self.width)] if self.width <= len(usable) else []
        self._crew = Crew(shares, background)
        self._threads = ThreadPoolExecutor(self.width, "batch")

    def submit(self, call: Call, ended: Callable[[Fetch], object]) -> None:
        self._threads.submit(self._crew.perform, call).add_done_callback(lambda future: ended(future.result))

    def watch(self) -> None:
        pass

    def close(self) -> None:
        self._crew.dismiss()
        self._threads.shutdown(cancel_futures=True)
