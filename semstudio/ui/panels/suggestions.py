"""Every modification index, with the tests for releasing restrictions and dropping arrows."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace as changed
from PySide6.QtWidgets import QCheckBox

from semstudio.analysis.suggestions import Suggestion, suggestions, wanted
from semstudio.diagram.edits.change import Edit
from semstudio.diagram.edits.labels import drop
from semstudio.diagram.edits.parameters import Place, release
from semstudio.errors.language import tr
from semstudio.model.table import MEAN, Row
from semstudio.report.suggestions import additions_sheet, drops_sheet, releases_sheet
from semstudio.ui.document import Document
from semstudio.ui.hints import Hints
from semstudio.ui.live import LiveFit
from semstudio.ui.panels.parameter_editor import typed_number
from semstudio.ui.panels.table_tab import Job, TableTab
from semstudio.ui.widgets.basics import Field, button, holding, label, row

if TYPE_CHECKING:
    from semstudio.analysis.result import Result


class SuggestionsTab(TableTab):
    def __init__(self, document: Document, live: LiveFit, hints: Hints) -> None:
        super().__init__(document, live, tr("Suggestions"), tr("Add"), tr("Release"), tr("Drop"))
        self._hints = hints
        titles = {
            "covariances": tr("Covariances"),
            "loadings": tr("Cross-loadings"),
            "paths": tr("Paths"),
        }
        self.filters = {kind: QCheckBox(title) for kind, title in titles.items()}
        self.threshold = Field(tr("Threshold"))
        self.threshold.setFixedWidth(54)
        self._settings = holding(
            row(*self.filters.values(), label("MI ≥", "muted"), self.threshold)
        )
        self.apply = button(tr("Apply"), self._apply)
        self.add_controls(self._settings, self.apply)
        for kind, box in self.filters.items():
            box.clicked.connect(lambda on, kind=kind: self._set(**{kind: on}))
        self.threshold.entered.connect(
            lambda text: self._set(threshold=max(typed_number(text) or 0.0, 0.0))
        )
        self.table.activated.connect(self._apply)
        self.table.selectionModel().selectionChanged.connect(self.follow_selection)

    def _set(self, **fields: object) -> None:
        self.document.look(suggesting=changed(self.document.project.view.suggesting, **fields))

    def subject(self) -> object:
        return super().subject(), self.document.project.view.suggesting

    def fill(self) -> None:
        settings = self.document.project.view.suggesting
        for kind, box in self.filters.items():
            box.setChecked(getattr(settings, kind))
        self.threshold.show_text(f"{settings.threshold:g}")
        self._settings.setVisible(self.choice == 0)
        self.apply.setText((tr("Add arrow"), tr("Release"), tr("Drop arrow"))[self.choice])
        super().fill()

    def job(self, result: Result) -> Job:
        settings = self.document.project.view.suggesting
        if self.choice == 0:
            return lambda: additions_sheet(result, wanted(suggestions(result), settings))
        make, about = (
            (releases_sheet, drops_sheet)[self.choice - 1],
            tr("Each test holds for one change at a time."),
        )
        return lambda: replace(make(result), about=about)

    def empty(self) -> str:
        return tr("No index reaches the threshold.") if self.choice == 0 else super().empty()

    def _chosen(self) -> object:
        shown = self.pages.currentWidget() is self.table and not self.table.rows.stale
        rows = self.table.selected_rows() if shown else []
        return self.table.rows.sheet.subjects[rows[0]] if len(rows) == 1 else None

    def follow_selection(self) -> None:
        self.apply.setEnabled(self._chosen() is not None)

    def _apply(self) -> None:
        chosen = self._chosen()
        if isinstance(chosen, Suggestion):
            self._hints.accept(chosen)
        elif isinstance(chosen, Row) and chosen.origin and self.choice == 2:
            self._respecify(tr("Drop arrow"), partial(drop, id_=chosen.origin))
        elif isinstance(chosen, Row) and chosen.origin:
            place = Place(
                chosen.origin,
                "mean" if chosen.op == MEAN else "variance" if chosen.is_variance else "parameter",
            )
            self._respecify(tr("Release"), partial(release, place=place))

    def _respecify(self, text: str, edit: Edit) -> None:
        """Make a change that the data suggested. The model from before the first one is kept."""
        document, before = self.document, self.document.project
        diagram, note, selected = edit(before.diagram)
        # A dropped arrow leaves no mark on the diagram, so only the copy tells of an earlier drop.
        copies = tr("{name}, as hypothesized"), tr("{name}, before suggestions")
        names = {copy.format(name=before.model.name) for copy in copies}
        is_kept = any(model.name in names for model in before.models)
        project = before if is_kept else before.keeping_original()
        if project is not before:
            kept = tr("The model as it was is kept as “{name}”.")
            note = f"{note} {kept.format(name=project.models[-1].name)}".strip()
        document.commit(text, project.with_model(diagram=diagram), selected)
        if note:
            document.said.emit(note, True)
