"""Freeing, fixing and labelling parameters."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from msgspec.structs import replace

from semstudio.diagram.drawing import Diagram, Id, Link, Parameter, Path
from semstudio.diagram.edits.change import Change


class Place(NamedTuple):
    """Where a parameter is: an arrow's own, or a variable's variance or mean."""

    id: Id
    field: Literal["parameter", "variance", "mean"] = "parameter"

    def read(self, diagram: Diagram) -> Parameter:
        parameter: Parameter = getattr(diagram.items[self.id], self.field)
        return parameter


def places(diagram: Diagram) -> Iterator[Place]:
    yield from (Place(link.id) for link in diagram.links)
    yield from (Place(variable.id, "variance") for variable in diagram.variables)
    yield from (Place(variable.id, "mean") for variable in diagram.variables if diagram.means)


def usual_value(diagram: Diagram, place: Place) -> float:
    """Return what this parameter is most often fixed at: 1 where it sets a scale, or else 0."""
    item = diagram.items[place.id]
    if place.field == "variance":
        return float(place.id in diagram.loadings or place.id not in diagram.endogenous)
    return float(isinstance(item, Path) and item.kind == "loading")


def fix(diagram: Diagram, places: Iterable[Place], value: float | None) -> Change:
    """Fix these parameters at a value, or free them with None."""
    return _set(diagram, places, value=value)


def label(diagram: Diagram, places: Iterable[Place], text: str) -> Change:
    return _set(diagram, places, label=text.strip())


def _set(diagram: Diagram, places: Iterable[Place], **fields: object) -> Change:
    for place in places:
        old = place.read(diagram)
        by_group = tuple((name, replace(setting, **fields)) for name, setting in old.by_group)
        new = replace(old, by_group=by_group, **fields)
        diagram = diagram.with_items([replace(diagram.items[place.id], **{place.field: new})])
    return Change(diagram)


def set_means(diagram: Diagram, means: bool) -> Change:
    """Take means and intercepts into the model, or out. Their settings are kept meanwhile."""
    return Change(replace(diagram, means=means))


def limit(diagram: Diagram, places: Iterable[Place], **bounds: float | None) -> Change:
    """Set the `lower` or the `upper` bound of these parameters, or remove it with None."""
    return _set(diagram, places, **bounds)


def release(diagram: Diagram, place: Place) -> Change:
    """Give a parameter its freedom, from a fixed value and from an equality."""
    name = place.read(diagram).label
    shared = sum(other.read(diagram).label == name for other in places(diagram)) > 1
    freed = _set(diagram, [place], value=None, label="" if shared else name).diagram
    item = freed.items[place.id]
    return Change(
        freed.with_items([replace(item, suggested=True)] if isinstance(item, Link) else [])
    )


def set_constraints(diagram: Diagram, constraints: Iterable[tuple[str, str, str]]) -> Change:
    return Change(replace(diagram, constraints=tuple(constraints)))
