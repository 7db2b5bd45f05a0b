"""The helpers that line-based readers share."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnscribe.formats import source
from turnscribe.formats.base import FormatError, Source
from turnscribe.formats.shared.numbers import MAX_TIME, read_time, read_times, spell_time
from turnscribe.formats.table import find_separator, split_rows


@given(st.text(st.characters(codec="utf-8", exclude_characters="\r\ufeff")))
def test_utf8_is_never_taken_for_something_else(text):
    assert Source(text.encode()).text == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("1\t2\tcafé olé", "cp1252"),
        ("1\t2\tit’s Müller", "cp1252"),
        ("1\t2\tمرحبا بكم في هذا البرنامج اليوم", "cp1256"),
        ("1 2 你好 世界", "gb2312"),
        ("1\t2\tمرحبا", "utf-16"),
    ],
)
def test_other_encodings(text, encoding):
    assert Source(text.encode(encoding)).text == text


@pytest.mark.parametrize(
    ("file", "encoding"),
    [
        ("stm/sctk__mand_ref.stm", "gb2312"),
        ("ctm/sctk__mand_hyp.ctm", "gb2312"),
        ("trs/transcriber__frint980428.trs", "latin-1"),
        ("trs/ag__test.trs", "latin-1"),
        ("textgrid/ag__test_utterance_latin1.TextGrid", "latin-1"),
        ("textgrid/mfa__vietnamese.TextGrid", "utf-16"),
        ("srt/srt__bom-utf-16-le.srt", "utf-16"),
    ],
)
def test_real_encodings(data, file, encoding):
    path = data / "formats" / file
    assert Source(path.read_bytes()).text == path.read_text(encoding)


def test_size_is_limited(monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 10**6)
    with pytest.raises(FormatError, match="big.tdf: .*at most 1 MB"):
        Source(bytes(10**6 + 1), "big.tdf")


def rows(*args, **options):
    return dict(split_rows(*args, **options).rows())


@given(
    st.lists(st.lists(st.sampled_from(["a", "bc", "\0"]), min_size=1, max_size=3)),
    st.sampled_from(["\t", None]),
)
def test_columns_of_even_and_ragged_rows(fields, separator):
    table = split_rows("\n".join(map("\t".join, fields)), separator)
    assert table.columns(3) == [[(row + ["", ""])[at] for row in fields] for at in range(3)]


def test_rows_know_their_lines():
    assert rows("a  b\n\n c\td \n", None) == {1: ["a", "b"], 3: ["c", "d"]}
    assert rows('title\n1;"x\ny"\n;\n2;z', ";", after=1) == {2: ["1", "x\ny"], 5: ["2", "z"]}


def test_quotes_between_tabs_are_text_unless_a_spreadsheet_wrote_them():
    assert rows('1\t"yes"\n2\t"no') == {1: ["1", '"yes"'], 2: ["2", '"no']}
    assert rows('1\t"a ""b"""\n2\t"c, d"') == {1: ["1", 'a "b"'], 2: ["2", "c, d"]}


def test_an_open_quote_is_refused():
    with pytest.raises(FormatError, match="line 2: a quoted field"):
        split_rows('1,a\n2,"b\n3,c', ",")


def test_the_separator_of_a_table_without_header():
    def fits(row):
        return len(row) == 3 and row[0][0].isdigit()

    assert find_separator("Title\n1,5;2,5;a, b\n3;4;c", fits) == ";"
    assert find_separator("only words", fits) is None


def test_times():
    assert read_times(["1.5", " 1,5", "1:01.5", "-0"], range(4), "time") == [
        1_500_000,
        1_500_000,
        61_500_000,
        0,
    ]


@pytest.mark.parametrize("cell", ["", "nan", "inf", "1_0", "1e99", "1,234.5", "1:x"])
def test_what_is_not_a_time(cell):
    with pytest.raises(FormatError, match="line 8: the end time"):
        read_times(["1", cell], [7, 8], "end time")


@given(st.integers(-MAX_TIME, MAX_TIME))
def test_times_are_spelled_exactly(time):
    assert read_time(spell_time(time), 1, "time") == time
