"""Pools several systems' outputs against a reference."""

from collections.abc import Iterator, Mapping

from ..errors import TurnscribeError
from ..model import Kind, Segment
from ..scoring.pairing import Pair, pairs
from ..time import MILLISECOND, Time
from ..transcript import Transcript
from . import keywords, stretches
from .labels import Field, field_of
from .records import Doubt, Topic

SHORTEST: Time = 300 * MILLISECOND
SAD_LABEL = "sad.label"
"""Where the RATS and OpenSAT tables keep a label such as RS."""


def pool(
    reference: Transcript,
    systems: Mapping[str, Transcript],
    topic: Topic | None = None,
    shortest: Time = SHORTEST,
) -> list[Doubt]:
    """The most contradicted first, then the longest. `systems` go by their files' names.

    With no topic, keyword hits are about keywords, and all else about speech. No keyword is too short.
    """
    searches = [name for name, system in systems.items() if any(map(keywords.is_hit, system.segments))]
    topic = topic or (Topic.KEYWORD if searches else Topic.SPEECH)
    for name, system in systems.items():
        if system.segments and (name in searches) != (topic == Topic.KEYWORD):
            raise TurnscribeError(
                f"{name}: this is {'not ' * (name not in searches)}a list of keyword hits, "
                f"so it has no say about the {topic}"
            )
    paired = {name: _paired(reference, name, system, topic) for name, system in systems.items()}
    if topic == Topic.KEYWORD:
        found = list(_about_keywords(reference, systems, paired))
    else:
        found = [d for d in _about_time(reference, systems, paired, topic) if d.end - d.start >= shortest]
    return sorted(found, key=lambda d: (-d.against / d.voters, d.start - d.end, d.channels, d.start))


def _paired(reference: Transcript, name: str, system: Transcript, topic: Topic) -> list[Pair]:
    """A system has no say about a recording that it lacks, but a channel that it lacks is silent."""
    found = pairs(reference, system)
    known = {pair.recording for pair in found if pair.paired}
    if not known and system.segments and topic != Topic.KEYWORD:
        raise TurnscribeError(f"{name}: none of its recordings is in the reference")
    return [p for p in found if p.reference_channels and (p.recording in known or topic == Topic.KEYWORD)]


def _places(paired: Mapping[str, list[Pair]]) -> Iterator[tuple[tuple[int, ...], dict[str, list[Pair]]]]:
    """Channels that are judged together, with each system's pairs there. One mix joins them for all."""
    home: dict[int, tuple[int, ...]] = {}
    for pair in (pair for own in paired.values() for pair in own):
        group = {other for c in pair.reference_channels for other in home.get(c.id, (c.id,))}
        home.update(dict.fromkeys(group, tuple(sorted(group))))
    places: dict[tuple[int, ...], dict[str, list[Pair]]] = {}
    for name, own in paired.items():
        for pair in own:
            places.setdefault(home[pair.channel], {}).setdefault(name, []).append(pair)
    yield from places.items()


def _sides(voters: dict[str, list[Pair]]) -> tuple[list[Segment], dict[str, list[Segment]]]:
    ours = {s.id: s for own in voters.values() for pair in own for s in pair.reference}
    return list(ours.values()), {name: [s for p in own for s in p.hypothesis] for name, own in voters.items()}


def _about_keywords(
    reference: Transcript, systems: Mapping[str, Transcript], paired: Mapping[str, list[Pair]]
) -> Iterator[Doubt]:
    for name, system in systems.items():
        if system.segments and all(hit.text == hit.extra.get("kwslist.kwid") for hit in system.segments):
            raise TurnscribeError(f"{name}: its keywords are not known; put the kwlist in the same folder")
    if not any(segment.text.strip() for segment in reference.segments):
        raise TurnscribeError("The reference has no words to look for keywords in.")
    finder = keywords.Finder({hit.text for system in systems.values() for hit in system.segments})
    for channels, voters in _places(paired):
        ours, theirs = _sides(voters)
        closed = [segment for segment in ours if _is_closed(segment)]
        for doubt in keywords.contradicted(finder, channels, ours, list(theirs.values())):
            if not any(s.start <= sum(doubt.span) // 2 < s.end for s in closed):
                yield doubt


def _about_time(
    reference: Transcript, systems: Mapping[str, Transcript], paired: Mapping[str, list[Pair]], topic: Topic
) -> Iterator[Doubt]:
    own = _field("The reference", reference, topic)
    fields = {name: _field(name, system, topic) for name, system in systems.items()}
    places = [(channels, *_sides(voters)) for channels, voters in _places(paired)]
    # A clusterer's names hold for one recording only.
    shared: dict[tuple[str, str], list[tuple[stretches.Track, stretches.Track]]] = {}
    for channels, ours, theirs in places:
        for name, segments in theirs.items():
            both = _track(ours, own), _track(segments, fields[name])
            shared.setdefault((name, reference.channels[channels[0]].recording), []).append(both)
    names = {key: stretches.renaming(tracks, topic) for key, tracks in shared.items()}
    if own == field_of(reference, Topic.SPEAKER) and topic == Topic.LANGUAGE and not any(names.values()):
        raise TurnscribeError("The reference has no language labels.")
    for channels, ours, theirs in places:
        tracks = []
        for name, segments in theirs.items():
            renamed = names[name, reference.channels[channels[0]].recording]
            tracks.append([(a, b, renamed.get(x, x)) for a, b, x in _track(segments, fields[name])])
        closed = [segment.span for segment in ours if _is_closed(segment)]
        yield from stretches.contradicted(topic, channels, _track(ours, own), tracks, closed)


def _is_closed(segment: Segment) -> bool:
    """Unscored, or adjudicated before."""
    return segment.kind == Kind.UNSCORED or segment.extra.get(SAD_LABEL) in ("RS", "RI")


def _field(name: str, transcript: Transcript, topic: Topic) -> Field | None:
    if topic == Topic.SPEECH:
        return None
    if field := field_of(transcript, topic):
        return field
    raise TurnscribeError(f"{name} has no {topic} labels.")


def _track(segments: list[Segment], field: Field | None) -> stretches.Track:
    labelled = ((*s.span, field.read(s) if field else "speech") for s in segments if s.kind == Kind.SPEECH)
    return [row for row in labelled if row[2]]
