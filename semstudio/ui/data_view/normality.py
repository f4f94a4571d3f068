"""The tabs for Mardia's tests and for the cases farthest from the centre."""

import math
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from semstudio.data.draft import cases_of
from semstudio.data.screening import Normality, normality
from semstudio.data.steps import Exclude, Step
from semstudio.errors.language import tr
from semstudio.report import numbers
from semstudio.report.sheet import Column, Sheet
from semstudio.ui.data_view.cases_table import cell_text
from semstudio.ui.data_view.columns_tab import in_own_units
from semstudio.ui.data_view.screening_tab import ScreeningTab
from semstudio.ui.data_view.state import PageState
from semstudio.ui.widgets.basics import button
from semstudio.ui.widgets.sheet_view import SheetView

LEVEL, LISTED, MOST_LISTED = 0.001, 100, 5000


def _basis(found: Normality) -> str:
    text = tr("From the {n:,} cases that are complete in {p} columns.")
    return text.format(n=found.n, p=len(found.shapes))


class NormalityTab(ScreeningTab):
    def __init__(self, state: PageState) -> None:
        self.table = SheetView(tr("Normality"))
        super().__init__(state, normality, self.table)

    def fill(self, answer: Normality) -> None:
        ratio = tr("The value over its standard error, which Amos calls c.r.")
        columns = (
            Column(tr("Column")),
            Column(tr("Lowest"), in_own_units),
            Column(tr("Highest"), in_own_units),
            Column(tr("Skew"), numbers.fixed),
            Column(tr("z of skew"), numbers.fixed, ratio),
            Column(tr("Kurtosis"), numbers.fixed),
            Column(tr("z of kurtosis"), numbers.fixed, ratio),
        )
        rows = [
            (name, s.low, s.high, s.skew, s.skew_z, s.kurtosis, s.kurtosis_z)
            for name, s in answer.shapes.items()
        ]
        summary = tr("Mardia's multivariate kurtosis is {value}, z = {z}, {p}").format(
            value=numbers.fixed(answer.kurtosis),
            z=numbers.fixed(answer.kurtosis_z),
            p=numbers.p_is(answer.kurtosis_p),
        )
        skewness = tr("Mardia's skewness is {value}, χ²({df:,}) = {chisq}, {p}.").format(
            value=numbers.fixed(answer.skewness),
            df=answer.skewness_df,
            chisq=numbers.fixed(answer.skewness_chisq, 2),
            p=numbers.p_is(answer.skewness_p),
        )
        if math.isnan(answer.skewness):
            skewness = tr("Mardia's skewness would take too long for so many columns and cases.")
        about = f"{skewness} {_basis(answer)}"
        self.table.show_sheet(Sheet(tr("Normality"), columns, rows, note=f"{summary}. {about}"))
        if answer.kurtosis_p < 0.05:
            about += " " + tr(
                "Such kurtosis can distort ML's χ² and standard errors. Consider MLR."
            )
        self.tell(summary, about)


class OutliersTab(ScreeningTab):
    def __init__(self, state: PageState, add: Callable[[Step], object]) -> None:
        self.table, self._add = SheetView(tr("Outliers")), add
        self.exclude_selected = button(tr("Exclude selected"), self._exclude_selected)
        self.exclude_flagged = button(tr("Exclude all with p1 < .001"), self._exclude_flagged)
        super().__init__(state, normality, self.table, self.exclude_selected, self.exclude_flagged)
        self.table.selectionModel().selectionChanged.connect(self._enable)
        self.table.rows.modelReset.connect(self._enable)

    def fill(self, answer: Normality) -> None:
        distances = answer.distances
        flagged = int((distances.p1 < LEVEL).sum())
        listed = distances.iloc[: min(max(flagged, LISTED), MOST_LISTED)]
        columns = (
            Column(tr("Case"), str, tr("Its place among the cases of the file")),
            Column(tr("Mahalanobis D²"), numbers.fixed),
            Column("p1", numbers.p_value, tr("The chance that a given case lies so far out")),
            Column("p2", numbers.p_value, tr("The chance that this many cases lie so far out")),
            Column(tr("Its most unusual values")),
        )
        unusual = self._unusual(answer, listed.index)
        rows = [
            (case + 1, *values, text)
            for (case, *values), text in zip(listed.itertuples(name=None), unusual, strict=True)
        ]
        self.table.show_sheet(Sheet(tr("Outliers"), columns, rows, note=_basis(answer)))
        self.exclude_flagged.setEnabled(flagged > 0)
        summary = (
            tr("No case has p1 below .001"),
            tr("1 case has p1 below .001"),
            tr("{count:,} cases have p1 below .001"),
        )[min(flagged, 2)]
        about = tr(
            "These are the {count:,} farthest from the centre. Look at a case's answers before "
            "you exclude it, and report what you excluded."
        )
        self.tell(
            summary.format(count=flagged), f"{_basis(answer)} {about.format(count=len(rows))}"
        )

    def _unusual(self, answer: Normality, cases: pd.Index) -> list[str]:
        """Name each case's two values that lie most SDs from their column's mean."""
        assert self.state.data is not None
        names, shapes = list(answer.shapes), answer.shapes.values()
        values = cases_of(self.state.data).loc[cases][names].to_numpy(float)
        z = (values - [shape.mean for shape in shapes]) / [shape.sd for shape in shapes]
        return [
            ",  ".join(f"{names[at]} = {cell_text(float(row[at]))}" for at in places)
            for row, places in zip(values, np.argsort(-abs(z), axis=1)[:, :2], strict=True)
        ]

    def _enable(self) -> None:
        self.exclude_selected.setEnabled(bool(self.answer and self.table.selected_rows()))

    def _exclude_selected(self) -> None:
        rows = self.table.rows.sheet.rows
        self._exclude((rows[at][0] - 1 for at in self.table.selected_rows()), tr("outliers"))

    def _exclude_flagged(self) -> None:
        distances = self.answer.distances
        self._exclude(distances.index[distances.p1 < LEVEL], tr("Mahalanobis p1 < .001"))

    def _exclude(self, cases: Iterable[int], reason: str) -> None:
        self._add(Exclude(tuple(sorted(map(int, cases))), reason))
