"""Picks a model's numbers out of a table of cases, and splits them into groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from semstudio.errors import DataError, listing
from semstudio.errors.language import tr
from semstudio.model.ram import Floats, Ints

MAX_GROUPS = 500


@dataclass(frozen=True)
class Cases:
    """Attributes:
    values: (rows, p) every row that was read, with NaN for a gap.
    used: for each group, the positions of its complete rows.
    read: for each group, how many rows it had.
    """

    values: Floats
    used: tuple[Ints, ...]
    read: tuple[int, ...]
    index: pd.Index

    @property
    def ungrouped(self) -> int:
        return len(self.values) - sum(self.read)


@dataclass(frozen=True)
class Grouping:
    """`codes` is each row's position in `names`, or -1 where it has no group."""

    names: tuple[str, ...]
    codes: Ints


def grouping(frame: pd.DataFrame, column: str, labels: Mapping[float | str, str]) -> Grouping:
    """Return the groups in order of first appearance, named by their value labels."""
    codes, values = pd.factorize(_column(frame, column))
    if not 0 < len(values) <= MAX_GROUPS:
        message = tr("The grouping column {name} has {count} values. It needs 1 to {limit}.")
        message = message.format(name=column, count=len(values), limit=MAX_GROUPS)
        raise DataError(message, "bad_groups", [column])
    plain = [f"{v:.15g}" if isinstance(v, float) else str(v) for v in values]
    names = [labels.get(value, text) for value, text in zip(values, plain, strict=True)]
    return Grouping(tuple(names if len(set(names)) == len(names) else plain), codes)


def select_cases(frame: pd.DataFrame, names: Sequence[str], groups: Grouping | None) -> Cases:
    position = {name: at for at, name in enumerate(frame.columns.tolist())}
    values = frame.take([position[name] for name in names], axis=1).to_numpy()
    if values.dtype.kind not in "fiub" or len(position) < frame.shape[1]:
        values = np.column_stack([_numbers(_column(frame, name), name) for name in names])
    values = np.array(values, dtype=float)  # a copy, since the user may change the frame later
    complete = np.ones(len(values), dtype=bool)
    if not np.isfinite(values.sum()):
        complete = np.isfinite(values).all(axis=1)
        _refuse_unusable(values, names)
    members = [np.ones(len(frame), dtype=bool)]
    if groups:
        members = [groups.codes == code for code in range(len(groups.names))]
    used = tuple((member & complete).nonzero()[0] for member in members)
    return Cases(values, used, tuple(int(member.sum()) for member in members), frame.index)


def _column(frame: pd.DataFrame, name: str) -> pd.Series:
    column = frame[name]
    if column.ndim != 1:
        message = tr("Several columns are called {name}. Rename all but one.").format(name=name)
        raise DataError(message, "duplicate_column", [name])
    return column


def _numbers(column: pd.Series, name: str) -> Floats:
    if column.dtype.kind in "fiub":
        return column.to_numpy(float, na_value=np.nan)
    text = column.astype("string").str.strip().replace("", None)
    numbers = pd.to_numeric(text, errors="coerce")
    wrong = (numbers.isna() & text.notna()).to_numpy()
    if not wrong.any():
        return numbers.to_numpy(float, na_value=np.nan)
    # In a column of decimal commas, the culprit is the cell that is no number either way.
    culprits = wrong & pd.to_numeric(text.str.replace(",", "."), errors="coerce").isna().to_numpy()
    row = int((culprits if culprits.any() else wrong).argmax())
    message = tr(
        "The column {name} holds text: case {row} is “{value}”. A model needs numbers, so "
        "correct the cell in the data file, or code the categories as numbers."
    ).format(name=name, row=row + 1, value=text.iloc[row][:40])
    if not culprits.any():
        message += " " + tr("Its commas may be thousands separators: save it without them.")
    raise DataError(message, "text_in_numbers", [name])


def _refuse_unusable(values: Floats, names: Sequence[str]) -> None:
    if empty := [names[at] for at in np.flatnonzero(np.isnan(values).all(axis=0)).tolist()]:
        message = tr("There are no values at all in {names}.").format(names=listing(empty))
        raise DataError(message, "empty_column", empty)
    for row, at in np.argwhere(np.isinf(values))[:1]:
        message = tr("Case {row} of {name} is infinite.").format(row=row + 1, name=names[at])
        raise DataError(message, "infinite_value", [names[at]])
