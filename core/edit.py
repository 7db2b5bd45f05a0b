"""The one shape of every change: values removed and values added."""

from collections.abc import Hashable, Iterable
from typing import Any, Self

from .model import Channel, Item, Property, Section, Segment, Speaker, Value


def key(item: Item) -> Hashable:
    """What makes two values of one type versions of the same thing."""
    if isinstance(item, Speaker | Property):
        return item.name
    return item.start if isinstance(item, Section) else item.id


def by_type(items: Iterable[Item]) -> list[dict[Any, Any]]:
    """Segments, speakers, channels, sections and properties, each by its `key`."""
    tables: dict[type, dict[Any, Any]] = {kind: {} for kind in (Segment, Speaker, Channel, Section, Property)}
    segments = tables[Segment]
    for item in items:
        if type(item) is Segment:
            segments[item.id] = item
        else:
            tables[type(item)][key(item)] = item
    return list(tables.values())


class Edit(Value, frozen=True):
    removed: tuple[Item, ...] = ()
    added: tuple[Item, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.removed or self.added)

    @property
    def size(self) -> int:
        return len(self.removed) + len(self.added)

    @classmethod
    def between(cls, before: Iterable[Item], after: Iterable[Item]) -> Self:
        """The smallest edit that turns one set of values into another."""
        # Segments come last, as in a saved file.
        pairs = list(zip(by_type(before), by_type(after), strict=True))
        pairs.append(pairs.pop(0))
        return cls(
            tuple(item for old, new in pairs for name, item in old.items() if new.get(name) != item),
            tuple(item for old, new in pairs for name, item in new.items() if old.get(name) != item),
        )

    def inverse(self) -> "Edit":
        return Edit(self.added, self.removed)

    def then(self, later: "Edit") -> "Edit":
        """One edit with the effect of this one followed by `later`."""
        ours = {(type(item), key(item)): item for item in self.added}
        theirs = [item for item in later.removed if ours.pop((type(item), key(item)), None) is None]
        return Edit.between([*self.removed, *theirs], [*ours.values(), *later.added])
