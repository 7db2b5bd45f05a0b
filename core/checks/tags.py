"""Tags that the profile does not know, and pairs that do not pair."""

import re
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz.distance import OSA

from ..markup import DEEPEST, VALUE, Part, Token, tokenize
from ..profile import Meaning, Profile
from .findings import Flaw, Rule

_VALUE = re.compile(r"""=\s{0,8}["'“”‘’]?([^"'“”‘’<>]{0,80}?)["'“”‘’]?\s{0,8}(?=>$)""")
# One letter tells %um from %hm and {sing} from {ring}, so short names are never respelt.
_SHORTEST_RESPELT = 5


@lru_cache(maxsize=16)
def spellings(profile: Profile) -> tuple[str, ...]:
    return tuple({text: 0 for tag in profile.tags for text in (*tag.alone, tag.open, tag.close) if text})


@lru_cache(maxsize=16)
def _signs(profile: Profile) -> tuple[str, ...]:
    """What tags that look like words begin with, such as the % of %uh."""
    return tuple({text[0] for text in spellings(profile) if not text[0].isalpha() and text[1:].isalpha()})


def is_unknown_tag(profile: Profile, token: Token) -> bool:
    return token.part is Part.UNKNOWN or (token.part is Part.WORD and token.text.startswith(_signs(profile)))


def _name(text: str) -> str:
    return "".join(filter(str.isalpha, text)).lower()


def _frame(text: str) -> str:
    return "".join(c for c in text if not c.isalpha() and not c.isspace())


@lru_cache(maxsize=4096)
def diagnose(profile: Profile, typed: str) -> tuple[Rule, str, str | None]:
    """The rule that an unknown tag breaks, a message with `{}` for the tag, and the tag that was meant."""
    if typed in "<>{}[]()":
        return Rule.UNBALANCED, "{} is not part of a complete tag.", None
    value = _VALUE.search(typed)
    shape = _VALUE.sub(f'="{VALUE}"', typed)
    name, known = _name(shape), spellings(profile)
    alike = [text for text in known if _frame(text) == _frame(shape)]
    same = [text for text in alike if _name(text) == name]
    near = [text for text in alike if OSA.distance(_name(text), name) == 1]
    meant = same or near
    if len(meant) == 1 and (same or len(_name(meant[0])) >= _SHORTEST_RESPELT) and (not value or value[1]):
        fix = meant[0].replace(VALUE, value[1]) if value else meant[0]
        if fix != typed:
            rule = Rule.TAG_CASE if fix.lower() == typed.lower() else Rule.MALFORMED_TAG
            return rule if same else Rule.UNKNOWN_TAG, "{} should be {}.", fix
    # Other brackets can mean something else, as <background> and [background] do, so these are only hints.
    hints = meant or [text for text in known if name[:4] and _name(text).startswith(name[:4])]
    hint = f" It has {', '.join(hints[:3])}.".replace("{", "{{").replace("}", "}}") if hints else ""
    rule = Rule.MALFORMED_TAG if any(_name(text).startswith(name) for text in hints) else Rule.UNKNOWN_TAG
    return rule, "{} is not a tag of this profile." + hint, None


def looks_like_redaction(profile: Profile, typed: str) -> bool:
    tag = profile.tag_for(Meaning.REDACTION)
    return bool(tag and _name(tag.open) and _name(typed).startswith(_name(tag.open)[:4]))


def as_meant(profile: Profile, token: Token) -> Token:
    """A mistyped tag as the tag that it should be, so that its partner is not blamed as well."""
    if token.part is Part.UNKNOWN and (fix := diagnose(profile, token.text)[2]):
        return tokenize(profile, fix)[0]._replace(start=token.start, end=token.end)
    return token


def pair_flaws(tokens: list[Token]) -> Iterator[Flaw]:
    opened: list[Token] = []
    for token in tokens:
        foreign = token.part in (Part.OPEN, Part.ALONE) and token.tags[0].meaning is Meaning.FOREIGN
        if foreign and any(other.tags[0].meaning is Meaning.UNCERTAIN for other in opened):
            message = "The guess goes inside the foreign tag, not round it."
            yield Flaw(Rule.FOREIGN_IN_GUESS, message, token.start, token.end)
        if token.part is Part.OPEN:
            opened.append(token)
            if len(opened) > DEEPEST:
                yield Flaw(Rule.UNBALANCED, f"More than {DEEPEST} tags are open.", token.start, token.end)
                return
        elif token.part is Part.CLOSE:
            partner = next((o for o in reversed(opened) if o.tags[0].close == token.text), None)
            if partner is None:
                yield Flaw(Rule.UNBALANCED, f"{token.text} closes nothing.", token.start, token.end)
                continue
            if partner is not opened[-1]:
                message = f"{opened[-1].tags[0].close} must come before {token.text}."
                yield Flaw(Rule.CROSSED, message, token.start, token.end)
            opened.remove(partner)
    for token in opened:
        message = f"{token.tags[0].open} is not closed by {token.tags[0].close}."
        yield Flaw(Rule.UNBALANCED, message, token.start, token.end)
