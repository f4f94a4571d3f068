"""The editor that renames a variable in place."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from semstudio.diagram.drawing import Id
from semstudio.diagram.edits.variables import rename
from semstudio.errors.language import tr

if TYPE_CHECKING:
    from semstudio.ui.canvas.canvas import Canvas


class NameEditor(QLineEdit):
    """Enter or leaving it keeps the text, and Escape drops it."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._id: Id | None = None
        self.setAccessibleName(tr("Name"))
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hide()

    def open(self, id_: Id) -> None:
        self._id, canvas = id_, self._canvas
        shape = canvas.figure.geometry.shapes[id_]
        self.setText(canvas.document.diagram.variable[id_].text)
        self.resize(max(round(shape.width * canvas.viewport.zoom) - 12, 96), 28)
        self.move(canvas.viewport.to_pixel((shape.x, shape.y)).toPoint() - self.rect().center())
        self.show()
        self.selectAll()
        self.setFocus()

    def end(self, keep: bool) -> None:
        id_, self._id = self._id, None
        if id_ is None:
            return
        if self.hasFocus():
            self._canvas.setFocus()
        self.hide()
        document = self._canvas.document
        if keep and id_ in document.diagram.variable:
            edit = partial(rename, id_=id_, text=self.text(), columns=document.columns)
            document.edit(tr("Rename"), edit)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self.end(keep=event.key() != Qt.Key.Key_Escape)
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        passing = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason)
        if event.reason() not in passing:
            self.end(keep=True)
