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
    slope = _common_slope(times, values, strengths)
    levels = _levels(values - slope * times, strengths, _SAME)
    if not levels:
        return None
    # Sharp lags are grouped more finely, or two talkers at nearly one distance would tilt the line.
    sharp = _levels(values - slope * times, strengths, _SHARP)
    enough = sum(map(len, sharp)) > max(10, 0.75 * sum(map(len, levels)))
    slope, error = _refined_slope(times, values, strengths, sharp if enough else levels)
    levels = _levels(values - slope * times, strengths, _SAME) or levels
    if abs(slope) < 2 * error:
        slope = 0.0
    rest = values - slope * times
    heights = np.array([np.median(rest[level]) for level in levels])
    kept = np.sort(np.concatenate(levels))
    label = np.zeros(len(lags), int)
    for number, level in enumerate(levels):
        label[level] = number
    changes = np.flatnonzero(np.abs(np.diff(heights[label[kept]])) > 0.75 * TOLERANCE)
    # Lost samples never come back, but talkers take turns.
    returns = len(changes) + 1 - len({label[kept[0]], *label[kept[changes + 1]]})
    in_room = returns >= 2
    jumps = []
    for before, after in zip(kept[changes], kept[changes + 1], strict=True):
        lasting = not any(level[0] <= before and level[-1] >= after for level in levels)
        between_talkers = in_room and not (
            lasting and min((kept <= before).sum(), (kept >= after).sum()) > 15
        )
        if abs(rest[after] - rest[before]) > ROOM or not between_talkers:
            jumps.append((lags[before], lags[after]))
    offset, spread = heights[0], 0.0
    if in_room and not jumps:
        # Sound goes both ways between two microphones, so the clocks' own offset lies in the middle.
        usual = heights[[len(level) >= len(levels[0]) / 4 for level in levels]]
        offset = (usual.min() + usual.max()) / 2
        spread = np.abs(heights - offset).max()
    return Fit(Line(float(offset), slope), [lags[n] for n in kept], jumps, float(spread), error)


def _common_slope(times: np.ndarray, lags: np.ndarray, strengths: np.ndarray) -> float:
    """The slope on which most pairs of lags agree."""
    first, second = np.triu_indices(len(times), 1)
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
        if together or (strengths[level] >= _STRONG).sum() >= 2:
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
