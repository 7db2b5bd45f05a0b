"""What a supervisor sets up and puts right. Each call is done whole or not at all."""

import json
from collections.abc import Iterable, Sequence

from msgspec.structs import asdict
from sqlalchemy import Connection, delete, func, insert, select, update

from .errors import TeamError
from .pipelines import check_pipeline
from .schema import assignments, languages, people, recordings, stages, tasks
from .team import Team
from .values import BROADCAST, TELEPHONE, Person, Recording, Stage

_GENRES = {"cts": TELEPHONE, "bnbs": BROADCAST}


def folded(label: str) -> str:
    """Arabic and ARABIC are one language, and Ann and ann one caller."""
    return " ".join(label.split()).casefold()


def priority(genre: str) -> int:
    return 0 if genre == TELEPHONE else 1


def add_person(team: Team, person: Person) -> None:
    """Or replaces what is known of them. Someone with no languages is given no more work."""
    name = person.name.strip()
    if not name:
        raise TeamError("A person needs a name.")
    if name == team.me.name and not person.supervisor:
        raise TeamError(f"{name} stays a supervisor until another supervisor changes that.")
    with team.supervising(writing=True) as connection:
        change = update(people).where(people.c.name == name).values(supervisor=person.supervisor)
        if not connection.execute(change).rowcount:
            connection.execute(insert(people).values(name=name, supervisor=person.supervisor))
        connection.execute(delete(languages).where(languages.c.person == name))
        for language in set(map(folded, person.languages)) - {""}:
            connection.execute(insert(languages).values(person=name, language=language))


def add_recordings(team: Team, new: Iterable[Recording]) -> None:
    rows = [_row(team, recording) for recording in new]
    with team.supervising(writing=True) as connection:
        names = set(connection.scalars(select(recordings.c.name)))
        for row in rows:
            if row["name"] in names:
                raise TeamError(f"There is already a recording called {row['name']}.")
            names.add(row["name"])
        if rows:
            connection.execute(insert(recordings), rows)


def add_pipeline(team: Team, name: str, steps: Sequence[Stage]) -> None:
    """See pipelines.py for the usual ones."""
    check_pipeline(steps)
    with team.supervising(writing=True) as connection:
        if connection.execute(select(stages).where(stages.c.pipeline == name)).first():
            raise TeamError(f"There is already a pipeline called {name}.")
        previous = None
        for step in steps:
            row = insert(stages).values(pipeline=name, previous_id=previous, **asdict(step))
            previous = connection.scalar(row.returning(stages.c.id))


def start(team: Team, pipeline: str, names: Iterable[str]) -> int:
    """Sends recordings down a pipeline, and returns how many were not in it already."""
    with team.supervising(writing=True) as connection:
        steps = connection.execute(select(stages).filter_by(pipeline=pipeline).order_by(stages.c.id)).all()
        if not steps:
            raise TeamError(f"There is no pipeline called {pipeline}.")
        known = {row.name: row for row in connection.execute(select(recordings))}
        wanted = list(dict.fromkeys(names))
        if missing := [name for name in wanted if name not in known]:
            raise TeamError(f"There is no recording called {missing[0]}.")
        started = set(connection.scalars(select(tasks.c.recording_id).filter_by(stage_id=steps[0].id)))
        fresh = [known[name] for name in wanted if known[name].id not in started]
        rows = [
            {
                "recording_id": recording.id,
                "stage_id": step.id,
                "state": "waiting" if step.previous_id else "open",
                "language": recording.language,
                "lead": step.lead,
                "priority": priority(recording.genre),
            }
            for recording in fresh
            for step in steps
            for _ in range(step.copies)
        ]
        if rows:
            connection.execute(insert(tasks), rows)
        return len(fresh)


def release(team: Team, task: int) -> None:
    """Offers a task again: one that someone is holding, has reported, or that everyone has skipped."""
    with team.supervising(writing=True) as connection:
        _take_back(connection, task, "open")


def withdraw(team: Team, task: int) -> None:
    """Offers a task no more. A kit's unjudged clips are free for other kits."""
    with team.supervising(writing=True) as connection:
        _take_back(connection, task, "withdrawn")


def _take_back(connection: Connection, task: int, state: str) -> None:
    found = connection.execute(select(tasks).filter_by(id=task)).first()
    if found is None:
        raise TeamError(f"There is no task {task}.")
    if found.state in ("waiting", "done") or (found.state == "withdrawn" and found.auditor):
        raise TeamError(f"Task {task} is {found.state}, so it cannot be taken back.")
    connection.execute(update(tasks).filter_by(id=task).values(state=state))
    # Freeing a task from its holder is no reason to offer it again to those who skipped it.
    ended = ["working"] if found.state == "working" else ["skipped", "problem"]
    held = update(assignments).filter_by(task_id=task).where(assignments.c.state.in_(ended))
    connection.execute(held.values(state="released", since=func.current_timestamp()))


def _row(team: Team, recording: Recording) -> dict:
    name, language, genre = recording.name.strip(), folded(recording.language), folded(recording.genre)
    if not (name and language and recording.audio):
        raise TeamError(f"{name or 'A recording'} needs a name, a language and audio.")
    return asdict(recording) | {
        "name": name,
        "language": language,
        "genre": _GENRES.get(genre, genre),
        "call": recording.call.strip(),
        "audio": team.database.stored_paths(recording.audio),
        "people": json.dumps([folded(person) for person in recording.people]),
    }
