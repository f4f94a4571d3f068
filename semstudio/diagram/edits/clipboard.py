"""Copying a part of a diagram, and pasting it into the same or another one."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from semstudio.diagram.drawing import Diagram, Id, Item, Point
from semstudio.diagram.edits.arrange import move
from semstudio.diagram.edits.arrows import covary
from semstudio.diagram.edits.change import Change
from semstudio.diagram.edits.factors import peers_of
from semstudio.diagram.edits.parameters import places
from semstudio.diagram.edits.variables import unused_name, with_indicators
from semstudio.diagram.geometry.measure import measure
from semstudio.diagram.geometry.shapes import hull
from semstudio.errors import listing
from semstudio.errors.language import tr


def excerpt(diagram: Diagram, ids: Iterable[Id]) -> Diagram:
    """Return these variables and captions, factors' indicators, and the arrows among them all."""
    kept = with_indicators(diagram, ids) | {link.id for link in diagram.links}
    return replace(diagram.without(diagram.items.keys() - kept), constraints=())


def paste(diagram: Diagram, part: Diagram, columns: Collection[str] = ()) -> Change:
    """Add a copy of `part`, clear of the drawing. Its factors covary with the others."""
    part = move(part, part.items, _clearance(diagram, part)).diagram
    shift, renamed = diagram.next_id - min(part.items, default=0), []
    shared = {place.read(diagram).label for place in places(diagram)} - {""}
    shared &= {place.read(part).label for place in places(part)}
    items: list[Item] = []
    taken = {*columns, *part.named}
    for variable in part.variables:
        name = variable.name
        if name in diagram.named or (variable.latent and name in columns):
            name = unused_name(diagram, f"{name}_", taken, first=2)
            taken.add(name)
            renamed.append(name)
        items.append(replace(variable, id=variable.id + shift, name=name))
    items += [
        replace(link, id=link.id + shift, source=link.source + shift, target=link.target + shift)
        for link in part.links
    ]
    items += [replace(caption, id=caption.id + shift) for caption in part.captions]
    uncorrelated = (*diagram.uncorrelated, *((a + shift, b + shift) for a, b in part.uncorrelated))
    notes = [
        text.format(names=listing(names, most=5))
        for text, names in (
            (tr("The copies are named {names}."), renamed),
            (tr("Labels that were in use hold the copies equal too: {names}."), sorted(shared)),
            (tr("Means are now part of the model."), ["_"] * (part.means and not diagram.means)),
        )
        if names
    ]
    pasted = replace(diagram, uncorrelated=uncorrelated, means=diagram.means or part.means)
    pasted = pasted.with_items(items)
    factors = [
        v.id + shift
        for v in part.variables
        if part.loadings.get(v.id) and v.id not in part.endogenous
    ]
    pairs = [
        (old, new) for new in factors for old in peers_of(pasted, new) if old in diagram.variable
    ]
    return Change(
        covary(pasted, pairs).diagram, " ".join(notes), frozenset(item.id for item in items)
    )


def _clearance(diagram: Diagram, part: Diagram) -> Point:
    """Return how far down the part must go to cover nothing."""
    if not part.variables:
        return 16.0, 32.0
    ours, theirs = measure(diagram), measure(part)
    left, top, right, _ = hull(s.bounds for s in (*theirs.shapes.values(), *theirs.errors.values()))
    taken = (shape.bounds for shape in (*ours.shapes.values(), *ours.errors.values()))
    bottoms = [y1 for x0, _, x1, y1 in taken if x0 < right + 20 and x1 > left - 20]
    return 0.0, max(4.0 * round((max(bottoms, default=top - 36) + 36 - top) / 4), 0.0)
