"""The checks of one text."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ..markup import Part, Token, tokenize
from ..profile import Meaning, Profile
from .characters import character_flaws
from .findings import Flaw, Rule
from .spacing import comma_flaws, spacing_flaws
from .tags import as_meant, diagnose, is_unknown_tag, pair_flaws

if TYPE_CHECKING:
    from ..spelling import Speller


def text_flaws(profile: Profile, text: str, speller: "Speller | None" = None) -> Sequence[Flaw]:
    """In the order of the text. No message quotes a redacted word."""
    typed = tokenize(profile, text)
    tokens = [as_meant(profile, token) for token in typed]
    flaws = [*pair_flaws(tokens), *spacing_flaws(text, tokens)]
    redactions = 0
    for token, meant in zip(typed, tokens, strict=True):
        if meant.part is Part.OPEN or meant.part is Part.CLOSE:
            if meant.tags[0].meaning is Meaning.REDACTION:
                redactions = max(0, redactions + (1 if meant.part is Part.OPEN else -1))
        if token.part is Part.WORD or token.part is Part.UNKNOWN:
            flaws += _token_flaws(profile, text, token, speller, bool(redactions) and token is meant)
    return sorted(flaws, key=lambda flaw: (flaw.start, flaw.end))


def _token_flaws(
    profile: Profile, text: str, token: Token, speller: "Speller | None", secret: bool
) -> list[Flaw]:
    flaws = [] if token.text.isalpha() else list(_form_flaws(profile, text, token, secret))
    if not flaws and not secret and speller and speller.misspelt(token):
        return [Flaw(Rule.SPELLING, f"“{token.text}” is not in the dictionary.", token.start, token.end)]
    return flaws


def _form_flaws(profile: Profile, text: str, token: Token, secret: bool) -> Iterator[Flaw]:
    if is_unknown_tag(profile, token):
        rule, message, fix = diagnose(profile, token.text)
        start = text.index(token.text, token.start)
        message = "A redacted tag is not in this profile." if secret else message.format(token.text, fix)
        yield Flaw(rule, message, start, start + len(token.text), fix)
    else:
        yield from character_flaws(profile, text, token)
        yield from comma_flaws(text, token)
