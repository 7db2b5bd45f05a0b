import pytest

from turnscribe.formats.errors import FormatError
from turnscribe.formats.glm import read_glm

RULES = ";; é\n* case_sensitive = 'F'\n[he's] => [{he is / he has}] / [ ] __ [ ]\ncafé => bar ;; why\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text", [RULES, "\n" + RULES.replace("\n", "\r\n"), RULES.replace(";;", "#"), RULES[5:]]
)
def test_however_it_was_saved(text, encoding):
    glm = read_glm(text.encode(encoding))
    assert glm.apply("he's she's café a-b", True) == "{he is / he has} SHE'S bar A B"


def test_alternatives_within_an_optional_word_stay_alternatives():
    assert read_glm(RULES.encode()).apply("(he's)", False) == "{ (he) (is) / (he) (has) }"


def test_text_that_no_rule_matches_can_be_dropped():
    assert read_glm(b";;\n* copy_no_hit = 'F'\nA => [b ]").apply("a c a", False) == "b b"


@pytest.mark.parametrize(
    "line", ["a b", "=> b", ';; INPUT_DEPENDENT_APPLICATION = "("', "a => " + "b" * 2000], ids=range(4)
)
def test_a_bad_line_is_named(line):
    with pytest.raises(FormatError, match=r"my\.glm, line 2: "):
        read_glm(f";;\n{line}\n".encode(), "my.glm")


def test_published_files(data):
    paths = list(data.glob("formats/glm/*"))
    assert paths and all(read_glm(path.read_bytes()).rules for path in paths)
