"""Residuals as a heat map and a table, and a growth model's trajectories."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from semstudio.errors.language import tr
from semstudio.report.estimates import variable_ids
from semstudio.report.residuals import (
    ResidualMap,
    Trajectory,
    residual_kinds,
    residual_map,
    trajectories,
)
from semstudio.ui.document import Document
from semstudio.ui.live import LiveFit
from semstudio.ui.panels.table_tab import Job, TableTab

if TYPE_CHECKING:
    from semstudio.analysis.result import Result
    from semstudio.ui.plots.heat_map import HeatMap
    from semstudio.ui.plots.trajectories import TrajectoryPlot


class ResidualsTab(TableTab):
    def __init__(self, document: Document, live: LiveFit) -> None:
        self._kinds = list(residual_kinds())
        titles = [title for title, _ in residual_kinds().values()]
        super().__init__(document, live, tr("Residuals"), *titles, tr("Trajectories"))
        self.heat_map: HeatMap | None = None
        self.curves: TrajectoryPlot | None = None

    def fill(self) -> None:
        growth = bool(self.live.result and self.live.result.growth_series)
        self.chooser.buttons[-1].setVisible(growth)
        if self.choice == len(self._kinds) and not growth:
            self.choose(0)
            return
        for plot in filter(None, (self.heat_map, self.curves)):
            plot.setEnabled(False)
        super().fill()

    def job(self, result: Result) -> Job:
        if self.choice == len(self._kinds):
            return partial(trajectories, result)
        return partial(residual_map, result, self._kinds[self.choice])

    def say(self, text: str) -> None:
        super().say(text)
        if self.heat_map:
            self.heat_map.hide()

    def present(self, answer: object) -> None:
        from semstudio.ui.plots.heat_map import HeatMap  # pyqtgraph loads on first use.
        from semstudio.ui.plots.trajectories import TrajectoryPlot

        if not (self.heat_map and self.curves):
            self.heat_map, self.curves = HeatMap(), TrajectoryPlot()
            # The colour bar's top label is centred on the plot's edge.
            self.heat_map.item.setContentsMargins(0, 9, 0, 0)
            self.heat_map.picked.connect(self._pick)
            self.body.insertWidget(0, self.heat_map)
            self.pages.addWidget(self.curves)
        self.heat_map.setVisible(isinstance(answer, ResidualMap))
        if isinstance(answer, ResidualMap):
            super().present(answer.matrix)
            self.heat_map.show_map(answer)
        elif isinstance(answer, list):
            self.curves.show_curves([curve for curve in answer if isinstance(curve, Trajectory)])
            self.pages.setCurrentWidget(self.curves)
            self.about.setText(tr("Observed and fitted means, over some cases' own courses"))

    def _pick(self, one: str, other: str) -> None:
        if result := self.live.result:
            ids = variable_ids(result.table)
            self.document.select({ids[one], ids[other]})
