import pytest
from msgspec.structs import replace

pytest.importorskip("faster_whisper", reason="drafts need turnscribe[drafts]")

from turnscribe.core.checks.text import text_flaws  # noqa: E402
from turnscribe.core.transcript import Transcript  # noqa: E402
from turnscribe.plugins.drafts.conventions import Conventions  # noqa: E402
from turnscribe.plugins.drafts.whisper import Heard  # noqa: E402
from turnscribe.storage.profiles import profile_of  # noqa: E402


@pytest.fixture
def written(tmp_path):
    def write(text, name="ctr", language="en", known=(), plain=False, **changes):
        profile = replace(profile_of(Transcript(), tmp_path, name), **changes)
        heard = [Heard(f" {word}", n, n + 1, 0.9) for n, word in enumerate(text.split())]
        words = [word.text for word in Conventions(profile, list(known), plain).apply(heard, language)]
        assert changes or not text_flaws(profile, " ".join(words))
        assert " ".join(words).split() == words
        return " ".join(words)

    return write


@pytest.mark.parametrize(
    "heard, typed",
    [
        ("in 1984, 2005 and 2021.", "in nineteen eighty four, two thousand and five and twenty twenty one."),
        ("$1 or $12.50 or $0.01?", "one dollar or twelve dollars and fifty cents or one cent?"),
        ("about $2.5 million.", "about two point five million dollars."),
        ("£1,200", "one thousand two hundred pounds"),
        ("at 9:05 or 10:00 or 9.30", "at nine oh five or ten or nine thirty"),
        ("from 930 a.m. to 5pm.", "from nine thirty ~AM to five ~PM."),
        ("call 715-139-0787", "call seven one five one three nine zero seven eight seven"),
        ("zip 41912, room 007", "zip four one nine one two, room zero zero seven"),
        ("the 1st, 22nd and 103rd", "the first, twenty second and one hundred and third"),
        ("15% of 50000", "fifteen percent of fifty thousand"),
        ("the 1990s and '80s", "the nineteen nineties and eighties"),
        ("3/4 of 3.14", "three quarters of three point one four"),
        ("a 5-year-old", "a five year-old"),
        ("9" * 40, " ".join(["nine"] * 40)),
        ("Um, well... uhh, hmm!", "%um, well %uh, %hm."),
        ('He said: "don’t" (twice); OK?', "He said, don't twice, okay?"),
        ("Ask Mr. Hale on Monday. Then I'll go.", "Ask Mister ^Hale on Monday. Then I'll go."),
        ("the FBI and the U.S. and NATO", "the ~FBI and the ~US and NATO"),
        ("</redact> {laugh} ((so)) ^a ♪ -", "redact laugh so a"),
    ],
)
def test_english_is_written_as_the_careful_profile_wants(written, heard, typed):
    assert written(heard) == typed


def test_each_profile_gets_its_own_marks(written):
    heard = "Um, hmm, ask Ann about 2!"
    assert written(heard, "qtr") == "%um, hmm, ask Ann about two."
    assert written(heard, "webtrans") == "um, hmm, ask Ann about two!"
    assert written(heard, digits=True) == "%um, %hm, ask ^Ann about 2."
    assert written(heard, plain=True) == "%um %hm ask ^ann about two"
    assert written("It is $1,200.50.", digits=True) == "It is $1,200.50."


def test_known_names_keep_their_marks_even_at_the_start(written):
    assert written("Ann's in NATO. Bob is not.", known=["Ann", "@NATO"]) == "^Ann's in @NATO. Bob is not."


@pytest.mark.parametrize(
    "language, heard, typed",
    [
        ("zh", "净空 15米,于2011年完工!", "净空十五米，于二零一一年完工。"),
        ("zh", "10050人,3.5%", "一万零五十人，百分之三点五"),
        ("ar", "عندي ٣ كتب, صح?", "عندي ثلاثة كتب، صح؟"),
        ("de", "Um 3 kommt der Zug.", "Um drei kommt der Zug."),
    ],
)
def test_other_languages(written, language, heard, typed):
    assert written(heard, language=language) == typed


def test_a_number_with_several_readings_is_doubtful_and_shares_its_time(tmp_path):
    conventions = Conventions(profile_of(Transcript(), tmp_path, "ctr"), [], False)
    short, *long = conventions.apply([Heard(" 7", 0, 1, 0.9), Heard(" 300", 1, 2, 0.9)], "en")
    assert short == ("seven", 0, 1, 0.9)
    assert [word[:3] for word in long] == [("three", 1, 1.5), ("hundred", 1.5, 2)]
    assert all(word.confidence < 0.5 for word in long)
