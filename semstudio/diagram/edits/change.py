"""What an edit returns."""

from collections.abc import Callable
from typing import NamedTuple

from semstudio.diagram.drawing import Diagram, Id


class Change(NamedTuple):
    """Attributes:
    note: what else the edit did, which the user must be told.
    selected: what to select afterwards, or None to keep the selection.
    """

    diagram: Diagram
    note: str = ""
    selected: frozenset[Id] | None = None

    def then(self, edit: "Edit") -> "Change":
        """Go on with another edit, as one step."""
        later = edit(self.diagram)
        selected = self.selected if later.selected is None else later.selected
        return Change(later.diagram, f"{self.note} {later.note}".strip(), selected)


Edit = Callable[[Diagram], Change]
