"""Constraints and defined quantities, typed beside their estimates."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from semstudio.diagram.drawing import Diagram
from semstudio.diagram.edits.parameters import places, set_constraints
from semstudio.errors import SemError
from semstudio.errors.language import tr
from semstudio.report.effects import defined_sheet
from semstudio.ui.document import Document
from semstudio.ui.live import LiveFit
from semstudio.ui.panels.table_tab import Job, TableTab
from semstudio.ui.panels.typed_text import TypedText
from semstudio.ui.widgets.basics import frame

if TYPE_CHECKING:
    from semstudio.analysis.result import Result


def _read(base: Diagram, text: str) -> dict[str, Any]:
    from semstudio.model.parser import parse_constraints  # The parser loads on first use.

    return {"diagram": set_constraints(base, parse_constraints(text)).diagram}


class ConstraintsTab(TableTab):
    def __init__(self, document: Document, live: LiveFit) -> None:
        super().__init__(document, live, tr("Defined quantities"))
        self.text = TypedText(
            document, "constraints_draft", lambda: partial(_read, document.diagram), self._labels
        )
        self.text.setFixedWidth(260)
        editor = self.editor = self.text.editor
        editor.setAccessibleName(tr("Constraints"))
        editor.setPlaceholderText("indirect := a*b\na == 2*b\nv > 0")
        editor.pasted.connect(editor.insertPlainText)
        self.body.insertWidget(0, self.text)
        self.body.insertWidget(1, frame("upright"))
        self.about.hide()
        self.bar.setContentsMargins(0, 0, 0, 0)
        self.setFocusProxy(self.text)

    def _labels(self) -> list[str]:
        from semstudio.model.writer import quote

        diagram = self.document.diagram
        return sorted(
            {quote(name) for place in places(diagram) if (name := place.read(diagram).label)}
        )

    def subject(self) -> object:
        model = self.document.project.model
        return super().subject(), model.diagram.constraints, model.constraints_draft

    def fill(self) -> None:
        self.text.show_text(self._written)
        super().fill()

    def _written(self) -> str:
        diagram, typed = self.document.diagram, self.editor.toPlainText()
        with suppress(SemError):
            if _read(diagram, typed)["diagram"] == diagram:
                return typed
        return "\n".join(map(" ".join, diagram.constraints))

    def job(self, result: Result) -> Job:
        return partial(defined_sheet, result)

    def empty(self) -> str:
        return tr(
            "Label parameters in the inspector, and relate the labels on the left. "
            "What you define with := is estimated here."
        )
