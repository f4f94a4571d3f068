"""What lies over the diagram but is no part of it: suggestions, or another model's arrows."""

from __future__ import annotations

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from semstudio.analysis.suggestions import Suggestion, accept, claim, suggestions, wanted
from semstudio.diagram.differences import differences
from semstudio.diagram.drawing import Diagram, Id
from semstudio.errors.language import tr
from semstudio.render.ghosts import Ghost
from semstudio.report import numbers
from semstudio.ui.document import Document
from semstudio.ui.jobs import Latest
from semstudio.ui.live import LiveFit

MOST_DRAWN = 5


class Hints(QObject):
    """`marked` are the items that the compared model lacks, or has otherwise."""

    changed = Signal()

    def __init__(self, document: Document, live: LiveFit) -> None:
        super().__init__(document)
        self._document, self._live, self._worker = document, live, Latest(self)
        self._asked: object = None
        self._found: list[Suggestion] = []
        self._drawn: list[Suggestion] = []
        self._other: Diagram | None = None
        self.ghosts: list[Ghost] = []
        self.marked: frozenset[Id] = frozenset()
        self.busy = False
        self._worker.answered.connect(self._answered)
        live.changed.connect(self._update)
        document.changed.connect(self._update)

    @property
    def comparing(self) -> bool:
        return self._other is not None

    def compare_with(self, other: Diagram | None) -> None:
        self._other = other
        self._update()

    def _update(self) -> None:
        live, diagram, settings = (
            self._live,
            self._document.diagram,
            self._document.project.view.suggesting,
        )
        result = (
            live.result
            if settings.shown and not live.stale and live.result and live.result.converged
            else None
        )
        if result is not self._asked:
            self._asked, self._found, self.busy = result, [], result is not None
            self._worker.cancel()
            if result:
                self._worker.ask(partial(suggestions, result))
        self._drawn, marked = [], frozenset[Id]()
        if self._other:
            extra, changed, lacking = differences(diagram, self._other)
            ghosts = [
                Ghost(replace(link, id=-n), tr("other model")) for n, link in enumerate(lacking, 1)
            ]
            marked = extra | changed
        else:
            self._drawn = _largest(wanted(self._found, settings))
            ghosts = [
                Ghost(s.link(diagram, -n), self._label(s)) for n, s in enumerate(self._drawn, 1)
            ]
        if (ghosts, marked) != (self.ghosts, self.marked):
            self.ghosts, self.marked = ghosts, marked
            self.changed.emit()

    def _label(self, suggestion: Suggestion) -> str:
        sets = list(dict.fromkeys(s.equivalent for s in self._drawn if s.equivalent))
        mark = f" ≡{'abcdefgh'[sets.index(suggestion.equivalent)]}" if suggestion.equivalent else ""
        raw = self._document.project.view.numbers == "estimates"
        change = (
            numbers.estimate(suggestion.epc, 2) if raw else numbers.bounded(suggestion.sepc_all, 2)
        )
        return f"MI {suggestion.mi:.1f}{mark}\n{'+' * (suggestion.epc > 0)}{change}"

    def _answered(self, found: list[Suggestion]) -> None:
        self._found, self.busy = found, False
        self._update()

    def describe(self, ghost: Id) -> list[str]:
        if self.comparing:
            return [tr("Only the compared model has this arrow.")]
        return [
            *claim(self._document.diagram, self._drawn[-ghost - 1], self._found),
            tr("Click to add it."),
        ]

    def click(self, ghost: Id) -> None:
        if 0 < -ghost <= len(self._drawn):
            self.accept(self._drawn[-ghost - 1])

    def accept(self, suggestion: Suggestion) -> None:
        """Add the arrow. The model from before any suggestion is kept, to compare and report."""
        document, before = self._document, self._document.project
        diagram, note, selected = accept(before.diagram, suggestion)
        project = before.keeping_original()
        if project is not before:
            kept = tr("The model as it was is kept as “{name}”.").format(
                name=project.models[-1].name
            )
            note = f"{note} {kept}".strip()
        document.commit(tr("Add suggested arrow"), project.with_model(diagram=diagram), selected)
        if note:
            document.said.emit(note, True)


def _largest(found: list[Suggestion]) -> list[Suggestion]:
    """Return the first few, and those equivalent to them. One arrow serves all groups."""
    distinct = list({s.key: s for s in reversed(found[:60])}.values())[::-1]
    distinct.sort(key=lambda s: -round(s.mi, 3))
    sets = {s.equivalent for s in distinct[:MOST_DRAWN]} - {0}
    return [s for at, s in enumerate(distinct) if at < MOST_DRAWN or s.equivalent in sets][
        : MOST_DRAWN + 3
    ]
