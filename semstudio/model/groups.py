"""Holds whole sets of parameters equal across groups, by giving them labels."""

from collections.abc import Collection
from dataclasses import replace
from itertools import count

from semstudio.errors import ModelError, listing
from semstudio.errors.language import tr
from semstudio.model.parser import parse
from semstudio.model.table import (
    LOADING,
    MEAN,
    REGRESSION,
    SCALE,
    THRESHOLD,
    Key,
    Row,
    Table,
    by_group,
    unordered,
)

SETS = (
    "loadings",
    "intercepts",
    "thresholds",
    "means",
    "regressions",
    "residuals",
    "residual.covariances",
    "lv.variances",
    "lv.covariances",
)


def set_of(row: Row, table: Table) -> str | None:
    """Return which of `SETS` a parameter is in. Observed predictors' moments are in none."""
    if row.op in (LOADING, REGRESSION):
        return "loadings" if row.op == LOADING else "regressions"
    if row.op == THRESHOLD:
        return "thresholds"
    if row.op == SCALE or (row.is_variance and row.lhs in table.scaled_items):
        return None
    if row.lhs in table.predictors or row.rhs in table.predictors:
        return None
    latent = row.lhs in table.latent
    if row.op == MEAN:
        return "means" if latent else "intercepts"
    if row.is_variance:
        return "lv.variances" if latent else "residuals"
    if latent != (row.rhs in table.latent):
        return None
    return "lv.covariances" if latent else "residual.covariances"


def tie_groups(table: Table, equal: Collection[str], partial: Collection[str] = ()) -> Table:
    """Hold these sets equal, except the parameters in `partial` and those with their own labels.

    What the equalities identify is freed after the first group: factor means under equal
    intercepts, and factor variances under equal loadings. Equal thresholds free an item's
    intercept and, unless it is binary, its scale (Wu and Estabrook 2016).
    """
    if unknown := [name for name in equal if name not in SETS]:
        message = tr("group_equal does not know {names}. Choose among: {known}.")
        message = message.format(names=listing(unknown), known=", ".join(SETS))
        raise ModelError(message, "unknown_option")
    released = _released(table, equal, partial)
    freed = {
        other
        for cause, other in (("intercepts", "means"), ("loadings", "lv.variances"))
        if cause in equal and other not in equal
    }
    taken = {row.label for row in table.rows}
    labels = (label for n in count(1) if (label := f"eq{n}") not in taken)

    parameters = []
    for position, first in enumerate(table.pattern):
        rows, kind = table.across_groups(position), set_of(first, table)
        if kind in equal and unordered(first.key) not in released:
            if any(row.value is None for row in rows) and not any(row.label for row in rows):
                label = next(labels)
                rows = tuple(row._replace(label=label) for row in rows)
        elif (kind in freed and (kind == "means" or first.value)) or _set_by_thresholds(
            first, table, equal
        ):
            rows = tuple(
                row._replace(value=None, by_default=False) if row.group and row.by_default else row
                for row in rows
            )
        parameters.append(rows)
    return replace(table, rows=by_group(parameters))


def _set_by_thresholds(row: Row, table: Table, equal: Collection[str]) -> bool:
    if "thresholds" not in equal or row.lhs not in table.ordinal:
        return False
    is_scale = row.op == SCALE or (row.is_variance and not table.scaled_items)
    return row.op == MEAN or (is_scale and table.ordinal[row.lhs] > 1)


def _released(table: Table, equal: Collection[str], partial: Collection[str]) -> set[Key]:
    tied = {unordered(row.key) for row in table.pattern if set_of(row, table) in equal}
    released = set()
    for text in partial:
        try:
            keys = {unordered(statement.key) for statement in parse(text)}
        except ModelError:
            keys = set()
        if not keys or not keys <= tied:
            message = tr("group_partial names “{text}”, which group_equal does not hold equal.")
            raise ModelError(message.format(text=text), "unknown_option")
        released |= keys
    return released
