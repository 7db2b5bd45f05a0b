import json
import sys

import numpy as np
import pytest
import soundfile
from praatio import textgrid
from pympi import Eaf

from turnscribe.app.cli.main import main
from turnscribe.core.errors import TurnscribeError
from turnscribe.core.model import Channel, Segment, Speaker
from turnscribe.core.transcript import Transcript
from turnscribe.formats.registry import named
from turnscribe.plugins.word_times.aligner import Aligner
from turnscribe.storage.exchange import read_transcript

pytest.importorskip("pocketsphinx", reason="the drafts extra is not installed")
STARTS = [0.315, 0.676, 0.984, 1.064]
"""Of "mary rolled the barrel", in the sample's own TextGrid."""


def document(folder, audio, *texts):
    segments = [Segment(0, 1_860_000, f"S{n}", text) for n, text in enumerate(texts)]
    speakers = [Speaker(segment.speaker) for segment in segments]
    path = folder / "in.scribe"
    path.write_bytes(
        named("scribe").write(Transcript(segments, speakers, [Channel(0, "a", path=str(audio))]))
    )
    return str(path)


def test_markup_unknown_words_and_wrong_text(data, tmp_path, capsys):
    texts = [
        "^Mary ((rolled -- the)) barrel.",
        "Mairee rol- the barrul",
        "seven kitchen sinks",
        "قال لي",
        "a " * 99,
    ]
    source, out = document(tmp_path, data / "word-times/mary.flac", *texts), tmp_path / "out.scribe"
    assert main(["words", source, "-o", str(out), "--json"]) == 0
    words = {segment.text: segment.words for segment in read_transcript(out)[1].segments}
    for text in texts[:2]:
        assert [word.start / 1e6 for word in words[text]] == pytest.approx(STARTS, abs=0.09)
    assert [[word.confidence for word in words[text]] for text in texts[3:]] == [[0] * 2, [0] * 99]
    assert {row["speaker"] for row in json.loads(capsys.readouterr().out)["poor"]} == {"S2", "S3", "S4"}


def test_other_programs_read_the_times(data, tmp_path):
    timed = str(tmp_path / "out.scribe")
    main(
        [
            "words",
            document(tmp_path, data / "word-times/mary.flac", "^Mary ((rolled the)) barrel."),
            "-o",
            timed,
        ]
    )
    for suffix in ("ctm", "TextGrid", "eaf"):
        assert main(["convert", timed, str(tmp_path / f"out.{suffix}")]) == 0
    starts = [word.start / 1e6 for word in read_transcript(tmp_path / "out.scribe")[1].segments[0].words]
    rows = [line.split() for line in (tmp_path / "out.ctm").read_text().splitlines() if line[0] != ";"]
    assert [(row[4], float(row[2])) for row in rows] == list(
        zip(["Mary", "rolled", "the", "barrel"], starts, strict=True)
    )
    tier = textgrid.openTextgrid(str(tmp_path / "out.TextGrid"), False).tiers[1]
    assert [entry.start for entry in tier.entries] == starts
    eaf = Eaf(str(tmp_path / "out.eaf"))
    (name,) = (name for name in eaf.get_tier_names() if "words" in name)
    assert sorted(row[0] / 1000 for row in eaf.get_annotation_data_for_tier(name)) == starts


def test_no_text_and_no_audio_are_refused(tmp_path, capsys):
    soundfile.write(tmp_path / "b.wav", np.zeros(16000), 16000)
    assert main(["words", str(tmp_path / "b.wav"), "-o", str(tmp_path / "out.ctm")]) == 2
    assert "no text" in capsys.readouterr().err
    assert (
        main(["words", document(tmp_path, tmp_path / "gone.wav", "hi"), "-o", str(tmp_path / "out.ctm")]) == 2
    )
    assert "gone.wav is missing" in capsys.readouterr().err


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pocketsphinx", None)
    with pytest.raises(TurnscribeError, match="pip install .*pocketsphinx"):
        Aligner()


@pytest.mark.parametrize("suffix", ["ctm", "TextGrid", "eaf"])
def test_exports_hide_redacted_words_and_own_up_to_estimates(tmp_path, capsys, suffix):
    soundfile.write(tmp_path / "b.wav", np.zeros(32000), 16000)
    source = document(tmp_path, tmp_path / "b.wav", "ask <redact>Quentin Zabriskie</redact> today")
    assert main(["words", source, "-o", str(out := tmp_path / f"out.{suffix}")]) == 0
    written = out.read_text()
    assert "today" in written and "Quentin" not in written and "Zabriskie" not in written
    assert suffix == "ctm" or "are estimates" in capsys.readouterr().err
