"""Counts beside those of NIST's tools, on real files and on seeded, simulated ones."""

import random

import pytest
from support.sclite import counts_in, csrfilt, load, needs_sctk, random_text, sclite, write_cases

from turnscribe.core.scoring import alignment
from turnscribe.core.scoring.wer import WordOptions, score_words
from turnscribe.formats.glm import read_glm
from turnscribe.formats.registry import named

PLAIN = ["a", "b", "c", "d"]
MIXED = [*PLAIN, "(a)", "(e)", "ab", "abc", "ba", "a-", "ab-", "-b", "(a-)", "(-b)", "-b-", "(ab)", "A"]
FLAGS = {(): (), (True,): ("-c",), (True, True): ("-c", "NOASCII", "DH")}


def ours(reference, hypothesis, *characters, glm=None):
    score = score_words(load(reference), load(hypothesis), WordOptions(None, glm, *characters))
    return {"Sum": score.four} | {name.lower(): counts.four for name, counts in score.by_speaker.items()}


@needs_sctk
@pytest.mark.parametrize("numpy_from", [0, 10**9])
@pytest.mark.parametrize("words", [PLAIN, MIXED])
@pytest.mark.parametrize("branching", [(0, 0), (0.3, 0), (0, 0.3), (0.3, 0.3)])
def test_random_segments(tmp_path, monkeypatch, numpy_from, words, branching):
    monkeypatch.setattr(alignment, "_WORTH_NUMPY", numpy_from)
    # So that rows are dropped and worked out again.
    monkeypatch.setattr(alignment, "_KEPT_CELLS", 0)
    chance = random.Random(2)
    # sclite misreads nested alternatives in CTM, so the hypothesis starts one level down.
    cases = [
        [random_text(chance, words, chance.randint(1, 9), branching[side], 0.5, side) for side in (0, 1)]
        for _ in range(150)
    ]
    files = write_cases(tmp_path, cases)
    assert ours(*files) == sclite(*files)


@needs_sctk
@pytest.mark.parametrize("characters", [(True,), (True, True)])
def test_random_characters(tmp_path, characters):
    chance, words = random.Random(3), ["中", "中文", "文字a", "ab", "(中文)", "a-b", "b", "(ab)"]
    cases = [[random_text(chance, words, chance.randint(1, 6)) for _ in range(2)] for _ in range(150)]
    files = write_cases(tmp_path, cases)
    assert ours(*files, *characters) == sclite(*files, "-e", "utf-8", *FLAGS[characters])


@needs_sctk
def test_words_are_shared_out_among_random_segments(tmp_path):
    """Times are in tenths, so many a word's middle is just on an end. Segments overlap and leave gaps."""
    chance, stm, ctm = random.Random(4), [], []
    for file in range(150):
        for start in sorted(chance.randrange(60) for _ in range(chance.randint(1, 5))):
            text = random_text(chance, PLAIN, chance.randint(0, 4))
            text = "IGNORE_TIME_SEGMENT_IN_SCORING" if chance.random() < 0.15 else text
            stm.append(f"f{file:03} A s{len(stm)} {start / 10} {(start + chance.randint(1, 20)) / 10} {text}")
        for start in sorted(chance.randrange(80) for _ in range(chance.randint(1, 12))):
            rows = [f"{start / 10} {chance.randrange(9) / 10} {chance.choice(PLAIN)}"]
            if chance.random() < 0.2:
                other = f"{start / 10} {chance.randrange(9) / 10} {chance.choice(PLAIN)}"
                rows = ["* * <ALT_BEGIN>", *rows, "* * <ALT>", other, "* * <ALT_END>"]
            ctm += [f"f{file:03} A {row}" for row in rows]
    files = tmp_path / "ref.stm", tmp_path / "hyp.ctm"
    for path, rows in zip(files, (stm, ctm), strict=True):
        path.write_text("\n".join(rows) + "\n")
    assert ours(*files) == sclite(*files)


@needs_sctk
@pytest.mark.parametrize(
    ("reference", "hypothesis", "encoding", "characters"),
    [
        ("lvc_ref", "lvc_hyp", "utf-8", ()),
        ("lvc_refe", "lvc_hypc", "utf-8", ()),
        ("mand_ref", "mand_hyp", "gb", ()),
        ("mand_ref", "mand_hyp", "gb", (True,)),
        ("test.cantonese", "test.cantonese", "utf-8", ()),
        ("test.cantonese", "test.cantonese", "utf-8", (True, True)),
        ("stm2ctm_missing.ref", "stm2ctm_missing.hyp", "utf-8", ()),
        ("test.arb2004.txt", "test.arb2004.txt", "utf-8", ()),
    ],
)
def test_nist_samples(data, reference, hypothesis, encoding, characters):
    files = data / f"formats/stm/sctk__{reference}.stm", data / f"formats/ctm/sctk__{hypothesis}.ctm"
    assert ours(*files, *characters)["Sum"] == sclite(*files, "-e", encoding, *FLAGS[characters])["Sum"]


@needs_sctk
def test_calls(data, tmp_path):
    references = sorted(data.glob("calls/*.human.stm"))
    assert references
    for reference in references:
        hypothesis = reference.with_name(reference.name.replace("human", "asr"))
        (tmp_path / "asr.ctm").write_bytes(named("ctm").write(load(hypothesis)))
        expected = sclite(reference, tmp_path / "asr.ctm")
        assert ours(reference, tmp_path / "asr.ctm") == expected
        assert ours(reference, hypothesis) == expected


@needs_sctk
@pytest.mark.parametrize("system", ["amazon", "google", "rev_kaldi", "speechmatics"])
def test_the_start_of_a_call_in_one_segment(data, tmp_path, system):
    """sclite needs minutes for the whole call."""
    reference = load(data / "system-outputs/4386541.human.stm").segments[0].text.split()
    hypothesis = [
        w.text for s in load(data / f"system-outputs/4386541.{system}.ctm").segments for w in s.words
    ]
    files = write_cases(tmp_path, [(" ".join(reference[:250]), " ".join(hypothesis[:250]))])
    assert ours(*files) == sclite(*files)


def test_published_counts(data):
    folder = data / "formats"

    def published(name):
        return counts_in((folder / "expected" / name).read_bytes())["Sum"]

    glm = read_glm((folder / "glm/penn__english.glm").read_bytes())
    found = ours(folder / "stm/penn__ref.stm", folder / "ctm/penn__whisper.ctm", glm=glm)
    assert found["Sum"] == published("hubscr/penn__whisper.ctm.filt.raw")
    found = ours(*(folder / f"expected/hubscr/test.arb2004.txt.{kind}.filt" for kind in ("stm", "ctm")))
    assert found["Sum"] == published("hubscr/test.arb2004.txt.ctm.filt.raw")
    found = ours(folder / "stm/sctk__mand_ref.stm", folder / "ctm/sctk__mand_hyp.ctm", True)
    assert found["Sum"] == published("sclite/test9.raw")


RULES = """;; Simulated rules
* case_sensitive = 'F'
uh => %hesitation / [ ] __ [ ]
gonna => going to / [ ] __ [ ] ;; a comment
[going to go] => [off] / [ ] __ [ ]
colour => color
our => are / [ ] __ [ ]
b => c / [a ] __
[10] => one {zero / oh} / [ ] _ [ ]
;; INPUT_DEPENDENT_APPLICATION = "ctm"
[he's] => [{he is / he has}] / [ ] __ [ ]
;; INPUT_DEPENDENT_APPLICATION = "ref"
[he's] => [he is] / [ ] __ [ ]
"""


@needs_sctk
def test_random_text_through_a_glm(tmp_path):
    words = (
        "uh (uh) gonna (gonna) going to go colours color our are a b c 10 one oh He's he has a-b go- (a-b)"
    )
    chance = random.Random(5)
    cases = [[random_text(chance, words.split(), chance.randint(1, 9)) for _ in range(2)] for _ in range(200)]
    files, glm = write_cases(tmp_path, cases), tmp_path / "rules.glm"
    glm.write_text(RULES)
    filtered = [csrfilt(glm, path, path.stem, path.with_suffix(".filt")) for path in files]
    assert ours(*files, glm=read_glm(glm.read_bytes())) == sclite(*filtered)
