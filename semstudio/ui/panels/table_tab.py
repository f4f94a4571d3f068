"""A tab that shows one of several tables of the result, worked out in the background."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from semstudio.errors import SemError
from semstudio.errors.language import tr
from semstudio.report.matrices import Matrix
from semstudio.report.sheet import Sheet
from semstudio.ui.document import Document
from semstudio.ui.jobs import Latest
from semstudio.ui.live import LiveFit
from semstudio.ui.panels.tab import Tab
from semstudio.ui.widgets.basics import Segmented, column, label, row
from semstudio.ui.widgets.matrix_view import MatrixView
from semstudio.ui.widgets.sheet_view import SheetView

if TYPE_CHECKING:
    from semstudio.analysis.result import Result

Job = Callable[[], object]


def _attempt(job: Job) -> object:
    try:
        return job()
    except SemError as error:  # One table that cannot be had leaves the others standing.
        return error


def why_empty(result: Result | None) -> str:
    """What a tab says in place of a table, while there are no final estimates."""
    if result:
        return tr("The estimation did not converge. Checks gives the likely causes.")
    return tr("This appears once the model is fitted.")


class TableTab(Tab):
    def __init__(self, document: Document, live: LiveFit, name: str, *choices: str) -> None:
        super().__init__(document, live)
        self.choice, self.busy = 0, False
        self.chooser, self.about = Segmented(*choices), label(role="detail", wrap=True)
        self.chooser.setProperty("role", "tight")
        self.chooser.show_choice(0)
        self.chooser.chosen.connect(self.choose)
        self.table, self.matrix = SheetView(name), MatrixView(name)
        self.message = label(role="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.pages = QStackedWidget()
        for page in (self.message, self.table, self.matrix):
            self.pages.addWidget(page)
        self.bar = row(
            *[self.chooser] * bool(choices), self.about, margins=(15 - 3 * bool(choices), 6, 12, 0)
        )
        self.bar.setStretchFactor(self.about, 1)
        self.body = row(self.pages, spacing=0)
        self.setLayout(column(self.bar, self.body, spacing=2))
        self.table.picked.connect(document.select)
        self.matrix.picked.connect(document.select)
        self._worker = Latest(self)
        self._worker.answered.connect(self._answered)

    def add_controls(self, *controls: QWidget) -> None:
        for control in controls:
            self.bar.addWidget(control)

    def choose(self, choice: int) -> None:
        self.choice = choice
        self.chooser.show_choice(choice)
        self.update_if_shown()

    def subject(self) -> object:
        return super().subject(), self.choice

    def job(self, result: Result) -> Job:
        """Return what makes the chosen table. It runs in a thread, on frozen values."""
        raise NotImplementedError

    def empty(self) -> str:
        return tr("There is nothing to list for this model.")

    def possible_job(self) -> Job | None:
        """Return the job, if there is anything to work on."""
        result = self.live.result
        return self.job(result) if result and result.converged else None

    def fill(self) -> None:
        job = None if self.live.stale else self.possible_job()
        self._worker.cancel()
        self.table.grey()
        self.matrix.grey()
        self.busy = job is not None
        if job:
            self._worker.ask(partial(_attempt, job), patience=0.02)
        elif not self.live.stale:
            self.about.clear()
            self.say(why_empty(self.live.result))

    def say(self, text: str) -> None:
        self.message.setText(text)
        self.pages.setCurrentWidget(self.message)

    def _answered(self, answer: object) -> None:
        self.busy = False
        if isinstance(answer, SemError):
            self.say(answer.message)
        else:
            self.present(answer)
            self.follow_selection()

    def present(self, answer: object) -> None:
        if isinstance(answer, Sheet) and answer.rows:
            self.table.show_sheet(answer)
            self.pages.setCurrentWidget(self.table)
        elif isinstance(answer, Matrix) and answer.cells:
            self.matrix.show_matrix(answer)
            self.pages.setCurrentWidget(self.matrix)
        else:
            self.say(self.empty())
        if isinstance(answer, Sheet | Matrix):
            self.about.setText(answer.about)

    def follow_selection(self) -> None:
        self.matrix.mark(self.document.selection)
