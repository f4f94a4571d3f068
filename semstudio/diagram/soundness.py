"""Checks a diagram that comes from outside: from a file, or from the clipboard."""

import re

from semstudio.diagram.drawing import Caption, Diagram, Item, Variable
from semstudio.errors.language import tr
from semstudio.model.table import RELATIONS

FAR = 1e7


def check_diagram(diagram: Diagram) -> None:
    """Raise ValueError unless the diagram is one that edits could have made."""
    variables, links = diagram.variable, list(diagram.links)
    sound = (
        len(diagram.items) == len(diagram.variables) + len(links) + len(diagram.captions)
        and len(diagram.named) == len(variables)
        and "" not in diagram.named
        and all(len(link.ends) == 2 and link.ends <= variables.keys() for link in links)
        and all(variables[p.source].latent for p in diagram.paths if p.kind == "loading")
        and len({(p.source, p.target) for p in diagram.paths}) == len(diagram.paths)
        and len({link.ends for link in diagram.covariances}) == len(diagram.covariances)
        and all(op in RELATIONS for _, op, _ in diagram.constraints)
        and all(id_ in variables for pair in diagram.uncorrelated for id_ in pair)
    )
    if not sound:
        raise ValueError(tr("its arrows and variables do not match"))
    if not all(map(_can_be_drawn, diagram.items.values())):
        raise ValueError(tr("a position, a size or a colour is out of range"))


def _can_be_drawn(item: Item) -> bool:
    sizes = [1.0 if item.look.font_size is None else item.look.font_size]
    if isinstance(item, Caption):
        numbers = [item.x, item.y]
    elif isinstance(item, Variable):
        numbers = [item.x, item.y, *(item.error_offset or ())]
        sizes += item.size or ()
    else:
        numbers = [item.bend or 0, *(item.label_at or ())]
    return (
        item.id > 0
        and all(abs(number) < FAR for number in numbers)
        and all(1 <= size < FAR for size in sizes)
        and all(re.fullmatch("(#[0-9a-f]{6})?", c) for c in (item.look.colour, item.look.fill))
    )
