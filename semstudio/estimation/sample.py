"""The sample statistics that a model is fitted to."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from semstudio.estimation.algebra import diagonal, each_or_nan, outer
from semstudio.estimation.cases import Cases
from semstudio.estimation.layout import Layout
from semstudio.estimation.patterns import Patterns
from semstudio.model.ram import Floats

LIKELIHOOD = ("ML", "MLM", "MLR", "MLMV", "MLMVS")


class Statistics(NamedTuple):
    """What least squares fit.

    Attributes:
        values: s, (G, k).
        gamma: Γ, (G, k, k), the covariances of s for one case.
        weight: W, (G, k) if it is diagonal, or else (G, k, k).
    """

    layout: Layout
    values: Floats
    gamma: Floats
    weight: Floats

    def weigh(self, columns: Floats) -> Floats:
        return self.weight[..., None] * columns if self.weight.ndim == 2 else self.weight @ columns


@dataclass(frozen=True)
class Sample:
    """Attributes:
    cov: (G, p, p) with divisor N for ML. With gaps they are EM's, and for ordinal items polychoric.
    means: (G, p), or None for matrices that came without.
    n: (G,) the cases used.
    cases: the rows behind the statistics, or None for matrices.
    patterns, saturated: under FIML, each group's cases and its least deviance per case.
    kept: what was worked out from this sample at some cost, for the next model on it.
    """

    cov: Floats
    means: Floats | None
    n: Floats
    cases: Cases | None = None
    convention: str = "lavaan"
    estimator: str = "ML"
    patterns: tuple[Patterns, ...] = ()
    saturated: Floats | None = None
    statistics: Statistics | None = None
    kept: dict[str, Any] = field(default_factory=dict, compare=False)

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
        return self.n - (self.convention == "lisrel" or self.estimator not in LIKELIHOOD)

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
    def deviance(self) -> Floats:
        """(G,) the saturated model's -2 ln L per case, without the constant."""
        if self.saturated is not None:
            return self.saturated
        return np.asarray(np.log(self.pivots * self.sd**2).sum(axis=-1) + self.cov.shape[-1])
