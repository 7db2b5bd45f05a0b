"""Everything that an engine needs. docs/plugins.md is its manual."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated as Annotated
from typing import Any, NamedTuple

from msgspec import Meta as Meta
from msgspec import Struct

from ..audio.cores import thread_count as thread_count
from ..audio.files import is_audio as is_audio
from ..audio.levels import FRAME as FRAME
from ..audio.levels import Levels as Levels
from ..audio.levels import read_levels as read_levels
from ..audio.levels import runs as runs
from ..audio.pauses import best_pause as best_pause
from ..audio.recording import Recording as Recording
from ..audio.recording import Source as Source
from ..core import intervals as intervals
from ..core import names as names
from ..core import projection as projection
from ..core import word_timing as word_timing
from ..core.checks.characters import is_letter as is_letter
from ..core.checks.characters import is_unspaced as is_unspaced
from ..core.drafts import DOUBTFUL as DOUBTFUL
from ..core.drafts import filling as filling
from ..core.drafts import is_raw as is_raw
from ..core.drafts import wants_draft as wants_draft
from ..core.errors import TurnscribeError as TurnscribeError
from ..core.intervals import Span as Span
from ..core.markup import tokenize as tokenize
from ..core.model import Channel as Channel
from ..core.model import Kind as Kind
from ..core.model import Label as Label
from ..core.model import Segment as Segment
from ..core.model import Speaker as Speaker
from ..core.model import Word as Word
from ..core.model import replace as replace
from ..core.profile import Meaning as Meaning
from ..core.profile import Profile as Profile
from ..core.progress import Progress as Progress
from ..core.proposal import SUGGESTED as SUGGESTED
from ..core.proposal import Alignment as Alignment
from ..core.proposal import Curve as Curve
from ..core.proposal import Finding as Finding
from ..core.proposal import Plot as Plot
from ..core.proposal import Result as Result
from ..core.proposal import is_untouched as is_untouched
from ..core.redaction import Redaction, redact
from ..core.scoring_text import scoring_words as scoring_words
from ..core.time import SECOND as SECOND
from ..core.time import Time as Time
from ..core.time import clock as clock
from ..core.time import from_seconds as from_seconds
from ..core.transcript import Transcript as Transcript
from ..formats.button_log import read_button_log as read_button_log
from . import hub as hub
from .extras import install_advice as install_advice
from .hub import ModelUnavailable as ModelUnavailable


class Parameters(Struct, kw_only=True, forbid_unknown_fields=True):
    """Subclass this. Each field needs a default, and is a bool, int, float, str or Literal of strings.

    Describe one with `Annotated[float, Meta(title=…, description=…, ge=…, extra_json_schema={"unit": "s"})]`.
    One whose `extra_json_schema` has `"hidden": True` is for programs: it has any type, and nobody is asked.
    """


class Job(NamedTuple):
    transcript: Transcript
    """A copy, as it was when the engine was started."""
    recording: Recording
    profile: Profile
    models: Path
    """A folder of the user's for downloads, which is kept between runs."""
    progress: Progress
    """Call it every few seconds at least. An engine that stays silent is taken to hang."""
    say: Callable[[str], object] = lambda text: None
    """Tells the user what is taking the time, such as a download. An empty text takes that back."""
    background: bool = False
    """Whether someone is typing and listening meanwhile, and needs a core left free."""

    @property
    def redaction(self) -> Redaction:
        """Its `transcript` is without the redacted words."""
        return redact(self.transcript, [tag for tag in self.profile.tags if tag.meaning == Meaning.REDACTION])

    @property
    def silenced(self) -> list[Span]:
        """When redacted words are said. Audio that an engine writes must be silent there."""
        return self.redaction.silenced


class Engine(NamedTuple):
    title: str
    summary: str
    parameters: type[Parameters]
    run: Callable[[Job, Any], Result]
    command: str = ""
    """A command of the window that takes the place of its dialog, if its result is not new segments."""
