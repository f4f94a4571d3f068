"""Reliability, and convergent and discriminant validity."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from semstudio.errors.language import tr
from semstudio.report.reliability import (
    fornell_larcker,
    htmt,
    irt_sheet,
    reliability_sheet,
    vif_sheet,
)
from semstudio.ui.document import Document
from semstudio.ui.live import LiveFit
from semstudio.ui.panels.table_tab import Job, TableTab

if TYPE_CHECKING:
    from semstudio.analysis.result import Result


class ReliabilityTab(TableTab):
    def __init__(self, document: Document, live: LiveFit) -> None:
        choices = tr("Reliability"), tr("Fornell-Larcker"), "HTMT", "HTMT2", "VIF", "IRT"
        super().__init__(document, live, tr("Reliability"), *choices)

    def job(self, result: Result) -> Job:
        jobs: list[Job] = [
            partial(reliability_sheet, result),
            partial(fornell_larcker, result),
            partial(htmt, result, geometric=False),
            partial(htmt, result, geometric=True),
            partial(vif_sheet, result),
            partial(irt_sheet, result),
        ]
        return jobs[self.choice]

    def empty(self) -> str:
        if self.choice == 5:
            return tr("This needs ordinal items that load on one factor.")
        if self.choice == 4:
            return tr("No outcome has several predictors.")
        return tr("This needs more factors with two indicators or more.")
