"""An engine's own process: `python -m turnscribe.plugins.worker NAME`."""

import os
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import closing
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

import msgspec

from .api import Engine, Job, Recording, Result, Transcript, TurnscribeError
from .messages import (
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


def describe(engine: Engine) -> Description:
    (_,), definitions = msgspec.json.schema_components([engine.parameters])
    fields: dict[str, dict[str, Any]] = definitions[engine.parameters.__name__]["properties"]
    fields = {name: field for name, field in fields.items() if not field.get("hidden")}
    for name, field in fields.items():
        simple = (
            "enum" in field
            or field.get("format") == "channels"
            or field.get("type") in ("boolean", "integer", "number", "string")
        )
        if not simple or "default" not in field:
            raise TypeError(f"the parameter {name} must be a bool, number, string or Literal, with a default")
    return Description(engine.title, engine.summary, fields, engine.command)


def run(engine: Engine, request: Request, replies: IO[bytes]) -> Result:
    lock, last = threading.Lock(), 0.0

    def progress(share: float) -> None:
        nonlocal last
        with lock:
            if time.monotonic() - last > 0.05:
                last = time.monotonic()
                send(replies, Advanced(float(share)))

    def say(text: str) -> None:
        with lock:
            send(replies, Said(str(text)))

    try:
        parameters = msgspec.convert(request.parameters, engine.parameters)
    except msgspec.ValidationError as error:
        raise TurnscribeError(f"a setting is out of range: {error}") from error
    transcript, recording = Transcript.of(request.items), Recording(Path(request.cache))
    recording.set_channels(transcript.channels.values())
    known = recording.problems
    job = Job(transcript, recording, request.profile, Path(request.models), progress, say, request.background)
    with closing(recording):
        result = engine.run(job, parameters)
        # Audio that cannot be read is silent, and would pass for a channel with no speech.
        if faults := [fault for path, fault in recording.problems.items() if path not in known]:
            raise TurnscribeError(faults[0])
    return result


def _listen(requests: SimpleQueue[Message], pipe: IO[bytes]) -> None:
    for message in receive(pipe):
        requests.put(message)
    os._exit(0)  # The program has gone, so nobody wants the result.


def _answer(replies: IO[bytes], work: Callable[[], Message]) -> bool:
    """Sends what the work returns, or why it failed."""
    try:
        send(replies, work())
        return True
    except TurnscribeError as error:
        send(replies, Failed(str(error)))
    except Exception as error:
        traceback.print_exc()
        send(replies, Failed(f"{type(error).__name__}: {error}"))
    return False


def main(name: str) -> None:
    # Whatever an engine prints or reads must not get into the conversation.
    pipe, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    requests: SimpleQueue[Message] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, pipe), daemon=True).start()

    @cache
    def engine() -> Engine:
        return entry_points(group=ENTRY_POINTS)[name].load()

    def next_result() -> Finished:
        request = requests.get()
        assert isinstance(request, Request)
        return Finished(run(engine(), request, replies))

    if _answer(replies, lambda: describe(engine())):
        while True:
            _answer(replies, next_result)
    os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1])
