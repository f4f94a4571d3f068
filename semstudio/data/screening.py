"""Looks at the data before a fit: shapes, correlations, gaps, normality and outliers.

Moments have divisor N, as in Amos, whose printed tables the tests reproduce. Only the SD has N - 1.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from semstudio.data.dataset import Dataset
from semstudio.data.describe import suspect_codes
from semstudio.data.draft import Draft, cases_of
from semstudio.data.moments import Array, Moments
from semstudio.errors import DataError, listing
from semstudio.errors.cancel import checkpoint
from semstudio.errors.language import tr

MOST_COLUMNS = 500
BARS = 16
_CELLS_AT_ONCE = 2_000_000
_MOST_SKEWNESS_WORK = 5e10  # multiplications, a few seconds' worth


class Shape(NamedTuple):
    """One column. `bars` are heights up to 1, and `suspects` are likely missing codes."""

    n: int
    missing: int
    mean: float = math.nan
    sd: float = math.nan
    skew: float = math.nan
    kurtosis: float = math.nan
    low: float = math.nan
    high: float = math.nan
    bars: tuple[float, ...] = ()
    suspects: tuple[float, ...] = ()

    @property
    def skew_z(self) -> float:
        return self.skew * math.sqrt(self.n / 6)

    @property
    def kurtosis_z(self) -> float:
        return self.kurtosis * math.sqrt(self.n / 24)


class Pattern(NamedTuple):
    cases: int
    missing: tuple[str, ...]


class Normality(NamedTuple):
    """Mardia's (1970) tests and the distances behind them, on the complete cases.

    Attributes:
        kurtosis: mean(D⁴) - p(p + 2)(N - 1)/(N + 1). Its SE is √(8p(p + 2)/N).
        skewness: b₁, the sum of the squared third moments of the whitened data. N b₁/6 is χ² with
            p(p + 1)(p + 2)/6 df. NaN where it would take too long.
        distances: d2, p1 and p2 by case, the farthest first. p1 is the χ² tail with p df, and for
            the k-th farthest case p2 = P(Binomial(N, p1) ≥ k).
    """

    n: int
    shapes: dict[str, Shape]
    kurtosis: float
    kurtosis_z: float
    kurtosis_p: float
    skewness: float
    skewness_chisq: float
    skewness_df: int
    skewness_p: float
    distances: pd.DataFrame


def shape_of(values: Array) -> Shape:
    """Skew is m₃/m₂^1.5 and kurtosis m₄/m₂² - 3, over the values that are not missing."""
    given = values[np.isfinite(values)]
    n, missing = len(given), len(values) - len(given)
    if not n:
        return Shape(0, missing)
    low, high = float(given.min()), float(given.max())
    if low == high:
        return Shape(n, missing, low, 0.0 if n > 1 else math.nan, low=low, high=high, bars=(1.0,))
    scale = max(abs(low), abs(high))  # so that fourth powers cannot overflow
    deviations = given / scale
    deviations -= (mean := float(deviations.mean()))
    squares = deviations * deviations
    m2, m3, m4 = squares.mean(), squares @ deviations / n, squares @ squares / n
    sd, skew, kurtosis = math.sqrt(m2 * n / (n - 1)), float(m3 / m2**1.5), float(m4 / m2**2 - 3)
    bars, suspects = _bars(given, low, high), suspect_codes(given)
    return Shape(n, missing, mean * scale, sd * scale, skew, kurtosis, low, high, bars, suspects)


def _bars(values: Array, low: float, high: float) -> tuple[float, ...]:
    """The axis is to scale, so that a stray 99 shows. Whole numbers get equal shares of bars."""
    if high - low < 100 * BARS and np.array_equal(values, values.round()):
        places = (values - low) // math.ceil((high - low + 1) / BARS)
    else:
        places = np.minimum((values / 2 - low / 2) / (high / 2 - low / 2) * BARS, BARS - 1)
    counts = np.bincount(places.astype(np.intp))
    return tuple((counts / counts.max()).tolist())


def shapes(data: Dataset) -> dict[str, Shape]:
    table, found = data.table, {}
    for name in data.names:
        checkpoint()
        if isinstance(table, Moments):
            mean = math.nan if table.means is None else float(table.means[name])
            found[name] = Shape(table.n, 0, mean, math.sqrt(table.cov[name][name]))
        elif (column := table[name]).dtype.kind in "fiub":
            found[name] = shape_of(column.to_numpy(np.float64))
        else:
            found[name] = Shape(int(column.count()), int(column.isna().sum()))
    return found


def _values(data: Dataset, names: Sequence[str]) -> Array:
    Draft(data).require_numbers(names)
    if len(names) > MOST_COLUMNS:
        message = tr("That is {count:,} columns. Select {limit} or fewer.")
        raise DataError(message.format(count=len(names), limit=MOST_COLUMNS), "too_large")
    return cases_of(data)[list(names)].to_numpy(np.float64)


def _stretches(rows: int, width: int) -> list[slice]:
    step = max(_CELLS_AT_ONCE // width, 1)
    return [slice(start, start + step) for start in range(0, rows, step)]


def correlations(data: Dataset, names: Sequence[str]) -> tuple[Array, Array]:
    """Return Pearson's r on the cases that have both values, and the number of those cases."""
    p = len(names)
    if isinstance(data.table, Moments):
        cov = data.table.cov.loc[list(names), list(names)].to_numpy()
        return cov / np.sqrt(np.outer(cov.diagonal(), cov.diagonal())), np.full((p, p), data.n)
    values = _values(data, names)
    centre = np.nan_to_num(pd.DataFrame(values, copy=False).mean().to_numpy())
    n, sums, squares, products = np.zeros((4, p, p))
    for rows in _stretches(len(values), p):
        checkpoint()
        given, x = 1.0 - np.isnan(values[rows]), np.nan_to_num(values[rows] - centre)
        n += given.T @ given
        sums += x.T @ given
        squares += (x * x).T @ given
        products += x.T @ x
    with np.errstate(all="ignore"):
        spread = squares - sums**2 / n
        spread[~(spread > 1e-12 * squares)] = np.nan  # constant on those cases
        return np.clip((products - sums * sums.T / n) / np.sqrt(spread * spread.T), -1, 1), n


def missing_patterns(data: Dataset, names: Sequence[str]) -> list[Pattern]:
    """Return each set of columns that cases lack together, the commonest first."""
    gaps: NDArray[np.bool_] = np.isnan(_values(data, names))
    packed = np.ascontiguousarray(np.packbits(gaps, axis=1))
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, counts = np.unique(keys, return_index=True, return_counts=True)
    named = np.array(names, dtype=object)
    order = np.argsort(-counts, kind="stable")
    return [Pattern(int(counts[at]), tuple(named[gaps[first[at]]])) for at in order]


def mardia_kurtosis(mean_d4: float, n: int, p: int) -> tuple[float, float]:
    """Return the excess kurtosis and its z, from the mean fourth power of Mahalanobis's D."""
    kurtosis = mean_d4 - p * (p + 2) * (n - 1) / (n + 1)
    return kurtosis, kurtosis / math.sqrt(8 * p * (p + 2) / n)


def normality(data: Dataset, names: Sequence[str]) -> Normality:
    """Raises DataError where the columns' covariance matrix has no inverse."""
    values = _values(data, names)
    complete = np.flatnonzero(np.isfinite(values).all(axis=1))
    values = values[complete]
    n, p = values.shape
    if n <= p + 1:
        message = tr("Only {n} cases have all {p} values, which is too few. Select fewer columns.")
        raise DataError(message.format(n=n, p=p), "too_few_cases")
    each = {name: shape_of(column) for name, column in zip(names, values.T, strict=True)}
    white = _whitened(values, each)
    d2 = np.einsum("ij,ij->i", white, white)
    kurtosis, z = mardia_kurtosis(float(np.mean(d2**2)), n, p)
    b1, df = _skewness(white), p * (p + 1) * (p + 2) // 6
    order = np.argsort(-d2, kind="stable")
    p1 = special.chdtrc(p, d2[order])
    distances = pd.DataFrame(
        {"d2": d2[order], "p1": p1, "p2": special.bdtrc(np.arange(n), n, p1)},
        index=cases_of(data).index[complete][order],
    )
    tails = float(2 * special.ndtr(-abs(z))), float(special.chdtrc(df, n * b1 / 6))
    return Normality(n, each, kurtosis, z, tails[0], b1, n * b1 / 6, df, tails[1], distances)


def _whitened(values: Array, each: dict[str, Shape]) -> Array:
    """Return (N, p) scores with means 0 and covariances I. `values` is overwritten."""
    if constant := [name for name, shape in each.items() if not shape.sd > 0]:
        message = tr("There is only one value in {names}. Select the other columns.")
        raise DataError(message.format(names=listing(constant)), "constant", constant)
    values -= [shape.mean for shape in each.values()]
    values /= [shape.sd for shape in each.values()]
    roots, vectors = np.linalg.eigh(values.T @ values / len(values))
    if roots[0] < 1e-10:
        tied = [name for name, w in zip(each, vectors[:, 0], strict=True) if abs(w) > 1e-4]
        message = tr("{names} determine each other exactly. Select all but one of them.")
        raise DataError(message.format(names=listing(tied)), "dependent", tied)
    white: Array = values @ (vectors / np.sqrt(roots))
    return white


def _skewness(white: Array) -> float:
    """Sum over pairs of cases or over triples of columns, whichever are fewer."""
    n, p = len(white), len(white.T)
    if n * p * min(n, p * p) > _MOST_SKEWNESS_WORK:
        return math.nan
    if n < p * p:
        total = 0.0
        for rows in _stretches(n, n):
            checkpoint()
            products = white[rows] @ white.T
            total += float(np.vdot(products * products, products))
        return total / n**2
    third = np.zeros((p, p, p))
    for rows in _stretches(n, 8 * p):
        checkpoint()
        for j in range(p):
            third[j] += (white[rows] * white[rows, j, None]).T @ white[rows]
    return float(np.sum(third**2)) / n**2
