"""Turns marked-up text into the words that are scored, and into STM and CTM as sclite reads them."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .markup import Part, Token, tokenize
from .model import Kind, Segment, replace
from .profile import Meaning, Profile
from .redacted_text import PLACEHOLDER, SCORED_PLACEHOLDER
from .redaction import is_timed_span
from .text import with_words_moved

IGNORE = "IGNORE_TIME_SEGMENT_IN_SCORING"
_OPTIONAL = (Meaning.UNCERTAIN, Meaning.FILLED_PAUSE, Meaning.PARTIAL, Meaning.FOREIGN)
_EDGES = '"“”„«»‘;:!¡¿…—–*_-/\\'
_MASK = "\u1bc0"
"""A letter that no tag holds."""
_TOKENS = re.compile(r"\S+")
_LETTERS = re.compile(r"[^\W_](?:'\w+$)?")
# sclite's own notation: an optional word; and with alternatives, their marks, or a set typed without spaces.
_OPTIONAL_WORD = r"(?<!\S)\([^\s()]+\)(?!\S)"
_NOTATION = re.compile(_OPTIONAL_WORD)
_WITH_ALTERNATIVES = re.compile(rf"{_OPTIONAL_WORD}|(?<!\S)[{{/@}}](?!\S)|\{{(?=\S)[^{{}}/]*/[^{{}}]*\}}")


class ScoringWord(NamedTuple):
    text: str
    """Without marks or punctuation, in the letter case that was typed. A fragment keeps its hyphen."""
    start: int
    end: int
    """With `start`, its characters in the marked-up text."""
    optional: bool = False
    """Saying it and leaving it out are both right."""
    letters: tuple[str, ...] = ()
    """Spoken letters one by one, which is as right as `text`."""


def scoring_words(tokens: Iterable[Token]) -> Iterator[ScoringWord]:
    """Noises, restarts, punctuation, `(( ))` and unknown tags give no word."""
    for token in tokens:
        text = token.text.replace("’", "'")
        if token.part is Part.WORD and text.isalpha() and not (token.tags or token.inside):
            yield ScoringWord(text, token.start, token.end)
        elif token.part is Part.ALONE and token.tags[0].meaning == Meaning.FILLED_PAUSE:
            yield ScoringWord(text.strip("%<>{}[]"), token.start, token.end, optional=True)
        elif token.part is Part.WORD and any(map(str.isalnum, text)):
            yield _word(token, text.strip(_EDGES))


def _word(token: Token, text: str) -> ScoringWord:
    if text.startswith("%"):
        # A filled pause that the profile does not list. NIST's own word for them keeps its sign.
        return ScoringWord(text if text.lower() == "%hesitation" else text[1:], token.start, token.end, True)
    cuts = [tag for tag in token.tags if tag.meaning == Meaning.PARTIAL]
    letters = tuple(_LETTERS.findall(text)) if token.means(Meaning.LETTERS) else ()
    text = "-" * any(tag.prefix for tag in cuts) + text + "-" * any(tag.suffix for tag in cuts)
    return ScoringWord(text, token.start, token.end, token.means(*_OPTIONAL), letters if letters[1:] else ())


def widened(profile: Profile, others: Iterable[Profile], bare_words: bool = False) -> Profile:
    """The profile, with the tags of others whose spellings it leaves free.

    `bare_words` also takes tags such as `um`, which in another language may be a word.
    """
    tags, punctuation = list(profile.tags), profile.punctuation
    taken = {tag.example for tag in tags}
    for other in others:
        punctuation += "".join(sorted(set(other.punctuation) - set(punctuation + profile.word_characters)))
        for tag in other.tags:
            in_words = set(tag.prefix + tag.suffix) & set(profile.word_characters)
            if tag.example not in taken and not in_words and (bare_words or not tag.example.isalpha()):
                tags.append(tag)
                taken.add(tag.example)
    # A sentence may begin with a filled pause.
    tags = [replace(t, alone=(*t.alone, *(a.title() for a in t.alone if a.isalpha()))) for t in tags]
    return replace(profile, tags=tuple(tags), punctuation=punctuation)


def is_marked_up(profile: Profile, text: str) -> bool:
    """Whether text from an STM or CTM file has tags that can be no part of those formats."""
    return any(sign in text for sign in ("((", "{", "<", "~", "^")) and any(
        token.part is Part.OPEN
        or (token.part is Part.ALONE and token.text[0] in "({<")
        or (token.part is Part.WORD and token.means(Meaning.NAME, Meaning.LETTERS))
        for token in tokenize(profile, text)
    )


def as_reference(profile: Profile, segment: Segment) -> Segment:
    """For STM. Where nobody can know what a perfect hypothesis says, the segment is not scored."""
    if segment.kind != Kind.SPEECH:
        return replace(segment, text=segment.text.replace(PLACEHOLDER, SCORED_PLACEHOLDER))
    tokens, words = _read(profile, segment.text)
    text = " ".join(map(_in_reference, words))
    if SCORED_PLACEHOLDER in text or is_timed_span(segment):
        return replace(segment, kind=Kind.UNSCORED, text=f"{IGNORE} {text}".strip())
    if not words and any(token.means(Meaning.UNCERTAIN, Meaning.FOREIGN) for token in tokens):
        return replace(segment, kind=Kind.UNSCORED, text=IGNORE)
    return replace(segment, text=text)


def as_hypothesis(profile: Profile, segment: Segment) -> Segment:
    """For CTM: the words as they were said, with their times."""
    words = _read(profile, segment.text)[1]
    text = " ".join(word.text for word in words)
    if text == segment.text or not (segment.words or segment.labels):
        return replace(segment, text=text)
    starts = [token.start() for token in _TOKENS.finditer(segment.text)]
    places = {bisect_right(starts, word.start) - 1: at for at, word in enumerate(words)}
    return with_words_moved(segment, text, places)


def _read(profile: Profile, text: str) -> tuple[list[Token], list[ScoringWord]]:
    """What is in sclite's notation already is hidden from the tokenizer, and comes back as it was."""
    text = text.replace(PLACEHOLDER, f" {SCORED_PLACEHOLDER} ".ljust(len(PLACEHOLDER)))
    notation = _WITH_ALTERNATIVES if "{" in text and "/" in text.replace("</", "") else _NOTATION
    masked = notation.sub(lambda match: _TOKENS.sub(lambda word: _MASK * len(word[0]), match[0]), text)
    tokens = tokenize(profile, masked)
    return tokens, [
        word if _MASK not in word.text else ScoringWord(text[word.start : word.end], word.start, word.end)
        for word in scoring_words(tokens)
    ]


def _in_reference(word: ScoringWord) -> str:
    spell = "({})".format if word.optional else str
    if word.letters:
        return f"{{ {spell(word.text)} / {' '.join(map(spell, word.letters))} }}"
    if word.optional and word.text.startswith("-"):
        # In brackets, sclite no longer matches a fragment by its end.
        return f"{{ {word.text} / ({word.text}) }}"
    return spell(word.text)
