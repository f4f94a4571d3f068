"""A model's matrices, in RAM and in LISREL notation, as a pattern or with the estimates."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from semstudio.diagram.drawing import Id
from semstudio.errors.language import tr
from semstudio.model.lisrel import kinds
from semstudio.model.table import COVARIANCE, MEAN, THRESHOLD, Row, Table
from semstudio.report import numbers
from semstudio.report.estimates import variable_ids
from semstudio.report.method import provenance
from semstudio.report.sheet import inert, tab_separated

if TYPE_CHECKING:
    import pandas as pd

    from semstudio.analysis.result import Result


class Cell(NamedTuple):
    text: str
    ids: frozenset[Id] = frozenset()
    notable: bool = False


class Matrix(NamedTuple):
    """`cells` goes by the names of row and column. What it lacks shows as `absent`."""

    name: str
    about: str
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Mapping[tuple[str, str], Cell]
    absent: str = "0"
    note: str = ""

    def tab_separated(self) -> str:
        def text(row: str, column: str) -> str:
            return inert(self.cells.get((row, column), Cell(self.absent)).text)

        lines = ([inert(row), *(text(row, column) for column in self.columns)] for row in self.rows)
        return tab_separated(
            [[self.name, *map(inert, self.columns)], *lines, *[[self.note]] * bool(self.note)]
        )


def lower_triangle(
    name: str,
    about: str,
    frame: pd.DataFrame,
    result: Result,
    show: Callable[[float], str],
    diagonal: bool = True,
    notable: float | None = None,
) -> Matrix:
    """Return a symmetric table of variables, in which a cell stands for its pair."""
    names, ids, limit = frame.columns.tolist(), variable_ids(result.table), notable or math.inf
    cells = {
        (row, column): Cell(show(value), frozenset((ids[row], ids[column])), abs(value) > limit)
        for at, (row, values) in enumerate(zip(names, frame.to_numpy().tolist(), strict=True))
        for column, value in zip(names[: at + diagonal], values, strict=False)
    }
    return Matrix(name, about, names, names, cells, "", provenance(result))


def _pattern(row: Row) -> str:
    return (row.label or "*") if row.value is None else numbers.exact(row.value)


def matrices(table: Table, values: Sequence[float] | None = None) -> list[Matrix]:
    """Return the first group's matrices, but for those with no rows or no columns."""
    arrows, spreads, means, thresholds = {}, {}, {}, {}
    for at, row in enumerate(table.pattern):
        text = _pattern(row) if values is None else numbers.estimate(values[at])
        cell = Cell(text, frozenset(filter(None, [row.origin])))
        if row.is_arrow:
            arrows[row.ends[1], row.ends[0]] = cell
        elif row.op == MEAN:
            means[row.lhs, ""] = cell
        elif row.op == THRESHOLD:
            thresholds[row.lhs, row.rhs] = cell
        elif row.op == COVARIANCE:
            spreads[row.lhs, row.rhs] = spreads[row.rhs, row.lhs] = cell

    everything, observed, one = table.variables, table.observed, [""] * table.has_means
    indicators, eta, xi = kinds(table)
    itself = {(name, name): Cell("1") for name in observed}

    def measured(cells: dict[tuple[str, str], Cell]) -> dict[tuple[str, str], Cell]:
        return {place: cell for place, cell in cells.items() if place[0] in indicators}

    found = [
        Matrix("A", tr("RAM: paths, from column to row"), everything, everything, arrows),
        Matrix("S", tr("RAM: variances and covariances"), everything, everything, spreads),
        Matrix("F", tr("RAM: which variables are observed"), observed, everything, itself),
        Matrix("m", tr("RAM: means and intercepts"), everything, one, means),
        Matrix("Λ", tr("LISREL: loadings"), observed, eta + xi, measured(arrows) | itself),
        Matrix("B", tr("LISREL: paths among endogenous variables"), eta, eta, arrows),
        Matrix("Γ", tr("LISREL: paths from exogenous variables"), eta, xi, arrows),
        Matrix("Φ", tr("LISREL: covariances of exogenous variables"), xi, xi, spreads),
        Matrix("Ψ", tr("LISREL: covariances of disturbances"), eta, eta, spreads),
        Matrix("Θ", tr("LISREL: covariances of errors"), observed, observed, measured(spreads)),
        Matrix("ν", tr("LISREL: intercepts of indicators"), observed, one, measured(means)),
        Matrix("α", tr("LISREL: structural means and intercepts"), eta + xi, one, means),
        Matrix(
            "τ",
            tr("Thresholds of ordinal items"),
            list(table.ordinal),
            [*dict.fromkeys(t for _, t in thresholds)],
            thresholds,
            "",
        ),
    ]
    return [matrix for matrix in found if matrix.rows and matrix.columns]
