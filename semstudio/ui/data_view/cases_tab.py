"""The cases, one a row."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QMenu

from semstudio.data.steps import Exclude, Step
from semstudio.errors.language import tr
from semstudio.ui.data_view.cases_table import CasesTable
from semstudio.ui.data_view.state import PageState
from semstudio.ui.jobs import Latest
from semstudio.ui.widgets.basics import literal


def _order(column: pd.Series, ascending: bool) -> np.ndarray:
    by_place = column.reset_index(drop=True)
    return by_place.sort_values(ascending=ascending, kind="stable").index.to_numpy()


class CasesTab(CasesTable):
    def __init__(
        self, state: PageState, add: Callable[[Step], object], column_menu: Callable[[], QMenu]
    ) -> None:
        super().__init__()
        self._state, self._add, self._column_menu = state, add, column_menu
        self._anchor = ""
        self._sorter = Latest(self)
        self._sorter.answered.connect(self.cells.arrange)
        self.column_clicked.connect(self._choose)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._pop_up)
        state.data_changed.connect(self._fill)
        state.choice_changed.connect(lambda: self.mark(state.chosen))

    def _fill(self) -> None:
        self._sorter.cancel()
        if self._state.data:
            self.show_data(self._state.data)
        else:
            self.show_rows({})

    def _sort(self, column: pd.Series, ascending: bool, _checked: bool = False) -> None:
        """Only the view is sorted. The cases keep their numbers."""
        self._sorter.ask(partial(_order, column, ascending), patience=0.05)

    def _choose(self, name: str) -> None:
        keys, names = QApplication.keyboardModifiers(), self.cells.names
        if keys & Qt.KeyboardModifier.ShiftModifier and self._anchor in names:
            first, last = sorted((names.index(self._anchor), names.index(name)))
            self._state.choose(names[first : last + 1])
            return
        adding = keys & Qt.KeyboardModifier.ControlModifier
        self._state.choose({name} ^ set(self._state.chosen if adding else ()))
        self._anchor = name

    def _pop_up(self, at: QPoint) -> None:
        index, data = self.indexAt(at), self._state.data
        if not index.isValid() or data is None or data.is_matrix:
            return
        name, case = self.cells.names[index.column()], int(self.cells.case(index.row()))
        if name not in self._state.chosen:
            self._state.choose([name])
        menu, column = self._column_menu(), self.cells.frame[name]
        menu.addSeparator()
        for text, up in ((tr("Sort up by {name}"), True), (tr("Sort down by {name}"), False)):
            menu.addAction(literal(text.format(name=name)), partial(self._sort, column, up))
        text = tr("Exclude case {number}").format(number=case + 1)
        menu.addAction(text, lambda: self._add(Exclude((case,))))
        menu.popup(self.viewport().mapToGlobal(at))
