"""A growth model's observed and fitted means over the waves."""

import pyqtgraph as pg
from PySide6.QtGui import QColor

from semstudio.errors.language import tr
from semstudio.report.residuals import Trajectory
from semstudio.ui import theme
from semstudio.ui.plots.plot import Plot


class TrajectoryPlot(Plot):
    def __init__(self) -> None:
        super().__init__(tr("Trajectories"))
        self._legend = self.item.addLegend(offset=(8, 2), colCount=2)

    def show_curves(self, curves: list[Trajectory]) -> None:
        colours, ticks = theme.colours, list[tuple[float, str]]()
        self.freshen()
        self.item.clear()
        self._legend.setLabelTextColor(colours.text)
        faint = QColor(colours.disabled)
        faint.setAlpha(90)
        for curve in curves:  # Several series stand one after the other.
            first = not ticks
            times = [len(ticks) + at for at in range(len(curve.waves))]
            ticks += zip(times, curve.waves, strict=True)
            for case in curve.cases:
                self.item.plot(times, case, pen=faint)
            names = [name if first else None for name in (tr("Fitted"), tr("Observed"))]
            self.item.plot(
                times, curve.fitted, pen=pg.mkPen(colours.accent, width=2), name=names[0]
            )
            self.item.plot(
                times,
                curve.observed,
                pen=None,
                symbol="o",
                symbolSize=8,
                symbolBrush=colours.text,
                symbolPen=None,
                name=names[1],
            )
        self.item.getAxis("bottom").setTicks([ticks])
        self.item.enableAutoRange()
