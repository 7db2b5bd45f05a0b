"""From a recording's channels to who speaks when. docs/crosstalk.md describes the steps."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from ..api import FRAME, Curve, Levels, Progress, Recording, Span, read_levels
from ..dsp.bands import STEP, Bands
from ..dsp.stream import blocks_16k
from . import own_voice
from .doubts import Claim, Detector, strike_out
from .overheard import Overheard, overheard
from .rooms import find_rooms
from .spans import Shape, speech_spans
from .wearers import Room, survey

_CURVE_FRAMES = 4


class Role(StrEnum):
    WORN = "worn"
    ALONE = "alone"
    """Judged by itself: it shares no sound with another channel, or is the best of a room's distant ones."""
    DISTANT = "distant"
    """It hears only voices from afar: a table microphone, or one whose wearer never speaks."""
    COPY = "copy"
    DEAD = "dead"


@dataclass
class Finding:
    role: Role
    curve: Curve
    speech: list[Span] = field(default_factory=list)
    overheard: list[Overheard] = field(default_factory=list)
    copy_of: int | None = None


@dataclass
class Listener:
    recording: Recording
    channels: list[int]
    detect: Detector
    has_model: bool
    shape: Shape

    def listen(self, progress: Progress) -> dict[int, Finding]:
        """A finding for each channel, by id."""
        with closing(Bands(self.recording, self.channels, _part(progress, 0, 0.3))) as bands:
            layout = find_rooms(bands)
            nothing = np.zeros(bands.count * STEP // FRAME, np.float16)
            found = {channel: Finding(Role.DISTANT, _curve(channel, nothing)) for channel in self.channels}
            for row in layout.dead:
                found[self.channels[row]].role = Role.DEAD
            for row, original in layout.copies.items():
                found[self.channels[row]].role = Role.COPY
                found[self.channels[row]].copy_of = self.channels[original]
            for number, rows in enumerate(layout.rooms):
                step = _part(progress, 0.3 + 0.7 * number / len(layout.rooms), 0.7 / len(layout.rooms))
                room = survey(bands, rows) if len(rows) > 1 else None
                if room and room.wearers:
                    found |= self._together(bands, room, step)
                else:
                    channel = self.channels[rows[room.clearest() if room else 0]]
                    found[channel] = self._alone(channel, step)
        return found

    def _alone(self, channel: int, progress: Progress) -> Finding:
        source = self.recording.source(channel)
        span = (0, max(0, source.time_of(source.file.frames)) if source else 0)
        probability = self.detect(blocks_16k(self.recording, channel, span, _part(progress, 0, 0.9)))
        levels = read_levels(self.recording, [channel], span, _part(progress, 0.9, 0.1))[channel]
        return Finding(Role.ALONE, _curve(channel, probability), self._spans(channel, probability, levels))

    def _together(self, bands: Bands, room: Room, progress: Progress) -> dict[int, Finding]:
        channels = [self.channels[row] for row in room.rows]
        evidence = own_voice.weigh(bands, room, _part(progress, 0, 0.5))
        speech = {mic: own_voice.speaking(evidence, mic).astype(np.float16) for mic in room.wearers}
        stranger = own_voice.stranger(bands, room, evidence, speech)
        del evidence
        # The stranger is best heard where nobody is close.
        witness = int(np.argmin(room.closeness))
        if self.has_model:
            claims = [
                Claim(channels[mic], probability, bands.voicing[room.rows[mic]])
                for mic, probability in [*speech.items(), (witness, stranger)]
            ]
            strike_out(claims, self.recording, self.detect, _part(progress, 0.5, 0.4))

        def on_frames(mic: int, probability: np.ndarray) -> tuple[np.ndarray, list[Span]]:
            progress(0.9 + 0.1 * mic / len(channels))
            levels = Levels(0, bands.level[room.rows[mic]].astype(np.float32).repeat(STEP // FRAME))
            probability = probability.repeat(STEP // FRAME)
            return probability, self._spans(channels[mic], probability, levels)

        found: dict[int, Finding] = {}
        turns: dict[int | None, list[Span]] = {None: on_frames(witness, stranger)[1]}
        for mic in room.wearers:
            probability, spans = on_frames(mic, speech.pop(mic))
            if spans:
                turns[mic] = spans
                found[mic] = Finding(Role.WORN, _curve(channels[mic], probability), spans)
        for mic, heard in overheard(bands, room, turns, channels).items():
            found[mic].overheard = heard
        return {channels[mic]: finding for mic, finding in found.items()}

    def _spans(self, channel: int, probability: np.ndarray, levels: Levels) -> list[Span]:
        """No span runs past the end of its own audio."""
        source = self.recording.source(channel)
        end = source.time_of(source.file.frames) if source else 0
        spans = speech_spans(probability, levels, self.shape)
        return [(start, min(stop, end)) for start, stop in spans if start < end]


def _curve(channel: int, probability: np.ndarray) -> Curve:
    return Curve(
        channel, _CURVE_FRAMES * FRAME, (probability[::_CURVE_FRAMES] * 255).astype(np.uint8).tobytes()
    )


def _part(progress: Progress, start: float, size: float) -> Callable[[float], None]:
    return lambda share: progress(start + size * share)
