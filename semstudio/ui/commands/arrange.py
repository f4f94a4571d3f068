"""The Arrange menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from semstudio.diagram.edits import arrange
from semstudio.diagram.edits.change import Edit
from semstudio.errors.language import tr
from semstudio.ui import settings
from semstudio.ui.commands.action import Action, Menu, has_drawing, has_selection, on_selection
from semstudio.ui.dialogs.appearance import LookDialog
from semstudio.ui.jobs import wait_for

if TYPE_CHECKING:
    from semstudio.ui.window import Window


def edit_slowly(window: Window, text: str, edit: Edit) -> None:
    """For edits that lay out a whole model, which may take long enough to need Cancel."""
    change = wait_for(window, f"{text}…", partial(edit, window.document.diagram))
    window.document.edit(text, lambda _: change)


def _tidy(window: Window) -> None:
    selection = window.document.selection
    edit_slowly(window, tr("Tidy"), partial(arrange.tidy_up, ids=selection))
    window.canvas.reveal_selection() if len(selection) > 1 else window.canvas.fit_in_view()


def _leaders(window: Window) -> int:
    return len(arrange.leaders(window.document.diagram, window.document.selection))


def _factors(window: Window) -> bool:
    diagram = window.document.diagram
    return any(arrange.owner_of(diagram, id_) for id_ in window.document.selection)


def _one_indicator(window: Window) -> bool:
    selection = window.document.selection
    return (
        len(selection) == 1
        and _factors(window)
        and min(selection) not in window.document.diagram.loadings
    )


def _reorder(id_: str, text: str, keys: tuple[str, ...], steps: int) -> Action:
    def run(window: Window) -> None:
        window.document.edit(
            text, partial(arrange.reorder, box=min(window.document.selection), steps=steps)
        )

    return Action(id_, text, run, keys, enabled=_one_indicator)


def _look(window: Window) -> None:
    document = window.document
    look = document.diagram.items[min(document.selection)].look
    if (dialog := LookDialog(window, look, document.project.view)).ask():
        document.edit(
            tr("Font and colour"),
            partial(arrange.restyle, ids=document.selection, **dialog.changes()),
        )


def _toggle_snap(window: Window) -> None:
    window.canvas.snaps = not window.canvas.snaps
    settings.store().setValue("snap", window.canvas.snaps)


def arrange_menu() -> Menu:
    def align(id_: str, text: str, key: str, axis: int, edge: int) -> Action:
        return on_selection(
            id_, text, key, arrange.align, lambda w: _leaders(w) > 1, axis=axis, edge=edge
        )

    def spread(id_: str, text: str, key: str, axis: int) -> Action:
        return on_selection(
            id_, text, key, arrange.distribute, lambda w: _leaders(w) > 2, axis=axis
        )

    def flip(id_: str, text: str, key: str, **side: Any) -> Action:
        return on_selection(id_, text, key, arrange.flip, _factors, **side)

    return Menu(
        tr("A&rrange"),
        [
            Action(
                "tidy",
                tr("Tidy"),
                _tidy,
                ("T",),
                "tidy",
                has_drawing,
                about=tr("Lay out the selection, or the whole model."),
            ),
            None,
            Menu(
                tr("Indicators"),
                [
                    flip("flip", tr("Turn indicators"), "R"),
                    flip("flip_left", tr("Indicators to the left"), "I, L", side="left"),
                    flip("flip_right", tr("Indicators to the right"), "I, R", side="right"),
                    flip("flip_top", tr("Indicators above"), "I, A", side="top"),
                    flip("flip_bottom", tr("Indicators below"), "I, B", side="bottom"),
                    None,
                    _reorder("earlier", tr("Move indicator earlier"), ("Alt+Up", "Alt+Left"), -1),
                    _reorder("later", tr("Move indicator later"), ("Alt+Down", "Alt+Right"), 1),
                ],
            ),
            Menu(
                tr("Align"),
                [
                    align("align_column", tr("Align in a column"), "A, C", 0, 0),
                    align("align_row", tr("Align in a row"), "A, M", 1, 0),
                    align("align_left", tr("Align left edges"), "A, L", 0, -1),
                    align("align_right", tr("Align right edges"), "A, R", 0, 1),
                    align("align_top", tr("Align top edges"), "A, T", 1, -1),
                    align("align_bottom", tr("Align bottom edges"), "A, B", 1, 1),
                    None,
                    spread("spread_across", tr("Distribute across"), "A, H", 0),
                    spread("spread_down", tr("Distribute down"), "A, V", 1),
                ],
            ),
            on_selection(
                "same_size",
                tr("Same size"),
                "A, S",
                arrange.same_size,
                lambda w: len(w.document.selection) > 1,
            ),
            on_selection(
                "reset", tr("Reset size and bend"), "A, 0", arrange.reset_shape, has_selection
            ),
            Action("look", tr("Font and colour…"), _look, ("Ctrl+Shift+F",), enabled=has_selection),
            None,
            Action(
                "snap",
                tr("Snap to grid and guides"),
                _toggle_snap,
                ("A, G",),
                checked=lambda w: w.canvas.snaps,
            ),
        ],
    )
