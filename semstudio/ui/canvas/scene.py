"""Turns the document and its live fit into the figure that the canvas shows."""

from dataclasses import replace

from semstudio.diagram.drawing import Diagram, Id, Variable
from semstudio.render.figure import Figure
from semstudio.render.ghosts import ghost_marks
from semstudio.render.marks import Mark
from semstudio.render.overlay import Overlay, overlay
from semstudio.render.styles import STYLES, Style
from semstudio.report.estimates import estimate_lines
from semstudio.ui import theme
from semstudio.ui.document import Document
from semstudio.ui.hints import Hints
from semstudio.ui.live import LiveFit


class Scene:
    """Rebuilds only when asked for, and only as much as has changed."""

    def __init__(self, document: Document, live: LiveFit, hints: Hints) -> None:
        self._document, self._live, self._hints = document, live, hints
        self._ghosts: list[Mark] = []
        self._ghosted: object = None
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

    def describe(self, id_: Id) -> list[str]:
        """Return the lines of an item's tooltip."""
        if id_ < 0:
            return self._hints.describe(id_)
        item, result, data = (
            self._document.diagram.items[id_],
            self._live.result,
            self._document.project.data,
        )
        lines = []
        if isinstance(item, Variable):
            lines += [item.name, data.info(item.name).label if data else ""]
        if result and result.converged and not self._live.stale:
            lines += estimate_lines(result, id_)
        return lines + [finding.title for finding in self._live.findings if id_ in finding.ids]

    def _update(self) -> None:
        document, live, old = self._document, self._live, self._figure
        diagram, view = self.preview or document.diagram, document.project.view
        laid_out = diagram, view, live.result, live.stale
        if laid_out != self._laid_out:
            self._laid_out, self._coloured = laid_out, None
            texts = old.overlay if self.preview else overlay(diagram, view, live.result, live.stale)
            # Labels hold still during a drag, and while greyed numbers wait for their successors.
            self._figure = Figure.of(
                diagram, view, texts, old if self.preview or live.stale else None
            )
        coloured = (
            document.selection,
            live.findings,
            theme.colours,
            self._hints.ghosts,
            self._hints.marked,
        )
        if coloured != self._coloured:
            self._coloured, style = coloured, theme.on_screen(STYLES[view.style])
            unbound = (f.ids for f in live.findings if f.code == "unknown_variable")
            self._figure = replace(
                self._figure,
                style=style,
                tints=self._tints(style),
                dashed=frozenset().union(*unbound),
            )
            self._marks = [*self._figure.marks(), *self._ghost_marks()]

    def _ghost_marks(self) -> list[Mark]:
        style, ghosts = self._figure.style, [] if self.preview else self._hints.ghosts
        if (ghosted := (self._laid_out, ghosts, style)) != self._ghosted:
            colour = style.compared if self._hints.comparing else style.caution
            self._ghosted, self._ghosts = ghosted, ghost_marks(self._figure, ghosts, colour)
        return self._ghosts

    def _tints(self, style: Style) -> dict[Id, str]:
        findings = self._live.findings
        tints: dict[Id, str] = {}
        for level, colour in (("caution", style.caution), ("trouble", style.trouble)):
            tints |= {id_: colour for f in findings if f.level == level for id_ in f.ids}
        tints |= dict.fromkeys(self._hints.marked, style.compared)
        return tints | dict.fromkeys(self._document.selection, style.selected)
