"""What a tag key does to text. Positions count characters; a selection grows to whole words."""

from typing import NamedTuple

from .errors import EditError
from .markup import VALUE, Part, Token, tokenize, unclosed
from .profile import Profile, Tag


class Typed(NamedTuple):
    text: str
    caret: int


def apply_tag(profile: Profile, tag: Tag, text: str, start: int, end: int, value: str = "") -> Typed:
    """Puts the tag on the selected words, or the word at the caret; takes it off if it is there already."""
    tokens = tokenize(profile, text)
    touched = [
        t for t in tokens if (t.start < end and start < t.end) or (start == end and t.start <= end <= t.end)
    ]
    words = [token for token in touched if token.part is Part.WORD]
    if tag.open and (
        inner := [t for t in touched if t.part is Part.WORD or t.part is Part.ALONE and start < end]
    ):
        return _wrap(tag, text, tokens, inner, value)
    if tag.prefix or tag.suffix:
        earlier = [token for token in tokens if token.part is Part.WORD and token.end <= end]
        return _mark(tag, text, words or earlier[-1:], end)
    at = max([end, *(token.end for token in touched if token.start < end)])
    if tag.alone:
        return _insert(text, at, tag.alone[0])
    typed = _insert(text, at, tag.open.replace(VALUE, value) + tag.close)
    return Typed(typed.text, typed.text.rindex(tag.close, 0, typed.caret))


def _insert(text: str, at: int, piece: str) -> Typed:
    before, after = text[:at], text[at:]
    before += " " if before and not before[-1].isspace() else ""
    # The caret steps over the space that follows, ready for the next word. None is left at the very end.
    gap = " " if after[:1].isalnum() or after[:1] in set("(<{[%^@~") else ""
    return Typed(before + piece + gap + after, len(before + piece) + ((gap + after)[:1] == " "))


def _mark(tag: Tag, text: str, words: list[Token], caret: int) -> Typed:
    if not words:
        raise EditError("Put the caret in a word first.")
    remove, size = all(tag in word.tags for word in words), len(text)
    for word in reversed(words):
        old = text[word.start : word.end]
        if remove:
            new = (
                "".join(old.replace(tag.prefix, "", 1).rsplit(tag.suffix, 1))
                if tag.suffix
                else old.replace(tag.prefix, "", 1)
            )
        else:
            new = old if tag in word.tags else tag.prefix + old + tag.suffix
        text = text[: word.start] + new + text[word.end :]
    return Typed(text, max(caret, words[-1].end) + len(text) - size)


def _wrap(tag: Tag, text: str, tokens: list[Token], words: list[Token], value: str) -> Typed:
    first, last = tokens.index(words[0]), tokens.index(words[-1])
    if all(tag in word.inside for word in words):
        opening = next(t for t in reversed(tokens[:first]) if t.part is Part.OPEN and t.tags == (tag,))
        closing = next((t for t in tokens[last:] if t.part is Part.CLOSE and t.tags == (tag,)), None)
        stop, resume = (closing.start, closing.end) if closing else (len(text), len(text))
        kept = text[: opening.start] + text[opening.end : stop]
        return Typed(kept + text[resume:], len(kept))
    # Pairs must nest, so the range grows over any pair that it would cut.
    depth = min(len(token.inside) for token in tokens[first : last + 1])
    while len(tokens[first].inside) > depth:
        first -= 1
    while last + 1 < len(tokens) and (len(tokens[last].inside) > depth or tokens[last].part is Part.OPEN):
        last += 1
    start, end = tokens[first].start, tokens[last].end
    wrapped = text[:start] + tag.open.replace(VALUE, value) + text[start:end] + tag.close
    return Typed(wrapped + text[end:], len(wrapped))


def split_text(profile: Profile, text: str, caret: int) -> Typed:
    """Makes text ready to be cut at the returned caret: between tags, with open pairs closed and reopened."""
    tokens = tokenize(profile, text)
    caret = next((t.end for t in tokens if t.part is not Part.WORD and t.start < caret < t.end), caret)
    count = sum(token.end <= caret for token in tokens)
    # A cut just inside a pair moves outside it, which leaves no empty pair behind.
    while (
        count
        and tokens[count - 1].part is Part.OPEN
        and not (count < len(tokens) and tokens[count].start < caret)
    ):
        count -= 1
        caret = tokens[count].start
    while count < len(tokens) and tokens[count].part is Part.CLOSE:
        caret = tokens[count].end
        count += 1
    opened = unclosed(tokens[:count])
    before = (
        text[:caret].rstrip() + "".join(token.tags[0].close for token in reversed(opened))
        if opened
        else text[:caret]
    )
    after = "".join(token.text for token in opened) + text[caret:].lstrip() if opened else text[caret:]
    return Typed(before + after, len(before))


def completions(profile: Profile, before_caret: str, names: list[str]) -> tuple[int, list[str]]:
    """How many characters before the caret begin a tag or a marked name, and what they could become."""
    spellings = [text for tag in profile.tags for text in (*tag.alone, tag.open.partition(VALUE)[0])]
    spellings += [token.tags[0].close for token in unclosed(tokenize(profile, before_caret))[-1:]]
    spellings = [
        text
        for text in dict.fromkeys(spellings + names)
        if text and not text[0].isalnum() and text[0] not in "()-"
    ]
    for length in range(min(40, len(before_caret)), 0, -1):
        typed = before_caret[-length:]
        if matches := [text for text in spellings if text.casefold().startswith(typed.casefold())]:
            return (0, []) if typed in matches else (length, matches)
    return 0, []
