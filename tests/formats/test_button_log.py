import pytest

from turnscribe.formats.button_log import parse
from turnscribe.formats.errors import FormatError


@pytest.mark.parametrize(
    "text",
    [
        "1.5\t3\n10\t12.25\n",
        "1.5 3\r\n\r\n10 12.25",
        "1,5 3\n10 12,25",
        "Session 4\nStart;End\n1,5;3\n10;12,25\n",
        "# relay\n10,12.25\n1.5,3\n",
        "1.5\t3\ton\n3\t10\tOFF\n10\t12.25\ton\n",
        "1350000001.5\t1350000003\n1350000010\t1350000012.25\n",
        "23:59:51.5\t23:59:53\n00:00:00\t00:00:02.25\n",
        "2012-05-01 23:59:51.5,2012-05-01 23:59:53\n2012-05-02 00:00:00,2012-05-02T00:00:02.25\n",
    ],
)
def test_spellings_give_the_same_intervals(text):
    spans = parse(text.encode(), "log")
    assert [time - spans[0][0] for span in spans for time in span] == [0, 1_500_000, 8_500_000, 10_750_000]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1\t2\n5\t4\n", "2.*before the start"),
        ("1\t2\n5\tsoon\n", "2.*not a number"),
        ("1\t2\n5\n", "2.*a start and an end"),
        ("start\tduration\n1\t2\n", "duration"),
        ("1\t2.5\t3.5\n", "third number"),
        ("#N/A\t2\n3\t4\n", "1.*not a number"),
        ("", "no button-on interval"),
    ],
)
def test_faults_are_named(text, cause):
    with pytest.raises(FormatError, match=f"log.*{cause}"):
        parse(text.encode(), "log")
