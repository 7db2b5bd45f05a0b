"""Hears a pack of clips, and hears again in smaller packs whatever came back unsure."""

from collections.abc import Callable, Iterator

from .clips import Clip
from .inventions import is_invented, without_loops
from .packing import GAP, share_out, sound, spans
from .whisper import Encoded, Heard, Whisper

# Whisper goes on in the style of what it takes to have come before.
STYLES = {
    "en": "Okay, um, so that's twenty-five dollars, uh, at nine thirty.",
    "zh": "嗯，以下是普通话的句子。",
}
TELLING = 2.0
"""Seconds of speech that are enough to tell its language."""
SURE_LANGUAGE = 0.9
Outcome = tuple[Clip, list[Heard], str]
"""A clip, its words and their language."""


class Hearing:
    def __init__(self, whisper: Whisper, names: list[str], tick: Callable[[], object], usual: str) -> None:
        self._whisper, self._names, self._tick = whisper, names, tick
        self.usual = usual
        """The language that was last told for sure. A few short words do not tell theirs."""

    def hear(self, pack: list[Clip], language: str) -> Iterator[Outcome]:
        """In any order. An empty `language` is detected."""
        if not pack:
            return
        self._tick()
        encoded = self._whisper.encode(sound(pack))
        self._tick()
        if not language:
            languages = self._languages(pack, encoded)
            language = languages[0]
            if len(set(languages)) > 1:
                # Whisper would translate the others into the window's language.
                for one in dict.fromkeys(languages):
                    yield from self.hear(
                        [c for c, own in zip(pack, languages, strict=True) if own == one], one
                    )
                return
        prompt = self._prompt(language)
        reading = self._whisper.read(encoded, spans(pack)[-1][1] + GAP, language, prompt)
        shares, unsure = share_out(pack, reading.words)
        kept = [without_loops(own) for own in shares]
        if len(pack) == 1:
            (clip,), (words,) = pack, kept
            if (reading.cut_short or words != shares[0]) and clip.seconds > 8:
                for half in clip.halves():
                    yield from self.hear([half], language)
            elif not is_invented(clip, words, reading.silence, prompt):
                yield clip, words, language
            return
        unsure |= {n for n, own in enumerate(shares) if own != kept[n]}
        if reading.cut_short:
            unsure |= {n for n in range(len(pack)) if not any(shares[n + 1 :])}
        for n, clip in enumerate(pack):
            if n not in unsure and not is_invented(clip, kept[n], 0.0, prompt):
                yield clip, kept[n], language
        # Neighbours are parted, so that they cannot be confused a second time.
        again = [pack[n] for n in sorted(unsure)]
        yield from self.hear(again[::2], language)
        yield from self.hear(again[1::2], language)

    def _languages(self, pack: list[Clip], encoded: Encoded) -> list[str]:
        language, probability = self._whisper.language(encoded)
        if probability >= SURE_LANGUAGE and sum(clip.seconds for clip in pack) >= TELLING:
            self.usual = language
        elif self.usual and (probability < 0.5 or sum(clip.seconds for clip in pack) < TELLING):
            language = self.usual
        languages = [language] * len(pack)
        for n, span in enumerate(spans(pack)):
            if len(pack) > 1 and pack[n].seconds >= TELLING:
                own, probability = self._whisper.language(encoded, span)
                languages[n] = own if probability >= SURE_LANGUAGE else language
        return languages

    def _prompt(self, language: str) -> str:
        # The start of a prompt that is too long is lost, so the best names go last.
        names = ", ".join(reversed(self._names))
        return f"{names}{'. ' if names else ''}{STYLES.get(language, '')}".strip()
