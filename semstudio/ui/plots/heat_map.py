"""The lower triangle of a matrix in colour: red above zero, and blue below."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QColor, QResizeEvent

from semstudio.errors.language import tr
from semstudio.report.residuals import ResidualMap
from semstudio.ui import theme
from semstudio.ui.plots.plot import Plot
from semstudio.ui.widgets.basics import tip


class HeatMap(Plot):
    picked = Signal(str, str)

    def __init__(self) -> None:
        super().__init__(tr("Heat map"))
        self._map: ResidualMap | None = None
        self._image = pg.ImageItem(axisOrder="row-major")
        self._bar = pg.ColorBarItem(interactive=False, width=8)
        self.item.addItem(self._image)
        self.item.invertY()
        self._bar.setImageItem(self._image, insert_in=self.item)
        self.setFixedWidth(330)
        self.view.scene().sigMouseClicked.connect(lambda event: self._click(event.scenePos()))
        self.view.scene().sigMouseMoved.connect(self._hover)

    def show_map(self, shown: ResidualMap) -> None:
        self._map, colours = shown, theme.colours
        self.freshen()
        size = len(shown.values)
        self._image.setImage(
            np.where(np.tri(size, dtype=bool), shown.values, np.nan), autoLevels=False
        )
        self._bar.setColorMap(
            pg.ColorMap(
                [0, 0.5, 1], [QColor(c) for c in (colours.accent, colours.window, colours.trouble)]
            )
        )
        self._bar.setLevels((-shown.reach, shown.reach))
        self._bar.axis.setTextPen(colours.muted)
        self._bar.axis.setTicks(
            [[(value, f"{value:.2g}") for value in (-shown.reach, 0, shown.reach)]]
        )
        self.item.setRange(xRange=(0, size), yRange=(0, size), padding=0)
        self._name_axes()

    def _name_axes(self) -> None:
        """Name as many rows and columns as there is room for. The tooltip names the rest."""
        names = [name[:9] for name in self._map.matrix.columns] if self._map else []
        widest = 7 * max(map(len, names), default=1) + 4
        for side, room in (
            ("left", (self.height() - 30) / 12),
            ("bottom", (self.width() - 100) / widest),
        ):
            step = int(len(names) / max(room, 1)) + 1
            self.item.getAxis(side).setTicks(
                [[(at + 0.5, names[at]) for at in range(0, len(names), step)]]
            )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._name_axes()

    def _pair(self, position: QPointF) -> tuple[str, str] | None:
        point, names = (
            self.item.vb.mapSceneToView(position),
            self._map.matrix.columns if self._map else (),
        )
        inside = point.x() >= 0 and int(point.x()) <= point.y() < len(names)
        return (names[int(point.y())], names[int(point.x())]) if inside else None

    def _click(self, position: QPointF) -> None:
        if pair := self._pair(position):
            self.picked.emit(*pair)

    def _hover(self, position: QPointF) -> None:
        pair = self._pair(position)
        text = self._map.matrix.cells[pair].text if pair and self._map else ""
        self.view.setToolTip(tip(f"{pair[0]}, {pair[1]}: {text}") if pair else "")
