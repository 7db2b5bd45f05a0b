"""CHiME-5 and CHiME-6 transcripts: segment lists with times such as `1:02:03.45`, in CHiME-5 by device."""

from contextlib import suppress
from typing import Any

from ..core.time import MILLISECOND, Time, clock, parse_clock
from ..core.transcript import Transcript
from . import seglst
from .base import Format, Match
from .source import Source


def recognise(source: Source) -> Match:
    found = seglst.is_segment_list(source) and seglst.CLOCK_TIMES.search(source.head)
    return Match.CERTAIN if found else Match.NO


def write(transcript: Transcript) -> bytes:
    return seglst.write_list(transcript, _spell)


def _spell(time: Time, by_device: Any) -> Any:
    # Each device's time holds only while the edge has not been moved.
    with suppress(TypeError, KeyError, ValueError):
        if parse_clock(str(by_device["original"])) == time:
            return by_device
    return clock(max(time, 0), decimals=2, hours=True)


FORMAT = Format(
    name="chime",
    title="CHiME JSON",
    suffixes=(".json",),
    features=seglst.FORMAT.features,
    precision=10 * MILLISECOND,
    recognise=recognise,
    parse=seglst.parse,
    write=write,
)
