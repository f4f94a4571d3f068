"""Sorts columns into the sets of a template, beside a picture of the model that they make."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QListWidget, QTreeWidget, QTreeWidgetItem, QWidget

from semstudio.diagram.drawing import Diagram
from semstudio.diagram.edits.factors import by_stem, stem_of
from semstudio.diagram.templates import Sets, Template, from_template, templates
from semstudio.errors import SemError
from semstudio.errors.language import tr
from semstudio.ui.dialogs.basics import Dialog
from semstudio.ui.jobs import Latest
from semstudio.ui.panels.thumbnail import Thumbnail
from semstudio.ui.widgets.basics import STRETCH, button, column, frame, label, row

Flag = Qt.ItemFlag
SET = Flag.ItemIsEnabled | Flag.ItemIsSelectable | Flag.ItemIsDropEnabled
MEMBER = Flag.ItemIsEnabled | Flag.ItemIsSelectable | Flag.ItemIsDragEnabled


def first_sets(template: Template, chosen: Sequence[str], has_data: bool) -> dict[str, list[str]]:
    """Return a first guess. With no data, it has made-up names, for boxes to be bound later."""
    if not has_data:
        chosen = [
            f"{s}{n + 1}"
            for s in "xyz"[: max(template.sets, 1)]
            for n in range(max(template.columns, 3))
        ]
        chosen = ["x", "m", "y"] if template.roles else chosen
    if template.roles:
        parts = chosen[:1], chosen[1:-1], chosen[1:][-1:]
        return {role: list(part) for role, part in zip(template.roles, parts, strict=True)}
    return by_stem(chosen) or ({"F1": list(chosen)} if chosen else {})


def _build(kind: str, sets: Sets, columns: Sequence[str]) -> Diagram | SemError:
    try:
        return from_template(kind, sets, columns)
    except SemError as error:
        return error


class TemplateDialog(Dialog):
    def __init__(self, parent: QWidget, columns: Sequence[str], chosen: Sequence[str]) -> None:
        super().__init__(parent, tr("New model from a template"))
        self._templates, self._columns, self._chosen = templates(), columns, chosen
        self._roles: tuple[str, ...] | None = None
        self.diagram: Diagram | None = None
        self.kinds, self.columns, self.sets = (
            QListWidget(),
            QListWidget(),
            QTreeWidget(),
        )
        self.kinds.addItems([template.title for template in self._templates.values()])
        self.columns.addItems(columns)
        self.kinds.setSpacing(4)
        self.columns.setSpacing(3)
        for view, name, width in (
            (self.kinds, tr("Model"), 220),
            (self.columns, tr("Columns"), 140),
            (self.sets, tr("Sets"), 200),
        ):
            view.setProperty("role", "boxed")
            view.setAccessibleName(name)
            view.setFixedWidth(width)
        for view in (self.columns, self.sets):
            view.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.sets.setHeaderHidden(True)
        self.sets.setDragDropMode(QTreeWidget.DragDropMode.InternalMove)
        self.sets.invisibleRootItem().setFlags(Flag.ItemIsEnabled)
        self._new = button(tr("New set →"), self._new_set)
        moves = column(
            STRETCH,
            self._new,
            button(tr("Add to set →"), self._add),
            button(tr("Remove"), self._remove),
            STRETCH,
        )
        self._picture, self._about, self.problem = (
            Thumbnail(Diagram()),
            label(role="muted"),
            label(role="error"),
        )
        card = frame("card")
        card.setLayout(column(self._picture, margins=(8, 8, 8, 8)))
        card.setMinimumSize(380, 420)
        lists = [
            column(label(v.accessibleName(), "heading"), v)
            for v in (self.kinds, self.columns, self.sets)
        ]
        body = row(*lists[:2], moves, lists[2], card, spacing=12)
        body.setStretchFactor(card, 1)
        self.lay_out(
            body,
            row(
                self._about,
                label(tr("Drag to reorder; double-click to rename."), "muted"),
                STRETCH,
                self.problem,
            ),
        )

        self._worker, self._timer = Latest(self), QTimer(self, singleShot=True)
        self._worker.answered.connect(self._show)
        self._timer.timeout.connect(self._rebuild)
        model = self.sets.model()
        for signal in (model.rowsInserted, model.rowsRemoved, model.dataChanged):
            signal.connect(self._changed)
        self.kinds.currentRowChanged.connect(self._choose)
        self.finished.connect(self._worker.close)
        self.kinds.setCurrentRow(0)

    @property
    def template(self) -> Template:
        return list(self._templates.values())[self.kinds.currentRow()]

    def _choose(self) -> None:
        template = self.template
        if template.roles != self._roles or not self._columns:
            self._roles = template.roles
            self.sets.clear()
            for name, members in first_sets(template, self._chosen, bool(self._columns)).items():
                self._fill(self._add_set(name), members)
        self._new.setEnabled(not template.roles)
        self._about.setText(template.about)
        self._changed()

    def _add_set(self, name: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self.sets, [name])
        item.setFlags(SET if self._roles else SET | Flag.ItemIsEditable)
        font = item.font(0)
        font.setBold(True)
        item.setFont(0, font)
        item.setExpanded(True)
        return item

    def _tops(self) -> list[QTreeWidgetItem]:
        return _children(self.sets.invisibleRootItem())

    def _fill(self, target: QTreeWidgetItem, members: Sequence[str]) -> None:
        """A column that joins a set leaves the one it was in."""
        for top in self._tops():
            for child in _children(top):
                if child.text(0) in members:
                    top.removeChild(child)
        for name in members:
            QTreeWidgetItem(target, [name]).setFlags(MEMBER)
        for top in self._tops():
            if not top.childCount() and not self._roles:
                self.sets.invisibleRootItem().removeChild(top)

    def _picked(self) -> list[str]:
        return [item.text() for item in sorted(self.columns.selectedItems(), key=self.columns.row)]

    def _new_set(self) -> None:
        if members := self._picked():
            taken = {top.text(0) for top in self._tops()}
            names = (stem_of(members[0]), *(f"F{n + 1}" for n in range(len(taken) + 1)))
            self._fill(
                self._add_set(next(name for name in names if name and name not in taken)), members
            )

    def _add(self) -> None:
        if item := self.sets.currentItem() or next(reversed(self._tops()), None):
            self._fill(item.parent() or item, self._picked())

    def _remove(self) -> None:
        chosen = self.sets.selectedItems()
        for top in self._tops():
            for child in _children(top):
                if child in chosen or top in chosen:
                    top.removeChild(child)
        for top in self._tops()[:1]:
            self._fill(top, ())

    def _changed(self) -> None:
        self.ok.setEnabled(False)
        self._worker.cancel()
        self._timer.start(0)

    def _rebuild(self) -> None:
        sets = {top.text(0).strip(): [c.text(0) for c in _children(top)] for top in self._tops()}
        if len(sets) < len(self._tops()):
            self._show(SemError(tr("Each set needs a name of its own.")))
        elif self.isVisible():
            kind = list(self._templates)[self.kinds.currentRow()]
            self._worker.ask(partial(_build, kind, sets, self._columns))

    def _show(self, outcome: Diagram | SemError) -> None:
        self.diagram = outcome if isinstance(outcome, Diagram) else None
        self.problem.setText(outcome.message if isinstance(outcome, SemError) else "")
        self._picture.show_diagram(self.diagram or Diagram())
        self.ok.setEnabled(self.diagram is not None)


def _children(item: QTreeWidgetItem) -> list[QTreeWidgetItem]:
    return [child for at in range(item.childCount()) if (child := item.child(at))]
