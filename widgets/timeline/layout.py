"""Which lanes the timeline has, and where."""

from typing import NamedTuple

from PyQt6.QtCore import QRect

from ...core.model import Channel, Kind, Lane
from ..view_state import ViewState
from .axis import HEADER_WIDTH

SPEAKER_HEIGHT = 24
LOWEST_CHANNEL = 26
BUTTONS = ("mute", "solo", "menu")


class ChannelRow(NamedTuple):
    channel: Channel
    top: int
    height: int

    def button(self, name: str) -> QRect:
        left = HEADER_WIDTH - 3 - 22 * (len(BUTTONS) - BUTTONS.index(name))
        return QRect(left, self.top + 3, 20, 19)


class SpeakerRow(NamedTuple):
    lane: Lane
    top: int
    height: int


def shown_lanes(view: ViewState) -> list[Lane]:
    """A speech lane for every speaker, then any other lane that has segments."""
    transcript = view.drawn
    lanes = [(speaker.name, Kind.SPEECH) for speaker in transcript.ordered_speakers()]
    lanes += sorted(
        transcript.lanes.keys() - set(lanes), key=lambda lane: (list(Kind).index(lane[1]), lane[0])
    )
    if view.one_speaker:
        return [lane for lane in lanes if lane == (view.speaker, Kind.SPEECH) or view.shown.has_rows(lane)]
    compared = view.compared is not None
    return [
        lane for lane in lanes if lane[1] != Kind.BACKGROUND_SPEECH or compared or view.shown.has_rows(lane)
    ]


class Layout:
    """Channels share the height that the speaker lanes leave. When that is too little, it all scrolls."""

    def __init__(self, view: ViewState, height: int, scrolled: int) -> None:
        channels, lanes = view.shown_channels(), shown_lanes(view)
        each = max(LOWEST_CHANNEL, (height - len(lanes) * SPEAKER_HEIGHT) // max(1, len(channels)))
        below = each * len(channels)
        self.height = below + len(lanes) * SPEAKER_HEIGHT
        scrolled = max(0, min(scrolled, self.height - height))
        self.channels = [ChannelRow(channel, n * each - scrolled, each) for n, channel in enumerate(channels)]
        self.speakers = [
            SpeakerRow(lane, below + n * SPEAKER_HEIGHT - scrolled, SPEAKER_HEIGHT)
            for n, lane in enumerate(lanes)
        ]

    def row_at(self, y: float) -> ChannelRow | SpeakerRow | None:
        return next(
            (row for row in (*self.channels, *self.speakers) if row.top <= y < row.top + row.height), None
        )
