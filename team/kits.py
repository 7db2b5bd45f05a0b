"""Stores kits, and says which clips an auditor may be given."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, insert, select

from ..core.progress import Progress, no_progress
from .errors import TeamError
from .rows import recordings_by_id
from .schema import judgments, kit_items, languages, tasks
from .supervising import folded, priority
from .team import Team
from .values import Candidate, KitItem, Recording, Role


def candidates(team: Team, auditor: str) -> list[Candidate]:
    """Every recording but the auditor's own calls and what they have been given already.

    Telephone comes first, and each call's clips are together.
    """
    with team.supervising() as connection:
        allowed = _allowed(connection, recordings_by_id(team, connection), auditor).values()
    return sorted(allowed, key=lambda c: (priority(c.recording.genre), _call(c.recording), c.recording.name))


class NewKit(NamedTuple):
    """The auditor hears the items in this order, listening for `language`."""

    auditor: str
    language: str
    items: Sequence[KitItem]


def add_kits(
    team: Team, questionnaire: str, kits: Sequence[NewKit], progress: Progress = no_progress
) -> list[int]:
    """Stores all of them or none. Returns their tasks."""
    if not (questionnaire and all(kit.items for kit in kits)):
        raise TeamError("A kit needs a questionnaire and at least one clip.")
    with team.supervising(writing=True) as connection:
        known = recordings_by_id(team, connection)
        ids = {recording.name: id_ for id_, recording in known.items()}
        allowed = {auditor: _allowed(connection, known, auditor) for auditor in {kit.auditor for kit in kits}}
        made: list[int] = []
        for auditor, language, items in kits:
            progress(len(made) / len(kits))
            for item in items:
                for name in (item.recording, item.reference or item.recording):
                    if name not in ids:
                        raise TeamError(f"There is no recording called {name}.")
                if not allowed[auditor].pop(ids[item.recording], None):
                    raise TeamError(f"{auditor} took part in {item.recording}, or has been given it already.")
            targets = [item for item in items if item.role == Role.TARGET] or items
            urgency = min(priority(known[ids[item.recording]].genre) for item in targets)
            made.append(_add_task(connection, auditor, folded(language), questionnaire, urgency))
            rows = [
                {
                    "recording_id": ids[i.recording],
                    "reference_id": ids.get(i.reference),
                    "role": Role(i.role).value,
                }
                for i in items
            ]
            connection.execute(insert(kit_items).values(task_id=made[-1]), rows)
        return made


def _add_task(connection: Connection, auditor: str, language: str, questionnaire: str, urgency: int) -> int:
    if not connection.execute(select(languages).filter_by(person=auditor, language=language)).first():
        raise TeamError(f"The team has nobody called {auditor} who knows {language}.")
    task = insert(tasks).values(
        auditor=auditor,
        questionnaire=questionnaire,
        state="open",
        language=language,
        lead=False,
        priority=urgency,
    )
    return connection.execute(task.returning(tasks.c.id)).scalar_one()


def _call(recording: Recording) -> str:
    return folded(recording.call or recording.name)


def _allowed(connection: Connection, known: dict[int, Recording], auditor: str) -> dict[int, Candidate]:
    given = (
        select(kit_items.c.recording_id, kit_items.c.role, tasks.c.auditor)
        .select_from(kit_items.join(tasks).outerjoin(judgments))
        .where((tasks.c.state != "withdrawn") | judgments.c.item_id.is_not(None))
        .order_by(kit_items.c.id)
    )
    heard, auditors = set(), defaultdict(list)
    for id_, role, person in connection.execute(given):
        if person == auditor:
            heard.add(id_)
        if role in (Role.TARGET, Role.DUAL):
            auditors[id_].append(person)
    me = folded(auditor)
    own = {_call(r) for r in known.values() if me in r.people or me == folded(r.speaker)}
    return {
        id_: Candidate(recording, tuple(auditors[id_]))
        for id_, recording in known.items()
        if id_ not in heard and _call(recording) not in own
    }
