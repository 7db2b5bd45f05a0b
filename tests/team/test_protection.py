"""Plain SQL, as ordinary logins, on the tests' own server."""

from contextlib import ExitStack
from pathlib import Path

import psycopg
import pytest
from psycopg.errors import InsufficientPrivilege, SerializationFailure
from support.postgres import PASSWORD

from turnscribe.team import rows
from turnscribe.team.kits import NewKit, add_kits
from turnscribe.team.pipelines import double_blind
from turnscribe.team.schema import metadata
from turnscribe.team.supervising import add_person, add_pipeline, add_recordings, start
from turnscribe.team.values import KitItem, Person, Recording, Role


@pytest.fixture
def lab(server_lab):
    """Ann has handed in half of a blind pair as assignment 1. Cat has a kit, as assignment 2."""
    lab = server_lab
    ann, cat = lab.join("ann"), lab.join("cat", "polish")
    lab.join("ben")
    add_recordings(lab.boss, [Recording(n, (Path(f"/{n}.wav"),), "english") for n in ("call", "1", "2")])
    add_pipeline(lab.boss, "dual", double_blind())
    start(lab.boss, "dual", ["call"])
    add_kits(lab.boss, "mls", [NewKit("cat", "polish", [KitItem("1", Role.DISTRACTOR), KitItem("2")])])
    ann.hand_in(ann.next_assignment().id, b"ann's words")
    cat.judge(cat.next_assignment().clips[0].id, {"polish": "no"})
    return lab


@pytest.fixture
def login(lab):
    with ExitStack() as connections:

        def login(name):
            lab.server.add_login(name)
            options = {"password": PASSWORD, "autocommit": True, "options": "-c search_path=turnscribe"}
            connection = connections.enter_context(psycopg.connect(lab.address(name), **options))
            return lambda sql: cursor.fetchall() if (cursor := connection.execute(sql)).description else []

        yield login


def everything(sql):
    return {table: sql(f"SELECT * FROM {table} ORDER BY 1") for table in metadata.tables}


def test_only_supervisors_see_any_row_of_any_table(lab, login):
    for name in ("ben", "cat", "stranger"):
        assert not any(everything(login(name)).values())
    ben = login("ben")
    assert not ben("SELECT * FROM pg_stats WHERE schemaname = 'turnscribe'")
    add_person(lab.boss, Person("ben", supervisor=True))
    assert all(everything(ben).values())
    add_person(lab.boss, Person("ben"))
    assert not any(everything(ben).values())


def test_the_functions_tell_neither_the_other_half_nor_hidden_labels(login):
    ben, cat = login("ben"), login("cat")
    assert ben("SELECT * FROM claim()") == [(3,)]
    assert not ben("SELECT * FROM generate_series(1, 9) n, my_inputs(n)")
    assert not ben("SELECT * FROM generate_series(1, 9) n, my_clips(n)")
    assert not login("stranger")("SELECT * FROM claim()")
    told = str(cat("SELECT * FROM my_clips(2), my_assignment()"))
    assert "1.wav" in told and "distractor" not in told and "english" not in told
    plan = (
        "EXPLAIN (ANALYZE, COSTS off, TIMING off, SUMMARY off) SELECT FROM kit_items WHERE id = 1 AND role ="
    )
    assert str(cat(f"{plan} 'distractor'")).replace("distractor", "target") == str(cat(f"{plan} 'target'"))


def test_nobody_writes_as_someone_else(lab, login):
    lab.join("lea", supervisor=True)
    owner, ben, lea = login("sue"), login("ben"), login("lea")
    before = everything(owner)
    for sql in (ben, lea):
        assert not sql("SELECT * FROM hand_in(1, 'forged', 0)")
        assert not sql("SELECT * FROM give_back(2, TRUE, 'forged')")
        assert not sql("SELECT * FROM judge(1, '{}', 'forged', 0)")
        for statement in (
            "INSERT INTO versions VALUES (9, 1, 0, now(), TRUE, 'forged')",
            "INSERT INTO judgments VALUES (2, '{}', 'forged', 0)",
            "UPDATE versions SET content = 'forged'",
            "UPDATE assignments SET person = 'ben'",
            "UPDATE tasks SET auditor = 'ben'",
            "DELETE FROM versions",
            "TRUNCATE judgments",
            "SET SESSION AUTHORIZATION ann",
            "ALTER TABLE versions DISABLE ROW LEVEL SECURITY",
            "CREATE FUNCTION turnscribe.max(integer) RETURNS integer RETURN 1",
        ):
            with pytest.raises(InsufficientPrivilege):
                sql(statement)
    with pytest.raises(InsufficientPrivilege):
        ben("INSERT INTO languages VALUES ('ben', 'polish')")
    ben("UPDATE people SET supervisor = TRUE")
    ben("UPDATE tasks SET state = 'open'")
    ben("DELETE FROM languages")
    assert everything(owner) == before


def test_a_temporary_table_does_not_make_a_supervisor(login):
    ben = login("ben")
    ben("CREATE TEMPORARY TABLE people AS SELECT 'ben' AS name, TRUE AS supervisor")
    ben("GRANT ALL ON pg_temp.people TO PUBLIC")
    assert not ben("SELECT * FROM turnscribe.versions")


def test_an_old_snapshot_cannot_claim(lab, login):
    ben = login("ben")
    ben("BEGIN ISOLATION LEVEL REPEATABLE READ")
    ben("SELECT * FROM who_am_i()")
    lab.open("cat").judge(2, {"polish": "yes"})
    with pytest.raises(SerializationFailure):
        ben("SELECT * FROM claim()")
    assert rows.tasks(lab.boss)[1].state == "open"
