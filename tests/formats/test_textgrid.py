import pytest

from turnscribe.core.model import Label, Word
from turnscribe.core.time import SECOND
from turnscribe.formats import registry
from turnscribe.formats.errors import FormatError
from turnscribe.formats.source import Source
from turnscribe.formats.textgrid import FORMAT
from turnscribe.formats.tiers import Role


def grid(*lines, tiers=1):
    """The lines start on line 2."""
    return "\n".join([f'"ooTextFile" "TextGrid" 0 9 <exists> {tiers}', *lines]).encode()


def rows(content):
    return [(s.start / SECOND, s.end / SECOND, s.speaker, s.text) for s in FORMAT.read(content).segments]


def test_comments_quotes_and_odd_numbers():
    content = grid('"IntervalTier" "A" 0 9 1 ! 3 "not data"', '-0 1,5 "a ""b"" ! [1]\nc"', '1.5 2e0 "d"')
    assert rows(content) == [(0, 1.5, "A", 'a "b" ! [1]\nc'), (1.5, 2, "A", "d")]


def test_points_and_tiers_with_one_name_stay_apart():
    content = grid('"TextTier" "A" 0 9 1 2 "H*"', '"TextTier" "A" 0 9 1 3 "L"', '"TextTier" "" 0 9 1 4 "x"')
    assert rows(content) == [(2, 2, "A", "H*"), (3, 3, "A (2)", "L"), (4, 4, "tier 3", "x")]


def test_a_tier_that_only_looks_dependent_is_a_speaker():
    content = grid('"IntervalTier" "Call" 0 9 1 0 1 "hi"', '"IntervalTier" "Call - B" 0 9 1 2 3 "yes"')
    assert rows(content) == [(0, 1, "Call", "hi"), (2, 3, "Call - B", "yes")]


def test_independent_tiers_can_be_chosen_as_words_and_layers():
    content = grid(
        '"IntervalTier" "phrase" 0 9 1 0 2 "Hi, Bob"',
        '"IntervalTier" "word" 0 9 3 0 1 "hi" 1 2 "bob" 5 6 "stray"',
        '"IntervalTier" "phone" 0 9 2 0 0.3 "h" 0.3 1 "aI"',
    )
    source = Source(content, roles={"word": Role.WORDS, "phone": Role.LAYER})
    phrase, stray = FORMAT.read_source(source).segments
    assert phrase.words == (Word("Hi,", 0, SECOND), Word("Bob", SECOND, 2 * SECOND))
    assert phrase.labels == (Label("phone", "h aI", 0, 0),)
    assert stray.text == "stray"


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ('0 1 "a"', "line 3: the file is cut short before item 2 of 2"),
        ('0 1 "a"\n1 2 "b', "line 4: a text in quotes is expected"),
        ('0 1 "a"\n1 2 "say "b" now"', "line 4: .* quotes inside it doubled"),
        ('0 1 "a"\n1 "b"', "line 4: a time is expected"),
        ('0 1 "a"\n1 2s "b"', 'line 4: the end time "2s" is not a number'),
        ('0 1 "a"\n3 2 "b"', "line 4: the interval ends before it starts"),
    ],
)
def test_a_fault_is_named_with_its_line(item, message):
    with pytest.raises(FormatError, match=message):
        FORMAT.read(grid('"IntervalTier" "A" 0 9 2', item))


def test_a_missing_tier_is_noticed():
    with pytest.raises(FormatError, match="cut short"):
        FORMAT.read(grid('"TextTier" "A" 0 9 0', tiers=2))


def test_the_binary_layout_is_refused_by_name():
    with pytest.raises(FormatError, match="binary layout"):
        registry.read(b"ooBinaryFile\x08TextGrid\0\0\0\0@\x07", "unnamed")
