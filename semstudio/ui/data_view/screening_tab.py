"""What the tabs that screen several columns share: a choice of columns, and a background job."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from semstudio.data.dataset import Dataset
from semstudio.errors import SemError
from semstudio.errors.language import tr
from semstudio.ui.data_view.state import MODEL, SELECTED, PageState
from semstudio.ui.jobs import Latest
from semstudio.ui.widgets.basics import STRETCH, Segmented, column, label, row

Job = Callable[[Dataset, Sequence[str]], Any]


def _attempt(job: Job, data: Dataset, names: Sequence[str]) -> Any:
    try:
        return job(data, names)
    except SemError as error:
        return error


class ScreeningTab(QWidget):
    """It does no work while hidden. `answer` is None unless it is of the present data."""

    def __init__(self, state: PageState, job: Job, body: QWidget, *tools: QWidget) -> None:
        super().__init__()
        self.state, self._job, self._body, self._tools = state, job, body, tools
        self.answer: Any = None
        self.names: tuple[str, ...] = ()
        self.busy = False
        self._asked: object = None
        self.scope = Segmented(tr("In the model"), tr("Selected"), tr("All columns"))
        self.scope.setProperty("role", "tight")
        self.scope.chosen.connect(state.set_scope)
        self.summary, self.about = label("", "heading", True), label("", "muted", True)
        head = column(
            row(self.scope, STRETCH, *tools),
            column(self.summary, self.about, spacing=4),
            spacing=12,
            margins=(16, 12, 16, 0),
        )
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        policy.setRetainSizeWhenHidden(True)
        body.setSizePolicy(policy)
        self.setLayout(column(head, body, spacing=10))
        self._worker = Latest(self)
        self._worker.answered.connect(self._answered)
        state.choice_changed.connect(self._ask)

    def fill(self, answer: Any) -> None:
        raise NotImplementedError

    def tell(self, summary: str, about: str = "", body: bool = True) -> None:
        self.summary.setText(summary)
        self.about.setText(about)
        self._body.setVisible(body)

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()

    def _ask(self) -> None:
        state = self.state
        if not self.isVisible() or state.data is None:
            return
        self.scope.show_choice(state.scope)
        for scope in (MODEL, SELECTED):
            self.scope.buttons[scope].setEnabled(len(state.numeric(scope)) > 1)
        self.names = state.numeric(state.scope)
        if (state.data, self.names) != self._asked:
            self._asked, self.answer, self.busy = (state.data, self.names), None, True
            self.tell(tr("Computing…"), body=False)
            for tool in self._tools:
                tool.setEnabled(False)
            self._worker.ask(partial(_attempt, self._job, state.data, self.names), patience=0.05)

    def _answered(self, answer: Any) -> None:
        self.busy = False
        if isinstance(answer, SemError):
            self.tell(tr("Nothing to show"), answer.message, body=False)
            return
        self.answer = answer
        for tool in self._tools:
            tool.setEnabled(True)
        self.fill(answer)
