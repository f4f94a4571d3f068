"""A plot in the interface's colours, which does not zoom or pan."""

import pyqtgraph as pg
import PySide6.QtWidgets  # noqa: F401 - tells pyqtgraph which Qt to use
from PySide6.QtCore import QEvent
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QWidget

from semstudio.ui import theme
from semstudio.ui.widgets.basics import column


class Plot(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.view = pg.PlotWidget(enableMenu=False)
        self.view.setAntialiasing(True)
        self.item = self.view.getPlotItem()
        self.item.setMouseEnabled(False, False)
        self.item.hideButtons()
        self.setAccessibleName(name)
        self.setLayout(column(self.view, margins=(8, 2, 8, 2)))

    def freshen(self) -> None:
        self.setEnabled(True)
        self.view.setBackground(theme.colours.paper)
        font = QFont(self.font())
        font.setPixelSize(11)
        for side in ("left", "bottom"):
            axis = self.item.getAxis(side)
            axis.setPen(theme.colours.line)
            axis.setTextPen(theme.colours.muted)
            axis.setStyle(tickFont=font, tickLength=0)

    def changeEvent(self, event: QEvent) -> None:
        """A disabled plot belongs to an older model, and fades."""
        if event.type() == QEvent.Type.EnabledChange:
            self.item.setOpacity(1.0 if self.isEnabled() else 0.3)
