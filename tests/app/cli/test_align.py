import json

import numpy as np
import pytest
from support.talk import retimed, talk, write

from turnscribe.app.cli.main import main
from turnscribe.storage.exchange import read_transcript


def test_a_row_for_each_channel_in_input_order(tmp_path, capsys):
    late = retimed(talk(), 1.5, 100)
    source, two, other = map(str, write(tmp_path, s=talk(), z=np.stack([late, 0 * late], 1), a=talk(seed=1)))
    assert main(["align", source, two, other, source, "--json"]) == 1
    rows = json.loads(capsys.readouterr().out)
    assert [(row["file"], row["channel"], row["status"]) for row in rows] == [
        (two, 1, "aligned"),
        (two, 2, "failed"),
        (other, 1, "failed"),
        (source, 1, "aligned"),
    ]
    assert [row["offset"] for row in rows] == pytest.approx([1.5, None, None, 0], abs=1e-4)
    assert rows[0]["skew_ppm"] == pytest.approx(100, abs=3)


def test_the_document_is_lined_up_and_never_replaced(tmp_path, capsys):
    out = tmp_path / "both.scribe"
    words = ["align", *map(str, write(tmp_path, s=talk(), c=retimed(talk(), -2))), "-o", str(out)]
    assert main(words) == 0
    assert "c.wav: offset -2.0000 s" in capsys.readouterr().out
    assert read_transcript(out)[1].channels[1].offset == pytest.approx(-2e6, abs=100)
    assert main(words) == 2


def test_bad_input_is_named(tmp_path, capsys):
    good, silent = map(str, write(tmp_path, good=talk(), silent=talk() * 0))
    for words, message in (
        ([good, "gone.wav"], "gone.wav is missing"),
        ([silent, good], "silent.wav has too"),
    ):
        assert main(["align", *words]) == 2
        assert message in capsys.readouterr().err
