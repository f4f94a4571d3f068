"""The main window. It only puts the parts together."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from PySide6.QtCore import QByteArray, QPoint, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from semstudio.errors.language import tr
from semstudio.ui import settings, theme
from semstudio.ui.autosave import Autosave
from semstudio.ui.document import Document
from semstudio.ui.files import Files
from semstudio.ui.jobs import Latest
from semstudio.ui.live import LiveFit
from semstudio.ui.panels.start import StartPage
from semstudio.ui.widgets.basics import Field

if TYPE_CHECKING:
    from semstudio.ui.data_view.page import DataPage

START, DIAGRAM, DATA = range(3)


class Window(QMainWindow):
    """With `furnished=False` it has only the start page until `furnish`, and so shows sooner."""

    open_windows: ClassVar[list[Window]] = []
    first_painted = Signal()

    def __init__(self, furnished: bool = True) -> None:
        super().__init__()
        self.document = Document()
        self.document.setParent(self)
        self.live, self.files = LiveFit(self.document), Files(self)
        self.start_page, self._pages = StartPage(self.files), QStackedWidget()
        self._pages.addWidget(self.start_page)
        self._painted = False
        self.setCentralWidget(self._pages)
        self.setWindowTitle("SEM Studio")
        self.menuBar().setMinimumHeight(29)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(QSize(1440, 900).boundedTo(self.screen().availableSize()))
        if isinstance(geometry := settings.store().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        if furnished:
            self.furnish()

    def furnish(self) -> None:
        from semstudio.ui.commands.bars import Bars
        from semstudio.ui.workspace import Workspace

        document, space = self.document, Workspace(self)
        self.canvas, self.variables, self.models = space.canvas, space.variables, space.models
        self.results, self.inspector, self.checks = space.results, space.inspector, space.checks
        self._pages.addWidget(space)
        self.bars, self.autosave = Bars(self), Autosave(document)
        self.setAcceptDrops(True)
        document.changed.connect(lambda: self.show_start(False))
        document.loaded.connect(lambda: self.show_data(False))
        document.selection_changed.connect(self.bars.refresh)
        self.canvas.tool_changed.connect(self.bars.refresh)
        self.show_start(True)
        Window.open_windows.append(self)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._painted:
            self._painted = True
            self.first_painted.emit()

    @property
    def project_name(self) -> str:
        return self.document.title or tr("Untitled")

    @property
    def at_start(self) -> bool:
        return self._pages.currentIndex() == START

    @property
    def at_data(self) -> bool:
        return self._pages.currentIndex() == DATA

    @cached_property
    def data_page(self) -> DataPage:
        from semstudio.ui.data_view.page import DataPage  # It needs pandas, so it comes late.

        self._pages.addWidget(page := DataPage(self))
        return page

    def show_start(self, shown: bool) -> None:
        stays = self.at_data and self.document.project.data is not None
        self._turn_to(START if shown else DATA if stays else DIAGRAM)

    def show_data(self, shown: bool) -> None:
        """Turn to the Data page, or back to the diagram."""
        if shown:
            self.canvas.cancel()
        focus = self.data_page.tabs.currentWidget() if shown else self.canvas
        self._turn_to(DATA if shown else DIAGRAM)
        focus.setFocus()

    def _turn_to(self, page: int) -> None:
        self._pages.setCurrentIndex(page)
        self.bars.toolbar.setVisible(page == DIAGRAM)
        self.bars.data_bar.setVisible(page == DATA)
        self.bars.refresh()
        unused = page == START and not self.document.title and not self.document.modified
        self.setWindowTitle("[*]SEM Studio" if unused else f"{self.project_name}[*] – SEM Studio")
        self.setWindowModified(self.document.modified)

    def run(self, action: str) -> None:
        self.bars.actions[action].trigger()

    def another(self) -> Window:
        window = Window()
        window.move(self.pos() + QPoint(32, 32))
        window.show()
        return window

    @classmethod
    def apply_theme(cls) -> None:
        theme.apply()
        for window in cls.open_windows:
            window.bars.paint_icons()
            window.checks.refresh()
            window.results.syntax.editor.highlighter.rehighlight()

    def use_tool(self, name: str) -> None:
        self.show_start(False)
        self.canvas.use(name)

    def finish_typing(self) -> None:
        """Take in what is being typed, so that Save and the like act on all that is shown."""
        self.canvas.editor.end(keep=True)
        self.results.finish_typing()
        if isinstance(field := self.focusWidget(), Field):
            field.hand_over()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        QTimer.singleShot(0, self, lambda: self.files.open(path))  # The file manager need not wait.

    def closeEvent(self, event: QCloseEvent) -> None:
        if self not in Window.open_windows:
            return
        if not self.files.may_discard():
            event.ignore()
            return
        settings.store().setValue("geometry", self.saveGeometry())
        self.autosave.close()
        for worker in self.findChildren(Latest):
            worker.close()
        Window.open_windows.remove(self)
