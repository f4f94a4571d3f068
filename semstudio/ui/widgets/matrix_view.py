"""Shows a `Matrix`, and tints the cells of the selected items."""

from collections.abc import Set
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableView

from semstudio.diagram.drawing import Id
from semstudio.report.matrices import Cell, Matrix
from semstudio.ui import theme
from semstudio.ui.widgets.sheet_view import ROOT, TEXT, Index


class MatrixModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.matrix, self.stale = Matrix("", "", (), (), {}), False
        self.marked: Set[Id] = frozenset()

    def cell(self, index: Index) -> Cell | None:
        matrix = self.matrix
        return matrix.cells.get((matrix.rows[index.row()], matrix.columns[index.column()]))

    def is_marked(self, cell: Cell) -> bool:
        """A selected pair marks its own cell, and not its two members' cells on the diagonal."""
        of_pairs = not self.matrix.absent and len(self.marked) == 2
        return bool(cell.ids) and (cell.ids == self.marked if of_pairs else cell.ids <= self.marked)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.matrix.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.matrix.columns)

    def data(self, index: Index, role: int = TEXT) -> Any:
        return (self.cell(index) or Cell(self.matrix.absent)).text if role == TEXT else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = TEXT) -> Any:
        names = (
            self.matrix.columns if orientation == Qt.Orientation.Horizontal else self.matrix.rows
        )
        return names[section] if role == TEXT and section < len(names) else None


class CellDelegate(QStyledItemDelegate):
    def __init__(self, cells: MatrixModel) -> None:
        super().__init__(cells)
        self._cells = cells

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell, colours = self._cells.cell(index), theme.colours
        if cell and self._cells.is_marked(cell):
            painter.fillRect(option.rect, QColor(colours.tint))
        painter.setPen(QColor(colours.text if cell and not self._cells.stale else colours.disabled))
        font = option.font
        font.setBold(bool(cell and cell.notable))
        painter.setFont(font)
        painter.drawText(
            option.rect,
            Qt.AlignmentFlag.AlignCenter,
            cell.text if cell else self._cells.matrix.absent,
        )


class MatrixView(QTableView):
    picked = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.cells = MatrixModel()
        self.setAccessibleName(name)
        self.setModel(self.cells)
        self.setItemDelegate(CellDelegate(self.cells))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.verticalHeader().setDefaultSectionSize(23)
        self.verticalHeader().setMinimumSectionSize(23)
        self.pressed.connect(self._pick)

    def show_matrix(self, matrix: Matrix, stale: bool = False) -> None:
        self.cells.beginResetModel()
        self.cells.matrix, self.cells.stale = matrix, stale
        self.cells.endResetModel()
        texts = sorted({*matrix.columns, *(cell.text for cell in matrix.cells.values())}, key=len)
        width = max(map(self.fontMetrics().horizontalAdvance, texts[-30:]), default=0) + 18
        self.horizontalHeader().setDefaultSectionSize(min(max(width, 46), 140))

    def grey(self) -> None:
        self.cells.stale = True
        self.viewport().update()

    def mark(self, ids: Set[Id]) -> None:
        if ids == self.cells.marked:
            return
        self.cells.marked, matrix = ids, self.cells.matrix
        self.viewport().update()
        for (row, column), cell in matrix.cells.items():
            if self.cells.is_marked(cell) and row in matrix.rows and column in matrix.columns:
                self.scrollTo(
                    self.cells.index(matrix.rows.index(row), matrix.columns.index(column))
                )
                break

    def _pick(self, index: QModelIndex) -> None:
        self.cells.marked = (self.cells.cell(index) or Cell("")).ids
        self.viewport().update()
        self.picked.emit(self.cells.marked)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
            if self.currentIndex().isValid() and not event.text():
                self._pick(self.currentIndex())
        elif not self.cells.stale:
            QGuiApplication.clipboard().setText(self.cells.matrix.tab_separated())
