import json
import logging
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import traceback
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import CheckConstraint, inspect
from support.postgres import PASSWORD, Lab

from turnscribe.team import database, rows
from turnscribe.team.address import parse_address
from turnscribe.team.errors import LoginRefused, TeamError, Unreachable
from turnscribe.team.pipelines import double_blind
from turnscribe.team.schema import REVISION, metadata
from turnscribe.team.supervising import add_person, add_pipeline, add_recordings, start
from turnscribe.team.team import Team
from turnscribe.team.values import Person, Recording


def begin(lab, count=1):
    names = [f"call{number}" for number in range(count)]
    add_recordings(lab.boss, [Recording(name, (lab.folder / f"{name}.wav",), "english") for name in names])
    add_pipeline(lab.boss, "dual", double_blind())
    start(lab.boss, "dual", names)
    return names


def test_the_migrations_make_the_declared_schema(lab):
    with lab.boss.supervising() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, metadata) == []
        assert context.get_current_revision() == REVISION
        for name, table in metadata.tables.items():
            declared = {check.name for check in table.constraints if isinstance(check, CheckConstraint)}
            assert {check["name"] for check in inspect(connection).get_check_constraints(name)} == declared


def test_setting_up_again_keeps_the_work_and_promotes_nobody(lab):
    ann = lab.join("ann")
    begin(lab)
    assignment = ann.next_assignment()
    Team.create(lab.address("sue"), "sue", PASSWORD)
    if lab.server:
        with pytest.raises(TeamError, match="permission denied"):
            Team.create(lab.address("ann"), "ann", PASSWORD)
    else:
        Team.create(lab.address("ann"), "ann")
    assert ann.next_assignment() == assignment
    assert rows.people(lab.boss) == [Person("ann", ("english",)), Person("sue", (), True)]


def test_a_team_of_a_newer_version_is_refused(lab):
    with lab.boss.supervising(writing=True) as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = 'later'")
    for attempt in (Team.open, Team.create):
        with pytest.raises(TeamError, match="newer"):
            attempt(lab.address("sue"), "sue", PASSWORD)


def test_twenty_processes_at_once_never_get_the_same_work(lab):
    people = [f"worker{number}" for number in range(20)]
    for name in people:
        if lab.server:
            lab.server.add_login(name)
        add_person(lab.boss, Person(name, ("english",)))
    names = begin(lab, 12)
    done = subprocess.run(
        [sys.executable, Path(__file__).with_name("claim_at_once.py")],
        input=json.dumps({name: lab.address(name) for name in people}),
        env=os.environ | {"PGPASSWORD": PASSWORD},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    given = json.loads(done.stdout)
    for name in names:
        who, _, stages = zip(*(row for row in given if row[1] == name), strict=True)
        assert sorted(stages) == ["adjudication", "blind pass", "blind pass"]
        assert len(set(who)) == 3
    assert {task.state for task in rows.tasks(lab.boss)} == {"done"}


def test_work_is_handed_in_once_a_stopped_server_is_back(server_lab):
    ann = server_lab.join("ann")
    begin(server_lab)
    assignment = ann.next_assignment()
    with pytest.raises(Unreachable), server_lab.boss.supervising() as connection, server_lab.server.down():
        for attempt in (lambda: ann.hand_in(assignment.id, b"words"), lambda: server_lab.open("ann")):
            with pytest.raises(Unreachable, match=r"^postgresql://ann@.* cannot be reached: .*\Z"):
                attempt()
        connection.exec_driver_sql("SELECT 1")
    assert ann.next_assignment() == assignment
    assert ann.hand_in(assignment.id, b"words")


def test_a_server_that_never_answers_is_given_up(monkeypatch):
    monkeypatch.setattr(database, "CONNECT_SECONDS", 2)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(Unreachable, match="timeout"):
        Team.open(f"postgresql://ann@127.0.0.1:{silent.getsockname()[1]}/team")


def test_a_person_is_their_login(server_lab):
    server_lab.join("ann")
    assert Team.open(server_lab.address("ann"), "sue", PASSWORD).me == Person("ann", ("english",))
    server_lab.server.add_login("stranger")
    with pytest.raises(TeamError, match="stranger is not in this team"):
        server_lab.open("stranger")
    with pytest.raises(TeamError, match="does not exist") as raised:
        Team.open(server_lab.server.url("ann", "misspelt"), password=PASSWORD)
    assert type(raised.value) is TeamError


def test_passwords_stay_out_of_addresses_logs_and_errors(server_lab, caplog):
    caplog.set_level(logging.DEBUG, "sqlalchemy")
    caplog.set_level(logging.DEBUG, "psycopg")
    address = server_lab.address("sue")
    team = Team.open(address.replace("sue@", f"sue:{PASSWORD}@"))
    assert team.address == Team.open(f"{address}&password={PASSWORD}").address == address
    said = repr(vars(team.database))
    for wrong in (address, address.replace("sue@", "sue:wr0ng@wr0ng/#?@")):
        with pytest.raises(LoginRefused) as raised:
            Team.open(wrong)
        said += "".join(traceback.format_exception(raised.value))
    assert caplog.text
    assert not any(secret in said + caplog.text for secret in (PASSWORD, "wr0ng"))


@pytest.mark.parametrize(
    ("typed", "password"),
    [
        ("postgresql://ann:s3c%40ret@lab:5433/team", "s3c@ret"),
        (" postgres://ann:s3c@r/e:t@lab:5433/team\n", "s3c@r/e:t"),
        ("PostgreSQL+psycopg://ann@lab:5433/team?password=s3c+ret", "s3c+ret"),
    ],
)
def test_a_password_is_parted_from_the_address(typed, password):
    address = parse_address(typed)
    assert (address.text, address.secrets) == ("postgresql://ann@lab:5433/team", {"password": password})


@pytest.mark.parametrize(
    "typed",
    [
        "postgresql://ann:s3cret/team",
        "postgresql:/ann:s3cret@lab/team",
        "postgresql//ann:s3cret@lab/team",
        "ann:s3cret@lab/team",
        "mysql://ann:s3cret@lab/team",
        "host=lab password = s3cret",
        "postgresql://lab:5432/team?password=s3cret@s3cret",
    ],
)
def test_a_mistyped_address_is_refused_without_being_quoted(typed):
    with pytest.raises(TeamError) as raised:
        parse_address(typed)
    assert "s3cret" not in str(raised.value)


def test_a_file_moves_with_its_audio_and_is_never_made_by_opening(tmp_path):
    (tmp_path / "a #1?%ü").mkdir()
    lab = Lab(tmp_path / "a #1?%ü")
    ann = lab.join("ann")
    begin(lab)
    moved = shutil.move(lab.folder, tmp_path / "elsewhere")
    lab.folder.mkdir()
    with pytest.raises(Unreachable):
        ann.next_assignment()
    assert not list(lab.folder.iterdir())
    assert Team.open(moved / "team.sqlite", "ann").next_assignment().audio == (moved / "call0.wav",)
    with closing(sqlite3.connect(moved / "team.sqlite")) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("delete",)


def test_other_files_are_refused_and_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("Not a database. " * 20)
    with closing(sqlite3.connect(tmp_path / "other.db")) as connection:
        connection.execute("CREATE TABLE music (title)")
    for file in list(tmp_path.iterdir()):
        before = file.read_bytes()
        for attempt in (Team.open, Team.create):
            with pytest.raises(TeamError, match=file.name) as raised:
                attempt(file, "sue")
            assert type(raised.value) is TeamError
        assert file.read_bytes() == before
