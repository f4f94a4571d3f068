"""The correlation of a continuous variable with an ordinal or a continuous one, margins held fixed.

Each function returns it, its case scores, and the case scores of the two variables' own
statistics in the same bivariate likelihood.
"""

from collections.abc import Callable

import numpy as np
from scipy import special

from semstudio.estimation.polychoric import LIMIT, density
from semstudio.model.ram import Floats, Ints

Scores = tuple[float, Floats, Floats, Floats]


def _maximum(scores: Callable[[float], Floats], start: float) -> float:
    """Find where the scores sum to zero, by secants within a bracket."""
    low, high, rho = -LIMIT, LIMIT, float(np.clip(start, -0.9, 0.9))
    found = scores(rho)
    slope, curvature = float(found.sum()), float(found @ found)
    for _ in range(100):
        low, high = (rho, high) if slope > 0 else (low, rho)
        proposed = rho + slope / curvature if curvature > 0 else np.nan
        proposed = proposed if low <= proposed <= high else (low + high) / 2
        if abs(proposed - rho) < 1e-10:
            break
        new = float(scores(proposed).sum())
        rho, slope, curvature = proposed, new, (slope - new) / (proposed - rho)
    return rho


def _own(z: Floats, pull: Floats, sd: float) -> Floats:
    """Return the scores of a mean and a variance, where -∂ln L/∂z is `pull`."""
    return np.column_stack([pull / sd, (pull * z - 1) / (2 * sd * sd)])


def polyserial(z: Floats, sd: float, codes: Ints, thresholds: Floats) -> Scores:
    """Olsson, Drasgow and Dorans (1982). `thresholds` has -FAR and FAR at its ends."""
    upper, lower = thresholds[codes + 1], thresholds[codes]

    def parts(rho: float) -> tuple[Floats, Floats]:
        spread = np.sqrt(1 - rho * rho)
        a, b = (upper - rho * z) / spread, (lower - rho * z) / spread
        probability = np.maximum(special.ndtr(a) - special.ndtr(b), 1e-16) * spread
        return density(a) / probability, density(b) / probability

    def scores(rho: float) -> Floats:
        above, below = parts(rho)
        return (above * (rho * upper - z) - below * (rho * lower - z)) / (1 - rho * rho)

    rho = _maximum(scores, np.nan_to_num(np.corrcoef(z, codes)[0, 1]))
    above, below = parts(rho)
    by_threshold, cases = np.zeros((len(z), len(thresholds))), np.arange(len(z))
    by_threshold[cases, codes + 1], by_threshold[cases, codes] = above, -below
    return rho, scores(rho), _own(z, z + rho * (above - below), sd), by_threshold[:, 1:-1]


def pearson(x: Floats, x_sd: float, y: Floats, y_sd: float) -> Scores:
    def scores(rho: float) -> Floats:
        left = 1 - rho * rho
        return (rho + x * y - rho * (x * x - 2 * rho * x * y + y * y) / left) / left

    rho = _maximum(scores, float(x @ y) / len(x))
    left = 1 - rho * rho
    return (
        rho,
        scores(rho),
        _own(x, (x - rho * y) / left, x_sd),
        _own(y, (y - rho * x) / left, y_sd),
    )
