"""Turns a folder's files into what one auditor is asked about: grouped, paired and put in order."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import combinations

from msgspec.structs import replace

from .errors import TurnscribeError
from .questionnaire import Clip, Judgment, Questionnaire

MOST_VERSIONS = 20
"""Of one utterance in a paired test, where the trials grow with the square."""
Draw = Callable[[str], bytes]


def arrange(
    questionnaire: Questionnaire, files: list[Clip], auditor: str, judgments: list[Judgment]
) -> list[Clip]:
    """`files` have one path each and are in the folder's order. `judgments` are everybody's so far."""
    seed = f"{questionnaire.seed}:{auditor}"

    def draw(name: str) -> bytes:
        """Unlike a shuffle, this keeps its order when files are added."""
        return hashlib.sha256(f"{seed}:{name}".encode(errors="replace")).digest()

    clips = _with_languages(files)
    if fact := questionnaire.together:
        calls = _groups(clips, lambda clip: clip.facts.get(fact) or clip.id)
        clips = [_joined(id, group) for id, group in calls.items()]
    if questionnaire.reference:
        clips = _with_references(clips, questionnaire.reference)
    if questionnaire.once:
        clips = _one_of_each(clips, questionnaire.once, auditor, judgments, draw)
    if questionnaire.pairs:
        clips = _paired(clips, questionnaire.pairs, draw)
    _check_facts(questionnaire, clips)
    if not questionnaire.blind:
        return [clip for group in _by_fact(clips, "speaker").values() for clip in group]
    # Clips of one call stay together, unless that would line up the channels or systems under test.
    call = "" if questionnaire.once or questionnaire.pairs else "call"
    clips.sort(key=lambda clip: (draw(clip.facts.get(call) or clip.id), clip.id))
    return [_noting(clip, seed=seed, position=str(number)) for number, clip in enumerate(clips, 1)]


def still_apply(judgments: Iterable[Judgment], clips: list[Clip]) -> list[Judgment]:
    """Leaves out those made when a clip had other files, or another reference."""
    facts = {clip.id: clip.facts for clip in clips}
    return [
        each
        for each in judgments
        if each.clip in facts
        and all(each.facts.get(name) == facts[each.clip].get(name) for name in ("files", "reference"))
    ]


def _groups(clips: list[Clip], key: Callable[[Clip], str]) -> dict[str, list[Clip]]:
    groups: dict[str, list[Clip]] = defaultdict(list)
    for clip in clips:
        groups[key(clip)].append(clip)
    return groups


def _by_fact(clips: list[Clip], fact: str) -> dict[str, list[Clip]]:
    return _groups(clips, lambda clip: clip.facts.get(fact, ""))


def _noting(clip: Clip, **facts: str) -> Clip:
    return replace(clip, facts=clip.facts | facts)


def _with_languages(clips: list[Clip]) -> list[Clip]:
    """A distractor is asked about in the language of the targets; its own would give it away."""
    clips = [_noting(clip, audit_type=clip.facts.get("audit_type", "target").lower()) for clip in clips]
    targets = Counter(each.facts.get("language_code", "") for each in _by_fact(clips, "audit_type")["target"])
    usual = max(targets, key=targets.__getitem__, default="")

    def language(facts: dict[str, str]) -> str:
        own = facts["audit_type"] not in ("distractor", "confusable")
        return facts.get("auditor_lang") or (facts.get("language_code", "") if own else usual)

    return [_noting(clip, auditor_lang=language(clip.facts)) for clip in clips]


def _joined(id: str, group: list[Clip]) -> Clip:
    facts = group[0].facts | {"files": " | ".join(clip.id for clip in group)}
    return Clip(id, tuple(clip.paths[0] for clip in group), facts=facts)


def _with_references(clips: list[Clip], fact: str) -> list[Clip]:
    return [
        replace(_noting(clip, reference=first.id), reference=first.paths[0]) if clip is not first else clip
        for group in _by_fact(clips, fact).values()
        for first in group[:1]
        for clip in group
    ]


def _one_of_each(
    clips: list[Clip], fact: str, auditor: str, judgments: list[Judgment], draw: Draw
) -> list[Clip]:
    """The version already met, or else that on the auditor's rarest channel and judged least by others."""
    met = {each.facts.get(fact): each for each in judgments if each.auditor == auditor}
    channels = Counter(each.facts.get("channel") for each in met.values())
    others = Counter(each.clip for each in judgments if each.auditor != auditor)
    chosen: list[Clip] = []
    groups = _groups(clips, lambda clip: clip.facts.get(fact) or clip.id)
    for name in sorted(groups, key=draw):
        if name in met:
            chosen += [clip for clip in groups[name] if clip.id == met[name].clip]
            continue
        best = min(groups[name], key=lambda c: (channels[c.facts.get("channel")], others[c.id], draw(c.id)))
        channels[best.facts.get("channel")] += 1
        chosen.append(_noting(best, **{fact: name}))
    return chosen


def _paired(clips: list[Clip], fact: str, draw: Draw) -> list[Clip]:
    trials: list[Clip] = []
    for utterance, group in _by_fact(clips, "utterance").items():
        versions = {clip.facts.get(fact, ""): clip for clip in group}
        if "" in versions or len(versions) != len(group) or not 2 <= len(group) <= MOST_VERSIONS:
            raise TurnscribeError(
                f"A paired test needs 2 to {MOST_VERSIONS} versions of each utterance, one for each {fact}, "
                f"such as old/x.wav and new/x.wav. That does not hold for {utterance}."
            )
        for pair in combinations(sorted(versions), 2):
            id = f"{utterance}: {' / '.join(pair)}"
            a, b = pair if draw(f"side of {id}")[0] % 2 else pair[::-1]
            trial = _joined(id, [versions[a], versions[b]])
            trials.append(_noting(trial, played_as_a=a, played_as_b=b))
    return trials


def _check_facts(questionnaire: Questionnaire, clips: list[Clip]) -> None:
    for fact in (fact for question in questionnaire.questions for fact in question.needed_facts):
        if lacking := next((clip for clip in clips if not clip.facts.get(fact)), None):
            raise TurnscribeError(
                f"The questionnaire needs the {fact} of {lacking.id}. Give it in a table beside the clips, "
                f"with the columns audio_id and {fact}."
            )
