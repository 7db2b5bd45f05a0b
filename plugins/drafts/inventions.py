"""Tells what Whisper made up from what it heard."""

import re
from statistics import fmean

from .clips import Clip
from .whisper import Heard

# It learnt from subtitles, and writes their credits over noise.
_CREDITS = re.compile(
    r"thanks? (you )?(so much |very much )?for watching|(please|like and) subscribe|subtitles by|amara org"
    r"|字幕由|字幕志愿者|点赞 ?订阅|[谢謝]{2}[观觀]看|اشتركوا في القناة|ترجمة نانسي"
)
SURE_VOICE = 0.8
REPEATS = 4
"""People say a phrase twice or three times, and a single word, such as a digit, up to twice as often."""


def plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def without_loops(words: list[Heard]) -> list[Heard]:
    """Keeps the first turn of a loop, as doubtful."""
    keys = [plain(word.text) for word in words]
    for at in range(len(keys)):
        for size in range(1, (len(keys) - at) // REPEATS + 1):
            end = at + size
            while end < len(keys) and keys[end] == keys[end - size]:
                end += 1
            if end - at >= max(size, 2) * REPEATS + (size == 1):
                once = [word._replace(confidence=0.0) for word in words[at : at + size]]
                return [*words[:at], *once, *without_loops(words[end:])]
    return words


def is_invented(clip: Clip, words: list[Heard], silence: float, prompt: str) -> bool:
    text = plain("".join(word.text for word in words))
    if not text:
        return True
    confidence = fmean(word.confidence for word in words)
    if _CREDITS.search(text) or (len(words) > 3 and text in plain(prompt)):
        return clip.voice < SURE_VOICE or confidence < 0.8
    if clip.voice < SURE_VOICE:
        return confidence < 0.4 or silence > 0.5
    return confidence < (0.3 if silence > 0.5 or len(words) < 3 else 0.15)
