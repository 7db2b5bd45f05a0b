"""Cleans up text so that each word has one spelling: no Arabic diacritics, and a word list's forms."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .edit import Edit
from .markup import Token
from .model import Kind, Segment
from .profile import Meaning, Profile
from .redacted_text import PLACEHOLDER
from .respelling import Place, find, respelt
from .text import clean

# Vowel signs, shadda, sukun and Quranic marks. Hamza and madda (0653 to 0655) are parts of letters.
_DIACRITICS = re.compile(
    "[\u0610-\u061a\u064b-\u0652\u0656-\u065f\u0670\u06d6-\u06dc\u06df-\u06e4\u06e7\u06e8\u06ea-\u06ed]"
)


def without_diacritics(word: str) -> str:
    return _DIACRITICS.sub("", word)


def _key(word: str) -> str:
    return unicodedata.normalize("NFC", without_diacritics(clean(word))).replace("’", "'")


class WordList:
    def __init__(self, spellings: Mapping[str, list[str]]) -> None:
        # In phonemic spelling a capital is another sound, so case counts if one comes inside a word.
        inner = "".join(form[1:] for form in spellings if not form.isupper())
        self._cased = inner != inner.lower() or len({form.casefold() for form in spellings}) < len(spellings)
        self._spellings: dict[str, list[str]] = {}
        for form, own in spellings.items():
            self._spellings.setdefault(self._form(form), []).extend(map(clean, own))
        self._right = {self._form(w) for own in spellings.values() for text in own for w in text.split()}

    def _form(self, word: str) -> str:
        return _key(word) if self._cased else _key(word).casefold()

    def spellings(self, word: str) -> list[str]:
        """A word that is spelt as the list would spell it is its own spelling."""
        form = self._form(word)
        return list(dict.fromkeys(self._spellings.get(form, [word] if form in self._right else [])))

    def suggestions(self, word: str, most: int) -> list[str]:
        """Its own spellings, then those of the forms that are most like it."""
        from rapidfuzz import fuzz, process

        near = process.extract(
            _key(word),
            list(self._spellings),
            scorer=fuzz.ratio,
            processor=str.casefold,
            limit=most,
            score_cutoff=60,
        )
        others = [text for form, _, _ in near for text in self._spellings[form]]
        return list(dict.fromkeys(self.spellings(word) + others))[:most]


class CleanUp(NamedTuple):
    edit: Edit
    changed: int
    open: list[Place]
    """Words that the list lacks or has several spellings for, as they are after the edit."""


def clean_up(profile: Profile, segments: Iterable[Segment], words: WordList | None, strip: bool) -> CleanUp:
    speech, changes, settled = [s for s in segments if s.kind == Kind.SPEECH], [], set()
    for place in find(profile, speech, lambda token: True):
        old = place.token.text
        spellings = words.spellings(old) if words and _listable(place.token) else []
        new = spellings[0] if len(spellings) == 1 else old
        new = without_diacritics(new) if strip else new
        if len(spellings) == 1:
            settled.update(new.split())
        if new.strip() and new != old:
            changes.append(place.becoming(new))
    edit = respelt(changes)
    if not words:
        return CleanUp(edit, len(changes), [])
    after = {s.id: s for s in (*speech, *edit.added) if isinstance(s, Segment)}
    return CleanUp(
        edit, len(changes), find(profile, after.values(), lambda t: _listable(t) and t.text not in settled)
    )


def _listable(token: Token) -> bool:
    hidden = token.means(Meaning.REDACTION) and f">{token.text}<" in PLACEHOLDER
    return (
        any(map(str.isalpha, token.text))
        and not hidden
        and not token.means(Meaning.FOREIGN, Meaning.FILLED_PAUSE)
    )
