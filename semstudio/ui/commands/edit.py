"""The Edit and Draw menus."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from semstudio.diagram.edits.removal import remove
from semstudio.errors.language import tr
from semstudio.ui.commands.action import Action, Menu, has_drawing, has_selection

if TYPE_CHECKING:
    from semstudio.ui.window import Window


def _one_variable(window: Window) -> bool:
    selection = window.document.selection
    return len(selection) == 1 and min(selection) in window.document.diagram.variable


def _delete(window: Window) -> None:
    window.document.edit(tr("Delete"), partial(remove, ids=window.document.selection))


def edit_menu() -> Menu:
    return Menu(
        tr("&Edit"),
        [
            Action(
                "undo",
                tr("Undo"),
                lambda w: w.document.undo(),
                ("Ctrl+Z",),
                "undo",
                lambda w: w.document.past,
            ),
            Action(
                "redo",
                tr("Redo"),
                lambda w: w.document.redo(),
                ("Ctrl+Y", "Ctrl+Shift+Z"),
                "redo",
                lambda w: w.document.future,
            ),
            None,
            Action(
                "rename",
                tr("Rename"),
                lambda w: w.canvas.rename(min(w.document.selection)),
                ("Return", "Enter"),
                enabled=_one_variable,
                on_canvas=True,
            ),
            Action("delete", tr("Delete"), _delete, ("Del", "Backspace"), enabled=has_selection),
            Action(
                "select_all",
                tr("Select all"),
                lambda w: w.document.select(w.document.diagram.items),
                ("Ctrl+A",),
                enabled=has_drawing,
                on_canvas=True,
            ),
            Action(
                "find",
                tr("Search columns"),
                lambda w: w.variables.search.setFocus(),
                ("Ctrl+F",),
                enabled=lambda w: w.document.columns,
            ),
        ],
    )


def _tool(name: str, text: str, keys: tuple[str, ...], icon: str, about: str) -> Action:
    return Action(
        name,
        text,
        lambda w: w.use_tool(name),
        keys,
        icon,
        None,
        lambda w: w.canvas.tool == name,
        about=about,
    )


def draw_menu() -> Menu:
    """F2 to F6 are the keys that Amos has for the same tools."""
    return Menu(
        tr("&Draw"),
        [
            _tool(
                "select",
                tr("Select"),
                ("V", "F2"),
                "cursor-default-outline",
                tr("Click, drag a band, or move."),
            ),
            _tool(
                "observed",
                tr("Observed"),
                ("O", "F3"),
                "rectangle-outline",
                tr("Click to draw a box."),
            ),
            _tool(
                "latent", tr("Latent"), ("L", "F4"), "ellipse-outline", tr("Click to draw an oval.")
            ),
            _tool("path", tr("Path"), ("P", "F5"), "arrow-right", tr("Drag from cause to effect.")),
            _tool(
                "covariance",
                tr("Covariance"),
                ("C", "F6"),
                "arrow-left-right",
                tr("Drag between two variables or errors."),
            ),
        ],
    )
