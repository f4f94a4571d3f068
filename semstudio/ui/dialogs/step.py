"""What the dialogs for steps share: a list of columns, and a trial that shows the outcome."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLayout,
    QLineEdit,
    QListWidget,
    QSpinBox,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from semstudio.data.dataset import Dataset
from semstudio.data.steps import Step, with_step
from semstudio.data.wording import describe_step
from semstudio.errors import SemError
from semstudio.errors.language import tr
from semstudio.ui import theme
from semstudio.ui.commands.data import outcome
from semstudio.ui.dialogs.basics import Dialog
from semstudio.ui.jobs import Latest
from semstudio.ui.widgets.basics import STRETCH, button, column, holding, label, row
from semstudio.ui.widgets.sheet_view import LEFT, Index

Recipe = Callable[[], Step]
"""Makes the step from values already taken out of the widgets. It runs in the background."""


class ChoiceDelegate(QStyledItemDelegate):
    """Paints a tick if the entry is on, its text, and in grey whatever follows a tab."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 25)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, box = theme.colours, option.rect
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(colours.tint))
            theme.icon("tick", colours.accent).paint(painter, box.x() + 5, box.y() + 5, 14, 14)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(box.x(), box.y(), 2, box.height(), QColor(colours.accent))
        room, (name, _, about) = box.adjusted(25, 0, -4, 0), str(index.data()).partition("\t")
        for text, colour in ((name, colours.text), (about, colours.muted)):
            whole = " ".join(text.split())
            line = option.fontMetrics.elidedText(whole, Qt.TextElideMode.ElideRight, room.width())
            painter.setPen(QColor(colour))
            painter.drawText(room, LEFT, line)
            room.setLeft(room.left() + option.fontMetrics.horizontalAdvance(line) + 8)


class Choices(QListWidget):
    """A list in which a click turns an entry on or off."""

    def __init__(self, name: str, several: bool = True) -> None:
        super().__init__()
        modes = QListWidget.SelectionMode
        self.setSelectionMode(modes.MultiSelection if several else modes.SingleSelection)
        self.setAccessibleName(name)
        self.setProperty("role", "boxed")
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(ChoiceDelegate(self))

    def places(self) -> list[int]:
        return sorted(index.row() for index in self.selectedIndexes())


class ColumnPicker(QWidget):
    def __init__(
        self, data: Dataset, names: Sequence[str], chosen: Sequence[str], several: bool
    ) -> None:
        super().__init__()
        self._names, self.list = names, Choices(tr("Columns"), several)
        self.list.addItems([f"{name}\t{data.info(name).label}" for name in names])
        wanted = set(chosen)
        places = [at for at, name in enumerate(names) if name in wanted][: None if several else 1]
        for at in places:
            self.list.item(at).setSelected(True)
        if places:
            self.list.scrollToItem(self.list.item(places[0]))
        self.search = QLineEdit(placeholderText=tr("Search"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Search columns"))
        self.search.textChanged.connect(self._filter)
        head = row(
            label(tr("Columns") if several else tr("Column"), "heading"), STRETCH, spacing=12
        )
        if several:
            head.addWidget(button(tr("All"), self.list.selectAll, "link"))
            head.addWidget(button(tr("None"), self.list.clearSelection, "link"))
        self.setLayout(column(head, self.search, self.list, spacing=6))
        self.setFixedWidth(250)
        self.setMinimumHeight(380)

    def chosen(self) -> tuple[str, ...]:
        return tuple(self._names[at] for at in self.list.places())

    def _filter(self, text: str) -> None:
        for at in range(self.list.count()):
            item = self.list.item(at)
            item.setHidden(text.strip().casefold() not in item.text().casefold())


def _trial(data: Dataset, recipe: Recipe) -> tuple[Step, Dataset] | SemError:
    try:
        return (step := recipe()), with_step(data, step)
    except SemError as error:
        return error


class StepDialog(Dialog):
    """After it is accepted, `made` has the data with the step."""

    def __init__(self, parent: QWidget, title: str, data: Dataset) -> None:
        super().__init__(parent, title)
        self.data = data
        self.made: Dataset | None = None
        self.busy = self._accepting = False
        self.outcome = label(wrap=True)
        self.outcome.setMinimumHeight(54)
        self.outcome.setAlignment(Qt.AlignmentFlag.AlignBottom)
        self._worker = Latest(self)
        self._worker.answered.connect(self._answered)
        self.finished.connect(self._worker.close)

    def recipe(self) -> Recipe:
        raise NotImplementedError

    def pick(self, chosen: Sequence[str], several: bool = True, text: bool = False) -> ColumnPicker:
        names = [name for name in self.data.names if text or not self.data.is_text(name)]
        self.picker = ColumnPicker(self.data, names, chosen, several)
        self.picker.list.itemSelectionChanged.connect(self._columns_changed)
        return self.picker

    def beside_columns(self, about: str, *parts: QWidget | QLayout) -> None:
        about_label = label(about, "muted", wrap=True)
        right = holding(column(about_label, *parts, STRETCH, self.outcome, spacing=12))
        right.setMinimumWidth(340)
        self.lay_out(row(self.picker, right, spacing=22))
        self.watch(right)
        self._columns_changed()
        if self.picker.chosen():
            self.setFocus()
            for field in right.findChildren(QLineEdit)[:1]:
                field.setFocus()
                field.selectAll()

    def watch(self, holder: QWidget) -> None:
        for field in holder.findChildren(QLineEdit):
            field.textEdited.connect(self.try_out)
        for box in holder.findChildren(QCheckBox):
            box.clicked.connect(self.try_out)
        for menu in holder.findChildren(QComboBox):
            menu.activated.connect(self.try_out)
        for counter in holder.findChildren(QSpinBox):
            counter.valueChanged.connect(self.try_out)

    def suggest(self) -> None:
        """Fill in the fields that follow from the chosen columns."""

    def _columns_changed(self) -> None:
        self.suggest()
        self.try_out()

    def try_out(self, *_: object) -> None:
        self.made, self.busy, self._accepting = None, True, False
        self.ok.setEnabled(True)  # so that Enter need not wait for the trial
        self._worker.ask(partial(_trial, self.data, self.recipe()), patience=0.03)

    def _answered(self, answer: tuple[Step, Dataset] | SemError) -> None:
        self.busy = False
        if isinstance(answer, SemError):
            self.outcome.setText(answer.message)
        else:
            step, self.made = answer
            self.outcome.setText(self.tell(step, self.made))
        # Before the user has done anything, what is lacking is no fault.
        fault = "caution" if self.isVisible() else "muted"
        self.outcome.setProperty("role", "" if self.made else fault)
        self.style().polish(self.outcome)
        self.ok.setEnabled(self.made is not None)
        if self._accepting:
            self.accept()

    def tell(self, step: Step, made: Dataset) -> str:
        return outcome(self.data, made) or describe_step(step).detail

    def accept(self) -> None:
        self._accepting = self.busy
        if self.made is not None:
            super().accept()
