"""How long work reports progress and is cancelled."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called with the share done, from 0 to 1. It stops the work by raising `Cancelled`."""


class Cancelled(Exception):
    """The user no longer wants the result."""


def no_progress(share: float) -> None:
    """The `Progress` of work that nobody watches."""
