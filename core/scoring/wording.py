"""From a transcript's segments to the words that are compared."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from ..model import Kind, Segment, Word, replace
from ..profile import Profile
from ..redacted_text import PLACEHOLDER
from ..redaction import is_timed_span
from ..scoring_text import as_hypothesis, as_reference
from ..text import timed_words
from ..time import MILLISECOND, Time
from ..transcript import Transcript
from .chunks import Chunks
from .glm import Glm
from .network import NOTHING, in_characters, split

_OLD_IGNORE = "IGNORETIMESEGMENTINSCORING"
_NO_TAGS = Profile("")
_LOWER = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}
_SCORED_KINDS = (Kind.SPEECH, Kind.UNSCORED, Kind.NON_SPEECH)


class WordOptions(NamedTuple):
    profile: Profile | None = None
    """Reads markup. STM and CTM are in sclite's notation already, unless they were given a profile."""
    glm: Glm | None = None
    characters: bool = False
    ascii_words: bool = False
    """With `characters`, English words stay whole and hyphens go, as with `sclite -c NOASCII DH`."""


class Said(NamedTuple):
    """A word of the hypothesis, or a whole set of alternatives."""

    start: Time
    middle: float
    """In seconds."""
    text: str


class Wording:
    """One side's way of reading."""

    def __init__(
        self, transcript: Transcript, other: Transcript, options: WordOptions, hypothesis: bool
    ) -> None:
        self._options, self._hypothesis = options, hypothesis
        self._nist = _is_nist(transcript)
        self._like_sclite = self._nist and _is_nist(other)
        self.by_word = self._nist and any(segment.words for segment in transcript.segments)
        """Whether this is a CTM, whose segments are no more than runs of words."""
        self._mapped_word = cache(self._map_word)

    def segments(self, segments: list[Segment]) -> list[Segment]:
        """Those that count, without markup. Of two that start together, the file's first is first."""
        kinds = (Kind.SPEECH,) if self._hypothesis else _SCORED_KINDS
        kept = sorted((s for s in segments if s.kind in kinds), key=lambda s: (s.start, s.id))
        return [self._unmarked(segment) for segment in kept]

    def _unmarked(self, segment: Segment) -> Segment:
        if segment.kind == Kind.NON_SPEECH:
            return replace(segment, text="")
        if not self._hypothesis and _OLD_IGNORE in segment.text.upper():
            return replace(segment, kind=Kind.UNSCORED)
        if self._nist and PLACEHOLDER not in segment.text and not is_timed_span(segment):
            return segment
        profile, rewrite = (
            self._options.profile or _NO_TAGS,
            as_hypothesis if self._hypothesis else as_reference,
        )
        only_text = segment.kind == Kind.SPEECH and not (
            segment.words or segment.labels or is_timed_span(segment)
        )
        parts = _rewritten(profile, rewrite).of(segment.text) if only_text else None
        if parts and all(parts):
            text = " ".join(parts)
            return segment if text == segment.text else replace(segment, text=text)
        return rewrite(profile, segment)

    def tokens(self, text: str) -> list[str]:
        """A CTM hypothesis has been through the GLM already, in `said`."""
        glm = self._options.glm
        if glm and not (self.by_word and self._hypothesis):
            text = glm.apply(text, self._hypothesis)
        # sclite folds only the letters A to Z.
        tokens = split(text.translate(_LOWER) if self._like_sclite and not text.isascii() else text.lower())
        if "*" in text or "\\" in text or ";" in text:
            tokens = [_without_notes(token) for token in tokens]
        return in_characters(tokens, self._options.ascii_words) if self._options.characters else tokens

    def said(self, segment: Segment) -> list[Said]:
        """A word with no time of its own takes that of the word before it."""
        tokens, words = segment.text.split(), list(segment.words)
        if len(words) != len(tokens):
            times, word, words = _times(segment, tokens), Word("", segment.start, segment.start), []
            for at, token in enumerate(tokens):
                word = times.get(at, word)
                words.append(replace(word, text=token))
        if self._options.glm and self.by_word:
            words = [part for word in words for part in self._mapped(word)]
        elif "{" not in segment.text:
            return [Said(word.start, _middle(word), word.text) for word in words]
        return list(_grouped(words))

    def _map_word(self, text: str) -> list[list[str]]:
        """csrfilt makes one set of alternatives of a CTM word, by dividing its new text at every slash."""
        glm = self._options.glm
        text = glm.apply(text, self._hypothesis) if glm else text
        return [part.replace("{", " ").replace("}", " ").split() for part in text.split("/")]

    def _mapped(self, word: Word) -> Iterator[Word]:
        readings = [[word.text]] if word.text in ("{", "/", "}") else self._mapped_word(word.text)
        if len(readings) == len(readings[0]) == 1:
            yield replace(word, text=readings[0][0])
            return
        for number, reading in enumerate(readings):
            if readings[1:]:
                yield replace(word, text="/" if number else "{")
            length = (word.end - word.start) / max(len(reading), 1)
            for at, text in enumerate(reading):
                start = _to_milliseconds(word.start + at * length)
                yield Word(text, start, start + _to_milliseconds(length))
        if readings[1:]:
            yield replace(word, text="}")


@lru_cache(16)
def _rewritten(profile: Profile, rewrite: Callable[[Profile, Segment], Segment]) -> Chunks[str]:
    """A chunk that has no word to score gives nothing, since it can bear on the whole segment."""

    def read(chunk: str) -> str:
        segment = rewrite(profile, Segment(0, 1, text=chunk))
        return segment.text if segment.kind == Kind.SPEECH else ""

    return Chunks(profile, read, str)


def _is_nist(transcript: Transcript) -> bool:
    channels = transcript.channels.values()
    return not transcript.value_of("profile") and all("nist.channel" in c.extra for c in channels)


def _times(segment: Segment, tokens: list[str]) -> dict[int, Word]:
    """Word times by place in the text. Usually only the marks of alternatives have none."""
    times: dict[int, Word] = {}
    for at, token in enumerate(tokens):
        if len(times) < len(segment.words) and segment.words[len(times)].text == token:
            times[at] = segment.words[len(times)]
    return times if len(times) == len(segment.words) else timed_words(segment)


def _without_notes(token: str) -> str:
    """In sclite's notation a semicolon starts a note, a last star is a flag, and a backslash escapes."""
    word = token.replace("\\;", "\0").partition(";")[0].removesuffix("*")
    return word.replace("\\", "").replace("\0", ";") or token


def _to_milliseconds(time: float) -> Time:
    return round(time / MILLISECOND) * MILLISECOND


def _middle(word: Word) -> float:
    start = word.start / 1e6
    return (start + (start + (word.end - word.start) / 1e6)) / 2


def _grouped(words: list[Word]) -> Iterator[Said]:
    depth, group = 0, []
    for at, word in enumerate(words, 1):
        group.append(word)
        depth = max(0, depth + (word.text == "{") - (word.text == "}"))
        if not depth or at == len(words):
            spoken = [each for each in group if each.text not in ("{", "/", "}", NOTHING)] or group
            yield Said(spoken[0].start, max(map(_middle, spoken)), " ".join(each.text for each in group))
            group = []
