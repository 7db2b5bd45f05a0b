import json
from collections import Counter

import pytest
from support.clips import write_clips

from turnscribe.app.cli.main import main
from turnscribe.core.errors import TurnscribeError
from turnscribe.core.questionnaire import Judgment
from turnscribe.storage.audits import FolderAudit
from turnscribe.storage.questionnaires import load_questionnaire


def audit_of(folder, name):
    return FolderAudit(folder, load_questionnaire(name))


def judge(audit, auditor, answers):
    clips = audit.begin(auditor)[0]
    for clip in clips:
        audit.keep(Judgment(clip.id, auditor, answers(clip), facts=clip.facts))
    return clips


@pytest.mark.parametrize("layout", ["{channel}/u{n}", "u{n}_{channel}", "u{n}/{channel}"])
def test_no_judge_hears_an_utterance_twice_and_channels_are_balanced(tmp_path, layout):
    write_clips(tmp_path, *(layout.format(channel=channel, n=n) for channel in "BCD" for n in range(6)))
    audit = audit_of(tmp_path, "rats-intelligibility")
    given = {who: judge(audit, who, lambda _: {"intelligibility": "3"}) for who in "abc"}
    for clips in given.values():
        assert sorted(clip.facts["utterance"] for clip in clips) == [f"u{n}" for n in range(6)]
        assert Counter(clip.facts["channel"] for clip in clips) == dict.fromkeys("BCD", 2)
    assert len({clip.id for clips in given.values() for clip in clips}) > 12
    write_clips(tmp_path, *(layout.format(channel="A", n=n) for n in range(6)))
    assert audit.begin("a")[0] == given["a"]


def test_pairs_are_drawn_anew_for_each_listener_and_the_same_on_resuming(tmp_path):
    write_clips(tmp_path, *(f"{system}/u{n}" for system in ("old", "new") for n in range(20)))
    audit = audit_of(tmp_path, "ab-test")
    one, other = audit.begin("a")[0], audit.begin("b")[0]
    assert one == audit.begin("a")[0] and [clip.id for clip in one] != [clip.id for clip in other]
    assert 4 < sum(clip.facts["played_as_a"] == "old" for clip in one) < 16
    write_clips(tmp_path, "old/alone")
    with pytest.raises(TurnscribeError, match="does not hold for alone"):
        audit.begin("a")


def test_only_what_passed_the_first_stage_reaches_the_second(tmp_path):
    write_clips(tmp_path, "s1/a", "s1/bad", "s1/c", "s2/a")
    first, second = audit_of(tmp_path, "rats-speaker-1"), audit_of(tmp_path, "rats-speaker-2")
    with pytest.raises(TurnscribeError, match="comes first"):
        second.begin("a")
    fine = {"quality": "good", "expected_sex": "yes", "expected_language": "yes"}
    judge(first, "a", lambda clip: fine | ({"quality": "poor"} if "bad" in clip.id else {}))
    clips = judge(second, "a", lambda _: {"same_speaker": "yes"})
    assert [clip.facts["files"] for clip in clips] == ["s1/a | s1/c", "s2/a"]
    judge(first, "a", lambda _: fine)
    assert [judgment.clip for judgment in second.begin("a")[1]] == ["s2"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("audio_id\tlanguage_code\taudit_type\n0100001\tpol\t\n0100002\tcmn\tdistractor\n", "utf-8"),
        (
            "Kit\r\n\r\nAudio ID;Language Code;Audit Type\r\n100,001;pol;\r\n100002.0;cmn;Distractor\r\n",
            "utf-16",
        ),
        ("file,language_code,audit_type\n0100001.wav,pol,target\n0100002.WAV,cmn,distractor\n", "utf-8-sig"),
    ],
)
def test_a_distractor_is_asked_about_in_the_targets_language(tmp_path, text, encoding):
    write_clips(tmp_path, "0100001", "0100002")
    (tmp_path / "clips.csv").write_bytes(text.encode(encoding))
    facts = {clip.id: clip.facts for clip in audit_of(tmp_path, "mls-language").begin("a")[0]}["0100002"]
    assert (facts["audit_type"], facts["language_code"], facts["auditor_lang"]) == (
        "distractor",
        "cmn",
        "pol",
    )


def test_a_keyword_audit_needs_its_keywords(tmp_path):
    with pytest.raises(TurnscribeError, match="needs the keyword of one"):
        audit_of(write_clips(tmp_path, "one"), "rats-keyword").begin("a")


def test_a_line_cut_short_by_a_crash_loses_nothing_else_and_damage_is_reported(tmp_path):
    audit = audit_of(tmp_path, "rats-language")
    audit.keep(Judgment("one", "../a"))
    (path,) = tmp_path.glob("audits/rats-language/*.jsonl")
    path.write_bytes(path.read_bytes() + b'{"clip": "tw')
    assert len(audit.judgments()) == 1
    audit.keep(Judgment("two", "../a"))
    assert [judgment.clip for judgment in audit.judgments()] == ["one", "two"]
    path.write_bytes(b"oops\n" + path.read_bytes())
    with pytest.raises(TurnscribeError, match="line 1: this is not a judgment"):
        audit.judgments()


def test_the_command_exports_several_auditors(tmp_path, capsys):
    clips, out = write_clips(tmp_path / "clips", "A/one", "A/two"), tmp_path / "out"
    assert main(["audit", str(clips)]) == 2
    audit = audit_of(clips, "rats-intelligibility")
    for who in "ab":
        judge(audit, who, lambda clip: {"intelligibility": "2" if "one" in clip.id else "4"})
    audit.begin("c")
    audit.keep(Judgment("A/one", "c"))
    assert main(["audit", str(clips), "-o", str(out), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert len(found["judgments"]) == 4 and found["agreement"][0]["kappa"] == 1
    assert (out / "channels.tsv").read_text().splitlines()[1] == "intelligibility\tA\t4\t3.0\t1.1547"
    assert main(["audit", str(clips), "-o", str(out)]) == 2
    assert main(["audit", str(clips), "-o", str(out), "--force"]) == 0
    assert "Agreement" in capsys.readouterr().out


def test_the_reference_is_the_start_of_the_earliest_call(tmp_path):
    write_clips(tmp_path, "1", "2", "3")
    rows = "audio_id,source,datetime,btime\n1,x:1,2024-03-02,0\n2,y:1,2024-01-20,100.5\n3,y:1,2024-01-20,30\n"
    (table := tmp_path / "metadata.csv").write_text(rows)
    first, second = audit_of(tmp_path, "cmn-speaker").begin("a")[0]
    assert (first.facts["files"], first.reference, second.reference) == ("3 | 2", "", str(tmp_path / "3.wav"))
    table.write_text(rows.replace("2024-03-02", "02/03/2024"))
    with pytest.raises(TurnscribeError, match="line 2: write the datetime"):
        audit_of(tmp_path, "cmn-speaker").begin("a")
