"""Counts a person's working time on a transcript, for its real-time rate."""

import time

from ..core.edit import Edit
from ..core.model import Item, Property
from ..core.statistics import ACTIVE_SECONDS
from ..core.transcript import Transcript

IDLE_SECONDS = 60
"""A longer gap between two keys is a break, and none of it counts."""


class Activity:
    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._last = time.monotonic()
        self._uncounted = 0.0

    @property
    def on_a_break(self) -> bool:
        return time.monotonic() - self._last >= IDLE_SECONDS

    def notice(self) -> None:
        now = time.monotonic()
        self._uncounted += gap if (gap := now - self._last) < IDLE_SECONDS else 0
        self._last = now

    def record(self, person: str, at_least: float = 1) -> None:
        """Writes the time into the transcript. It is outside the history, because undo gives no time back."""
        if self._uncounted >= at_least:
            whole, self._uncounted = divmod(self._uncounted, 1)
            old = self._transcript.properties.get(ACTIVE_SECONDS + person)
            total = (int(old.value) if old and old.value.isdecimal() else 0) + int(whole)
            self._transcript.apply(
                Edit((old,) if old else (), (Property(ACTIVE_SECONDS + person, str(total)),))
            )


def without_activity(edit: Edit) -> Edit:
    def kept(items: tuple[Item, ...]) -> tuple[Item, ...]:
        return tuple([i for i in items if type(i) is not Property or not i.name.startswith(ACTIVE_SECONDS)])

    return Edit(kept(edit.removed), kept(edit.added))
