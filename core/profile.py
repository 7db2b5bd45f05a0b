"""A project's transcription conventions, as read from a profile file."""

from enum import StrEnum
from typing import Annotated, Literal

from msgspec import Meta, Struct

Positive = Annotated[float, Meta(gt=0)]
Short = Annotated[str, Meta(max_length=80)]


class Meaning(StrEnum):
    """What a tag says. The same symbol means different things in different projects."""

    UNCERTAIN = "uncertain"
    FILLED_PAUSE = "filled pause"
    PARTIAL = "partial word"
    RESTART = "restart"
    NOISE = "noise"
    BACKGROUND = "background"
    EXTREME_BACKGROUND = "extreme background"
    NAME = "name"
    ACRONYM = "acronym"
    LETTERS = "letters"
    MISPRONOUNCED = "mispronounced"
    FOREIGN = "foreign"
    REDACTION = "redaction"
    OTHER = "other"


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Tag(_Table, frozen=True):
    name: Short
    meaning: Meaning = Meaning.OTHER
    alone: tuple[Short, ...] = ()
    """Spellings that stand by themselves. The first is the one that the tag's key writes."""
    open: Short = ""
    """With `close`, goes round words. `…` stands for a value, such as a language."""
    close: Short = ""
    prefix: Short = ""
    suffix: Short = ""
    keys: tuple[Short, ...] = ()

    def __post_init__(self) -> None:
        if bool(self.open) != bool(self.close):
            raise ValueError(f"the tag {self.name!r} needs both open and close")
        if not (self.alone or self.open or self.prefix or self.suffix) or not all(map(str.strip, self.alone)):
            raise ValueError(
                f"the tag {self.name!r} needs a spelling: alone, open and close, prefix or suffix"
            )

    @property
    def example(self) -> str:
        if self.open:
            return f"{self.open}words{self.close}"
        return f"{self.prefix}word{self.suffix}" if self.prefix or self.suffix else self.alone[0]


class ReviewPass(_Table, frozen=True):
    """A pass that follows segmenting and transcribing."""

    name: Short
    other_person: bool = False
    """Whether it must be made by someone other than the segment's transcriber."""
    everyone: bool = False
    """Whether all microphones are heard, for context, or only the segment's own."""


class Layer(_Table, frozen=True):
    name: Short
    values: tuple[Short, ...] = ()


class Profile(_Table, frozen=True, cache_hash=True):
    title: Short
    tags: Annotated[tuple[Tag, ...], Meta(max_length=500)] = ()
    passes: tuple[ReviewPass, ...] = ()
    lock_automatic_boundaries: bool = False
    background: Literal["tags", "segments"] = "segments"
    punctuation: str = ".,?"
    word_characters: str = "'-"
    """Allowed within a word, besides letters."""
    digits: bool = False
    expand_contractions: bool = False
    longest_segment: Positive = 8.0
    """Seconds."""
    words_per_second: Positive = 7.0
    dictionary: Short = "en_US"
    su_types: tuple[Short, ...] = ("statement", "question", "incomplete", "backchannel")
    section_types: tuple[Short, ...] = ("report", "conversation", "filler", "nontrans")
    layers: tuple[Layer, ...] = ()

    def tag_for(self, meaning: Meaning) -> Tag | None:
        return next((tag for tag in self.tags if tag.meaning == meaning), None)
