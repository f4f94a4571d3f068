"""The table of estimates, linked both ways with the selection."""

from semstudio.errors.language import tr
from semstudio.report.estimates import estimates_sheet
from semstudio.report.sheet import Sheet
from semstudio.ui.document import Document
from semstudio.ui.live import LiveFit
from semstudio.ui.panels.tab import Tab
from semstudio.ui.widgets.basics import column
from semstudio.ui.widgets.sheet_view import SheetView


class EstimatesTab(Tab):
    def __init__(self, document: Document, live: LiveFit) -> None:
        super().__init__(document, live)
        self.table = SheetView(tr("Estimates"))
        self.table.picked.connect(document.select)
        self.setLayout(column(self.table))

    def fill(self) -> None:
        result = self.live.result
        if self.live.stale and result:
            self.table.grey()
        else:
            self.table.show_sheet(
                estimates_sheet(result) if result and result.converged else Sheet("")
            )

    def follow_selection(self) -> None:
        self.table.mark(self.document.selection)
