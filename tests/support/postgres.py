"""A PostgreSQL server of the tests' own, on a socket in a private folder, and teams on either database.

Import the fixtures into a conftest.py: `from support.postgres import lab, postgres, server_lab`.
"""

import itertools
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import psycopg
import pytest
from psycopg import sql

from turnscribe.team.supervising import add_person
from turnscribe.team.team import Team
from turnscribe.team.values import Person

PASSWORD = "correct-h0rse"
"""Of every login."""


def find_programs():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    found = debian[-1] if debian else shutil.which("initdb")
    return found and Path(found).resolve().parent


class Server:
    def __init__(self, folder, durable):
        self.folder, self._numbers, self._logins = folder, itertools.count(), set()
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "--no-sync", "--username=admin", "--auth=trust", "--encoding=UTF8", "--no-locale")
        (folder / "data/pg_hba.conf").write_text("local all admin trust\nlocal all all scram-sha-256\n")
        with (folder / "data/postgresql.conf").open("a") as settings:
            settings.write(f"listen_addresses = ''\nunix_socket_directories = '{folder}'\nport = 5432\n")
            settings.write(f"fsync = {durable}\n")

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log", self.folder / "log")

    def stop(self):
        """As a crash would."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    @contextmanager
    def down(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    def url(self, login, database):
        return f"postgresql://{quote(login)}@/{database}?host={self.folder}&port=5432"

    def add_login(self, name):
        if name not in self._logins:
            self._administer("CREATE ROLE {} LOGIN PASSWORD {}", sql.Identifier(name), PASSWORD)
            self._logins.add(name)

    def add_database(self, owner):
        self.add_login(owner)
        name = f"team{next(self._numbers)}"
        self._administer("CREATE DATABASE {} OWNER {}", sql.Identifier(name), sql.Identifier(owner))
        return name

    def _administer(self, statement, *values):
        with psycopg.connect(self.url("admin", "postgres"), autocommit=True) as connection:
            connection.execute(sql.SQL(statement).format(*values))

    def _run(self, program, *arguments):
        command = [find_programs() / program, "-D", self.folder / "data", *arguments]
        done = subprocess.run(command, user=self._user, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr


@contextmanager
def running_server(durable=False):
    # Not under pytest's folder: a socket's path must be short, and another user must reach it.
    with tempfile.TemporaryDirectory(prefix="turnscribe-pg-") as folder:
        server = Server(Path(folder), durable)
        server.start()
        try:
            yield server
        finally:
            server.stop()


class Lab:
    """A new team, whose supervisor `boss` is called sue. `server` is None for a SQLite file."""

    def __init__(self, folder, server=None):
        self.folder, self.server = folder, server
        self.database = server and server.add_database("sue")
        self.boss = Team.create(self.address("sue"), "sue", PASSWORD)

    def address(self, name):
        return self.server.url(name, self.database) if self.server else str(self.folder / "team.sqlite")

    def open(self, name):
        return Team.open(self.address(name), name, PASSWORD)

    def join(self, name, *languages, supervisor=False):
        if self.server:
            self.server.add_login(name)
        add_person(self.boss, Person(name, languages or ("english",), supervisor))
        return self.open(name)


@pytest.fixture(scope="session")
def postgres():
    if not find_programs():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    with running_server() as server:
        yield server


@pytest.fixture
def server_lab(postgres, tmp_path):
    return Lab(tmp_path, postgres)


@pytest.fixture(params=["sqlite", "postgresql"])
def lab(request, tmp_path):
    return request.getfixturevalue("server_lab") if request.param == "postgresql" else Lab(tmp_path)
