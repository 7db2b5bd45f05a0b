import pytest

from turnscribe.core.markup import tokenize
from turnscribe.storage.dictionaries import DictionaryError, add_word, load_contractions, load_speller
from turnscribe.storage.profiles import load_profile


def tokens(text):
    return tokenize(load_profile("ctr"), text)


def unknown(speller, text):
    return [token.text for token in tokens(text) if speller.misspelt(token)]


def test_a_projects_dictionary_is_found_by_name_or_path_and_judges_its_own_script(tmp_path):
    (folder := tmp_path / "dictionaries").mkdir()
    (folder / "ar.aff").write_text("SET UTF-8\n", "utf-8")
    (folder / "ar.dic").write_text("1\nمرحبا\n", "utf-8")
    for name in ("ar", str(folder / "ar.dic"), "dictionaries/ar"):
        assert unknown(load_speller(name, tmp_path), "مرحبا مرحب hello") == ["مرحب"]


def test_a_missing_or_broken_dictionary_is_named(tmp_path):
    with pytest.raises(DictionaryError, match=r"no dictionary called xx_XX.*xx_XX\.aff"):
        load_speller("xx_XX", tmp_path)
    (tmp_path / "bad.aff").write_text("SET nonsense\n")
    (tmp_path / "bad.dic").write_text("1\nword\n")
    with pytest.raises(DictionaryError, match=r"bad\.dic is not"):
        load_speller("bad", tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_word_list_edited_by_hand_is_read_and_added_to(tmp_path, encoding):
    path = tmp_path / "wordlist.txt"
    path.write_bytes("# our wordz\r\n\r\n  Kaldi, sclite \r\nBjörk".encode(encoding))
    add_word("diarize", tmp_path)
    add_word("diarize", tmp_path)
    assert unknown(load_speller("en_US", tmp_path), "kaldi sclite björk diarize wordz") == ["wordz"]
    assert path.read_text("utf-8") == "# our wordz\n\n  Kaldi, sclite \nBjörk\ndiarize\n"


@pytest.mark.parametrize(
    "text", ["he's = he is | he has", "\r\nHE’S\tHE IS\tHE HAS\t\r\n", '"he\'s","he is"\nhe\'s;he has # rare']
)
def test_a_projects_contractions_replace_ours(tmp_path, text):
    (tmp_path / "contractions.txt").write_bytes(text.encode("utf-16"))
    assert [load_contractions(tmp_path).readings(t) for t in tokens("he's don't")] == [
        ["he is", "he has"],
        [],
    ]


def test_a_bad_contraction_is_named_by_file_and_line(tmp_path):
    (tmp_path / "contractions.txt").write_text("\ndon't do not\n")
    with pytest.raises(DictionaryError, match=r"contractions\.txt, line 2"):
        load_contractions(tmp_path)
