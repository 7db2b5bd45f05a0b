"""Writes TRS that is valid against trans-14.dtd."""

import re
from collections import deque
from collections.abc import Iterator, Mapping
from itertools import groupby

from ...core.model import Speaker
from ...core.transcript import Transcript
from ..shared.channels import recording_name
from ..shared.numbers import spell_time
from ..shared.xml import escape
from ..table import join_lines
from .markup import NOBODY, section_note, spoken_note, with_events
from .timeline import Background, Stretch, backgrounds, lay_out

# The attributes that are written back, with the values that the DTD allows.
_ANY, _TOKEN = "(?s).*", "[A-Za-z0-9._:-]+"
_TRANS = {"scribe": _ANY, "xml:lang": _TOKEN, "version": _TOKEN, "version_date": _ANY, "elapsed_time": _ANY}
_EPISODE = {"program": _ANY, "air_date": _ANY}
_SPEAKER = {"check": "yes|no", "accent": _ANY, "scope": "local|global"}
_TURN = {"mode": "spontaneous|planned", "fidelity": "high|medium|low", "channel": "telephone|studio"}


def write(transcript: Transcript) -> bytes:
    return join_lines(_document(transcript))


def _document(transcript: Transcript) -> Iterator[str]:
    facts = {name: fact.value for name, fact in transcript.properties.items()}
    names = (channel.recording or recording_name(channel.path) for channel in transcript.ordered_channels())
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE Trans SYSTEM "trans-14.dtd">'
    yield f'<Trans audio_filename="{escape(next(names, ""))}"{_kept(facts, _TRANS)}>'
    sections = transcript.ordered_sections()
    subjects = dict.fromkeys(section.topic for section in sections if section.topic)
    topics = {topic: f"to{at}" for at, topic in enumerate(subjects, 1)}
    if topics:
        yield "<Topics>"
        yield from (f'<Topic id="{code}" desc="{escape(topic)}"/>' for topic, code in topics.items())
        yield "</Topics>"

    marks = deque(backgrounds(transcript.segments))
    stored = facts.get("trs.end", "")
    end = max(int(stored) if re.fullmatch(r"\d{1,13}", stored) else 0, marks[-1].time if marks else 0)
    laid = list(lay_out(transcript.segments, sections, end))
    speakers = [speaker for speaker in transcript.ordered_speakers() if speaker.name]
    codes = {speaker.name: f"spk{at}" for at, speaker in enumerate(speakers, 1)} | {"": NOBODY}
    yield "<Speakers>"
    yield from (_speaker(speaker, codes[speaker.name]) for speaker in speakers)
    if any("" in _voices(stretch) for _, stretches in laid for stretch in stretches):
        yield f'<Speaker id="{NOBODY}" name="(unnamed)"/>'
    yield f"</Speakers>\n<Episode{_kept(facts, _EPISODE)}>"

    last = laid[-1][1][-1]
    for section, stretches in laid:
        kind = section.kind if section.kind in ("nontrans", "filler") else "report"
        topic = f' topic="{topics[section.topic]}"' if section.topic else ""
        yield f'<Section type="{kind}"{topic}{_times(stretches)}>'
        note = [section_note(section.start)] if section.start != stretches[0].start else []
        for (voices, details, _), run in groupby(stretches, _turn):
            turn = list(run)
            who = f' speaker="{" ".join(codes[name] for name in voices)}"' if voices else ""
            yield f"<Turn{who}{_times(turn)}{details}>"
            for stretch in turn:
                yield f'<Sync time="{spell_time(stretch.start)}"/>'
                yield from note
                note = []
                yield from _content(stretch, voices, marks, stretch is last)
            yield "</Turn>"
        yield "</Section>"
    yield "</Episode>\n</Trans>"


def _kept(extra: Mapping[str, str], allowed: dict[str, str]) -> str:
    if not extra:
        return ""
    values = ((name, extra.get(f"trs.{name}"), pattern) for name, pattern in allowed.items())
    return "".join(
        f' {name}="{escape(value)}"'
        for name, value, pattern in values
        if value and re.fullmatch(pattern, value)
    )


def _speaker(speaker: Speaker, code: str) -> str:
    sex = f' type="{speaker.sex}"' if speaker.sex in ("female", "male", "child") else ""
    dialect = {True: ' dialect="native"', False: ' dialect="nonnative"', None: ""}[speaker.native]
    return (
        f'<Speaker id="{code}" name="{escape(speaker.name)}"{sex}{dialect}{_kept(speaker.extra, _SPEAKER)}/>'
    )


def _times(stretches: list[Stretch]) -> str:
    return f' startTime="{spell_time(stretches[0].start)}" endTime="{spell_time(stretches[-1].end)}"'


def _voices(stretch: Stretch) -> list[str]:
    names = list(dict.fromkeys([segment.speaker for segment in stretch.segments]))
    return [] if names == [""] else names


def _turn(stretch: Stretch) -> tuple[list[str], str, bool]:
    """What the stretches of one turn share. Among words, one with no text would be read as a pause."""
    if not stretch.segments:
        return [], "", False
    return _voices(stretch), _kept(stretch.segments[0].extra, _TURN), _is_blank(stretch)


def _is_blank(stretch: Stretch) -> bool:
    first = stretch.segments[0]
    return (
        len(stretch.segments) == 1 and first.start < first.end and not (first.text.strip() or first.comment)
    )


def _content(stretch: Stretch, voices: list[str], marks: deque[Background], last: bool) -> Iterator[str]:
    while marks and marks[0].time <= stretch.start:
        yield _background(marks.popleft())
    numbers = {name: at for at, name in enumerate(voices, 1)}
    ordered = sorted(stretch.segments, key=lambda segment: numbers.get(segment.speaker, 0))
    for name, run in groupby(ordered, lambda segment: segment.speaker):
        if len(voices) > 1:
            yield f'<Who nb="{numbers[name]}"/>'
        theirs = list(run)
        for segment in theirs:
            content = with_events(segment.text)
            # Who gives every voice the whole stretch, and nothing else would show an empty segment here.
            hidden = not (content or segment.comment) and not (voices and _is_blank(stretch))
            if segment.span != stretch[:2] or len(theirs) > 1 or hidden:
                yield spoken_note(segment.span)
            if content:
                yield content
            if segment.comment:
                yield f'<Comment desc="{escape(segment.comment)}"/>'
    while marks and (last or marks[0].time < stretch.end):
        yield _background(marks.popleft())


def _background(mark: Background) -> str:
    return f'<Background time="{spell_time(mark.time)}" type="{mark.sound}" level="{mark.level}"/>'
