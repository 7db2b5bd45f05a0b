"""Binding a transcript's channels to the tracks of audio files."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from ..audio.files import AudioError, open_audio
from ..core.edit import Edit
from ..core.model import Channel, Kind, Speaker, replace
from ..core.progress import Progress, no_progress
from ..core.transcript import Transcript
from .channel_names import distinct, short_names
from .finding import Finder, Names, exists, file_name
from .folders import cache_folder
from .origin import checked_path

NEARLY_ALL = 0.9


def add_audio(transcript: Transcript, paths: list[Path], progress: Progress = no_progress) -> Edit:
    """Gives the files to channels that lack them, and makes channels for the other tracks."""
    linker = Linker(transcript, progress)
    linker.give([checked_path(path) for path in paths])
    return linker.edit()


def relink(transcript: Transcript, channel_id: int, path: Path, progress: Progress = no_progress) -> Edit:
    """Puts `path` in place of a channel's file, and links other missing files that are in its folder."""
    linker = Linker(transcript, progress)
    linker.replace_file(channel_id, checked_path(path))
    return linker.edit()


def is_linked(channel: Channel) -> bool:
    return Path(channel.path).is_absolute() and exists(Path(channel.path))


def hint(channel: Channel) -> str:
    return channel.path or channel.recording


def missing_audio(transcript: Transcript) -> list[str]:
    """A notice, if any channel has no sound."""
    missing = [channel for channel in transcript.ordered_channels() if not is_linked(channel)]
    if not missing:
        return []
    names = [file_name(hint(channel)) or "the recording" for channel in missing]
    if len(missing) < len(transcript.channels):
        names = [
            f"channel {c.index + 1} of {name}" if not c.name else name
            for c, name in zip(missing, names, strict=True)
        ]
    names = list(dict.fromkeys(names))
    more = f" and {len(names) - 4} more" if len(names) > 4 else ""
    return [f"No audio was found for {', '.join(names[:4])}{more}. Add or relink the audio to hear it."]


class Linker:
    """Works on copies of the channels; `edit` gives the result."""

    def __init__(self, transcript: Transcript, progress: Progress, imported: Iterable[int] = ()) -> None:
        """The paths of `imported` channels are only hints, even where such a file exists."""
        self.transcript = transcript
        self.problems: list[str] = []
        self._before = transcript.ordered_channels()
        self._channels = {channel.id: channel for channel in self._before}
        self._loose = {channel.id for channel in self._before if not is_linked(channel)} | set(imported)
        self._bound: set[int] = set()
        self._tracks: dict[Path, int] = {}
        self._progress = progress

    def give(self, files: list[Path]) -> None:
        linked = {os.path.realpath(channel.path) for channel in self._linked()}
        files = [file for real, file in {os.path.realpath(f): f for f in files}.items() if real not in linked]
        for number, file in enumerate(files):
            self._open(file, lambda share, number=number: self._progress((number + share) / len(files)))
        names = Names(files)
        groups = self._loose_by_hint()
        for name, channels in groups.items():
            for file in names.matching(name)[:1]:
                others = [other for other in files if other != file]
                if len(groups) == 1 and self._tracks[file] < len(channels) <= sum(
                    map(self._tracks.__getitem__, others)
                ):
                    files = [*others, file]  # The namesake is a mix, given along with the microphones.
                else:
                    self._bind_all(channels, file)
        self._bind_by_position(files)

    def search(self, folder: Path | Finder, fallback: str = "") -> None:
        """Finds the rest. `fallback` is a name to try for a transcript of one recording, such as its own."""
        finder = folder if isinstance(folder, Finder) else Finder(folder)
        groups = self._loose_by_hint()
        alone = len(groups) == 1 and not self._linked()
        for name, channels in groups.items():
            self._try(channels, finder.find(name) or (finder.find(fallback) if alone else None))

    def replace_file(self, channel_id: int, file: Path) -> None:
        chosen = self._channels[channel_id]
        self._open(file, self._progress)
        # One mono file is the sound of one channel, whatever else the old file held.
        fellows = [c for c in self._before if hint(c) == hint(chosen) and (c.path or c.id in self._loose)]
        if chosen not in fellows or _track(chosen) >= self._tracks[file] or self._tracks[file] == 1:
            self._bind(chosen, file, 0)
        else:
            self._bind_all(fellows, file)
        finder = Finder(file.parent)
        for name, channels in self._loose_by_hint().items():
            self._try(channels, finder.find_in(file.parent, name))

    def edit(self) -> Edit:
        self._add_spare_tracks()
        names = short_names(self._linked())
        taken = {c.name for c in self._channels.values() if c.id not in self._bound}
        for number in sorted(self._bound):
            channel = self._channels[number]
            # A channel that had a file before keeps the name that it is known by.
            name = distinct(channel.name or names[number], taken)
            self._channels[number] = replace(channel, name=name)
            taken.add(name)
        return Edit.between(self._before, self._channels.values())

    def _linked(self) -> list[Channel]:
        return [channel for channel in self._channels.values() if channel.id not in self._loose]

    def _loose_by_hint(self) -> dict[str, list[Channel]]:
        groups: dict[str, list[Channel]] = {}
        for number in sorted(self._loose):
            groups.setdefault(hint(self._channels[number]), []).append(self._channels[number])
        return groups

    def _open(self, file: Path, progress: Progress) -> None:
        if file not in self._tracks:
            audio = open_audio(file, cache_folder(), progress)
            self._tracks[file] = audio.tracks
            audio.close()
            progress(1)

    def _try(self, channels: list[Channel], file: Path | None) -> None:
        """Audio that nobody asked for by name must not keep the transcript from opening."""
        if file and not any(channel.path == str(file) for channel in self._linked()):
            try:
                self._open(file, self._progress)
            except AudioError as error:
                self.problems.append(str(error))
            else:
                self._bind_all(channels, file)

    def _bind_all(self, channels: list[Channel], file: Path) -> None:
        for channel in channels:
            # Side B of a call is often kept as a mono file of its own.
            track = 0 if len(channels) == self._tracks[file] == 1 else _track(channel)
            if 0 <= track < self._tracks[file]:
                self._bind(channel, file, track)

    def _bind_by_position(self, files: list[Path]) -> None:
        if len({channel.recording for channel in self._before if channel.id in self._loose}) != 1:
            return
        loose = [self._channels[number] for number in sorted(self._loose)]
        fellows = [channel for channel in self._linked() if channel.recording == loose[0].recording]
        if len(fellows) < len(self._linked()):
            return  # One of several recordings is missing: only its name can tell which file it is.
        used = {(channel.path, channel.track) for channel in fellows}
        free = [(f, n) for f in files for n in range(self._tracks[f]) if (str(f), n) not in used]
        if fellows:  # A missing file that was linked before is not replaced by just any other.
            loose = [channel for channel in loose if not (channel.name and channel.path)]
        if len(loose) == len(free) == 1:
            self._bind(loose[0], *free[0])
            return
        filled = {channel.index for channel in fellows}
        places = dict(zip((n for n in range(len(free) + len(filled)) if n not in filled), free, strict=False))
        for channel in loose:
            if channel.index in places:
                self._bind(channel, *places.pop(channel.index))

    def _bind(self, channel: Channel, file: Path, track: int) -> None:
        recording = channel.recording or file.stem
        self._channels[channel.id] = replace(channel, recording=recording, path=str(file), track=track)
        self._loose.discard(channel.id)
        self._bound.add(channel.id)

    def _add_spare_tracks(self) -> None:
        for file, tracks in self._tracks.items():
            fellows = [channel for channel in self._linked() if channel.path == str(file)]
            recordings = {channel.recording for channel in self._channels.values()}
            recording = fellows[0].recording if fellows else distinct(file.stem, recordings, "{}-{}")
            spelling = {k: v for c in fellows for k, v in c.extra.items() if k == "tdf.file"}
            shift = fellows[0].index - fellows[0].track if fellows else 0
            for track in sorted(set(range(tracks)) - {channel.track for channel in fellows}):
                taken = {c.index for c in self._channels.values() if c.recording == recording}
                index = track + shift if track + shift >= 0 and track + shift not in taken else max(taken) + 1
                self._bind(
                    Channel(max(self._channels, default=-1) + 1, recording, index, extra=spelling),
                    file,
                    track,
                )


def _track(channel: Channel) -> int:
    """A channel that was linked before, and so has a name, knows its track. Others go by their number."""
    return channel.track if channel.name and channel.path else channel.track or channel.index


def home_microphones(transcript: Transcript) -> Edit:
    """Gives speakers who have none the channel that holds nearly all of their speech."""
    spoken: dict[str, Counter[int]] = {name: Counter() for name in transcript.speakers}
    for segment in transcript.segments:
        if segment.speaker and segment.kind is Kind.SPEECH:
            spoken[segment.speaker][segment.channel] += segment.end - segment.start
    # Everyone on one channel of several means that the file says nothing about microphones.
    if len(spoken) > 1 and len(set().union(*spoken.values())) == 1 < len(transcript.channels):
        return Edit()
    after: list[Speaker] = []
    for speaker in transcript.speakers.values():
        times = spoken[speaker.name]
        homes = [channel for channel, time in times.most_common(1) if time >= NEARLY_ALL * times.total()]
        after.append(replace(speaker, channel=homes[0]) if homes and speaker.channel is None else speaker)
    return Edit.between(transcript.speakers.values(), after)
