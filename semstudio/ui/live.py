"""Keeps the models fitted: every edit that changes what one says is assessed in the background."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from semstudio.analysis.checks.finding import Finding
from semstudio.errors.language import tr
from semstudio.project.project import Model, Project
from semstudio.ui.document import Document
from semstudio.ui.jobs import Latest, wait_for

if TYPE_CHECKING:
    from semstudio.analysis.assessment import Assessment
    from semstudio.analysis.result import Result


def _assess(model: Model, project: Project) -> Assessment:
    from semstudio.analysis.assessment import assess  # NumPy loads here, off the window's thread

    return assess(model.diagram, project.data, model.options, project.baseline_of(model))


class LiveFit(QObject):
    """Assesses the active model first, and then the project's others.

    Attributes:
        assessment: the active model's. While `stale`, it is that of the model before the edit.
    """

    patience = 0.025
    """Seconds to wait for a refit before greying. Most come sooner, which saves a flicker."""

    changed = Signal()
    others_changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._answers: dict[object, Assessment | None] = {}
        self._asked: object = None
        self.assessment: Assessment | None = None
        self.stale = False
        self._worker = Latest(self)
        self._worker.answered.connect(self._answered)
        self._worker.failed.connect(lambda: self._answered(None))
        document.changed.connect(self.update)
        document.replaced.connect(self._forget)

    @property
    def result(self) -> Result | None:
        return self.assessment.result if self.assessment else None

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.assessment.findings if self.assessment else ()

    @property
    def busy(self) -> bool:
        return self._asked is not None

    def result_of(self, model: Model) -> Result | None:
        """Return a model's result as it is now, or None while there is none."""
        assessment = self._answers.get(self._question(model))
        return assessment.result if assessment else None

    def current(self, parent: QWidget) -> Result | None:
        """Return the active model's result as it is now, waiting for it if need be."""
        project = self._document.project
        if not self.stale:
            return self.result
        return wait_for(parent, tr("Fitting…"), partial(_assess, project.model, project)).result

    def _question(self, model: Model) -> object:
        project = self._document.project
        baseline = (found[0], found[1].statement) if (found := project.baseline_of(model)) else None
        return model.diagram.statement, project.data, model.options, baseline

    def update(self) -> None:
        project = self._document.project
        wanted = {self._question(model): model for model in (project.model, *project.models)}
        self._answers = {q: self._answers[q] for q in wanted if q in self._answers}
        unanswered = next((question for question in wanted if question not in self._answers), None)
        active = next(iter(wanted))
        if unanswered != self._asked:
            self._asked = unanswered
            self._worker.cancel()
            if unanswered is not None:
                patience = self.patience * (unanswered == active)
                self._worker.ask(partial(_assess, wanted[unanswered], project), patience)
        assessment, stale = self._answers.get(active, self.assessment), active not in self._answers
        if assessment is not self.assessment or stale != self.stale:
            self.assessment, self.stale = assessment, stale
            self.changed.emit()

    def _forget(self) -> None:
        """Another model's numbers do not belong on this one, not even greyed."""
        if self.stale:
            self.assessment = None
            self.changed.emit()

    def _answered(self, assessment: Assessment | None) -> None:
        self._answers[self._asked] = assessment
        self.update()
        self.others_changed.emit()
