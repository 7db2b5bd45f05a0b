import json

import pytest
from lxml import html

from turnscribe.app.cli.main import main


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(contents):
        for name, text in contents.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")

    return write


@pytest.fixture
def score(capsys):
    def run(*words):
        assert main(["score", *map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def rttm(*turns, name="a"):
    return "".join(f"SPEAKER {name} 1 {a} {b - a} <NA> <NA> {who} <NA> <NA>\n" for a, b, who in turns)


def test_words(files, score):
    files(
        {
            "r.stm": "a 1 Ann 0 2 now go left\na 1 Ben 2 4 yes\n",
            "h.stm": "a 1 x 0 2 go loft\na 1 x 2 4 yes sir\n",
        }
    )
    found = score("wer", "r.stm", "h.stm")
    counts = [found[key] for key in ("words", "correct", "substitutions", "deletions", "insertions", "wer")]
    assert counts == [4, 2, 1, 1, 1, 75]
    assert [(row["speaker"], row["words"]) for row in found["by_speaker"]] == [("Ann", 3), ("Ben", 1)]
    assert found["confusions"] == [{"reference": "left", "hypothesis": "loft", "count": 1}]
    assert score("cer", "r.stm", "h.stm")["words"] == 12
    assert score("cpwer", "r.stm", "h.stm")["wer"] == 125
    assert score("agreement", "r.stm", "r.stm")["word_disagreement"] == 0
    files({"g.glm": ";; rules\nLOFT => LEFT / [ ] __ [ ]\n"})
    assert score("wer", "r.stm", "h.stm", "--glm", "g.glm")["substitutions"] == 0


def test_times(files, score, capsys):
    files({"r.rttm": rttm((0, 10, "A"), (12, 22, "B")), "h.rttm": rttm((1, 22, "x")), "u.uem": "a 1 0 10\n"})
    found = score("der", "r.rttm", "h.rttm")
    assert [found[key] for key in ("der", "missed", "false_alarm", "confusion")] == [60, 5, 10, 45]
    assert score("der", "r.rttm", "h.rttm", "--uem", "u.uem")["der"] == 10
    found = score("sad", "r.rttm", "h.rttm")
    assert [found[key] for key in ("dcf", "miss", "false_alarm")] == [28.75, 5, 100]
    assert main(["score", "der", "r.rttm", "h.rttm", "--collar", "0,25"]) == 0
    assert "0.25 s per side" in capsys.readouterr().out


def test_folders_pair_by_id_and_report_the_rest(files, score):
    files({"r/one.stm": "a 1 A 0 1 x y\n", "r/two.stm": "b 1 A 0 1 z\n", "r/three.stm": "c 1 A 0 1 lost\n"})
    files({"h/all.ctm": "B 1 0 1 z\na.wav 1 0 0.5 x\nd 1 0 1 stray\n", "h/notes.txt": "Decoded on Monday."})
    found = score("wer", "r", "h")
    assert [(row["recording"], row["wer"]) for row in found["by_recording"]] == [
        ("a", 50),
        ("b", 0),
        ("c", 100),
    ]
    assert (found["words"], found["wer"]) == (4, 50)
    assert [(row["only_in"], row["file"]) for row in found["unpaired"]] == [
        ("reference", "three.stm"),
        ("hypothesis", "all.ctm"),
        ("hypothesis", "notes.txt"),
    ]
    assert score("wer", "r", "h", "--paired-only")["words"] == 3


def test_files_that_all_use_one_id_pair_by_name(files, score):
    files({"r/a.rttm": rttm((0, 1, "A")), "r/b.rttm": rttm((5, 6, "A"), name="b")})
    files({"h/a.rttm": rttm((0, 1, "x"), name="audio"), "h/b.rttm": rttm((5, 6, "x"), name="audio")})
    found = score("der", "r", "h")
    assert (found["der"], found["scored"], found["unpaired"]) == (0, 2, [])


def test_a_channel_that_the_hypothesis_lacks_is_named(files, score):
    files({"r.stm": "a A x 0 1 one\na B y 0 1 two\n", "h.ctm": "a A 0 1 one\n"})
    found = score("wer", "r.stm", "h.ctm")
    assert (found["deletions"], found["notes"]) == (1, ["Channels that only one side has: a 2."])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("wer r twice", "x.stm and y.stm are both about a"),
        ("wer r other", "no recording in common"),
        ("wer r broken", "x.stm"),
        ("wer t.rttm r/a.stm", "has no words"),
        ("wer r r --collar 1", "unrecognized"),
        ("der r r --collar wide", "invalid seconds"),
        ("wer r r --html t.rttm", "already exists"),
        ("der t.rttm t.rttm --html t.rttm --force", "is an input"),
        ("kws r/a.stm r/a.stm", "keyword list"),
    ],
)
def test_refusals(files, capsys, words, cause):
    row = "a 1 A 0 1 x\n"
    files({"r/a.stm": row, "twice/x.stm": row, "twice/y.stm": row, "other/z.stm": "z 1 A 0 1 x\n"})
    files({"broken/x.stm": row + "a 1 A soon 2 x\n", "t.rttm": rttm((0, 1, "A"))})
    assert main(["score", *words.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_html_keeps_text_as_text(files, score, tmp_path):
    files({"r.stm": "a 1 <img/src=x> 0 2 say <script>go\n", "h.stm": "a 1 x 0 2 say </svg>&amp\n"})
    score("wer", "r.stm", "h.stm", "--html", "out.html")
    page = html.fromstring((tmp_path / "out.html").read_bytes())
    assert not page.xpath("//script | //img | //*[@src or @href]")
    assert all(text in page.text_content() for text in ("<img/src=x>", "<script>go", "</svg>&amp"))
    assert len(page.xpath("//svg/path")) == 2


@pytest.mark.parametrize("metric", ["wer", "cer", "cpwer"])
@pytest.mark.parametrize("sides", [("r.stm", "h.stm"), ("h.stm", "r.stm")])
def test_redacted_words_are_in_no_report(files, score, tmp_path, metric, sides):
    files({"r.stm": "a 1 A 0 2 ask <redact>Quimby</redact>\na 1 A 3 4 yes\n"})
    files({"h.stm": "a 1 Quimby 0 2 ask quimby\na 1 A 3 4 quimby\n"})
    shown = json.dumps(score(metric, *sides, "--html", "out.html")) + (tmp_path / "out.html").read_text(
        "utf-8"
    )
    assert "uimby" not in shown.lower()


def test_errors_in_a_long_segment_are_placed_by_word_times(files, score, tmp_path):
    words = [f"w{n}" for n in range(60)]
    files({"r.stm": f"a 1 A 0 60 {' '.join(words)}\n"})
    files({"h.ctm": "".join(f"a 1 {n} 1 {'oops' if n == 40 else word}\n" for n, word in enumerate(words))})
    score("wer", "r.stm", "h.ctm", "--html", "out.html")
    cells = html.fromstring((tmp_path / "out.html").read_bytes()).xpath("//details//td/text()")
    assert cells == ["0:39.000", "0:42.000", "substitution", "A", "w40 → oops"]


def test_keywords_on_nists_sample(data, score, tmp_path):
    kws = data / "formats" / "kws"
    reference, hits = data / "formats" / "rttm" / "f4de__test5.rttm", kws / "f4de__test5.kwslist.xml"
    found = score("kws", reference, hits, "--ecf", kws / "f4de__test5.ecf.xml", "--html", tmp_path / "k.html")
    values = [row["twv"] for row in found["by_keyword"] if row["targets"]]
    assert found["atwv"] == pytest.approx(sum(values) / len(values))
    assert sum(row["misses"] for row in found["by_recording"]) == sum(
        r["misses"] for r in found["by_keyword"]
    )
