"""ELAN's annotation format."""

from ...core.time import MILLISECOND
from ...core.transcript import Transcript
from ..base import Format, Match
from ..shared.estimates import estimated_words
from ..shared.xml import root_tag
from ..source import Source
from ..tiered.reading import read_segments
from ..tiered.roles import listed
from ..tiered.writing import FEATURES
from .header import read_channels, read_properties
from .reader import ROOT, read_document, read_tiers
from .writer import write


def parse(source: Source) -> Transcript:
    root = read_document(source)
    origin, channels = read_channels(root, source.stem)
    segments = read_segments(read_tiers(root, origin), source.roles)
    properties = list(read_properties(root))
    # Freeing a large tree in one piece would stop every thread, the window's too.
    for part in root:
        part.clear()
    return Transcript(segments, channels=channels, properties=properties)


FORMAT = Format(
    name="eaf",
    title="ELAN EAF",
    suffixes=(".eaf",),
    features=FEATURES,
    precision=MILLISECOND,
    recognise=lambda source: Match.CERTAIN if root_tag(source) == ROOT else Match.NO,
    parse=parse,
    write=write,
    caveats=estimated_words,
    tiers=lambda source: listed(read_tiers(read_document(source))),
)
