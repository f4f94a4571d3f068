"""The table of estimates, linked both ways with the selection."""

from PySide6.QtCore import Qt

from semstudio.errors.language import tr
from semstudio.report.estimates import estimates_sheet
from semstudio.report.sheet import Sheet
from semstudio.ui.document import Document
from semstudio.ui.live import LiveFit
from semstudio.ui.panels.tab import Tab
from semstudio.ui.panels.table_tab import why_empty
from semstudio.ui.widgets.basics import column, label
from semstudio.ui.widgets.sheet_view import SheetView


class EstimatesTab(Tab):
    def __init__(self, document: Document, live: LiveFit) -> None:
        super().__init__(document, live)
        self.table = SheetView(tr("Estimates"))
        self.table.picked.connect(document.select)
        self.message = label(role="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.hide()
        self.setLayout(column(self.table, self.message))

    def fill(self) -> None:
        result = self.live.result
        if self.live.stale and result:
            self.table.grey()
            return
        final = result if result and result.converged else None
        self.table.setVisible(final is not None)
        self.table.show_sheet(estimates_sheet(final) if final else Sheet(""))
        self.message.setText("" if self.live.stale else why_empty(result))
        self.message.setVisible(final is None)

    def follow_selection(self) -> None:
        self.table.mark(self.document.selection)
