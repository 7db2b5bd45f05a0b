"""How proposed speaker turns join a transcript, for the window and the command line alike."""

from collections.abc import Iterable

from ..core.edit import Edit
from ..core.model import Speaker
from ..core.proposal import Result, joining
from ..core.transcript import Transcript


def joining_turns(transcript: Transcript, result: Result, speakers_then: Iterable[Speaker]) -> Edit:
    """They count as detected speech, so that each of the two replaces the other's untouched segments."""
    return joining(transcript, result, "sad", speakers_then)
