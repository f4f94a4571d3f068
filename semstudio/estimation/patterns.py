"""Cases with gaps, and what a normal distribution says of their missing values.

With P = Σ⁻¹, a case needs only the inverse of P's block of *missing* variables. That is the
covariance of the missing values given the observed ones, and it is small.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from semstudio.errors.cancel import checkpoint
from semstudio.estimation.algebra import chunks, invert_definite, outer
from semstudio.model.ram import Bools, Floats, Ints


class Batch(NamedTuple):
    """Cases that miss the same number m of variables.

    Attributes:
        missing: (m, patterns) each pattern's missing variables.
        pattern: (cases,) which pattern each case has.
        counts: (patterns,) their total weights.
    """

    cases: slice
    missing: Ints
    pattern: Ints
    counts: Floats


class Patterns:
    """One group's cases, sorted into batches.

    Attributes:
        values: measured from `centre`, with 0 in the gaps.
        weights: they add up to 1.
        order: each case's position before sorting.
    """

    def __init__(self, values: Floats, weights: Floats | None = None) -> None:
        gaps = np.isnan(values)
        distinct, pattern = _distinct(gaps)
        self.order = np.argsort(pattern, kind="stable")
        weights = np.ones(len(values)) if weights is None else weights
        self.centre, self.weights = np.nanmean(values, axis=0), weights[self.order] / weights.sum()
        self.values = np.nan_to_num(values[self.order] - self.centre)
        self.observed = float(self.weights @ (~gaps).sum(axis=1)[self.order])
        pattern, sizes = pattern[self.order], distinct.sum(axis=1)
        self._starts, self._distinct = (
            np.searchsorted(pattern, np.arange(len(distinct) + 1)),
            distinct,
        )
        self.batches = []
        for size in np.unique(sizes[sizes > 0]).tolist():
            first, last = self._starts[np.searchsorted(sizes, [size, size + 1])]
            for part in chunks(last - first, size * size + values.shape[1]):
                cases = slice(first + part.start, first + part.stop)
                own = pattern[cases] - pattern[cases.start]
                missing = (
                    distinct[pattern[cases.start] :][: own[-1] + 1].nonzero()[1].reshape(-1, size)
                )
                self.batches.append(
                    Batch(
                        cases, missing.T, own, np.bincount(own, self.weights[cases]).astype(float)
                    )
                )

    @cached_property
    def condensed(self) -> "Patterns":
        """The same likelihood from fewer cases: a large pattern's mean ± its principal axes."""
        p, counts = len(self.centre), np.diff(self._starts)
        if counts.max() <= 4 * p:
            return self
        values, weights = [], []
        small = np.repeat(counts <= 4 * p, counts)
        values.append(
            np.where(np.repeat(self._distinct, counts, axis=0)[small], np.nan, self.values[small])
        )
        weights.append(self.weights[small])
        for at in np.flatnonzero(counts > 4 * p):
            part = slice(*self._starts[at : at + 2])
            total = self.weights[part].sum()
            mean = self.weights[part] @ self.values[part] / total
            scaled = (self.values[part] - mean) * np.sqrt(self.weights[part] / total)[:, None]
            axes = np.linalg.qr(scaled, mode="r") * np.sqrt(p)
            values.append(np.where(self._distinct[at], np.nan, mean + np.vstack([axes, -axes])))
            weights.append(np.full(2 * p, total / (2 * p)))
        return Patterns(np.vstack(values) + self.centre, np.concatenate(weights))


def _distinct(gaps: Bools) -> tuple[Bools, Ints]:
    """Return the patterns, those with fewest gaps first, and each case's."""
    packed = np.ascontiguousarray(np.packbits(gaps, axis=1))
    _, first, pattern = np.unique(
        packed.view(f"V{packed.shape[1]}")[:, 0], return_index=True, return_inverse=True
    )
    order = np.argsort(gaps[first].sum(axis=1), kind="stable")
    return gaps[first[order]], np.argsort(order)[pattern]


def _sweep(matrices: Floats) -> Floats:
    """Invert (m, m, n) positive definite matrices in place, and return their log determinants.

    For thousands of tiny matrices, Gauss-Jordan across the stack beats a LAPACK call for each.
    """
    log_det = np.zeros(matrices.shape[-1])
    for k in range(len(matrices)):
        pivot, column = matrices[k, k].copy(), matrices[:, k].copy()
        log_det += np.log(pivot)
        matrices[:, k] = 0
        matrices[k, k] = 1
        row = matrices[k] / pivot
        matrices -= column[:, None] * row
        matrices[k] = row
    return log_det


class Expectation:
    """The E step of Dempster, Laird and Rubin (1977), at given moments.

    Attributes:
        residuals: each case's deviation from the means, with the gaps filled by regression.
        spreads: for each batch, (m, m, patterns) the covariances of the missing values.
        doubt: (p, p) the mean of those.
        deviance: -2 ln L per case, without the constant.
    """

    def __init__(self, patterns: Patterns, means: Floats, cov: Floats) -> None:
        self.patterns, p = patterns, len(means)
        self.precision, log_det = invert_definite(cov)
        self.residuals = patterns.values + (patterns.centre - means)
        self.spreads, doubt = [], np.zeros(p * p)
        for batch in patterns.batches:
            spread = self.precision[batch.missing[:, None], batch.missing]
            log_det = log_det + _sweep(spread) @ batch.counts
            self.spreads.append(spread)
            places = batch.missing[:, None] * p + batch.missing
            doubt += np.bincount(places.ravel(), (spread * batch.counts).ravel(), p * p)
            part = self.residuals[batch.cases]
            at = np.arange(len(part)), batch.missing[:, batch.pattern]
            part[at] -= np.einsum(
                "ijn,jn->in", spread[..., batch.pattern], (part @ self.precision)[at]
            )
        self.doubt = doubt.reshape(p, p)
        self.gap = patterns.weights @ self.residuals
        self.products = (self.residuals.T * patterns.weights) @ self.residuals
        self.deviance = float(log_det + (self.precision * self.products).sum())

    def roots(self, columns: Floats) -> Iterator[tuple[Batch, Floats]]:
        """Yield each batch with T (patterns, m, columns), for which Z′WZ = Z′PZ - T′T.

        W is the inverse of a pattern's observed block of Σ, and `columns` is PZ.
        """
        for batch, spread in zip(self.patterns.batches, self.spreads, strict=True):
            checkpoint()
            yield batch, np.linalg.cholesky(spread.transpose(2, 0, 1)).mT @ columns[batch.missing.T]


def saturated_moments(patterns: Patterns, tolerance: float = 1e-13) -> tuple[Floats, Floats, float]:
    """Return the ML means, covariances and deviance, by EM with Varadhan and Roland's (2008) steps.

    The deviance is NaN if the covariances turn singular.
    """
    patterns = patterns.condensed

    def step(moments: Floats) -> tuple[Floats, float]:
        found = Expectation(patterns, moments[0], moments[1:])
        cov = found.products + found.doubt - outer(found.gap, found.gap)
        return np.vstack([moments[0] + found.gap, cov]), found.deviance

    variances = patterns.weights @ patterns.values**2
    moments, scale = np.vstack([patterns.centre, np.diag(variances)]), np.sqrt(variances)
    units = outer(np.append(1.0, scale), scale)
    for _ in range(500):
        checkpoint()
        once, before = step(moments)
        twice, deviance = step(once)
        if not before - deviance > tolerance * len(scale):
            return twice[0], twice[1:], deviance
        first, second = once - moments, twice - 2 * once + moments
        length = max(float(np.linalg.norm(first / units) / np.linalg.norm(second / units)), 1.0)
        leapt, reached = step(moments + 2 * length * first + length**2 * second)
        moments = leapt if reached <= deviance else twice
    return twice[0], twice[1:], np.nan
