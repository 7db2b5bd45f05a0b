"""What an engine proposes, and how that joins a transcript without touching what people have done."""

from collections.abc import Iterable, Iterator, Mapping
from operator import attrgetter
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from .drafts import CORRECTED
from .edit import Edit
from .intervals import Span, gaps
from .model import Channel, Item, Kind, Property, Segment, Speaker, new_id, replace
from .passes import SEGMENT, made_by
from .segmenting import clashes
from .time import MILLISECOND, Time
from .transcript import Transcript, segments_in

SUGGESTED = "suggested"
"""The layer in which an engine suggests a tag, leaving the text to a person."""
ORIGINAL, SILENT = "original.", "silent."
"""Properties that remember where a corrected segment lay, and where a person heard no speech."""
SHORTEST_REMNANT: Time = 500 * MILLISECOND
_timing = attrgetter("path", "track", "offset", "skew_ppm")


class Curve(Struct, frozen=True):
    """How sure an engine is that a channel has speech: a byte from 0 to 255 for each `step` of time."""

    channel: int
    step: Time
    values: bytes


class Finding(Struct, frozen=True):
    """Something about the sound that a person should hear. It is drawn on its lane, and not saved."""

    channel: int
    span: Span
    label: str


class Plot(Struct, frozen=True):
    title: str
    x_label: str
    y_label: str
    points: list[tuple[float, float]] = []
    line: list[tuple[float, float]] = []


class Alignment(Struct, frozen=True):
    """A new `Channel.offset` and `Channel.skew_ppm`."""

    channel: int
    offset: Time
    skew_ppm: float = 0.0


class Result(Struct, kw_only=True):
    segments: list[Segment] = []
    speakers: list[Speaker] = []
    """Those that the segments need and the transcript lacks."""
    unused_speakers: list[str] = []
    """Speakers to remove, unless they have segments or details."""
    curves: list[Curve] = []
    findings: list[Finding] = []
    plots: list[Plot] = []
    alignments: list[Alignment] = []
    properties: list[Property] = []
    """Saved with the transcript, in place of any of the same name."""
    report: str = ""
    """A few sentences for the user: what ran and what it found."""
    data: dict[str, Any] = {}
    """Printed by `--json`."""
    counts_as: str = ""
    """Another engine whose work these segments count as, so that each replaces the other's untouched ones."""


def is_untouched(segment: Segment) -> bool:
    by_hand = any(label.layer != SUGGESTED for label in segment.labels) or segment.draft.endswith(CORRECTED)
    return bool(segment.origin) and not (segment.passes or segment.comment or segment.su_type or by_hand)


def note(prefix: str, name: object, channel: int, span: Span, kind: Kind = Kind.SPEECH) -> Property:
    return Property(f"{prefix}{name}", f"{channel} {span[0]} {span[1]} {kind}")


def noted(transcript: Transcript, prefix: str) -> Iterator[tuple[str, Segment]]:
    for name, fact in transcript.properties.items():
        if name.startswith(prefix):
            try:
                channel, start, end, kind = fact.value.split(" ", 3)
                yield (
                    name.removeprefix(prefix),
                    Segment(int(start), int(end), "", "", int(channel), Kind(kind)),
                )
            except ValueError:
                continue


def remembering(transcript: Transcript, edit: Edit) -> Edit:
    """A person's edit, with a note of each automatic or imported segment that it is the first to correct."""
    after = {segment.id: segment for segment in segments_in(edit.added)}

    def is_typing(old: Segment) -> bool:
        new = after.get(old.id)
        return new is not None and (new.text, new.draft) != (old.text, old.draft) and new.span == old.span

    first = (old for old in segments_in(edit.removed) if made_by(old, SEGMENT) is None and not is_typing(old))
    notes = (note(ORIGINAL, old.id, old.channel, old.span, old.kind) for old in first)
    return Edit(edit.removed, (*(new for new in notes if new.name not in transcript.properties), *edit.added))


def joining(transcript: Transcript, result: Result, engine: str, speakers_then: Iterable[Speaker]) -> Edit:
    """The result as one edit to the transcript as it is now, which may have changed while the engine ran.

    It replaces the engine's own earlier segments that nobody has touched, on the channels that it covers,
    and keeps out of every stretch that a person has made, corrected, deleted or found silent.
    """
    engine = result.counts_as or engine
    covered = {segment.channel for segment in result.segments} | {curve.channel for curve in result.curves}
    outdated = [
        segment
        for segment in transcript.segments
        if segment.channel in covered and is_untouched(segment) and segment.origin.partition(" ")[0] == engine
    ]
    gone = {segment.id for segment in outdated}
    decided = [segment for prefix in (ORIGINAL, SILENT) for _, segment in noted(transcript, prefix)]
    kept = Transcript([*(segment for segment in transcript.segments if segment.id not in gone), *decided])
    names = _names_now(transcript, speakers_then)
    added: list[Segment] = []
    for wanted in sorted(result.segments, key=lambda segment: segment.span):
        if wanted.channel not in transcript.channels:
            continue
        origin = (
            wanted.origin
            if wanted.origin.partition(" ")[0] == engine
            else f"{engine} {wanted.origin}".strip()
        )
        wanted = replace(wanted, speaker=names.get(wanted.speaker, wanted.speaker), origin=origin, passes=())
        pieces = _free_pieces(kept, wanted)
        kept.apply(Edit(added=tuple(pieces)))
        added += pieces
    speaking = {segment.speaker for segment in kept.segments} - {""}
    described, numbers = {speaker.name: speaker for speaker in result.speakers}, transcript.free_numbers()
    newcomers: list[Item] = [
        replace(described.get(name, Speaker(name)), number=next(numbers))
        for name in dict.fromkeys([*described, *(segment.speaker for segment in added)])
        if name in speaking and name not in transcript.speakers
    ]
    idle = [
        speaker
        for speaker in speakers_then
        if speaker.name in result.unused_speakers and speaker.name not in speaking
        if transcript.speakers.get(speaker.name) == speaker and not speaker.sex and speaker.native is None
    ]
    known = (transcript.properties.get(fact.name) for fact in result.properties)
    facts = Edit.between(filter(None, known), result.properties)
    return Edit((*outdated, *idle, *facts.removed), (*newcomers, *added, *facts.added))


def aligning(transcript: Transcript, result: Result, channels_then: Mapping[int, Channel]) -> Edit:
    """Lines channels up, except any whose sound or timing a person has changed while the engine ran."""
    before, after = [], []
    for number, offset, skew in {a.channel: astuple(a) for a in result.alignments}.values():
        now, then = transcript.channels.get(number), channels_then.get(number)
        if now and then and _timing(now) == _timing(then) and abs(skew) < 100_000:
            before.append(now)
            after.append(replace(now, offset=offset, skew_ppm=skew))
    return Edit.between(before, after)


def _names_now(transcript: Transcript, speakers_then: Iterable[Speaker]) -> dict[str, str]:
    """Follows renames by the speaker's number, and merges by the microphone."""
    now = transcript.ordered_speakers()
    names = {}
    for old in speakers_then:
        heirs = [s for s in now if s.number == old.number] + [
            s for s in now if s.channel == old.channel is not None
        ]
        if old.name not in transcript.speakers and heirs:
            names[old.name] = heirs[0].name
    return names


def _free_pieces(kept: Transcript, wanted: Segment) -> list[Segment]:
    wanted = replace(wanted, id=new_id(), start=max(0, wanted.start))
    nearby = [other for other in kept.overlapping(*wanted.span) if other.channel == wanted.channel]
    # A person's decision about a stretch of a channel stands. Only background may lie under other kinds.
    taken = [
        other for other in nearby if not is_untouched(other) and wanted.kind in (Kind.SPEECH, other.kind)
    ]
    free = gaps([other.span for other in (*taken, *clashes(kept, wanted))], wanted.span)
    if free == [wanted.span]:
        return [wanted]
    # Words cannot be shared out among the pieces of a segment.
    remnants = [] if wanted.text else [span for span in free if span[1] - span[0] >= SHORTEST_REMNANT]
    return [replace(wanted, start=start, end=end, id=new_id()) for start, end in remnants]
