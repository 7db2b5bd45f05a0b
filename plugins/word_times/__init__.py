"""Finds when each typed word was said. docs/word-times.md describes it."""

from ..api import Annotated, Engine, Finding, Job, Meta, Parameters, Result, Segment, Word, word_timing
from .aligner import LONGEST, Aligner


class Settings(Parameters):
    afresh: Annotated[
        bool, Meta(title="Start afresh", description="Also replace times from a person or a file.")
    ] = False


def run(job: Job, settings: Settings) -> Result:
    aligner, timed = Aligner(), []
    segments = [s for s in job.transcript.segments if word_timing.has_speech(s) and s.start < s.end]
    for done, segment in enumerate(segments):
        job.progress(done / len(segments))
        if settings.afresh or word_timing.wants_times(job.profile, segment):
            found = _aligned(job, aligner, segment)
            timed.append(word_timing.with_times(job.profile, segment, found, settings.afresh))
    poor = [Finding(s.channel, s.span, "text fits badly") for s in timed if word_timing.fits_badly(s)]
    return Result(
        findings=poor,
        report=f"Segments whose text fits the sound badly: {len(poor):,} of {len(timed):,}. "
        "To keep the times, use Detect ▸ Find word times, or turnscribe words.",
        # `segments` would be taken for new ones.
        data={"timed": timed},
    )


def _aligned(job: Job, aligner: Aligner, segment: Segment) -> dict[int, Word]:
    spoken, tokens = word_timing.spoken(job.profile, segment.text), segment.text.split()
    if not spoken or segment.end - segment.start > LONGEST or not job.recording.available(segment.channel):
        return {}
    samples, first = job.recording.samples(segment.channel, *segment.span)
    heard = aligner.align(samples, job.recording.rate(segment.channel), list(spoken.values())) or ()
    return {
        place: Word(tokens[place], first + start, first + end, fit)
        for place, (start, end, fit) in zip(spoken, heard, strict=False)
    }


ENGINE = Engine("Word times", "Lays each segment's text along its sound, in English.", Settings, run)
