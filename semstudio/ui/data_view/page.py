"""The Data page. It only puts the parts together."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QScrollArea, QTabWidget, QWidget

from semstudio.errors.language import tr
from semstudio.ui.commands.data import ON_DATA, add_steps, cases_text, remove_step
from semstudio.ui.data_view.cases_tab import CasesTab
from semstudio.ui.data_view.column_panel import ColumnPanel
from semstudio.ui.data_view.columns_tab import ColumnsTab
from semstudio.ui.data_view.maps import CorrelationsTab, MissingTab
from semstudio.ui.data_view.normality import NormalityTab, OutliersTab
from semstudio.ui.data_view.state import PageState
from semstudio.ui.data_view.steps_panel import StepsPanel
from semstudio.ui.widgets.basics import STRETCH, column, frame, holding, label, row
from semstudio.ui.widgets.toast import Toast
from semstudio.ui.workspace import splitter

if TYPE_CHECKING:
    from semstudio.ui.window import Window


class DataPage(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window, document = window, window.document
        state = self.state = PageState(document, self)
        add, menu = partial(add_steps, window), partial(window.bars.menu_of, ON_DATA)
        self.columns, self.cases = ColumnsTab(state, menu), CasesTab(state, add, menu)
        self.correlations, self.missing = CorrelationsTab(state), MissingTab(state)
        self.normality, self.outliers = NormalityTab(state), OutliersTab(state, add)
        self.panel = ColumnPanel(state, add, window.run)
        self.steps = StepsPanel(state, partial(remove_step, window))
        self.tabs, self.count = QTabWidget(), label(role="detail")
        for tab, title in (
            (self.columns, tr("Columns")),
            (self.cases, tr("Cases")),
            (self.correlations, tr("Correlations")),
            (self.missing, tr("Missing values")),
            (self.normality, tr("Normality")),
            (self.outliers, tr("Outliers")),
        ):
            self.tabs.addTab(tab, title)
        self.tabs.setCornerWidget(holding(row(self.count, margins=(0, 0, 16, 8))))
        paper = frame("paper")
        paper.setLayout(column(self.tabs))
        side = QScrollArea(widgetResizable=True)
        side.setWidget(holding(column(self.panel, frame("rule"), self.steps, STRETCH, spacing=0)))
        side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        side.setMinimumWidth(290)
        self.setLayout(column(splitter(Qt.Orientation.Horizontal, (paper, 900, 1), (side, 290, 0))))
        self.toast = Toast(paper, document.undo)
        document.said.connect(self._tell)
        document.changed.connect(self._update)

    @property
    def busy(self) -> bool:
        return self.state.busy or getattr(self.tabs.currentWidget(), "busy", False)

    def _update(self) -> None:
        if not self.isVisible():
            return
        self.toast.hide()  # Its Undo would no longer undo what it tells of.
        self.state.update()
        if data := self.state.data:
            size = tr("{cases} · {count:,} columns")
            self.count.setText(size.format(cases=cases_text(data), count=len(data.names)))
            title = tr("Matrix") if data.is_matrix else tr("Cases")
            self.tabs.setTabText(self.tabs.indexOf(self.cases), title)
            for tab in (self.missing, self.normality, self.outliers):
                self.tabs.setTabVisible(self.tabs.indexOf(tab), not data.is_matrix)

    def _tell(self, text: str, undoable: bool) -> None:
        if self.isVisible():
            self.toast.tell(text, undoable)

    def showEvent(self, event: QShowEvent) -> None:
        self._update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.toast.place()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._window.show_data(False)
        else:
            super().keyPressEvent(event)
