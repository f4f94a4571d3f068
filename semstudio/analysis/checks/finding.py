"""One thing that the checks have to say."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from semstudio.diagram.drawing import Id
from semstudio.diagram.edits.change import Edit

Level = Literal["ok", "hint", "caution", "trouble"]
"""A hint is the next step. Caution asks for a look. With trouble there is no sound result."""


class Repair(NamedTuple):
    """An edit, or the id of an action of the window, to run with the finding's items selected."""

    text: str
    edit: Edit | str


class Finding(NamedTuple):
    """`ids` are the items to mark on the diagram."""

    code: str
    level: Level
    title: str
    detail: str = ""
    ids: frozenset[Id] = frozenset()
    repairs: tuple[Repair, ...] = ()


def trouble(code: str, title: str, detail: str, ids: Iterable[Id], *repairs: Repair) -> Finding:
    return Finding(code, "trouble", title, detail, frozenset(ids), repairs)


def caution(code: str, title: str, detail: str, ids: Iterable[Id], *repairs: Repair) -> Finding:
    return Finding(code, "caution", title, detail, frozenset(ids), repairs)
