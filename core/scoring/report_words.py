"""Reports of word and character error rates."""

from collections.abc import Callable, Iterator
from itertools import groupby

from ..redacted_text import WORD, Secrets
from .counts import Counts, SegmentScore, WordScore
from .report import Mistake, Report, Row, Timeline, Unit, by_kind, figures, timeline

COMMONEST = 20
_KINDS = {"D": "deletion", "I": "insertion", "S": "substitution"}
_TITLES = {
    "wer": "Word error rate",
    "cer": "Character error rate",
    "cpwer": "Speaker-attributed word error rate",
}


def word_report(metric: str, units: list[Unit], scores: list[WordScore], secrets: list[Secrets]) -> Report:
    total = WordScore.of([segment for score in scores for segment in score.segments])

    def hidden(text: str) -> bool:
        """The hypothesis may say what the reference redacts."""
        # Characters that have lost their spaces cannot be searched for words.
        return any(metric == "cer" or WORD in text.upper() or own.within(text) for own in secrets)

    def row(counts: Counts) -> Row:
        rate = {metric: counts.wer if counts.words else None}
        return rate | figures(counts, "words correct substitutions deletions insertions")

    def timelines() -> list[Timeline]:
        return [
            timeline(unit, (m for segment in score.segments for m in _mistakes(segment, metric, hidden)))
            for unit, score in zip(units, scores, strict=True)
        ]

    confusions = []
    for (ours, theirs), count in total.confusions.most_common():
        if len(confusions) == COMMONEST:
            break
        if not hidden(f"{ours} {theirs}"):
            confusions.append({"reference": ours, "hypothesis": theirs, "count": count})
    amounts = dict(
        zip(_KINDS.values(), (total.deletions, total.insertions, total.substitutions), strict=True)
    )
    breakdowns = {
        "by_kind": by_kind(amounts, "count"),
        "by_recording": [{"recording": u.name, **row(s)} for u, s in zip(units, scores, strict=True)],
        "by_speaker": [{"speaker": name, **row(counts)} for name, counts in total.by_speaker.items()],
        "confusions": confusions,
    }
    notes = ["The counts are of characters."] * (metric == "cer")
    notes += ["The reference has no words to score, so there is no rate."] * (not total.words)
    totals = row(total)
    return Report(
        _TITLES[metric], totals, breakdowns, notes, tuple(amounts), timelines, also={"wer": totals[metric]}
    )


def _mistakes(segment: SegmentScore, metric: str, hidden: Callable[[str], bool]) -> Iterator[Mistake]:
    """One for each kind of error in the segment, whose words need not have times of their own."""
    if not segment.counts.errors:
        return
    between = "" if metric == "cer" else " "
    runs: dict[str, list[str]] = {}
    sides = [between.join(step[side] for step in segment.steps if step[side]) for side in (1, 2)]
    for kind, steps in groupby(segment.steps, key=lambda step: step[0]):
        if kind != "C":
            _, ours, theirs = map(between.join, zip(*steps, strict=True))
            runs.setdefault(kind, []).append(" → ".join(filter(str.strip, (ours, theirs))))
    secret = any(map(hidden, sides))
    for kind, texts in runs.items():
        text = WORD if secret else "; ".join(texts)
        yield Mistake(segment.start, segment.end, _KINDS[kind], segment.speaker, text)
