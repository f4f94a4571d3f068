"""An action is a record. Menus, the toolbar and shortcuts are all built from the same list."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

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
