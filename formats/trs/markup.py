"""Events as inline tags, such as `{cough}` and `{language:begin:es}`, and comments that hold exact times."""

import re

from ...core.intervals import Span
from ...core.time import Time, parse_clock
from ..shared.numbers import spell_time
from ..shared.xml import Element, escape

NOBODY = "nobody"
"""The id that stands for an unnamed speaker in overlap, where every voice needs one."""

_TAG = re.compile(r"(?<![^ ])\{([^\s{}](?:[^{}]*[^\s{}])?)\}(?![^ ])")
_FIELDS = re.compile(
    r"(?:(comment|vocal):|(?:(noise|lexical|pronounce|language|entities):)?"
    r"(?:(instantaneous|begin|end|previous|next):)?)(.*)"
)
_BLANKS = re.compile("[ \t\r\n]+")
_BRACES = str.maketrans("{}", "()")
_SECONDS = r"(\d{1,7}\.\d{1,6})"
_SPOKEN = re.compile(f"spoken from {_SECONDS} to {_SECONDS}")
_SECTION = re.compile(f"section from {_SECONDS}")


def squeezed(text: str) -> str:
    """Line breaks in a turn are layout. No-break spaces are text."""
    text = text.strip(" \t\r\n")
    return text if text.isprintable() and "  " not in text else _BLANKS.sub(" ", text)


def tag_of(element: Element) -> str:
    """For an Event, Vocal or Comment."""
    description = squeezed(element.get("desc", "")).translate(_BRACES)
    if element.tag != "Event":
        return f"{{{element.tag.lower()}:{description}}}"
    return _event(element.get("type", "noise"), element.get("extent", "instantaneous"), description)


def _event(kind: str, extent: str, description: str) -> str:
    fields = _FIELDS.fullmatch(description)
    if description and fields and fields[4] == description:
        kind, extent = kind.removeprefix("noise"), extent.removeprefix("instantaneous")
    return "{" + ":".join([*filter(None, [kind, extent]), description]) + "}"


def with_events(text: str) -> str:
    """A segment's text as the content of a turn."""
    pieces = _TAG.split(squeezed(text))
    spelt = (_element(piece) if at % 2 else escape(piece.strip(" ")) for at, piece in enumerate(pieces))
    return "\n".join(filter(None, spelt))


def _element(inside: str) -> str:
    if fields := _FIELDS.fullmatch(inside):
        name, kind, extent, description = fields.groups()
        kind, extent = kind or "noise", extent or "instantaneous"
        if description == description.strip(" "):
            if name:
                return f'<{name.title()} desc="{escape(description)}"/>'
            if _event(kind, extent, description) == f"{{{inside}}}":
                return f'<Event desc="{escape(description)}" type="{kind}" extent="{extent}"/>'
    # As an element it would not come back as it was typed.
    return escape(f"{{{inside}}}")


def spoken_note(span: Span) -> str:
    return f'<Comment desc="spoken from {spell_time(span[0])} to {spell_time(span[1])}"/>'


def spoken_span(comment: str) -> Span | None:
    match = _SPOKEN.fullmatch(comment)
    return (parse_clock(match[1]), parse_clock(match[2])) if match else None


def section_note(start: Time) -> str:
    return f'<Comment desc="section from {spell_time(start)}"/>'


def section_start(comment: str) -> Time | None:
    match = _SECTION.fullmatch(comment)
    return parse_clock(match[1]) if match else None
