"""A team's database as one person sees it, and what an annotator does with it.

Supervisors also use supervising.py, kits.py and rows.py. Any call may raise `Unreachable`, and
each of an annotator's calls can then safely be made again.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import msgspec
from sqlalchemy import Connection, Row, inspect, text

from ..storage.assignments import BLIND_PASS
from . import procedures
from .address import parse_address
from .database import Database
from .errors import TeamError
from .schema import LARGEST_VERSION, REVISION
from .values import Assignment, Clip, Person, Version


class Team:
    def __init__(self, database: Database, name: str | None) -> None:
        self.database = database
        self.address = database.address.text
        """Without the password."""
        with database.transaction() as connection:
            self._check_revision(connection)
            self.me = self._person(connection, database.who(connection, name))

    @classmethod
    def open(cls, address: str | Path, name: str | None = None, password: str | None = None) -> Self:
        """`name` says who is using a SQLite file. On PostgreSQL the login does."""
        return cls(Database(parse_address(address, password)), name)

    @classmethod
    def create(cls, address: str | Path, name: str | None = None, password: str | None = None) -> Self:
        """Sets up a team with this person as its supervisor, or upgrades one, keeping all its work."""
        from .setting_up import set_up

        database = Database(parse_address(address, password))
        set_up(database, name)
        return cls(database, name)

    def next_assignment(self) -> Assignment | None:
        """The one in hand, or else a new one. None when there is nothing that this person may do."""
        with self.database.transaction(writing=True) as connection:
            self._call(connection, procedures.CLAIM)
            return self._assignment(connection)

    def hand_in(self, assignment: int, content: bytes = b"", active_seconds: float = 0.0) -> bool:
        """Keeps a version, and says whether it goes on to the next stage. A kit has no content.

        It does not go on after a release, or once the next stage has begun. `active_seconds` is the
        total for the assignment.
        """
        if len(content) > LARGEST_VERSION:
            raise TeamError(f"A version can be at most {LARGEST_VERSION // 1_000_000} MB.")
        rows = self._change(
            procedures.HAND_IN, assignment=assignment, content=content, active_seconds=active_seconds
        )
        if not rows:
            raise TeamError(f"Assignment {assignment} is not yours, or has clips that are not judged yet.")
        return bool(rows[0][0])

    def skip(self, assignment: int, note: str = "") -> None:
        """Leaves it to someone else."""
        self._give_back(assignment, False, note)

    def report_problem(self, assignment: int, note: str) -> None:
        """Holds it back from everyone until a supervisor releases it."""
        self._give_back(assignment, True, note)

    def judge(
        self, clip: int, answers: Mapping[str, str], comment: str = "", active_seconds: float = 0.0
    ) -> None:
        """Replaces any earlier answers, until the kit is handed in."""
        stored = json.dumps(dict(answers))
        if not self._change(
            procedures.JUDGE, clip=clip, answers=stored, comment=comment, active_seconds=active_seconds
        ):
            raise TeamError(f"Clip {clip} is not in an unfinished kit of yours.")

    @contextmanager
    def supervising(self, writing: bool = False) -> Iterator[Connection]:
        with self.database.transaction(writing) as connection:
            if not self._person(connection, self.me.name).supervisor:
                raise TeamError(f"Only a supervisor can do that, and {self.me.name} is not one.")
            if writing:
                connection.execute(text(procedures.TAKE_TURN))
            yield connection

    def _give_back(self, assignment: int, problem: bool, note: str) -> None:
        rows = self._change(procedures.GIVE_BACK, assignment=assignment, problem=problem, note=note)
        if not rows or rows[0][0] == "done":
            raise TeamError(f"Assignment {assignment} is not yours, or is already handed in.")

    def _assignment(self, connection: Connection) -> Assignment | None:
        rows = self._call(connection, procedures.MY_ASSIGNMENT)
        if not rows:
            return None
        id_, stage, mode, language, profile, recording, audio, questionnaire = rows[0]
        paths = self.database.paths
        if questionnaire:
            clips = tuple(
                Clip(clip, paths(sound), paths(reference), read_answers(answers), comment)
                for clip, sound, reference, answers, comment in self._call(
                    connection, procedures.MY_CLIPS, assignment=id_
                )
            )
            return Assignment(id_, stage, mode, language, questionnaire=questionnaire, clips=clips)
        inputs = tuple(Version(*row) for row in self._call(connection, procedures.MY_INPUTS, assignment=id_))
        if self.database.has(connection, procedures.MY_COPIES):
            blind = self._call(connection, procedures.MY_COPIES, assignment=id_)[0][0] == 2
        else:
            blind = stage == BLIND_PASS
        return Assignment(id_, stage, mode, language, profile, recording, paths(audio), inputs, blind=blind)

    def _call(self, connection: Connection, procedure: procedures.Procedure, **values: Any) -> Sequence[Row]:
        return self.database.call(connection, procedure, self.me.name, **values)

    def _change(self, procedure: procedures.Procedure, **values: Any) -> Sequence[Row]:
        with self.database.transaction(writing=True) as connection:
            return self._call(connection, procedure, **values)

    def _person(self, connection: Connection, name: str) -> Person:
        rows = self.database.call(connection, procedures.WHO_AM_I, name)
        if not rows:
            raise TeamError(f"{self.address}: {name} is not in this team. A supervisor can add them.")
        return Person(name, tuple(row[2] for row in rows if row[2]), bool(rows[0][1]))

    def _check_revision(self, connection: Connection) -> None:
        if not inspect(connection).has_table("turn"):
            raise TeamError(f"{self.address}: no team has been set up here.")
        if connection.scalar(text("SELECT version_num FROM alembic_version")) != REVISION:
            raise TeamError(
                f"{self.address}: this team was set up by another version of Turnscribe. "
                "Use the newer of the two, and have the team's owner set it up again, which keeps all work."
            )


def read_answers(stored: str | None) -> dict[str, str] | None:
    """None also for what another program stored wrongly, so that it cannot stop a whole report."""
    try:
        return msgspec.json.decode(stored or "", type=dict[str, str])
    except msgspec.DecodeError:
        return None
