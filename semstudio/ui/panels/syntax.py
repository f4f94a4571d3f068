"""The model as lavaan syntax. An edit on either side updates the other, and the layout stays."""

import json
from contextlib import suppress
from functools import partial
from typing import Any

from semstudio.diagram.convert import to_table
from semstudio.diagram.drawing import Diagram
from semstudio.diagram.edits.redraw import redraw
from semstudio.errors import ModelError, SemError
from semstudio.errors.language import tr
from semstudio.ui.document import Document
from semstudio.ui.live import LiveFit
from semstudio.ui.panels.tab import Tab
from semstudio.ui.panels.typed_text import Reader, TypedText
from semstudio.ui.widgets.basics import column


def _read(base: Diagram, groups: tuple[str, ...], text: str) -> dict[str, Any]:
    """Read against the diagram as it was, so that a line typed anew gets its old places back."""
    from semstudio.model.defaults import read_syntax  # The parser loads on first use.

    try:
        return {"diagram": redraw(base, read_syntax(text, groups)).diagram, "syntax": text}
    except ModelError as error:
        if error.code != "empty_model":
            raise
        return {"diagram": Diagram(captions=base.captions), "syntax": text}


class SyntaxTab(Tab):
    def __init__(self, document: Document, live: LiveFit) -> None:
        super().__init__(document, live)
        self.text = TypedText(document, "syntax_draft", self._reader, self._names)
        self.editor = self.text.editor
        self.editor.setPlaceholderText(
            tr("Type or paste a lavaan model, such as  visual =~ x1 + x2 + x3")
        )
        self.editor.pasted.connect(self._paste)
        self.setLayout(column(self.text))
        self.setFocusProxy(self.text)

    def _reader(self) -> Reader:
        return partial(_read, self.document.diagram, self._groups())

    def _names(self) -> list[str]:
        from semstudio.model.writer import quote

        columns = self.document.columns
        drawn = (v.name for v in self.document.diagram.variables if v.latent or not columns)
        return [quote(name) for name in (*drawn, *columns)]

    def _groups(self) -> tuple[str, ...]:
        return self.live.result.table.groups if self.live.result else ("",)

    def subject(self) -> object:
        model = self.document.project.model
        return (
            model.diagram.statement,
            model.syntax,
            model.syntax_draft,
            self._groups(),
            self._ordinal(),
        )

    def fill(self) -> None:
        self.text.show_text(self._written)

    def _written(self) -> str:
        from semstudio.model.defaults import read_syntax
        from semstudio.model.writer import write_syntax

        model, text = self.document.project.model, ""
        with suppress(SemError):
            table = to_table(model.diagram, self._groups())
            text = (
                write_syntax(table, concise=True)
                if table.rows
                else model.syntax * ("~" not in model.syntax)
            )
            if read_syntax(model.syntax, table.groups).canonical() == table.canonical():
                return model.syntax
            if names := [name for name in self._ordinal() if name in table.endogenous]:
                listed = json.dumps(names, ensure_ascii=False)[1:-1]
                text = f"# ordered = c({listed})\n\n{text}"
        return text

    def _ordinal(self) -> tuple[str, ...]:
        data = self.document.project.data
        return data.ordinal if data else ()

    def _paste(self, text: str) -> None:
        """A whole script stands for a whole model, so it takes the place of the text."""
        from semstudio.model.script import read_script

        syntax, note = text, ""
        with suppress(SemError):
            syntax, note = read_script(text)
        if syntax != text:
            self.editor.selectAll()
        self.editor.insertPlainText(syntax)
        self.text.finish()
        if note:
            self.document.say(note)
