"""The sample statistics as one vector, for the estimators that weigh each of them."""

from functools import cached_property

import numpy as np

from semstudio.errors import ModelError
from semstudio.errors.language import tr
from semstudio.estimation.algebra import chunks, root
from semstudio.estimation.cases import Cases
from semstudio.estimation.implied import Derivatives, Implied
from semstudio.model.ram import Floats, Ints, T
from semstudio.model.table import Table

MAX_VARIABLES = 120
"""A matrix over all statistics takes 0.4 GB at this size, and grows with its fourth power."""


def require_room(table: Table) -> None:
    if (count := len(table.observed)) > MAX_VARIABLES:
        message = tr("This method takes {limit} observed variables at most, not {count}.")
        raise ModelError(message.format(limit=MAX_VARIABLES, count=count), "too_large")


class Layout:
    """First the locations: each variable's thresholds, or its mean. Then the lower triangle.

    An ordinal item's entries there are correlations, and it has no variance.

    Attributes:
        located: the variable of each location.
        rows, columns: the variables of each entry of the triangle.
    """

    def __init__(self, table: Table) -> None:
        require_room(table)
        p = len(table.observed)
        self.names, self.p = table.observed, p
        counts = np.array([table.ordinal.get(name, 0) for name in table.observed])
        self.is_ordinal = counts > 0
        self.located: Ints = np.repeat(np.arange(p), np.where(counts, counts, table.has_means))
        self.is_threshold = self.is_ordinal[self.located]
        rows, columns = np.tril_indices(p)
        kept = (rows != columns) | ~self.is_ordinal[rows]
        self.rows, self.columns = rows[kept], columns[kept]
        self.triangle = slice(len(self.located), None)

    def __len__(self) -> int:
        return len(self.located) + len(self.rows)

    @cached_property
    def keys(self) -> list[object]:
        """A name for each statistic, which does not depend on the order of the variables."""
        firsts = np.searchsorted(self.located, self.located)
        places = [
            (self.names[v], at - first)
            for at, (v, first) in enumerate(zip(self.located, firsts, strict=True))
        ]
        pairs = zip(self.rows, self.columns, strict=True)
        return [*places, *(frozenset((self.names[a], self.names[b])) for a, b in pairs)]

    def positions_in(self, other: "Layout") -> list[int]:
        """Return where each statistic stands in a layout of the same ones."""
        position = {key: at for at, key in enumerate(other.keys)}
        return [position[key] for key in self.keys]

    def stack(self, locations: Floats | None, cov: Floats) -> Floats:
        triangle = cov[..., self.rows, self.columns]
        if locations is None or not len(self.located):
            return triangle
        return np.concatenate([locations, triangle], axis=-1)

    def square(self, vector: Floats) -> Floats:
        """Return the triangle of a vector as a symmetric matrix."""
        matrix = np.zeros((self.p, self.p))
        matrix[self.rows, self.columns] = matrix[self.columns, self.rows] = vector[self.triangle]
        return matrix

    def _scale(self, implied: Implied) -> Floats:
        return 1 / np.where(self.is_ordinal, root(implied.variances[..., : self.p]), 1.0)

    def implied(self, implied: Implied) -> Floats:
        """Return σ(θ), (G, k)."""
        scale, locations = self._scale(implied), implied.means[:, self.located]
        thresholds = implied.values[:, implied.ram.cells.split(T)[0]]
        locations[:, self.is_threshold] = thresholds - locations[:, self.is_threshold]
        return self.stack(
            locations * scale[:, self.located], implied.cov * scale[:, None] * scale[..., None]
        )

    def jacobian(self, implied: Implied, cells: Derivatives) -> Floats:
        """Return Δ = ∂σ/∂cells, (G, k, cells)."""
        found = self._partial(implied, cells)
        if len(implied.ram.derived):  # Under delta, error variances move to keep the total.
            derived = implied.derivatives(implied.ram.cells[implied.ram.derived])
            found += self._partial(implied, derived) @ implied.compensation(cells.cells)
        return found

    def _partial(self, implied: Implied, cells: Derivatives) -> Floats:
        scale = self._scale(implied)[..., None]
        u, v = implied.z[..., cells.u] * scale, implied.z[..., cells.v] * cells.half * scale
        found = np.zeros((len(u), len(self), len(cells.u)))
        found[:, self.triangle] = (
            u[:, self.rows] * v[:, self.columns] + v[:, self.rows] * u[:, self.columns]
        )
        if cells.shift is not None:
            sign = np.where(self.is_threshold, -1.0, 1.0)[:, None]
            found[:, : len(self.located)] = u[:, self.located] * cells.shift[:, None] * sign
        if self.is_ordinal.any():
            own, rank = cells.cells.split(T)[0], cells.cells.rank
            place = own if rank is None else np.flatnonzero(self.is_threshold)[rank[own]]
            found[:, place, own] = scale[:, self.located[place], 0]
            log_sd, sigma = u * v * self.is_ordinal[:, None], self.implied(implied)[..., None]
            shrinking = np.concatenate(
                [log_sd[:, self.located], log_sd[:, self.rows] + log_sd[:, self.columns]], axis=1
            )
            found -= sigma * shrinking
        return found

    def normal_gamma(self, cov: Floats) -> Floats:
        """Return the statistics' covariances for one case under normality, (G, k, k)."""
        return self._kronecker(cov, np.ones(len(self.rows)))

    def normal_weight(self, inverse: Floats) -> Floats:
        """Return the inverse of `normal_gamma`, from the inverse of the covariance matrix."""
        return self._kronecker(inverse, np.where(self.rows == self.columns, 0.5, 1.0))

    def _kronecker(self, matrix: Floats, half: Floats) -> Floats:
        found, places = np.zeros((len(matrix), len(self), len(self))), len(self.located)
        found[:, :places, :places] = matrix[:, self.located[:, None], self.located]
        by_row, by_column = matrix[:, self.rows] * half[:, None], matrix[:, self.columns]
        corner = found[:, places:, places:]
        np.multiply(by_row[..., self.rows], by_column[..., self.columns], out=corner)
        corner += by_row[..., self.columns] * by_column[..., self.rows]
        corner *= half
        return found

    def empirical_gamma(self, cases: Cases, means: Floats) -> Floats:
        """Return the same without normality, from moments up to the fourth (Browne 1984)."""
        gammas = np.zeros((len(means), len(self), len(self)))
        for group, gamma in enumerate(gammas):
            centred = cases.of_group(group)[0] - means[group]
            cov = centred.T @ centred / len(centred)
            for rows in chunks(len(centred), len(self)):
                part = centred[rows]
                products = part[:, self.rows] * part[:, self.columns] - cov[self.rows, self.columns]
                terms = np.hstack([part[:, self.located], products])
                gamma += terms.T @ terms
            gamma /= len(centred)
        return gammas
