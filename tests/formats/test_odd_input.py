"""One small case of each kind of fault that fuzzing has found."""

import pytest

from turnscribe.formats import registry
from turnscribe.formats.errors import FormatError
from turnscribe.formats.table import split_rows, tab_separated
from turnscribe.storage.profiles import ProfileError, load_profile


def rows(text):
    return [row for _, row in split_rows(text).rows()]


def test_a_line_break_in_a_quoted_cell_stays_in_its_row():
    assert rows('1\t"two\nlines"\n2\tb') == [["1", "two\nlines"], ["2", "b"]]


@pytest.mark.parametrize("table", [[["1", '"he said'], ["2", 'so"']], [["1", '"a'], ['b"', "2"]]])
def test_a_quotation_over_two_rows_stays_as_typed(table):
    assert rows(tab_separated(table).decode()) == table


@pytest.mark.parametrize(
    "line",
    [
        '"segment","start":0,"end":1,"id":99999999999999999999',
        '"segment","start":0,"end":1,"channel":-1',
        '"segment","start":0,"end":1,"words":[["a",0,99999999999999999999]]',
        '"segment","start":0,"end":1,"labels":[{"layer":"a","value":"b","first":0,"last":9999999999}]',
        '"channel","id":0,"index":9999999999',
        '"speaker","name":"A","number":99999999999999999999',
    ],
)
def test_a_document_with_a_number_that_could_not_be_saved_is_refused(line):
    data = f'{{"type":"turnscribe","version":1}}\n{{"type":{line}}}\n{{"type":"end"}}\n'.encode()
    with pytest.raises(FormatError, match="line 2"):
        registry.read(data, "a.scribe")


def test_a_profile_with_an_endless_number_is_refused(tmp_path):
    (path := tmp_path / "own.toml").write_text(f"longest_segment = {'9' * 5000}")
    with pytest.raises(ProfileError, match="own.toml"):
        load_profile(str(path))
