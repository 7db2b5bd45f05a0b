"""Judges words by a Hunspell dictionary and a project's own word list."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Protocol

from .markup import Part, Token
from .profile import Meaning

INTERJECTIONS = {
    "ach", "ah", "aha", "eee", "eh", "er", "erm", "ew", "ha", "hee", "hm", "hmm", "huh", "jeeze", "mhm",
    "mm", "nah", "oh", "ooh", "uh", "um", "whew", "whoa", "yeah", "yep", "yup",
}  # fmt: skip
"""Hyphenated ones, such as uh-huh, are made of these."""
LONGEST_WORD = 60
_READ_AHEAD = 15_000
_UNJUDGED = (
    Meaning.PARTIAL,
    Meaning.FOREIGN,
    Meaning.NAME,
    Meaning.ACRONYM,
    Meaning.LETTERS,
    Meaning.FILLED_PAUSE,
    Meaning.REDACTION,
)


class Dictionary(Protocol):
    def lookup(self, word: str) -> bool: ...

    def suggest(self, word: str) -> Iterator[str]: ...


def script_of(letter: str) -> str:
    """Such as LATIN or ARABIC."""
    return unicodedata.name(letter, "").partition(" ")[0]


def folded(word: str) -> str:
    """The same for spellings that differ only in case, apostrophe or the way accents are stored."""
    return unicodedata.normalize("NFC", word).replace("’", "'").lower()


class Speller:
    def __init__(self, dictionary: Dictionary, script: str = "LATIN", words: Iterable[str] = ()) -> None:
        self._dictionary, self._script = dictionary, script
        self._words = {folded(word): word for word in words}
        self._verdicts: dict[str, bool] = {}

    def misspelt(self, token: Token) -> bool:
        wrong = self._verdicts.get(token.text)
        if wrong is False or token.part is not Part.WORD or token.means(*_UNJUDGED):
            return False
        if any(tag.meaning is Meaning.OTHER and tag.prefix for tag in token.tags):
            return False  # A made-up word.
        if wrong is None:
            wrong = self._verdicts[token.text] = self._unknown(token.text)
        return wrong

    def read_ahead(self, texts: Iterable[str]) -> None:
        """Judges their words now, so that a screenful of new ones does not hold up a key press."""
        words = Counter(word.strip(".,?!") for text in texts for word in text.split())
        self._verdicts |= {word: self._unknown(word) for word, _ in words.most_common(_READ_AHEAD)}

    def learn(self, word: str) -> None:
        self._words[folded(word)] = word
        self._verdicts = {text: wrong for text, wrong in self._verdicts.items() if not wrong}

    def in_lower_case(self, text: str) -> bool:
        """Whether these are ordinary words, which need no capital of their own."""
        return all(map(self._dictionary.lookup, text.lower().split()))

    def suggestions(self, word: str, most: int = 5) -> list[str]:
        """The project's own words first. Takes up to a second: keep it off the GUI thread."""
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        if len(word) > LONGEST_WORD:
            return []
        words = self._words.copy()
        near = extract(folded(word), list(words), scorer=OSA.normalized_similarity, score_cutoff=0.7, limit=2)
        found = [words[key] for key, _, _ in near] + list(islice(self._dictionary.suggest(word), most))
        return list(dict.fromkeys(found))[:most]

    def _unknown(self, text: str) -> bool:
        word = unicodedata.normalize("NFC", text)
        # Digits and stray symbols have findings of their own.
        bare = word.replace("'", "").replace("’", "").replace("-", "")
        if not bare or any(unicodedata.category(letter)[0] not in "LMC" for letter in bare):
            return False
        if len(word) > LONGEST_WORD:
            return script_of(bare[0]) == self._script
        if self._known(word) or all(self._known(part.strip("'’")) for part in word.split("-") if part):
            return False
        return any(script_of(letter) == self._script for letter in bare)

    def _known(self, word: str) -> bool:
        key, lookup = folded(word), self._dictionary.lookup
        if key in INTERJECTIONS or key.removesuffix("'s") in self._words or key in self._words:
            return True
        # Many transcripts have no capitals, and Hunspell takes any of its words in all capitals.
        return lookup(word) or (word.islower() and lookup(word.upper()))
