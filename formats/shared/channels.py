"""Turns the file and channel columns of a table into the transcript's channels."""

import itertools
from collections.abc import Sequence

from ...core.model import Channel, replace

# In order of preference: lossless first.
AUDIO_SUFFIXES = (
    ".wav", ".wave", ".flac", ".sph", ".aiff", ".aif", ".w64", ".rf64", ".caf", ".au", ".nist", ".wv1",
    ".wv2", ".ogg", ".opus", ".mp3", ".m4a", ".aac", ".wma", ".mp4", ".mov", ".mkv", ".webm", ".mpg", ".avi",
    ".mp2", ".oga", ".mpeg", ".ts", ".mts", ".m2ts", ".m4v", ".3gp", ".flv", ".wmv",
)  # fmt: skip


def file_name(path: str) -> str:
    """The last part of a path that was written on any system."""
    return path.replace("\\", "/").rpartition("/")[2]


def recording_name(file: str) -> str:
    """Without folder and audio extension. Other dots stay: `ES2002a.Mix-Headset` is a whole name."""
    name = file_name(file)
    stem, _, suffix = name.rpartition(".")
    return stem if stem and f".{suffix.lower()}" in AUDIO_SUFFIXES else name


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


def named_channels(
    files: Sequence[str], names: Sequence[str], default: str, prefix: str, first: int = 1
) -> tuple[list[Channel], list[int]]:
    """`channel_table` for channels called `1`, `A` or anything else. Numbers start at `first`, or at a 0.

    The spellings go into `Channel.extra` as `PREFIX.file` and `PREFIX.channel`, where `places` finds them.
    """
    distinct = _pairs(files, names)
    first = 0 if any(_tidy(name) == "0" for _, name in distinct) else first
    indexes: dict[str, dict[str, int]] = {}
    spellings: dict[tuple[str, int], str] = {}
    pair_indexes = []
    for file, name in distinct:
        file, name = file.strip(), _tidy(name)
        known = indexes.setdefault(file, {})
        if name.lower() not in known:
            free = (n for n in itertools.count(len(known)) if (file, n) not in spellings)
            index = _index(name, first)
            known[name.lower()] = index = next(free) if index < 0 or (file, index) in spellings else index
            spellings[file, index] = name
        pair_indexes.append(known[name.lower()])
    channels, ids = channel_table(
        [file.strip() for file, _ in distinct], pair_indexes, default, f"{prefix}.file"
    )
    for at, (_, name) in enumerate(sorted(spellings.items())):
        if name:
            channels[at] = replace(channels[at], extra={**channels[at].extra, f"{prefix}.channel": name})
    if len(distinct) == 1:
        return channels, ids * len(files)
    by_pair = dict(zip(distinct, ids, strict=True))
    return channels, list(map(by_pair.__getitem__, zip(files, names, strict=True)))


def _pairs(files: Sequence[str], names: Sequence[str]) -> list[tuple[str, str]]:
    """Numbered and lettered channels come first, so that others cannot take their places."""
    if files and files.count(files[0]) == names.count(names[0]) == len(files):
        return [(files[0], names[0])]
    return sorted(set(zip(files, names, strict=True)), key=lambda pair: (_index(_tidy(pair[1]), 0) < 0, pair))


def _tidy(name: str) -> str:
    """A spreadsheet may write channel 1 as `1.0`."""
    return name.strip().removesuffix(".0").removesuffix(",0")


def _index(name: str, first: int) -> int:
    """Negative when the name does not tell."""
    if name.isdecimal() and len(name) < 5:
        return int(name) - first
    return "abcdefghijklmnop".find(name.lower()) if len(name) == 1 else -1
