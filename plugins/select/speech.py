"""Where one channel has speech, by the speech detector."""

from typing import Literal

from .. import sad
from ..api import Annotated, Channel, Job, Kind, Meta, Span, Transcript, intervals, replace

Detector = Annotated[
    Literal["automatic", "neural", "model-free"],
    Meta(title="Detector", description="Automatic uses the neural model if it can be had."),
]


def detect(job: Job, channels: list[Channel], detector: Detector) -> tuple[dict[int, list[Span]], str]:
    """The speech of each of the microphones, and a sentence that says which detector ran."""
    bare = Transcript(channels=[replace(channel, hidden=False) for channel in channels])
    result = sad.run(job._replace(transcript=bare), sad.Parameters(detector=detector))
    spoken = [segment for segment in result.segments if segment.kind == Kind.SPEECH]
    speech = {c.id: intervals.union(s.span for s in spoken if s.channel == c.id) for c in channels}
    return speech, result.report.partition(". ")[0].rstrip(".") + "."
