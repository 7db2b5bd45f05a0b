"""What an adjudication stores. As properties of the document, it is saved and undone like the rest."""

from collections.abc import Mapping
from enum import StrEnum
from typing import TypeVar

import msgspec
from msgspec import Struct

from ..edit import Edit
from ..errors import EditError
from ..model import Property, Segment, Speaker
from ..time import MILLISECOND, Time
from ..transcript import Transcript

VERSION, DECISION, SETUP = "adjudication.version.", "adjudication.decision.", "adjudication.setup"
MOST_VERSIONS = 7
"""A digit for each, with 8 and 9 left for the other answers."""

Record = TypeVar("Record")


class Version(Struct, frozen=True):
    name: str
    segments: list[Segment]
    """On the document's channels."""
    speakers: list[Speaker] = []


class _StoredVersion(Struct, frozen=True):
    """Its segments are coded one by one, since no other thread can run during one call of the coder."""

    name: str
    segments: list[msgspec.Raw]
    speakers: list[Speaker] = []


class Setup(Struct, frozen=True):
    tolerance: Time = 250 * MILLISECOND
    blind: bool = False
    seed: int = 0
    matches: list[dict[str, str]] = []
    """For each version, the user's corrections to whom its speakers are matched with."""


class Choice(StrEnum):
    VERSION = "version"
    EITHER = "either"
    UNINTELLIGIBLE = "unintelligible"
    TYPED = "typed"


class How(StrEnum):
    HEARD = "one by one"
    BULK = "in bulk"
    VOTE = "by majority vote"


class Decision(Struct, frozen=True, omit_defaults=True):
    choice: Choice
    by: str
    when: str
    version: int = 0
    text: str = ""
    how: How = How.HEARD


def _decoded(text: str | msgspec.Raw, kind: type[Record]) -> Record:
    try:
        return msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError as error:
        raise EditError(f"This transcript's adjudication is damaged: {error}") from error


def _read(transcript: Transcript, prefix: str, kind: type[Record]) -> dict[str, Record]:
    facts = transcript.properties.items()
    return {
        name.removeprefix(prefix): _decoded(fact.value, kind)
        for name, fact in facts
        if name.startswith(prefix)
    }


def versions_in(transcript: Transcript) -> list[Version]:
    return [
        Version(stored.name, [_decoded(raw, Segment) for raw in stored.segments], stored.speakers)
        for _, stored in sorted(_read(transcript, VERSION, _StoredVersion).items())
    ]


def decisions_in(transcript: Transcript) -> dict[str, Decision]:
    return _read(transcript, DECISION, Decision)


def setup_of(transcript: Transcript) -> Setup:
    return _read(transcript, SETUP, Setup).get("", Setup())


def storing(transcript: Transcript, records: Mapping[str, Struct], dropping: tuple[str, ...] = ()) -> Edit:
    """Sets properties by name, and removes the others that begin with one of `dropping`."""
    facts = transcript.properties
    old = [facts[name] for name in records if name in facts]
    old += [fact for name, fact in facts.items() if name.startswith(dropping)] if dropping else []
    return Edit.between(
        old, [Property(name, msgspec.json.encode(new).decode()) for name, new in records.items()]
    )


def beginning(transcript: Transcript, versions: list[Version], setup: Setup) -> Edit:
    """Starts afresh, without the decisions about any earlier versions."""
    if not 2 <= len(versions) <= MOST_VERSIONS:
        raise EditError(f"Comparing takes from 2 to {MOST_VERSIONS} versions.")
    records: dict[str, Struct] = {
        f"{VERSION}{n}": _StoredVersion(
            v.name, [msgspec.Raw(msgspec.json.encode(s)) for s in v.segments], v.speakers
        )
        for n, v in enumerate(versions, 1)
    }
    return storing(transcript, records | {SETUP: setup}, (VERSION, DECISION))
