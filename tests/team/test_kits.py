from pathlib import Path

import pytest

from turnscribe.team import rows
from turnscribe.team.errors import TeamError
from turnscribe.team.kits import NewKit, add_kits, candidates
from turnscribe.team.supervising import add_recordings, release, withdraw
from turnscribe.team.values import KitItem, Recording, Role


def clip(name, call, genre="telephone", language="polish", people=()):
    return Recording(name, (Path(f"/clips/{name}.flac"),), language, "pilot", genre, 30, call, people=people)


@pytest.fixture
def ann(lab):
    add_recordings(
        lab.boss,
        [
            clip("1", "a show", "broadcast"),
            clip("2", "call c"),
            clip("3", "call d", language="wu"),
            clip("4", "call c"),
            clip("5", "call e", people=("ANN",)),
            clip("6", "call e"),
        ],
    )
    return lab.join("ann", "polish")


def offered(lab, auditor):
    return {found.recording.name: found.auditors for found in candidates(lab.boss, auditor)}


def test_nobody_is_given_their_own_call_or_a_clip_twice(lab, ann):
    assert list(offered(lab, "ann")) == ["2", "4", "3", "1"]
    add_kits(lab.boss, "mls", [NewKit("ann", "Polish", [KitItem("2"), KitItem("3", Role.DISTRACTOR)])])
    assert list(offered(lab, "ann")) == ["4", "1"]
    assert offered(lab, "ben") == {"2": ("ann",), "4": (), "3": (), "5": (), "6": (), "1": ()}
    for names in ("5", "6", "2", "44"):
        with pytest.raises(TeamError, match="took part in .*, or has been given it"):
            add_kits(lab.boss, "mls", [NewKit("ann", "polish", [KitItem(name) for name in names])])
    with pytest.raises(TeamError, match="who knows wu"):
        add_kits(lab.boss, "mls", [NewKit("ann", "wu", [KitItem("4")])])


def test_a_kit_is_judged_by_its_auditor_and_then_handed_in(lab, ann):
    ben = lab.join("ben", "polish")
    add_kits(lab.boss, "mls", [NewKit("ann", "polish", [KitItem("1")])])
    add_kits(
        lab.boss,
        "mls",
        [NewKit("ann", "polish", [KitItem("3", Role.DISTRACTOR), KitItem("2", reference="4")])],
    )
    assert ben.next_assignment() is None
    kit = ann.next_assignment()
    first, second = kit.clips
    assert (kit.mode, kit.questionnaire, kit.language) == ("Audit", "mls", "polish")
    assert (first.audio, second.reference) == ((Path("/clips/3.flac"),), (Path("/clips/4.flac"),))
    with pytest.raises(TeamError, match="kit of yours"):
        ben.judge(first.id, {"polish": "yes"})
    ann.judge(first.id, {"polish": "yes"})
    ann.judge(first.id, {"polish": "no"}, "吴语?", 4)
    assert [c.answers for c in ann.next_assignment().clips] == [{"polish": "no"}, None]
    with pytest.raises(TeamError, match="not judged"):
        ann.hand_in(kit.id)
    ann.judge(second.id, {"polish": "yes"}, "", 5)
    assert ann.hand_in(kit.id)
    ann.judge(second.id, {"polish": "yes"}, "", 5)
    with pytest.raises(TeamError, match="unfinished kit"):
        ann.judge(second.id, {"polish": "no"})
    assert [
        (j.auditor, j.recording.language, j.role, j.answers, j.comment) for j in rows.judgments(lab.boss)
    ] == [
        ("ann", "wu", Role.DISTRACTOR, {"polish": "no"}, "吴语?"),
        ("ann", "polish", Role.TARGET, {"polish": "yes"}, ""),
    ]
    task = rows.tasks(lab.boss)[1]
    assert (task.state, task.data_set, task.seconds, task.active_seconds) == ("done", "pilot", 60, 9)


def test_a_skipped_kit_waits_for_a_supervisor_and_a_withdrawn_one_frees_its_unjudged_clips(lab, ann):
    (task,) = add_kits(lab.boss, "mls", [NewKit("ann", "polish", [KitItem("2"), KitItem("4")])])
    kit = ann.next_assignment()
    ann.judge(kit.clips[0].id, {"polish": "yes"})
    ann.skip(kit.id)
    assert ann.next_assignment() is None
    release(lab.boss, task)
    assert ann.next_assignment().clips[0].answers == {"polish": "yes"}
    withdraw(lab.boss, task)
    assert ann.next_assignment() is None
    assert (offered(lab, "ben")["2"], offered(lab, "ben")["4"]) == (("ann",), ())
