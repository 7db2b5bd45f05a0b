"""Writes RTTM that NIST's validator and pyannote both accept."""

import re
from collections.abc import Iterator

from ...core.model import Channel, Kind, Segment, Word, replace
from ...core.text import timed_words
from ...core.transcript import Transcript
from ..losses import caveat
from ..shared.headless import kept_comments
from ..shared.names import as_token, places, speaker_names
from ..shared.numbers import spell_confidence, spell_time
from ..table import join_lines
from .rows import AS_READ, FIELDS, KINDS, NA, NO_TURN, ROWS, SEXES, SUBTYPE_LAYER, escaped

_TYPES = {kind: name for name, kind in KINDS.items()}
_USUAL_SUBTYPES = {Kind.SPEAKER_NOISE: "other", Kind.BACKGROUND_NOISE: "noise"}
_SEXES = {sex: name for name, sex in SEXES.items()}
# The validator uses each speaker's name as a regular expression, which must match the name itself.
_PATTERN_SIGNS = re.compile(r"[()\[\]{}*+?|^$\\]")


def write(transcript: Transcript) -> bytes:
    names = speaker_names(transcript, _spelled)
    by_channel: dict[int, list[Segment]] = {}
    for segment in transcript.segments:
        if segment.kind in _TYPES:
            by_channel.setdefault(segment.channel, []).append(segment)
    lines = []
    for number, place in sorted(places(transcript, "rttm").items(), key=lambda item: item[1]):
        segments, field = by_channel.get(number, []), " ".join(place)
        rows = [
            *_speaker_rows(transcript, transcript.channels[number], segments, names),
            *_rows(segments, names),
        ]
        lines += [row.replace(" ", f" {field} ", 1) for row in rows]
    # pyannote fails on a comment that has several fields.
    return join_lines(lines + [line.replace(" ", "\xa0") for line in kept_comments("rttm", transcript)])


def untimed_segments(transcript: Transcript) -> int:
    return sum(len(s.text.split()) > len(_lexemes(s)) for s in transcript.segments if s.text)


def caveats(transcript: Transcript) -> list[str]:
    worded = (segment for segment in transcript.segments if segment.words)
    moved = sum(len(_lexemes(s).items() - timed_words(s).items()) for s in worded)
    renamed = sum(_spelled(name) != "_".join(name.split()) for name in transcript.speakers)
    return [
        *caveat("RTTM trims the times of {} that overlap another or their segment's edge.", moved, "word"),
        *caveat("RTTM has _ in place of brackets and other signs in the names of {}.", renamed, "speaker"),
    ]


def _spelled(name: str) -> str:
    return as_token(_PATTERN_SIGNS.sub("_", name))


def _speaker_rows(
    transcript: Transcript, channel: Channel, segments: list[Segment], names: dict[str, str]
) -> Iterator[str]:
    """Rows here and below lack the file and channel fields."""
    speaking = dict.fromkeys(segment.speaker for segment in segments if segment.kind != Kind.UNSCORED)
    for name in speaking:
        speaker = transcript.speakers.get(name)
        sex = _SEXES.get(speaker.sex if speaker else "", "unknown")
        confidence = speaker.extra.get("rttm.confidence", NA) if speaker else NA
        yield f"SPKR-INFO {NA} {NA} {NA} {sex} {names[name]} {confidence} {NA}"
    for row in _kept(channel.extra):
        name = "" if row[5] == NA else row[5]
        if row[0] != "SPKR-INFO" or (name not in speaking and name in names):
            yield " ".join([*row[:5], names.get(name, name), *row[6:]])


def _rows(segments: list[Segment], names: dict[str, str]) -> Iterator[str]:
    with_units = {
        s.speaker for s in segments if ROWS in s.extra and any(r[0] == "SU" for r in _kept(s.extra))
    }
    # Both halves of a split segment carry its rows.
    written: set[str] = set()
    for segment in segments:
        name, span = names[segment.speaker], _span(segment)
        fields = segment.extra.get(FIELDS, "").split()
        word, subtype, confidence, look_ahead = fields if len(fields) == 4 else (NA, NA, NA, NA)
        if segment.kind == Kind.UNSCORED:
            name = NA
        if subtype == NA:
            subtype = _USUAL_SUBTYPES.get(segment.kind, NA)
        if NO_TURN not in segment.extra:
            yield f"{_TYPES[segment.kind]} {span} {word} {subtype} {name} {confidence} {look_ahead}"
        if ROWS in segment.extra and segment.extra[ROWS] not in written:
            written.add(segment.extra[ROWS])
            yield from (" ".join([*row[:5], name, *row[6:]]) for row in _kept(segment.extra))
        if segment.words and (lexemes := _lexemes(segment)):
            if segment.speaker not in with_units:
                # The validator wants every word inside a unit.
                yield f"SU {span} {NA} unannotated {name} {NA} {NA}"
            subtypes = {label.first: label.value for label in segment.labels if label.layer == SUBTYPE_LAYER}
            for at, said in lexemes.items():
                subtype = "_".join(subtypes.get(at, "").split()) or "lex"
                confidence = NA if said.confidence is None else spell_confidence(said.confidence)
                yield f"LEXEME {_span(said)} {escaped(said.text)} {subtype} {name} {confidence} {NA}"


def _lexemes(segment: Segment) -> dict[int, Word]:
    """The timed words, trimmed so that they lie inside the turn and follow one another."""
    if segment.kind != Kind.SPEECH or not segment.words:
        return {}
    if segment.extra.get(AS_READ) == str(segment.span):
        return timed_words(segment)
    lexemes, reached = {}, segment.start
    for at, word in timed_words(segment).items():
        start = min(max(word.start, reached), segment.end)
        reached = max(start, min(word.end, segment.end))
        lexemes[at] = replace(word, start=start, end=reached)
    return lexemes


def _span(timed: Segment | Word) -> str:
    return f"{spell_time(timed.start)} {spell_time(timed.end - timed.start)}"


def _kept(extra: dict[str, str]) -> list[list[str]]:
    return [row for row in map(str.split, extra.get(ROWS, "").split("\n")) if len(row) == 8]
