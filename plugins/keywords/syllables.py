"""Estimates syllables from spelling. The review catches what this gets wrong."""

import re
import unicodedata

_VOWELS = re.compile("[aeiouyæøœıаеиоуыэюяієαεηιουω]+")
_SILENT = re.compile(r"(?:(?<![^aeiouy]l)e|(?<![td])(?<![^aeiouy]l)ed|(?<![cgsxzh])(?<![^aeiouy]l)es)$")
_ONE_EACH = ("CJK", "HANGUL", "HIRAGANA", "KATAKANA", "ETHIOPIC")
_ALPHABETS = ("LATIN", "CYRILLIC", "GREEK")


def syllables(word: str, english: bool) -> int:
    letters = [letter for letter in unicodedata.normalize("NFC", word.casefold()) if letter.isalpha()]
    script = unicodedata.name(letters[0], "").partition(" ")[0] if letters else ""
    if script in _ONE_EACH:
        return len(letters)
    if script not in _ALPHABETS:
        # Arabic and its like leave most vowels unwritten.
        return (len(letters) + 1) // 2
    plain = "".join(unicodedata.normalize("NFD", letter)[0] if letter != "й" else "j" for letter in letters)
    if english and (ending := _SILENT.search(plain)) and plain[ending.start() - 1] not in "aeiou":
        plain = plain[: ending.start()]
    return max(1, len(_VOWELS.findall(plain)))
