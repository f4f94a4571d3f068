"""A covariance matrix with its sample size, in place of cases."""

from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from semstudio.errors import DataError, listing
from semstudio.errors.language import tr

Array = NDArray[np.float64]


class Moments:
    """Summary statistics to fit a model to. The input is copied.

    Positive definiteness is left to the fit, because it matters only for the variables used.

    Args:
        cov: covariances with divisor N - 1, or correlations, with the same names on both axes.
            One triangle is enough, with NaN in the other.
        n: the sample size.
        means: a mean for every variable, by name.

    Raises:
        DataError: these cannot be the moments of a sample.
    """

    def __init__(self, cov: pd.DataFrame, n: int, means: pd.Series | None = None) -> None:
        self.cov = checked_covariances(cov)
        self.n = checked_sample_size(n)
        self.means = None if means is None else _checked_means(means, self.columns)

    @property
    def columns(self) -> pd.Index:
        """The variables' names, as a table of cases has them."""
        return self.cov.columns

    @property
    def is_correlation(self) -> bool:
        return bool(np.allclose(self.cov.to_numpy().diagonal(), 1, rtol=0, atol=1e-6))

    def __len__(self) -> int:
        return self.n

    def __repr__(self) -> str:
        return f"Moments({list(self.columns)}, n={self.n}, means={self.means is not None})"


def checked_sample_size(n: object) -> int:
    """Return N as an int, or refuse it."""
    if not isinstance(n, Real) or not 2 <= float(n) < 2**53 or not float(n).is_integer():
        message = tr("The sample size must be a whole number of 2 or more, not {n}.")
        raise DataError(message.format(n=repr(n) if isinstance(n, str) else n), "bad_n")
    return int(float(n))


def checked_covariances(cov: pd.DataFrame) -> pd.DataFrame:
    """Return a full, exactly symmetric copy with its rows in the order of its columns."""
    cov = _aligned(cov)
    names = list(cov.columns)
    given = _numbers(cov)
    values = np.where(cov.isna(), given.T, given)

    def refuse(faults: NDArray[np.bool_], message: str, shown: Array) -> None:
        for i, j in np.argwhere(faults)[:1]:
            text = message.format(a=names[i], b=names[j], x=shown[i, j], y=shown[j, i])
            raise DataError(text, "bad_matrix", dict.fromkeys((names[i], names[j])))

    refuse(~np.isfinite(values), tr("The matrix has no number for {a} with {b}."), values)
    refuse(
        np.diag(values.diagonal() <= 0),
        tr("The variance of {a} is {x:g}, but it must be above 0."),
        values,
    )
    deviations = np.sqrt(values.diagonal())
    scale = np.outer(deviations, deviations)
    refuse(
        np.abs(values - values.T) > _rounding(values, scale),
        tr("The matrix is not symmetric: {a} with {b} is {x:g} in one place and {y:g} in another."),
        values,
    )
    values = np.tril(values) + np.tril(values, -1).T
    refuse(
        np.abs(values) > scale * (1 + 1e-9),
        tr("The correlation of {a} with {b} is {x:.4g}, outside −1 to 1. Look for a typing error."),
        values / scale,
    )
    return pd.DataFrame(values, index=names, columns=names)


def _aligned(cov: object) -> pd.DataFrame:
    if not isinstance(cov, pd.DataFrame):
        message = tr("The matrix must be a DataFrame with the variables' names on both axes.")
        raise DataError(message, "bad_matrix")
    if cov.empty or cov.shape[0] != cov.shape[1]:
        message = tr("The matrix must be square, but it has {rows} rows and {columns} columns.")
        raise DataError(message.format(rows=cov.shape[0], columns=cov.shape[1]), "bad_matrix")
    cov = cov.rename(index=str, columns=str)
    if twins := sorted({name for axis in cov.axes for name in axis[axis.duplicated()]}):
        message = tr("The matrix names {names} more than once.")
        raise DataError(message.format(names=listing(twins)), "bad_matrix", twins)
    if lone := list(cov.columns.symmetric_difference(cov.index)):
        message = tr("The matrix must have the same names on both axes. Only one has {names}.")
        raise DataError(message.format(names=listing(lone)), "bad_matrix", lone)
    return cov.loc[cov.columns]


def _numbers(table: pd.DataFrame) -> Array:
    """Return the values, with NaN for whatever is not a number."""
    numbers = table.apply(pd.to_numeric, errors="coerce")
    return np.asarray(numbers.to_numpy(np.float64, na_value=np.nan))


def _rounding(values: Array, scale: Array) -> Array:
    """Return how far the two triangles may differ: one unit in the last printed digit."""
    unit = 0.0
    for triangle in (np.tril(values, -1), np.triu(values, 1)):
        exact = (d for d in range(13) if np.allclose(triangle.round(d), triangle, 1e-12, 0))
        unit = max(unit, 10.0 ** -next(exact, 300))
    # Trailing zeros are lost in a float, and .50 against .40 is no rounding.
    allowed: Array = np.minimum(unit, 0.01 * np.maximum(scale, 1)) + 1e-5 * scale
    return allowed


def _checked_means(means: object, names: pd.Index) -> pd.Series:
    if not isinstance(means, pd.Series) or not means.index.map(str).is_unique:
        raise DataError(tr("The means must be a Series with each name once."), "bad_matrix")
    values = _numbers(means.rename(index=str).reindex(names).to_frame())[:, 0]
    if absent := list(names[~np.isfinite(values)]):
        message = tr("There is no mean for {names}. Give every mean, or none.")
        raise DataError(message.format(names=listing(absent)), "bad_matrix", absent)
    return pd.Series(values, index=names, copy=True)
