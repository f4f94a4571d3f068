"""Shows a `Sheet`: it sorts by value, copies as text, and formats only the cells in view."""

import math
from collections.abc import Set
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence, QPainter, QResizeEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from semstudio.diagram.drawing import Id
from semstudio.report.sheet import Sheet
from semstudio.ui import theme
from semstudio.ui.widgets.basics import tip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
TEXT, ALIGNMENT = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.TextAlignmentRole.value
TIP = Qt.ItemDataRole.ToolTipRole.value
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class SheetModel(QAbstractTableModel):
    """`order` holds the sheet's row for each row shown."""

    def __init__(self) -> None:
        super().__init__()
        self.sheet, self.stale = Sheet(""), False
        self.order: list[int] = []
        self._sorted_by, self._descending = -1, False
        self._words: list[str] = []

    def show(self, sheet: Sheet) -> None:
        self.beginResetModel()
        self.sheet, self.order = sheet, list(range(len(sheet.rows)))
        if self._words:
            texts = [at for at, column in enumerate(sheet.columns) if not column.show]
            lines = (" ".join([row[at] for at in texts]).casefold() for row in sheet.rows)
            self.order = [
                at for at, line in enumerate(lines) if all(w in line for w in self._words)
            ]
        if sheet.sortable and 0 <= self._sorted_by < len(sheet.columns):
            values = [row[self._sorted_by] for row in sheet.rows]
            blank = [at for at in self.order if _is_blank(values[at])]
            filled = (at for at in self.order if not _is_blank(values[at]))
            self.order = sorted(filled, key=values.__getitem__, reverse=self._descending) + blank
        self.endResetModel()

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorted_by, self._descending = column, order == Qt.SortOrder.DescendingOrder
        self.show(self.sheet)

    def filter(self, text: str) -> None:
        """Keep the rows that have all these words in their text."""
        self._words = text.casefold().split()
        self.show(self.sheet)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.sheet.columns)

    def data(self, index: Index, role: int = TEXT) -> Any:
        row = self.order[index.row()]
        if role == TIP and self.sheet.tips and self.sheet.tips[row]:
            return tip(self.sheet.tips[row])
        return self.sheet.text(row, index.column()) if role == TEXT else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = TEXT) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.sheet.columns):
            return None
        column = self.sheet.columns[section]
        return {
            TEXT: column.title,
            TIP: column.about,
            ALIGNMENT: RIGHT if column.show else LEFT,
        }.get(role)


def _is_blank(value: Any) -> bool:
    first = value[0] if isinstance(value, tuple) else value
    return first == "" or (isinstance(first, float) and math.isnan(first))


class RowDelegate(QStyledItemDelegate):
    """Qt's own delegate asks Python for seven roles a cell, which is several times slower."""

    def __init__(self, rows: SheetModel) -> None:
        super().__init__(rows)
        self._rows = rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rows, colours, box, at = self._rows, theme.colours, option.rect, index.column()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(colours.tint))
        painter.setPen(QColor(colours.disabled if rows.stale else colours.text))
        box, text = box.adjusted(12, 0, -12, 0), rows.sheet.text(rows.order[index.row()], at)
        if rows.sheet.columns[at].show:  # A number may overflow, but is never cut.
            painter.drawText(box, RIGHT | Qt.TextFlag.TextDontClip, text)
        else:
            line = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, box.width())
            painter.drawText(box, LEFT | Qt.TextFlag.TextSingleLine, line)


class SheetView(QTableView):
    picked = Signal(object)
    """The ids of the items whose rows the user selected."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.rows = SheetModel()
        self._marked: Set[Id] = frozenset()
        self._widths: list[int] = []
        self._following = self._found = self._follows = False
        self.setAccessibleName(name)
        self.setModel(self.rows)
        self.setItemDelegate(RowDelegate(self.rows))
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(24)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        self.setSortingEnabled(True)
        self.selectionModel().selectionChanged.connect(self._pick)
        self.rows.modelReset.connect(self._reselect)

    def show_sheet(self, sheet: Sheet) -> None:
        scrolled = self.verticalScrollBar().value()
        if sheet.title != self.rows.sheet.title:
            scrolled = 0
            self.sortByColumn(-1, Qt.SortOrder.AscendingOrder)
        self.rows.stale = False
        self.rows.show(sheet)
        sample = range(0, len(sheet.rows), len(sheet.rows) // 60 + 1)
        measure = self.fontMetrics().horizontalAdvance
        self._widths = [
            min(measure(max([c.title, *(sheet.text(r, at) for r in sample)], key=len)), 300) + 28
            for at, c in enumerate(sheet.columns)
        ]
        self._share_width()
        self.verticalScrollBar().setValue(scrolled)

    def grey(self) -> None:
        self.rows.stale = True
        self.viewport().update()

    def mark(self, ids: Set[Id]) -> None:
        """Select the rows of these items, unless it was picking rows that selected the items."""
        self._follows = True
        if ids != self._marked or not self._found:  # A new arrow gets its row with the next fit.
            self._marked = ids
            rows = self._select_marked()
            self._found = bool(rows or not ids)
            if rows:
                self.scrollTo(self.rows.index(rows[0], 0))

    def _reselect(self) -> None:
        if self._follows:
            self._select_marked()

    def _select_marked(self) -> list[int]:
        origins, selection = self.rows.sheet.origins, QItemSelection()
        rows = [
            n
            for n, at in enumerate(self.rows.order)
            if origins and origins[at] and origins[at] <= self._marked
        ]
        for row in rows:
            selection.select(
                self.rows.index(row, 0), self.rows.index(row, self.rows.columnCount() - 1)
            )
        self._following = True
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._following = False
        return rows

    def selected_rows(self) -> list[int]:
        """Return the selected rows of the sheet, in the order shown."""
        ranges = self.selectionModel().selection()
        spans = (ranges.at(at) for at in range(ranges.count()))
        shown = {row for span in spans for row in range(span.top(), span.bottom() + 1)}
        return [self.rows.order[row] for row in sorted(shown)]

    def _pick(self) -> None:
        if not self._following and (origins := self.rows.sheet.origins):
            self._marked = frozenset().union(*(origins[row] for row in self.selected_rows()))
            self._found = True
            self.picked.emit(self._marked)

    def _share_width(self) -> None:
        spare = max(self.viewport().width() - sum(self._widths), 0) // max(len(self._widths), 1)
        # Before columns go out of view, numbers give up some of the room to their left.
        squeeze = 12 * (sum(self._widths) > self.viewport().width())
        measure = self.fontMetrics().horizontalAdvance
        for at, (width, column) in enumerate(
            zip(self._widths, self.rows.sheet.columns, strict=False)
        ):
            if column.show:  # A title has no room to give.
                width = max(width - squeeze, min(width, measure(column.title) + 24))
            self.setColumnWidth(at, width + spare)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
        elif not self.rows.stale:
            text = self.rows.sheet.tab_separated(self.selected_rows() or self.rows.order)
            QGuiApplication.clipboard().setText(text)
