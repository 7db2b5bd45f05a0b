"""Doubts and answers. They are kept in the transcript's properties, so they are saved and undone with it."""

import zlib
from enum import StrEnum
from typing import TypeVar

import msgspec
from msgspec import Struct

from ..edit import Edit
from ..errors import EditError
from ..intervals import Span
from ..model import Property
from ..time import Time
from ..transcript import Transcript

PREFIX = "adjudication.pool."
_DOUBTS, _ANSWER = f"{PREFIX}doubts", f"{PREFIX}answer."
Record = TypeVar("Record")


class Topic(StrEnum):
    SPEECH = "speech"
    KEYWORD = "keyword"
    SPEAKER = "speaker"
    LANGUAGE = "language"


class Doubt(Struct, frozen=True):
    topic: Topic
    start: Time
    end: Time
    channels: tuple[int, ...]
    """Several, when a system's output is about the mix."""
    reference: str
    """`speech`, a keyword or a label; empty for none. The same goes for `systems`."""
    systems: str
    against: int
    voters: int

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def key(self) -> str:
        """The same for the same question, whichever systems raise it."""
        claims = zlib.crc32(msgspec.json.encode([self.channels, self.reference, self.systems]))
        return f"{self.topic}.{self.start}.{self.end}.{claims:08x}"

    @property
    def claims(self) -> tuple[str, str]:
        """What the reference and the systems say, in words."""
        nothing = "non-speech" if self.topic == Topic.SPEECH else "not said"
        return self.reference or nothing, self.systems or nothing


class Verdict(StrEnum):
    REFERENCE = "reference"
    SYSTEMS = "systems"
    UNINTELLIGIBLE = "unintelligible"
    NON_SPEECH = "non-speech"
    OTHER = "other"


class Ruling(Struct, frozen=True, omit_defaults=True):
    doubt: Doubt
    verdict: Verdict
    by: str
    when: str
    label: str = ""
    """The right speaker or language, when neither side has it."""


def doubts_in(transcript: Transcript) -> list[Doubt]:
    return _decoded(transcript.value_of(_DOUBTS, "[]"), list[Doubt])


def rulings_in(transcript: Transcript) -> list[Ruling]:
    """The earliest first. Those about an earlier pool stay in force."""
    facts = (fact for name, fact in transcript.properties.items() if name.startswith(_ANSWER))
    return sorted((_decoded(fact.value, Ruling) for fact in facts), key=lambda ruling: ruling.when)


def unanswered(transcript: Transcript) -> list[Doubt]:
    return [doubt for doubt in doubts_in(transcript) if _ANSWER + doubt.key not in transcript.properties]


def pooling(transcript: Transcript, doubts: list[Doubt]) -> Edit:
    return _storing(transcript, _DOUBTS, doubts)


def answering(transcript: Transcript, ruling: Ruling) -> Edit:
    return _storing(transcript, _ANSWER + ruling.doubt.key, ruling)


def _storing(transcript: Transcript, name: str, record: object) -> Edit:
    old = [transcript.properties[name]] if name in transcript.properties else []
    return Edit.between(old, [Property(name, msgspec.json.encode(record).decode())])


def _decoded(text: str, kind: type[Record]) -> Record:
    try:
        return msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError as error:
        raise EditError(f"This transcript's pooled review is damaged: {error}") from error
