"""Labels, buttons and layouts in the interface's style."""

import html
from collections.abc import Callable, Sequence
from typing import cast

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

Margins = tuple[int, int, int, int]
STRETCH = None


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Return a label for plain text. Qt would otherwise take a name like <b> for markup."""
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    if wrap:  # so that one long name cannot widen its panel
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        made.setSizePolicy(policy)
    return made


def literal(text: str) -> str:
    """Keep an & in users' text from becoming a mnemonic on a button or in a menu."""
    return text.replace("&", "&&")


def tip(*lines: str) -> str:
    """Return a tooltip that shows these lines as they are. Tooltips are read as markup."""
    text = "<br>".join(html.escape(line) for line in lines if line)
    return f"<qt>{text}</qt>" if len(text) > 90 else f"<p style='white-space: pre'>{text}</p>"


def button(text: str, clicked: Callable[[], object], role: str = "") -> QPushButton:
    made = QPushButton(literal(text))
    made.setProperty("role", role)
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if role:
        made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.clicked.connect(lambda: clicked())
    return made


def frame(role: str) -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    return made


def _fill(
    layout: QBoxLayout, parts: Sequence[QWidget | QLayout | None], spacing: int, margins: Margins
) -> None:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)


def row(
    *parts: QWidget | QLayout | None, spacing: int = 8, margins: Margins = (0, 0, 0, 0)
) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, parts, spacing, margins)
    return layout


def column(
    *parts: QWidget | QLayout | None, spacing: int = 8, margins: Margins = (0, 0, 0, 0)
) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, parts, spacing, margins)
    return layout


def form(*rows: tuple[str, QWidget]) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setVerticalSpacing(9)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, widget in rows:
        caption = label(name, "muted")
        caption.setMinimumWidth(82)
        caption.setBuddy(widget)
        layout.addRow(caption, widget)
    return layout


def holding(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class Segmented(QFrame):
    """A row of buttons of which one is on."""

    chosen = Signal(int)

    def __init__(self, *texts: str) -> None:
        super().__init__()
        self._group = QButtonGroup(self)
        self.buttons = [QPushButton(text) for text in texts]
        for at, each in enumerate(self.buttons):
            each.setCheckable(True)
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self._group.addButton(each, at)
        self._group.idClicked.connect(self.chosen)
        self.setLayout(row(*self.buttons, spacing=0, margins=(1, 1, 1, 1)))

    @property
    def choice(self) -> int:
        return self._group.checkedId()

    def show_choice(self, chosen: int | None) -> None:
        """None turns all off, for a selection whose items differ."""
        self._group.setExclusive(False)
        for at, each in enumerate(self.buttons):
            each.setChecked(at == chosen)
        self._group.setExclusive(True)


class Field(QLineEdit):
    """A line whose text is handed over on Enter or on leaving it, if the user changed it."""

    entered = Signal(str)

    def __init__(self, name: str, placeholder: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self.editingFinished.connect(self.hand_over)

    def show_text(self, text: str) -> None:
        """A refit must not wipe out what is being typed."""
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def event(self, event: QEvent) -> bool:
        """Once the text is handed over, Undo and Redo are the document's again."""
        if event.type() == QEvent.Type.ShortcutOverride and not self.isModified():
            key, keys = cast(QKeyEvent, event), QKeySequence.StandardKey
            if key.matches(keys.Undo) or key.matches(keys.Redo):
                return False
        return super().event(event)

    def hand_over(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.entered.emit(self.text().strip())
