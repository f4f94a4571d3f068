"""The tabs that draw a grid: correlations, and patterns of missing values."""

from collections import Counter

import numpy as np
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QScrollArea

from semstudio.data.screening import Pattern, correlations, missing_patterns
from semstudio.errors import listing
from semstudio.errors.language import tr
from semstudio.report import numbers
from semstudio.report.sheet import inert, tab_separated
from semstudio.ui.data_view.screening_tab import ScreeningTab
from semstudio.ui.data_view.state import PageState
from semstudio.ui.plots.cell_grid import CellGrid, Cells
from semstudio.ui.widgets.basics import button

MOST_PATTERNS = 100


def _scrolling(grid: CellGrid) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setWidget(grid)
    grid.setAutoFillBackground(False)
    return area


class CorrelationsTab(ScreeningTab):
    def __init__(self, state: PageState) -> None:
        self.grid = CellGrid(tr("Correlations"))
        super().__init__(state, correlations, _scrolling(self.grid), button(tr("Copy"), self._copy))

    def fill(self, answer: tuple[np.ndarray, np.ndarray]) -> None:
        (r, n), names = answer, self.names
        if len(names) < 2:
            self.tell(tr("Correlations need two columns of numbers."), body=False)
            return
        below = np.where(np.tri(len(names), k=-1, dtype=bool), r, np.nan)[1:, :-1]

        def about(i: int, j: int) -> str:
            return tr("{a} with {b}: r = {r}, N = {n:,.0f}").format(
                a=names[j], b=names[i + 1], r=numbers.bounded(below[i, j]), n=n[i + 1, j]
            )

        self.grid.show_cells(
            Cells(names[1:], names[:-1], below, about, lambda value: numbers.bounded(value, 2))
        )
        pairs = n[np.tril_indices(len(names), -1)]
        cases = (
            tr("N = {low:,.0f}.")
            if pairs.min() == pairs.max()
            else tr("Each uses the cases with both values: N = {low:,.0f} to {high:,.0f}.")
        ).format(low=pairs.min(), high=pairs.max())
        self.tell(
            tr("Pearson correlations of {count} columns").format(count=len(names)),
            cases + " " + tr("Red is above zero, and blue below."),
        )

    def _copy(self) -> None:
        names, r = [inert(name) for name in self.names], self.answer[0]
        lines = ([name, *map(numbers.bounded, r[at, : at + 1])] for at, name in enumerate(names))
        QGuiApplication.clipboard().setText(tab_separated([["", *names], *lines]))
        self.state.document.say(tr("The correlations were copied."))


class MissingTab(ScreeningTab):
    def __init__(self, state: PageState) -> None:
        self.grid = CellGrid(tr("Missing patterns"))
        super().__init__(state, missing_patterns, _scrolling(self.grid))

    def fill(self, answer: list[Pattern]) -> None:
        total, gaps = sum(pattern.cases for pattern in answer), Counter[str]()
        for pattern in answer:
            for name in pattern.missing:
                gaps[name] += pattern.cases
        if not gaps:
            self.tell(tr("No value is missing in these columns"), body=False)
            return
        names, shown = [name for name in self.names if name in gaps], answer[:MOST_PATTERNS]
        rows = [f"{pattern.cases:,}  ({pattern.cases / total:.1%})" for pattern in shown]
        values = np.array([[-0.9 * (n in pattern.missing) for n in names] for pattern in shown])

        def about(i: int, j: int) -> str:
            pattern = (
                tr("Missing in these cases: {names}.") if shown[i].missing else tr("Complete.")
            )
            text = tr("{name} is missing in {count:,} of all cases.")
            column = text.format(name=names[j], count=gaps[names[j]])
            return pattern.format(names=listing(shown[i].missing)) + " " + column

        self.grid.show_cells(Cells(rows, names, values, about, sides=(24, 28)))
        summary = tr(
            "{complete:,} of {total:,} cases are complete, and {share:.1%} of values missing"
        )
        complete = sum(pattern.cases for pattern in answer if not pattern.missing)
        share = gaps.total() / (total * len(self.names))
        how = tr("A row is a pattern, with its number of cases. A filled cell is a missing value.")
        if len(shown) < len(answer):
            more = tr("These are the {shown} commonest of {count:,} patterns.")
            how += " " + more.format(shown=len(shown), count=len(answer))
        self.tell(summary.format(complete=complete, total=total, share=share), how)
