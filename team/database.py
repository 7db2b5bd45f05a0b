"""Transactions on either database, with their failures put in the user's words.

Each transaction has its own connection, so threads can share a `Database` and a restart leaves
nothing stale.
"""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sqlalchemy import Connection, NullPool, Row, create_engine, text
from sqlalchemy.exc import DBAPIError, OperationalError, StatementError

from ..storage.settings import login_name
from .address import Address
from .errors import LoginRefused, TeamError, Unreachable
from .procedures import Procedure
from .schema import SCHEMA

CONNECT_SECONDS = 3
WAIT_SECONDS = 20
"""For someone else's change to end."""

_FILE_AWAY = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL)


class Database:
    def __init__(self, address: Address) -> None:
        self.address = address
        self._engine = create_engine(
            "sqlite://" if address.file else "postgresql+psycopg://",
            creator=self._connect,
            poolclass=NullPool,
            hide_parameters=True,
        )

    @contextmanager
    def transaction(self, writing: bool = False) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                if self.address.file:
                    connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
                yield connection
        except (StatementError, UnicodeError) as error:
            raise self._explained(error) from None

    def call(self, connection: Connection, procedure: Procedure, me: str, **values: Any) -> Sequence[Row]:
        if not self.address.file:
            arguments = ", ".join(f"CAST(:{name} AS {kind})" for name, kind in procedure.parameters.items())
            return connection.execute(text(f"SELECT * FROM {procedure.name}({arguments})"), values).all()
        results = [connection.execute(text(sql), {**values, "me": me}) for sql in procedure.statements]
        return results[-1].all()

    def has(self, connection: Connection, procedure: Procedure) -> bool:
        """A server has the procedures of the version that last set it up."""
        found = text("SELECT to_regproc(:name) IS NOT NULL")
        return bool(self.address.file or connection.execute(found, {"name": procedure.name}).scalar())

    def who(self, connection: Connection, claimed: str | None) -> str:
        if self.address.file:
            return (claimed or login_name()).strip()
        return connection.execute(text("SELECT session_user")).scalar_one()

    def stored_paths(self, paths: Iterable[Path]) -> str:
        """Audio under a SQLite file's folder moves with it, wherever a share is mounted."""
        whole = [Path(os.path.normpath(Path(path).absolute())) for path in paths]
        if file := self.address.file:
            whole = [p.relative_to(file.parent) if p.is_relative_to(file.parent) else p for p in whole]
        return json.dumps([path.as_posix() for path in whole])

    def paths(self, stored: str | None) -> tuple[Path, ...]:
        folder = self.address.file.parent if self.address.file else Path()
        return tuple(folder / path for path in json.loads(stored or "[]"))

    def _connect(self) -> Any:
        if file := self.address.file:
            # mode=rw: a share that is not mounted must not turn into a new, empty team.
            uri = f"file://{quote(os.fsencode('/' + file.as_posix().removeprefix('/')), safe='/:')}?mode=rw"
            connection = sqlite3.connect(uri, uri=True, timeout=WAIT_SECONDS, isolation_level=None)
            connection.execute("PRAGMA foreign_keys = ON")
            return connection
        import psycopg

        settings: dict[str, Any] = {
            "connect_timeout": CONNECT_SECONDS,
            "keepalives_idle": 5,
            "keepalives_interval": 2,
            "tcp_user_timeout": 10_000,
            "client_encoding": "utf8",
            # The last setting frees the team's turn if this machine vanishes while it has it.
            "options": f"-c search_path={SCHEMA} -c lock_timeout={WAIT_SECONDS}s "
            "-c idle_in_transaction_session_timeout=60s",
            **self.address.secrets,
        }
        return psycopg.connect(self.address.text, **settings)

    def _explained(self, error: Exception) -> TeamError:
        cause = error.orig if isinstance(error, StatementError) else error
        reason = str(cause).strip().partition("\n")[0].rpartition("FATAL:")[2].strip()
        where = self.address.text
        if self.address.file:
            away = getattr(cause, "sqlite_errorcode", 0) & 0xFF in _FILE_AWAY
        elif isinstance(error, DBAPIError) and error.statement is None and _about_login(cause, reason):
            return LoginRefused(f"{where}: the server refused the login: {reason}")
        else:
            # libpq gives no code for a failure to connect, only the server's words.
            away = isinstance(error, OperationalError) and "does not exist" not in reason
        if away:
            return Unreachable(f"{where}: the team's database cannot be reached: {reason}")
        return TeamError(f"{where}: {reason}")


def _about_login(cause: BaseException | None, reason: str) -> bool:
    if getattr(getattr(cause, "pgconn", None), "needs_password", False):
        return True
    return any(sign in reason for sign in ("password", "authentication", "pg_hba.conf", 'role "'))
