"""Where calls are performed. This machine's cores are one such place, and `cluster` has the other."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from ...audio.cores import own_cores
from .crew import Crew
from .values import FAILED, Call, Reply


class Pool(Protocol):
    width: int
    """How many calls it performs at once."""

    def submit(self, call: Call, ended: Callable[[Reply], object]) -> None:
        """`ended` is called on any thread."""

    def watch(self) -> None:
        """Raises if waiting any longer is of no use."""

    def close(self) -> None:
        """Stops the calls that are under way."""


class LocalPool:
    def __init__(self, workers: int, jobs: int, background: bool) -> None:
        # In the background, one core is left for typing and playback.
        usable = own_cores()[background:] or own_cores()
        self.width = min(workers or len(usable), jobs)
        shares = [usable[n :: self.width] for n in range(self.width)] if self.width <= len(usable) else []
        self._crew = Crew(shares, background)
        self._threads = ThreadPoolExecutor(self.width, "batch")

    def submit(self, call: Call, ended: Callable[[Reply], object]) -> None:
        def perform() -> None:
            try:
                ended(self._crew.perform(call))
            except Exception as error:  # Such as too many processes. Silence would be waited for for ever.
                ended(Reply(FAILED, "", f"its worker could not be run: {error}"))

        self._threads.submit(perform)

    def watch(self) -> None:
        pass

    def close(self) -> None:
        self._crew.dismiss()
        self._threads.shutdown(cancel_futures=True)
