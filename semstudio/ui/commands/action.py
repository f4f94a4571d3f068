"""An action is a record. Menus, the toolbar and shortcuts are all built from the same list."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from semstudio.diagram.drawing import Id
from semstudio.diagram.edits.change import Change

if TYPE_CHECKING:
    from semstudio.ui.window import Window


class Action(NamedTuple):
    """Attributes:
    keys: the shortcuts, of which the first is shown.
    on_canvas: the shortcuts work only while the canvas has the focus.
    """

    id: str
    text: str
    run: Callable[[Window], object]
    keys: tuple[str, ...] = ()
    icon: str = ""
    enabled: Callable[[Window], object] | None = None
    checked: Callable[[Window], bool] | None = None
    on_canvas: bool = False
    about: str = ""


class Menu(NamedTuple):
    """An entry of None is a separator."""

    title: str
    entries: list[Action | Menu | None]


def has_drawing(window: Window) -> bool:
    return bool(window.document.diagram.variables)


def has_selection(window: Window) -> bool:
    return bool(window.document.selection)


def sole(window: Window) -> Id:
    """Return the one selected item, or 0, which is no item's id."""
    selection = window.document.selection
    return min(selection) if len(selection) == 1 else 0


def on_selection(
    id_: str,
    text: str,
    key: str,
    edit: Callable[..., Change],
    enabled: Callable[[Window], object],
    **arguments: object,
) -> Action:
    """Return an action that makes an edit with the selection as its `ids`."""

    def run(window: Window) -> None:
        window.document.edit(text, partial(edit, ids=window.document.selection, **arguments))

    return Action(id_, text, run, (key,), enabled=enabled)
