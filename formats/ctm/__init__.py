"""NIST's Conversation Time Marked format: one word to a row."""

from ..base import Feature, Format
from ..losses import layers_other_than
from .reader import MARK_LAYER, TYPE_LAYER, parse, recognise
from .writer import caveats, drafts_among_people, unnamed_speakers, write

FORMAT = Format(
    name="ctm",
    title="CTM",
    suffixes=(".ctm",),
    features=frozenset(
        {Feature.TEXT, Feature.WORD_TIMES, Feature.CHANNELS, Feature.RECORDINGS, Feature.OVERLAP}
    ),
    partly={
        Feature.LAYERS: layers_other_than(TYPE_LAYER, MARK_LAYER),
        Feature.SPEAKERS: unnamed_speakers,
        Feature.DRAFTS: drafts_among_people,
    },
    caveats=caveats,
    segmented=False,
    recognise=recognise,
    parse=parse,
    write=write,
)
