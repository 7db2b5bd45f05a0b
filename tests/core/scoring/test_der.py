import random
import re
import shutil
import subprocess

import pytest

from turnscribe.core.errors import TurnscribeError
from turnscribe.core.model import Channel, Segment
from turnscribe.core.scoring.der import NOBODY, DiarizationScore, score_diarization
from turnscribe.core.time import SECOND, from_seconds
from turnscribe.core.transcript import Transcript
from turnscribe.formats import registry

needs_sctk = pytest.mark.skipif(not shutil.which("sctk"), reason="NIST's sctk is not installed")
MEETINGS = ["EN2002a", "ES2004a", "ES2011a", "IB4001", "IS1009a", "TS3003a"]


def turns(*rows, recording="talk"):
    segments = [Segment(from_seconds(start), from_seconds(end), name) for name, start, end in rows]
    return Transcript(segments, channels=[Channel(0, recording)])


def uem(text):
    return registry.read(text.encode(), "a.uem")[1]


def seconds(score):
    return [time / SECOND for time in score.times]


def read(path):
    return path and registry.read(path.read_bytes(), path.name)[1]


def md_eval_times(report):
    names = ("SCORED SPEAKER", "MISSED SPEAKER", "FALARM SPEAKER", "SPEAKER ERROR")
    return [float(re.findall(rf"{name} TIME = *([\d.]+)", report)[-1]) for name in names]


def assert_equals_md_eval(reference, hypothesis, regions, collar):
    options = ["-c", str(collar), "-r", reference, "-s", hypothesis, *(["-u", regions] if regions else [])]
    report = subprocess.run(["sctk", "md-eval", *options], capture_output=True, text=True, check=True).stdout
    score = score_diarization(read(reference), read(hypothesis), read(regions), from_seconds(collar))
    assert seconds(score) == pytest.approx(md_eval_times(report), abs=0.0051)


def test_each_kind_of_error_goes_to_its_speaker():
    reference = turns(("Ann", 0, 10), ("Ben", 8, 14), ("Ann", 16, 20))
    hypothesis = turns(("1", 0, 11), ("2", 11, 15), ("3", 15, 16), ("1", 16, 20))
    score = score_diarization(reference, hypothesis)
    assert (score.der, score.missed, score.false_alarm, score.confusion) == (25, 10, 10, 5)
    assert {name: seconds(own) for name, own in score.by_speaker.items()} == {
        "Ann": [14, 0, 0, 0],
        "Ben": [6, 2, 1, 1],
        NOBODY: [0, 0, 1, 0],
    }
    assert [(error.start / SECOND, error.end / SECOND, error.kind) for error in score.errors] == [
        (8, 10, "missed"),
        (10, 11, "confusion"),
        (14, 15, "false alarm"),
        (15, 16, "false alarm"),
    ]
    assert score.matches == [("talk", "Ann", "1"), ("talk", "Ben", "2")]


def test_the_collar_is_per_side():
    score = score_diarization(turns(("Ann", 0, 10)), turns(("1", 1, 10)), collar=SECOND // 4)
    assert seconds(score) == [9.5, 0.75, 0, 0]
    with pytest.raises(TurnscribeError, match="negative"):
        score_diarization(turns(), turns(), collar=-1)


def test_a_false_alarm_at_time_zero_is_reported_and_can_be_scored():
    reference, hypothesis = turns(("Ann", 5, 15)), turns(("1", 0, 2), ("1", 5, 16))
    score = score_diarization(reference, hypothesis)
    assert (score.der, score.outside_time) == (0, 3 * SECOND)
    assert score.notes[0].startswith("3.00 s of false alarms")
    for options in ({"score_outside": True}, {"uem": uem("TALK.wav 1 0 20")}, {"uem": uem("talk NA 0 20")}):
        score = score_diarization(reference, hypothesis, **options)
        assert (score.der, score.notes) == (30, [])


def test_the_uem_of_another_recording_is_not_applied():
    score = score_diarization(turns(("Ann", 0, 10)), turns(("1", 0, 5)), uem("other 1 0 5"))
    assert (score.der, score.not_in_uem) == (50, ["talk"])


def test_files_pool_by_time():
    one = score_diarization(turns(("Ann", 0, 30)), turns(("1", 0, 30)))
    other = score_diarization(turns(("Ann", 0, 10)), turns())
    pooled = sum([one, other], DiarizationScore())
    assert pooled.der == pooled.by_speaker["Ann"].der == 25


def test_the_unnamed_sides_of_a_call_are_two_speakers_of_the_mix():
    call = Transcript([Segment(0, 4 * SECOND), Segment(4 * SECOND, 8 * SECOND, channel=1)])
    assert score_diarization(call, turns(("1", 0, 8))).confusion == 50


@pytest.mark.parametrize("name", ["md_test1", "sd_test1", "sd_test2", "sd_test4", "sd_test6"])
def test_nists_saved_results(data, name):
    folder = data / "formats"
    files = [folder / f"rttm/sctk__{name}.{side}.rttm" for side in ("ref", "sys")]
    report = (folder / f"expected/md-eval/{name}.output.saved").read_text()
    score = score_diarization(*map(read, files), read(folder / f"uem/sctk__{name}.uem"))
    assert seconds(score) == pytest.approx(md_eval_times(report), abs=0.0051)


def test_the_dscore_pair(data):
    reference, hypothesis = (read(data / f"formats/rttm/ds__{side}.rttm") for side in ("ref", "sys"))
    regions = uem(f"{reference.channels[0].recording} 1 0 43")
    assert score_diarization(reference, hypothesis, regions).der == pytest.approx(26.39309, abs=1e-5)


@needs_sctk
@pytest.mark.parametrize(("listed", "collar"), [(True, 0.25), (False, 0)])
@pytest.mark.parametrize("name", ["sd_test1", "sd_test2", "sd_test4", "sd_test6", *MEETINGS])
def test_equals_md_eval_on_real_files(data, name, listed, collar):
    if name in MEETINGS:
        files = [data / f"meeting-references/{name}.{end}" for end in ("rttm", "tight.rttm", "uem")]
    else:
        files = [
            data / f"formats/{end.split('.')[-1]}/sctk__{name}.{end}"
            for end in ("ref.rttm", "sys.rttm", "uem")
        ]
    assert_equals_md_eval(*files[:2], files[2] if listed else None, collar)


def random_rows(chance, place, kind, count, longest, rest):
    edges = sorted(chance.sample(range(60_000), 2 * count))
    spans = zip(edges[::2], edges[1::2], strict=True)
    return [f"{kind} {place} {a / 1000} {min(b - a, longest) / 1000} {rest} <NA> <NA>\n" for a, b in spans]


def write_random_case(folder, seed):
    chance = random.Random(seed)
    reference, hypothesis, regions = [], [], []
    for place in ("a 1", "a 2", "b 1"):
        for rows, least in ((reference, 1), (hypothesis, place != "b 1")):
            for name in range(chance.randint(least, 5)):
                rows += random_rows(
                    chance, place, "SPEAKER", chance.randint(1, 6), 9000, f"<NA> <NA> s{name}"
                )
        if seed % 2:
            for kind, count, rest in (
                ("NOSCORE", 2, "<NA> <NA> <NA>"),
                ("NON-LEX", 3, "<NA> cough s0"),
                ("NON-LEX", 2, "haha laugh s0"),
                ("LEXEME", 20, "word lex s0"),
            ):
                reference += random_rows(chance, place, kind, chance.randint(0, count), 900, rest)
        edges = sorted(chance.sample(range(70_000), 4))
        regions += [f"{place} {edges[at] / 1000} {edges[at + 1] / 1000}\n" for at in (0, 2)]
    files = [folder / name for name in ("ref.rttm", "hyp.rttm", "all.uem")]
    for file, rows in zip(files, (reference, hypothesis, regions[: chance.choice([4, 6])]), strict=True):
        file.write_text("".join(rows))
    return *files[:2], chance.choice([files[2], None]), chance.choice([0, 0.1, 0.25])


@needs_sctk
@pytest.mark.parametrize("seed", range(30))
def test_equals_md_eval_on_random_files(tmp_path, seed):
    assert_equals_md_eval(*write_random_case(tmp_path, seed))
