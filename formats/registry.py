"""Finds the format for a file's content, a name or a suffix."""

import warnings
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from itertools import chain
from os import PathLike, fspath

from ..core.transcript import Transcript
from .base import Format, Match
from .errors import FormatError, quoted
from .shared.xml import root_tag
from .source import Source
from .tiers import Tier

ENTRY_POINTS = "turnscribe.formats"
# Modules of this package that define FORMAT. Any of them may be imported to recognise a file, so they import
# slow libraries inside the functions that need them. Of two with one suffix, the earlier is written.
BUILT_IN = (
    "scribe",
    "tdf",
    "eaf",
    "textgrid",
    "trs",
    "nxt",
    "kwlist",
    "kwslist",
    "vtt",
    "srt",
    "whisper",
    "seglst",
    "chime",
    "lhotse",
    "kaldi",
    "rttm",
    "webtrans",
    "rats",
    "opensat_reference",
    "opensat_output",
    "stm",
    "ctm",
    "uem",
    "safet",
    "lab",
    "readable_text",
    "audacity",
    "readable_html",
)


def read(data: bytes, name: str) -> tuple[Format, Transcript]:
    """`name` is used in messages, to break a tie between formats, and as the default recording name."""
    source = Source(data, name)
    found = recognise(source)
    return found, found.read_source(source)


def recognise(source: Source) -> Format:
    if (usual := _called(source.name.rpartition(".")[2])) and usual.recognise(source):
        return usual
    possible: list[Format] = []
    for candidate in _formats():
        match = candidate.recognise(source)
        if match == Match.CERTAIN:
            return candidate
        if match == Match.POSSIBLE:
            possible.append(candidate)
    suited = [candidate for candidate in possible if candidate.suits(source.name)] or possible
    if len(suited) == 1:
        return suited[0]
    if suited:
        choices = " or ".join(f"{candidate.title} ({candidate.suffixes[0]})" for candidate in suited)
        raise FormatError(f"this could be {choices}; give it the suffix of its format", file=source.name)
    # Nothing fits. The reader that the suffix points to can best say what is wrong.
    suggested = next((each for each in _formats() if each.parse and each.suits(source.name)), None)
    # An empty RTTM says that nobody spoke. An empty .txt could have been meant as anything.
    if suggested and (source.data.strip() or ".txt" not in suggested.suffixes):
        return suggested
    if root_tag(source) == "ecf":
        cause = "this is a NIST ECF, which lists the audio to search; open the kwslist of hits"
        raise FormatError(cause, file=source.name)
    cause = (
        "this is not a transcript in a format that Turnscribe reads"
        if source.data.strip()
        else "the file is empty"
    )
    raise FormatError(cause, file=source.name)


def tiers(source: Source) -> list[Tier]:
    """Empty for a format that has none."""
    found = recognise(source)
    try:
        return found.tiers(source) if found.tiers else []
    except FormatError as error:
        raise FormatError(error.cause, error.line, source.name) from None


def _called(name: str) -> Format | None:
    """Most files end in their format's name. Trying that one first saves importing all the others."""
    return import_module(f".{name.lower()}", __package__).FORMAT if name.lower() in BUILT_IN else None


def named(name: str) -> Format:
    if (usual := _called(name)) and usual.name == name.lower():
        return usual
    for candidate in _formats():
        if candidate.name == name.lower():
            return candidate
    names = ", ".join(candidate.name for candidate in _formats())
    raise FormatError(f"there is no format called {quoted(name)}; the formats are {names}")


def for_suffix(path: str | PathLike[str]) -> Format | None:
    """The format that a file of this name is written in, or None when no format has its suffix."""
    return next((candidate for candidate in _formats() if candidate.suits(fspath(path))), None)


def for_output(path: str | PathLike[str], name: str | None = None) -> Format:
    """The named format, or else the one that the path's suffix stands for."""
    plain = fspath(path).removesuffix(".gz")
    likely = chain(filter(None, [_called(plain.rpartition(".")[2])]), _formats())
    suited = (candidate for candidate in likely if candidate.writable and candidate.suits(plain))
    found = named(name) if name else next(suited, None) or for_suffix(path)
    if found is None:
        names = ", ".join(known.name for known in _formats() if known.writable)
        raise FormatError(f"the suffix names no format; add --to and one of {names}", file=fspath(path))
    if not found.writable:
        raise FormatError(f"{found.title} can be read but not written", file=fspath(path))
    return found


def all_formats() -> list[Format]:
    return list(_formats())


def _formats() -> Iterator[Format]:
    """Lazy, because looking for entry points takes longer than converting a small file."""
    yield from _built_in()
    yield from _third_party()


def _built_in() -> Iterator[Format]:
    return (import_module(f".{module}", __package__).FORMAT for module in BUILT_IN)


@cache
def _third_party() -> list[Format]:
    from .shared.third_party import load

    formats, problems = load(ENTRY_POINTS, taken={candidate.name for candidate in _built_in()})
    for problem in problems:
        warnings.warn(problem, stacklevel=1)
    return formats
