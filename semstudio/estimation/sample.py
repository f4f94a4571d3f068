"""The sample statistics that a model is fitted to, and the checks that they must pass."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from semstudio.data.moments import Moments
from semstudio.errors import DataError, listing
from semstudio.errors.language import tr
from semstudio.estimation.algebra import diagonal, each_or_nan, outer
from semstudio.estimation.cases import Cases
from semstudio.model.ram import Floats

DEPENDENT = 1e-10
"""A variable depends on the others where they leave less than this share of its variance."""


@dataclass(frozen=True)
class Sample:
    """Attributes:
    cov: (G, p, p) covariances with divisor N, positive definite.
    means: (G, p), or None for matrices that came without.
    n: (G,) the cases used.
    cases: the rows behind the statistics, or None for matrices.
    """

    cov: Floats
    means: Floats | None
    n: Floats
    cases: Cases | None = None
    convention: str = "lavaan"

    def under(self, convention: str) -> "Sample":
        """Return the statistics as another program takes them. LISREL divides by N - 1."""
        if convention == self.convention:
            return self
        factor = (self.n / (self.n - 1))[:, None, None] if convention == "lisrel" else 1.0
        return replace(self, cov=self.cov * factor, convention=convention)

    @cached_property
    def weights(self) -> Floats:
        """(G,) what each group's discrepancy is multiplied by in the chi-square."""
        if self.convention == "amos":
            return self.n * (1 - len(self.n) / self.total)
        return self.n - (self.convention == "lisrel")

    @cached_property
    def weight(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def total(self) -> int:
        return int(self.n.sum())

    @cached_property
    def shares(self) -> Floats:
        return self.weights / self.weight

    @cached_property
    def sd(self) -> Floats:
        return np.sqrt(diagonal(self.cov))

    @cached_property
    def correlations(self) -> Floats:
        return self.cov / outer(self.sd, self.sd)

    @cached_property
    def pivots(self) -> Floats:
        """(G, p) the share of each variance that the earlier variables leave unexplained."""
        return diagonal(each_or_nan(np.linalg.cholesky, self.correlations)) ** 2

    @cached_property
    def log_det(self) -> Floats:
        return np.asarray(np.log(self.pivots * self.sd**2).sum(axis=-1))


def from_cases(cases: Cases, names: Sequence[str], groups: Sequence[str]) -> Sample:
    covs, means = [], []
    for rows, read, group in zip(cases.used, cases.read, groups, strict=True):
        _require_cases(len(rows), read, names, group)
        values = cases.values if len(rows) == len(cases.values) else cases.values[rows]
        # Measured from the first case, a constant is exactly zero, whatever rounding does.
        centred = values - values[0]
        shift = centred.mean(axis=0)
        centred -= shift
        means.append(values[0] + shift)
        covs.append(centred.T @ centred / len(rows))
    n = np.array([len(rows) for rows in cases.used], dtype=float)
    return _checked(Sample(np.array(covs), np.array(means), n, cases), names, groups)


def from_moments(given: Sequence[Moments], names: Sequence[str], groups: Sequence[str]) -> Sample:
    wanted = list(names)
    for moments, group in zip(given, groups, strict=True):
        _require_cases(moments.n, moments.n, names, group)
    cov = np.array([m.cov.loc[wanted, wanted].to_numpy(float) * (m.n - 1) / m.n for m in given])
    means = [m.means[wanted].to_numpy(float) for m in given if m.means is not None]
    n = np.array([m.n for m in given], dtype=float)
    sample = Sample(cov, np.array(means) if len(means) == len(given) else None, n)
    return _checked(sample, names, groups)


def _error(group: str, message: str, code: str, names: Sequence[str] = ()) -> DataError:
    if group:
        message = tr("In the group {group}: {message}").format(group=group, message=message)
    return DataError(message, code, names)


def _require_cases(used: int, read: int, names: Sequence[str], group: str) -> None:
    if used <= len(names):
        message = tr(
            "{used} of {read} cases are complete, but {count} observed variables need at "
            "least {needed}."
        ).format(used=used, read=read, count=len(names), needed=len(names) + 1)
        raise _error(group, message, "too_few_cases")


def _checked(sample: Sample, names: Sequence[str], groups: Sequence[str]) -> Sample:
    usable = (sample.sd > 1e-70) & (sample.sd < 1e70)  # so that fourth powers stay in range
    for at in np.flatnonzero(~usable.all(axis=1)).tolist():
        if flat := [names[k] for k in (sample.sd[at] == 0).nonzero()[0]]:
            message = tr("Every case has the same value in {names}. A constant cannot be modelled.")
            raise _error(groups[at], message.format(names=listing(flat)), "constant_column", flat)
        wild = [names[k] for k in (~usable[at]).nonzero()[0]]
        message = tr("The values of {names} are too large or too small to compute with.")
        raise _error(groups[at], message.format(names=listing(wild)), "out_of_range", wild)
    for at in np.flatnonzero(~(sample.pivots > DEPENDENT).all(axis=1)).tolist():
        raise _dependence(sample.correlations[at], names, groups[at])
    return sample


def _dependence(correlations: Floats, names: Sequence[str], group: str) -> DataError:
    """Name the first variable that the earlier ones explain wholly, and those that do."""
    for k in range(1, len(names)):
        weights = np.linalg.solve(correlations[:k, :k], correlations[:k, k])
        left = 1 - weights @ correlations[:k, k]
        if left <= 2 * DEPENDENT:
            break
    others = [names[at] for at in (np.abs(weights) > 1e-4).nonzero()[0]]
    if left > -1e-6:
        message = tr(
            "{name} can be computed exactly from {others}, so the covariance matrix is not "
            "positive definite. Leave one of them out of the model."
        )
    else:
        message = tr(
            "The matrix is not positive definite: no data could give these correlations between "
            "{name} and {others}. Look for a typing error, or for pairwise deletion."
        )
    message = message.format(name=names[k], others=listing(others, most=20))
    return _error(group, message, "not_positive_definite", [names[k], *others])
