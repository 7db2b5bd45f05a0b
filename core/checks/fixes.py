"""Applies safe fixes, and follows a finding through changes to its text."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence

from rapidfuzz.distance import Levenshtein

from ..edit import Edit
from ..model import Segment, Word, replace
from ..text import timed_words
from .findings import Finding

_Change = tuple[int, int, str]
_PIECE = re.compile(r"\S+")


def fixing(findings: Iterable[Finding]) -> Edit:
    """One edit with the fixes of those findings that have one."""
    segments: dict[int, tuple[Segment, list[_Change]]] = {}
    for finding in findings:
        if finding.characters and finding.fix is not None:
            _, changes = segments.setdefault(finding.segment.id, (finding.segment, []))
            changes.append((*finding.characters, finding.fix))
    return Edit.between((old for old, _ in segments.values()), (_fixed(*each) for each in segments.values()))


def _fixed(segment: Segment, changes: list[_Change]) -> Segment:
    old, text, at = segment.text, "", 0
    origins: list[int] = []  # For each new character, the old one that it stands for.
    for start, end, fix in sorted(changes):
        if start >= at:
            text += old[at:start] + fix
            origins += [*range(at, start), *(end - 1 if n else start for n in range(len(fix)))]
            at = end
    text += old[at:]
    origins += range(at, len(old))
    return (
        _carried(segment, text, origins) if segment.words or segment.labels else replace(segment, text=text)
    )


def _carried(segment: Segment, text: str, origins: list[int]) -> Segment:
    """Unlike typing, a fix tells exactly which words it joined or parted, so no time or label need go."""
    starts = [piece.start() for piece in _PIECE.finditer(segment.text)]
    timed, words = timed_words(segment), []
    places: dict[int, list[int]] = {}
    for place, piece in enumerate(_PIECE.finditer(text)):
        first, last = (bisect_right(starts, origins[at]) - 1 for at in (piece.start(), piece.end() - 1))
        sources = range(first, last + 1)
        for source in sources:
            places.setdefault(source, []).append(place)
        if times := [timed[source] for source in sources if source in timed]:
            words.append(Word(piece[0], times[0].start, times[-1].end, times[0].confidence))
    labels = (
        replace(label, first=places[label.first][0], last=places[label.last][-1])
        if label.first in places and label.last in places
        else label
        for label in segment.labels
    )
    return replace(segment, text=text, words=tuple(words), labels=tuple(labels))


def excerpts(finding: Finding, context: int = 24) -> tuple[str, str]:
    """The text round a finding, before and after its fix, with the spaces that matter made visible."""
    text, (start, end) = finding.segment.text, finding.characters or (0, 0)
    left = "…" * (start > context) + text[max(start - context, 0) : start]
    right = text[end : end + context] + "…" * (end + context < len(text))
    before, after = (left + re.sub(r"\s", "·", part) + right for part in (text[start:end], finding.fix or ""))
    return before, after


def still_there(earlier: Finding, now: Sequence[Finding]) -> Finding | None:
    """Which of a segment's present findings is the earlier one, if it has not been put right."""
    alike = [finding for finding in now if finding.rule is earlier.rule]
    if not alike or earlier.characters is None:
        return next(iter(alike), None)
    start, end = earlier.characters
    moved = [
        (
            step.dest_start + max(start - step.src_start, 0),
            step.dest_start + min(end, step.src_end) - step.src_start,
        )
        for step in Levenshtein.opcodes(earlier.segment.text, alike[0].segment.text)
        if step.tag == "equal" and step.src_start < end and start < step.src_end
    ]
    for finding in alike:
        first, last = finding.characters or (0, 0)
        if any(first < right and left < last for left, right in moved):
            return finding
    return None
