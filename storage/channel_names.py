"""Short names that tell a document's channels apart."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from ..core.model import Channel

# Numbers and longer endings may be what tells one session from the next.
_SIDES = re.compile(r"(.+)\.[^\W\d][^.]*"), re.compile(r"(.+)[_-][^\W\d]")


def short_names(channels: Iterable[Channel]) -> dict[int, str]:
    """For linked channels, by id: `mic1`, `agent`, or `call 2` for the second track of a file."""
    channels = list(channels)
    files = list(dict.fromkeys(channel.path for channel in channels))
    names = dict(zip(files, _file_names([Path(file) for file in files]), strict=True))
    several = {channel.path for channel in channels if channel.track}
    return {c.id: f"{names[c.path]} {c.track + 1}" if c.path in several else names[c.path] for c in channels}


def session_name(recordings: Iterable[str]) -> str:
    """`call` for `call.agent` and `call.caller`, or for `call_A` and `call_B`. Otherwise the first."""
    names = list(dict.fromkeys(recordings))
    for side in _SIDES if len(names) > 1 else ():
        shared = {match and match[1] for match in map(side.fullmatch, names)}
        if len(shared) == 1 and (name := shared.pop()):
            return name
    return names[0]


def distinct(name: str, taken: set[str], pattern: str = "{} ({})") -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = pattern.format(name, number)
    return candidate


def _file_names(files: list[Path]) -> list[str]:
    stems = [file.stem for file in files]
    shared = re.sub(r"[^._\- ]*$", "", os.path.commonprefix(stems)) if len(stems) > 1 else ""
    for names in (
        [stem.rpartition(".")[2] for stem in stems],
        [stem.removeprefix(shared) for stem in stems],
    ):
        if len(set(names)) == len(names) and all(any(map(str.isalpha, name)) for name in names):
            return names
    for names in (stems, [file.name for file in files]):
        if len(set(names)) == len(names):
            return names
    return [f"{file.parent.name}/{file.stem}" for file in files]
