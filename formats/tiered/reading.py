"""Makes segments of a file's tiers. No annotation of a tier that is not left out loses its words."""

from collections import Counter
from collections.abc import Mapping
from itertools import repeat

from ...core.model import Kind, Label, Lane, Segment, Word, replace
from ...core.words import group_words
from ..tiers import Role
from .matching import Range, WordClock, places
from .model import FileTier
from .notation import COMMENT, SU_TYPE, Content, named_lane, spelt_labels
from .roles import chosen_roles, declared

Members = dict[FileTier, list[int]]
"""The annotations that belong to one segment, by tier."""


def read_segments(tiers: list[FileTier], choices: Mapping[str, Role]) -> list[Segment]:
    """Parents come before their dependents in `tiers`."""
    roles = chosen_roles(tiers, choices)
    hosts = [tier for tier in tiers if roles[tier] == Role.SEGMENTS]
    lanes = _lanes(hosts)
    made = {tier: _plain_segments(tier, lanes[tier]) for tier in hosts}
    owners: dict[FileTier, list[tuple[FileTier, int] | None]] = {}
    members: dict[tuple[FileTier, int], Members] = {}
    strays: list[Segment] = []
    for tier in tiers:
        if tier in made:
            continue
        owners[tier] = _owners(tier, made, owners, roles[tier])
        if roles[tier] == Role.SKIP:
            continue
        alone = []
        for at, owner in enumerate(owners[tier]):
            if owner:
                members.setdefault(owner, {}).setdefault(tier, []).append(at)
            elif tier.texts[at].strip():
                alone.append(at)
        strays += _stray_segments(tier, alone, roles[tier])
    contents = {tier: declared(tier) or Content(_layer_name(tier)) for tier in tiers}
    for (host, at), found in members.items():
        made[host][at] = _filled(made[host][at], host, found, roles, contents)
    return [segment for segments in (*made.values(), strays) for segment in segments]


def _lanes(hosts: list[FileTier]) -> dict[FileTier, Lane]:
    """A participant names the speaker, unless that would join two tiers, such as speech and gesture."""
    uses = Counter(name for tier in hosts for name in {tier.participant, tier.name})
    return {
        tier: named_lane(tier.name)
        or (tier.participant if tier.participant and uses[tier.participant] == 1 else tier.name, Kind.SPEECH)
        for tier in hosts
    }


def _plain_segments(tier: FileTier, lane: Lane) -> list[Segment]:
    speaker, kind = lane
    return list(map(Segment, tier.starts, tier.ends, repeat(speaker), tier.texts, repeat(0), repeat(kind)))


def _owners(
    tier: FileTier,
    hosts: Mapping[FileTier, object],
    owners: Mapping[FileTier, list[tuple[FileTier, int] | None]],
    role: Role,
) -> list[tuple[FileTier, int] | None]:
    """The segment that each annotation belongs to, as a tier and a place in it."""
    parent = tier.parent
    if parent is None and role != Role.SKIP:
        parent = max(hosts, key=tier.share_inside, default=None)
    if parent is None:
        return [None] * len(tier.texts)
    links = map(parent.around, tier.starts, tier.ends, tier.texts) if tier.links is None else tier.links
    if parent in hosts:
        return [None if at is None else (parent, at) for at in links]
    return [None if at is None else owners[parent][at] for at in links]


def _stray_segments(tier: FileTier, alone: list[int], role: Role) -> list[Segment]:
    """Annotations with no segment to belong to become segments themselves."""
    rows = [(tier.starts[at], tier.ends[at], tier.texts[at]) for at in alone]
    if role == Role.WORDS:
        speaker = tier.participant or (tier.parent or tier).name
        return group_words((Word(text, start, end) for start, end, text in rows), speaker)
    speaker = (role == Role.TEXT and tier.participant) or tier.name
    return [Segment(start, end, speaker, text) for start, end, text in rows]


def _layer_name(tier: FileTier) -> str:
    """`gloss@Ann` and `gloss@Ben` are one layer."""
    return tier.name.removesuffix(f"@{tier.participant}") or tier.name


def _filled(
    segment: Segment,
    host: FileTier,
    members: Members,
    roles: Mapping[FileTier, Role],
    contents: Mapping[FileTier, Content],
) -> Segment:
    """The segment with the text, word times and labels that its dependent annotations give."""

    def having(role: Role) -> list[tuple[FileTier, int]]:
        rows = ((tier, at) for tier in members if roles[tier] == role for at in members[tier])
        return [(tier, at) for tier, at in rows if tier.texts[at].strip()]

    text, labels = segment.text, []
    if parts := having(Role.TEXT):
        labels = [Label(contents[host].name, text)] if text.strip() else []
        text = " ".join([tier.texts[at] for tier, at in parts])
    tokens = text.split()

    timed = sorted(having(Role.WORDS), key=lambda row: (row[0].starts[row[1]], row[0].ends[row[1]]))
    ranges: dict[tuple[FileTier, int], Range | None] = {}
    words: dict[int, Word] = {}
    for number, place in places(tokens, [tier.texts[at] for tier, at in timed]).items():
        tier, at = timed[number]
        ranges[tier, at] = place, place
        if at not in tier.estimated:
            words[place] = Word(tokens[place], tier.starts[at], tier.ends[at])

    fields: dict[str, str] = {}
    for tier, rows in members.items():
        if roles[tier] == Role.TEXT:
            continue
        # A word that the text lacks is kept as a label.
        rows = [at for at in rows if (tier, at) not in ranges]
        name, is_layer = contents[tier]
        if not is_layer and name in (COMMENT, SU_TYPE):
            fields[name] = " ".join([tier.texts[at] for at in rows])
        elif rows:
            found = _ranges(tier, rows, segment, tokens, words, ranges)
            ranges.update(((tier, at), where) for at, where in zip(rows, found, strict=True))
            labels += _labels(name, [tier.texts[at] for at in rows], found, len(tokens))
    return replace(
        segment,
        text=text,
        words=tuple(words.values()),
        labels=tuple(labels),
        comment=fields.get(COMMENT, ""),
        su_type=fields.get(SU_TYPE, ""),
    )


def _ranges(
    tier: FileTier,
    rows: list[int],
    segment: Segment,
    tokens: list[str],
    words: Mapping[int, Word],
    known: Mapping[tuple[FileTier, int], Range | None],
) -> list[Range | None]:
    """The words that each annotation is about: by its time, by its parent, or by repeating them."""
    if tier.links is None:
        clock = WordClock(words)
        spans = [(tier.starts[at], tier.ends[at]) for at in rows]
        return [None if span == segment.span else clock.within(*span) for span in spans]
    found = [known.get((tier.parent or tier, tier.links[at])) for at in rows]
    if len(rows) == 1 or any(found):
        return found
    matched = places(tokens, [tier.texts[at] for at in rows])
    if 2 * len(matched) > len(rows):
        # Split-off punctuation and clitics go with the word before them.
        place = 0
        for number in range(len(rows)):
            place = matched.get(number, place)
            found[number] = place, place
    return found


def _labels(layer: str, texts: list[str], ranges: list[Range | None], count: int) -> list[Label]:
    """Values on the same words, such as the glosses of a word's morphemes, make one label."""
    spelt = spelt_labels(layer, texts[0]) if ranges == [None] else []
    if spelt and all((label.first or 0) <= (label.last or 0) < max(count, 1) for label in spelt):
        return spelt
    values: dict[Range | None, list[str]] = {}
    for text, where in zip(texts, ranges, strict=True):
        if text.strip():
            values.setdefault(where, []).append(text)
    return [Label(layer, " ".join(parts), *(where or (None, None))) for where, parts in values.items()]
