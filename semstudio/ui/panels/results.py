"""The tabs under the fit strip."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from semstudio.errors.language import tr
from semstudio.report.estimates import estimates_sheet
from semstudio.report.sheet import Sheet
from semstudio.ui.document import Document
from semstudio.ui.live import LiveFit
from semstudio.ui.panels.fit_strip import FitStrip
from semstudio.ui.widgets.basics import column
from semstudio.ui.widgets.sheet_view import SheetView


class EstimatesTab(SheetView):
    """Linked both ways with the selection."""

    def __init__(self, document: Document, live: LiveFit) -> None:
        super().__init__(tr("Estimates"))
        self._document, self._live = document, live
        self.picked.connect(document.select)
        document.selection_changed.connect(self._follow)
        document.changed.connect(self._follow)
        live.changed.connect(self._refresh)

    def _follow(self) -> None:
        self.mark(self._document.selection)

    def _refresh(self) -> None:
        result = self._live.result
        if self._live.stale and result:
            self.grey()
        else:
            self.show_sheet(estimates_sheet(result) if result and result.converged else Sheet(""))


class ResultsPanel(QWidget):
    def __init__(self, document: Document, live: LiveFit) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.strip, self.tabs = FitStrip(live), QTabWidget()
        self.estimates = EstimatesTab(document, live)
        self.tabs.addTab(self.estimates, tr("Estimates"))
        self.setLayout(column(self.strip, self.tabs, spacing=0))
