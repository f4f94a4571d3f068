"""The Analyze menu."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import msgspec

from semstudio.data.steps import with_step
from semstudio.diagram.edits.structure import add_method_factor
from semstudio.errors import SemError, listing
from semstudio.errors.language import tr
from semstudio.project.project import Model
from semstudio.report.method import PROGRAMS
from semstudio.ui.commands.action import Action, Menu, has_drawing
from semstudio.ui.commands.model import add_model
from semstudio.ui.jobs import wait_for
from semstudio.ui.panels.results import tab_titles

if TYPE_CHECKING:
    from semstudio.ui.window import Window


def _toggle_suggestions(window: Window) -> None:
    settings = window.document.project.view.suggesting
    window.document.look(suggesting=msgspec.structs.replace(settings, shown=not settings.shown))
    if not settings.shown:
        window.results.tabs.setCurrentWidget(window.results.suggestions)


def _method_factor(window: Window) -> None:
    document = window.document
    made = wait_for(
        window, tr("Drawing…"), partial(add_method_factor, document.diagram, document.columns)
    )
    name = tr("{name}, with method factor").format(name=document.project.model.name)
    add_model(window, tr("Add method factor"), name, made.diagram)
    window.results.open_tab("comparison")


def _scores(window: Window, method: str) -> None:
    from semstudio.data.scores import scores_step  # pandas loads after the window shows.

    document, data, result = (
        window.document,
        window.document.project.data,
        window.live.current(window),
    )
    if not (data and result):
        raise SemError(tr("Factor scores need a fitted model."))
    scores = wait_for(window, tr("Scoring…"), partial(result.factor_scores, method)).dropna(
        axis=1, how="all"
    )
    about = tr("Factor score ({method}) from “{model}”").format(
        method=method, model=document.project.model.name
    )
    columns = {f"{name}_score": scores[name] for name in scores}
    scored = with_step(data, scores_step(data, columns, about))
    document.commit(tr("Add factor scores"), replace(document.project, data=scored))
    message = tr("New columns: {names}. File › Export data writes them out with the others.")
    document.said.emit(message.format(names=listing(scored.names[len(data.names) :])), True)


def _estimate_with(window: Window, choices: Mapping[str, object], everywhere: bool = True) -> None:
    project = window.document.project

    def change(model: Model) -> dict[str, object]:
        options = msgspec.structs.replace(model.options, **choices)
        return {"options": options} if everywhere or model is project.model else {}

    if (changed := project.with_each_model(change)) != project:
        window.document.commit(tr("Change estimation"), changed)


def _choose_estimation(window: Window) -> None:
    from semstudio.analysis.source import situation_of  # NumPy loads after the window shows.
    from semstudio.ui.dialogs.estimation import EstimationDialog

    project = window.document.project
    job = partial(situation_of, project.diagram, project.data, project.model.options)
    dialog = EstimationDialog(window, project, wait_for(window, tr("Computing…"), job))
    if dialog.ask():
        _estimate_with(window, dialog.choices(), dialog.everywhere.isChecked())


def _use_mlr(window: Window) -> None:
    choices = {"estimator": "MLR"}
    if window.document.project.model.options.missing == "pairwise":
        choices["missing"] = "auto"
    _estimate_with(window, choices | {"convention": "lavaan"})


def _convention(name: str, title: str, key: str) -> Action:
    return Action(
        f"convention_{name}",
        tr("Numbers as in {program}").format(program=title),
        lambda w: w.document.commit(
            tr("Change convention"), w.document.project.with_convention(name)
        ),
        (key,),
        checked=lambda w: w.document.project.model.options.convention == name,
    )


def _tab(name: str, title: str, number: int) -> Action:
    return Action(f"tab_{name}", title, lambda w: w.results.open_tab(name), (f"Alt+{number % 10}",))


def analyze_menu() -> Menu:
    def has_factors(window: Window) -> bool:
        return any(window.document.diagram.loadings.values())

    conventions = zip(PROGRAMS.items(), ("N, L", "N, A", "N, I"), strict=True)
    return Menu(
        tr("&Analyze"),
        [
            Action(
                "estimation",
                tr("Estimation…"),
                _choose_estimation,
                ("E, E",),
                about=tr("The estimator, missing values, clusters and weights."),
            ),
            Action("use_mlr", tr("Use robust ML (MLR)"), _use_mlr, ("E, R",), enabled=has_drawing),
            None,
            Action(
                "suggestions",
                tr("Suggestions"),
                _toggle_suggestions,
                ("S",),
                "bulb",
                has_drawing,
                lambda w: w.document.project.view.suggesting.shown,
                about=tr("Show the largest modification indices on the diagram."),
            ),
            Menu(
                tr("Show results"), [_tab(*tab, n) for n, tab in enumerate(tab_titles().items(), 1)]
            ),
            Menu(tr("Convention"), [_convention(*pair, key) for pair, key in conventions]),
            None,
            Action(
                "method_factor",
                tr("Add a common-method factor"),
                _method_factor,
                ("N, M",),
                enabled=has_factors,
            ),
            Action(
                "second_sample",
                tr("Cross-validate on a second sample…"),
                lambda w: w.files.choose_second_sample(),
                ("N, V",),
                enabled=has_drawing,
            ),
            Action(
                "no_second_sample",
                tr("Remove the second sample"),
                lambda w: w.document.commit(
                    tr("Remove the second sample"), replace(w.document.project, second_sample=None)
                ),
                ("N, X",),
                enabled=lambda w: w.document.project.second_sample,
            ),
            None,
            Action(
                "scores",
                tr("Add factor scores to the data"),
                lambda w: _scores(w, "regression"),
                ("N, R",),
                enabled=has_factors,
            ),
            Action(
                "bartlett_scores",
                tr("Add Bartlett scores to the data"),
                lambda w: _scores(w, "bartlett"),
                ("N, B",),
                enabled=has_factors,
            ),
        ],
    )
