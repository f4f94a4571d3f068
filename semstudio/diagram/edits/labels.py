"""What hangs on an arrow's label, and how to take the arrow out without breaking that."""

from collections.abc import Set

from msgspec.structs import replace

from semstudio.diagram.drawing import Diagram, Id, Parameter
from semstudio.diagram.edits.change import Change
from semstudio.diagram.edits.parameters import Place, fix, places
from semstudio.diagram.edits.removal import remove
from semstudio.errors import listing
from semstudio.errors.language import tr
from semstudio.model.table import DEFINITION

Line = tuple[str, str, str]


def _labels(parameter: Parameter) -> set[str]:
    return {parameter.label, *(setting.label for _, setting in parameter.by_group)} - {""}


def shared_labels(diagram: Diagram, id_: Id) -> set[str]:
    """Return the labels that hold this arrow equal to another parameter."""
    others = (place.read(diagram) for place in places(diagram) if place != Place(id_))
    return _labels(Place(id_).read(diagram)) & {name for p in others for name in _labels(p)}


def _labels_used(diagram: Diagram) -> dict[Line, set[str]]:
    """Return the labels that each constraint or definition rests on, through definitions too."""
    # The parser loads on first use.
    from semstudio.model.expressions import compile_expression, defined_name, names_in

    def names(text: str) -> set[str]:
        return set(names_in(compile_expression(text)))

    lines = diagram.constraints
    defined = {defined_name(lhs): names(rhs) for lhs, op, rhs in lines if op == DEFINITION}
    found = {}
    for line in lines:
        used = names(line[0]) | names(line[2])
        while more := {name for known in used for name in defined.get(known, ())} - used:
            used |= more
        found[line] = used - defined.keys()
    return found


def lines_using(diagram: Diagram, id_: Id) -> list[Line]:
    """Return the constraints and definitions that rest on this arrow's label."""
    own = _labels(Place(id_).read(diagram))
    return [line for line, used in _labels_used(diagram).items() if used & own] if own else []


def without_lines(diagram: Diagram, lines: Set[Line]) -> Diagram:
    return replace(diagram, constraints=tuple(c for c in diagram.constraints if c not in lines))


def drop(diagram: Diagram, id_: Id) -> Change:
    """Take one arrow out of the model, and leave the other parameters as free as they were.

    Where a formula needs its label, the arrow stays, fixed at 0.
    """
    shared = shared_labels(diagram, id_)
    own = _labels(Place(id_).read(diagram)) - shared
    needing = {line: used for line, used in _labels_used(diagram).items() if used & own}
    # With a at 0, a == 2*b would take b along, and a > 1 could not be met.
    ties = [line for line, used in needing.items() if line[1] != DEFINITION and len(used) <= 2]
    notes, rest = [], without_lines(diagram, set(ties))
    if ties:
        note = tr("These constraints went with the arrow: {lines}.")
        notes.append(note.format(lines=listing(map(" ".join, ties))))
    if shared:
        note = tr("The label {label} now stands only for the other parameters that have it.")
        notes.append(note.format(label=listing(sorted(shared))))
    if len(ties) == len(needing):
        return Change(rest, " ".join(notes)).then(lambda d: remove(d, [id_]))
    note = tr("The arrow stays, fixed at 0, since a formula uses its label {label}.")
    notes.insert(0, note.format(label=listing(sorted(own))))
    parameter = Place(id_).read(diagram)
    if shared:  # in some group, where the 0 would pass on to the others
        by_group = tuple(
            (group, replace(s, label="") if s.label in shared else s)
            for group, s in parameter.by_group
        )
        label = "" if parameter.label in shared else parameter.label
        parameter = replace(parameter, label=label, by_group=by_group)
        rest = rest.with_items([replace(rest.items[id_], parameter=parameter)])
    return Change(fix(rest, [Place(id_)], 0.0).diagram, " ".join(notes))
