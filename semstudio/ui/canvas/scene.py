"""Turns the document and its live fit into the figure that the canvas shows."""

from dataclasses import replace

from semstudio.diagram.drawing import Diagram, Id
from semstudio.render.figure import Figure
from semstudio.render.marks import Mark
from semstudio.render.overlay import Overlay, overlay
from semstudio.ui.document import Document
from semstudio.ui.live import LiveFit


class Scene:
    """Rebuilds only when asked for, and only as much as has changed."""

    def __init__(self, document: Document, live: LiveFit) -> None:
        self._document, self._live = document, live
        self.preview: Diagram | None = None
        self._figure = Figure.of(Diagram(), document.project.view, Overlay())
        self._marks: list[Mark] = []
        self._laid_out: object = None
        self._coloured: object = None

    @property
    def figure(self) -> Figure:
        self._update()
        return self._figure

    @property
    def marks(self) -> list[Mark]:
        self._update()
        return self._marks

    def _update(self) -> None:
        document, live, old = self._document, self._live, self._figure
        diagram, view = self.preview or document.diagram, document.project.view
        laid_out = diagram, view, live.result, live.stale
        if laid_out != self._laid_out:
            self._laid_out, self._coloured = laid_out, None
            texts = old.overlay if self.preview else overlay(diagram, view, live.result, live.stale)
            # Labels hold still during a drag, and while greyed numbers wait for their successors.
            keep = old.placements if self.preview or live.stale else None
            self._figure = Figure.of(diagram, view, texts, keep)
        coloured = document.selection, live.findings
        if coloured != self._coloured:
            self._coloured = coloured
            unbound = (f.ids for f in live.findings if f.code == "unknown_variable")
            self._figure = replace(
                self._figure, tints=self._tints(), dashed=frozenset().union(*unbound)
            )
            self._marks = self._figure.marks()

    def _tints(self) -> dict[Id, str]:
        style, findings = self._figure.style, self._live.findings
        tints: dict[Id, str] = {}
        for level, colour in (("caution", style.caution), ("trouble", style.trouble)):
            tints |= {id_: colour for f in findings if f.level == level for id_ in f.ids}
        return tints | dict.fromkeys(self._document.selection, style.selected)
