"""What SubRip and WebVTT share: blocks of text under a line of times, and speakers named in the text."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ...core.time import MILLISECOND, Time
from ..errors import FormatError, quoted
from .numbers import read_time

# Wider than a sound timing line, so that a damaged one is reported and not taken for speech.
TIMING = re.compile(
    r"^[ \t]*+(?:\d++:\d\d:\d\d[,.]\d|-?\d++:[\d:.,]*+[ \t]*+[-–—]++ ?>"
    r"|[^\s\[<]\S*+[ \t]++-->[ \t]*+\d++:).*",
    re.MULTILINE,
)
_TIMES = re.compile(r"\s*+([^\s–—-]++)\s*+[-–—]++ ?>\s*+(\S*+)(.*)")
BRACKETED_NAME = re.compile(r"\[([^\[\]]*+)\]:(?: |$)")
_BARE_NAME = re.compile(r"([^\W\d_][\w.'’-]{0,40}+(?: [\w.'’()-]{1,40}+){0,3}+): ")


class Cue(NamedTuple):
    start: Time
    end: Time
    settings: str
    label: str
    lines: list[str]
    """All the lines down to the next cue, blank ones included."""


def split_cues(text: str, named: bool = False) -> tuple[list[str], Iterator[Cue]]:
    """The lines above the first cue, and the cues. With `named`, a label need not be a number."""
    first = TIMING.search(text)
    head = _lines(text[: first.start()] if first else text + "\n")
    if not first:
        return head, iter(())
    label = _pop_label(head, named, previous=None)
    return head, _cues(text, label, text.count("\n", 0, first.start()) + 1, named)


def _cues(text: str, label: str, line: int, named: bool) -> Iterator[Cue]:
    for timing, following in pairwise([*TIMING.finditer(text), None]):
        assert timing
        times = _TIMES.match(timing[0])
        if not times:
            raise FormatError(f"{quoted(timing[0])} is not a start time, an arrow and an end time", line)
        start, end = read_time(times[1], line, "start time"), read_time(times[2], line, "end time")
        lines = _lines(
            text[timing.end() + 1 : following.start()] if following else text[timing.end() + 1 :] + "\n"
        )
        line += len(lines) + 1
        next_label = _pop_label(lines, named, label) if following else ""
        yield Cue(start, end, times[3].strip(), label, lines)
        label = next_label


def _lines(text: str) -> list[str]:
    return list(map(str.strip, text.split("\n")[:-1]))


def _pop_label(lines: list[str], named: bool, previous: str | None) -> str:
    """Takes the next cue's number or name off the end of `lines`. Spoken text can be a number too."""
    at = next((at for at in reversed(range(len(lines))) if lines[at]), None)
    if at is None:
        return ""
    last, apart, touching = lines[at], at > 0 and not lines[at - 1], at == len(lines) - 1
    if not _is_number(last):
        is_label = named and apart and touching and not last.startswith("NOTE")
    elif previous is None:
        is_label = True
    elif _is_number(previous):
        is_label = apart or int(last) == int(previous) + 1
    else:
        is_label = apart and touching
    return lines.pop(at) if is_label else ""


def _is_number(label: str) -> bool:
    return label.isdecimal() and len(label) < 10


def has_bare_names(texts: list[str]) -> bool:
    """Whether cues open with `Name: `. One "Note: ..." is speech, so most must, and a name must recur."""
    names = [match[1] for match in map(_BARE_NAME.match, texts) if match]
    return 2 * len(names) > sum(map(bool, texts)) and len(set(names)) < len(names)


def split_speakers(texts: list[str]) -> list[tuple[str, str]]:
    """Each cue's speaker and the rest of its text."""
    bare = not any(map(BRACKETED_NAME.match, texts)) and has_bare_names(texts)
    matches = map((_BARE_NAME if bare else BRACKETED_NAME).match, texts)
    return [
        (match[1], text[match.end() :].lstrip()) if match else ("", text)
        for match, text in zip(matches, texts, strict=True)
    ]


def single_spaced(text: str) -> str:
    return " ".join(text.split())


def as_name(name: str) -> str:
    return single_spaced(name) or "_"


def timing_line(start: Time, end: Time, point: str, settings: str) -> str:
    return f"{_stamp(start, point)} --> {_stamp(end, point)} {single_spaced(settings)}".rstrip()


def _stamp(time: Time, point: str) -> str:
    seconds, milliseconds = divmod((max(time, 0) + MILLISECOND // 2) // MILLISECOND, 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{point}{milliseconds:03}"
