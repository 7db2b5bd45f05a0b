"""What an annotator starts from, and what of their work is handed in."""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from ..core import passes
from ..core.adjudication import records
from ..core.adjudication.comparison import Comparison
from ..core.adjudication.result import undecided
from ..core.checks import Rule, check
from ..core.edit import Edit
from ..core.errors import EditError
from ..core.model import Channel, Item, Kind, Property, replace
from ..core.speakers import one_per_channel
from ..core.statistics import ACTIVE_SECONDS
from ..core.transcript import Transcript
from ..formats import scribe
from ..formats.source import Source
from ..storage.adjudication_results import resolved_transcript
from ..storage.assignments import Desk, HandIn, Ticket
from ..storage.exchange import PRIVATE
from ..storage.importing import fitted
from ..storage.linking import add_audio
from ..storage.profiles import PROPERTY, load_profile, profile_of
from ..storage.questionnaires import load_questionnaire
from .values import Assignment


def read_version(content: bytes, audio: Sequence[Path]) -> Transcript:
    """On the audio as this computer reaches it, and without the last person's own records."""
    by_name = {path.name: str(path) for path in audio}

    def here(item: Item) -> Item:
        if isinstance(item, Channel) and Path(item.path) not in audio:
            return replace(item, path=by_name.get(PureWindowsPath(item.path).name, item.path))
        return item

    items = scribe.parse(Source(content)).items()
    return Transcript.of(here(item) for item in items if not _is(item, *PRIVATE, ACTIVE_SECONDS))


def _is(item: Item, *names: str) -> bool:
    return isinstance(item, Property) and item.name.startswith(names)


def first_copy(assignment: Assignment) -> bytes:
    load_profile(assignment.profile)
    earlier = [read_version(version.content, assignment.audio) for version in assignment.inputs]
    copy = earlier[0] if earlier else Transcript()
    if not earlier:
        copy.apply(add_audio(copy, list(assignment.audio)))
        copy.apply(Edit(added=tuple(one_per_channel(copy))))
    elif assignment.mode == "Adjudicate":
        copy = Transcript(channels=copy.channels.values(), sections=copy.sections.values())
        versions = [
            records.Version(version.person, (fit := fitted(copy, one)).segments, fit.ordered_speakers())
            for version, one in zip(assignment.inputs, earlier, strict=True)
        ]
        copy.apply(records.beginning(copy, versions, records.Setup(seed=random.getrandbits(32))))
    return scribe.write(Transcript.of([*copy.items(), Property(PROPERTY, assignment.profile)]))


class Work(NamedTuple):
    letter: HandIn
    doubts: list[str] = []
    """Reasons to think twice."""
    edited: HandIn | None = None
    """In an adjudication, the transcript, where it is not simply the result of the decisions."""


def finished_transcript(ticket: Ticket, items: Iterable[Item]) -> Work:
    document = result = Transcript.of(items)
    profile, edited = profile_of(document), None
    times = (fact.value for fact in document.properties.values() if _is(fact, ACTIVE_SECONDS))
    seconds = sum(int(time) for time in times if time.isdecimal())

    def letter(transcript: Transcript) -> HandIn:
        decisions = [fact for fact in document.properties.values() if _is(fact, records.DECISION)]
        kept = [item for item in transcript.items() if not _is(item, *PRIVATE)]
        return HandIn(ticket.id, scribe.write_items(kept + decisions), seconds)

    if ticket.mode == "Adjudicate":
        comparison = Comparison(records.versions_in(document), profile, records.setup_of(document))
        decisions = records.decisions_in(document)
        if left := len(undecided(comparison, decisions)):
            raise EditError(f"Decide every difference before handing in. Undecided: {left:,}.")
        result = resolved_transcript(document, comparison, decisions)
        if document.segments and _said(document) != _said(result):
            edited = letter(document)
    speech = [segment for segment in result.segments if segment.kind == Kind.SPEECH]
    counts = {}
    if ticket.mode != "Segment":
        counts["Segments without text"] = sum(not segment.text.strip() for segment in speech)
        errors = [found.rule for found in check(result, profile) if found.severity == "error"]
        counts["Machine drafts not accepted"] = drafts = errors.count(Rule.DRAFT)
        counts["Errors, which would stop a release"] = len(errors) - drafts
    if ticket.mode == "Review":
        counts["Segments not reviewed"] = sum(passes.made_by(s, ticket.stage) is None for s in speech)
    doubts = [f"{what}: {count:,}." for what, count in counts.items() if count]
    return Work(letter(result), doubts if speech else ["No speech is segmented."], edited)


def _said(transcript: Transcript) -> list:
    return sorted((replace(segment, id=0) for segment in transcript.segments), key=lambda s: (s.span, s.lane))


def finished_kit(desk: Desk, ticket: Ticket) -> Work:
    questions = load_questionnaire(ticket.questionnaire)
    if left := len(ticket.clips) - sum(map(questions.is_complete, desk.judgments(ticket).values())):
        raise EditError(f"Judge every clip before handing in. Still to judge: {left:,}.")
    return Work(HandIn(ticket.id))
