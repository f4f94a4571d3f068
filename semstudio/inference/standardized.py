"""The standardized solution and R², from the model-implied variances (Bollen 1989, ch. 8)."""

import numpy as np

from semstudio.estimation.algebra import diagonal, root
from semstudio.estimation.implied import Implied
from semstudio.model.ram import A, Bools, Cells, D, Floats, Ram

_COLUMN_POWERS = np.array([1.0, -1.0, 0.0, 0.0, 2.0])
"""For A, S, m, T and D: a cell is standardized by its column's SD to this power, over its row's."""


def standardizers(implied: Implied, cells: Cells, latent_only: bool = False) -> Floats:
    """Return what to multiply these cells by to standardize them.

    A covariance is divided by the roots of the two variances in S, so that residuals get
    their own correlation.
    """
    sd, own = root(implied.variances), np.sqrt(np.abs(diagonal(implied.spreads)))
    if latent_only:
        sd[..., : implied.ram.p] = own[..., : implied.ram.p] = 1
    target, source = sd[..., cells.row], sd[..., cells.column]
    scale = np.where(cells.matrix == A, source / target, 1 / target)
    scale = np.where(cells.is_variance, scale / target, scale)
    if len(implied.ram.derived):
        scale = np.where(cells.matrix == D, target, scale)
    correlation = 1 / (own[..., cells.row] * own[..., cells.column])
    scale = np.where(cells.is_covariance, correlation, scale)
    return np.where(np.isfinite(scale), scale, np.nan)


def standardize(implied: Implied, latent_only: bool = False) -> Floats:
    """Return the standardized cells (..., G, c)."""
    scaled = implied.values * standardizers(implied, implied.ram.cells, latent_only)
    return np.where(implied.values == 0, 0.0, scaled)


def is_predictor(ram: Ram) -> Bools:
    return np.isin(ram.table.variables, ram.table.predictors)


def without_x(implied: Implied) -> Floats:
    """Return the cells standardized but for observed predictors, for which 1 may be a category."""
    cells, is_x = implied.ram.cells, is_predictor(implied.ram)
    per_unit = np.where(is_x, 1 / root(implied.variances), 1.0)[..., cells.column]
    scaled = standardize(implied) * np.where(cells.is_path, per_unit, 1.0)
    return np.where(is_x[cells.row] & is_x[cells.column], implied.values, scaled)


def standardized_jacobian(implied: Implied) -> Floats:
    """Return (G, c, free cells), the derivatives of `standardize`."""
    ram = implied.ram
    cells, free = ram.cells, ram.free_cells
    # The derivatives of each variable's log standard deviation: total, and its part in S.
    other = np.where(free.is_path, implied.full[..., free.column], implied.total[..., free.column])
    variances, own = implied.variances[..., None], diagonal(implied.spreads)[..., None]
    log_sd = (
        implied.total[..., free.row] * other * free.half / np.where(variances, variances, np.inf)
    )
    is_own = free.is_variance & (free.row == np.arange(ram.size)[:, None])
    log_own = is_own / np.where(own, 2 * own, np.inf)

    logs = np.concatenate([log_sd, log_own], axis=-2)
    offset = ram.size * cells.is_covariance
    sign = _COLUMN_POWERS[cells.matrix, None]
    jacobian = sign * logs[:, cells.column + offset] - logs[:, cells.row + offset]
    jacobian *= standardize(implied)[..., None]
    jacobian[:, ram.free, np.arange(len(free))] += standardizers(implied, free)
    if len(ram.derived):
        jacobian += jacobian[..., np.searchsorted(ram.free, ram.derived)] @ implied.compensation(
            free
        )
    return np.asarray(jacobian)


def r_squared(implied: Implied) -> Floats:
    """Return (G, size): the share of each variable's variance that is not its residual's."""
    return 1 - diagonal(implied.spreads) / implied.variances
