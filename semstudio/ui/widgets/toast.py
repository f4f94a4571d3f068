"""A message that floats over the foot of the canvas, and blocks nothing."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QWidget

from semstudio.errors.language import tr
from semstudio.ui.widgets.basics import button, label, row

MARGINS = (14, 9, 14, 9)


class Toast(QFrame):
    def __init__(self, parent: QWidget, undo: Callable[[], None]) -> None:
        super().__init__(parent)
        self._over = parent
        self.message = label()
        self.message.setWordWrap(True)
        self.undo = button(tr("Undo"), undo, "link")
        self.setLayout(row(self.message, self.undo, spacing=16, margins=MARGINS))
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def tell(self, text: str, undoable: bool) -> None:
        self.message.setText(text)
        self.undo.setVisible(undoable)
        room = min(640, self._over.width() - 140)
        width = min(self.fontMetrics().horizontalAdvance(text) + 6, room)
        self.message.setFixedWidth(width)
        extra = (self.undo.sizeHint().width() + 16) * undoable
        self.setFixedSize(width + extra + 28, max(self.message.heightForWidth(width), 19) + 18)
        self.place()
        self.show()
        self.raise_()
        self._timer.start(6000 + 60 * len(text))  # time to read it in a second language

    def place(self) -> None:
        self.move(
            (self._over.width() - self.width()) // 2, self._over.height() - self.height() - 14
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()
