"""Keeps the model fitted: every edit that changes what it says is assessed in the background."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from semstudio.analysis.checks.finding import Finding
from semstudio.errors.language import tr
from semstudio.project.project import Project
from semstudio.ui.document import Document
from semstudio.ui.jobs import Latest, wait_for

if TYPE_CHECKING:
    from semstudio.analysis.assessment import Assessment
    from semstudio.analysis.result import Result


def _assess(project: Project) -> Assessment:
    from semstudio.analysis.assessment import assess  # NumPy loads here, off the window's thread

    return assess(project.diagram, project.data, project.model.options)


class LiveFit(QObject):
    """`stale` is true from an edit until its assessment arrives."""

    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._question: object = None
        self.assessment: Assessment | None = None
        self.stale = False
        self._worker = Latest(self)
        self._worker.answered.connect(self._answered)
        self._worker.failed.connect(lambda: self._answered(None))
        document.changed.connect(self._ask)
        document.replaced.connect(self._forget)

    @property
    def result(self) -> Result | None:
        return self.assessment.result if self.assessment else None

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.assessment.findings if self.assessment else ()

    def warm_up(self) -> None:
        """Load the numerical libraries while the user looks at the start page."""
        self._ask()

    def current(self, parent: QWidget) -> Result | None:
        """Return the result of the model as it is now, waiting for it if need be."""
        if not self.stale:
            return self.result
        return wait_for(parent, tr("Fitting…"), partial(_assess, self._document.project)).result

    def _ask(self) -> None:
        project = self._document.project
        question = project.diagram.statement, project.data, project.model.options
        if question != self._question:
            self._question, self.stale = question, True
            self._worker.ask(partial(_assess, project))
            self.changed.emit()

    def _forget(self) -> None:
        """Another project's numbers do not belong on this one, not even greyed."""
        if self.stale:
            self.assessment = None
            self.changed.emit()

    def _answered(self, assessment: Assessment | None) -> None:
        self.assessment, self.stale = assessment, False
        self.changed.emit()
