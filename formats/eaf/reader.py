"""Reads an EAF's tiers."""

from itertools import compress
from operator import gt

from ...core.time import Time
from ..errors import FormatError, quoted
from ..shared.xml import Element, attributes, parse_xml
from ..source import Source
from ..tiered.model import FileTier, name_uniquely
from .slots import Slots

ROOT = "ANNOTATION_DOCUMENT"
_TIMED, _REFERRING = "ALIGNABLE_ANNOTATION", "REF_ANNOTATION"


def read_document(source: Source) -> Element:
    root = parse_xml(source, blanks=False)
    if root.tag != ROOT:
        raise FormatError(f"an ELAN file starts with {ROOT}, not {quoted(root.tag)}", root.sourceline)
    return root


def read_tiers(root: Element, origin: Time = 0) -> list[FileTier]:
    """Parents come before their dependents."""
    slots = Slots(root, origin)
    children = _by_parent(root.findall("TIER"))
    tiers: list[FileTier] = []
    waiting: list[tuple[Element, FileTier | None, dict[str, int]]]
    waiting = [(element, None, {}) for element in reversed(children.pop(None, []))]
    while waiting:
        element, parent, places = waiting.pop()
        tier = FileTier(element.get("TIER_ID", ""), participant=element.get("PARTICIPANT", "").strip())
        tier.parent = parent
        if _has(element, _REFERRING):
            tag, order = _REFERRING, _read_referring(element, tier, places)
        else:
            tag, order = _TIMED, _read_timed(element, tier, slots)
        tiers.append(tier)
        if dependents := children.pop(tier.name, None):
            ids = attributes(element, tag, "ANNOTATION_ID")
            places = {ids[old]: new for new, old in enumerate(order)}
            waiting += [(child, tier, places) for child in reversed(dependents)]
    for element, *_ in children.values():
        raise FormatError("the tier's parents depend on one another in a circle", element.sourceline)
    name_uniquely(tiers)
    return tiers


def _by_parent(elements: list[Element]) -> dict[str | None, list[Element]]:
    """A parent that was renamed by hand is found through the annotations that refer to it."""
    names = {element.get("TIER_ID") for element in elements}
    children: dict[str | None, list[Element]] = {}
    homes: dict[str, str] = {}
    for element in elements:
        parent = element.get("PARENT_REF") or None
        if parent and parent not in names:
            homes = homes or {
                name: other.get("TIER_ID")
                for other in elements
                for name in other.xpath("ANNOTATION/*/@ANNOTATION_ID")
            }
            parent = homes.get(element.xpath(f"string(*/{_REFERRING}/@ANNOTATION_REF)"))
        children.setdefault(parent, []).append(element)
    return children


def _has(element: Element, tag: str) -> bool:
    return next(element.iter(tag), None) is not None


def _texts(element: Element, tag: str, count: int) -> list[str]:
    """Each annotation should have one value. Where one has not, the text is gathered the slow way."""
    texts = [value.text or "" for value in element.iter("ANNOTATION_VALUE") if not len(value)]
    return texts if len(texts) == count else ["".join(one.itertext()) for one in element.iter(tag)]


def _fault(cause: str, element: Element, tag: str, at: int) -> FormatError:
    return FormatError(cause, list(element.iter(tag))[at].sourceline)


def _read_timed(element: Element, tier: FileTier, slots: Slots) -> list[int]:
    """Fills the tier, and returns each annotation's place in the file."""
    firsts, lasts = (attributes(element, _TIMED, f"TIME_SLOT_REF{number}") for number in (1, 2))
    if slots.unaligned:
        slots.align(firsts, lasts)
        pairs = enumerate(zip(firsts, lasts, strict=True))
        tier.estimated = {at for at, pair in pairs if not slots.unaligned.isdisjoint(pair)}
    try:
        tier.starts, tier.ends = (list(map(slots.times.__getitem__, names)) for names in (firsts, lasts))
    except KeyError as error:
        name = error.args[0]
        at = (firsts if name in firsts else lasts).index(name)
        raise _fault(f"there is no time slot {quoted(name)}", element, _TIMED, at) from None
    for at in compress(range(len(firsts)), map(gt, tier.starts, tier.ends)):
        raise _fault("the annotation ends before it starts", element, _TIMED, at)
    tier.texts = _texts(element, _TIMED, len(firsts))
    return tier.sort()


def _read_referring(element: Element, tier: FileTier, places: dict[str, int]) -> list[int]:
    """As `_read_timed`. `places` finds the parent's annotations by id."""
    if _has(element, _TIMED):
        raise _fault("the tier mixes timed and reference annotations", element, _TIMED, 0)
    targets = attributes(element, _REFERRING, "ANNOTATION_REF")
    for at, target in enumerate(targets):
        if target not in places:
            raise _fault(f"the parent tier has no annotation {quoted(target)}", element, _REFERRING, at)
    assert tier.parent
    order = sorted(_sibling_order(element), key=lambda at: places[targets[at]])
    texts = _texts(element, _REFERRING, len(targets))
    tier.links = [places[targets[at]] for at in order]
    for at, link in zip(order, tier.links, strict=True):
        tier.add(tier.parent.starts[link], tier.parent.ends[link], texts[at])
    return order


def _sibling_order(element: Element) -> list[int]:
    """Each annotation comes after the one that it names as previous, whatever their order in the file."""
    previous = attributes(element, _REFERRING, "PREVIOUS_ANNOTATION")
    if not any(previous):
        return list(range(len(previous)))
    ids = attributes(element, _REFERRING, "ANNOTATION_ID")
    following = {name: at for at, name in enumerate(previous) if name}
    order: dict[int, None] = {}
    for first in sorted(range(len(ids)), key=lambda at: bool(previous[at])):
        at = first
        while at is not None and at not in order:
            order[at] = None
            at = following.get(ids[at])
    return list(order)
