"""A text editor for lavaan syntax, with highlighting, completion and a marked line."""

import re
from collections.abc import Callable, Iterable
from typing import cast

from PySide6.QtCore import QEvent, QMimeData, QModelIndex, QStringListModel, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QFontDatabase,
    QKeyEvent,
    QKeySequence,
    QSyntaxHighlighter,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QCompleter, QPlainTextEdit, QTextEdit

from semstudio.errors.language import tr
from semstudio.ui import theme

_PARTS = re.compile(
    r"(?P<text>`(?:[^`\\]|\\.)*`(?!\s*\*))|(?P<muted>[#!].*)|(?P<accent>=~|~~|:=|==|[~<>])"
    r"|(?P<caution>(?:-?[\w.]+(?:\([^)]*\))?|`[^`]*`)\s*\*)"
)
"""Each group is named for its colour in the theme."""


class Highlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        for match in _PARTS.finditer(text):
            self.setFormat(
                match.start(), len(match[0]), QColor(getattr(theme.colours, match.lastgroup or ""))
            )


class SyntaxEditor(QPlainTextEdit):
    pasted = Signal(str)
    left = Signal()

    def __init__(self, names: Callable[[], Iterable[str]]) -> None:
        super().__init__()
        self._names, self._words = names, QStringListModel()
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setFamilies(["Consolas", "Menlo", "DejaVu Sans Mono", font.family()])
        font.setPixelSize(13)
        self.setFont(font)
        self.setAccessibleName(tr("Syntax"))
        self.highlighter = Highlighter(self.document())
        self.completer = QCompleter(self._words, self)
        self.completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.completer.setWidget(self)
        self.completer.activated.connect(self._complete)

    def mark_line(self, line: int | None) -> None:
        """Underline the line of an error, counted from 1."""
        marks = []
        if line is not None:
            mark = QTextEdit.ExtraSelection()
            cursor, style = (
                QTextCursor(self.document().findBlockByNumber(line - 1)),
                QTextCharFormat(),
            )
            cursor.movePosition(
                QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor
            )
            style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            style.setUnderlineColor(QColor(theme.colours.trouble))
            mark.cursor, mark.format = cursor, style
            marks.append(mark)
        self.setExtraSelections(marks)

    def _typed(self) -> str:
        cursor = self.textCursor()
        before = cursor.block().text()[: cursor.positionInBlock()]
        word = re.search(r"[^\W\d][\w.]*$", before)
        return word[0] if word and "#" not in before else ""

    def _complete(self, name: str) -> None:
        cursor = self.textCursor()
        for _ in self._typed():
            cursor.deletePreviousChar()
        cursor.insertText(name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup, keys = self.completer.popup(), Qt.Key
        if popup is None:
            return
        if popup.isVisible() and event.key() == keys.Key_Tab and not popup.currentIndex().isValid():
            popup.hide()
            self._complete(self.completer.completionModel().index(0, 0).data())
            return
        # Enter takes only a name that was picked with the arrow keys. Else it ends the line.
        taking = popup.currentIndex().isValid() and event.key() in (
            keys.Key_Return,
            keys.Key_Enter,
            keys.Key_Tab,
        )
        if popup.isVisible() and (taking or event.key() == keys.Key_Escape):
            event.ignore()  # The completer takes it.
            return
        if event.key() == keys.Key_Tab:
            self.focusNextChild()
            return
        super().keyPressEvent(event)
        typed, names = (
            self._typed() if event.text().isprintable() and event.text() else "",
            list(self._names()),
        )
        self._words.setStringList(names if typed and typed not in names else [])
        self.completer.setCompletionPrefix(typed)
        if not self.completer.completionCount():
            popup.hide()
            return
        popup.setProperty("role", "popup")
        place = self.cursorRect().translated(self.viewport().pos())
        place.setWidth(180)
        self.completer.complete(place)
        popup.setCurrentIndex(QModelIndex())

    def event(self, event: QEvent) -> bool:
        """With no typing left to undo, Undo is the document's."""
        if event.type() == QEvent.Type.ShortcutOverride and not self.document().isUndoAvailable():
            return not cast(QKeyEvent, event).matches(
                QKeySequence.StandardKey.Undo
            ) and super().event(event)
        return super().event(event)

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.pasted.emit(source.text())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.left.emit()
