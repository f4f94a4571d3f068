"""The canvas, and the panels round it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QSplitter, QWidget

from semstudio.ui.canvas.canvas import Canvas
from semstudio.ui.hints import Hints
from semstudio.ui.panels.checks import ChecksPanel
from semstudio.ui.panels.inspector import Inspector
from semstudio.ui.panels.models import ModelsPanel
from semstudio.ui.panels.results import ResultsPanel
from semstudio.ui.panels.variables import VariablesPanel
from semstudio.ui.widgets.basics import STRETCH, column, frame, holding

if TYPE_CHECKING:
    from semstudio.ui.window import Window


class Workspace(QWidget):
    def __init__(self, window: Window) -> None:
        super().__init__()
        document, live = window.document, window.live
        hints = Hints(document, live)
        self.canvas = Canvas(document, live, hints)
        self.variables = VariablesPanel(self.canvas, window.files.choose_data)
        self.models = ModelsPanel(document, live, window.run)
        self.results = ResultsPanel(document, live, hints, window.run)
        self.inspector = Inspector(document, live)
        self.checks = ChecksPanel(document, live, window.run)
        self.canvas.caption_opened.connect(self.inspector.edit_caption)

        right = QScrollArea(widgetResizable=True)
        right.setWidget(
            holding(column(self.inspector, frame("rule"), self.checks, STRETCH, spacing=0))
        )
        right.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        right.setMinimumWidth(260)
        down, across = Qt.Orientation.Vertical, Qt.Orientation.Horizontal
        left = splitter(down, (self.variables, 560, 1), (self.models, 200, 0))
        middle = splitter(down, (self.canvas, 550, 2), (self.results, 275, 1))
        middle.setProperty("role", "quiet")
        self.setLayout(column(splitter(across, (left, 232, 0), (middle, 600, 1), (right, 290, 0))))


def splitter(orientation: Qt.Orientation, *parts: tuple[QWidget, int, int]) -> QSplitter:
    """Each part is a widget, its size and its share of any further room."""
    made = QSplitter(orientation, handleWidth=1, childrenCollapsible=False)
    for at, (widget, _, stretch) in enumerate(parts):
        made.addWidget(widget)
        made.setStretchFactor(at, stretch)
    made.setSizes([size for _, size, _ in parts])
    return made
