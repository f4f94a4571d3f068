"""A table of cases, or a matrix. Only the cells in view are formatted, so its size is no matter."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QRect, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from semstudio.data.dataset import Dataset
from semstudio.data.moments import Moments
from semstudio.data.preview import as_printed
from semstudio.errors.language import tr
from semstudio.report import numbers
from semstudio.ui import theme
from semstudio.ui.widgets.basics import tip
from semstudio.ui.widgets.sheet_view import ALIGNMENT, LEFT, RIGHT, ROOT, TEXT, TIP, Index


def cell_text(value: object) -> str:
    """Whole numbers keep all their digits, since they may be identifiers."""
    if not isinstance(value, float):
        return " ".join(str(value)[:200].split())
    if value != value:
        return ""
    whole = value.is_integer() and 1e5 <= abs(value) < 1e16
    return numbers.fixed(value, 0) if whole else numbers.exact(value)


def _padded(text: str, decimals: int) -> str:
    """Add zeros, so that a column's decimal points line up."""
    whole, _, fraction = text.partition(".")
    return f"{whole}.{fraction:0<{decimals}}" if decimals and "e" not in text else text


class CasesModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.frame = pd.DataFrame()
        self.names: list[str] = []
        self.is_text: list[bool] = []
        self.decimals: dict[int, int] = {}
        self.marked: frozenset[str] = frozenset()
        self.dataset: Dataset | None = None
        self._order: Sequence[int] | np.ndarray = ()
        self._columns: dict[int, np.ndarray] = {}

    def show(self, frame: pd.DataFrame, dataset: Dataset | None) -> None:
        self.beginResetModel()
        self.frame, self.dataset, self._columns = frame, dataset, {}
        self.names, self._order = [str(name) for name in frame.columns], range(len(frame))
        self.is_text = [dtype.kind not in "fiub" for dtype in frame.dtypes]
        self.endResetModel()

    def arrange(self, order: np.ndarray) -> None:
        self.beginResetModel()
        self._order = order
        self.endResetModel()

    def case(self, row: int) -> Any:
        """Return the row's position in the file, or the name of a matrix's row."""
        return self.frame.index[self._order[row]]

    def value(self, row: int, column: int) -> Any:
        if column not in self._columns:
            self._columns[column] = np.asarray(self.frame.iloc[:, column].array)
        return self._columns[column][self._order[row]]

    def cell(self, row: int, column: int) -> tuple[str, bool]:
        """Return the text, and whether the value is missing. A declared code shows in brackets."""
        value = self.value(row, column)
        if value == value and value is not None:
            if self.dataset is not None and self.dataset.is_matrix:
                return numbers.estimate(value), False
            return _padded(cell_text(value), self.decimals.get(column, 0)), False
        if self.dataset is None or self.dataset.is_matrix:
            return "", True
        hidden = self.dataset.hidden.get(self.names[column])
        code = None if hidden is None else hidden.get(self.case(row))
        return "–" if code is None else f"({cell_text(code)})", True

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.names)

    def data(self, index: Index, role: int = TEXT) -> Any:
        if role not in (TEXT, TIP):
            return None
        row, column = index.row(), index.column()
        text, missing = self.cell(row, column)
        if role == TEXT:
            return text
        if self.dataset is None or not text:
            return None
        if missing:
            return tip(tr("Missing"))
        labels = dict(self.dataset.info(self.names[column]).value_labels)
        about = text if self.is_text[column] else labels.get(self.value(row, column))
        return tip(about) if about else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = TEXT) -> Any:
        if orientation == Qt.Orientation.Vertical:
            if role != TEXT or section >= len(self._order):
                return RIGHT if role == ALIGNMENT else None
            case = self.case(section)
            return case if isinstance(case, str) else str(case + 1)
        if section >= len(self.names):
            return None
        name = self.names[section]
        if role == TIP:
            return tip(name, self.dataset.info(name).label if self.dataset else "")
        return {TEXT: name, ALIGNMENT: LEFT if self.is_text[section] else RIGHT}.get(role)


class CellDelegate(QStyledItemDelegate):
    def __init__(self, cells: CasesModel) -> None:
        super().__init__(cells)
        self._cells = cells

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cells, colours, at = self._cells, theme.colours, index.column()
        text, missing = cells.cell(index.row(), at)
        if cells.names[at] in cells.marked:
            painter.fillRect(option.rect, QColor(colours.tint))
        elif index.row() % 2:
            painter.fillRect(option.rect, QColor(colours.strip))
        painter.setPen(QColor(colours.muted if missing else colours.text))
        box: QRect = option.rect.adjusted(12, 0, -12, 0)
        line = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, box.width() + 1)
        painter.drawText(box, LEFT if cells.is_text[at] else RIGHT, line)


class CasesTable(QTableView):
    """It marks columns itself, because Qt walks through every row of a selected column."""

    column_clicked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.cells = CasesModel()
        self.setAccessibleName(tr("Cases"))
        self.setModel(self.cells)
        self.setItemDelegate(CellDelegate(self.cells))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        rows, columns = self.verticalHeader(), self.horizontalHeader()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setDefaultSectionSize(24)
        for header in (rows, columns):
            header.setHighlightSections(False)
        columns.setTextElideMode(Qt.TextElideMode.ElideRight)
        columns.sectionClicked.connect(self._click)
        self.clicked.connect(lambda index: self._click(index.column()))

    def show_data(self, data: Dataset, correlations: bool = False) -> None:
        if isinstance(data.table, Moments):
            self._show(as_printed(data.table, correlations), data)
        else:
            self._show(data.table, data)

    def show_rows(self, rows: Mapping[int, list[str]]) -> None:
        """Show cells as the file has them, where they make no table."""
        width = min(max(map(len, rows.values()), default=0), 200)
        cells = [(row + [""] * width)[:width] for row in rows.values()]
        self._show(pd.DataFrame(cells, list(rows), range(1, width + 1), dtype=object), None)

    def _show(self, frame: pd.DataFrame, data: Dataset | None) -> None:
        cells, measure = self.cells, self.fontMetrics().horizontalAdvance
        bars = self.horizontalScrollBar(), self.verticalScrollBar()
        scrolled = [bar.value() for bar in bars]
        cells.show(frame, data)
        sample = frame.iloc[:: len(frame) // 25 + 1, :300].to_numpy(object).T.tolist()
        self.horizontalHeader().setDefaultSectionSize(104)
        cells.decimals = {}
        for at, values in enumerate(sample):
            texts = [
                cells.names[at][:18],
                "(-99)" if not (data and data.is_matrix) else "−00.000",
                *map(cell_text, values),
            ]
            decimals = max(len(text.partition(".")[2]) for text in texts[2:] or [""])
            if not cells.is_text[at] and decimals <= 4:  # Beyond, digits may have been rounded off.
                cells.decimals[at] = decimals
            widest = max(map(measure, sorted(texts, key=len)[-4:]))
            self.setColumnWidth(at, min(widest + 34, 240))
        for bar, value in zip(bars, scrolled, strict=True):
            bar.setValue(value)

    def mark(self, names: Sequence[str]) -> None:
        self.cells.marked = frozenset(names)
        self.viewport().update()

    def _click(self, column: int) -> None:
        self.column_clicked.emit(self.cells.names[column])
