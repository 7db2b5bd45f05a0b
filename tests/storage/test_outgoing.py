import shutil
import subprocess

import pytest

from turnscribe.app import api
from turnscribe.app.cli.main import main
from turnscribe.core.model import Channel, Kind, Label, Pass, Property, Section, Segment, Speaker, Word
from turnscribe.core.time import SECOND
from turnscribe.core.transcript import Transcript
from turnscribe.formats import scribe
from turnscribe.storage.profiles import load_profile

WRITABLE = [format.name for format in api.formats() if format.writable]
SHIPPED = ["ctr", "qtr", "safet-ctr", "safet-qtr", "webtrans"]


def planted(profile):
    text = "call <REDACT>Quillon</redact> today"
    words = tuple(Word(word, n * SECOND, (n + 1) * SECOND) for n, word in enumerate(text.split()))
    kept = {
        "rttm.rows": "LEXEME 1 1 quillon lex A <NA> <NA>",
        "rttm.fields": "Quillon <NA> <NA> <NA>",
        "lhotse.custom": '{"raw": "call\\n\\u0051uillon"}',
        "seglst.quillon": "1",
        "kaldi.utterance": "MrQuillon_01",
        "tdf.column.note": "QUILLON",
        "vtt.label": "Quillon",
    }
    labels = (Label("gloss", "Quillon's", 0, 0), Label("Quillon", "x"))
    more = {"comment": "about Quillon", "extra": kept, "labels": labels}
    return Transcript(
        [
            Segment(
                0,
                3 * SECOND,
                "A",
                text,
                words=words,
                **more | {"extra": kept | {"whisper.tokens": "[98765]"}},
            ),
            Segment(
                4 * SECOND, 5 * SECOND, "Jo Quillon", "fine", passes=(Pass("segment", "quillon"),), **more
            ),
            Segment(6 * SECOND, 8 * SECOND, "A", "in Vexham"),
            Segment(7 * SECOND, 8 * SECOND, "redacted", "Vexham"),
        ],
        [Speaker("A", extra={"trs.accent": "Vexham"})],
        [Channel(0, "quillon1", path="quillon1.wav", name="Quillon", extra={"nist.file": "quillon1"})],
        [Section(0, "report", "Quíllon at home")],
        [
            Property("profile", profile),
            Property("stm.comments", ";; Quillon"),
            Property("tdf.columns", "note"),
        ],
    )


@pytest.mark.parametrize("profile", ["webtrans", "lost"])
@pytest.mark.parametrize("format", WRITABLE)
def test_no_format_carries_a_planted_secret(format, profile, tmp_path):
    sentences = api.write(planted(profile), tmp_path / "out", format)
    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()).lower()
    assert written and not [secret for secret in (b"llon", b"vexham", b"98765") if secret in written]
    assert "Redacted words are left out of 3 segments" in sentences[0]
    if b"today" in written:
        assert b"redacted" in written


def test_a_labs_tag_holds_with_another_profile_or_none(tmp_path, capsys):
    (tmp_path / "profiles").mkdir()
    lab = tmp_path / "profiles" / "lab.toml"
    lab.write_text('title="Lab"\n[[tags]]\nname="Private"\nmeaning="redaction"\nopen="<pii>"\nclose="</pii>"')
    transcript = Transcript(
        [Segment(0, 9, "A", "to <PII>Quillon</pii>")], properties=[Property("profile", "lab")]
    )
    (source := tmp_path / "a.scribe").write_bytes(scribe.write(transcript))
    assert main(["convert", str(source), str(tmp_path / "a.tdf"), "--profile", "qtr"]) == 0
    assert "Quillon" not in (tmp_path / "a.tdf").read_text()
    assert main(["convert", str(source), str(source), "--force"]) == 2 and "Quillon" in source.read_text()
    lab.unlink()
    assert main(["convert", str(source), str(tmp_path / "b.tdf")]) == 2
    assert "profile lab cannot be read" in capsys.readouterr().err and not (tmp_path / "b.tdf").exists()


def stm(text, tmp_path, profile=None):
    api.write(Transcript([Segment(0, SECOND, "A", text)]), tmp_path / "a.stm", profile=profile)
    return (tmp_path / "a.stm").read_text().split(maxsplit=5)[5].strip()


@pytest.mark.parametrize(
    ("text", "profile", "expected"),
    [
        ("go %uh ^Bob, ((to the)) le- -- -eft.", None, "go (uh) Bob (to) (the) (le-) { -eft / (-eft) }"),
        ("<extreme background> Um, I= I # <laugh>said+</laugh> {NSV} (()) so!", None, "(Um) I I said so"),
        ("er kommt um acht", "ctr", "er kommt um acht"),
        ('~FBI\'s <foreign lang="x">si</foreign> "it’s"', "qtr", "{ FBI's / F B I's } (si) it's"),
        (
            "(%hesitation) { to / ^Two / @ } {a / b} (wo-)",
            "ctr",
            "(%hesitation) { to / Two / @ } {a / b} (wo-)",
        ),
        ("(( ))", None, "IGNORE_TIME_SEGMENT_IN_SCORING"),
        ("to <redact>Jo</redact>.", None, "IGNORE_TIME_SEGMENT_IN_SCORING to (REDACTED)"),
    ],
)
def test_stm_text(text, profile, expected, tmp_path):
    assert stm(text, tmp_path, profile) == expected


def test_ctm_words_keep_their_times(tmp_path):
    text = "{laugh} ((^Bob)) %uh left."
    words = tuple(Word(word, n * SECOND, (n + 1) * SECOND) for n, word in enumerate(text.split()))
    api.write(Transcript([Segment(0, 4 * SECOND, "A", text, words=words)]), tmp_path / "a.ctm")
    (segment,) = api.read(tmp_path / "a.ctm").segments
    assert [(word.text, word.start // SECOND) for word in segment.words] == [
        ("Bob", 1),
        ("uh", 2),
        ("left", 3),
    ]


def test_real_nist_text_is_unchanged(data, tmp_path):
    paths = [*data.glob("formats/stm/*.stm"), *data.glob("formats/ctm/*.ctm"), *data.glob("calls/*.stm")]
    changed = [p.name for p in paths if any("markup" in s for s in api.losses(api.read(p), p.suffix[1:]))]
    assert paths and not changed


def marked_up(profile):
    """For every tag, a text and two right hypotheses: all that was said, and the least that must be."""
    for tag in load_profile(profile).tags:
        optional = tag.meaning in ("uncertain", "partial word", "foreign", "redaction")
        for spelling in tag.alone:
            said = spelling.lstrip("%") if tag.meaning == "filled pause" else ""
            yield f"{spelling} go {spelling}, left.", f"{said} go {said} left", "go left"
        if tag.open or tag.prefix or tag.suffix:
            said = {"letters": "w o r d", "partial word": tag.example.replace("-", "x")}.get(tag.meaning)
            plain = "words" if tag.open else "word"
            least = "go left" if optional else f"go {plain} left"
            yield f"go {tag.example.replace('…', 'Old Norse')} left?", f"go {said or plain} left", least
    yield "(( ))", "anything at all", ""


@pytest.mark.skipif(not shutil.which("sctk"), reason="needs sctk")
@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("profile", SHIPPED)
def test_a_perfect_hypothesis_scores_nothing_in_sclite(profile, named, tmp_path):
    def write(name, texts, profile=None):
        turns = [Segment(n * 9 * SECOND, (n * 9 + 8) * SECOND, "Ann Lee", t) for n, t in enumerate(texts)]
        noise = Segment(0, SECOND, "Ann Lee", "{cough}", kind=Kind.SPEAKER_NOISE)
        api.write(
            Transcript([*turns, noise], channels=[Channel(0, "f")]), tmp_path / name, None, True, profile
        )

    def errors(texts):
        write("h.ctm", texts, profile)
        words = [
            "sctk",
            "sclite",
            "-r",
            "r.stm",
            "stm",
            "-h",
            "h.ctm",
            "ctm",
            "-F",
            "-D",
            "-o",
            "rsum",
            "stdout",
        ]
        report = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
        row = next(line for line in report.splitlines() if "Sum" in line).replace("|", " ").split()
        assert int(row[2]) > len(texts)
        return int(row[7])

    marked, most, least = zip(*marked_up(profile), strict=True)
    write("r.stm", marked, profile if named else None)
    assert errors(most) == errors(least) == errors(marked) == 0
    assert errors(["stop left", *least[1:]]) == 1


def test_a_kaldi_folder_keeps_nothing_stale(tmp_path):
    turns, channels = [Segment(0, SECOND, "A", "hi")], [Channel(0, "f", extra={"kaldi.duration": "1"})]
    api.write(Transcript(turns, [Speaker("A", sex="male")], channels), tmp_path / "data", "kaldi")
    assert (tmp_path / "data/spk2gender").exists() and (tmp_path / "data/reco2dur").exists()
    (tmp_path / "data/notes").touch()
    api.write(Transcript(turns), tmp_path / "data", "kaldi", overwrite=True)
    assert {"spk2gender", "reco2dur", "notes"} & {p.name for p in (tmp_path / "data").iterdir()} == {"notes"}
