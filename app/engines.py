"""Runs an engine in a process of its own, so that its crash, hang or failed import harms nothing here."""

import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import entry_points
from queue import Empty, SimpleQueue
from typing import Any, ClassVar, Self

import msgspec

from ..audio.cores import stand_back
from ..core.errors import TurnscribeError
from ..core.model import Item
from ..core.profile import Profile
from ..core.progress import Progress, no_progress
from ..core.proposal import Result
from ..plugins.messages import (
    ENTRY_POINTS,
    Advanced,
    Description,
    Failed,
    Finished,
    Message,
    Request,
    Said,
    receive,
    send,
)
from ..storage.folders import cache_folder, state_folder

PATIENCE_SECONDS = 120.0
"""An engine that reports no progress for this long is stopped."""


class EngineError(TurnscribeError):
    pass


def engine_names() -> list[str]:
    """Imports none of them."""
    return sorted(entry_points(group=ENTRY_POINTS).names)


class EngineProcess:
    """Use it in a `with` block, from one thread at a time. It can `run` many times, and keeps its models."""

    heartbeat: ClassVar[Progress | None] = None
    """A batch's worker sets this. It gets all progress, and processes are then kept from job to job."""
    _idle: ClassVar[dict[str, "EngineProcess"]] = {}

    def __init__(self, name: str, background: bool = False) -> None:
        """In the `background` it yields the processor to typing and playback."""
        if name not in (names := engine_names()):
            raise EngineError(f"there is no engine called {name}; the engines are {', '.join(names)}")
        self.name, self._background = name, background
        self._unanswered, self._gone = 1, False  # It owes its description.
        self._description: Description | None = None
        self._messages: SimpleQueue[Message | None] = SimpleQueue()
        if (kept := self._idle.pop(name, None)) and kept._process.poll() is None:
            self._process, self._messages, self._description = (
                kept._process,
                kept._messages,
                kept._description,
            )
            self._unanswered = 0
            return
        with (state_folder() / "engine.log").open("wb") as log:
            # -P keeps the working folder, which may be anyone's data, from supplying modules.
            command = [sys.executable, "-P", "-m", "turnscribe.plugins.worker", name]
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log
            )
        if background:
            stand_back(self._process.pid)
        threading.Thread(target=self._listen, name=f"engine {name}", daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if EngineProcess.heartbeat and self._description and not (self._unanswered or self._gone):
            self._idle[self.name] = self
            return
        self._process.kill()
        self._process.wait()
        if self._process.stdin:
            with suppress(OSError):
                self._process.stdin.close()

    def describe(self, progress: Progress = no_progress) -> Description:
        if self._description is None:
            message = self._wait(progress, "could not be started")
            assert isinstance(message, Description)
            self._description = message
        return self._description

    def run(
        self,
        items: list[Item],
        profile: Profile,
        parameters: dict[str, Any],
        progress: Progress,
        say: Callable[[str], object] | None = None,
    ) -> Result:
        """`say` is told what the engine is doing, or "". Cancelled work goes on until the block ends."""
        self.describe(progress)
        while self._unanswered and not self._gone:
            with suppress(EngineError):  # A cancelled run's outcome must not pass for this one's.
                self._wait(progress, "failed", say)
        assert self._process.stdin
        folders = str(cache_folder()), str(state_folder() / "models")
        self._unanswered += 1
        with suppress(OSError):  # If it has died, waiting says so.
            send(self._process.stdin, Request(items, profile, parameters, *folders, self._background))
        message = self._wait(progress, "failed", say)
        assert isinstance(message, Finished)
        return message.result

    def _listen(self) -> None:
        assert self._process.stdout
        try:
            with self._process.stdout as pipe:
                for message in receive(pipe):
                    self._messages.put(message)
        except msgspec.DecodeError as error:
            self._messages.put(Failed(f"its result is malformed: {error}"))
        self._messages.put(None)

    def _wait(self, progress: Progress, failing: str, say: Callable[[str], object] | None = None) -> Message:
        share, heard = 0.0, time.monotonic()
        while time.monotonic() - heard < PATIENCE_SECONDS:
            (EngineProcess.heartbeat or progress)(share)
            try:
                message = self._messages.get(timeout=0.1)
            except Empty:
                continue
            if isinstance(message, Advanced):
                share, heard = min(1.0, max(0.0, message.share)), time.monotonic()
                continue
            if isinstance(message, Said):
                if say:
                    say(" ".join(message.text.split())[:200])
                continue
            self._unanswered -= 1
            if message is None:
                self._gone = True
                self._messages.put(None)  # For whoever waits next.
                raise EngineError(f"The engine {self.name} crashed (exit status {self._process.wait()}).")
            if isinstance(message, Failed):
                raise EngineError(f"The engine {self.name} {failing}: {message.message[:500]}")
            return message
        self._process.kill()
        raise EngineError(
            f"The engine {self.name} made no progress for {PATIENCE_SECONDS:g} s, and was stopped."
        )
