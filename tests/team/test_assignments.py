from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from turnscribe.core.model import replace
from turnscribe.team import rows
from turnscribe.team.errors import TeamError
from turnscribe.team.pipelines import careful, double_blind
from turnscribe.team.supervising import add_pipeline, add_recordings, release, start, withdraw
from turnscribe.team.values import Recording


def begin(lab, stages, *recordings):
    recordings = recordings or [call("one")]
    add_recordings(lab.boss, recordings)
    add_pipeline(lab.boss, "work", stages)
    start(lab.boss, "work", [recording.name for recording in recordings])


def call(name, language="english", genre="telephone"):
    return Recording(name, (Path(f"/corpus/{name}.wav"),), language, "pilot", genre, 60.0)


def do(team, content):
    assignment = team.next_assignment()
    assert team.hand_in(assignment.id, content, 90.0)
    return assignment.stage, assignment.mode, [version.content for version in assignment.inputs]


def test_each_careful_stage_gets_the_one_before_and_the_right_person(lab):
    ann, ben, lea = lab.join("ann"), lab.join("ben"), lab.join("lea", supervisor=True)
    begin(lab, careful("safet-ctr"))
    first = ann.next_assignment()
    assert (first.recording, first.audio, first.profile) == ("one", (Path("/corpus/one.wav"),), "safet-ctr")
    assert ann.next_assignment() == first
    assert ben.next_assignment() is None
    assert do(ann, b"cut") == ("segment", "Segment", [])
    assert do(ann, b"typed") == ("first pass", "Transcribe", [b"cut"])
    assert ann.next_assignment() is None
    assert do(ben, b"checked") == ("second pass", "Review", [b"typed"])
    assert ann.next_assignment() is ben.next_assignment() is None
    assert do(lea, b"final") == ("team leader's pass", "Review", [b"checked"])
    tasks = rows.tasks(lea)
    assert [(t.state, t.person, t.active_seconds) for t in tasks] == [
        ("done", name, 90) for name in ("ann", "ann", "ben", "lea")
    ]
    assert rows.content(lea, tasks[-1].version) == b"final"
    assert abs(tasks[-1].since - datetime.now(UTC)) < timedelta(minutes=5)
    assert rows.pipelines(lea) == {"work": careful("safet-ctr")}


def test_a_blind_pair_goes_to_two_people_and_then_to_a_third(lab):
    ann, ben, cat = map(lab.join, ["ann", "ben", "cat"])
    begin(lab, double_blind())
    assert do(ann, b"A") == ("blind pass", "Transcribe", [])
    assert ann.next_assignment() is None
    assert ben.next_assignment().inputs == ()
    assert cat.next_assignment() is None
    do(ben, b"B")
    assert ann.next_assignment() is ben.next_assignment() is None
    assert do(cat, b"AB") == ("adjudication", "Adjudicate", [b"A", b"B"])


def test_only_the_halves_of_a_pair_are_blind_whatever_their_name(lab):
    first, judging = double_blind()
    begin(lab, [replace(first, name="typing"), judging])
    for name, blind in (("ann", True), ("ben", True), ("cat", False)):
        assert (team := lab.join(name)).next_assignment().blind is blind
        do(team, b"A")


def test_a_server_from_the_first_release_still_tells_the_usual_blind_pass(server_lab):
    begin(server_lab, double_blind())
    with server_lab.boss.supervising(writing=True) as connection:
        connection.exec_driver_sql("DROP FUNCTION my_copies")
    assert server_lab.join("ann").next_assignment().blind


def test_work_goes_by_language_and_telephone_first(lab):
    ann = lab.join("ann", "Polish", " RUSSIAN")
    work = call("news", "polish", "Broadcast"), call("chat", "wu"), call("call", "Russian", "CTS")
    begin(lab, careful()[:1], *work)
    for name in ("call", "news"):
        assert ann.next_assignment().recording == name
        do(ann, b"")
    assert ann.next_assignment() is None
    assert start(lab.boss, "work", ["news"]) == 0


def test_every_version_is_kept_once_and_corrections_count_until_the_next_stage_begins(lab):
    ann, ben = lab.join("ann"), lab.join("ben")
    begin(lab, careful()[1:])
    mine = ann.next_assignment().id
    assert all(ann.hand_in(mine, content, 5) for content in (b"v1", b"v1", b"v2"))
    assert ben.next_assignment().inputs[0].content == b"v2"
    assert ann.hand_in(mine, b"v2", 5)
    assert not ann.hand_in(mine, b"v3", 6)
    assert ben.next_assignment().inputs[0].content == b"v2"
    kept = [(rows.content(lab.boss, v.id), v.counts) for v in rows.versions(lab.boss)]
    assert kept == [(b"v1", True), (b"v2", True), (b"v3", False)]


def test_skipped_work_goes_to_others_and_reported_work_to_nobody(lab):
    ann, ben = lab.join("ann"), lab.join("ben")
    begin(lab, careful())
    skipped = ann.next_assignment().id
    ann.skip(skipped)
    assert ann.next_assignment() is None
    reported = ben.next_assignment().id
    ann.skip(skipped)
    assert rows.tasks(lab.boss)[0].state == "working"
    ben.report_problem(reported, "no sound: 100% 'silent'")
    assert ben.next_assignment() is None
    task = rows.tasks(lab.boss)[0]
    assert (task.state, task.person, task.note) == ("problem", "ben", "no sound: 100% 'silent'")
    release(lab.boss, task.id)
    assert ann.next_assignment().recording == "one"
    withdraw(lab.boss, task.id)
    assert ann.next_assignment() is None


def test_work_handed_in_after_a_release_is_kept_but_goes_no_further(lab):
    ann, ben = lab.join("ann"), lab.join("ben")
    begin(lab, careful())
    stuck = ann.next_assignment().id
    task = rows.tasks(lab.boss)[0].id
    release(lab.boss, task)
    do(ben, b"ben's")
    assert not ann.hand_in(stuck, b"ann's")
    assert do(ben, b"next")[2] == [b"ben's"]
    assert [version.person for version in rows.versions(lab.boss)] == ["ben", "ann", "ben"]
    with pytest.raises(TeamError, match="is done"):
        release(lab.boss, task)


def test_refusals_change_nothing(lab):
    ann, ben = lab.join("ann"), lab.join("ben")
    begin(lab, careful())
    hers, before = ann.next_assignment().id, rows.tasks(lab.boss)
    for words, attempt in [
        ("not yours", lambda: ben.hand_in(hers, b"x")),
        ("not yours", lambda: ben.skip(hers)),
        ("active_time", lambda: ann.hand_in(hers, b"x", -1)),
        ("Only a supervisor", lambda: rows.tasks(ann)),
        ("Only a supervisor", lambda: release(ben, before[0].id)),
        ("already a recording called one", lambda: add_recordings(lab.boss, [call("two"), call("one")])),
        ("no recording called two", lambda: start(lab.boss, "work", ["two"])),
        ("no pipeline", lambda: start(lab.boss, "play", ["one"])),
        ("already a pipeline", lambda: add_pipeline(lab.boss, "work", careful())),
        ("blind pair", lambda: add_pipeline(lab.boss, "odd", double_blind()[:1] + careful())),
    ]:
        with pytest.raises(TeamError, match=words):
            attempt()
    assert rows.tasks(lab.boss) == before
    assert not rows.versions(lab.boss)
