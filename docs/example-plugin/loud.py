"""An example engine: marks loud stretches as background noise."""

from turnscribe.plugins import api


class Settings(api.Parameters):
    above: api.Annotated[
        float, api.Meta(title="Louder than", ge=-100, le=0, extra_json_schema={"unit": "dB"})
    ] = -20.0


def run(job: api.Job, settings: Settings) -> api.Result:
    whole = (0, job.recording.duration)
    segments = [
        api.Segment(start, end, channel=channel, kind=api.Kind.BACKGROUND_NOISE)
        for channel, levels in api.read_levels(
            job.recording, job.transcript.channels, whole, job.progress
        ).items()
        for start, end in api.intervals.union(
            levels.spans(levels.db > settings.above), bridge=api.SECOND // 5
        )
    ]
    return api.Result(segments=segments, report=f"Found {len(segments)} loud stretches.")


ENGINE = api.Engine("Loud stretches", "Marks what is louder than a level as noise.", Settings, run)
