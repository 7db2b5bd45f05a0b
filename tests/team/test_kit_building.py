from collections import Counter
from itertools import groupby

from hypothesis import given
from hypothesis import strategies as st

from turnscribe.team.kit_building import Clip, build_kits

CLUSTERS = {"Iraqi": "Arabic", "Egyptian": "Arabic", "Polish": "Slavic"}
AUDITORS = {"one": ["Iraqi"], "two": ["iraqi"]}


def corpus(calls):
    return [
        Clip(f"{language}{call}-{n}", language, cluster, call % 4 == 0, f"{language}{call}")
        for language, cluster in CLUSTERS.items()
        for call in range(calls)
        for n in range(2)
    ]


def test_a_kit_has_the_shares_of_the_paper():
    deal = build_kits(corpus(160), AUDITORS)
    assert len(deal.kits) == 4 and not deal.short
    for kit in deal.kits:
        assert Counter((role, clip.language) for clip, role in kit.clips) == {
            ("target", "Iraqi"): 80,
            ("confusable", "Egyptian"): 10,
            ("dual", "Iraqi"): 5,
            ("distractor", "Polish"): 5,
        }
    assert {clip.language for clip in deal.unassigned} == {"Egyptian", "Polish"}


def test_small_kits_keep_the_shares_overall():
    kits = build_kits(corpus(80), AUDITORS, size=5).kits
    roles = Counter(role for kit in kits for _, role in kit.clips)
    assert roles == {"target": 160, "confusable": 20, "dual": 10, "distractor": 10}


def test_the_seed_alone_decides():
    clips = corpus(40)
    assert build_kits(clips, AUDITORS, seed=1) == build_kits(clips[::-1], AUDITORS, seed=1)
    assert build_kits(clips, AUDITORS, seed=1) != build_kits(clips, AUDITORS, seed=2)


def test_checks_that_cannot_be_found_are_counted():
    deal = build_kits([clip for clip in corpus(40) if clip.language == "Iraqi"], {"one": ["Iraqi"]})
    assert deal.short == {"confusable": 10, "dual": 5, "distractor": 5}


def test_a_speakers_calls_go_to_one_auditor_in_a_row():
    clips = [Clip(f"c{n}", "Iraqi", call=f"call{n}", speaker=f"s{n % 4}") for n in range(12)]
    kits = build_kits(clips, AUDITORS).kits
    speakers = [clip.speaker for kit in kits for clip, role in kit.clips if role == "target"]
    assert [len(list(run)) for _, run in groupby(speakers)] == [3] * 4


@given(st.lists(st.sampled_from(["", "", "One", "two"]), min_size=120, max_size=120), st.integers(5, 60))
def test_the_rules_hold_whoever_made_the_calls(speakers, size):
    clips = [clip._replace(speaker=name) for clip, name in zip(corpus(20), speakers, strict=True)]
    deal = build_kits(clips, AUDITORS, size, seed=size)
    targets = [clip.name for kit in deal.kits for clip, role in kit.clips if role == "target"]
    assert sorted(targets + [clip.name for clip in deal.unassigned]) == sorted(clip.name for clip in clips)
    for name in AUDITORS:
        own_calls = {clip.call for clip in clips if clip.speaker.lower() == name}
        heard = [entry for kit in deal.kits if kit.auditor == name for entry in kit.clips]
        assert not own_calls & {clip.call for clip, _ in heard}
        assert len({clip.name for clip, _ in heard}) == len(heard)
        assert all(clip.name in targets for clip, role in heard if role == "dual")
        mine = [clip for clip, role in heard if role == "target"]
        assert [clip.broadcast for clip in mine] == sorted(clip.broadcast for clip in mine)
    for kit in deal.kits:
        calls = [call for call, _ in groupby(clip.call for clip, _ in kit.clips)]
        assert len(calls) == len(set(calls))
