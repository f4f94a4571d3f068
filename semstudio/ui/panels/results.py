"""The fit strip, and the tabs under it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QTabWidget, QWidget

from semstudio.errors.language import tr
from semstudio.ui.document import Document
from semstudio.ui.hints import Hints
from semstudio.ui.live import LiveFit
from semstudio.ui.panels.comparison import ComparisonTab
from semstudio.ui.panels.constraints import ConstraintsTab
from semstudio.ui.panels.effects import EffectsTab
from semstudio.ui.panels.estimates import EstimatesTab
from semstudio.ui.panels.fit import FitTab
from semstudio.ui.panels.fit_strip import FitStrip
from semstudio.ui.panels.matrices import MatricesTab
from semstudio.ui.panels.reliability import ReliabilityTab
from semstudio.ui.panels.residuals import ResidualsTab
from semstudio.ui.panels.suggestions import SuggestionsTab
from semstudio.ui.panels.syntax import SyntaxTab
from semstudio.ui.widgets.basics import column, holding, row
from semstudio.ui.widgets.sheet_view import SheetView


def tab_titles() -> dict[str, str]:
    return {
        "estimates": tr("Estimates"),
        "fit": tr("Fit"),
        "residuals": tr("Residuals"),
        "suggestions": tr("Suggestions"),
        "effects": tr("Effects"),
        "reliability": tr("Reliability"),
        "comparison": tr("Compare"),
        "constraints": tr("Constraints"),
        "syntax": tr("Syntax"),
        "matrices": tr("Matrices"),
    }


class ResultsPanel(QWidget):
    def __init__(
        self, document: Document, live: LiveFit, hints: Hints, run: Callable[[str], None]
    ) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._document = document
        self.strip, self.tabs = FitStrip(live, lambda: run("estimation")), QTabWidget()
        self.estimates = EstimatesTab(document, live)
        self.fit = FitTab(document, live)
        self.residuals = ResidualsTab(document, live)
        self.suggestions = SuggestionsTab(document, live, hints)
        self.effects = EffectsTab(document, live)
        self.reliability = ReliabilityTab(document, live)
        self.comparison = ComparisonTab(document, live, hints, run)
        self.constraints = ConstraintsTab(document, live)
        self.syntax = SyntaxTab(document, live)
        self.matrices = MatricesTab(document, live)
        for name, title in tab_titles().items():
            self.tabs.addTab(getattr(self, name), title)
        self.filter = QLineEdit(placeholderText=tr("Filter"), clearButtonEnabled=True)
        self.filter.setAccessibleName(tr("Filter rows"))
        self.filter.setFixedSize(96, 25)
        self.tabs.setCornerWidget(holding(row(self.filter, margins=(0, 0, 12, 3))))
        self.setLayout(column(self.strip, self.tabs, spacing=0))
        self._filtered: SheetView | None = self.estimates.table
        self.filter.textChanged.connect(self._filter)
        self.tabs.currentChanged.connect(self._switched)
        document.changed.connect(self._show_what_applies)
        self._show_what_applies()

    def open_tab(self, name: str) -> None:
        tab = getattr(self, name)
        self.tabs.setTabVisible(self.tabs.indexOf(tab), True)
        self.tabs.setCurrentWidget(tab)
        tab.setFocus()

    def finish_typing(self) -> None:
        self.syntax.text.finish()
        self.constraints.text.finish()

    def _show_what_applies(self) -> None:
        diagram = self._document.diagram
        has_paths = any(path.kind == "regression" for path in diagram.paths)
        for tab, applies in (
            (self.effects, has_paths),
            (self.reliability, has_paths or diagram.loadings),
            (
                self.constraints,
                diagram.constraints or any(link.parameter.label for link in diagram.links),
            ),
        ):
            at, shown = self.tabs.indexOf(tab), bool(applies) or self.tabs.currentWidget() is tab
            if self.tabs.isTabVisible(at) != shown:
                self.tabs.setTabVisible(at, shown)

    def _switched(self) -> None:
        self.filter.clear()
        self._filtered = getattr(self.tabs.currentWidget(), "table", None)
        self.filter.setVisible(
            self._filtered is not None and self.tabs.currentWidget() is not self.residuals
        )

    def _filter(self, text: str) -> None:
        if self._filtered:
            self._filtered.rows.filter(text)
