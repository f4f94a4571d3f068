"""The project's models side by side, and the models that are equivalent to this one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QHideEvent

from semstudio.diagram.drawing import Diagram
from semstudio.diagram.layout.bends import steer
from semstudio.errors.language import tr
from semstudio.project.project import Project
from semstudio.report.baseline import chosen_baseline
from semstudio.report.sheet import Column, Sheet
from semstudio.ui.document import Document
from semstudio.ui.hints import Hints
from semstudio.ui.live import LiveFit
from semstudio.ui.panels.table_tab import Job, TableTab
from semstudio.ui.widgets.basics import button

if TYPE_CHECKING:
    from semstudio.analysis.result import Result


def _comparison(project: Project, results: dict[str, Result | None]) -> Sheet:
    from semstudio.report.comparison import comparison_sheet  # pandas loads after the window shows.

    sheet = comparison_sheet(results, project.model.name, project.second_sample)
    about = sheet.about or tr("Select a row to see on the diagram what differs.")
    active = results[project.model.name]
    if not (active and active.converged):
        about = tr("The model on the canvas has no fit, so none is tested against it.")
    elif any(result and chosen_baseline(result) for result in results.values()):
        about += " " + tr("Here, CFI and TLI all use the independence model.")
    if len(results) == 1:
        about = tr("Duplicate the model with + and change the copy, to compare the two.")
    if any(result and result.inadmissible for result in results.values()):
        about += " " + tr("†\N{NO-BREAK SPACE}Inadmissible, so tests with it are doubtful.")
    return replace(sheet, about=about)


def _equivalents(diagram: Diagram, result: Result) -> Sheet:
    from semstudio.analysis.equivalents import equivalent_models

    found = equivalent_models(diagram, result)
    about = tr(
        "Each fits any data exactly as this model does. Only theory or design can rule it out."
    )
    rows = [(model.description,) for model in found]
    return Sheet(
        tr("Equivalent models"), (Column(tr("Change")),), rows, subjects=found, about=about
    )


class ComparisonTab(TableTab):
    def __init__(
        self, document: Document, live: LiveFit, hints: Hints, run: Callable[[str], None]
    ) -> None:
        super().__init__(document, live, tr("Compare"), tr("Models"), tr("Equivalent models"))
        self._hints = hints
        self.validate = button(tr("Cross-validate…"), lambda: run("second_sample"))
        self.open = button(tr("Open as a copy"), self._open)
        self.add_controls(self.validate, self.open)
        self.table.activated.connect(self._open)
        self.table.selectionModel().selectionChanged.connect(self.follow_selection)
        live.others_changed.connect(self.update_if_shown)

    def _results(self) -> dict[str, Result | None]:
        return {model.name: self.live.result_of(model) for model in self.document.project.models}

    def subject(self) -> object:
        project = self.document.project
        looks = project.diagram if self.choice else None
        return (
            super().subject(),
            list(self._results().items()),
            project.active,
            project.second_sample,
            looks,
        )

    def fill(self) -> None:
        self.validate.setVisible(self.choice == 0)
        self.open.setVisible(self.choice == 1)
        super().fill()

    def job(self, result: Result) -> Job:
        return partial(_equivalents, self.document.diagram, result)

    def possible_job(self) -> Job | None:
        if self.choice:
            return super().possible_job()
        results = self._results()  # The others are worth seeing even where this one has no fit.
        if any(result and result.converged for result in results.values()):
            return partial(_comparison, self.document.project, results)
        return None

    def empty(self) -> str:
        return tr("No reversal or replacement of one structural arrow gives an equivalent model.")

    def _chosen(self) -> object:
        shown = self.pages.currentWidget() is self.table and not self.table.rows.stale
        rows = self.table.selected_rows() if shown else []
        return self.table.rows.sheet.subjects[rows[0]] if rows else None

    def follow_selection(self) -> None:
        chosen, project = self._chosen(), self.document.project
        self.open.setEnabled(chosen is not None)
        if isinstance(chosen, int):
            self._hints.compare_with(
                None if chosen == project.active else project.models[chosen].diagram
            )
        else:
            self._hints.compare_with(getattr(chosen, "diagram", None))

    def _open(self) -> None:
        chosen, document = self._chosen(), self.document
        if isinstance(chosen, int):
            document.show_model(chosen)
        elif isinstance(chosen, tuple):
            name, changed, diagram = chosen
            document.commit(
                tr("Open equivalent model"),
                document.project.adding(name, steer(diagram, changed)),
                [changed],
            )

    def hideEvent(self, event: QHideEvent) -> None:
        self._hints.compare_with(None)
