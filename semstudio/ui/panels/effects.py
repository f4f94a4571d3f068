"""Direct, indirect and total effects. Selecting one lights its route."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from semstudio.errors.language import tr
from semstudio.report.effects import effects_sheet, routes_sheet
from semstudio.ui.document import Document
from semstudio.ui.live import LiveFit
from semstudio.ui.panels.table_tab import Job, TableTab

if TYPE_CHECKING:
    from semstudio.analysis.result import Result


class EffectsTab(TableTab):
    def __init__(self, document: Document, live: LiveFit) -> None:
        super().__init__(
            document, live, tr("Effects"), tr("Direct, indirect, total"), tr("Specific indirect")
        )

    def job(self, result: Result) -> Job:
        about = tr("Delta-method (Sobel) tests, which take a product of paths to be normal.")
        if self.choice and result.solution.ram.depth is None:
            about = tr("Routes round a loop are left out, so these do not add up to the total.")
        make = (effects_sheet, routes_sheet)[self.choice]
        return lambda: replace(make(result), about=about)

    def empty(self) -> str:
        return tr("No route passes through a mediator.")
