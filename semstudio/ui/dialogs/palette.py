"""Finds any command by typing a part of its name."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QColor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from semstudio.errors.language import tr
from semstudio.ui import theme
from semstudio.ui.widgets.basics import column


class Palette(QFrame):
    """`commands` are the actions, each with its place in the menus."""

    def __init__(self, window: QWidget, commands: Sequence[tuple[str, QAction]]) -> None:
        super().__init__(window, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._commands = commands
        self._found: list[QAction] = []
        self.search = QLineEdit(placeholderText=tr("Type a command"))
        self.list = QTreeWidget(columnCount=3)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setLayout(column(self.search, self.list, spacing=4, margins=(8, 8, 8, 4)))
        self.search.textChanged.connect(self._filter)
        self.list.itemClicked.connect(self._run)
        self._filter("")
        self.resize(600, 380)
        self.move(window.mapToGlobal(QPoint((window.width() - self.width()) // 2, 80)))
        self.show()
        self.search.setFocus()

    def _filter(self, text: str) -> None:
        words = text.casefold().split()

        def has(name: str) -> bool:
            return all(word in name.casefold() for word in words)

        found = [
            (place, a) for place, a in self._commands if has(f"{place} {a.text()} {a.statusTip()}")
        ]
        found.sort(key=lambda entry: (not entry[1].isEnabled(), not has(entry[1].text())))
        self._found = [action for _, action in found]
        self.list.clear()
        for place, action in found:
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            item = QTreeWidgetItem(
                self.list, [action.text() + " ✓" * action.isChecked(), place, keys]
            )
            item.setDisabled(not action.isEnabled())
            for at in (1, 2):
                item.setForeground(at, QColor(theme.colours.muted))
        self.list.setCurrentIndex(self.list.model().index(0, 0))

    def _run(self) -> None:
        at = self.list.currentIndex().row()
        if at >= 0 and (action := self._found[at]).isEnabled():
            self.close()
            action.trigger()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._run()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)
