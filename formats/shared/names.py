"""Spells speakers and recordings so that they cannot break a row, and so that no two become one."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath

from ...core.transcript import Transcript
from ..table import one_line
from .channels import file_name, recording_name

Spelling = Callable[[str], str]
NOBODY = "<NA>"
# A leading ; or # opens a comment, and pyannote reads a leading quote as the start of a quoted field.
_NOT_IN_TOKEN = re.compile(r'[\s\x00-\x1f]+|^[;#"\ufeff]|;(?=;)|^(?=<NA>$)')


def as_token(name: str) -> str:
    """For tables whose fields are separated by spaces."""
    return _NOT_IN_TOKEN.sub("_", name.strip()) or "_"


def as_cell(name: str) -> str:
    """For tables whose fields are separated by tabs."""
    return one_line(name).strip() or "_"


def distinct(names: Iterable[str], spell: Spelling) -> dict[str, str]:
    """Each name's spelling. A name that needs no change keeps it; one that would clash gets `_2`."""
    spelled = {name: spell(name) for name in sorted(names)}
    taken = {name for name, spelling in spelled.items() if name == spelling}
    tries: Counter[str] = Counter()
    for name, wanted in spelled.items():
        if name != wanted:
            while spelled[name] in taken:
                tries[wanted] += 1
                spelled[name] = f"{wanted}_{tries[wanted] + 1}"
            taken.add(spelled[name])
    return spelled


def speaker_names(transcript: Transcript, spell: Spelling = as_token, nobody: str = NOBODY) -> dict[str, str]:
    return {**distinct(transcript.speakers, spell), "": nobody}


def places(
    transcript: Transcript, prefix: str, spell: Spelling = as_token, first: int = 1
) -> dict[int, tuple[str, str]]:
    """The file and channel fields by `Channel.id`: as they were read, or else counted from `first`."""
    wanted: dict[int, tuple[str, str]] = {}
    namesakes: Counter[tuple[str, str]] = Counter()
    used = {segment.channel for segment in transcript.segments}
    for channel in sorted(transcript.ordered_channels(), key=lambda channel: channel.id not in used):
        file = channel.extra.get(f"{prefix}.file", "")
        if not file or recording_name(file) != channel.recording:
            file = channel.recording or PurePosixPath(file_name(channel.path)).stem or "recording"
        name = as_token(channel.extra.get(f"{prefix}.channel") or str(channel.index + first))
        # Two audio files of one name, from different folders: the spaces keep them apart until spelled.
        wanted[channel.id] = file + " " * namesakes[file, name], name
        namesakes[file, name] += 1
    files = distinct({file for file, _ in wanted.values()}, spell)
    return {number: (files[file], name) for number, (file, name) in wanted.items()}
