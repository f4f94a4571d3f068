"""The main window. It only puts the parts together."""

from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import QByteArray, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QScrollArea, QSplitter, QStackedWidget, QWidget

from semstudio.errors.language import tr
from semstudio.ui import settings, theme
from semstudio.ui.autosave import Autosave
from semstudio.ui.canvas.canvas import Canvas
from semstudio.ui.commands.bars import Bars
from semstudio.ui.document import Document
from semstudio.ui.files import Files
from semstudio.ui.jobs import Latest
from semstudio.ui.live import LiveFit
from semstudio.ui.panels.checks import ChecksPanel
from semstudio.ui.panels.inspector import Inspector
from semstudio.ui.panels.models import ModelsPanel
from semstudio.ui.panels.results import ResultsPanel
from semstudio.ui.panels.start import StartPage
from semstudio.ui.panels.variables import VariablesPanel
from semstudio.ui.widgets.basics import STRETCH, Field, column, frame, holding


class Window(QMainWindow):
    open_windows: ClassVar[list["Window"]] = []

    def __init__(self) -> None:
        super().__init__()
        document = self.document = Document()
        document.setParent(self)
        self.live, self.files = LiveFit(document), Files(self)
        self.canvas = Canvas(document, self.live)
        self.variables = VariablesPanel(self.canvas, self.files.choose_data)
        self.models = ModelsPanel(document, self.live, self.run)
        self.results = ResultsPanel(document, self.live)
        self.inspector, self.checks = (
            Inspector(document, self.live),
            ChecksPanel(document, self.live, self.run),
        )
        self.start_page, self._pages = StartPage(self.files), QStackedWidget()
        self._pages.addWidget(self.start_page)
        self._pages.addWidget(self._workspace())
        self.setCentralWidget(self._pages)
        self.bars, self.autosave = Bars(self), Autosave(document)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAcceptDrops(True)
        self.resize(QSize(1440, 900).boundedTo(self.screen().availableSize()))
        if isinstance(geometry := settings.store().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

        document.changed.connect(lambda: self.show_start(False))
        document.replaced.connect(self.canvas.setFocus)
        document.selection_changed.connect(self.bars.refresh)
        self.canvas.tool_changed.connect(self.bars.refresh)
        self.canvas.caption_opened.connect(self.inspector.edit_caption)
        self.show_start(True)
        Window.open_windows.append(self)

    def _workspace(self) -> QWidget:
        side = QScrollArea(widgetResizable=True)
        side.setWidget(
            holding(column(self.inspector, frame("rule"), self.checks, STRETCH, spacing=0))
        )
        side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        side.setMinimumWidth(260)
        middle = _splitter(Qt.Orientation.Vertical, (self.canvas, 560, 7), (self.results, 260, 3))
        left = _splitter(Qt.Orientation.Vertical, (self.variables, 560, 1), (self.models, 200, 0))
        middle.setProperty("role", "quiet")
        return _splitter(
            Qt.Orientation.Horizontal, (left, 232, 0), (middle, 600, 1), (side, 290, 0)
        )

    @property
    def project_name(self) -> str:
        return self.document.title or tr("Untitled")

    @property
    def at_start(self) -> bool:
        return self._pages.currentIndex() == 0

    def show_start(self, shown: bool) -> None:
        self._pages.setCurrentIndex(0 if shown else 1)
        self.bars.toolbar.setVisible(not shown)
        self.bars.refresh()
        unused = shown and not self.document.title and not self.document.modified
        self.setWindowTitle("[*]SEM Studio" if unused else f"{self.project_name}[*] – SEM Studio")
        self.setWindowModified(self.document.modified)

    def run(self, action: str) -> None:
        self.bars.actions[action].trigger()

    def another(self) -> "Window":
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
        self.results.syntax.finish()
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


def _splitter(orientation: Qt.Orientation, *parts: tuple[QWidget, int, int]) -> QSplitter:
    """Each part is a widget, its size and its share of any further room."""
    splitter = QSplitter(orientation, handleWidth=1, childrenCollapsible=False)
    for at, (widget, _, stretch) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(at, stretch)
    splitter.setSizes([size for _, size, _ in parts])
    return splitter
