"""For channels that are lined up: when the button was off, and when the carrier was lost."""

from typing import NamedTuple

import numpy as np

from ..api import FRAME, SECOND, Progress, Recording, Span, Time, TurnscribeError, intervals, projection, runs
from .carrier import Receiver
from .log_clock import Clock, button_off, likely_clocks
from .sound import averaged, extent, grades, likeness, measure

_HEARD = 0.5
"""The source is heard where a channel's level follows it half as well as with the button on."""


class Received(NamedTuple):
    channels: dict[int, projection.Reception]
    log_offset: Time | None
    """Transcript time minus the log's time, where the log starts."""
    ungated: list[int]
    """Channels that the log was applied to, and that do not obey it."""
    notes: list[str]


def receive(
    recording: Recording,
    source_id: int,
    channels: list[int],
    log: list[Span],
    continuous: list[int],
    progress: Progress,
) -> Received:
    sources = {number: each for number in (source_id, *channels) if (each := recording.source(number))}
    source, receivers = sources[source_id], {}
    steps = len(channels) + 2
    sent = measure(source, lambda share: progress(share / steps))
    graded = grades(sent)
    for step, number in enumerate(channels, 1):
        sound = measure(sources[number], lambda share, step=step: progress((step + share) / steps))
        receivers[number] = Receiver(sound, sent, graded)
    keyed = {number: each for number, each in receivers.items() if log and number not in continuous}
    on, log_offset, ungated, notes = [], None, [], []
    if keyed:
        unmoved = source.time_of(0)
        for clock in likely_clocks(log, list(keyed.values()), unmoved):
            on = clock.spans(log)
            ungated = [number for number, each in keyed.items() if _disobeys(each, on)]
            if len(ungated) < len(keyed):
                break
        if len(ungated) == len(keyed):
            on = Clock(unmoved).spans(log)
            _check_unconfirmed(on, list(keyed.values()), extent(source))
            notes.append(
                "No channel shows the button's changes, so the log is taken to keep the source's time."
            )
        elif on[0][0] - log[0][0] != unmoved:
            notes.append(f"The log's times are moved by {(on[0][0] - log[0][0]) / SECOND:+.2f} s.")
        log_offset = on[0][0] - log[0][0]
    found = {}
    for number, receiver in receivers.items():
        progress((steps - 1 + len(found) / len(receivers)) / steps)
        whole = extent(sources[number])
        off = intervals.gaps(on, whole) if number in keyed else []
        found[number] = projection.Reception(
            source_id,
            timing=projection.timing(source.channel, sources[number].channel),
            extent=whole,
            sent=extent(source),
            button_off=off,
            dropouts=_dropouts(receiver, on if number in keyed else [], off, whole, number in ungated),
        )
    return Received(found, log_offset, ungated, notes)


def _dropouts(receiver: Receiver, on: list[Span], off: list[Span], whole: Span, ungated: bool) -> list[Span]:
    sound = receiver.sound
    logged = button_off(on, sound) if on and not ungated else np.zeros(len(sound.level), bool)
    # An edge that is found within a frame of the button's, or of the file's, is that edge.
    exact = {round(edge / FRAME): edge for span in off for edge in span}
    exact |= {sound.first: whole[0], sound.first + len(sound.level): whole[1]}
    found: list[list[int]] = (runs(receiver.dropouts(logged)) + sound.first).tolist()
    return [(exact.get(a, a * FRAME), exact.get(b, b * FRAME)) for a, b in found]


def _disobeys(receiver: Receiver, on: list[Span]) -> bool:
    """Whether the source can be heard while the button is off."""
    off, grade, level = button_off(on, receiver.sound), receiver.grade, receiver.sound.level
    well_off, loud = averaged(off, 11) == 1, grade > 0
    if (well_off & loud).sum() < max(50, 0.05 * loud.sum()):
        return False
    around = well_off & (averaged(loud, 31) > 0)
    return likeness(grade[around], level[around]) > _HEARD * max(likeness(grade[~off], level[~off]), 0.4)


def _check_unconfirmed(on: list[Span], receivers: list[Receiver], sent: Span) -> None:
    gated = any(each.dropouts(np.zeros(len(each.grade), bool)).mean() > 0.1 for each in receivers)
    if gated or not intervals.crop(on, sent):
        raise TurnscribeError(
            "the button log fits none of the channels; is it of another session, or not in seconds?"
        )
