"""Real files of the table formats, against the counts and times in their manifest."""

import csv

import pytest

from turnscribe.core.model import Kind
from turnscribe.formats import registry
from turnscribe.formats.base import FormatError, Source
from turnscribe.formats.losses import losses

FOLDERS = {
    **{name: {name} for name in ("rttm", "stm", "ctm", "uem", "lab", "audacity")},
    "ldc_tsv": {"webtrans"},
    "opensat_sad": {"opensat-reference", "opensat-output"},
}


def samples(data, folder):
    with (data / "formats" / "MANIFEST.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    found = [row for row in rows if row["format"] == folder and row["n_nonempty_timed_segments"]]
    assert found
    return [(row, (data / "formats" / row["path"]).read_bytes()) for row in found]


def counted(folder, transcript):
    """What the manifest counts in each format."""
    if folder == "ctm":
        return [word for segment in transcript.segments for word in segment.words]
    if folder in ("stm", "audacity", "ldc_tsv"):
        return [segment for segment in transcript.segments if segment.text]
    return [s for s in transcript.segments if s.kind == Kind.SPEECH and "rttm.no_turn" not in s.extra]


@pytest.mark.parametrize("folder", FOLDERS)
def test_counts_and_times_are_as_expected(data, folder):
    for row, content in samples(data, folder):
        found, transcript = registry.read(content, row["path"])
        items = counted(folder, transcript)
        assert found.name in FOLDERS[folder], row["path"]
        assert len(items) == int(row["n_nonempty_timed_segments"]), row["path"]
        times = min(item.start for item in items) / 1e6, max(item.end for item in items) / 1e6
        assert times == pytest.approx((float(row["first_start_s"]), float(row["last_end_s"]))), row["path"]
        assert registry.read(content, "unknown")[0] is found, row["path"]


def rows_of(text):
    """Without regard to order, spacing, the spelling of numbers, or empty fields at the end."""

    def value(cell):
        try:
            number = float(cell.replace(",", "."))
            # HTK's units are finer than microseconds.
            return str(round(number, 5 if number < 1e5 else -1))
        except ValueError:
            return cell.lower()

    lines = (line.split() for line in text.splitlines() if not line.lstrip().startswith(";"))
    return sorted(
        " ".join(map(value, cells)).removesuffix(" <na>").removesuffix(" <na>") for cells in lines if cells
    )


@pytest.mark.parametrize("folder", ["stm", "ctm", "uem", "lab", "audacity", "opensat_sad", "rttm"])
def test_every_row_is_written_back(data, folder):
    for row, content in samples(data, folder):
        # These two come back with the recording's name in their file field.
        if "gecko" in row["path"] or row["path"].endswith(".sys.txt"):
            continue
        found, transcript = registry.read(content, row["path"])
        before, after = rows_of(Source(content).text), rows_of(found.write(transcript).decode())
        if folder == "rttm":
            # Rows that the validator demands are added.
            after = [line for line in after if line in before or not line.startswith(("spkr-info", "su "))]
        assert after == before, row["path"]
        assert losses(transcript, found) == [], row["path"]


def test_a_label_file_without_times_is_refused(data):
    with pytest.raises(FormatError, match="line 1: the text has no times"):
        registry.read((data / "formats/lab/mfa__61-70968-0000.lab").read_bytes(), "a.lab")
