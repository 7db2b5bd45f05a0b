"""A projected channel as a transcript of its own, in its own time, with the source's speakers and text."""

from itertools import pairwise

from .intervals import Span
from .model import Channel, Kind, Segment, Word, replace
from .projection import (
    LOST,
    SPOKEN,
    Reception,
    State,
    Stretch,
    annotation,
    channel_stretches,
    corrections,
    overlapping,
    source_stretches,
    within,
)
from .time import MILLISECOND, Time
from .transcript import Transcript

_KINDS = {
    State.S: Kind.SPEECH,
    State.NS: Kind.NON_SPEECH,
    State.T: Kind.UNSCORED,
    State.NT: Kind.NOT_TRANSMITTED,
    State.RX: Kind.NOT_TRANSMITTED,
}
_LABEL, _PROVENANCE, _LANGUAGE = "sad.label", "sad.provenance", "rats.language"
_OF_THE_FILE = ("rats.partition", _LANGUAGE, "rats.language_provenance")
_CARRIED = (*_OF_THE_FILE, "rats.speaker_provenance")
_TEXT_PROVENANCE = "rats.transcript_provenance"


def projected_table(transcript: Transcript, channel: Channel, reception: Reception, name: str) -> Transcript:
    """Redact the transcript first: a redaction may open in a segment whose text is removed here."""
    stretches = channel_stretches(transcript, channel.id, reception, source_stretches(transcript, reception))
    spoken = Transcript(s for s in annotation(transcript, reception.source) if s.kind in SPOKEN)
    pieces = {each: _pieces(spoken, each) for each in stretches if each.state == State.S}
    homes = _homes_of_text([piece for own in pieces.values() for piece in own], stretches, reception.extent)
    corrected, everywhere = corrections(transcript, channel.id), _of_the_file(spoken.segments)
    by_hand = all(_provenance(segment) == "manual" for segment in spoken.segments)
    rows = []
    for stretch in stretches:
        for span, said in pieces.get(stretch) or [(stretch[:2], [])]:
            made = "manual" if by_hand and stretch.state == State.NS else "automatic"
            made = "manual" if overlapping(corrected, span) else _provenance(said[0]) if said else made
            extra = {**everywhere, _PROVENANCE: made}
            if stretch.state in (State.T, State.RX):
                extra[_LABEL] = stretch.state.value
            row = Segment(*span, kind=_KINDS[stretch.state], extra=extra)
            row = _spoken(row, said, [s for s in said if homes.get(s.id) == span]) if said else row
            rows.append(_on_own_clock(row, channel))
    rows = [row for row in rows if row.start < row.end]
    return Transcript(
        rows,
        [
            replace(speaker, channel=None)
            for speaker in transcript.ordered_speakers()
            if speaker.name in spoken.speakers
        ],
        [Channel(0, name, path=channel.path, track=channel.track)],
        properties=[fact for fact in transcript.properties.values() if fact.name == "profile"],
    )


Piece = tuple[Span, list[Segment]]


def _pieces(spoken: Transcript, stretch: Stretch) -> list[Piece]:
    """Cut wherever a segment starts or ends. Speech that a person added goes to the segment beside it."""
    near = spoken.overlapping(stretch.start, stretch.end)
    inner = {edge for segment in near for edge in segment.span if stretch.start < edge < stretch.end}
    cuts = pairwise(sorted({stretch.start, stretch.end, *inner}))
    found = [(span[0], said) for span in cuts if (said := spoken.overlapping(*span))]
    edges = [stretch.start, *(start for start, _ in found[1:]), stretch.end]
    return [(span, said) for span, (_, said) in zip(pairwise(edges), found, strict=False)]


def _homes_of_text(pieces: list[Piece], stretches: list[Stretch], extent: Span) -> dict[int, Span]:
    """For each segment that came through whole, its longest row."""
    homes = {}
    for span, said in sorted(pieces, key=lambda piece: piece[0][1] - piece[0][0]):
        for segment in said:
            recorded = extent[0] <= segment.start + MILLISECOND and segment.end - MILLISECOND <= extent[1]
            if recorded and not any(each.state in LOST for each in within(stretches, segment.span)):
                homes[segment.id] = span
    return homes


def _spoken(row: Segment, said: list[Segment], worded: list[Segment]) -> Segment:
    labels = [label for label in said[0].labels if label.layer == "language" and label.first is None]
    extra = row.extra | _carried(said[0])
    if worded:
        extra |= {key: value for key, value in worded[0].extra.items() if key == _TEXT_PROVENANCE}
    return replace(
        row,
        speaker="+".join(dict.fromkeys(segment.speaker for segment in said if segment.speaker)),
        text=" ".join(segment.text for segment in worded if segment.text),
        words=tuple(word for segment in worded for word in segment.words),
        labels=said[0].labels if worded == said[:1] else tuple(labels),
        origin=said[0].origin,
        extra=extra,
    )


def _provenance(segment: Segment) -> str:
    return segment.extra.get(_PROVENANCE) or ("automatic" if segment.origin else "manual")


def _carried(segment: Segment) -> dict[str, str]:
    languages = (label.value for label in segment.labels if label.layer == "language" and label.first is None)
    kept = {key: segment.extra[key] for key in _CARRIED if segment.extra.get(key)}
    return kept | ({_LANGUAGE: language} if (language := next(languages, "")) else {})


def _of_the_file(spoken: list[Segment]) -> dict[str, str]:
    """Labels that all the speech shares, such as its language, go on every row."""
    carried = list(map(_carried, spoken))
    values = {key: {each.get(key, "") for each in carried} for key in _OF_THE_FILE}
    return {key: min(seen) for key, seen in values.items() if len(seen) == 1 and min(seen)}


def _on_own_clock(row: Segment, channel: Channel) -> Segment:
    def own(time: Time) -> Time:
        exact = channel.offset + time * (1 + channel.skew_ppm / 1e6)
        return max(0, round(exact / MILLISECOND) * MILLISECOND)

    words = tuple(Word(word.text, own(word.start), own(word.end), word.confidence) for word in row.words)
    return replace(row, start=own(row.start), end=own(row.end), words=words)
