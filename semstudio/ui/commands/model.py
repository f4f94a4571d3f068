"""The Model menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QInputDialog

from semstudio.diagram.drawing import Diagram, Id, Path
from semstudio.diagram.edits import arrows, factors
from semstudio.diagram.edits.parameters import set_means
from semstudio.diagram.edits.structure import building_blocks, make_structural
from semstudio.errors import SemError
from semstudio.errors.language import tr
from semstudio.ui.canvas.drop import drop_as_controls, drop_as_factors, landing_place
from semstudio.ui.commands.action import Action, Menu, has_drawing, on_selection, sole
from semstudio.ui.dialogs.structural import StructuralDialog
from semstudio.ui.jobs import wait_for
from semstudio.ui.panels.parameter_editor import typed_number

if TYPE_CHECKING:
    from semstudio.ui.window import Window


def add_model(window: Window, text: str, name: str, diagram: Diagram) -> None:
    window.document.commit(text, window.document.project.adding(name, diagram), ())
    window.canvas.fit_in_view()


def _duplicate(window: Window) -> None:
    model = window.document.project.model
    add_model(
        window, tr("Duplicate model"), tr("{name}, copy").format(name=model.name), model.diagram
    )


def _delete(window: Window) -> None:
    document, name = window.document, window.document.project.model.name
    document.commit(tr("Delete model"), document.project.without_model(), ())
    document.said.emit(tr("“{name}” was deleted.").format(name=name), True)


def _toggle_hypothesized(window: Window) -> None:
    project = window.document.project
    window.document.commit(
        tr("Mark as hypothesized"), project.with_hypothesized(not project.model.hypothesized)
    )


def _step(window: Window, by: int) -> None:
    project = window.document.project
    window.document.show_model((project.active + by) % len(project.models))


def _from_template(window: Window) -> None:
    from semstudio.ui.dialogs.templates import TemplateDialog  # The parser loads on first use.

    columns = window.document.columns
    dialog = TemplateDialog(
        window,
        columns,
        window.variables.list.chosen()
        or [n for names in factors.by_stem(columns).values() for n in names][:60],
    )
    if dialog.ask() and dialog.diagram:
        add_model(window, tr("New model"), dialog.template.title, dialog.diagram)


def _make_structural(window: Window) -> None:
    diagram = window.document.diagram
    if (dialog := StructuralDialog(window, diagram)).ask():
        job = partial(make_structural, diagram, dialog.stages(), dialog.direct.isChecked())
        made = wait_for(window, tr("Drawing…"), job).diagram
        add_model(window, tr("Make structural model"), tr("Structural model"), made)


def _by_stem(window: Window) -> None:
    columns = window.variables.list.chosen() or window.document.columns
    drop_as_factors(window.canvas, columns, landing_place(window.canvas, len(columns)))


def _controls(window: Window) -> None:
    if not (columns := window.variables.list.chosen()):
        raise SemError(tr("Select the control variables in the list of columns first."))
    drop_as_controls(window.canvas, columns, (0, 0))


def _marker(window: Window) -> Id | None:
    """Return the selected loading, or the one loading of the selected indicator."""
    diagram, id_ = window.document.diagram, sole(window)
    found = [p.id for p in diagram.paths if p.kind == "loading" and id_ in (p.id, p.target)]
    return found[0] if len(found) == 1 else None


def _single_indicator(window: Window) -> Id | None:
    diagram, selection = window.document.diagram, window.document.selection
    lone = [paths[0] for paths in diagram.loadings.values() if len(paths) == 1]
    found = [
        p.target for p in lone if selection & {p.id, *p.ends} and p.target not in diagram.loadings
    ]
    return found[0] if len(found) == 1 else None


def _from_reliability(window: Window) -> None:
    from semstudio.analysis.source import variance_of  # NumPy loads after the window shows.

    document, box = window.document, _single_indicator(window) or 0
    name = document.diagram.variable[box].name
    variance = variance_of(
        name, document.diagram, document.project.data, document.project.model.options
    )
    question = tr("The indicator's reliability, such as its scale's α:")
    text, given = QInputDialog.getText(window, tr("Fix error from reliability"), question)
    if given:
        reliability = typed_number(text) or 0.0
        edit = partial(
            factors.fix_from_reliability, box=box, reliability=reliability, variance=variance
        )
        document.edit(tr("Fix error from reliability"), edit)


def _toggle_means(window: Window) -> None:
    window.document.edit(
        tr("Means and intercepts"), partial(set_means, means=not window.document.diagram.means)
    )


def model_menu() -> Menu:
    def several(window: Window) -> bool:
        return len(window.document.project.models) > 1

    def is_path(window: Window) -> bool:
        return isinstance(window.document.diagram.items.get(sole(window)), Path)

    return Menu(
        tr("&Model"),
        [
            Action(
                "template",
                tr("New from template…"),
                _from_template,
                ("Ctrl+T",),
                about=tr("CFA, second-order, bifactor, MTMM, mediation, growth, panel"),
            ),
            Action(
                "by_stem",
                tr("Factors from column stems"),
                _by_stem,
                ("M, F",),
                enabled=lambda w: w.document.columns,
                about=tr("Columns such as sat1 to sat5 become a factor each."),
            ),
            Action(
                "structural",
                tr("Make structural model…"),
                _make_structural,
                ("M, S",),
                enabled=lambda w: len(building_blocks(w.document.diagram)) > 1,
            ),
            Action(
                "controls",
                tr("Add as controls"),
                _controls,
                ("M, C",),
                enabled=lambda w: w.document.columns and has_drawing(w),
            ),
            None,
            on_selection(
                "covary",
                tr("Covary selected"),
                "Shift+C",
                arrows.covary_all,
                lambda w: len(w.document.selection & w.document.diagram.variable.keys()) > 1,
            ),
            Action(
                "reverse",
                tr("Reverse path"),
                lambda w: w.document.edit(tr("Reverse path"), partial(arrows.reverse, id_=sole(w))),
                ("Shift+R",),
                enabled=is_path,
            ),
            Action(
                "marker",
                tr("Make this the marker"),
                lambda w: w.document.edit(
                    tr("Change marker"), partial(factors.make_marker, loading=_marker(w) or 0)
                ),
                ("M, 1",),
                enabled=_marker,
            ),
            Action(
                "by_variance",
                tr("Scale by variance"),
                lambda w: w.document.edit(
                    tr("Scale by variance"), partial(factors.scale_by_variance, factor=sole(w))
                ),
                ("M, V",),
                enabled=lambda w: sole(w) in w.document.diagram.loadings,
            ),
            Action(
                "reliability",
                tr("Fix error from reliability…"),
                _from_reliability,
                ("M, R",),
                enabled=_single_indicator,
            ),
            Action(
                "means",
                tr("Means and intercepts"),
                _toggle_means,
                ("M, M",),
                checked=lambda w: w.document.diagram.means,
            ),
            None,
            Action(
                "new_model",
                tr("New model"),
                lambda w: add_model(w, tr("New model"), tr("Model"), Diagram()),
                ("M, N",),
                enabled=has_drawing,
            ),
            Action(
                "duplicate_model", tr("Duplicate model"), _duplicate, ("M, D",), enabled=has_drawing
            ),
            Action("rename_model", tr("Rename model"), lambda w: w.models.rename(), ("M, E",)),
            Action(
                "hypothesized",
                tr("This is the hypothesized model"),
                _toggle_hypothesized,
                ("M, H",),
                checked=lambda w: w.document.project.model.hypothesized,
            ),
            Action("delete_model", tr("Delete model"), _delete, ("M, X",), enabled=several),
            Action(
                "next_model",
                tr("Next model"),
                lambda w: _step(w, 1),
                ("Ctrl+PgDown",),
                enabled=several,
            ),
            Action(
                "previous_model",
                tr("Previous model"),
                lambda w: _step(w, -1),
                ("Ctrl+PgUp",),
                enabled=several,
            ),
        ],
    )
