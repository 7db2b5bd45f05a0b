"""A thread that is busy in Python makes a key press take twice as long, so it pauses while one is served."""

import time

ONE_KEY = 0.016
_until = 0.0


def ask_for_way(seconds: float = ONE_KEY) -> None:
    global _until
    _until = max(_until, time.monotonic() + seconds)


def way_wanted() -> bool:
    return time.monotonic() < _until


def give_way() -> None:
    """For background threads, to call often."""
    if (pause := _until - time.monotonic()) > 0:
        time.sleep(pause)
