"""Praat's TextGrid, in its long, short and chronological text layouts."""

from ...core.model import Channel
from ...core.transcript import Transcript
from ..base import Format, Match
from ..shared.estimates import estimated_words
from ..source import Source
from ..tiered.reading import read_segments
from ..tiered.roles import listed
from ..tiered.writing import FEATURES
from .reader import BINARY, SIGNATURE, read_tiers
from .writer import write


def recognise(source: Source) -> Match:
    return Match.CERTAIN if source.data.startswith(BINARY) or SIGNATURE.match(source.head) else Match.NO


def parse(source: Source) -> Transcript:
    return Transcript(read_segments(read_tiers(source), source.roles), channels=[Channel(0, source.stem)])


FORMAT = Format(
    name="textgrid",
    title="Praat TextGrid",
    suffixes=(".textgrid",),
    features=FEATURES,
    recognise=recognise,
    parse=parse,
    write=write,
    caveats=estimated_words,
    tiers=lambda source: listed(read_tiers(source)),
)
