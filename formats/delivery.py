"""Choices that the writers of subtitles, JSON and Kaldi data share."""

from collections.abc import Callable, Iterable
from itertools import count

from ..core.model import Channel, Kind, Segment
from ..core.transcript import Transcript
from .channels import recording_name


def speech(transcript: Transcript) -> list[Segment]:
    """In a format with no kinds, any other segment would pass for something that a speaker said."""
    return [segment for segment in transcript.segments if segment.kind == Kind.SPEECH]


def recording_of(channel: Channel, spelling: str = "") -> str:
    """`spelling` is the key of `Channel.extra` that keeps the name as its file had it."""
    name = channel.recording or recording_name(channel.path) or "recording"
    spelt = channel.extra.get(spelling, "")
    return spelt if recording_name(spelt) == name else name


def distinct_names(names: Iterable[str], spell: Callable[[str], str]) -> dict[str, str]:
    """Each name as a format can spell it, numbered where two would come out alike."""
    spelt = {name: spell(name) for name in names}
    taken = {name for name in spelt if spelt[name] == name}
    numbers = count(2)
    for name, plain in spelt.items():
        if plain != name:
            while not spelt[name] or spelt[name] in taken:
                spelt[name] = f"{plain}_{next(numbers)}"
            taken.add(spelt[name])
    return spelt
