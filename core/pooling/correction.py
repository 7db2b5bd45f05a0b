"""The reference as a pooled review's answers correct it."""

from typing import NamedTuple

from ..edit import Edit
from ..intervals import Span, crop, gaps
from ..model import Kind, Property, Segment, Word, new_id, replace
from ..redaction import Redaction
from ..text import timed_words, with_words_moved
from ..transcript import Transcript
from .doubts import SAD_LABEL
from .keywords import Finder
from .labels import Field, field_of
from .records import PREFIX, Doubt, Ruling, Topic, Verdict, rulings_in, unanswered

_SAYS_IF_SPEECH = (Kind.SPEECH, Kind.NON_SPEECH, Kind.NOT_TRANSMITTED)


class Correction(NamedTuple):
    transcript: Transcript
    corrected: int
    confirmed: int
    unanswered: int
    redacted: int

    @property
    def summary(self) -> str:
        counts = f"Spans corrected: {self.corrected:,}. Confirmed: {self.confirmed:,}."
        hidden = f" Left alone, being redacted: {self.redacted:,}." if self.redacted else ""
        return f"{counts} Unanswered, and left as they were: {self.unanswered:,}.{hidden}"


def corrected(reviewed: Transcript, redaction: Redaction) -> Correction:
    """Corrects the redacted copy, because a cut through a segment could part words from their redaction."""
    result = Transcript.of(
        item
        for item in redaction.transcript.items()
        if not (isinstance(item, Property) and item.name.startswith(PREFIX))
    )
    rulings = rulings_in(reviewed)
    wrong = [ruling for ruling in rulings if ruling.verdict != Verdict.REFERENCE]
    fields = {topic: field_of(result, topic) for topic in (Topic.SPEAKER, Topic.LANGUAGE)}
    hidden = 0
    for ruling in wrong:
        doubt, label = ruling.doubt, ruling.label or ruling.doubt.systems
        label = redaction.speakers.get(label, label) if doubt.topic == Topic.SPEAKER else label
        if crop(redaction.silenced, doubt.span) or redaction.secrets.within(label):
            hidden += 1
        elif ruling.verdict in (Verdict.NON_SPEECH, Verdict.UNINTELLIGIBLE) or doubt.topic == Topic.SPEECH:
            _mark(result, ruling)
        elif doubt.topic == Topic.KEYWORD:
            _add_keyword(result, doubt) if label else _remove_keyword(result, doubt)
        elif field := fields[doubt.topic]:
            _relabel(result, doubt, field, redaction.speakers.get(doubt.reference, doubt.reference), label)
    return Correction(
        Transcript.of(result.items()),
        len(wrong) - hidden,
        len(rulings) - len(wrong),
        len(unanswered(reviewed)),
        hidden,
    )


def _mark(result: Transcript, ruling: Ruling) -> None:
    """Makes a span plain speech, RS or RI."""
    doubt, verdict = ruling.doubt, ruling.verdict
    inside = _cut(result, doubt)
    if verdict == Verdict.NON_SPEECH or (verdict == Verdict.SYSTEMS and not doubt.systems):
        kind, extra, kept = Kind.NON_SPEECH, {SAD_LABEL: "RS"}, []
    else:
        kind, extra = Kind.SPEECH, {SAD_LABEL: "RI"} if verdict == Verdict.UNINTELLIGIBLE else {}
        kept = [segment for segment in inside if segment.kind == Kind.SPEECH]
    note = {"RS": "adjudicated non-speech", "RI": "adjudicated unintelligible"}.get(extra.get(SAD_LABEL, ""))
    channel = next((segment.channel for segment in inside), doubt.channels[0])
    free = gaps([segment.span for segment in kept], doubt.span)
    marked = [
        replace(s, extra={**s.extra, **extra, "sad.provenance": "manual"}, comment=s.comment or note or "")
        for s in [*kept, *(Segment(*span, channel=channel, kind=kind) for span in free)]
    ]
    result.apply(Edit.between(inside, marked))


def _relabel(result: Transcript, doubt: Doubt, field: Field, old: str, new: str) -> None:
    for segment in _under(result, doubt):
        if segment.kind == Kind.SPEECH and field.read(segment) == old:
            pieces = _pieces(segment, doubt.span)
            named = (field.write(piece, new if _is_in(piece, doubt) else old) for piece in pieces)
            result.apply(Edit((segment,), tuple(named)))


def _add_keyword(result: Transcript, doubt: Doubt) -> None:
    """The keyword becomes a segment, in place of any timed words there."""
    inside = _cut(result, doubt)
    host = next((s for s in inside if s.kind == Kind.SPEECH), Segment(0, 0, channel=doubt.channels[0]))
    tokens, length = doubt.systems.split(), doubt.end - doubt.start
    edges = [doubt.start + length * at // len(tokens) for at in range(len(tokens) + 1)]
    words = tuple(map(Word, tokens, edges, edges[1:]))
    said = replace(host, start=doubt.start, end=doubt.end, text=doubt.systems, words=words, labels=())
    # Someone else who speaks at the same time keeps their words.
    gone = [s for s in inside if s is host or s.kind != Kind.SPEECH]
    result.apply(Edit.between(gone, [said]))


def _remove_keyword(result: Transcript, doubt: Doubt) -> None:
    finder = Finder([doubt.reference])
    for segment in result.overlapping(doubt.start - 1, doubt.end + 1):
        found = finder.within(segment) if segment.channel in doubt.channels else ()
        if gone := {at for _, places, span in found if crop([span], doubt.span) for at in places}:
            left = [at for at in range(len(segment.text.split())) if at not in gone]
            result.apply(Edit.between([segment], [_with_only(segment, left)]))


def _under(result: Transcript, doubt: Doubt) -> list[Segment]:
    return [s for s in result.overlapping(*doubt.span) if s.channel in doubt.channels and s.start < s.end]


def _is_in(piece: Segment, doubt: Doubt) -> bool:
    return doubt.start <= piece.start and piece.end <= doubt.end


def _cut(result: Transcript, doubt: Doubt) -> list[Segment]:
    """Splits speech and non-speech at the doubt's edges, and returns the pieces between."""
    whole = [segment for segment in _under(result, doubt) if segment.kind in _SAYS_IF_SPEECH]
    pieces = [piece for segment in whole for piece in _pieces(segment, doubt.span)]
    result.apply(Edit(tuple(whole), tuple(pieces)))
    return [piece for piece in pieces if _is_in(piece, doubt)]


def _pieces(segment: Segment, cut: Span) -> list[Segment]:
    """Timed words go where they were said. Text with no times stays whole, outside the cut if it can."""
    outside = gaps([cut], segment.span)
    spans = sorted([*outside, *crop([cut], segment.span)])
    times, count = timed_words(segment), len(segment.text.split())
    home = spans.index(max(outside or spans, key=lambda span: span[1] - span[0]))
    places: list[list[int]] = [[] for _ in spans]
    for at in range(count):
        if word := times.get(at) or (times[min(times)] if times and not at else None):
            home = sum(start <= (word.start + word.end) // 2 for start, _ in spans[1:])
        places[home].append(at)
    return [
        replace(_with_only(segment, own), start=start, end=end, id=new_id())
        for (start, end), own in zip(spans, places, strict=True)
    ]


def _with_only(segment: Segment, places: list[int]) -> Segment:
    tokens = segment.text.split()
    if len(places) == len(tokens):
        return segment
    text = " ".join(tokens[at] for at in places)
    return with_words_moved(segment, text, {old: new for new, old in enumerate(places)})
