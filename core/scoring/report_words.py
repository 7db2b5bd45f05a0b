"""Reports of word and character error rates."""

from ..redacted_text import WORD, Secrets
from .counts import Counts, WordScore
from .report import Report, Row, Timeline, Unit, by_kind, figures, timeline
from .report_word_errors import KINDS, mistakes

COMMONEST = 20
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
            timeline(unit, mistakes(unit, score, "" if metric == "cer" else " ", hidden))
            for unit, score in zip(units, scores, strict=True)
        ]

    confusions = []
    for (ours, theirs), count in total.confusions.most_common():
        if len(confusions) == COMMONEST:
            break
        if not hidden(f"{ours} {theirs}"):
            confusions.append({"reference": ours, "hypothesis": theirs, "count": count})
    amounts = dict(zip(KINDS.values(), (total.deletions, total.insertions, total.substitutions), strict=True))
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
