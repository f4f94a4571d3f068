"""Picks a model's numbers out of a table of cases, and splits them into groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from semstudio.errors import DataError, listing
from semstudio.errors.language import tr
from semstudio.model.ram import Bools, Floats, Ints

MAX_GROUPS = 500
MAX_CATEGORIES = 30


@dataclass(frozen=True)
class Cases:
    """Attributes:
    values: (rows, p) every row that was read, with NaN for a gap.
    used: for each group, the positions of the rows that the fit takes.
    read: for each group, how many rows it had.
    has_gaps: whether a row that is used has a gap.
    clusters, weights: each row's cluster, numbered from 0, and its sampling weight.
    """

    values: Floats
    used: tuple[Ints, ...]
    read: tuple[int, ...]
    index: pd.Index
    has_gaps: bool = False
    clusters: Ints | None = None
    weights: Floats | None = None

    @property
    def ungrouped(self) -> int:
        return len(self.values) - sum(self.read)

    def of_group(self, group: int) -> tuple[Floats, Floats | None]:
        """Return the group's values, and its weights scaled to a mean of 1."""
        rows = self.used[group]
        values = self.values if len(rows) == len(self.values) else self.values[rows]
        return values, None if self.weights is None else self.weights[rows] / self.weights[
            rows
        ].mean()

    @cached_property
    def coverage(self) -> Floats:
        """(G, p, p) how many of the cases used have both variables."""
        present = ~np.isnan(self.values)
        marks = (present[rows].astype(np.float32) for rows in self.used)
        return np.array([group.T @ group for group in marks])

    def categories(self, at: int) -> Floats:
        """Return the distinct values of a variable among the cases used, in order."""
        if at not in self._categories:
            found = np.sort(pd.unique(self.values[np.concatenate(self.used), at]))
            self._categories[at] = found[~np.isnan(found)]
        return self._categories[at]

    @cached_property
    def _categories(self) -> dict[int, Floats]:
        return {}

    def threshold_count(self, at: int, name: str) -> int:
        count = len(self.categories(at))
        if count > MAX_CATEGORIES:
            message = tr(
                "{name} has {count} different values, and an ordinal item may have {limit}. "
                "Take it as continuous, or merge categories."
            ).format(name=name, count=count, limit=MAX_CATEGORIES)
            raise DataError(message, "too_many_categories", [name])
        return max(count - 1, 1)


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


def select_cases(
    frame: pd.DataFrame,
    names: Sequence[str],
    groups: Grouping | None,
    listwise: bool = True,
    cluster: str | None = None,
    weights: str | None = None,
) -> Cases:
    """Take the complete rows, or all that are not empty. A weight of 0 leaves a row out."""
    position = {name: at for at, name in enumerate(frame.columns.tolist())}
    places = [position[name] for name in names]
    values = (
        frame if places == list(range(frame.shape[1])) else frame.take(places, axis=1)
    ).to_numpy()
    if values.dtype.kind not in "fiub" or len(position) < frame.shape[1]:
        values = np.column_stack([_numbers(_column(frame, name), name) for name in names])
    values = np.array(values, dtype=float)  # a copy, since the user may change the frame later
    members = [np.ones(len(frame), dtype=bool)]
    usable = complete = members[0]
    if not np.isfinite(values.sum()):
        _refuse_unusable(values, names, frame.index)
        gaps = np.isnan(values)
        complete = ~gaps.any(axis=1)
        usable = complete if listwise else ~gaps.all(axis=1)
    if groups:
        members = [groups.codes == code for code in range(len(groups.names))]
        usable = usable & (groups.codes >= 0)
    case_weights = _weights(frame, weights, usable) if weights else None
    if case_weights is not None:
        usable = usable & (case_weights > 0)
    used = tuple((member & usable).nonzero()[0] for member in members)
    read, has_gaps = tuple(int(member.sum()) for member in members), bool((usable > complete).any())
    clusters = _clusters(frame, cluster, used) if cluster else None
    return Cases(values, used, read, frame.index, has_gaps, clusters, case_weights)


def _case(index: pd.Index, row: int) -> int:
    """Number a case as its file does, also after a filter."""
    return int(index[row] if index.dtype.kind == "i" and index.name is None else row) + 1


def _weights(frame: pd.DataFrame, name: str, usable: Bools) -> Floats:
    weights = _numbers(_column(frame, name), name)
    for row in np.flatnonzero(usable & ~(np.isfinite(weights) & (weights >= 0)))[:1]:
        message = tr("The weight of case {row} in {name} is missing, negative or infinite.")
        raise DataError(
            message.format(row=_case(frame.index, row), name=name), "bad_weights", [name]
        )
    return weights


def _clusters(frame: pd.DataFrame, name: str, used: Sequence[Ints]) -> Ints:
    codes = pd.factorize(_column(frame, name))[0]
    for rows in used:
        for row in rows[codes[rows] < 0][:1]:
            message = tr("Case {row} has no value in {name}, so its cluster is unknown.")
            raise DataError(
                message.format(row=_case(frame.index, row), name=name), "bad_clusters", [name]
            )
        if len(rows) and np.ptp(codes[rows]) == 0:
            message = tr("{name} must make two clusters or more, in every group.")
            raise DataError(message.format(name=name), "bad_clusters", [name])
    return codes


def _column(frame: pd.DataFrame, name: str) -> pd.Series:
    column = frame[name]
    if column.ndim != 1:
        message = tr("Several columns are called {name}. Rename all but one.").format(name=name)
        raise DataError(message, "duplicate_column", [name])
    return column


def _numbers(column: pd.Series, name: str) -> Floats:
    if column.dtype.kind in "fiub":
        return column.to_numpy(float, na_value=np.nan)
    if (
        isinstance(column.dtype, pd.CategoricalDtype)
        and column.dtype.ordered
        and column.dtype.categories.dtype.kind not in "fiu"
    ):
        return np.where(column.isna(), np.nan, column.cat.codes + 1.0)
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
    ).format(name=name, row=_case(column.index, row), value=text.iloc[row][:40])
    if not culprits.any():
        message += " " + tr("Its commas may be thousands separators: save it without them.")
    raise DataError(message, "text_in_numbers", [name])


def _refuse_unusable(values: Floats, names: Sequence[str], index: pd.Index) -> None:
    if empty := [names[at] for at in np.flatnonzero(np.isnan(values).all(axis=0)).tolist()]:
        message = tr("There are no values at all in {names}.").format(names=listing(empty))
        raise DataError(message, "empty_column", empty)
    for row, at in np.argwhere(np.isinf(values))[:1]:
        message = tr("Case {row} of {name} is infinite.").format(
            row=_case(index, row), name=names[at]
        )
        raise DataError(message, "infinite_value", [names[at]])
