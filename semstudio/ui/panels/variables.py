"""The searchable list of the data's columns, from which variables are dragged."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from semstudio.data.dataset import Dataset
from semstudio.diagram.drawing import Point
from semstudio.errors.language import tr
from semstudio.ui import theme
from semstudio.ui.canvas.canvas import Canvas
from semstudio.ui.canvas.drop import describe_drop, drop_columns, landing_place
from semstudio.ui.commands.data import cases_text
from semstudio.ui.jobs import Latest
from semstudio.ui.widgets.basics import STRETCH, button, column, holding, label, row, tip
from semstudio.ui.widgets.sheet_view import Index

if TYPE_CHECKING:
    from semstudio.data.describe import ColumnSummary


def _summarize(data: Dataset) -> tuple[ColumnSummary, ...]:
    from semstudio.data.describe import summarize

    return summarize(data)


class VariablesPanel(QWidget):
    def __init__(self, canvas: Canvas, open_data: Callable[[], object]) -> None:
        super().__init__()
        self._document = canvas.document
        self._data: Dataset | None = None
        self.cases, self.list = label(role="detail"), ColumnList(canvas)
        self.search = QLineEdit(placeholderText=tr("Search"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Search columns"))
        self.search.addAction(
            theme.icon("search", theme.GREY), QLineEdit.ActionPosition.LeadingPosition
        )
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._take_found)
        hint = label(tr("The columns of a CSV, Excel or SPSS file appear here."), "muted", True)
        opener = button(tr("Open data…"), open_data)
        self._empty = holding(column(hint, opener, STRETCH, spacing=12, margins=(6, 2, 6, 0)))
        head = row(label(tr("Variables"), "heading"), STRETCH, self.cases, margins=(6, 0, 6, 2))
        search = row(self.search, margins=(4, 0, 4, 0))
        self.setLayout(
            column(head, search, self.list, self._empty, spacing=6, margins=(8, 12, 8, 8))
        )
        self.worker = Latest(self)
        self.worker.answered.connect(self._describe)
        self.chosen_last = False
        """Whether the list's selection is newer than the canvas's."""
        for signal, here in (
            (self.list.itemSelectionChanged, True),
            (self.list.pressed, True),
            (self._document.selection_changed, False),
            (canvas.menu_wanted, False),
        ):
            signal.connect(lambda *_, here=here: setattr(self, "chosen_last", here))
        self._document.changed.connect(self._refresh)
        self._show_data()

    def _refresh(self) -> None:
        if self._document.project.data is not self._data:
            self._show_data()
        self.list.show_used(
            frozenset(v.name for v in self._document.diagram.variables if not v.latent)
        )

    def _show_data(self) -> None:
        old, data = self._data, self._document.project.data
        self._data = data
        self.worker.cancel()
        if not (old and data and old.names == data.names):  # A step keeps the place in the list.
            self.list.clear()
            self.search.clear()
            self.list.summaries = {}
            self.list.addItems(data.names if data else ())
        self.list.ordinal = frozenset(data.ordinal if data else ())
        self.cases.setText(cases_text(data) if data else "")
        for widget in (self.search, self.list, self._empty):
            widget.setVisible((data is None) == (widget is self._empty))
        if data:
            self.worker.ask(partial(_summarize, data))

    def _describe(self, summaries: tuple[ColumnSummary, ...]) -> None:
        self.list.summaries = {summary.name: summary for summary in summaries}
        for item, summary in zip(self.list.entries(), summaries, strict=True):
            gaps = tr("{count:,} missing").format(count=summary.missing) if summary.missing else ""
            text = "" if summary.numeric else tr("Holds text, so it cannot be in a model")
            kind = tr("Ordinal") if summary.name in self.list.ordinal else ""
            item.setToolTip(tip(summary.name, summary.label, kind, gaps, text))
        self.list.viewport().update()

    def _filter(self, text: str) -> None:
        wanted = text.strip().casefold()
        for item in self.list.entries():
            about = self._data.info(item.text()).label if self._data else ""
            item.setHidden(wanted not in f"{item.text()}\n{about}".casefold())

    def _take_found(self) -> None:
        self.list.setFocus()
        self.list.selectAll()


class ColumnList(QListWidget):
    """Drags by following the mouse itself, so that it can say what a drop would do."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self._canvas = canvas
        self._pressed: QPoint | None = None
        self._badge = label(role="badge")
        self._badge.hide()
        self.used: frozenset[str] = frozenset()
        self.ordinal: frozenset[str] = frozenset()
        self.summaries: dict[str, ColumnSummary] = {}
        self.setAccessibleName(tr("Columns"))
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.setDragEnabled(True)  # so that a press on a selected row keeps the selection
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(ColumnDelegate(self))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.itemDoubleClicked.connect(self._add_chosen)

    def entries(self) -> list[QListWidgetItem]:
        return [self.item(at) for at in range(self.count())]

    def chosen(self) -> list[str]:
        """Return the selected columns that the search leaves in view, in the data's order."""
        return [item.text() for item in self.entries() if item.isSelected() and not item.isHidden()]

    def show_used(self, used: frozenset[str]) -> None:
        if used != self.used:
            self.used = used
            self.viewport().update()

    def _add_chosen(self) -> None:
        if columns := self.chosen():
            drop_columns(self._canvas, columns, landing_place(self._canvas, len(columns)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._add_chosen()
        elif event.key() == Qt.Key.Key_Escape:
            self._end_drag()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        on_item = self.itemAt(event.position().toPoint()) is not None
        if on_item and event.button() == Qt.MouseButton.LeftButton:
            self._pressed = event.position().toPoint()

    def _over_canvas(self, event: QMouseEvent) -> Point | None:
        pixel = self._canvas.mapFromGlobal(event.globalPosition().toPoint())
        inside = self._canvas.rect().contains(pixel)
        return self._canvas.viewport.to_scene(QPointF(pixel)) if inside else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None or not (columns := self.chosen()):
            return
        if (
            self._badge.isHidden()
            and (event.position().toPoint() - self._pressed).manhattanLength() < 8
        ):
            return
        at, window = self._over_canvas(event), self.window()
        self._canvas.show_drop_target(self._canvas.variable_at(at) if at else None)
        if self._badge.parent() is None:
            self._badge.setParent(window)
        self._badge.setText(describe_drop(self._canvas, columns, at))
        self._badge.adjustSize()
        self._badge.move(window.mapFromGlobal(event.globalPosition().toPoint()) + QPoint(14, 12))
        self._badge.show()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        dragged, at = not self._badge.isHidden(), self._over_canvas(event)
        self._end_drag()
        if not dragged:
            super().mouseReleaseEvent(event)
        elif at:
            columns = self.chosen()
            self.clearSelection()
            drop_columns(self._canvas, columns, at)

    def _end_drag(self) -> None:
        self._pressed = None
        self._badge.hide()
        self._canvas.show_drop_target(None)


class ColumnDelegate(QStyledItemDelegate):
    """Paints a tick if the column is in the model, its name, its label and its histogram."""

    def __init__(self, view: ColumnList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 27)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, name, box = theme.colours, str(index.data()), option.rect
        summary = self._view.summaries.get(name)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setBrush(QColor(colours.tint))
            painter.drawRoundedRect(box.adjusted(0, 1, 0, -1), 5, 5)
        if name in self._view.used:
            theme.icon("tick", colours.ok).paint(painter, QRect(box.x() + 4, box.y() + 6, 14, 14))
        bars = summary.histogram if summary else ()
        ink = colours.accent if name in self._view.ordinal else colours.disabled
        for at, height in enumerate(bars):
            width, tall = 48 / len(bars), max(15 * height, 1)
            bar = QRectF(box.right() - 52 + at * width, box.bottom() - 5 - tall, width - 1, tall)
            painter.fillRect(bar, QColor(ink))

        room = box.adjusted(24, 0, -58 if bars else -4, 0)
        about = summary.label or ("" if summary.numeric else tr("text")) if summary else ""
        font = painter.font()
        for text, colour, size in ((name, colours.text, 13), (about, colours.muted, 12)):
            font.setPixelSize(size)
            painter.setFont(font)
            painter.setPen(QColor(colour))
            line = painter.fontMetrics().elidedText(
                " ".join(text.split()), Qt.TextElideMode.ElideRight, room.width()
            )
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, line)
            room.setLeft(room.left() + painter.fontMetrics().horizontalAdvance(line) + 8)
        painter.restore()
