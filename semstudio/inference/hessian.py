"""The observed information of the likelihood, in closed form, with or without gaps.

For a case with residual r, W = Σ⁻¹ of its observed block and w = Wr, the Hessian of -ln L is
yₐ′Wyᵦ - ½tr(W∂ΣₐW∂Σᵦ), where y = ∂Σw + ∂μ, plus the gradient times the second derivatives of
Σ and μ.
"""

import numpy as np

from semstudio.estimation.algebra import chunks, outer, times
from semstudio.estimation.fiml import FullInformation
from semstudio.estimation.implied import cross_trace
from semstudio.estimation.likelihood import NormalTheory
from semstudio.model.ram import Floats


def observed_information(point: NormalTheory) -> Floats:
    """Return (G, free cells, free cells), each group's share."""
    cells, k, wz = point.free, point.k, point.weighted_z
    gaps = point if isinstance(point, FullInformation) else None
    products = point.scatter - gaps.doubt if gaps else point.scatter
    found = cross_trace(k, wz.mT @ products @ wz, cells, cells) + _curvature(point)
    if point.gap is not None and cells.shift is not None:
        mean = times(wz.mT, point.gap)
        uu, vu = k[:, cells.u[:, None], cells.u], k[:, cells.v[:, None], cells.u]
        mixed = (uu * mean[:, cells.v, None] + vu * mean[:, cells.u, None]) * cells.half[:, None]
        mixed *= cells.shift[:, None]
        found += mixed + mixed.mT + uu * outer(cells.shift, cells.shift)
    if gaps:
        found -= np.array([_missing_part(gaps, group) for group in range(len(found))])
    of_covariances = cells._replace(shift=None)
    return found * point.sample.shares[:, None, None] - point.cell_information(
        of_covariances, of_covariances
    )


def _missing_part(point: FullInformation, group: int) -> Floats:
    """Return the mean of yₐ′(P - W)yᵦ."""
    cells, expectation, wz = point.free, point.expectations[group], point.weighted_z[group]
    assert cells.shift is not None
    found = np.zeros((len(cells.u), len(cells.u)))
    for batch, root in expectation.roots(wz):
        residuals, weights = (
            expectation.residuals[batch.cases],
            expectation.patterns.weights[batch.cases],
        )
        for part in chunks(len(residuals), root.shape[1] * len(cells.u)):
            own, scale = root[batch.pattern[part]], np.sqrt(weights[part])[:, None]
            w = residuals[part] @ wz
            on_u, on_v = w[:, cells.v] * cells.half + cells.shift[group], w[:, cells.u] * cells.half
            terms = own.take(cells.u, axis=-1) * (on_u * scale)[:, None]
            terms += own.take(cells.v, axis=-1) * (on_v * scale)[:, None]
            terms = terms.reshape(-1, len(cells.u))
            found += terms.T @ terms
    return found


def _curvature(point: NormalTheory) -> Floats:
    """Return the gradient times the second derivatives, all of which involve a path Aᵢⱼ."""
    implied, cells, size = point.implied, point.ram.free_cells, point.ram.size
    at = np.flatnonzero(cells.is_path)
    i, j, total, misfit = cells.row[at, None], cells.column[at, None], implied.total, point.misfit
    onward = total[:, j, cells.row]
    # With another path this is half of the pair's term; adding the transpose gives the rest.
    other = np.where(cells.is_path, implied.full[:, j, cells.column] / 2, total[:, j, cells.column])
    rows = (onward * misfit[:, i, point.free.v] + other * misfit[:, i, cells.row]) * cells.half
    if point.gap is not None and point.free.shift is not None:
        pull = -times(point.weighted_z[..., :size].mT, point.gap)
        rows += pull[:, i] * onward * point.free.shift[:, None]
    found = np.zeros((len(total), len(cells), len(cells)))
    found[:, at] = rows
    return found + found.mT
