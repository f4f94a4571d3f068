"""Deleting items, and what follows from it."""

from collections.abc import Iterable

from semstudio.diagram.drawing import Diagram, Id
from semstudio.diagram.edits.arrows import consequences
from semstudio.diagram.edits.change import Change
from semstudio.diagram.edits.variables import with_indicators


def remove(diagram: Diagram, ids: Iterable[Id]) -> Change:
    """Delete these items. A factor takes along the indicators that nothing else points at."""
    chosen = frozenset(ids)
    needed = {path.target for path in diagram.paths if path.source not in chosen}
    needed |= {path.source for path in diagram.paths}
    after = diagram.without(chosen | (with_indicators(diagram, chosen) - needed))
    return Change(after, selected=frozenset()).then(lambda _: consequences(diagram, after))
