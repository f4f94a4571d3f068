"""The columns, one a row, with their declarations and their shapes."""

from collections.abc import Callable

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QMenu, QStyleOptionViewItem

from semstudio.data.dataset import Dataset
from semstudio.data.screening import Shape
from semstudio.data.wording import kind_names
from semstudio.errors.language import tr
from semstudio.report import numbers
from semstudio.report.sheet import Column, Sheet
from semstudio.ui import theme
from semstudio.ui.data_view.state import PageState
from semstudio.ui.plots.histogram import paint_bars
from semstudio.ui.widgets.sheet_view import Index, RowDelegate, SheetView

NAME, LABEL, HISTOGRAM = 0, 1, 5


def two_places(value: float) -> str:
    return numbers.fixed(value, 2)


def in_own_units(value: float) -> str:
    return numbers.estimate(value, 2)


def _sheet(data: Dataset, shapes: dict[str, Shape]) -> Sheet:
    columns = (
        *(Column(title) for title in (tr("Column"), tr("Label"), tr("Type"))),
        Column(tr("Codes"), about=tr("The values that stand for no answer")),
        Column(tr("Missing"), lambda count: f"{count:,}" if count else ""),
        Column(tr("Histogram")),
        Column(tr("Mean"), in_own_units),
        Column(tr("SD"), in_own_units),
        Column(tr("Skew"), two_places),
        Column(tr("Kurtosis"), two_places, tr("0 for a normal distribution")),
    )
    rows = []
    for name in data.names:
        info, shape = data.info(name), shapes.get(name, Shape(0, 0))
        plain_text = data.is_text(name) and info.kind == "continuous"
        kind = tr("Text") if plain_text else kind_names()[info.kind]
        texts = name, " ".join(info.label.split()), kind, info.declared_missing
        rows.append((*texts, shape.missing, "", shape.mean, shape.sd, shape.skew, shape.kurtosis))
    return Sheet(tr("Columns"), columns, rows)


class ColumnsTab(SheetView):
    def __init__(self, state: PageState, column_menu: Callable[[], QMenu]) -> None:
        super().__init__(tr("Columns"))
        self._state, self._column_menu, self._mirroring = state, column_menu, False
        self.setItemDelegate(ShapeDelegate(self, state))
        self.verticalHeader().setDefaultSectionSize(28)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._pop_up)
        self.selectionModel().selectionChanged.connect(self._choose)
        for signal in (state.data_changed, state.described):
            signal.connect(self._fill)
        for signal in (state.choice_changed, self.rows.modelReset):
            signal.connect(self._mirror)

    def name_at(self, row: int) -> str:
        return str(self.rows.sheet.rows[self.rows.order[row]][NAME])

    def _fill(self) -> None:
        data = self._state.data
        self.show_sheet(_sheet(data, self._state.shapes) if data else Sheet(""))

    def _share_width(self) -> None:
        """The label gives way, so that the numbers stay in view on a small screen."""
        if widths := list(self._widths):
            widths[NAME], widths[HISTOGRAM] = min(widths[NAME], 190), 100
            others = sum(widths) - widths[LABEL]
            widths[LABEL] = min(widths[LABEL], max(self.viewport().width() - others, 90))
            spare = max(self.viewport().width() - sum(widths), 0) // len(widths)
            for at, width in enumerate(widths):
                self.setColumnWidth(at, width + spare)

    def _selected(self) -> set[str]:
        return {self.rows.sheet.rows[row][NAME] for row in self.selected_rows()}

    def _choose(self) -> None:
        if not self._mirroring:
            self._state.choose(self._selected())

    def _mirror(self) -> None:
        chosen, rows, selection = set(self._state.chosen), self.rows, QItemSelection()
        if chosen != self._selected():
            for row in range(rows.rowCount()):
                if self.name_at(row) in chosen:
                    selection.select(rows.index(row, 0), rows.index(row, rows.columnCount() - 1))
            self._mirroring = True
            flag = QItemSelectionModel.SelectionFlag.ClearAndSelect
            self.selectionModel().select(selection, flag)
            self._mirroring = False

    def _pop_up(self, at: QPoint) -> None:
        self._column_menu().popup(self.viewport().mapToGlobal(at))


class ShapeDelegate(RowDelegate):
    def __init__(self, view: ColumnsTab, state: PageState) -> None:
        super().__init__(view.rows)
        self._view, self._state = view, state

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if index.column() != HISTOGRAM:
            return
        if shape := self._state.shapes.get(self._view.name_at(index.row())):
            box = QRectF(option.rect.x() + 12, option.rect.y() + 5, 80, option.rect.height() - 10)
            colour = theme.colours.caution if shape.suspects else theme.colours.disabled
            paint_bars(painter, box, shape.bars, colour)
