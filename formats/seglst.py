"""SegLST, the segment list of MeetEval and of CHiME-7 and later. `chime` builds on it."""

import re
from collections.abc import Callable
from typing import Any

from ..core.model import Segment, replace
from ..core.time import Time, to_seconds
from ..core.transcript import Transcript
from .base import Feature, Format, Match
from .errors import FormatError
from .shared.channels import channel_table
from .shared.delivery import recording_names, speech
from .shared.records import Record, has_keys, kept_fields, read_records, write_array
from .source import Source

CLOCK_TIMES = re.compile(r'"start_time"\s*+:\s*+(?:\{|"\d++:)')
_PREFIX, _SPELLING = "seglst.", "seglst.file"
_TIMES = ("start_time", "end_time")


def is_segment_list(source: Source) -> bool:
    head = source.head
    return has_keys(head, "start_time") or has_keys(head, "session_id", "words")


def recognise(source: Source) -> Match:
    if "".join(source.head[:100].split()) == "[]":
        return Match.CERTAIN
    return Match.CERTAIN if is_segment_list(source) and not CLOCK_TIMES.search(source.head) else Match.NO


def parse(source: Source) -> Transcript:
    segments, sessions = [], []
    for record in read_records(source.text):
        segments.append(_segment(record))
        sessions.append(record.text("session_id"))
    indexes = [segment.channel for segment in segments]
    channels, ids = channel_table(sessions, indexes, source.stem, _SPELLING)
    placed = (replace(segment, channel=at) for segment, at in zip(segments, ids, strict=True))
    return Transcript(placed, channels=channels)


def _segment(record: Record) -> Segment:
    fields = record.fields
    start, end = (
        record.child(key).time("original") if isinstance(fields.get(key), dict) else record.time(key)
        for key in _TIMES
    )
    if "words" not in fields and "text" in fields:
        raise FormatError('the text of a segment belongs under "words", not "text"', record.line)
    # A channel may also be a device's name, which is only kept.
    numbered = str(fields.get("channel")).isdecimal()
    known = {"session_id", "speaker", "words", "channel" if numbered else "words"}
    known.update(key for key in _TIMES if not isinstance(fields[key], dict))
    channel = record.count("channel") if numbered else 0
    extra = record.others(_PREFIX, known)
    return Segment(start, end, record.text("speaker"), record.text("words"), channel, extra=extra)


def write(transcript: Transcript) -> bytes:
    return write_list(transcript, lambda time, kept: to_seconds(time))


def write_list(transcript: Transcript, spell: Callable[[Time, Any], Any]) -> bytes:
    """`spell` is given a time, and the times by device that the file had in its place, if any."""
    sessions = recording_names(transcript, "seglst")
    numbered = any(channel.index for channel in transcript.channels.values())

    def entry(segment: Segment) -> dict[str, Any]:
        kept = kept_fields(segment.extra, _PREFIX)
        fields = {
            "session_id": sessions[segment.channel],
            "speaker": segment.speaker,
            "start_time": spell(segment.start, kept.get("start_time")),
            "end_time": spell(segment.end, kept.get("end_time")),
            "words": segment.text,
        }
        if numbered:
            fields["channel"] = transcript.channels[segment.channel].index
        return fields | {key: value for key, value in kept.items() if key not in fields}

    return write_array(map(entry, speech(transcript)))


FORMAT = Format(
    name="seglst",
    title="SegLST",
    suffixes=(".json", ".seglst"),
    features=frozenset(
        {
            *(Feature.TEXT, Feature.LINE_BREAKS, Feature.SPEAKERS, Feature.SPACES_IN_NAMES),
            *(Feature.CHANNELS, Feature.RECORDINGS, Feature.OVERLAP),
        }
    ),
    recognise=recognise,
    parse=parse,
    write=write,
)
