"""Loads formats from other packages, so that a fault in one of them harms nothing else."""

from collections.abc import Callable
from importlib.metadata import entry_points
from typing import TypeVar

from msgspec.structs import replace

from ...core.errors import TurnscribeError
from ..base import Format, Match
from ..errors import FormatError
from ..source import Source

Given = TypeVar("Given")
Result = TypeVar("Result")


def load(group: str, taken: set[str]) -> tuple[list[Format], list[str]]:
    """The formats that loaded, and a sentence about each that did not."""
    formats: dict[str, Format] = {}
    problems = []
    for entry in entry_points(group=group):
        try:
            found = entry.load()
            if not isinstance(found, Format):
                raise TypeError("it is not a Format")
            if found.name in taken or found.name in formats:
                raise ValueError(f"the name {found.name} is taken")
            formats[found.name] = _guarded(found)
        except (Exception, SystemExit) as error:
            problems.append(f"The format plugin {entry.name} is left out: {error}")
    return list(formats.values()), problems


def _guarded(plugin: Format) -> Format:
    def recognise(source: Source) -> Match:
        try:
            return plugin.recognise(source)
        except Exception:
            return Match.NO

    def reporting(work: Callable[[Given], Result]) -> Callable[[Given], Result]:
        def run(given: Given) -> Result:
            try:
                return work(given)
            except TurnscribeError:
                raise
            except Exception as error:
                raise FormatError(f"the format plugin {plugin.name} failed: {error!r}") from error

        return run

    return replace(
        plugin,
        suffixes=(*(suffix.lower() for suffix in plugin.suffixes),) or (f".{plugin.name}",),
        recognise=recognise,
        parse=plugin.parse and reporting(plugin.parse),
        write=plugin.write and reporting(plugin.write),
    )
