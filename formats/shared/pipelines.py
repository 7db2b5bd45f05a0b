"""Kaldi and lhotse may give a shell command in place of an audio file. It is only ever read as text."""

import re

from .channels import file_name, recording_name

_WORD = re.compile(r""""([^"]*+)"|'([^']*+)'|([^\s|]++)""")
_RETIMING = {"speed", "tempo", "trim", "pad", "-ss"}
_TRACK = re.compile(r"(?:sph2pipe\b[^|]{0,200}?\s-c|\sremix)\s++([1-9]\d{0,2})\s")


def audio_in(command: str) -> tuple[str, int]:
    """The audio file that a command plays, and its track; no file if that is unclear or the times change."""
    words = ["".join(groups) for groups in _WORD.findall(command)]
    files = [word for word in words if recording_name(word) != file_name(word)]
    if len(files) != 1 or _RETIMING.intersection(words):
        return "", 0
    track = _TRACK.search(command + " ")
    return files[0], int(track[1]) - 1 if track else 0
