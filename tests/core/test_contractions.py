import pytest

from turnscribe.core.markup import tokenize
from turnscribe.storage.dictionaries import load_contractions
from turnscribe.storage.profiles import load_profile


@pytest.mark.parametrize(
    "text, readings",
    [
        ("don't", ["do not"]),
        ("Won’t", ["Will not"]),
        ("WE'RE", ["WE ARE"]),
        ("I'm", ["I am"]),
        ("i'm", ["i am"]),
        ("I'd", ["I would", "I had"]),
        ("((it's))", ["it is", "it has"]),
        ("its Bob's ^Let's dogs' o'clock we'll-", []),
        ('<foreign lang="French">y\'all</foreign>', []),
    ],
)
def test_readings_keep_the_case_and_leave_possessives(tmp_path, text, readings):
    listed = load_contractions(tmp_path)
    assert [r for token in tokenize(load_profile("ctr"), text) for r in listed.readings(token)] == readings
