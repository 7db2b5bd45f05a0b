"""What a supervisor can read: plain rows for dashboards, reports and releases."""

import json
from collections import defaultdict
from datetime import UTC, datetime

from sqlalchemy import Connection, DateTime, select, text

from . import schema
from .errors import TeamError
from .team import Team, read_answers
from .values import JudgmentRow, Person, Recording, Role, Stage, TaskRow, VersionRow

_TASKS = """
    SELECT t.id, t.state, coalesce(s.pipeline, ''), coalesce(s.name, 'audit'), coalesce(r.name, ''),
        t.language, coalesce(r.data_set, k.data_set, ''), coalesce(r.genre, k.genre, ''),
        coalesce(r.seconds, k.seconds, 0), coalesce(t.auditor, a.person, ''),
        coalesce(nullif(v.active_seconds, 0), k.active_seconds, 0), coalesce(a.note, ''), a.since, v.id
    FROM tasks t
    LEFT JOIN stages s ON s.id = t.stage_id
    LEFT JOIN recordings r ON r.id = t.recording_id
    LEFT JOIN assignments a
        ON a.id = (SELECT max(id) FROM assignments WHERE task_id = t.id) AND t.state <> 'open'
    LEFT JOIN versions v ON v.id = (SELECT max(id) FROM versions WHERE assignment_id = a.id AND counts)
    LEFT JOIN (
        SELECT i.task_id, sum(c.seconds) AS seconds, sum(j.active_seconds) AS active_seconds,
            min(CASE WHEN i.role = 'target' THEN c.data_set END) AS data_set,
            max(CASE WHEN i.role = 'target' THEN c.genre END) AS genre
        FROM kit_items i JOIN recordings c ON c.id = i.recording_id LEFT JOIN judgments j ON j.item_id = i.id
        GROUP BY i.task_id) k ON k.task_id = t.id
    ORDER BY t.id"""

_VERSIONS = """
    SELECT v.id, t.id, r.name, s.name, a.person, v.active_seconds, v.handed_in, v.counts
    FROM versions v JOIN assignments a ON a.id = v.assignment_id JOIN tasks t ON t.id = a.task_id
    JOIN recordings r ON r.id = t.recording_id JOIN stages s ON s.id = t.stage_id ORDER BY v.id"""

_JUDGMENTS = """
    SELECT t.id AS kit, t.questionnaire, t.auditor, t.language, i.recording_id, i.role, i.reference_id,
        j.answers, j.comment, j.active_seconds
    FROM judgments j JOIN kit_items i ON i.id = j.item_id JOIN tasks t ON t.id = i.task_id ORDER BY i.id"""


def people(team: Team) -> list[Person]:
    spoken = defaultdict(list)
    with team.supervising() as connection:
        for person, language in connection.execute(select(schema.languages)):
            spoken[person].append(language)
        rows = sorted(map(tuple, connection.execute(select(schema.people))))
    return [Person(name, tuple(sorted(spoken[name])), supervisor) for name, supervisor in rows]


def recordings(team: Team) -> list[Recording]:
    with team.supervising() as connection:
        return list(recordings_by_id(team, connection).values())


def pipelines(team: Team) -> dict[str, list[Stage]]:
    found: dict[str, list[Stage]] = {}
    with team.supervising() as connection:
        for s in connection.execute(select(schema.stages).order_by(schema.stages.c.id)):
            stage = Stage(s.name, s.mode, s.profile, s.copies, s.by_other, s.lead)
            found.setdefault(s.pipeline, []).append(stage)
    return found


def tasks(team: Team) -> list[TaskRow]:
    """A recording's tasks are together, in the order of their stages."""
    with team.supervising() as connection:
        rows = connection.execute(text(_TASKS).columns(since=DateTime))
        return [TaskRow(*row[:-2], since=row.since and _utc(row.since), version=row[-1]) for row in rows]


def versions(team: Team) -> list[VersionRow]:
    """Every transcript that was ever handed in, oldest first."""
    with team.supervising() as connection:
        rows = connection.execute(text(_VERSIONS).columns(handed_in=DateTime))
        return [VersionRow(*row[:-2], handed_in=_utc(row.handed_in), counts=bool(row.counts)) for row in rows]


def content(team: Team, version: int) -> bytes:
    with team.supervising() as connection:
        found = connection.scalar(select(schema.versions.c.content).filter_by(id=version))
    if found is None:
        raise TeamError(f"There is no version {version}.")
    return found


def judgments(team: Team) -> list[JudgmentRow]:
    with team.supervising() as connection:
        rows = connection.execute(text(_JUDGMENTS)).all()
        known = recordings_by_id(team, connection)
    return [
        JudgmentRow(
            row.kit,
            row.questionnaire,
            row.auditor,
            row.language,
            known[row.recording_id],
            Role(row.role),
            known[row.reference_id].name if row.reference_id else "",
            read_answers(row.answers) or {},
            row.comment,
            row.active_seconds,
        )
        for row in rows
    ]


def recordings_by_id(team: Team, connection: Connection) -> dict[int, Recording]:
    return {
        r.id: Recording(
            r.name,
            team.database.paths(r.audio),
            r.language,
            r.data_set,
            r.genre,
            r.seconds,
            r.call,
            r.speaker,
            tuple(json.loads(r.people)),
        )
        for r in connection.execute(select(schema.recordings).order_by(schema.recordings.c.id))
    }


def _utc(when: datetime) -> datetime:
    """SQLite's dates are in UTC without saying so."""
    return when.astimezone(UTC) if when.tzinfo else when.replace(tzinfo=UTC)
