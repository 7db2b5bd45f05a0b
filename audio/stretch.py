"""Changes speed and keeps pitch, by waveform-similarity overlap-add (WSOLA)."""

from collections.abc import Callable, Iterator

import numpy as np

HOP_SECONDS = 0.015
SEARCH_SECONDS = 0.010
"""To either side, which covers a whole period of any voice above 50 Hz."""

Reader = Callable[[int, int], np.ndarray]


def stretched_length(length: int, speed: float) -> int:
    return round(max(length, 0) / speed)


def stretch(read: Reader, first: int, last: int, speed: float, rate: int, block: int) -> Iterator[np.ndarray]:
    """Yields frames `first` to `last` of `read`, about `block` at a time, in exactly `stretched_length`.

    The output begins with the first frame and ends with the last, at full level. Each hop fades from the
    natural continuation of the hop before into the most similar stretch near where the speed says to be.
    """
    if speed == 1:
        for at in range(first, last, block):
            yield read(at, min(at + block, last))
        return
    total = stretched_length(last - first, speed)
    hop = min(round(HOP_SECONDS * rate), (last - first) // 3, total // 2)
    if hop < 1:
        if total:
            yield np.resize(read(first, last), total)
        return
    search = round(SEARCH_SECONDS * rate)
    rise = (np.sin(np.pi / 2 * (np.arange(hop) + 0.5) / hop) ** 2).astype(np.float32)
    hops, rest = divmod(total, hop)
    latest = last - 2 * hop

    def aim(index: int) -> int:
        return min(latest, max(first, first + round((index + 0.5) * hop * speed - hop / 2)))

    follow, per_block = first, max(1, block // hop)
    for begin in range(0, hops, per_block):
        indexes = range(begin, min(begin + per_block, hops))
        base = max(first, min(follow, aim(begin) - search))
        signal = read(base, last if indexes.stop == hops else min(last, aim(indexes[-1]) + search + 2 * hop))
        energy = np.concatenate([[0], np.cumsum(np.square(signal, dtype=np.float64))])
        norms = np.sqrt(energy[hop:] - energy[:-hop] + 1e-9)
        pieces = []
        for index in indexes:
            natural = signal[follow - base : follow - base + hop]
            if index == 0:
                at = 0
            elif index == hops - 1:
                at = last - hop - rest - base
            else:
                high = min(latest, aim(index) + search)
                low, high = max(base, aim(index) - search) - base, high - base
                at = low + int(
                    (np.correlate(signal[low : high + hop], natural) / norms[low : high + 1]).argmax()
                )
            pieces.append(natural + (signal[at : at + hop] - natural) * rise)
            follow = base + at + hop
        if indexes.stop == hops:
            pieces.append(signal[follow - base :])
        yield np.concatenate(pieces)
