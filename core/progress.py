"""How long work reports progress and is cancelled."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Progress = Callable[[float], None]
"""Called with the share done, from 0 to 1. It stops the work by raising `Cancelled`."""


class Cancelled(Exception):
    """The user no longer wants the result."""


def no_progress(share: float) -> None:
    """The `Progress` of work that nobody watches."""


def counted(items: Sequence[Item], progress: Progress) -> Iterator[Item]:
    for number, item in enumerate(items):
        if number % 10 == 0:
            progress(number / len(items))
        yield item


def part(progress: Progress, number: int, parts: int) -> Progress:
    """For one of several equal parts of the work, counted from 0."""
    return lambda share: progress((number + share) / parts)
