"""Choices that the writers of subtitles, JSON and Kaldi data share."""

from ...core.model import Kind, Segment
from ...core.transcript import Transcript
from .names import Spelling, as_cell, places


def speech(transcript: Transcript) -> list[Segment]:
    """In a format with no kinds, any other segment would pass for something that a speaker said."""
    return [segment for segment in transcript.segments if segment.kind == Kind.SPEECH]


def recording_names(transcript: Transcript, prefix: str, spell: Spelling = as_cell) -> dict[int, str]:
    """What to call the recording of each `Channel.id`."""
    return {number: file for number, (file, _) in places(transcript, prefix, spell).items()}
