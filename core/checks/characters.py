"""What a word may be made of, in any script."""

import unicodedata
from collections.abc import Iterator
from itertools import groupby

from ..markup import Token
from ..profile import Profile
from ..text import clean
from .findings import Flaw, Rule

# Farsi and the Indic scripts spell with the joiners, and Chinese writes zero as 〇.
_ALSO_LETTERS = "\u200c\u200d〇"
_PLAIN_QUOTES = {"‘": "'", "’": "'", "“": '"', "”": '"'}
_UNSPACED = ("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "FULLWIDTH", "THAI", "LAO", "KHMER", "MYANMAR")


def is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LM" or character in _ALSO_LETTERS


def is_unspaced(character: str) -> bool:
    """Whether its script puts no spaces between words."""
    return character > "\u0dff" and unicodedata.name(character, "").startswith(_UNSPACED)


def character_flaws(profile: Profile, text: str, word: Token) -> Iterator[Flaw]:
    # The tokenizer leaves a full stop or comma in a word only when a letter or digit follows it.
    allowed = profile.word_characters + profile.punctuation
    at = text.index(word.text, word.start)
    if not word.text.strip(allowed):
        yield Flaw(Rule.CHARACTER, f"{word.text} cannot stand by itself.", word.start, word.end)

    def sort_of(character: str) -> str:
        if character in allowed or is_letter(character):
            return ""
        return "0" if character.isnumeric() else character

    for sort, run in groupby(word.text, sort_of):
        start, at = at, at + len(list(run))
        if sort == "0" and not profile.digits:
            yield Flaw(Rule.DIGIT, "Write numbers as words.", start, at)
        elif sort not in ("", "0"):
            plain = _PLAIN_QUOTES.get(sort)
            fix = plain * (at - start) if plain and plain in allowed else None
            if not clean(sort) and clean(word.text):
                fix = ""  # A direction mark or a control character.
            shown = sort if sort.isprintable() else "The invisible character"
            advice = f"should be {plain}" if fix else "is not allowed here"
            yield Flaw(Rule.CHARACTER, f"{shown} (U+{ord(sort):04X}) {advice}.", start, at, fix)
