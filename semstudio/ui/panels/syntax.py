"""The model as lavaan syntax. An edit on either side updates the other, and the layout stays."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QTimer

from semstudio.diagram.convert import to_table
from semstudio.diagram.drawing import Diagram
from semstudio.diagram.edits.redraw import redraw
from semstudio.errors import SemError
from semstudio.errors.language import tr
from semstudio.ui.document import Document
from semstudio.ui.jobs import Latest
from semstudio.ui.live import LiveFit
from semstudio.ui.panels.tab import Tab
from semstudio.ui.widgets.basics import column, label
from semstudio.ui.widgets.syntax_editor import SyntaxEditor

PAUSE_MS = 350


class Reading(NamedTuple):
    text: str
    outcome: Diagram | SemError


def _read(text: str, base: Diagram, groups: tuple[str, ...]) -> Reading:
    from semstudio.model.defaults import read_syntax  # The parser loads on first use.

    try:
        return Reading(text, redraw(base, read_syntax(text, groups)).diagram)
    except SemError as error:
        empty = Diagram(captions=base.captions)
        return Reading(text, empty if error.code == "empty_model" else error)


class SyntaxTab(Tab):
    """A spell of typing is read against the diagram at its start, and is one undo step.

    So a line that is deleted and typed again gets its old places back.
    """

    def __init__(self, document: Document, live: LiveFit) -> None:
        super().__init__(document, live)
        self.editor, self.problem = SyntaxEditor(self._names), label(role="error", wrap=True)
        self.editor.setPlaceholderText(
            tr("Type or paste a lavaan model, such as  visual =~ x1 + x2 + x3")
        )
        self.problem.setContentsMargins(16, 4, 16, 6)
        self.problem.hide()
        self.setLayout(column(self.editor, self.problem, spacing=0))
        self.setFocusProxy(self.editor)
        self._base: Diagram | None = None
        self._spell = 0
        self._mine = self._pending = False
        self._timer, self._worker = QTimer(self, singleShot=True, interval=PAUSE_MS), Latest(self)
        self._timer.timeout.connect(lambda: self._worker.ask(self._job()))
        self._worker.answered.connect(self._take)
        self.editor.textChanged.connect(self._typed)
        self.editor.pasted.connect(self._paste)
        self.editor.left.connect(self.finish)
        self._known = document.project.model
        document.changed.connect(self._changed)

    def _names(self) -> list[str]:
        from semstudio.model.writer import quote

        latent = (
            v.name for v in self.document.diagram.variables if v.latent or not self.document.columns
        )
        return [quote(name) for name in (*latent, *self.document.columns)]

    def _groups(self) -> tuple[str, ...]:
        return self.live.result.table.groups if self.live.result else ("",)

    def subject(self) -> object:
        model = self.document.project.model
        return model.diagram.statement, model.syntax, self._groups()

    def fill(self) -> None:
        if self._mine or self._pending:
            return
        from semstudio.model.defaults import read_syntax
        from semstudio.model.writer import write_syntax

        model, text = self.document.project.model, ""
        with suppress(SemError):
            table = to_table(model.diagram, self._groups())
            text = write_syntax(table, concise=True) if table.rows else ""
            if read_syntax(model.syntax, table.groups).canonical() == table.canonical():
                text = model.syntax
        if text != self.editor.toPlainText():
            scrolled, self._mine = self.editor.verticalScrollBar().value(), True
            self.editor.setPlainText(text)
            self.editor.verticalScrollBar().setValue(scrolled)
            self._mine = False
        self._show_problem(None)

    def _changed(self) -> None:
        model, self._known = self._known, self.document.project.model
        if model != self._known and not self._mine:
            self._base, self._spell = None, self._spell + 1

    def _typed(self) -> None:
        if not self._mine and self.editor.document().isModified():
            self._pending = True
            self._worker.cancel()
            self._timer.start()

    def _paste(self, text: str) -> None:
        """A whole script stands for a whole model, so it takes the place of the text."""
        from semstudio.model.script import read_script

        with suppress(SemError):
            syntax, note = read_script(text)
            if syntax != text:
                self.editor.selectAll()
                self.editor.insertPlainText(syntax)
                self.finish()
                if note:
                    self.document.say(note)
                return
        self.editor.insertPlainText(text)

    def _job(self) -> partial[Reading]:
        self._base = self._base or self.document.diagram
        return partial(_read, self.editor.toPlainText(), self._base, self._groups())

    def finish(self) -> None:
        """Take in now what has been typed."""
        if self._pending:
            self._timer.stop()
            self._worker.cancel()
            self._take(self._job()())

    def _take(self, reading: Reading) -> None:
        self._pending = False
        if isinstance(reading.outcome, SemError):
            self._show_problem(reading.outcome)
            return
        self._show_problem(None)
        old, self._mine = self.document.diagram, True
        project = self.document.project.with_model(diagram=reading.outcome, syntax=reading.text)
        self.document.commit(tr("Edit syntax"), project, run=("syntax", self._spell))
        self._mine = False
        if reading.outcome.variable.keys() - old.variable.keys() or old.named.keys().isdisjoint(
            reading.outcome.named
        ):
            self.document.grown.emit()

    def _show_problem(self, error: SemError | None) -> None:
        self.editor.mark_line(error.line if error else None)
        self.problem.setText(error.message if error else "")
        self.problem.setVisible(error is not None)
