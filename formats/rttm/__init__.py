"""NIST's Rich Transcription Time Marked format: speaker turns, words and other events."""

from ..base import Feature, Format
from ..losses import kinds_other_than, layers_other_than
from .reader import parse, recognise
from .rows import KINDS, SUBTYPE_LAYER
from .writer import caveats, untimed_segments, write

FORMAT = Format(
    name="rttm",
    title="RTTM",
    suffixes=(".rttm",),
    features=frozenset({Feature.SPEAKERS, Feature.CHANNELS, Feature.RECORDINGS, Feature.OVERLAP}),
    partly={
        Feature.TEXT: untimed_segments,
        Feature.WORD_TIMES: lambda t: sum(len(s.words) for s in t.segments if s.kind != KINDS["SPEAKER"]),
        Feature.LAYERS: layers_other_than(SUBTYPE_LAYER),
        Feature.SPEAKER_DETAILS: lambda t: sum(s.native is not None for s in t.speakers.values()),
        Feature.KINDS: kinds_other_than(*KINDS.values()),
    },
    caveats=caveats,
    recognise=recognise,
    parse=parse,
    write=write,
)
