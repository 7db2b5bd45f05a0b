"""Hears a pack of clips in their languages, and hears again in smaller packs whatever came back unsure."""

from collections import Counter
from collections.abc import Callable, Iterator
from statistics import fmean
from typing import NamedTuple

from .clips import Clip
from .inventions import is_invented, without_loops
from .packing import GAP, has_hole, share_out, sound, spans
from .whisper import Encoded, Heard, Reading, Whisper

# Whisper goes on in the style of what it takes to have come before: filled pauses, simplified characters.
STYLES = {"en": "Um, so, uh, well.", "zh": "以下是普通话的句子。"}
TELLING = 2.0
"""Seconds of speech that are enough to tell its language."""
SURE_LANGUAGE, FLUENT = 0.8, 0.7
WORTH_HALVING = 8.0


class Outcome(NamedTuple):
    segment: int
    start: int
    words: list[Heard]
    language: str


class Hearing:
    def __init__(
        self, whisper: Whisper, names: list[str], tick: Callable[[], object], spoken: Counter[str]
    ) -> None:
        """`spoken` counts the recording's clear words in each language so far, and is added to."""
        self._whisper, self._names, self._tick, self._spoken = whisper, names, tick, spoken

    def hear(self, pack: list[Clip], language: str) -> list[Outcome]:
        """In any order. An empty `language` is detected."""
        outcomes = list(self._in_language(pack, language) if language else self._in_any_language(pack))
        for outcome in outcomes:
            self._spoken[outcome.language] += sum(word.confidence >= FLUENT for word in outcome.words)
        return outcomes

    def _in_any_language(self, pack: list[Clip]) -> Iterator[Outcome]:
        """Whisper translates what is not in the language that it is told, so each gets a pack of its own."""
        encoded = self._encode(pack)
        usual, languages = self._languages(pack, encoded)
        settled, rivals = set(), []
        for language in dict.fromkeys(its for its in languages if its != usual):
            own = [clip for clip, its in zip(pack, languages, strict=True) if its == language]
            outcomes = list(self._in_language(own, language, encoded if len(own) == len(pack) else None))
            for clip in own:
                if _confidence(found := _of(clip, outcomes)) >= FLUENT:
                    settled.add(id(clip))
                    yield from found
                else:  # It may be only an accent.
                    rivals += found
        rest = [clip for clip in pack if id(clip) not in settled]
        outcomes = list(self._in_language(rest, usual, encoded if len(rest) == len(pack) else None))
        for clip in rest:
            yield from max(_of(clip, outcomes), _of(clip, rivals), key=_confidence)

    def _languages(self, pack: list[Clip], encoded: Encoded) -> tuple[str, list[str]]:
        """The recording's usual language, and each clip's. A few short words do not tell theirs."""
        whole, probability = self._whisper.language(encoded)
        usual = self._spoken.most_common(1)[0][0] if self._spoken.total() else whole
        told = probability >= SURE_LANGUAGE and sum(clip.seconds for clip in pack) >= TELLING
        languages = [whole if told else usual] * len(pack)
        for n, span in enumerate(spans(pack)):
            if len(pack) > 1 and pack[n].seconds >= TELLING:
                own, probability = self._whisper.language(encoded, span)
                languages[n] = own if probability >= SURE_LANGUAGE else languages[n]
        return usual, languages

    def _in_language(self, pack: list[Clip], language: str, encoded: Encoded = None) -> Iterator[Outcome]:
        if not pack:
            return
        encoded, prompt = self._encode(pack) if encoded is None else encoded, self._prompt(language)
        seconds = spans(pack)[-1][1] + GAP / 2
        reading = self._whisper.read(encoded, seconds, language, prompt)
        if len(pack) == 1 and prompt and _skips(pack[0], reading):
            self._tick()
            unprompted = self._whisper.read(encoded, seconds, language, "")
            reading = reading if _skips(pack[0], unprompted) else unprompted
        shares, unsure = share_out(pack, reading.words)
        kept = [without_loops(own) for own in shares]
        broken = {n for n, own in enumerate(shares) if own != kept[n] or has_hole(pack[n], own)}
        if reading.cut_short:
            broken |= {n for n in range(len(pack)) if not any(shares[n + 1 :])}
        if len(pack) > 1:
            unsure, silence = unsure | broken, 0.0
            again = [pack[n] for n in sorted(unsure)]
        else:
            again = pack[0].halves() if broken and pack[0].seconds > WORTH_HALVING else []
            unsure, silence = {0} if again else set(), reading.silence
        for n, clip in enumerate(pack):
            if n not in unsure and not is_invented(clip, kept[n], silence, prompt):
                yield Outcome(clip.segment, clip.start, kept[n], language)
        # Neighbours are parted, so that they cannot be confused a second time.
        yield from self._in_language(again[::2], language)
        yield from self._in_language(again[1::2], language)

    def _encode(self, pack: list[Clip]) -> Encoded:
        self._tick()
        encoded = self._whisper.encode(sound(pack))
        self._tick()
        return encoded

    def _prompt(self, language: str) -> str:
        # The start of a prompt that is too long is lost, so the best names go last.
        names = ", ".join(reversed(self._names))
        return f"{names}{'. ' if names else ''}{STYLES.get(language, '')}".strip()


def _skips(clip: Clip, reading: Reading) -> bool:
    (words,), _ = share_out([clip], reading.words)
    return has_hole(clip, words)


def _of(clip: Clip, outcomes: list[Outcome]) -> list[Outcome]:
    """Its own, or those of its halves."""
    return [o for o in outcomes if o.segment == clip.segment and clip.start <= o.start < clip.end]


def _confidence(outcomes: list[Outcome]) -> float:
    return fmean([word.confidence for outcome in outcomes for word in outcome.words] or [0.0])
