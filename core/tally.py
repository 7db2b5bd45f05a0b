"""Running totals of a transcript's speech, which the window shows at every key press."""

from collections import Counter
from collections.abc import Iterable

from .model import Kind, Segment


class Tally:
    def __init__(self, segments: Iterable[Segment]) -> None:
        self.segments = self.transcribed = self.drafted = 0
        self.spoken: Counter[str] = Counter()
        """Time, by speaker."""
        self.count(segments, 1)

    def count(self, segments: Iterable[Segment], sign: int) -> None:
        speech = Kind.SPEECH
        for segment in segments:
            if segment.kind == speech:
                self.segments += sign
                self.spoken[segment.speaker] += sign * (segment.end - segment.start)
                if segment.transcribed:
                    self.transcribed += sign
                elif segment.text.strip():
                    self.drafted += sign
