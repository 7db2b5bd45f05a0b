"""What a series of measured lags says: one straight line, a jump, or nothing."""

from typing import NamedTuple

import numpy as np

from .rough_lag import MOST_SKEW, Line

TOLERANCE = 0.002
ROOM = 0.035
"""Seconds by which talkers' lags can differ between two microphones: 12 m of air."""
WEAKEST = 4.0
_SAME, _SHARP = 0.0005, 0.00006
_STRONG = 6.5
_LASTING = 15
"""In a room, a change of lag with this many lags on each side is more than a new talker."""


class Lag(NamedTuple):
    """Measured on one excerpt of speech. In seconds."""

    time: float
    lag: float
    strength: float


class Fit(NamedTuple):
    line: Line
    trusted: list[Lag]
    """The lags that others bear out, in order of time."""
    jumps: list[tuple[Lag, Lag]]
    """The last lag before each jump, and the first after it."""
    spread: float
    """How far talkers in a room lie from the line; 0 when all sound takes one path."""
    slope_error: float

    def miss(self, lag: Lag) -> float:
        return lag.lag - self.line.at(lag.time)


def fit_lags(measured: list[Lag]) -> Fit | None:
    """Lags lie on parallel lines: one for each talker's place, and a new one after each jump."""
    lags = sorted(lag for lag in measured if lag.strength >= WEAKEST)
    if len(lags) < 2:
        return None
    times, values, strengths = np.array(lags).T
    slope = _likeliest_slope(times, values, strengths)
    levels = _levels(values - slope * times, strengths, _SAME)
    if not levels:
        return None
    # Sharp lags are grouped more finely, or two talkers at nearly one distance would tilt the line.
    sharp = _levels(values - slope * times, strengths, _SHARP)
    enough = sum(map(len, sharp)) > max(10, 0.75 * sum(map(len, levels)))
    slope, error = _refined_slope(times, values, strengths, sharp if enough else levels)
    levels = _levels(values - slope * times, strengths, _SAME) or levels
    if abs(slope) < 3 * error and abs(slope) * np.ptp(times) < _SAME:
        slope = 0.0
    rest = values - slope * times
    heights = np.array([np.median(rest[level]) for level in levels])
    steps, in_room = _steps(rest, levels, heights)
    offset, spread = heights[0], 0.0
    if in_room and not steps:
        # Sound goes both ways between two microphones, so the clocks' own offset lies in the middle.
        usual = heights[[len(level) >= len(levels[0]) / 4 for level in levels]]
        offset = (usual.min() + usual.max()) / 2
        spread = np.abs(heights - offset).max()
    trusted = [lags[n] for n in np.sort(np.concatenate(levels))]
    jumps = [(lags[before], lags[after]) for before, after in steps]
    return Fit(Line(float(offset), slope), trusted, jumps, float(spread), error)


def _steps(
    rest: np.ndarray, levels: list[np.ndarray], heights: np.ndarray
) -> tuple[list[tuple[int, int]], bool]:
    """The lags on either side of each jump, and whether these are microphones in a room."""
    order, labels = np.array(sorted((n, label) for label, level in enumerate(levels) for n in level)).T
    sizes = np.minimum(np.abs(np.diff(heights[labels])), np.abs(np.diff(rest[order])))
    changes = np.flatnonzero(sizes > 0.75 * TOLERANCE).tolist()
    # Lost samples never come back, but talkers take turns.
    returns = sum(labels[at + 1] in labels[:at] for at in changes)
    in_room = bool(returns >= 2)

    def is_jump(at: int) -> bool:
        lasting = (
            set(labels[: at + 1]).isdisjoint(labels[at + 1 :]) and _LASTING <= at < len(order) - _LASTING
        )
        return not in_room or lasting or sizes[at] > ROOM

    return [(order[at], order[at + 1]) for at in changes if is_jump(at)], in_room


def _likeliest_slope(times: np.ndarray, lags: np.ndarray, strengths: np.ndarray) -> float:
    """Jumps at regular times make a staircase, whose slope only neighbouring lags can tell."""
    each = np.arange(len(times))
    overall, local = (
        _common_slope(times, lags, strengths, *pairs)
        for pairs in (np.triu_indices(len(times), 1), (each[:-1], each[1:]))
    )

    def explained(slope: float) -> np.ndarray:
        return (np.abs(np.diff(lags - slope * times)) < [[_SAME / 2], [_SHARP]]).sum(axis=1)

    return local if (explained(local) > 1.3 * explained(overall) + [4, 10]).any() else overall


def _common_slope(
    times: np.ndarray, lags: np.ndarray, strengths: np.ndarray, first: np.ndarray, second: np.ndarray
) -> float:
    """The slope on which most pairs of lags agree."""
    apart, rise = times[second] - times[first] + 1e-9, lags[second] - lags[first]
    weights = np.minimum(strengths[first], strengths[second]) - WEAKEST + 0.5
    # Each pair votes for a range of slopes, and a sweep finds where most ranges overlap.
    slack = np.array([[_SAME], [_SHARP]]) / 2
    low, high = (((rise + side) / apart).clip(-MOST_SKEW, MOST_SKEW).ravel() for side in (-slack, slack))
    edges, weights = np.concatenate([low, high]), np.tile(weights, 2) * (low < high)
    order = np.argsort(edges, kind="stable")
    best = np.concatenate([weights, -weights])[order].cumsum()[:-1].argmax()
    return float(edges[order[best : best + 2]].mean())


def _levels(rest: np.ndarray, strengths: np.ndarray, width: float) -> list[np.ndarray]:
    """Groups of equal values that chance would not give, the strongest first."""
    close = np.abs(rest[:, None] - rest) <= width
    weights, levels = strengths - WEAKEST + 0.5, []
    while (totals := (close * weights).sum(axis=1) * (weights > 0)).any():
        centre = rest[totals.argmax()]
        level = np.flatnonzero((np.abs(rest - centre) <= 2 * width) & (weights > 0))
        weights[level] = 0
        # Among many lags a few weak ones agree by chance, but seldom neighbours.
        together = (level[2:] - level[:-2] <= 4).any() and len(level) >= 4
        strong = level[strengths[level] >= _STRONG]
        if together or len(strong) >= 3 or (np.diff(strong) <= 3).any():
            levels.append(level)
    return levels


def _refined_slope(
    times: np.ndarray, lags: np.ndarray, strengths: np.ndarray, levels: list[np.ndarray]
) -> tuple[float, float]:
    """By least squares within the levels, with its standard error."""
    weights = np.minimum(strengths, 12) ** 2
    x, y = (
        np.concatenate([each[level] - np.average(each[level], weights=weights[level]) for level in levels])
        for each in (times, lags)
    )
    weights = weights[np.concatenate(levels)]
    weights /= weights.mean()
    moment = (weights * x * x).sum() + 1e-9
    slope = (weights * x * y).sum() / moment
    scatter = ((weights * (y - slope * x) ** 2).sum() + 5e-5**2) / max(1, len(x) - len(levels) - 1)
    return float(slope), float(np.sqrt(scatter / moment))
