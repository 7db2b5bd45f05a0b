"""Warns of word times that a format without confidences would pass off as measured."""

from ...core.transcript import Transcript
from ...core.word_timing import ESTIMATE
from ..losses import caveat


def estimated_words(transcript: Transcript) -> list[str]:
    count = sum(word.confidence == ESTIMATE for segment in transcript.segments for word in segment.words)
    return caveat("The times of {} are estimates, and the file cannot mark them as such.", count, "word")
