"""Deals clips into kits for auditors, with the checks that the MLS corpus mixed in. Seeded, and pure."""

import random
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

TARGET = "target"
SHARES = {"confusable": 0.10, "dual": 0.05, "distractor": 0.05}
"""Of a whole kit. The rest are targets."""
_TARGET_SHARE = 1 - sum(SHARES.values())


class Clip(NamedTuple):
    name: str
    language: str
    cluster: str = ""
    """Languages of one cluster can be confused. Empty when the language stands alone."""
    broadcast: bool = False
    call: str = ""
    speaker: str = ""
    voices: frozenset[str] = frozenset()
    """The team's people who took part in the call."""
    dealt: bool = False
    """Whether an earlier kit has it as a target, so that it can now serve only as a check."""


class Kit(NamedTuple):
    auditor: str
    language: str
    clips: list[tuple[Clip, str]]
    """In the order of hearing, each with why it is there: `TARGET`, or a key of `SHARES`."""


class Deal(NamedTuple):
    kits: list[Kit]
    unassigned: list[Clip]
    """Clips that nobody may audit as targets."""
    short: Counter[str]
    """How many checks of each kind could not be found."""


Group = list[Clip]


def build_kits(
    clips: Sequence[Clip], auditors: Mapping[str, Collection[str]], size: int = 100, seed: int = 0
) -> Deal:
    """`auditors` has each person's languages. A kit passes `size` only to keep a group together."""
    chance = random.Random(seed)
    groups = _groups(_with_everyone_on_the_call(clips), by_speaker=True)
    chance.shuffle(groups)
    groups.sort(key=lambda group: group[0].broadcast)
    fresh = ([clip for clip in group if not clip.dealt] for group in groups)
    shares, unassigned = _share_out(list(filter(None, fresh)), auditors)
    heard: dict[str, set[Clip]] = {name: set() for name in auditors}
    for (name, _), own in shares.items():
        heard[name].update(clip for group in own for clip in group)
    kits, short = [], Counter()
    for (name, language), own in shares.items():
        pools = _checks(groups, own[0][0], set(unassigned), name, heard[name], chance)
        targets, given = 0, Counter()
        for batch in _batches(own, round(size * _TARGET_SHARE)):
            runs = [[(clip, TARGET) for clip in group] for group in batch]
            targets += sum(map(len, batch))
            for role, share in SHARES.items():
                # Counted over all of a person's kits, so that small kits do not round every check away.
                wanted = round(targets * share / _TARGET_SHARE) - given[role]
                found = list(islice(pools[role], wanted))
                given[role] += wanted
                short[role] += wanted - len(found)
                heard[name].update(found)
                runs += [[(clip, role) for clip in group] for group in _groups(found, by_speaker=True)]
            chance.shuffle(runs)
            runs.sort(key=lambda run: run[0][0].broadcast)
            kits.append(Kit(name, language, [entry for run in runs for entry in run]))
    kits.sort(key=lambda kit: all(clip.broadcast for clip, role in kit.clips if role == TARGET))
    return Deal(kits, unassigned, +short)


def _with_everyone_on_the_call(clips: Sequence[Clip]) -> Iterator[Clip]:
    """Someone who speaks on one side of a call may not audit the other side either."""
    voices: dict[str, set[str]] = {}
    for clip in clips:
        names = {name.casefold() for name in (*clip.voices, clip.speaker) if name}
        voices.setdefault(clip.call or clip.name, set()).update(names)
    return (clip._replace(voices=frozenset(voices[clip.call or clip.name])) for clip in clips)


def _groups(clips: Iterable[Clip], by_speaker: bool) -> list[Group]:
    """Clips of one language and genre that a call or a speaker links, each call's in a row."""
    leaders: dict[tuple, tuple] = {}

    def leader(key: tuple) -> tuple:
        while leaders.setdefault(key, key) != key:
            leaders[key] = leaders[leaders[key]]
            key = leaders[key]
        return key

    def call(clip: Clip) -> tuple:
        return clip.language, clip.broadcast, "call", clip.call or clip.name

    clips = sorted(clips, key=lambda clip: (clip.call, clip.speaker, clip.name))
    for clip in clips:
        if by_speaker and clip.speaker:
            leaders[leader(call(clip))] = leader((clip.language, clip.broadcast, "speaker", clip.speaker))
    found: dict[tuple, Group] = {}
    for clip in clips:
        found.setdefault(leader(call(clip)), []).append(clip)
    return list(found.values())


def _share_out(
    groups: list[Group], auditors: Mapping[str, Collection[str]]
) -> tuple[dict[tuple[str, str], list[Group]], list[Clip]]:
    """Each group goes to whoever has least so far. The keys are a person and a language."""
    shares: dict[tuple[str, str], list[Group]] = {}
    unassigned, load = [], Counter()
    spoken = {name: {language.casefold() for language in auditors[name]} for name in sorted(auditors)}

    def able(group: Group) -> list[str]:
        language, voices = group[0].language.casefold(), {name for clip in group for name in clip.voices}
        return [name for name in spoken if language in spoken[name] and name.casefold() not in voices]

    for whole in groups:
        # A speaker who has called every auditor can only be audited call by call.
        for group in [whole] if able(whole) else _groups(whole, by_speaker=False):
            if name := min(able(group), key=load.__getitem__, default=None):
                shares.setdefault((name, group[0].language), []).append(group)
                load[name] += len(group)
            else:
                unassigned += group
    return shares, unassigned


def _batches(groups: list[Group], most: int) -> Iterator[list[Group]]:
    batch, count = [], 0
    for group in groups:
        if batch and count + len(group) > most:
            yield batch
            batch, count = [], 0
        batch.append(group)
        count += len(group)
    yield batch


def _checks(
    groups: list[Group],
    target: Clip,
    unassigned: set[Clip],
    auditor: str,
    heard: set[Clip],
    chance: random.Random,
) -> dict[str, Iterator[Clip]]:
    """For each kind of check, the clips that this auditor may be given."""

    def role(clip: Clip) -> str:
        if clip.language == target.language:
            return "" if clip in unassigned else "dual"
        return "confusable" if clip.cluster and clip.cluster == target.cluster else "distractor"

    def pool(wanted: str) -> Iterator[Clip]:
        for group in shuffled:
            for clip in group:
                if role(clip) == wanted and clip not in heard and auditor.casefold() not in clip.voices:
                    yield clip

    shuffled = chance.sample(groups, len(groups))
    return {name: pool(name) for name in SHARES}
