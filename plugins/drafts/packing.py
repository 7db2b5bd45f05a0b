"""Lays short clips end to end in one window of Whisper's, and shares out the words that come back."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from .clips import PEAK, SILENT, Clip
from .whisper import RATE, WINDOW, Heard

GAP = 1.0
"""Seconds of silence between clips. Half of it goes first too, or Whisper may skip the opening words."""
WORD = 0.4
"""A word's start is often stretched back over a pause, so it is placed by this much of its end."""
FASTEST = 9
"""Words in a second."""
HOLE = 1.0
"""Seconds of speech, which is more than one word takes."""
LIKELY_VOICE = 0.6
FULL_STOPS = tuple(".?!…؟。？！")
STOPS = (*FULL_STOPS, *",،，、")


def packs(clips: Iterable[Clip]) -> Iterator[list[Clip]]:
    pack: list[Clip] = []
    for clip in clips:
        if pack and spans(pack)[-1][1] + GAP + clip.seconds > WINDOW - GAP:
            yield pack
            pack = []
        pack.append(clip)
    if pack:
        yield pack


def sound(pack: list[Clip]) -> np.ndarray:
    """Microphones are brought to one level, because Whisper passes over a quiet voice among loud ones."""
    peaks: dict[int, float] = {}
    for clip in pack:
        peaks[clip.channel] = max(peaks.get(clip.channel, SILENT), float(np.abs(clip.samples).max()))
    return np.concatenate([np.pad(c.samples * (PEAK / peaks[c.channel]), int(GAP / 2 * RATE)) for c in pack])


def spans(pack: list[Clip]) -> list[tuple[float, float]]:
    starts = np.cumsum([GAP / 2, *(clip.seconds + GAP for clip in pack[:-1])]).tolist()
    return [(start, start + clip.seconds) for start, clip in zip(starts, pack, strict=True)]


def share_out(pack: list[Clip], words: list[Heard]) -> tuple[list[list[Heard]], set[int]]:
    """Each clip's words, timed from its start, and which clips' shares cannot be trusted."""
    places = spans(pack)
    shares: list[list[Heard]] = [[] for _ in pack]
    for word in words:
        start = max(word.start, word.end - WORD)
        # A negative overlap is a distance, so a word in a gap goes to the nearer clip.
        nearest = int(np.argmax([min(last, word.end) - max(first, start) for first, last in places]))
        first = places[nearest][0]
        shares[nearest].append(word._replace(start=word.start - first, end=word.end - first))
    skipped = {n for n, own in enumerate(shares) if not own and pack[n].voice >= LIKELY_VOICE}
    unsure = skipped | {n for n, own in enumerate(shares) if len(own) > 2 + FASTEST * pack[n].seconds}
    for left, right in pairwise(n for n, own in enumerate(shares) if own):
        if not _is_clean_cut(pack[left], shares[left], shares[right]):
            unsure |= {left, right}
    # Whisper sometimes gives up in the middle of its last sentence.
    if words and not words[-1].text.endswith(STOPS) and any(word.text.endswith(STOPS) for word in words):
        unsure.add(max(n for n, own in enumerate(shares) if own))
    return shares, unsure


def has_hole(clip: Clip, words: list[Heard]) -> bool:
    """Whisper may pass over a sentence, and then stretches the next word over it. Digits take long to say."""
    ends = [0.0, *(word.end for word in words), clip.seconds]
    brief = [not any(map(str.isdigit, word.text)) for word in words] + [True]
    return any(short and clip.speech(*span) > HOLE for span, short in zip(pairwise(ends), brief, strict=True))


def _is_clean_cut(clip: Clip, before: list[Heard], after: list[Heard]) -> bool:
    """Whether the words on both sides of a gap lie where their clips have sound."""
    last, following = before[-1], after[0]
    if last.text.endswith(FULL_STOPS):
        return last.start < clip.seconds + GAP / 4 and following.end > -GAP / 4
    # A word or two that the gap parts from the rest of their phrase have probably strayed.
    opening, closing = before[-3:-1], after[:2]
    if len(before) < 3 or any(word.text.endswith(STOPS) for word in [*opening, *closing]):
        return False
    return last.start < clip.seconds and last.end < clip.seconds + GAP / 2 and following.end > 0
