"""Factor scores by the regression method (Thomson 1934) and by Bartlett's (1937)."""

import numpy as np

from semstudio.estimation.algebra import each_or_nan, invert_definite
from semstudio.estimation.cases import Cases
from semstudio.estimation.solution import Solution
from semstudio.model.ram import Floats

METHODS = ("regression", "bartlett")


def factor_scores(solution: Solution, cases: Cases, method: str) -> Floats:
    """Return (rows, factors). A row that the fit left out keeps its place, with NaN."""
    ram, implied = solution.ram, solution.implied
    p = ram.p
    scores = np.full((len(cases.values), ram.size - p), np.nan)
    for group, rows in enumerate(cases.used):
        if method == "regression":
            weights = implied.full[group, p:, :p] @ solution.point.weight[group]
        else:
            weights = _bartlett_weights(solution, group)
        values = cases.values[rows]
        centre = implied.means[group] if ram.table.has_means else values.mean(axis=0)
        scores[rows] = implied.full_means[group, p:] + (values - centre) @ weights.T
    return scores


def _bartlett_weights(solution: Solution, group: int) -> Floats:
    """(Λ′Θ⁻¹Λ)⁻¹Λ′Θ⁻¹. A factor with no observed indicator has none, and gets NaN."""
    p, implied = solution.ram.p, solution.implied
    arrows = implied.arrows[group]
    onward = np.linalg.inv(np.eye(p) - arrows[:p, :p])
    measured = arrows[:p, p:].any(axis=0)
    loadings = (onward @ arrows[:p, p:])[:, measured]
    errors = onward @ implied.spreads[group, :p, :p] @ onward.T
    # Adding ΛDΛ′ to Θ leaves the weights as they are, and allows for errors of zero.
    common = (loadings * np.abs(implied.variances[group, p:][measured])) @ loadings.T
    weighted = loadings.T @ invert_definite(errors + common)[0]
    weights = np.full((len(measured), p), np.nan)
    if np.linalg.matrix_rank(loadings / np.abs(loadings).max(axis=0)) == measured.sum():
        weights[measured] = each_or_nan(np.linalg.solve, weighted @ loadings, weighted)
    return weights
