"""Performs calls on a Dask cluster. Only paths and results travel: its workers read the files themselves."""

import logging
import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import suppress
from typing import Any, TypeVar

from ...core.errors import TurnscribeError
from ...core.threads import on_a_thread
from ...plugins.extras import install_advice
from .crew import Crew
from .values import FAILED, Call, Reply, stamp

CONNECT_SECONDS = 10.0
ANSWER_SECONDS = 60.0
STAFFING_SECONDS = 60.0
"""How long a cluster may be without a worker."""
_NOISY = ("distributed", "tornado")
Result = TypeVar("Result")
_crews: dict[str, Crew] = {}
"""In a Dask worker, by batch."""


def _perform(batch: str, call: Call) -> Reply:
    # Dask gives a task one thread, so it has one core.
    return (_crews.get(batch) or _crews.setdefault(batch, Crew())).perform(call)


def _dismiss(batch: str) -> None:
    # It stays listed, so that a task that starts late finds it dismissed.
    (_crews.get(batch) or _crews.setdefault(batch, Crew())).dismiss()


def _unseen(paths: list[str]) -> list[str]:
    return [path for path in paths if not stamp(path)]


def need_dask() -> Any:
    try:
        import distributed
    except ImportError:
        raise TurnscribeError(f"a cluster needs Dask. {install_advice('cluster')}") from None
    return distributed


class ClusterPool:
    def __init__(self, address: str, shared: list[str], alive: Callable[[], object]) -> None:
        """Every worker must see the `shared` paths. `alive` is called while waiting, and may raise."""
        self._dask, self._address, self._alive = need_dask(), address, alive
        # Its tracebacks say nothing that our messages do not.
        for name in [name for name in logging.root.manager.loggerDict if name.startswith(_NOISY)]:
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self._batch, self._futures = secrets.token_hex(8), set()
        self._dropped = False
        self.width, self._watched, self._staffed = 0, 0.0, time.monotonic()
        self._client = self._ask(
            lambda: self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False),
            f"no Dask scheduler answers at {address}",
        )
        try:
            self.watch()
            while not self.width:
                alive()
                time.sleep(0.1)
                self.watch()
            self._probe(shared)
        except BaseException:
            self.close()
            raise

    def _probe(self, shared: list[str]) -> None:
        failing = f"the workers at {self._address} cannot run a batch; each needs this version of Turnscribe"
        answers = self._ask(lambda: self._client.run(_unseen, shared, on_error="return"), failing)
        for worker, answer in answers.items():
            # One that has just died is the scheduler's business.
            if isinstance(answer, Exception) and not isinstance(answer, OSError):
                raise TurnscribeError(f"{failing} ({worker}: {answer})")
            if isinstance(answer, list) and answer:
                raise TurnscribeError(
                    f"the worker {worker} cannot see {answer[0]}; "
                    "inputs and outputs must have the same paths on every machine"
                )

    def _ask(self, question: Callable[[], Result], failing: str, seconds: float = 0) -> Result:
        """On a thread, because Dask waits for ever on a machine that has stopped answering."""
        answer = on_a_thread(question)
        deadline = time.monotonic() + (seconds or ANSWER_SECONDS)
        while not wait([answer], 0.1).done:
            self._alive()
            if time.monotonic() > deadline:
                raise TurnscribeError(f"{failing} (no answer in time)")
        if error := answer.exception():
            raise TurnscribeError(f"{failing} ({str(error)[:200] or type(error).__name__})")
        return answer.result()

    def submit(self, call: Call, ended: Callable[[Reply], object]) -> None:
        def wait_for(future: Any) -> None:
            """A result that dies with its worker is made again, so even a finished one may take long."""
            try:
                reply = future.result()
            except self._dask.KilledWorker:
                reply = Reply(FAILED, "", "every Dask worker that tried it died")
            except Exception as error:
                if future.status != "error":
                    self._dropped = True
                    return
                reply = Reply(FAILED, "", f"its Dask worker failed: {type(error).__name__}: {error}")
            self._futures.discard(future)
            ended(reply)

        try:
            future = self._client.submit(_perform, self._batch, call, pure=False)
        except Exception:
            raise TurnscribeError(self._lost) from None
        self._futures.add(future)
        future.add_done_callback(
            lambda done: threading.Thread(target=wait_for, args=[done], daemon=True).start()
        )

    @property
    def _lost(self) -> str:
        return f"the scheduler at {self._address} was lost; finished work is kept, so run the batch again"

    def watch(self) -> None:
        if self._dropped or self._client.status != "running":
            raise TurnscribeError(self._lost)
        if time.monotonic() - self._watched < 1:
            return
        self.width = sum(self._ask(self._client.nthreads, self._lost).values())
        self._watched = time.monotonic()
        if self.width:
            self._staffed = self._watched
        elif self._watched - self._staffed > STAFFING_SECONDS:
            raise TurnscribeError(
                f"the scheduler at {self._address} has had no workers for {STAFFING_SECONDS:g} s"
            )

    def close(self) -> None:
        self._alive = lambda: None
        for step in (
            lambda: self._client.cancel(list(self._futures)),
            lambda: self._client.run(_dismiss, self._batch, on_error="ignore"),
            self._client.close,
        ):
            with suppress(TurnscribeError):
                self._ask(step, "", seconds=3)
