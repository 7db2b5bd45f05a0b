"""Turns the file and channel columns of a table into the transcript's channels."""

from collections.abc import Sequence

from ..core.model import Channel

_AUDIO_SUFFIXES = {
    *("wav", "wave", "flac", "sph", "nist", "wv1", "wv2", "aif", "aiff", "au", "caf", "w64", "rf64"),
    *("mp2", "mp3", "ogg", "oga", "opus", "m4a", "aac", "wma"),
    *("mp4", "mov", "mkv", "webm", "avi", "mpg", "mpeg"),
}


def file_name(path: str) -> str:
    """The last part of a path that was written on any system."""
    return path.replace("\\", "/").rpartition("/")[2]


def recording_name(file: str) -> str:
    """Without folder and audio extension. Other dots stay: `ES2002a.Mix-Headset` is a whole name."""
    name = file_name(file)
    stem, _, suffix = name.rpartition(".")
    return stem if stem and suffix.lower() in _AUDIO_SUFFIXES else name


def channel_table(
    files: Sequence[str], indexes: Sequence[int], default: str, spelling: str = ""
) -> tuple[list[Channel], list[int]]:
    """One channel for each (file, index from 0), and each row's `Channel.id`.

    `default` names the recording of rows with no file. `spelling` is the key of `Channel.extra` that keeps
    the file as it was written.
    """
    ids = {pair: number for number, pair in enumerate(sorted(set(zip(files, indexes, strict=True))))}
    channels = [
        Channel(
            number,
            recording_name(file) or default,
            index,
            path=file if recording_name(file) != file_name(file) else "",
            track=index,
            extra={spelling: file} if spelling and file else {},
        )
        for (file, index), number in ids.items()
    ]
    return channels, list(map(ids.__getitem__, zip(files, indexes, strict=True)))
