"""Decides what becomes of each tier, unless the user has."""

import re
from collections.abc import Mapping

from ..errors import FormatError, quoted
from ..tiers import Role, Tier
from .matching import bare
from .model import SAMPLE, FileTier
from .notation import WORDS, Content, named_content

_ID_NAMES = {"ref", "reference", "id", "segnum"}
_TEXT_NAMES = {"orth", "orthography", "tx", "txt", "text", "trs", "transcript", "transcription", "utterance"}
_ID = re.compile(r"(?=\S*\d)\S+")


def listed(tiers: list[FileTier]) -> list[Tier]:
    roles = default_roles(tiers)
    found = []
    for tier in tiers:
        texts = list(filter(str.strip, tier.texts))
        found.append(Tier(tier.name, len(texts), texts[0] if texts else "", roles[tier], _possible(tier)))
    return found


def chosen_roles(tiers: list[FileTier], choices: Mapping[str, Role]) -> dict[FileTier, Role]:
    roles = default_roles(tiers)
    for tier in tiers:
        roles[tier] = choices.get(tier.name, roles[tier])
        if roles[tier] not in _possible(tier):
            raise FormatError(f"the tier {quoted(tier.name)} cannot be {roles[tier]}")
    return roles


def default_roles(tiers: list[FileTier]) -> dict[FileTier, Role]:
    roles = {tier: _own_role(tier) for tier in tiers}
    candidates: dict[FileTier, list[FileTier]] = {}
    for tier in tiers:
        if tier.parent and not tier.parent.parent and roles[tier] == Role.LAYER and _is_one_to_one(tier):
            candidates.setdefault(tier.parent, []).append(tier)
    for parent, children in candidates.items():
        if text := _text_tier(parent, children):
            roles[text] = Role.TEXT
    texts = {tier.parent: tier for tier in tiers if roles[tier] == Role.TEXT}
    for tier in tiers:
        if roles[tier] == Role.LAYER and _times_words(tier, texts.get(tier.parent)):
            roles[tier] = Role.WORDS
    return roles


def declared(tier: FileTier) -> Content | None:
    """What the tier's name says that it holds."""
    return named_content(tier.name, tier.parent.name) if tier.parent else None


def _possible(tier: FileTier) -> tuple[Role, ...]:
    return tuple(
        role
        for role in Role
        if not (role == Role.TEXT and tier.parent is None or role == Role.WORDS and tier.links is not None)
    )


def _own_role(tier: FileTier) -> Role:
    if tier.parent is None:
        return Role.SEGMENTS if tier.texts else Role.SKIP
    return Role.LAYER if any(map(str.strip, tier.texts)) else Role.SKIP


def _is_one_to_one(tier: FileTier) -> bool:
    return tier.links is not None and len(set(tier.links)) == len(tier.links) and not declared(tier)


def _is_called(tier: FileTier, names: set[str]) -> bool:
    return not names.isdisjoint(re.findall("[a-z]+", tier.name.partition("@")[0].lower()))


def _text_tier(parent: FileTier, children: list[FileTier]) -> FileTier | None:
    """Where the words are, when the timed tier holds only ids or nothing."""
    values = [text.strip() for text in parent.texts[:SAMPLE] if text.strip()]
    if len(set(values)) < len(values) or not all(map(_ID.fullmatch, values)):
        return None
    named = next((child for child in children if _is_called(child, _TEXT_NAMES)), None)
    return named or (children[0] if _is_called(parent, _ID_NAMES) else None)


def _times_words(tier: FileTier, text_tier: FileTier | None) -> bool:
    """Whether the tier is timed and most of it is single words of the text above it."""
    if tier.links is not None or tier.parent is None:
        return False
    if content := declared(tier):
        return content == Content(WORDS, is_layer=False)
    above = text_tier or tier.parent
    sample = [row for row in zip(tier.starts[:SAMPLE], tier.ends, tier.texts, strict=False) if row[2].strip()]
    hosts = {above.around(start, end) for start, end, _ in sample}
    known = {bare(token) for at in hosts if at is not None for token in above.texts[at].split()}
    return 2 * sum(bare(text) in known and len(text.split()) == 1 for *_, text in sample) > len(sample)
