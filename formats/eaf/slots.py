"""An EAF's time slots. One without a value is unaligned, and gets a time between its neighbours'."""

from collections.abc import Sequence

from ...core.time import MILLISECOND, Time
from ..errors import FormatError, quoted
from ..shared.numbers import read_times
from ..shared.xml import Element


class Slots:
    def __init__(self, root: Element, origin: Time) -> None:
        self._root = root
        slots = root.findall("TIME_ORDER/TIME_SLOT")
        self._order = [slot.get("TIME_SLOT_ID", "") for slot in slots]
        cells = [slot.get("TIME_VALUE", "") for slot in slots]
        names = self._order
        if "" in cells:
            names = [name for name, cell in zip(names, cells, strict=True) if cell]
            cells = list(filter(None, cells))
        try:
            times = read_times(cells, range(len(cells)), "time value", MILLISECOND)
        except FormatError as error:
            raise FormatError(error.cause, self._line(names[error.line or 0])) from None
        self.times = dict(zip(names, [time + origin for time in times] if origin else times, strict=True))
        if len(self.times) < len(names):
            seen: set[str] = set()
            twice = next(name for name in names if name in seen or seen.add(name))
            raise FormatError(f"there are two time slots called {quoted(twice)}", self._line(twice))
        self.unaligned = set() if names is self._order else set(self._order) - self.times.keys()
        self._by_order: dict[str, Time] = {}

    def align(self, firsts: Sequence[str], lasts: Sequence[str]) -> None:
        """Times the unaligned slots of one tier. Annotations that follow one another share their span."""
        following = dict(zip(firsts, lasts, strict=True))
        for first in firsts:
            if first not in self.times:
                continue
            chain = [first]
            while chain[-1] in following:
                chain.append(following.pop(chain[-1]))
                if chain[-1] in self.times:
                    self.times.update(self._spread(chain))
                    break
        for name in self.unaligned.intersection([*firsts, *lasts]).difference(self.times):
            self._by_order = self._by_order or self._spread_in_order()
            if not self._by_order:
                raise FormatError("the annotations have no times: every slot is unaligned", self._line(name))
            self.times[name] = self._by_order[name]

    def _spread(self, chain: list[str]) -> dict[str, Time]:
        start, end = self.times[chain[0]], self.times[chain[-1]]
        return {name: start + (end - start) * at // (len(chain) - 1) for at, name in enumerate(chain)}

    def _spread_in_order(self) -> dict[str, Time]:
        known = [at for at, name in enumerate(self._order) if name not in self.unaligned]
        if not known:
            return {}
        found = dict.fromkeys(self._order[: known[0] + 1], self.times[self._order[known[0]]])
        found |= dict.fromkeys(self._order[known[-1] :], self.times[self._order[known[-1]]])
        for first, last in zip(known, known[1:], strict=False):
            found |= self._spread(self._order[first : last + 1])
        return found

    def _line(self, name: str) -> int:
        slots = self._root.iter("TIME_SLOT")
        return [slot.sourceline for slot in slots if slot.get("TIME_SLOT_ID", "") == name][-1]
