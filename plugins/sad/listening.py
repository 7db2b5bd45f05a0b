"""From a recording's channels to who speaks when. docs/crosstalk.md describes the steps."""

from contextlib import closing
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from ..api import FRAME, Curve, Levels, Progress, Recording, Span, intervals, read_levels
from ..dsp.bands import STEP, Bands, shifted
from ..dsp.stream import blocks_16k
from . import own_voice
from .doubts import Claim, Detector, strike_out
from .overheard import Overheard, overheard
from .rooms import find_rooms
from .spans import Shape, speech_spans
from .wearers import Room, survey

_FRAMES, _CURVE_FRAMES = STEP // FRAME, 4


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
            bands.advance(layout.delays)
            nothing = np.zeros(bands.count * _FRAMES, np.float16)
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
        span = self._extent(channel)
        probability = self.detect(blocks_16k(self.recording, channel, span, _part(progress, 0, 0.9)))
        levels = read_levels(self.recording, [channel], span, _part(progress, 0.9, 0.1))[channel]
        speech = [
            on for each in speech_spans(probability, levels, self.shape) for on in self._on(channel, each)
        ]
        return Finding(Role.ALONE, _curve(channel, probability), speech)

    def _together(self, bands: Bands, room: Room, progress: Progress) -> dict[int, Finding]:
        channels = [self.channels[row] for row in room.rows]
        delays = bands.delays[room.rows].tolist()
        evidence = own_voice.weigh(bands, room, _part(progress, 0, 0.5))
        speech = {mic: own_voice.speaking(evidence, mic).astype(np.float16) for mic in room.wearers}
        stranger = own_voice.stranger(bands, room, evidence, speech)
        del evidence
        # The stranger is best heard where nobody is close.
        witness = int(np.argmin(room.closeness))
        if self.has_model:
            claims = [
                Claim(channels[mic], probability, bands.voicing[room.rows[mic]], delays[mic])
                for mic, probability in [*speech.items(), (witness, stranger)]
            ]
            strike_out(claims, self.recording, self.detect, _part(progress, 0.5, 0.4))

        def spans_of(mic: int, probability: np.ndarray) -> list[Span]:
            progress(0.9 + 0.1 * mic / len(channels))
            levels = Levels(0, bands.level[room.rows[mic]].astype(np.float32).repeat(_FRAMES))
            return speech_spans(probability.repeat(_FRAMES), levels, self.shape)

        turns: dict[int | None, list[Span]] = {None: spans_of(witness, stranger)}
        turns |= {mic: spans for mic in speech if (spans := spans_of(mic, speech[mic]))}
        found = {}
        for mic, heard in overheard(bands, room, turns, channels).items():
            channel, delay = channels[mic], delays[mic]
            found[channel] = Finding(
                Role.WORN,
                _curve(channel, shifted(speech[mic], delay, 0).repeat(_FRAMES)),
                [span for each in turns[mic] for span in self._on(channel, each, delay)],
                [each._replace(span=span) for each in heard for span in self._on(channel, each.span, delay)],
            )
        return found

    def _on(self, channel: int, span: Span, delay: int = 0) -> list[Span]:
        """The span in the channel's own time, and within its audio."""
        return intervals.crop([(span[0] + delay * STEP, span[1] + delay * STEP)], self._extent(channel))

    def _extent(self, channel: int) -> Span:
        source = self.recording.source(channel)
        return (0, max(0, source.time_of(source.file.frames)) if source else 0)


def _curve(channel: int, probability: np.ndarray) -> Curve:
    return Curve(
        channel, _CURVE_FRAMES * FRAME, (probability[::_CURVE_FRAMES] * 255).astype(np.uint8).tobytes()
    )


def _part(progress: Progress, start: float, size: float) -> Progress:
    return lambda share: progress(start + size * share)
