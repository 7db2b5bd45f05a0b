"""XTrans's tab-delimited format."""

from ...core.drafts import is_draft
from ..base import Feature, Format
from ..losses import caveat
from .reader import parse, recognise
from .writer import write

FORMAT = Format(
    name="tdf",
    title="XTrans TDF",
    suffixes=(".tdf",),
    features=frozenset(
        {
            Feature.TEXT,
            Feature.SPEAKERS,
            Feature.SPACES_IN_NAMES,
            Feature.SPEAKER_DETAILS,
            Feature.CHANNELS,
            Feature.RECORDINGS,
            Feature.OVERLAP,
            Feature.SECTIONS,
            Feature.SU_TYPES,
            Feature.KINDS,
            Feature.DRAFTS,
        }
    ),
    caveats=lambda transcript: caveat(
        "Other programs do not show the mark on {} that no person has accepted.",
        sum(map(is_draft, transcript.segments)),
        "machine draft",
    ),
    recognise=recognise,
    parse=parse,
    write=write,
)
