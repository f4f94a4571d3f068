"""The start page: open something, return to a recent file, or try a sample."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from semstudio.errors.language import tr
from semstudio.project.samples import sample_contents
from semstudio.ui import settings, theme
from semstudio.ui.panels.thumbnail import Thumbnail
from semstudio.ui.widgets.basics import STRETCH, button, clear, column, holding, label, row, tip

if TYPE_CHECKING:
    from semstudio.ui.files import Files


def samples() -> dict[str, tuple[str, str]]:
    """Return each sample's title and description."""
    return {
        "holzinger_swineford": (
            tr("Holzinger-Swineford"),
            tr("Three factors of mental ability in 301 pupils. Holzinger and Swineford (1939)."),
        ),
        "political_democracy": (
            tr("Political Democracy"),
            tr("Industrialization and democracy in 75 countries. Bollen (1989)."),
        ),
    }


class StartPage(QWidget):
    def __init__(self, files: Files) -> None:
        super().__init__()
        self._files, self._recent = files, column(spacing=4)
        self.open_data = button(tr("Open data…"), files.choose_data, "primary")
        self.open_data.setIcon(theme.icon("data", theme.colours.on_accent))
        openers = row(
            self.open_data,
            button(tr("Open project…"), files.choose_project),
            button(tr("Draw without data"), files.new),
            STRETCH,
        )
        self.tiles = {name: self._tile(name, *texts) for name, texts in samples().items()}
        recent = holding(column(label(tr("Recent"), "heading"), self._recent, STRETCH))
        recent.setFixedWidth(220)
        tiles = column(
            label(tr("Samples"), "heading"), row(*self.tiles.values(), spacing=16), STRETCH
        )
        page = column(
            label("SEM Studio", "display"),
            label(tr("Draw a structural equation model, and see it fitted as you draw."), "muted"),
            spacing=8,
        )
        page.addSpacing(14)
        page.addLayout(openers)
        page.addWidget(label(tr("Or drop a CSV, Excel or SPSS file on this window."), "detail"))
        page.addSpacing(26)
        page.addLayout(row(tiles, recent, spacing=36))
        self.setLayout(
            column(STRETCH, row(STRETCH, page, STRETCH), STRETCH, margins=(24, 12, 24, 48))
        )

    def _tile(self, name: str, title: str, about: str) -> QPushButton:
        tile = button("", partial(self._files.open_sample, name), "tile")
        tile.setAccessibleName(title)
        tile.setFixedSize(300, 280)
        parts = (
            Thumbnail(sample_contents(name).models[0].diagram),
            label(title, "heading"),
            label(about, "detail", wrap=True),
        )
        parts[0].setFixedHeight(190)
        for part in parts:
            part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        tile.setLayout(column(*parts, STRETCH, spacing=6, margins=(16, 14, 16, 10)))
        return tile

    def showEvent(self, event: QShowEvent) -> None:
        clear(self._recent)
        paths = settings.recent_files()
        for path in paths:
            name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 210)
            link = button(name, partial(self._files.open, path), "link")
            link.setToolTip(tip(str(path)))
            self._recent.addWidget(link)
        if not paths:
            self._recent.addWidget(label(tr("Files that you open appear here."), "detail", True))
