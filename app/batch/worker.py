"""A worker's own process. It runs subcommands one after another, and may crash without harm."""

import io
import json
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

from ...storage.atomic import write_atomically
from ...storage.finding import sharing_listings
from ...storage.folders import cache_folder, state_folder
from .. import engines
from ..cli.main import main
from . import outputs
from .values import DRAFT, FAILED, NOTHING, Call, Reply, Stamp, stamp

_LONGEST_MESSAGE = 2000


class _Said(io.StringIO):
    """Passes for a terminal, so that a command's progress meter shows that it is alive."""

    def __init__(self, alive: Callable[[], None]) -> None:
        super().__init__()
        self._alive = alive

    def isatty(self) -> bool:
        return True

    def write(self, text: str) -> int:
        self._alive()
        return len(text) if text.startswith("\r") else super().write(text)


class _Reads:
    """Notes the files that a command opens, so that a change to any of them has the job done again."""

    def __init__(self) -> None:
        self.stamps: dict[str, Stamp] = {}
        folders = (
            sys.prefix + "/lib",
            sys.base_prefix + "/lib",
            cache_folder(),
            state_folder(),
            "/proc",
            "/sys",
            "/dev",
        )
        self._ignored = tuple(f"{Path(folder)}{os.sep}" for folder in folders)
        sys.addaudithook(self._notice)

    def _notice(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str | Path) and str(arguments[1]).startswith("r"):
            path = os.path.abspath(arguments[0])  # noqa: PTH100
            code = path.endswith((".py", ".pyc")) or "-info" + os.sep in path or ".batch-" in path
            if not code and not path.startswith(self._ignored):
                self.stamps.setdefault(path, stamp(path))


def _perform(call: Call, reads: _Reads, alive: Callable[[], None]) -> Reply:
    with suppress(OSError):  # A cluster's workers need it only if an option names a file in it.
        os.chdir(call.folder)
    if unseen := [path for path in call.inputs if not stamp(path)]:
        return Reply(FAILED, "", f"{unseen[0]}: the worker cannot see this file")
    draft = outputs.new_draft(Path(call.output)) if call.output else None
    places = {DRAFT: str(draft)}
    if NOTHING in call.words:
        (nothing := cache_folder() / "nothing.rttm").touch()
        places[NOTHING] = str(nothing)
    engines.PATIENCE_SECONDS = call.timeout
    reads.stamps.clear()
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(_Said(alive)) as err:
        status = main([places.get(word, word) for word in call.words])
    read = {path: state for path, state in reads.stamps.items() if state and path not in call.inputs}
    mark = draft.name.removesuffix(Path(call.output).name) if draft else ""
    printed, said = (stream.getvalue().replace(mark, "") for stream in (out, err))
    said = " ".join(line.removeprefix("turnscribe: ") for line in said.splitlines())
    if draft and call.writes == "report" and status in (0, 1):
        write_atomically(draft, printed.encode())
    written = (str(draft), outputs.digests_of(draft)) if draft and draft.exists() else ("", {})
    # The cause of a failure comes last.
    return Reply(status, printed.strip(), said[-_LONGEST_MESSAGE:], read, *written)


def _listen(calls: SimpleQueue[Call], pipe: IO[bytes]) -> None:
    for line in pipe:
        calls.put(Call(*json.loads(line)))
    os._exit(0)  # The batch has gone, so nobody wants the result.


@sharing_listings()
def serve() -> None:
    """Answers each line with a line. An empty one says only that the work goes on."""
    pipe, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    calls: SimpleQueue[Call] = SimpleQueue()
    threading.Thread(target=_listen, args=(calls, pipe), daemon=True).start()
    last = 0.0

    def alive() -> None:
        nonlocal last
        if time.monotonic() - last > 0.2:
            last = time.monotonic()
            replies.write("\n")

    engines.EngineProcess.heartbeat = lambda share: alive()
    reads = _Reads()
    while call := calls.get():
        try:
            # Starting up is no part of the first file's time.
            import_module(f"..cli.{call.words[0].replace('sad', 'run')}", __package__)
            replies.write("\n")
            reply = _perform(call, reads, alive)
        except Exception as error:
            reply = Reply(FAILED, "", f"{type(error).__name__}: {error}"[:_LONGEST_MESSAGE])
        replies.write(json.dumps(reply) + "\n")


if __name__ == "__main__":
    serve()
