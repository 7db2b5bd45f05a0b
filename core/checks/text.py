"""The checks of one text."""

from collections.abc import Callable, Container, Iterator, Sequence
from functools import cache

from ..markup import Part, Token, tokenize
from ..profile import Meaning, Profile
from ..spelling import Speller
from .characters import character_flaws
from .findings import Flaw, Rule
from .spacing import comma_flaws, spacing_flaws
from .tags import as_meant, diagnose, is_unknown_tag, looks_like_redaction, pair_flaws, spellings


def text_flaws(profile: Profile, text: str, speller: Speller | None = None) -> Sequence[Flaw]:
    """In the order of the text. No message quotes a redacted word."""
    typed = tokenize(profile, text)
    tokens = [as_meant(profile, token) for token in typed]
    flaws = [*pair_flaws(tokens), *spacing_flaws(text, tokens)]
    secret = _redacted(profile, tokens)
    for number, token in enumerate(typed):
        if token.part is Part.WORD or token.part is Part.UNKNOWN:
            flaws += _token_flaws(profile, text, token, speller, number in secret)
    return sorted(flaws, key=lambda flaw: (flaw.start, flaw.end))


def bulk_checker(profile: Profile, speller: Speller | None) -> Callable[[str], Sequence[Flaw]]:
    """`text_flaws` for many texts. Words repeat, and a text made of flawless pieces is flawless."""

    @cache
    def flawless(piece: str) -> bool:
        if piece.isalpha() and not (speller and speller.misspelt(Token(Part.WORD, 0, len(piece), piece))):
            return piece not in tags or not text_flaws(profile, piece)
        return (
            bool(piece.strip())
            and piece[0] not in profile.punctuation
            and not text_flaws(profile, piece, speller)
        )

    tags = set(spellings(profile))
    return lambda text: () if all(map(flawless, text.split(" "))) else text_flaws(profile, text, speller)


def _redacted(profile: Profile, tokens: list[Token]) -> Container[int]:
    """Which tokens may be secret. Where a redaction is broken, any of them may."""
    secret, depth = set[int](), 0
    for number, token in enumerate(tokens):
        if token.part is Part.WORD or token.part is Part.UNKNOWN:
            if depth:
                secret.add(number)
            elif token.part is Part.UNKNOWN and looks_like_redaction(profile, token.text):
                return range(len(tokens))
        elif token.tags and token.tags[0].meaning is Meaning.REDACTION:
            depth += (token.part is Part.OPEN) - (token.part is Part.CLOSE)
            if depth < 0:
                return range(len(tokens))
    return secret


def _token_flaws(
    profile: Profile, text: str, token: Token, speller: Speller | None, secret: bool
) -> list[Flaw]:
    flaws = [] if token.text.isalpha() else list(_form_flaws(profile, text, token, secret))
    if not flaws and not secret and speller and speller.misspelt(token):
        return [Flaw(Rule.SPELLING, f"“{token.text}” is not in the dictionary.", token.start, token.end)]
    return flaws


def _form_flaws(profile: Profile, text: str, token: Token, secret: bool) -> Iterator[Flaw]:
    if is_unknown_tag(profile, token):
        rule, message, fix = diagnose(profile, token.text)
        start = text.index(token.text, token.start)
        message = "This is not a tag of this profile." if secret else message.format(token.text, fix)
        yield Flaw(rule, message, start, start + len(token.text), fix)
    else:
        yield from character_flaws(profile, text, token)
        yield from comma_flaws(text, token)
