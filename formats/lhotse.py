"""lhotse supervisions, alone or inside cuts: JSON Lines or an array, plain or gzipped."""

import glob
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..core.model import Channel, Segment, Speaker, Word, replace
from ..core.time import Time, to_seconds
from ..core.transcript import Transcript
from .base import Feature, Format, Match
from .errors import FormatError
from .shared.channels import channel_table, file_name
from .shared.delivery import recording_names, speech
from .shared.pipelines import audio_in
from .shared.records import Record, encode, has_keys, kept_fields, read_records
from .shared.word_times import fitted
from .source import MAX_BYTES, Source
from .table import join_lines

_GZIP = b"\x1f\x8b"
_PREFIX, _SPELLING, _GENDER = "lhotse.", "lhotse.file", "lhotse.gender"
_KNOWN = {"recording_id", "start", "duration", "text", "speaker", "gender", "channel", "alignment"}
_SEXES = {"f": "female", "female": "female", "m": "male", "male": "male", "child": "child"}
_ITEM = ("symbol", "start", "duration", "score")
Audio = dict[tuple[str, int], tuple[str, int]]
"""File and track by recording and channel."""


def recognise(source: Source) -> Match:
    head = source.head
    if source.data.startswith(_GZIP):
        with suppress(FormatError):
            head = _unzipped(source.data, 65_536).decode("utf-8-sig", "replace")
    found = has_keys(head, "recording_id") or has_keys(head, "sources", "sampling_rate")
    return Match.CERTAIN if found else Match.NO


def _unzipped(data: bytes, size: int) -> bytes:
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(size)
    except (OSError, EOFError, zlib.error):
        raise FormatError("the gzip file is damaged or cut short") from None


def _records(source: Source) -> Iterator[Record]:
    if source.data.startswith(_GZIP):
        # One byte past the limit is enough for Source to refuse it.
        source = Source(_unzipped(source.data, MAX_BYTES + 1), source.name)
    return read_records(source.text)


def parse(source: Source) -> Transcript:
    audio = _audio_beside(source)
    segments: list[Segment] = []
    recordings: list[str] = []
    speakers: dict[str, Speaker] = {}
    for entry in _records(source):
        for record, offset in _supervisions(entry, audio):
            segments.append(segment := _segment(record, offset))
            recordings.append(record.text("recording_id"))
            if segment.speaker and (gender := record.text("gender")) and segment.speaker not in speakers:
                sex = _SEXES.get(gender.lower(), "")
                speakers[segment.speaker] = Speaker(segment.speaker, sex=sex, extra={_GENDER: gender})
    channels, ids = channel_table(recordings, [s.channel for s in segments], source.stem, _SPELLING)
    placed = (replace(segment, channel=at) for segment, at in zip(segments, ids, strict=True))
    return Transcript(placed, speakers.values(), [_with_audio(channel, audio) for channel in channels])


def _supervisions(entry: Record, audio: Audio) -> list[tuple[Record, Time]]:
    """Each with the time that its start counts from. A cut's recording is added to `audio`."""
    if "sources" in entry.fields:
        raise FormatError("this manifest lists recordings; open the supervisions beside it", entry.line)
    if "tracks" in entry.fields:
        raise FormatError("a mixed cut has no single recording; open its supervisions", entry.line)
    if "supervisions" not in entry.fields:
        return [(entry, 0)]
    audio.update(_audio(entry.child("recording")))
    return [(record, entry.time("start")) for record in entry.children("supervisions")]


def _segment(record: Record, offset: Time) -> Segment:
    start, text = offset + record.time("start"), record.text("text")
    extra = record.others(_PREFIX, _KNOWN)
    channel = record.fields.get("channel")
    if isinstance(channel, list):
        extra[_PREFIX + "channel"] = encode(channel)
        channel = next(iter(channel), 0)
    alignment = record.child("alignment")
    if others := {key: items for key, items in alignment.fields.items() if key != "word"}:
        extra[_PREFIX + "alignment"] = encode(others)
    words = _words(alignment)
    return Segment(
        start,
        start + record.time("duration"),
        record.text("speaker"),
        text,
        Record({"channel": channel}, record.line).count("channel"),
        words=fitted(text, [word.text for word in words], words) if words else (),
        extra=extra,
    )


def _words(alignment: Record) -> list[Word]:
    """lhotse has written alignment items both as lists and as objects."""
    items = alignment.fields.get("word")
    if isinstance(items, list):
        items = [dict(zip(_ITEM, item, strict=False)) if isinstance(item, list) else item for item in items]
    return [
        Word(
            item.text("symbol"),
            start := item.time("start"),
            start + item.time("duration"),
            item.score("score"),
        )
        for item in Record({"word": items}, alignment.line).children("word")
    ]


def _audio_beside(source: Source) -> Audio:
    audio: Audio = {}
    name = file_name(source.name)
    # Audio is only a hint, so a damaged neighbour must not keep the transcript from opening.
    with suppress(FormatError, OSError):
        if "supervisions" in name:
            for neighbour in source.neighbours(glob.escape(name.replace("supervisions", "recordings"))):
                for recording in _records(neighbour):
                    audio.update(_audio(recording))
    return audio


def _audio(recording: Record) -> Audio:
    audio: Audio = {}
    # Transforms change the speed, and URLs are never fetched.
    for source in [] if recording.has("transforms") else recording.children("sources"):
        kind, channels = source.text("type"), source.fields.get("channels")
        if kind in ("file", "command") and isinstance(channels, list):
            path, first = audio_in(source.text("source")) if kind == "command" else (source.text("source"), 0)
            for track, channel in enumerate(channels, first):
                if path and isinstance(channel, int):
                    audio[recording.text("id"), channel] = path, track
    return audio


def _with_audio(channel: Channel, audio: Audio) -> Channel:
    path, track = audio.get((channel.extra.get(_SPELLING, ""), channel.index), (channel.path, channel.track))
    return replace(channel, path=path, track=track)


def write(transcript: Transcript) -> bytes:
    return join_lines(map(encode, _entries(transcript)))


def _entries(transcript: Transcript) -> Iterator[dict[str, Any]]:
    recordings = recording_names(transcript, "lhotse")
    genders = {name: _gender(speaker) for name, speaker in transcript.speakers.items()}
    ids: set[str] = set()
    for number, segment in enumerate(speech(transcript)):
        kept = kept_fields(segment.extra, _PREFIX)
        name = str(kept.pop("id", f"{recordings[segment.channel]}-{number:06}"))
        # Both halves of a split segment have its id.
        while name in ids:
            name += f"-{number}"
        ids.add(name)
        index, listed = transcript.channels[segment.channel].index, kept.pop("channel", None)
        alignment = kept.pop("alignment", None)
        alignment = alignment if isinstance(alignment, dict) else {}
        if segment.words:
            alignment["word"] = [
                [word.text, to_seconds(word.start), to_seconds(word.end - word.start), word.confidence]
                for word in segment.words
            ]
        optional = {
            "text": segment.text,
            "speaker": segment.speaker,
            "gender": genders.get(segment.speaker),
            "alignment": alignment,
        }
        yield {
            "id": name,
            "recording_id": recordings[segment.channel],
            "start": to_seconds(segment.start),
            "duration": to_seconds(segment.end - segment.start),
            "channel": listed if isinstance(listed, list) and listed[:1] == [index] else index,
            **{key: value for key, value in optional.items() if value},
            **kept,
        }


def _gender(speaker: Speaker) -> str:
    spelt = speaker.extra.get(_GENDER, "")
    return spelt if _SEXES.get(spelt.lower(), "") == speaker.sex else speaker.sex


FORMAT = Format(
    name="lhotse",
    title="lhotse supervisions",
    suffixes=(".jsonl",),
    features=frozenset(
        {
            *(Feature.TEXT, Feature.LINE_BREAKS, Feature.SPEAKERS, Feature.SPACES_IN_NAMES),
            *(Feature.CHANNELS, Feature.RECORDINGS, Feature.OVERLAP, Feature.WORD_TIMES),
        }
    ),
    recognise=recognise,
    parse=parse,
    write=write,
)
