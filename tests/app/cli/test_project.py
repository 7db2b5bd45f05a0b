import json

import pytest

from turnscribe.app.cli.main import main


@pytest.fixture
def project(data, tmp_path):
    def run(names, *options, annotation=data / "radio" / "source.lab"):
        files = [data / "radio" / f"{name}.flac" for name in ("source", *names)]
        return main(
            list(map(str, ["project", files[0], annotation, *files[1:], "-o", tmp_path / "out", *options]))
        )

    return run


def spans(path, label):
    rows = (line.split("\t") for line in path.read_text().splitlines())
    return [float(time) for row in rows if row[4] == label for time in row[2:4]]


def test_tables_from_a_log_on_its_own_clock(project, data, tmp_path, capsys):
    radio, out = data / "radio", tmp_path / "out"
    truth = json.loads((radio / "truth.json").read_text())["H"]
    pressed = [list(map(float, line.split())) for line in (radio / "button.tsv").read_text().splitlines()]
    (tmp_path / "log").write_text("".join(f"{start + 500}\t{end + 500}\n" for start, end in pressed))
    assert project(["H", "dead", "G"], "--log", tmp_path / "log", "--continuous", "G", "--json") == 1
    printed = capsys.readouterr()
    assert [row["status"] for row in json.loads(printed.out)] == ["aligned", "failed", "aligned"]
    assert "dead.flac: failed: dead" in printed.err
    assert sorted(path.name for path in out.iterdir()) == ["G.tab", "H.tab"]
    for found, wanted in (
        (spans(out / "H.tab", "RX"), truth["dropouts"]),
        (spans(out / "H.tab", "NT")[1:-1], pressed),
    ):
        assert found == pytest.approx([time + truth["offset"] for span in wanted for time in span], abs=0.04)
    assert spans(out / "G.tab", "NT") == spans(out / "G.tab", "RX") == []
    assert project(["G"]) == 2
    assert "--force" in capsys.readouterr().err


def test_another_format_and_a_file_of_several_recordings(project, tmp_path):
    stm = tmp_path / "all.stm"
    stm.write_text("other 1 ben 1 2 not ours\nsource 1 ann 7.3 9.38 call <redact>Ada</redact> now\n")
    assert project(["G"], "--to", "tdf", annotation=stm) == 0
    written = (tmp_path / "out" / "G.tdf").read_text()
    assert "call" in written and "ann" in written and "Ada" not in written and "ours" not in written


def test_a_log_of_another_session_is_refused(project, tmp_path, capsys):
    (tmp_path / "log").write_text("".join(f"{n * 4.7}\t{n * 4.7 + 1 + n % 3}\n" for n in range(18)))
    assert project(["A", "B"], "--log", tmp_path / "log") == 2
    assert "fits none of the channels" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_misspelt_continuous_channel_is_refused(project, capsys):
    assert project(["A"], "--continuous", "Z") == 2
    assert "not one of the channels" in capsys.readouterr().err
