"""Reads a TextGrid's tiers. Only numbers and quoted strings are data; the words between them are not."""

import re
from collections.abc import Sequence
from itertools import compress
from operator import gt

from ..errors import FormatError, quoted
from ..shared.numbers import read_counts, read_times
from ..source import Source
from ..tiered.model import FileTier, name_uniquely
from ..tiered.notation import OF, named_content
from .writer import NO_TEXT

BINARY = b"ooBinaryFile\x08TextGrid"

_GAP = r'[^-+.0-9"!\[]*+(?:(?:\[[^\]\n]*+\]|!.*+)[^-+.0-9"!\[]*+)*+'
_NUMBER = _GAP + r'([-+.0-9][^\s"!]*+)'
_STRING = _GAP + r'"([^"]*+(?:""[^"]*+)*+)"(?![^\s!])'
SIGNATURE = re.compile(
    rf'{_GAP}"(?:(Praat chronological TextGrid text file)"|ooTextFile(?: short)?"{_GAP}"TextGrid")', re.I
)
# The empty alternative matches where the items end, which keeps a search from skipping anything.
_ITEMS = {"intervaltier": _NUMBER * 2 + _STRING + "|", "texttier": _NUMBER + _STRING + "|"}
_END = _GAP + r"\Z"


class _Cursor:
    """Errors carry a position in place of the line, because counting lines for every value is slow."""

    def __init__(self, text: str, position: int) -> None:
        self.text, self.position = text, position

    def sees(self, pattern: str) -> re.Match[str] | None:
        return re.compile(pattern).match(self.text, self.position)

    def take(self, pattern: str, what: str) -> str:
        match = self.sees(pattern)
        if not match:
            raise self.fault(what)
        self.position = match.end()
        return match[1]

    def count(self, what: str) -> int:
        return read_counts([self.take(_NUMBER, f"the {what}")], [self.position], what)[0]

    def fault(self, what: str) -> FormatError:
        if self.sees(_END):
            return FormatError(f"the file is cut short before {what}", len(self.text.rstrip()))
        match = self.sees(_GAP + "(.*)")
        assert match
        hint = "; a text needs a closing quote, and quotes inside it doubled" if '"' in match[1] else ""
        return FormatError(f"{what} is expected, not {quoted(match[1].strip())}{hint}", match.start(1))


def read_tiers(source: Source) -> list[FileTier]:
    if source.data.startswith(b"ooBinaryFile"):
        raise FormatError('this is Praat\'s binary layout; in Praat, open it and choose "Save as text file"')
    text = source.text
    signature = SIGNATURE.match(text)
    if not text.strip():
        raise FormatError("the file is empty")
    if not signature:
        raise FormatError('a TextGrid starts with File type = "ooTextFile" and Object class = "TextGrid"', 1)
    cursor = _Cursor(text, signature.end())
    try:
        cursor.take(_NUMBER * 2, "the time domain")
        count = 0 if cursor.sees(r"[^<\d]*<absent>") else cursor.count("number of tiers")
        tiers = (_chronological if signature[1] else _tier_by_tier)(cursor, count)
    except FormatError as error:
        raise FormatError(error.cause, text.count("\n", 0, error.line) + 1) from None
    name_uniquely(tiers)
    _find_parents(tiers)
    return tiers


def _heading(cursor: _Cursor) -> tuple[str, str]:
    """The pattern of a tier's items, and its name."""
    kind = cursor.take(_STRING, "a tier's class")
    if kind.lower() not in _ITEMS:
        raise FormatError(f"{quoted(kind)} stands where a time or a tier's class should", cursor.position)
    name = cursor.take(_STRING, "the tier's name").replace('""', '"')
    cursor.take(_NUMBER * 2, "the tier's time domain")
    return _ITEMS[kind.lower()], name


def _tier_by_tier(cursor: _Cursor, count: int) -> list[FileTier]:
    """Declared counts are often too low in edited files, so they serve only to notice a missing end."""
    tiers = []
    while len(tiers) < count or not cursor.sees(_END):
        items, name = _heading(cursor)
        declared = cursor.count("number of intervals or points")
        found = []
        for match in re.compile(items).finditer(cursor.text, cursor.position):
            if not match.lastindex:
                cursor.position = match.start()
                break
            found.append(match)
        if cursor.sees(_NUMBER):
            raise _item_fault(cursor, items)
        if len(found) < declared and cursor.sees(_END):
            raise cursor.fault(f"item {len(found) + 1} of {declared} in the tier {quoted(name)}")
        tiers.append(_tier(name, found))
    return tiers


def _chronological(cursor: _Cursor, count: int) -> list[FileTier]:
    headings = [_heading(cursor) for _ in range(count)]
    found: list[list[re.Match[str]]] = [[] for _ in headings]
    while not cursor.sees(_END):
        number = cursor.count("tier number")
        if not 1 <= number <= count:
            raise FormatError(f"there is no tier {number}", cursor.position)
        match = cursor.sees(headings[number - 1][0])
        if not match or not match.lastindex:
            raise _item_fault(cursor, headings[number - 1][0])
        cursor.position = match.end()
        found[number - 1].append(match)
    return [_tier(name, items) for (_, name), items in zip(headings, found, strict=True)]


def _item_fault(cursor: _Cursor, items: str) -> FormatError:
    for _ in range(re.compile(items).groups - 1):
        cursor.take(_NUMBER, "a time")
    return cursor.fault("a text in quotes")


def _tier(name: str, items: Sequence[re.Match[str]]) -> FileTier:
    """Empty intervals are gaps. A point starts and ends at its time."""
    if not items:
        return FileTier(name)
    last = items[0].re.groups
    items = [item for item in items if item[last].strip()]
    places = [item.start(1) for item in items]
    starts = read_times([item[1] for item in items], places, "start time")
    ends = read_times(
        [item[last - 1] for item in items], [item.start(last - 1) for item in items], "end time"
    )
    for place in compress(places, map(gt, starts, ends)):
        raise FormatError("the interval ends before it starts", place)
    texts = [item[last].replace('""', '"') for item in items]
    tier = FileTier(name, starts, ends, ["" if text == NO_TEXT else text for text in texts])
    tier.sort()
    return tier


def _find_parents(tiers: list[FileTier]) -> None:
    """`Ann - words` depends on an earlier tier `Ann`, if it lies within that tier's intervals."""
    independent: dict[str, FileTier] = {}
    for tier in tiers:
        cuts = [match.start() for match in re.finditer(f"(?={OF})", tier.name[:1000])]
        parent = next(filter(None, (independent.get(tier.name[:cut]) for cut in reversed(cuts))), None)
        if parent and named_content(tier.name, parent.name) and tier.share_inside(parent) >= 0.9:
            tier.parent = parent
        else:
            independent[tier.name] = tier
