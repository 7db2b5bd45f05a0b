"""Contractions and what they stand for."""

import re

from .errors import TurnscribeError
from .markup import Token
from .profile import Meaning
from .respelling import cased_like
from .spelling import folded
from .text import clean

MOST_READINGS = 9
"""One for each digit."""
_LEFT_ALONE = (Meaning.PARTIAL, Meaning.FOREIGN, Meaning.NAME, Meaning.ACRONYM, Meaning.LETTERS)


class Contractions:
    def __init__(self, text: str) -> None:
        """Lines such as `it's = it is | it has`. A spreadsheet's tabs, commas or semicolons do as well."""
        self._readings: dict[str, list[str]] = {}
        for number, line in enumerate(text.splitlines(), 1):
            cells = (clean(cell).strip('" ') for cell in re.split(r"[=|\t,;]", line.partition("#")[0]))
            if not (row := [" ".join(cell.split()) for cell in cells if cell.strip()]):
                continue
            word, *readings = row
            if not readings or " " in word:
                raise TurnscribeError(
                    f"line {number}: write one word and its readings, as in it's = it is | it has"
                )
            # A list typed in capitals must not put them into the transcript.
            readings = [text.lower() if word[0].isupper() else text for text in readings]
            known = list(dict.fromkeys(self._readings.get(folded(word), []) + readings))
            if len(known) > MOST_READINGS:
                raise TurnscribeError(f"line {number}: a word can have at most {MOST_READINGS} readings")
            self._readings[folded(word)] = known

    def readings(self, token: Token) -> list[str]:
        """In the word's own case. Empty for anything but a listed contraction."""
        readings = self._readings.get(folded(token.text))
        if not readings or token.means(*_LEFT_ALONE):
            return []
        return [cased_like(token.text, reading) for reading in readings]
