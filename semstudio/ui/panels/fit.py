"""All measures of fit, with the choice of convention and of baseline."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QComboBox

from semstudio.errors.language import tr
from semstudio.report.fit import exact_fit, fit_sheet
from semstudio.report.method import PROGRAMS
from semstudio.ui.document import Document
from semstudio.ui.live import LiveFit
from semstudio.ui.panels.table_tab import Job, TableTab
from semstudio.ui.widgets.basics import label

if TYPE_CHECKING:
    from semstudio.analysis.result import Result


class FitTab(TableTab):
    def __init__(self, document: Document, live: LiveFit) -> None:
        super().__init__(document, live, tr("Fit"))
        self.everything, self.convention, self.baseline = (
            QCheckBox(tr("All measures")),
            QComboBox(),
            QComboBox(),
        )
        self.convention.addItems(list(PROGRAMS.values()))
        self.convention.setAccessibleName(tr("Convention"))
        self.convention.setToolTip(tr("Whose numbers to reproduce, for all the project's models"))
        self.baseline.setAccessibleName(tr("Baseline"))
        self.baseline.setToolTip(tr("The model that CFI, TLI and their kin compare with"))
        self.baseline.setFixedWidth(140)
        self.add_controls(
            self.everything,
            label(tr("Baseline"), "muted"),
            self.baseline,
            label(tr("As in"), "muted"),
            self.convention,
        )
        self.everything.toggled.connect(self.update_if_shown)
        self.convention.activated.connect(self._choose_convention)
        self.baseline.activated.connect(self._choose_baseline)

    def subject(self) -> object:
        project = self.document.project
        names = [model.name for model in project.models]
        return (
            super().subject(),
            self.everything.isChecked(),
            names,
            project.model.baseline,
            project.model.options,
        )

    def fill(self) -> None:
        project, result = self.document.project, self.live.result
        self.convention.setCurrentIndex(list(PROGRAMS).index(project.model.options.convention))
        self._baselines = [(tr("Independence"), "independence", "")]
        if project.model.options.baseline == "intercept_only" or (result and result.growth_series):
            self._baselines.append((tr("Intercept-only"), "intercept_only", ""))
        self._baselines += [
            (m.name, "independence", m.name) for m in project.models if m is not project.model
        ]
        chosen = project.model.options.baseline, project.model.baseline
        self.baseline.clear()
        self.baseline.addItems([entry[0] for entry in self._baselines])
        self.baseline.setCurrentIndex(
            next((at for at, e in enumerate(self._baselines) if e[1:] == chosen), 0)
        )
        super().fill()

    def job(self, result: Result) -> Job:
        everything = self.everything.isChecked()
        return lambda: replace(fit_sheet(result, everything), about=exact_fit(result))

    def _choose_convention(self, at: int) -> None:
        self.document.commit(
            tr("Change convention"), self.document.project.with_convention(list(PROGRAMS)[at])
        )

    def _choose_baseline(self, at: int) -> None:
        project, (_, kind, name) = self.document.project, self._baselines[at]
        options = project.model.options.updated({"baseline": kind})
        self.document.commit(
            tr("Change baseline"), project.with_model(options=options, baseline=name)
        )
