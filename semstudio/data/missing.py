"""Hides codes such as 99 behind missing values, and brings them back."""

from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd

from semstudio.data.cells import as_column, as_number, as_text, decimal_mark
from semstudio.data.dataset import Dataset
from semstudio.data.describe import suspect_codes
from semstudio.data.steps import Code, DeclareMissing


def hide(column: pd.Series, codes: Collection[Code]) -> tuple[pd.Series, pd.Series]:
    """Return the column with these codes missing, and the cells that held them.

    A column that is text only because of the codes becomes numbers.
    """
    words = {as_text(code) for code in codes if not isinstance(code, tuple)}
    spans = [code for code in codes if isinstance(code, tuple)]
    spans += [(n, n) for n in map(as_number, words) if n is not None]
    if column.dtype.kind != "f":
        distinct = {text: as_number(text) for text in column.dropna().unique()}
        words |= {
            text
            for text, number in distinct.items()
            if number is not None and any(low <= number <= high for low, high in spans)
        }
        hit = column.isin(words).to_numpy()
        return (_retyped(column.mask(hit)) if hit.any() else column), column[hit]
    values, hit = column.to_numpy(), np.zeros(len(column), bool)
    for low, high in spans:
        hit |= (values >= low) & (values <= high)
    return (column.mask(hit) if hit.any() else column), column[hit]


def reveal(column: pd.Series, hidden: pd.Series | None) -> pd.Series:
    """Undo `hide`."""
    if hidden is None:
        return column
    if column.dtype.kind == hidden.dtype.kind == "f":
        return column.fillna(hidden)
    cells = column.astype(object)
    return _retyped(cells.where(cells.notna(), hidden.astype(object).reindex(cells.index)))


def _retyped(cells: pd.Series) -> pd.Series:
    decimal = decimal_mark(map(as_text, cells.iloc[:2000].tolist()), "")
    return as_column(cells, decimal, ())[0].set_axis(cells.index)


def likely_codes(data: Dataset, names: Iterable[str]) -> dict[str, tuple[float, ...]]:
    table = data.table
    if not isinstance(table, pd.DataFrame):
        return {}
    numeric = (name for name in names if name in table and table[name].dtype.kind == "f")
    return {name: codes for name in numeric if (codes := suspect_codes(table[name].to_numpy()))}


def likely_declarations(data: Dataset, names: Iterable[str]) -> list[DeclareMissing]:
    """Declare each likely code only where it stands out, since 99 may be an age elsewhere."""
    alike: dict[tuple[float, ...], list[str]] = {}
    for name, codes in likely_codes(data, names).items():
        alike.setdefault(codes, []).append(name)
    return [DeclareMissing(tuple(columns), codes) for codes, columns in alike.items()]
