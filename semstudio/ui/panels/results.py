"""The fit strip, and the tabs under it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from semstudio.errors.language import tr
from semstudio.ui.document import Document
from semstudio.ui.live import LiveFit
from semstudio.ui.panels.estimates import EstimatesTab
from semstudio.ui.panels.fit_strip import FitStrip
from semstudio.ui.panels.matrices import MatricesTab
from semstudio.ui.panels.syntax import SyntaxTab
from semstudio.ui.widgets.basics import column


def tab_titles() -> dict[str, str]:
    return {"estimates": tr("Estimates"), "syntax": tr("Syntax"), "matrices": tr("Matrices")}


class ResultsPanel(QWidget):
    def __init__(self, document: Document, live: LiveFit) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.strip, self.tabs = FitStrip(live), QTabWidget()
        self.estimates = EstimatesTab(document, live)
        self.syntax = SyntaxTab(document, live)
        self.matrices = MatricesTab(document, live)
        for name, title in tab_titles().items():
            self.tabs.addTab(getattr(self, name), title)
        self.setLayout(column(self.strip, self.tabs, spacing=0))

    def open_tab(self, name: str) -> None:
        self.tabs.setCurrentWidget(getattr(self, name))
        getattr(self, name).setFocus()
