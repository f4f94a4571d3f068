"""The list of what was done to the data, each step with a button that takes it out."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QToolButton, QWidget

from semstudio.data.wording import Wording, describe_step
from semstudio.errors.language import tr
from semstudio.ui import theme
from semstudio.ui.data_view.state import PageState
from semstudio.ui.widgets.basics import STRETCH, clear, column, frame, label, row, tip

LONGEST_DETAIL = 160


class StepsPanel(QWidget):
    def __init__(self, state: PageState, remove: Callable[[int], object]) -> None:
        super().__init__()
        self._state, self._remove, self._cards = state, remove, column(spacing=6)
        self.removers: list[QToolButton] = []
        hint = tr("Filters, recodings and new columns are listed here. The file is never changed.")
        self._hint = label(hint, "detail", wrap=True)
        head = column(label(tr("Steps"), "heading"), self._hint, margins=(4, 0, 4, 0))
        self.setLayout(column(head, self._cards, margins=(12, 12, 12, 12)))
        state.data_changed.connect(self._fill)

    def _fill(self) -> None:
        steps = self._state.data.steps if self._state.data else ()
        clear(self._cards)
        self.removers = []
        self._hint.setVisible(not steps)
        for at, step in enumerate(steps):
            self._cards.addWidget(self._card(at, describe_step(step)))

    def _card(self, at: int, wording: Wording) -> QWidget:
        remover = QToolButton()
        remover.setProperty("role", "small")
        remover.setIcon(theme.icon("close", theme.GREY))
        remover.setAccessibleName(tr("Remove “{step}”").format(step=wording.title))
        remover.setToolTip(tr("Remove this step"))
        remover.clicked.connect(partial(self._clicked, at))
        self.removers.append(remover)
        cut = len(wording.detail) > LONGEST_DETAIL
        detail = label(wording.detail[:LONGEST_DETAIL] + "…" * cut, "detail", wrap=True)
        texts = column(label(wording.title, wrap=True), detail, spacing=2)
        parts = row(texts, column(remover, STRETCH), spacing=4, margins=(10, 7, 5, 7))
        parts.setStretch(0, 1)
        card = frame("card")
        card.setLayout(parts)
        card.setToolTip(tip(wording.detail) if cut else "")
        return card

    def _clicked(self, at: int, _checked: bool = False) -> None:
        self._remove(at)
