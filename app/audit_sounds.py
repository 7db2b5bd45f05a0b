"""Plays the files of one clip, and keeps count of what has really been heard."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from ..audio.output import Output
from ..audio.player import Player
from ..audio.recording import Recording
from ..core.intervals import Span, total, union
from ..core.model import Channel
from ..core.progress import Progress
from ..core.questionnaire import SIDES, Clip
from ..core.time import MILLISECOND, Time
from ..storage.folders import cache_folder
from ..widgets.audit_waveform import Envelope

SLACK: Time = 5 * MILLISECOND
"""Positions are rounded to the frames of the file and of the device."""
REFERENCE = "Reference"
_COLUMNS = 1800


@dataclass
class Sound:
    label: str
    channels: list[int]
    duration: Time
    envelope: Envelope | None
    problem: str
    heard: list[Span] = field(default_factory=list)

    @property
    def played_through(self) -> bool:
        return bool(self.heard) and total(self.heard) >= self.duration - SLACK


def open_sounds(clip: Clip, paired: bool, progress: Progress) -> tuple[Recording, list[Sound]]:
    """A paired test has no waveforms, which would show which side is the noisy one."""
    labels = SIDES if paired else [f"Clip {number + 1}" for number in range(len(clip.paths))]
    files = [*zip(labels, clip.paths, strict=False), *([(REFERENCE, clip.reference)] * bool(clip.reference))]
    recording, channels = Recording(cache_folder()), []
    recording.load([Path(path) for _, path in files], progress)
    for _, path in files:
        recording.set_channels([*channels, Channel(len(channels), path=path)])
        tracks = source.file.tracks if (source := recording.source(len(channels))) else 1
        channels += [Channel(len(channels) + track, path=path, track=track) for track in range(tracks)]
    recording.set_channels(channels)
    recording.build_peaks(progress)
    sounds = []
    for label, path in files:
        ids = [channel.id for channel in channels if channel.path == path]
        duration = source.file.duration if (source := recording.source(ids[0])) else 0
        envelope = _envelope(recording, ids, duration) if duration and not paired else None
        problem = recording.problems.get(path) or ("" if duration else f"{Path(path).name} has no sound.")
        sounds.append(Sound(label, ids, duration, envelope, problem))
    return recording, sounds


def _envelope(recording: Recording, ids: list[int], duration: Time) -> Envelope:
    tracks = np.array([recording.envelope(id, 0, duration, _COLUMNS) for id in ids])
    scale = 0.95 / max(0.02, *map(recording.peak, ids))
    return tracks[:, 0].min(axis=0) * scale, tracks[:, 1].max(axis=0) * scale


class ClipPlayer(QObject):
    """The player's position follows the frames that the device has taken, so silence hears nothing."""

    changed = pyqtSignal()

    def __init__(self, parent: QObject, output: Output | None) -> None:
        super().__init__(parent)
        self.player = Player(Recording(cache_folder()), output)
        self.sounds: list[Sound] = []
        self.index = 0
        self.now: Time = 0
        self._ticks = QTimer(self)
        self._ticks.setInterval(25)
        self._ticks.timeout.connect(self._tick)

    @property
    def playing(self) -> bool:
        return self._ticks.isActive()

    @property
    def sound(self) -> Sound | None:
        return self.sounds[self.index] if self.sounds else None

    @property
    def unheard(self) -> list[int]:
        """The reference need not be heard anew for every clip."""
        return [
            n for n, each in enumerate(self.sounds) if each.label != REFERENCE and not each.played_through
        ]

    def set_sounds(self, recording: Recording | None = None, sounds: list[Sound] | None = None) -> None:
        self.stop()
        old, self.player.recording = self.player.recording, recording or Recording(cache_folder())
        old.close()
        self.sounds, self.index, self.now = sounds or [], 0, 0
        self.changed.emit()

    def choose(self, index: int) -> None:
        if 0 <= index < len(self.sounds):
            self.stop()
            self.index = index
            self.play(0)

    def play(self, start: Time) -> None:
        self.stop()
        if sound := self.sound:
            self.now = min(max(0, start), sound.duration)
            self.player.channels = sound.channels
            self.player.play(self.now, sound.duration)
            self._ticks.start()
            self.changed.emit()

    def play_or_pause(self) -> None:
        if self.playing:
            self.stop()
        elif self.sound:
            self.play(0 if self.now >= self.sound.duration - SLACK else self.now)

    def seek(self, share: float) -> None:
        if self.sound:
            self.play(round(share * self.sound.duration))

    def stop(self) -> None:
        if self.playing:
            self.player.stop()
            self._ticks.stop()
            self._count()

    def close(self) -> None:
        self.stop()
        self.player.close()
        self.player.recording.close()

    def _count(self) -> None:
        if sound := self.sound:
            before, self.now = self.now, self.player.position
            sound.heard = union([*sound.heard, (before, self.now)])
        self.changed.emit()

    def _tick(self) -> None:
        if self.player.playing:
            self._count()
            return
        self.stop()
        if self.sound and self.sound.played_through and self.index + 1 in self.unheard:
            self.choose(self.index + 1)
