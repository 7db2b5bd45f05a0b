import csv

from turnscribe.app.cli.main import main
from turnscribe.formats import scribe

NOT_TRANSCRIPTS = {"expected", "glm", "sphere"}
REFUSED = {
    "coedl__multiple-turns.trs": "startTime",
    "praat__TIMIT_train_dr1_fcjf0_sa1_extended.TextGrid": "binary",
    "f4de__test5.ecf.xml": "NIST ECF",
    "f4de__test8.ecf.xml": "NIST ECF",
    "f4de__test5.kwlist.xml": "no times",
    "f4de__test8.cantonese.kwlist.xml": "no times",
    "mfa__61-70968-0000.lab": "no times",
    "spk2gender": "not a transcript",
    "reco2dur": "not a transcript",
    "meetings.xml": "no words",
}


def test_every_sample_converts_or_is_refused_in_one_line(data, tmp_path, capsys):
    with (data / "formats/MANIFEST.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    output, refused = tmp_path / "out.scribe", {}
    for name in (row["path"] for row in rows if row["format"] not in NOT_TRANSCRIPTS):
        path = data / "formats" / name
        status = main(["convert", str(path), str(output), "--force"])
        said = capsys.readouterr().err
        if status:
            assert status == 2 and said.count("\n") == 1 and str(path.parent) in said, said
            refused[path.name] = said
        else:
            assert scribe.FORMAT.read(output.read_bytes()).channels, name
    assert refused.keys() == REFUSED.keys()
    assert all(cause in refused[name] for name, cause in REFUSED.items())
