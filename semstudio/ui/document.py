"""The open project, with its selection and its history."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from semstudio.diagram.drawing import Diagram, Id
from semstudio.diagram.edits.change import Edit
from semstudio.errors import SemError
from semstudio.project.project import Project


class Step(NamedTuple):
    """The state on the other side of the edit called `text`."""

    text: str
    project: Project
    selection: frozenset[Id]


class Document(QObject):
    changed = Signal()
    replaced = Signal()
    """Another project or another model is on the canvas. It follows `changed`."""
    loaded = Signal()
    grown = Signal()
    """Something was added that may lie out of view."""
    selection_changed = Signal()
    said = Signal(str, bool)
    """A message for the user, and whether it tells of an edit that can be undone."""

    def __init__(self) -> None:
        super().__init__()
        self.project = Project()
        self.path: Path | None = None
        self.title = ""
        self.selection: frozenset[Id] = frozenset()
        self.past: list[Step] = []
        self.future: list[Step] = []
        self._saved: Project | None = self.project
        self._run: object = None

    @property
    def diagram(self) -> Diagram:
        return self.project.diagram

    @property
    def columns(self) -> tuple[str, ...]:
        return self.project.data.names if self.project.data else ()

    @property
    def modified(self) -> bool:
        return (
            self._saved is None
            or replace(self._as_shown(self._saved), active=self.project.active) != self.project
        )

    def load(
        self, project: Project, path: Path | None = None, title: str = "", saved: bool = True
    ) -> None:
        self.past, self.future, self.path = [], [], path
        self.title, self._saved = path.stem if path else title, project if saved else None
        self._show(project, frozenset(), other=True)
        self.loaded.emit()

    def mark_saved(self, path: Path) -> None:
        self.path, self.title, self._saved = path, path.stem, self.project
        self.changed.emit()

    def edit(self, text: str, edit: Edit, run: object = None) -> bool:
        """Make an edit one undo step. One that is refused says why, and returns False."""
        try:
            diagram, note, selected = edit(self.diagram)
        except SemError as error:
            self.say(error.message)
            return False
        differs = diagram != self.diagram
        self.commit(text, self.project.with_model(diagram=diagram), selected, run)
        if note:
            self.said.emit(note, differs)
        return True

    def commit(
        self, text: str, project: Project, selected: Iterable[Id] | None = None, run: object = None
    ) -> None:
        """Commits in a row that give the same `run`, as nudges do, are undone together."""
        selection = self.selection if selected is None else frozenset(selected)
        if project == self.project:
            self.select(selection)
            return
        if run is None or run != self._run:
            self.past.append(Step(text, self.project, self.selection))
        self.future.clear()
        self._show(project, selection, run=run)

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def _travel(self, source: list[Step], target: list[Step]) -> None:
        if source:
            step = source.pop()
            target.append(Step(step.text, self.project, self.selection))
            self._show(self._as_shown(step.project), step.selection)

    def look(self, **fields: object) -> None:
        """Change which numbers or suggestions show. Like the zoom, that is no edit to undo."""
        self._show(self.project.with_view(**fields), self.selection)

    def show_model(self, position: int) -> None:
        if position != self.project.active:
            self._show(replace(self.project, active=position), frozenset())

    def _as_shown(self, project: Project) -> Project:
        view = self.project.view
        return project.with_view(numbers=view.numbers, suggesting=view.suggesting)

    def select(self, ids: Iterable[Id]) -> None:
        selection = frozenset(ids).intersection(self.diagram.items)
        if selection != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def say(self, message: str) -> None:
        self.said.emit(message, False)

    def _show(
        self, project: Project, selection: frozenset[Id], run: object = None, other: bool = False
    ) -> None:
        """`changed` stands for a change of selection too, so that panels refresh only once."""
        old, self.project, self._run = self.project, project, run
        self.selection = selection.intersection(project.diagram.items)
        self.changed.emit()
        renamed = len(old.models) == len(project.models)
        if (
            other
            or old.active != project.active
            or (old.model.name != project.model.name and not renamed)
        ):
            self.replaced.emit()
