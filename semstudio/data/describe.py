"""A glance at each column: its kind, its gaps and its shape."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from semstudio.data.dataset import Dataset
from semstudio.data.moments import Array, Moments
from semstudio.errors import Notice, listing
from semstudio.errors.cancel import checkpoint
from semstudio.errors.language import tr

BARS = 8
_HIGH_CODES = (9, 77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 9998, 9999, 99999, 999999)
_CODES = frozenset((*_HIGH_CODES, *(-code for code in _HIGH_CODES), -1, -2, -3, -7, -8))


@dataclass(frozen=True, slots=True)
class ColumnSummary:
    """One column, as a list of variables shows it.

    Attributes:
        missing: the number of cases without a value.
        histogram: up to 8 heights, the tallest being 1. Empty for text and for a matrix.
    """

    name: str
    label: str
    numeric: bool
    missing: int
    histogram: tuple[float, ...]


def summarize(dataset: Dataset) -> tuple[ColumnSummary, ...]:
    """Describe every column, in order."""
    table, summaries = dataset.table, []
    for name in dataset.names:
        checkpoint()
        label = dataset.info(name).label
        if isinstance(table, Moments):
            summaries.append(ColumnSummary(name, label, True, 0, ()))
            continue
        column = table[name]
        numeric = pd.api.types.is_numeric_dtype(column)
        bars = _histogram(column.to_numpy(np.float64, na_value=np.nan)) if numeric else ()
        summaries.append(ColumnSummary(name, label, numeric, int(column.isna().sum()), bars))
    return tuple(summaries)


def undeclared_codes(table: Mapping[str, Array]) -> Iterator[Notice]:
    found: dict[float, list[str]] = {}
    for name, values in table.items():
        for code in suspect_codes(values):
            found.setdefault(code, []).append(name)
    message = tr(
        "{code:g} lies far from the other values of {names}, and is read as a number. "
        "If it stands for no answer, declare it missing."
    )
    for code, names in found.items():
        text = message.format(code=code, names=listing(names))
        yield Notice("undeclared_missing", text, tuple(names))


def suspect_codes(values: Array) -> tuple[float, ...]:
    """Return the customary codes for no answer, such as 99, that lie far from all other values."""
    ends = (np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf))
    if _CODES.isdisjoint(ends):
        return ()
    distinct = pd.unique(values[~np.isnan(values)])
    is_code = np.isin(distinct, list(_CODES))
    codes, rest = np.sort(distinct[is_code]), distinct[~is_code]
    if len(rest) < 2:
        return ()
    low, high = rest.min(), rest.max()
    while low - 1 in codes:  # a scale from -3 to 3
        low -= 1
    reach = max(high - low, 3)
    # Among positive answers, a negative code stands out however near it is.
    below = (codes <= low - reach) | ((codes < 0) & (low >= 1))
    return tuple(codes[below | (codes >= high + reach)].tolist())


def _histogram(values: Array) -> tuple[float, ...]:
    values = values[np.isfinite(values)]
    if not len(values):
        return ()
    # The first values mostly prove that there are many, which spares a pass over them all.
    if len(pd.unique(values[:1000])) <= BARS and len(distinct := pd.unique(values)) <= BARS:
        counts = np.array([np.count_nonzero(values == value) for value in np.sort(distinct)])
    else:
        shares = np.linspace(0, 1, BARS + 1)[1:-1]
        edges = values.min() * (1 - shares) + values.max() * shares
        counts = np.diff([0, *(np.count_nonzero(values < edge) for edge in edges), len(values)])
    return tuple((np.maximum(counts, 0) / counts.max()).tolist())
