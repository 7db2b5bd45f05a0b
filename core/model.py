"""The immutable values that a transcript is made of. Change one with `replace`.

`extra` holds what a file format brought and Turnscribe does not interpret, under keys such as
`tdf.turn`, so that it can be written back. It is never changed in place.
"""

import itertools
import random
from enum import StrEnum

from msgspec import Struct, field
from msgspec.structs import replace as replace

from .intervals import Span
from .time import Time

# A random first id lets separate processes make segments for one transcript without agreeing first.
new_id = itertools.count(random.SystemRandom().getrandbits(44)).__next__


class Kind(StrEnum):
    SPEECH = "speech"
    SPEAKER_NOISE = "speaker noise"
    BACKGROUND_SPEECH = "background speech"
    BACKGROUND_NOISE = "background noise"
    NON_SPEECH = "non-speech"
    NOT_TRANSMITTED = "not transmitted"
    UNSCORED = "unscored"


class Value(Struct, frozen=True, omit_defaults=True, gc=False, forbid_unknown_fields=True):
    """Values hold no cycles, so the garbage collector need not walk them while audio plays."""


class Word(Value, frozen=True, array_like=True):
    """When one word of a segment's text was said."""

    text: str
    start: Time
    end: Time
    confidence: float | None = None


class Label(Value, frozen=True):
    """A value in a named layer, on words `first` to `last` of `text.split()`, or on the whole segment."""

    layer: str
    value: str
    first: int | None = None
    last: int | None = None


class Pass(Value, frozen=True, array_like=True):
    """A pass that a segment has been through, and who made it."""

    name: str
    by: str


class Segment(Value, frozen=True, tag="segment"):
    start: Time
    end: Time
    speaker: str = ""
    """A speaker's name; empty when nobody is named."""
    text: str = ""
    channel: int = 0
    """A `Channel.id`."""
    kind: Kind = Kind.SPEECH
    words: tuple[Word, ...] = ()
    """Times for some or all words of the text, in the text's order."""
    labels: tuple[Label, ...] = ()
    su_type: str = ""
    comment: str = ""
    origin: str = ""
    """The engine that made the segment; empty when a person did."""
    extra: dict[str, str] = {}
    id: int = field(default_factory=new_id)
    # Readers pass the fields above by position, for speed, so new ones go here.
    passes: tuple[Pass, ...] = ()
    draft: str = ""
    """The machine that wrote the text, until a person accepts it. With no text: a draft was thrown away."""

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def lane(self) -> "Lane":
        return self.speaker, self.kind

    @property
    def transcribed(self) -> bool:
        """Whether it has text that a person wrote or accepted."""
        return not self.draft and bool(self.text.strip())


Lane = tuple[str, Kind]
"""One speaker's segments of one kind: a virtual speaker channel."""


class Speaker(Value, frozen=True, tag="speaker"):
    name: str
    number: int = 0
    """From 1: the speaker's key and colour. A transcript numbers speakers that come with 0."""
    sex: str = ""
    """`female`, `male`, `child`, or empty when not known."""
    native: bool | None = None
    channel: int | None = None
    """The `Channel.id` of the speaker's home microphone."""
    extra: dict[str, str] = {}


class Channel(Value, frozen=True, tag="channel"):
    """One microphone: what transcript files call it, and where its sound is."""

    id: int
    recording: str = ""
    """The recording's name in transcript files, with no folder or audio extension."""
    index: int = 0
    """Which channel of that recording, from 0."""
    path: str = ""
    """The audio file: absolute once found, otherwise as the transcript names it, or empty."""
    track: int = 0
    """Which channel of the audio file, from 0."""
    name: str = ""
    offset: Time = 0
    """Time in the audio file = offset + transcript time * (1 + skew_ppm / 1e6)."""
    skew_ppm: float = 0.0
    gain: float = 0.0
    """Playback gain in decibels."""
    hidden: bool = False
    extra: dict[str, str] = {}


class Section(Value, frozen=True, tag="section"):
    """Runs from `start` to the next section, or to the end."""

    start: Time
    kind: str = ""
    topic: str = ""


class Property(Value, frozen=True, tag="property"):
    """A fact about the whole transcript. Formats keep theirs under names such as `tdf.meta`."""

    name: str
    value: str


Item = Segment | Speaker | Channel | Section | Property
