"""Runs a batch: skips what is finished, hands the rest to a pool, and accepts results as they come."""

import os
from collections.abc import Callable
from contextlib import closing
from queue import Empty, SimpleQueue

from ...core.errors import TurnscribeError
from . import outputs
from .books import Books, ledger_path
from .ledger import Ledger
from .planning import Plan
from .pools import LocalPool, Pool
from .values import FAILED, Call, Job, Outcome, Reply, Request


class Batch:
    """Another thread may read `jobs` and `outcomes` while it runs. They only grow."""

    def __init__(self, request: Request) -> None:
        self.plan = Plan(request)
        self.request = self.plan.request
        self.jobs: list[Job] = []
        self.outcomes: list[Outcome] = []
        if request.scheduler:
            from .cluster import need_dask

            need_dask()

    def run(self, alive: Callable[[], object]) -> None:
        """`alive` is called often, and stops the batch by raising. What is finished by then stays so."""
        request = self.request
        if request.output and request.output.exists() and not request.output.is_dir():
            raise TurnscribeError(f"{request.output}: this is a file, not a folder")
        with Ledger(ledger_path(self.plan)) as ledger:
            ours = {
                os.path.normpath(request.output / record.name)
                for record in ledger.records.values()
                if request.output and record.command == request.command
            }
            self.jobs = self.plan.jobs(ours, alive)
            books = Books(self.plan, ledger, self.jobs)
            try:
                calls = []
                for job in self.jobs:
                    alive()
                    if isinstance(found := books.begin(job), Call):
                        calls.append((job, found))
                    else:
                        self.outcomes.append(found)
                if calls:
                    shared = [*calls[0][1].inputs, *[str(ledger.path)] * bool(request.output)]
                    with closing(self._pool(len(calls), shared, alive)) as pool:
                        self._perform(calls[::-1], pool, books, alive)
            finally:
                outputs.sweep(books.folders)

    def _pool(self, count: int, shared: list[str], alive: Callable[[], object]) -> Pool:
        if not self.request.scheduler:
            return LocalPool(self.request.workers, count, self.request.background)
        from .cluster import ClusterPool

        return ClusterPool(self.request.scheduler, shared, alive)

    def _perform(
        self, calls: list[tuple[Job, Call]], pool: Pool, books: Books, alive: Callable[[], object]
    ) -> None:
        ended: SimpleQueue[tuple[Job, Reply]] = SimpleQueue()
        under_way = 0
        while calls or under_way:
            # Enough that no worker waits, and so few that neither memory nor a scheduler fills up.
            while calls and under_way < 4 * max(1, pool.width):
                job, call = calls.pop()
                pool.submit(call, lambda reply, job=job: ended.put((job, reply)))
                under_way += 1
            alive()
            pool.watch()
            try:
                job, reply = ended.get(timeout=0.1)
            except Empty:
                continue
            under_way -= 1
            # A mistyped option would fail every file in the same way.
            if (
                reply.status == FAILED
                and reply.said.endswith(" --help)")
                and "(see turnscribe " in reply.said
            ):
                raise TurnscribeError(reply.said)
            self.outcomes.append(books.end(job, reply))
