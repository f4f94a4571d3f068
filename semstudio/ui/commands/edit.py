"""The Edit and Draw menus."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from semstudio.diagram.drawing import Caption, Variable
from semstudio.diagram.edits.arrange import add_caption
from semstudio.diagram.edits.removal import remove
from semstudio.errors.language import tr
from semstudio.report import captions
from semstudio.ui.commands import clipboard
from semstudio.ui.commands.action import Action, Menu, has_drawing, has_selection, sole

if TYPE_CHECKING:
    from semstudio.ui.window import Window


def _has_text(window: Window) -> bool:
    return isinstance(window.document.diagram.items.get(sole(window)), Variable | Caption)


def _can_copy(window: Window) -> bool:
    items = window.document.diagram.items
    return any(isinstance(items[id_], Variable | Caption) for id_ in window.document.selection)


def _caption(window: Window) -> None:
    window.document.edit(tr("Add caption"), partial(add_caption, text=captions.USUAL))
    window.canvas.reveal_selection()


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
            Action("cut", tr("Cut"), clipboard.cut, ("Ctrl+X",), enabled=_can_copy, on_canvas=True),
            Action(
                "copy", tr("Copy"), clipboard.copy, ("Ctrl+C",), enabled=_can_copy, on_canvas=True
            ),
            Action(
                "paste",
                tr("Paste"),
                clipboard.paste_clipboard,
                ("Ctrl+V",),
                about=tr("A part of a diagram, or lavaan syntax"),
            ),
            Action(
                "duplicate", tr("Duplicate"), clipboard.duplicate, ("Ctrl+D",), enabled=_can_copy
            ),
            Action(
                "copy_figure",
                tr("Copy figure"),
                clipboard.copy_figure,
                ("Ctrl+Shift+C",),
                enabled=has_drawing,
            ),
            None,
            Action(
                "rename",
                tr("Rename"),
                lambda w: w.canvas.rename(min(w.document.selection)),
                ("Return", "Enter"),
                enabled=_has_text,
                on_canvas=True,
            ),
            Action("delete", tr("Delete"), _delete, ("Del", "Backspace"), enabled=has_selection),
            Action(
                "select_all",
                tr("Select all"),
                lambda w: w.document.select(w.canvas.figure.diagram.items),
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
                "pointer",
                tr("Click, drag a band, or move."),
            ),
            _tool(
                "observed",
                tr("Observed"),
                ("O", "F3"),
                "box",
                tr("Click to draw a box."),
            ),
            _tool("latent", tr("Latent"), ("L", "F4"), "oval", tr("Click to draw an oval.")),
            _tool("path", tr("Path"), ("P", "F5"), "path", tr("Drag from cause to effect.")),
            _tool(
                "covariance",
                tr("Covariance"),
                ("C", "F6"),
                "covariance",
                tr("Drag between two variables or errors."),
            ),
            None,
            Action(
                "caption",
                tr("Add caption"),
                _caption,
                ("Shift+T",),
                about=tr("Text with live values, such as the fit"),
            ),
        ],
    )
