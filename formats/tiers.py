"""What becomes of each tier of an ELAN or Praat file."""

from enum import StrEnum
from typing import NamedTuple


class Role(StrEnum):
    SEGMENTS = "a speaker's segments"
    TEXT = "the text of its parent's segments"
    WORDS = "word times"
    LAYER = "a layer"
    SKIP = "left out"


class Tier(NamedTuple):
    name: str
    """Unique in the file."""
    count: int
    """Annotations that have text."""
    example: str
    role: Role
    """What happens by default."""
    roles: tuple[Role, ...]
    """What the user may choose from."""
