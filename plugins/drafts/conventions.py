"""Rewrites Whisper's words as the profile would have a person type them."""

import re
import unicodedata
from collections.abc import Iterator
from statistics import fmean

from ..api import DOUBTFUL, Meaning, Profile, is_letter, is_unspaced, names
from .numerals import SCALES, spelled
from .whisper import Heard

_FILLERS = {"uh": "u+h+", "um": "u+h*m+", "er": "er+m*", "ah": "a+h+", "eh": "e+h+", "hm": "h+m+|mm+"}
_NEAREST = {"!": ".", ";": ",", ":": ",", "！": "。", "；": "，", "：": "，", "؛": "،"}
_NATIVE = {"ar": str.maketrans(",?", "،؟"), "zh": str.maketrans(",?.!", "，？。！")}
_NATIVE |= {"fa": _NATIVE["ar"], "yue": _NATIVE["zh"]}
_STOPS = ".,?!;:،؟؛，。？！、；："
_TITLES = {"Mr": "Mister", "Mrs": "Missus", "Ms": "Miz", "Dr": "Doctor"}
_NOT_NAMES = re.compile(
    r"I|I'\w+|Okay|\w+day|January|February|March|April|May|June|July|August|\w+ber|"
    + "|".join(_TITLES.values())
)


class Conventions:
    def __init__(self, profile: Profile, known: list[str], plain: bool) -> None:
        """`known` are names, with any marks. `plain` text has no capitals or punctuation."""
        self._profile, self._plain = profile, plain
        self._marks = {tag.meaning: tag.prefix for tag in reversed(profile.tags) if tag.prefix}
        self._known = {names.bare(word): word for name in reversed(known) for word in name.split()}
        pauses = [tag.alone[0] for tag in profile.tags if tag.meaning == Meaning.FILLED_PAUSE and tag.alone]
        self._pauses = {spelling.strip("%<>{}[]"): spelling for spelling in pauses}

    def apply(self, heard: list[Heard], language: str) -> list[Heard]:
        """One for each space-separated part of the text, without the space."""
        words: list[Heard] = []
        opening = True
        for word in self._spelled(_spaced(heard), language):
            text = self._allowed(word.text, language)
            body = text.rstrip(_STOPS)
            stop = text[len(body) :][:1]
            if not any(map(str.isalnum, body)):
                continue
            if language == "en":
                if body in _TITLES:
                    body, stop = _TITLES[body], ""
                body = self._english(body, opening)
            else:
                body = self._named(body, False)
            if self._plain:
                body = body.lower()
            words.append(word._replace(text=body + stop))
            opening = word.text.endswith(tuple(".?!")) and word.text[:-1] not in _TITLES
        return words

    def _spelled(self, words: list[Heard], language: str) -> Iterator[Heard]:
        for word in words:
            text = word.text
            if language == "en":
                text = re.sub(
                    r"(?i)(?:(?<![a-z])(?=.\.m)|(?<=\d) ?)([ap])\.?m\b(?:(?<=\.m)\.)?",
                    lambda match: f" {match[1].upper()}M",
                    text,
                )
                text = re.sub(r"\b(?:[A-Z]\.){2,}", lambda match: match[0].replace(".", ""), text)
                text = text.replace("&", " and ").replace("@", " at ").replace("+", " plus ")
            if not self._profile.digits and re.search(r"[\d%]", text):
                if re.search(r"\d{3}", text):
                    # The digits do not tell "a hundred and five" from "one oh five".
                    word = word._replace(confidence=min(word.confidence, DOUBTFUL - 0.05))
                text = spelled(text, language)
            text = re.sub(r"\.{2,}|…|--+|[—–/]", " ", text)
            parts = re.sub(r"(?<=[a-z][,?!])(?=[A-Za-z])", " ", text).split()
            step = (word.end - word.start) / max(1, len(parts))
            for n, part in enumerate(parts):
                yield Heard(part, word.start + n * step, word.start + (n + 1) * step, word.confidence)

    def _allowed(self, text: str, language: str) -> str:
        """Without the characters that the profile forbids, and so without anything that looks like a tag."""
        profile = self._profile
        stops = "" if self._plain else profile.punctuation
        text = unicodedata.normalize("NFC", text).replace("’", "'")
        numeric = set("$€£%:.,") if any(map(str.isdigit, text)) else set()
        kept = ""
        for character in text:
            if character in _STOPS and not (numeric and kept[-1:].isdigit() and text[-1] != character):
                native = character.translate(_NATIVE.get(language, {}))
                choices = (native, _NEAREST.get(native), character, _NEAREST.get(character))
                kept += next((choice for choice in choices if choice and choice in stops), "")
            elif (
                is_letter(character)
                or character.isdigit()
                or character in {*profile.word_characters, *numeric}
            ):
                kept += character
        return kept.lstrip(_STOPS + "'-")

    def _english(self, word: str, opening: bool) -> str:
        for filler, pattern in _FILLERS.items():
            if filler in self._pauses and re.fullmatch(pattern, word[0].lower() + word[1:]):
                return self._pauses[filler]
        if word in ("OK", "Ok", "ok"):
            return "Okay" if opening else "okay"
        stem = word.removesuffix("'s")
        if stem.isupper() and stem.isalpha() and len(stem) > 1:
            # Whether NATO is spelt out or said as a word cannot be told from its letters.
            spelt = len(stem) < 4 or not set(stem) & set("AEIOU")
            return self._own_mark(stem, self._marks.get(Meaning.LETTERS, "") * spelt) + word
        return self._named(word, not opening and not _NOT_NAMES.fullmatch(stem))

    def _named(self, word: str, telling: bool) -> str:
        """A capital is `telling` where nothing but a name would have one."""
        stem = word.removesuffix("'s")
        if word[0].isupper() and len(stem) > 1 and (telling or stem in self._known):
            return self._own_mark(stem, self._marks.get(Meaning.NAME, "")) + word
        return word

    def _own_mark(self, word: str, otherwise: str) -> str:
        mark = self._known.get(word, word).removesuffix(word)
        return mark if mark in self._marks.values() else otherwise


def _spaced(heard: list[Heard]) -> list[Heard]:
    """Joins what has no space between, and "$5" to its "million" or "930" to its "a.m."."""
    groups: list[list[Heard]] = []
    for word in heard:
        before = groups[-1][-1].text if groups else ""
        scale = word.text.strip(" " + _STOPS) in SCALES and re.fullmatch(r" ?[$€£][\d.]*\d", before)
        scale = scale or (before[-1:].isdigit() and re.match(r"(?i) [ap]\.?m\b", word.text))
        unspaced = before and is_unspaced(before[-1]) and word.text.strip()[:1].isdigit()
        if groups and (scale or unspaced or not word.text.startswith(" ")):
            groups[-1].append(word._replace(text=word.text.lstrip()) if unspaced else word)
        else:
            groups.append([word])
    return [
        Heard(
            "".join(w.text for w in own).strip(), own[0].start, own[-1].end, fmean(w.confidence for w in own)
        )
        for own in groups
    ]
