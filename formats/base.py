"""What a file format declares about itself."""

from collections.abc import Callable, Mapping
from enum import Enum, IntEnum, auto

from msgspec import Struct

from ..core.time import Time
from ..core.transcript import Transcript
from .errors import FormatError as FormatError
from .source import Source as Source
from .tiers import Tier


class Feature(Enum):
    """Something that comes back when a transcript is written in a format and read again."""

    TEXT = auto()
    LINE_BREAKS = auto()
    """Tabs and line breaks inside text."""
    SPEAKERS = auto()
    SPACES_IN_NAMES = auto()
    SPEAKER_DETAILS = auto()
    """Sex, and native or not."""
    CHANNELS = auto()
    RECORDINGS = auto()
    """Several recordings in one file, each by its name."""
    AUDIO_OFFSETS = auto()
    """A channel's offset and clock skew."""
    OVERLAP = auto()
    WORD_TIMES = auto()
    LAYERS = auto()
    SECTIONS = auto()
    TOPICS = auto()
    SU_TYPES = auto()
    COMMENTS = auto()
    KINDS = auto()
    """Segments that are not speech."""
    DRAFTS = auto()
    """Which text is a machine's, and which a person's."""


class Match(IntEnum):
    """How well a file's content fits a format."""

    NO = 0
    POSSIBLE = 1
    """It has the right shape, which other formats may share. The file's suffix decides between them."""
    CERTAIN = 2
    """It carries the format's signature."""


class Format(Struct, frozen=True, kw_only=True, eq=False):
    name: str
    """Short and in lower case, as given to `--to`."""
    title: str
    suffixes: tuple[str, ...]
    """In lower case with the dot, the usual one first."""
    features: frozenset[Feature]
    precision: Time = 1
    """The step to which written times are rounded."""
    partly: Mapping[Feature, Callable[[Transcript], int]] = {}
    """Features that it holds in part, each with a count of what it would lose of a transcript."""
    caveats: Callable[[Transcript], list[str]] = lambda transcript: []
    """Sentences on any other way in which the written file would differ from the transcript."""
    segmented: bool = True
    """False when its rows are not segments, so that their boundaries do not come back."""
    recognise: Callable[[Source], Match] = lambda source: Match.NO
    parse: Callable[[Source], Transcript] | None = None
    """None for a format that is only written."""
    write: Callable[[Transcript], bytes] | None = None
    """None for a format that is only read, or that is a folder."""
    write_folder: Callable[[Transcript], dict[str, bytes]] | None = None
    """The files of a format that is a folder, by name."""
    tiers: Callable[[Source], list[Tier]] | None = None
    """For a format whose tiers the user can choose among, through `Source.roles`."""

    @property
    def writable(self) -> bool:
        return bool(self.write or self.write_folder)

    def read(self, data: bytes, name: str = "") -> Transcript:
        return self.read_source(Source(data, name))

    def read_source(self, source: Source) -> Transcript:
        try:
            if self.parse is None:
                raise FormatError(f"{self.title} can be written but not read")
            return self.parse(source)
        except FormatError as error:
            raise FormatError(error.cause, error.line, error.file or source.name) from None

    def suits(self, name: str) -> bool:
        """Whether a file's name ends in one of the format's suffixes."""
        return name.lower().endswith(self.suffixes)
