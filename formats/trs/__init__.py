"""Transcriber's TRS: one timeline of sections, turns and synchronisation points."""

from ..base import Feature, Format, Match
from ..shared.xml import root_tag
from .read import parse
from .write import write

FORMAT = Format(
    name="trs",
    title="Transcriber TRS",
    suffixes=(".trs",),
    features=frozenset(
        {
            *(Feature.TEXT, Feature.SPEAKERS, Feature.SPACES_IN_NAMES, Feature.SPEAKER_DETAILS),
            *(Feature.OVERLAP, Feature.SECTIONS, Feature.TOPICS, Feature.COMMENTS),
        }
    ),
    recognise=lambda source: Match.CERTAIN if root_tag(source) == "Trans" else Match.NO,
    parse=parse,
    write=write,
)
