"""The list of the project's models, each with its fit."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolButton,
    QWidget,
)

from semstudio.errors.language import tr
from semstudio.report.estimates import short_fit
from semstudio.ui import theme
from semstudio.ui.document import Document
from semstudio.ui.live import LiveFit
from semstudio.ui.widgets.basics import STRETCH, column, label, row, tip
from semstudio.ui.widgets.sheet_view import Index

FIT, HYPOTHESIZED = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1


class ModelsPanel(QWidget):
    def __init__(self, document: Document, live: LiveFit, run: Callable[[str], None]) -> None:
        super().__init__()
        self._document, self._live = document, live
        self.list, self.add = QListWidget(), QToolButton()
        self.list.setAccessibleName(tr("Models"))
        self.list.setItemDelegate(ModelDelegate(self.list))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.setEditTriggers(QListWidget.EditTrigger.DoubleClicked)
        self.add.setAccessibleName(tr("Duplicate model"))
        self.add.setToolTip(tr("Duplicate this model, to try a change"))
        self.add.setIcon(theme.icon("plus", theme.GREY))
        self.add.clicked.connect(lambda: run("duplicate_model"))
        head = row(label(tr("Models"), "heading"), STRETCH, self.add, margins=(6, 0, 0, 0))
        self.setLayout(column(head, self.list, spacing=4, margins=(8, 8, 8, 8)))
        self.list.currentRowChanged.connect(self._switch)
        self.list.itemChanged.connect(self._renamed)
        self._refreshing = False
        document.changed.connect(self._refresh)
        live.others_changed.connect(self._refresh)
        self._refresh()

    def rename(self) -> None:
        self.list.editItem(self.list.currentItem())

    def _refresh(self) -> None:
        project, self._refreshing = self._document.project, True
        while self.list.count() > len(project.models):
            self.list.takeItem(self.list.count() - 1)
        for at, model in enumerate(project.models):
            item = self.list.item(at) or QListWidgetItem(self.list)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            item.setText(model.name)
            item.setData(HYPOTHESIZED, model.hypothesized)
            item.setToolTip(tip(model.name, tr("The hypothesized model") * model.hypothesized))
            result = self._live.result_of(model)
            item.setData(
                FIT, short_fit(result) if result else "…" if self._live.busy else tr("Not fitted")
            )
        self.list.setCurrentRow(project.active)
        self._refreshing = False

    def _switch(self, position: int) -> None:
        if position >= 0 and not self._refreshing:
            self._document.show_model(position)

    def _renamed(self, item: QListWidgetItem) -> None:
        if self._refreshing:
            return
        project, name = self._document.project, item.text().strip()
        if name and all(model.name != name for model in project.models):
            self._document.commit(tr("Rename model"), project.renamed(name))
        elif name != project.model.name:
            self._document.say(tr("Each model needs a name of its own."))
        self._refresh()


class ModelDelegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 47)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, box = theme.colours, option.rect
        active = option.state & QStyle.StateFlag.State_Selected
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.tint if active else "transparent"))
        painter.drawRoundedRect(box.adjusted(0, 1, 0, -1), 6, 6)
        font = painter.font()
        for text, colour, size, top in (
            (
                "★ " * bool(index.data(HYPOTHESIZED)) + index.data(),
                colours.accent if active else colours.text,
                13,
                6,
            ),
            (index.data(FIT), colours.muted, 12, 24),
        ):
            font.setPixelSize(size)
            painter.setFont(font)
            painter.setPen(QColor(colour))
            room = QRect(box.x() + 9, box.y() + top, box.width() - 14, 18)
            line = painter.fontMetrics().elidedText(
                text or "", Qt.TextElideMode.ElideRight, room.width()
            )
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, line)
        painter.restore()
