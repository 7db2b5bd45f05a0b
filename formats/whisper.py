"""The JSON of Whisper, WhisperX, whisper-timestamped and whisper.cpp."""

from ..core.model import Channel, Label, Property, Segment, Word
from ..core.time import MILLISECOND, Time
from ..core.transcript import Transcript
from .base import Feature, Format, Match
from .errors import FormatError
from .shared.channels import recording_name
from .shared.records import Record, has_keys, read_records, with_lines
from .shared.word_times import fitted, places
from .source import Source

SPEAKER_LAYER = "word speaker"
# Tokens spell the words a second time, where neither an edit nor a redaction would reach them.
_KNOWN = {
    "id",
    "seek",
    "start",
    "end",
    "offsets",
    "timestamps",
    "text",
    "speaker",
    "words",
    "chars",
    "tokens",
}


def recognise(source: Source) -> Match:
    head = source.head
    if not has_keys(head) or has_keys(head, "recording_id") or has_keys(head, "start_time"):
        return Match.NO
    if head.lstrip().startswith("["):
        return Match.CERTAIN if has_keys(head, "start", "end", "text") else Match.NO
    # The whole text comes first, and can be longer than the head.
    found = has_keys(source.text, "segments") or has_keys(source.text, "transcription")
    return Match.CERTAIN if found else Match.NO


def parse(source: Source) -> Transcript:
    # whisper.cpp always writes UTF-8, but cuts characters in half between tokens.
    text = source.data.decode("utf-8-sig", "replace") if b'"systeminfo"' in source.data[:40] else source.text
    records = list(read_records(text))
    if not records:
        raise FormatError("the file is empty")
    top = records[0]
    key = next((key for key in ("segments", "transcription") if key in top.fields), None)
    if key and len(records) > 1:
        raise FormatError("a second result starts here; give each a file of its own", records[1].line)
    if key:
        records = list(with_lines(text, key, top.children(key)))
    elif "start" not in top.fields:
        raise FormatError("this JSON is not from Whisper, and is not SegLST, CHiME or lhotse", top.line)
    engine = _engine(top, records)
    language = top.text("language") or (
        top.child("result").text("language") if engine == "whisper.cpp" else ""
    )
    return Transcript(
        [_segment(record, engine) for record in records],
        channels=[Channel(0, recording_name(source.stem.removesuffix(".words")))],
        properties=[Property("whisper.language", language)] if language else [],
    )


def _engine(top: Record, records: list[Record]) -> str:
    if "transcription" in top.fields:
        return "whisper.cpp"
    word = next((word.fields for record in records for word in record.children("words")), {})
    if "word_segments" in top.fields or "score" in word:
        return "whisperx"
    return "whisper-timestamped" if "text" in word else "whisper"


def _segment(record: Record, engine: str) -> Segment:
    if engine == "whisper.cpp":
        tokens = record.children("tokens")
        pieces = [token for token in tokens if not token.text("text").startswith("[_")]
    else:
        pieces = record.children("words")
    texts = [piece.text("word" if "word" in piece.fields else "text") for piece in pieces]
    text = " ".join((record.text("text") or " ".join(texts)).split())
    speaker = _speaker(record)
    return Segment(
        *_span(record),
        speaker,
        text,
        words=fitted(text, texts, list(map(_word, pieces))) if pieces else (),
        labels=_other_speakers(text, texts, list(map(_speaker, pieces)), speaker),
        origin=engine,
        draft=engine if text else "",
        extra=record.others("whisper.", _KNOWN),
    )


def _speaker(record: Record) -> str:
    """whisper.cpp writes a question mark when it cannot tell."""
    name = record.text("speaker")
    return "" if name == "?" else name


def _span(record: Record) -> tuple[Time, Time]:
    if "offsets" in record.fields:
        offsets = record.child("offsets")
        return offsets.time("from", MILLISECOND), offsets.time("to", MILLISECOND)
    return record.time("start"), record.time("end")


def _word(piece: Record) -> Word | None:
    if piece.has("offsets") or (piece.has("start") and piece.has("end")):
        return Word("", *_span(piece), piece.score("probability", "score", "confidence", "p"))
    return None


def _other_speakers(text: str, pieces: list[str], names: list[str], speaker: str) -> tuple[Label, ...]:
    """WhisperX can give a word to someone other than the segment's speaker."""
    if set(names) <= {"", speaker}:
        return ()
    pairs = places(text.split(), pieces)
    others = {token: names[piece] for piece, token in pairs if names[piece] not in ("", speaker)}
    return tuple(Label(SPEAKER_LAYER, name, token, token) for token, name in others.items())


FORMAT = Format(
    name="whisper",
    title="Whisper JSON",
    suffixes=(".json",),
    features=frozenset(
        {Feature.TEXT, Feature.SPEAKERS, Feature.SPACES_IN_NAMES, Feature.OVERLAP, Feature.WORD_TIMES}
    ),
    recognise=recognise,
    parse=parse,
)
