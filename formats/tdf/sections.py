"""The two meta lines that hold a TDF file's sections. Their Python 2 lists are matched, never evaluated."""

import re
from bisect import bisect_right
from collections.abc import Callable

from ...core.model import Section
from ...core.time import Time
from ..errors import FormatError
from ..shared.numbers import read_time, spell_time

TYPES, BOUNDARIES = "sectionTypes", "sectionBoundaries"
_LAST = "9999999.0"
_ITEM = re.compile(r"""\s*+(None|[-+.\deE]++|u?'(?:[^'\\]|\\.)*+'|u?"(?:[^"\\]|\\.)*+")\s*+(?:,|$)""", re.I)
_ESCAPE = re.compile(r"\\(?:x([0-9a-f]{2})|u([0-9a-f]{4})|U(000[0-9a-f]{5}|0010[0-9a-f]{4})|(.))")


def read_sections(meta: dict[str, tuple[int, str]]) -> list[Section]:
    """`meta` has the line number and the value of each meta line that is there."""
    if not meta:
        return []
    line = max(line for line, _ in meta.values())
    types, starts = (_items(name, *meta.get(name, (line, "[]"))) for name in (TYPES, BOUNDARIES))
    if TYPES not in meta:
        types = ["None"] * len(starts)
    if BOUNDARIES not in meta and set(types) <= {"None"}:
        return []
    if len(types) != len(starts):
        raise FormatError(f"there are {len(types)} section types for {len(starts)} section boundaries", line)
    sections = []
    for kind, start in zip(types, starts, strict=True):
        if start.partition(".")[0] != _LAST.partition(".")[0]:
            time = read_time(start, meta[BOUNDARIES][0], "section boundary")
            # A list starts at 0 even when no section does.
            if time or kind.lower() != "none":
                sections.append(Section(time, _string(kind)))
    return sections


def meta_lines(sections: list[Section]) -> list[str]:
    pairs = [(f"u{section.kind!a}", spell_time(section.start)) for section in sections]
    if not sections or sections[0].start > 0:
        pairs.insert(0, ("None", "0.0"))
    types, starts = zip(*pairs, ("None", _LAST), strict=True)
    return [f";;MM {TYPES}\t[{', '.join(types)}]", f";;MM {BOUNDARIES}\t[{', '.join(starts)}]"]


def section_finder(sections: list[Section]) -> Callable[[Time], tuple[int, str]]:
    """Gives the number, in the meta lines, and the type of the section at a time."""
    sections = sorted(sections, key=lambda section: section.start)
    starts = [section.start for section in sections]
    skipped = int(bool(starts) and starts[0] <= 0)
    found = [(0, ""), *((number - skipped, section.kind) for number, section in enumerate(sections, 1))]
    return lambda time: found[bisect_right(starts, time)]


def _items(name: str, line: int, value: str) -> list[str]:
    if value.startswith("[") and value.endswith("]"):
        inside, items, at = value[1:-1].strip(), [], 0
        while match := _ITEM.match(inside, at):
            items.append(match[1])
            at = match.end()
        if at == len(inside):
            return items
    raise FormatError(f"{name} is not a complete list of plain values", line)


def _string(item: str) -> str:
    def unescape(match: re.Match[str]) -> str:
        if match[4]:
            return {"n": "\n", "r": "\r", "t": "\t"}.get(match[4], match[4])
        return chr(int(match[1] or match[2] or match[3], 16))

    return _ESCAPE.sub(unescape, item.lstrip("uU")[1:-1]) if item[-1] in "'\"" else ""
