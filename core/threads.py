"""Work that can neither report progress nor be interrupted."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

Outcome = TypeVar("Outcome")


def on_a_thread(work: Callable[[], Outcome]) -> Future[Outcome]:
    """Not a pool's thread, which would keep a cancelled process alive."""
    outcome: Future[Outcome] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=attempt, daemon=True).start()
    return outcome
