"""Writes Praat's long text layout, which every other tool reads too."""

from collections.abc import Iterator

from ...core.time import SECOND, Time
from ...core.transcript import Transcript
from ..shared.numbers import spell_time
from ..table import join_lines
from ..tiered.model import FileTier
from ..tiered.writing import lay_out

NO_TEXT = "[no text]"
"""Stands for a segment without text, since an empty interval is a gap."""


def write(transcript: Transcript) -> bytes:
    tiers = lay_out(transcript, clean=_clean)
    start = min([0, *(tier.starts[0] for tier in tiers)])
    end = max((tier.ends[-1] for tier in tiers), default=0)
    end = end if end > start else start + SECOND
    # Praat refuses a TextGrid with no tiers.
    tiers = tiers or [FileTier("speaker1")]
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", _domain(start, end, "")]
    lines += ["tiers? <exists> ", f"size = {len(tiers)} ", "item []: "]
    for number, tier in enumerate(tiers, 1):
        lines += [f"    item [{number}]:", *_tier(tier, start, end)]
    return join_lines(lines)


def _tier(tier: FileTier, start: Time, end: Time) -> Iterator[str]:
    texts = [text if text.strip() else NO_TEXT for text in tier.texts]
    points = bool(texts) and tier.starts[0] == tier.ends[0]
    yield f'        class = "{"TextTier" if points else "IntervalTier"}" '
    yield f"        name = {_string(tier.name)} "
    yield _domain(start, end, " " * 8)
    if points:
        yield f"        points: size = {len(texts)} "
        for number, (time, text) in enumerate(zip(tier.starts, texts, strict=True), 1):
            yield f"        points [{number}]:"
            yield f"            number = {spell_time(time)} \n            mark = {_string(text)} "
        return
    intervals, reached = [], start
    for first, last, text in [*zip(tier.starts, tier.ends, texts, strict=True), (end, end, "")]:
        if first > reached:
            intervals.append((reached, first, ""))
        if text:
            intervals.append((first, last, text))
        reached = last
    yield f"        intervals: size = {len(intervals)} "
    for number, (first, last, text) in enumerate(intervals, 1):
        yield f"        intervals [{number}]:"
        yield f"{_domain(first, last, ' ' * 12)}\n            text = {_string(text)} "


def _domain(start: Time, end: Time, indent: str) -> str:
    return f"{indent}xmin = {spell_time(start)} \n{indent}xmax = {spell_time(end)} "


def _clean(text: str) -> str:
    """Praat stops reading at a null character, and takes every line end for the same."""
    return text.replace("\0", " ").replace("\r\n", "\n").replace("\r", "\n")


def _string(text: str) -> str:
    return '"' + _clean(text).replace('"', '""') + '"'
