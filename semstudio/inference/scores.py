"""Factor scores by the regression method (Thomson 1934) and by Bartlett's (1937)."""

import numpy as np

from semstudio.errors.cancel import checkpoint
from semstudio.estimation.algebra import each_or_nan, invert_definite
from semstudio.estimation.cases import Cases
from semstudio.estimation.patterns import Expectation, Patterns
from semstudio.estimation.solution import Solution
from semstudio.model.ram import Bools, Floats

METHODS = ("regression", "bartlett")


def factor_scores(solution: Solution, cases: Cases, method: str) -> Floats:
    """Return (rows, factors). A row that the fit left out keeps its place, with NaN."""
    ram, implied = solution.ram, solution.implied
    p = ram.p
    scores = np.full((len(cases.values), ram.size - p), np.nan)
    for group, rows in enumerate(cases.used):
        values = cases.of_group(group)[0]
        centre = implied.means[group] if ram.table.has_means else np.nanmean(values, axis=0)
        if method == "regression":  # Gaps filled by regression give E(η | what was observed).
            patterns = Patterns(values)
            filled = Expectation(patterns, centre, implied.cov[group])
            scores[rows[patterns.order]] = (
                filled.residuals @ filled.precision @ implied.full[group, :p, p:]
            )
        else:
            present = ~np.isnan(values) & (np.arange(p) < len(ram.table.modelled))
            distinct, pattern = np.unique(present, axis=0, return_inverse=True)
            members = np.split(
                np.argsort(pattern, kind="stable"), np.bincount(pattern).cumsum()[:-1]
            )
            for seen, own in zip(distinct, members, strict=True):
                checkpoint()
                scores[rows[own]] = (values[own] - centre)[:, seen] @ _bartlett_weights(
                    solution, group, seen
                ).T
        scores[rows] += implied.full_means[group, p:]
    return scores


def _bartlett_weights(solution: Solution, group: int, seen: Bools) -> Floats:
    """(Λ′Θ⁻¹Λ)⁻¹Λ′Θ⁻¹. A factor with no observed indicator has none, and gets NaN."""
    p, implied = solution.ram.p, solution.implied
    arrows = implied.arrows[group]
    onward = np.linalg.inv(np.eye(p) - arrows[:p, :p])[seen]
    measured = arrows[:p, p:][seen].any(axis=0)
    weights = np.full((len(measured), seen.sum()), np.nan)
    if not measured.any():
        return weights
    loadings = (onward @ arrows[:p, p:])[:, measured]
    errors = onward @ implied.spreads[group, :p, :p] @ onward.T
    # Adding ΛDΛ′ to Θ leaves the weights as they are, and allows for errors of zero.
    common = (loadings * np.abs(implied.variances[group, p:][measured])) @ loadings.T
    weighted = loadings.T @ invert_definite(errors + common)[0]
    if np.linalg.matrix_rank(loadings / np.abs(loadings).max(axis=0)) == measured.sum():
        weights[measured] = each_or_nan(np.linalg.solve, weighted @ loadings, weighted)
    return weights
