"""Deleting items, and what follows from it."""

from collections.abc import Iterable

from msgspec.structs import replace

from semstudio.diagram.drawing import Diagram, Id
from semstudio.diagram.edits.arrows import is_scaled, named
from semstudio.diagram.edits.change import Change
from semstudio.diagram.edits.variables import with_indicators
from semstudio.errors.language import tr


def remove(diagram: Diagram, ids: Iterable[Id]) -> Change:
    """Delete these items. A factor takes along the indicators that nothing else points at."""
    chosen = frozenset(ids)
    needed = {path.target for path in diagram.paths if path.source not in chosen}
    needed |= {path.source for path in diagram.paths}
    after = diagram.without(chosen | (with_indicators(diagram, chosen) - needed))
    return Change(after, selected=frozenset()).then(lambda _: consequences(diagram, after))


def consequences(before: Diagram, after: Diagram) -> Change:
    """Keep factors scaled that lost their marker, and tell of covariances whose meaning changed."""
    notes = []
    for factor, loadings in after.loadings.items():
        free = [path for path in loadings if path.parameter.value is None]
        if free and is_scaled(before, factor) and not is_scaled(after, factor):
            marker = replace(free[0], parameter=replace(free[0].parameter, value=1.0))
            after = after.with_items([marker])
            note = tr("{marker} now sets the scale of {factor}: its loading is fixed at 1.")
            names = after.variable[marker.target].name, after.variable[factor].name
            notes.append(note.format(marker=names[0], factor=names[1]))
    orphans = before.endogenous - after.endogenous
    if moved := [link for link in after.covariances if link.ends & orphans]:
        note = tr("With no error term left, these covariances end on the variable itself: {names}.")
        notes.append(note.format(names=named(after, moved)))
    return Change(after, " ".join(notes))
