"""Asks which cases to keep. A condition is three choices, so nothing typed is ever evaluated."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QComboBox, QLineEdit, QToolButton, QWidget

from semstudio.data.cells import as_text
from semstudio.data.codes import parse_values
from semstudio.data.dataset import Dataset
from semstudio.data.draft import cases_of
from semstudio.data.steps import Condition, Filter, Step
from semstudio.data.wording import comparison_names
from semstudio.errors import listing
from semstudio.errors.language import tr
from semstudio.ui import theme
from semstudio.ui.commands.data import cases_text
from semstudio.ui.dialogs.step import Recipe, StepDialog
from semstudio.ui.widgets.basics import STRETCH, button, column, label, row


class ConditionRow(QWidget):
    def __init__(self, data: Dataset, name: str) -> None:
        super().__init__()
        self._data = data
        self.column, self.test, self.value = QComboBox(), QComboBox(), QLineEdit()
        self.column.addItems(data.names)
        self.column.setCurrentIndex(data.names.index(name))
        self.column.setFixedWidth(190)
        self.test.addItems(list(comparison_names().values()))
        self.remover = QToolButton()
        self.remover.setProperty("role", "small")
        self.remover.setIcon(theme.icon("close", theme.GREY))
        parts = self.column, self.test, self.value, self.remover
        titles = tr("Column"), tr("Comparison"), tr("Value"), tr("Remove this condition")
        for part, title in zip(parts, titles, strict=True):
            part.setAccessibleName(title)
        self.setLayout(row(*parts))
        for menu in (self.column, self.test):
            menu.currentIndexChanged.connect(self._hint)
        self._hint()

    def _hint(self) -> None:
        """Show what the column holds, so that the user knows what to type."""
        condition = self.condition()
        name, test = condition.column, condition.test
        values = cases_of(self._data)[name].iloc[:50_000].dropna()
        distinct = sorted(values.unique().tolist())
        hint = listing(map(as_text, distinct), 6)
        if len(distinct) > 6 and not self._data.is_text(name):
            hint = tr("{low:g} to {high:g}").format(low=distinct[0], high=distinct[-1])
        self.value.setEnabled(test not in ("missing", "present"))
        self.value.setPlaceholderText(hint if self.value.isEnabled() else "")

    def condition(self) -> Condition:
        name, text = self._data.names[self.column.currentIndex()], self.value.text().strip()
        test = list(comparison_names())[self.test.currentIndex()]
        if test in ("missing", "present") or not text:
            return Condition(name, test)
        if test not in ("=", "!="):  # One number is wanted, so a comma is its decimal mark.
            return Condition(name, test, parse_values(text + ";"))
        if not self._data.is_text(name):
            return Condition(name, test, parse_values(text))
        whole = (cases_of(self._data)[name] == text).any()
        parts = [text] if whole else text.split(";" if ";" in text else ",")
        return Condition(name, test, tuple(filter(None, map(str.strip, parts))))


class FilterDialog(StepDialog):
    def __init__(self, parent: QWidget, data: Dataset, chosen: Sequence[str]) -> None:
        super().__init__(parent, tr("Filter cases"), data)
        self.rows: list[ConditionRow] = []
        self._lines, self.joint = column(), QComboBox()
        self.joint.addItems([tr("all of these conditions"), tr("any of these conditions")])
        self.joint.setAccessibleName(tr("Conditions to meet"))
        self.joint.activated.connect(self.try_out)
        self.more = button(tr("Add a condition"), lambda: self._add(data.names[0]), "link")
        self.outcome.setMinimumHeight(36)
        head = row(label(tr("Keep the cases that meet")), self.joint, STRETCH)
        self.lay_out(head, self._lines, row(self.more, STRETCH), STRETCH, self.outcome)
        self.setMinimumWidth(620)
        self._add((chosen or data.names)[0])

    def _add(self, name: str) -> None:
        line = ConditionRow(self.data, name)
        line.remover.clicked.connect(lambda: self._remove(line))
        self.rows.append(line)
        self._lines.addWidget(line)
        self.watch(line)
        line.show()
        line.value.setFocus()
        self._rows_changed()

    def _remove(self, line: ConditionRow) -> None:
        self.rows.remove(line)
        line.hide()
        line.deleteLater()
        self._rows_changed()

    def _rows_changed(self) -> None:
        for line in self.rows:
            line.remover.setVisible(len(self.rows) > 1)
        self.try_out()

    def recipe(self) -> Recipe:
        conditions = tuple(line.condition() for line in self.rows)
        return partial(Filter, conditions, self.joint.currentIndex() == 1)

    def tell(self, step: Step, made: Dataset) -> str:
        return tr("{cases} are left.").format(cases=cases_text(made))
