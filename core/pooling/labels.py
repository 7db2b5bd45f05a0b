"""Where a file keeps its speaker or language labels."""

from collections.abc import Callable
from typing import NamedTuple

from ..model import Kind, Label, Segment, replace
from ..transcript import Transcript
from .records import Topic

_RATS, _LAYER = "rats.language", "language"


class Field(NamedTuple):
    read: Callable[[Segment], str]
    write: Callable[[Segment, str], Segment]


def _in_layer(label: Label) -> bool:
    return label.layer.casefold() == _LAYER and label.first is None


_SPEAKER = Field(lambda s: s.speaker, lambda s, name: replace(s, speaker=name))
_TEXT = Field(lambda s: s.text.strip(), lambda s, name: replace(s, text=name))
_COLUMN = Field(lambda s: s.extra.get(_RATS, ""), lambda s, name: replace(s, extra={**s.extra, _RATS: name}))
_LABEL = Field(
    lambda s: next((label.value for label in s.labels if _in_layer(label)), ""),
    lambda s, name: replace(s, labels=(*(x for x in s.labels if not _in_layer(x)), Label(_LAYER, name))),
)


def field_of(transcript: Transcript, topic: Topic) -> Field | None:
    """A label file has its labels in place of text, and RTTM has languages in place of speakers."""
    speech = [segment for segment in transcript.segments if segment.kind == Kind.SPEECH]
    fields = [_COLUMN, _LABEL, _SPEAKER] if topic == Topic.LANGUAGE else [_SPEAKER]
    if all(len(segment.text.split()) <= 3 for segment in speech):
        fields.append(_TEXT)
    return next((field for field in fields if any(map(field.read, speech))), None)
