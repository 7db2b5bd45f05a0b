"""XTrans's tab-delimited format."""

from ..base import Feature, Format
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
        }
    ),
    recognise=recognise,
    parse=parse,
    write=write,
)
