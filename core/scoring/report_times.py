"""Reports of the scores that go by time: diarization and speech activity."""

from ..sad_score import SadErrors
from ..time import Time, to_seconds
from .der import DiarizationScore, SpeakerTimes, pooled
from .report import Mistake, Report, Row, Timeline, Unit, by_kind, channel_lane, figures, timeline
from .sad import SpeechScore


def diarization_report(units: list[Unit], scores: list[DiarizationScore], collar: Time) -> Report:
    total = pooled(scores)
    kinds = ("missed", "false alarm", "confusion")

    def row(score: SpeakerTimes) -> Row:
        return figures(score, "der missed false_alarm confusion") | {"scored": to_seconds(score.scored_time)}

    def timelines() -> list[Timeline]:
        return [
            timeline(unit, (Mistake(e.start, e.end, e.kind, e.speaker) for e in score.errors))
            for unit, score in zip(units, scores, strict=True)
        ]

    breakdowns = {
        "by_kind": by_kind(dict(zip(kinds, map(to_seconds, total.times[1:]), strict=True)), "seconds"),
        "by_recording": [{"recording": u.name, **row(s)} for u, s in zip(units, scores, strict=True)],
        "by_speaker": [{"speaker": name, **row(own)} for name, own in total.by_speaker.items()],
        "matches": [
            dict(zip(("recording", "reference", "hypothesis"), m, strict=True)) for m in total.matches
        ],
    }
    rule = f"The collar is {to_seconds(collar):g} s per side: before and after each reference boundary."
    notes = [rule, "Overlapping speech is scored.", *total.notes]
    totals = row(total) | {"collar": to_seconds(collar)}
    return Report("Diarization error rate", totals, breakdowns, notes, kinds, timelines)


def speech_report(units: list[Unit], scores: list[SpeechScore], collar: Time) -> Report:
    total = sum(scores, SadErrors())

    def row(score: SadErrors) -> Row:
        times = {"speech": to_seconds(score.speech), "non_speech": to_seconds(score.non_speech)}
        return figures(score, "dcf miss false_alarm") | times

    def timelines() -> list[Timeline]:
        return [
            timeline(
                unit,
                (Mistake(e.start, e.end, e.kind, channel_lane(unit.reference, *e[:2])) for e in score.errors),
                by_speaker=False,
            )
            for unit, score in zip(units, scores, strict=True)
        ]

    amounts = {"missed": to_seconds(total.missed), "false alarm": to_seconds(total.false)}
    channels = [
        {"recording": name, "channel": index + 1, **row(own)}
        for score in scores
        for (name, index), own in score.by_channel.items()
    ]
    breakdowns = {
        "by_kind": by_kind(amounts, "seconds"),
        "by_recording": [{"recording": u.name, **row(s)} for u, s in zip(units, scores, strict=True)],
        "by_channel": channels if len(channels) > len(units) else [],
    }
    notes = [
        "DCF is 0.75 × miss + 0.25 × false alarm.",
        f"The collar is {to_seconds(collar):g} s per side, taken from the non-speech next to speech.",
    ]
    totals = row(total) | {"collar": to_seconds(collar)}
    return Report("Speech activity detection cost", totals, breakdowns, notes, tuple(amounts), timelines)
