"""The differences between sample and implied covariances, on four scales."""

import numpy as np

from semstudio.estimation.algebra import diagonal, outer, root
from semstudio.estimation.implied import information
from semstudio.estimation.likelihood import NormalTheory
from semstudio.inference.moment_space import MomentSpace
from semstudio.inference.precision import Precision
from semstudio.model.ram import Floats

KINDS = ("raw", "cor", "normalized", "standardized", "sample", "implied")


def residuals(precision: Precision, kind: str, group: int) -> Floats:
    sample = precision.solution.sample
    cov: Floats = sample.cov[group]
    implied: Floats = precision.solution.implied.fitted_cov[group]
    if kind in ("sample", "implied"):
        return (cov if kind == "sample" else implied).copy()
    if kind == "raw":
        return cov - implied
    if kind == "cor":
        sd = root(diagonal(implied))
        return np.where(np.eye(len(sd)), 0.0, sample.correlations[group] - implied / outer(sd, sd))
    left: Floats
    if sample.estimator == "ML" and not sample.patterns:
        left = variance = (cov**2 + outer(diagonal(cov), diagonal(cov))) / sample.weights[group]
        if kind == "standardized":
            left = variance - _absorbed(precision, group)
    else:
        space = MomentSpace(precision)
        left = variance = space.layout.square(diagonal(space.gamma[group])) / sample.n[group]
        if kind == "standardized":
            left = (
                space.layout.square(diagonal(space.residual_covariances()[group])) / sample.n[group]
            )
    # A moment that the model must reproduce has no residual and no variance.
    return (cov - implied) / np.sqrt(np.where(left <= 1e-8 * variance, np.inf, left))


def _absorbed(precision: Precision, group: int) -> Floats:
    """Return the diagonal of Γ - PΓP′, P = I - Δ(Δ′WΔ)⁻¹Δ′W (Maydeu-Olivares and Shi 2017)."""
    point, sample = precision.solution.point, precision.solution.sample
    assert isinstance(point, NormalTheory)
    free, z = point.free, point.implied.z[group]
    through_sample = sample.cov @ point.weighted_z
    scores = information(point.weighted_z.mT @ through_sample, free, free)
    whole = point.blocks.dense(scores * sample.weights[:, None, None])
    sandwich = precision.of_cells(precision.whole @ whole @ precision.whole)

    def jacobian(columns: Floats, row: int) -> Floats:
        u, v = columns[:, free.u], columns[:, free.v] * free.half
        return np.asarray(u[row] * v + v[row] * u)

    absorbed = np.empty((len(z), len(z)))
    for row in range(len(z)):  # a row at a time, so that memory stays at p × q
        delta, gamma_w_delta = jacobian(z, row), jacobian(through_sample[group], row)
        weighted = 2 * gamma_w_delta @ precision.by_cell[group] - delta @ sandwich[group]
        absorbed[row] = np.vecdot(weighted, delta)
    return (absorbed + absorbed.T) / 2
