"""The selected columns' label, type and missing codes, which can be changed here."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from semstudio.data.codes import written
from semstudio.data.dataset import Dataset
from semstudio.data.missing import typed_codes
from semstudio.data.steps import DeclareMissing, SetKind, SetLabel, Step
from semstudio.data.wording import kind_names
from semstudio.errors import listing
from semstudio.errors.language import tr
from semstudio.ui.data_view.cases_table import cell_text
from semstudio.ui.data_view.state import PageState
from semstudio.ui.plots.histogram import Histogram
from semstudio.ui.widgets.basics import (
    STRETCH,
    Field,
    Segmented,
    button,
    column,
    form,
    holding,
    label,
    row,
)


class ColumnPanel(QWidget):
    def __init__(
        self, state: PageState, add: Callable[[Step], object], run: Callable[[str], None]
    ) -> None:
        super().__init__()
        self._state, self._add = state, add
        self.title, self.about = label("", "title", True), label("", "detail", True)
        self.kind = Segmented(*kind_names().values())
        self.kind.setProperty("role", "tight")
        self.label, self.codes = Field(tr("Label")), Field(tr("Missing codes"))
        self.codes.setToolTip(
            tr("Values, words or ranges as the file has them, such as 98, 99, -9 to -1")
        )
        self._fields = form((tr("Label"), self.label), (tr("Missing codes"), self.codes))
        self.histogram, self._ends = Histogram(), (label(role="detail"), label(role="detail"))
        ends = row(self._ends[0], STRETCH, self._ends[1])
        self._shape = holding(column(self.histogram, ends, spacing=2))
        self.details = label("", "detail", True)
        self._suspects = label("", "caution", True)
        self.declare = button(tr("Declare it missing"), lambda: run("declare_missing"), "link")
        self._editor = holding(column(self.kind, self._fields, self._shape, spacing=10))
        head = column(self.title, self.about, spacing=3)
        suspects = column(self._suspects, self.declare, spacing=2)
        self.setLayout(
            column(head, self._editor, self.details, suspects, spacing=10, margins=(16, 12, 16, 14))
        )
        self.kind.chosen.connect(self._set_kind)
        self.label.entered.connect(self._set_label)
        self.codes.entered.connect(self._set_codes)
        self._shown: tuple[str, ...] = ()
        for signal in (state.choice_changed, state.described):
            signal.connect(self._fill)

    def _fill(self) -> None:
        if self._state.chosen != self._shown:  # What is being typed is about the earlier columns.
            self.label.hand_over()
            self.codes.hand_over()
        data, chosen = self._state.data, self._state.chosen
        if data is None:
            return
        self._shown = chosen
        self._editor.setVisible(bool(chosen))
        if chosen:
            self._fill_editor(data, chosen)
        else:
            self.title.setText(data.source.name if data.source else tr("Data"))
            self.about.setText(tr("Select a column to set its type, label and missing codes."))
        notes = [note.message for note in data.notes if note.code != "undeclared_missing"]
        self.details.setText(_details(data, chosen) if chosen else "\n".join(notes[:6]))
        self.details.setVisible(bool(self.details.text()))
        shapes = self._state.shapes
        found = {n: s for n in chosen or shapes if n in shapes and (s := shapes[n].suspects)}
        message = tr("In {names}, {codes} may stand for no answer.")
        codes = listing(map(cell_text, sorted({code for each in found.values() for code in each})))
        self._suspects.setText(message.format(names=listing(found, 5), codes=codes))
        for widget in (self._suspects, self.declare):
            widget.setVisible(bool(found))

    def _fill_editor(self, data: Dataset, chosen: tuple[str, ...]) -> None:
        infos, sole = [data.info(name) for name in chosen], len(chosen) == 1
        shape = self._state.shapes.get(chosen[0]) if sole else None
        self.title.setText(chosen[0] if sole else tr("{n:,} columns").format(n=len(chosen)))
        counts = tr("{n:,} answered, {missing:,} missing")
        about = counts.format(n=shape.n, missing=shape.missing) if shape else listing(chosen)
        self.about.setText(tr("A variable of the matrix") if data.is_matrix and sole else about)
        kinds, codes = {info.kind for info in infos}, {info.declared_missing for info in infos}
        texts = any(map(data.is_text, chosen))
        known = len(kinds) == 1 and not (texts and kinds == {"continuous"})
        self.kind.show_choice(list(kind_names()).index(infos[0].kind) if known else None)
        self.kind.buttons[1].setEnabled(not texts)
        self.kind.setVisible(not data.is_matrix)
        self._fields.setRowVisible(self.label, sole)
        self._fields.setRowVisible(self.codes, not data.is_matrix)
        self.label.show_text(infos[0].label)
        self.codes.show_text(infos[0].declared_missing if len(codes) == 1 else "")
        self.codes.setPlaceholderText(tr("none") if len(codes) == 1 else tr("various"))
        self._shape.setVisible(bool(shape and shape.bars))
        if shape:
            self.histogram.show_bars(shape.bars)
            for end, value in zip(self._ends, (shape.low, shape.high), strict=True):
                end.setText(cell_text(value))

    def _set_kind(self, at: int) -> None:
        data, kind = self._state.data, list(kind_names())[at]
        if data and (names := tuple(n for n in self._shown if data.info(n).kind != kind)):
            self._add(SetKind(names, kind))
        self._fill()

    def _set_label(self, text: str) -> None:
        if (data := self._state.data) and any(data.info(n).label != text for n in self._shown):
            self._add(SetLabel(self._shown, text))

    def _set_codes(self, text: str) -> None:
        data = self._state.data
        codes = (
            typed_codes(data, [n for n in self._shown if n in data.table.columns], text)
            if data
            else ()
        )
        if data and any(data.info(n).declared_missing != written(codes) for n in self._shown):
            self._add(DeclareMissing(self._shown, codes, only=True))
        self._fill()


def _details(data: Dataset, chosen: tuple[str, ...]) -> str:
    if len(chosen) > 1:
        return ""
    info = data.info(chosen[0])
    labels = [f"{cell_text(value)} = {text}" for value, text in info.value_labels]
    lines = [" · ".join(labels[:10] + ["…"] * (len(labels) > 10))]
    lines += [n.message for n in data.notes if n.code == "spellings" and n.variables == chosen]
    if data.is_text(chosen[0]):
        odd = [n for n in data.notes if n.code == "text_in_numbers" and n.variables == chosen]
        lines.append(odd[0].message if odd else tr("It holds text, so it cannot be in a model."))
    elif info.measure == "ordinal" and info.kind == "continuous":
        lines.append(tr("The file calls it ordinal. It counts as continuous until you say so."))
    return "\n".join(filter(None, lines))
