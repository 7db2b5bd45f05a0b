"""An engine's own process: `python -m turnscribe.plugins.worker NAME`."""

import os
import sys
import threading
import time
import traceback
from importlib.metadata import entry_points
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

import msgspec

from .api import Engine, Job, Recording, Result, Transcript, TurnscribeError
from .messages import ENTRY_POINTS, Advanced, Description, Failed, Finished, Message, Request, receive, send


def describe(engine: Engine) -> Description:
    (_,), definitions = msgspec.json.schema_components([engine.parameters])
    fields: dict[str, dict[str, Any]] = definitions[engine.parameters.__name__]["properties"]
    for name, field in fields.items():
        simple = (
            "enum" in field
            or field.get("format") == "channels"
            or field.get("type") in ("boolean", "integer", "number", "string")
        )
        if not simple or "default" not in field:
            raise TypeError(f"the parameter {name} must be a bool, number, string or Literal, with a default")
    return Description(engine.title, engine.summary, fields)


def run(engine: Engine, request: Request, replies: IO[bytes]) -> Result:
    lock, last = threading.Lock(), 0.0

    def progress(share: float) -> None:
        nonlocal last
        with lock:
            if time.monotonic() - last > 0.05:
                last = time.monotonic()
                send(replies, Advanced(float(share)))

    try:
        parameters = msgspec.convert(request.parameters, engine.parameters)
    except msgspec.ValidationError as error:
        raise TurnscribeError(f"a setting is out of range: {error}") from error
    transcript, recording = Transcript.of(request.items), Recording(Path(request.cache))
    recording.set_channels(transcript.channels.values())
    known = recording.problems
    result = engine.run(
        Job(transcript, recording, request.profile, Path(request.models), progress), parameters
    )
    # Audio that cannot be read is silent, and would pass for a channel with no speech.
    if faults := [fault for path, fault in recording.problems.items() if path not in known]:
        raise TurnscribeError(faults[0])
    return result


def _listen(requests: SimpleQueue[Message], pipe: IO[bytes]) -> None:
    for message in receive(pipe):
        requests.put(message)
    os._exit(0)  # The program has gone, so nobody wants the result.


def main(name: str) -> None:
    # Whatever an engine prints or reads must not get into the conversation.
    pipe, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    requests: SimpleQueue[Message] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, pipe), daemon=True).start()
    try:
        engine = entry_points(group=ENTRY_POINTS)[name].load()
        send(replies, describe(engine))
        request = requests.get()
        assert isinstance(request, Request)
        send(replies, Finished(run(engine, request, replies)))
    except TurnscribeError as error:
        send(replies, Failed(str(error)))
    except Exception as error:
        traceback.print_exc()
        send(replies, Failed(f"{type(error).__name__}: {error}"))
    os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1])
