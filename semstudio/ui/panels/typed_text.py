"""An editor whose text stands for a part of the model.

Text that cannot be read changes nothing, but is not lost: it stays in the project as a draft.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSizePolicy, QWidget

from semstudio.errors import SemError
from semstudio.errors.language import tr
from semstudio.ui.document import Document
from semstudio.ui.jobs import Latest
from semstudio.ui.widgets.basics import button, column, holding, label, row
from semstudio.ui.widgets.syntax_editor import SyntaxEditor

PAUSE_MS = 350

Reader = Callable[[str], dict[str, Any]]
"""Turns text into fields of the model, or raises SemError. It runs in a thread."""


def _read(reader: Reader, text: str) -> tuple[str, dict[str, Any] | SemError]:
    try:
        return text, reader(text)
    except SemError as error:
        return text, error


class TypedText(QWidget):
    """A spell of typing is one undo step, and is read by the reader that was made at its start.

    Args:
        draft: the field of `Model` that keeps unreadable text.
    """

    def __init__(
        self,
        document: Document,
        draft: str,
        reader: Callable[[], Reader],
        names: Callable[[], Iterable[str]],
    ) -> None:
        super().__init__()
        self._document, self._draft, self._new_reader = document, draft, reader
        self.editor, self.problem = SyntaxEditor(names), label(role="error", wrap=True)
        self.discard = button(tr("Discard"), self._discard, "link")
        self._notice = holding(row(self.problem, self.discard, margins=(16, 2, 16, 4)))
        self.discard.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._notice.hide()
        self.setLayout(column(self.editor, self._notice, spacing=0))
        self.setFocusProxy(self.editor)
        self._reader: Reader | None = None
        self._text, self._model = "", document.project.model
        self._mine = self._pending = False
        self._timer, self._worker = QTimer(self, singleShot=True, interval=PAUSE_MS), Latest(self)
        self._timer.timeout.connect(lambda: self._worker.ask(self._job()))
        self._worker.answered.connect(self._take)
        self.editor.textChanged.connect(self._typed)
        self.editor.left.connect(self.finish)
        document.changed.connect(self._changed)

    def show_text(self, written: Callable[[], str]) -> None:
        """Show the draft, or else the model as text, unless it was typing that changed it."""
        if self._mine or self._pending:
            return
        draft = getattr(self._document.project.model, self._draft)
        if (text := draft or written()) != self._text:
            self._text, scrolled = text, self.editor.verticalScrollBar().value()
            self.editor.setPlainText(text)
            self.editor.verticalScrollBar().setValue(scrolled)
        self._show_problem(_read(self._new_reader(), draft)[1] if draft else None)

    def _changed(self) -> None:
        old, self._model = self._model, self._document.project.model
        if old != self._model and not self._mine:
            self._reader = None
            self.editor.document().clearUndoRedoStacks()  # Undo is the document's again.

    def _typed(self) -> None:
        if (text := self.editor.toPlainText()) != self._text:
            self._text, self._pending = text, True
            self._worker.cancel()
            self._timer.start()

    def _job(self) -> Callable[[], tuple[str, dict[str, Any] | SemError]]:
        self._reader = self._reader or self._new_reader()
        return partial(_read, self._reader, self._text)

    def finish(self) -> None:
        """Take in now what has been typed."""
        if self._pending:
            self._timer.stop()
            self._worker.cancel()
            self._take(self._job()())

    def _take(self, reading: tuple[str, dict[str, Any] | SemError]) -> None:
        (text, outcome), document, old = reading, self._document, self._document.diagram
        fields = (
            {self._draft: text} if isinstance(outcome, SemError) else {self._draft: "", **outcome}
        )
        self._pending, self._mine = False, True
        self._show_problem(outcome)
        document.commit(tr("Typing"), document.project.with_model(**fields), run=self._reader)
        self._mine = False
        new = document.diagram
        if new.variable.keys() - old.variable.keys() or old.named.keys().isdisjoint(new.named):
            document.grown.emit()

    def _discard(self) -> None:
        self.finish()
        self._document.commit(
            tr("Discard typing"), self._document.project.with_model(**{self._draft: ""})
        )

    def _show_problem(self, outcome: object) -> None:
        error = outcome if isinstance(outcome, SemError) else None
        self.editor.mark_line(error.line if error else None)
        self.problem.setText(error.message if error else "")
        self._notice.setVisible(error is not None)
        if self.editor.hasFocus():
            QTimer.singleShot(0, self.editor, self.editor.ensureCursorVisible)
