"""Hides codes such as 99 behind missing values, and brings them back."""

from collections.abc import Collection, Iterable, Sequence
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from semstudio.data.cells import as_column, as_number, as_text, decimal_mark
from semstudio.data.codes import parse_codes
from semstudio.data.dataset import Dataset
from semstudio.data.describe import suspect_codes
from semstudio.data.steps import Code, DeclareMissing, Merge
from semstudio.errors import Notice, listing
from semstudio.errors.language import tr

_SUSPECTS: WeakKeyDictionary[Dataset, dict[str, tuple[float, ...]]] = WeakKeyDictionary()
"""A dataset never changes, so each of its columns is searched once for all fits."""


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
        return (retyped(column.mask(hit)) if hit.any() else column), column[hit]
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
    return retyped(cells.where(cells.notna(), hidden.astype(object).reindex(cells.index)))


def retyped(cells: pd.Series) -> pd.Series:
    decimal = decimal_mark(map(as_text, cells.iloc[:2000].tolist()), "")
    return as_column(cells, decimal, ())[0].set_axis(cells.index)


def typed_codes(data: Dataset, names: Iterable[str], text: str) -> tuple[Code, ...]:
    """Read codes for these columns. What one of them holds as text is a word, and no range."""
    words: set[str] = set()
    if isinstance(data.table, pd.DataFrame) and text:
        for name in names:
            for cells in (data.first_values.get(name, data.table[name]), data.hidden.get(name)):
                if cells is not None and cells.dtype.kind not in "fiub":
                    words.update(cells.dropna().unique())
    return parse_codes(text, words)


def likely_codes(data: Dataset, names: Iterable[str]) -> dict[str, tuple[float, ...]]:
    """Look among the values that a declaration refers to: those before any step in place."""
    table, found = data.table, {}
    if not isinstance(table, pd.DataFrame):
        return {}
    known = _SUSPECTS.setdefault(data, {})
    for name in names:
        if name not in known and name in table:
            first = data.first_values.get(name)
            column = table[name] if first is None else first.reindex(table.index)
            codes = suspect_codes(column.to_numpy()) if column.dtype.kind == "f" else ()
            merged = {  # The user took these for answers.
                as_text(value)
                for step in data.steps
                if isinstance(step, Merge) and not step.suffix and name in step.columns
                for value in step.values
            }
            known[name] = tuple(code for code in codes if as_text(code) not in merged)
        if known.get(name):
            found[name] = known[name]
    return found


def _with_inputs(data: Dataset, names: Iterable[str]) -> list[str]:
    """Return the columns, and all that they were computed from at any remove."""
    found = list(dict.fromkeys(names))
    seen = set(found)
    for name in found:
        for item in data.inputs.get(name, ()):
            if item not in seen:
                seen.add(item)
                found.append(item)
    return found


def inherited_codes(data: Dataset, names: Sequence[str]) -> list[Notice]:
    """Point out likely codes that went into these columns, where they no longer show."""
    computed = {name.casefold(): name for name in (*data.inputs, *data.first_values)}
    if not computed or not isinstance(data.table, pd.DataFrame):
        return []
    found: dict[float, tuple[list[str], list[str]]] = {}
    for name in names:  # A model may write a name in another case.
        column = name if name in data.table else computed.get(name.casefold(), name)
        if column not in data.inputs and column not in data.first_values:
            continue
        for item, codes in likely_codes(data, _with_inputs(data, [column])).items():
            for code in codes:
                if item != column or not (data.table[column] == code).any():
                    items, columns = found.setdefault(code, ([], []))
                    items.append(item)
                    columns.append(name)
    message = tr(
        "{code:g} lies far from the other values of {items}, and was used as a number to compute "
        "{names}. If it stands for no answer, declare it missing."
    )
    return [
        Notice(
            "undeclared_missing",
            message.format(
                code=code,
                items=listing(dict.fromkeys(items)),
                names=listing(dict.fromkeys(columns)),
            ),
            tuple(dict.fromkeys((*items, *columns))),
        )
        for code, (items, columns) in found.items()
    ]


def likely_declarations(data: Dataset, names: Iterable[str]) -> list[DeclareMissing]:
    """Declare each likely code only where it stands out, since 99 may be an age elsewhere.

    A computed column stands for its items too.
    """
    alike: dict[tuple[float, ...], list[str]] = {}
    for name, codes in likely_codes(data, _with_inputs(data, names)).items():
        alike.setdefault(codes, []).append(name)
    return [DeclareMissing(tuple(columns), codes) for codes, columns in alike.items()]
