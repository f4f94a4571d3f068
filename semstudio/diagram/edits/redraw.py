"""Brings a diagram in line with edited syntax, keeping the layout of whatever stays."""

from itertools import count

from msgspec.structs import replace

from semstudio.diagram.convert import from_table
from semstudio.diagram.drawing import Covariance, Diagram, Id, Item, Path, Variable
from semstudio.diagram.edits.arrange import tidy_up
from semstudio.diagram.edits.arrows import MOST_STEERED
from semstudio.diagram.edits.change import Change
from semstudio.diagram.layout.bends import steer
from semstudio.diagram.layout.indicators import arrange_indicators, own_indicators, side_of
from semstudio.diagram.layout.tidy import tidy
from semstudio.model.table import Table


def redraw(old: Diagram, table: Table) -> Change:
    stated, fresh_ids = from_table(table), count(old.next_id)
    known = _same_variables(old, stated)
    ids = {v.id: known[v.id].id if v.id in known else next(fresh_ids) for v in stated.variables}
    items: list[Item] = []
    for v in stated.variables:
        drawn = known.get(v.id, v)
        mean = v.mean if stated.means else drawn.mean
        items.append(replace(drawn, id=ids[v.id], name=v.name, variance=v.variance, mean=mean))

    links = {_identity(link): link for link in old.links}
    for link in stated.links:
        link = replace(link, source=ids[link.source], target=ids[link.target])
        if same := links.get(_identity(link)):
            kind = {"kind": link.kind} if isinstance(link, Path) else {}
            items.append(replace(same, parameter=link.parameter, **kind))
        else:
            items.append(replace(link, id=next(fresh_ids)))

    uncorrelated = [(ids[a], ids[b]) for a, b in stated.uncorrelated]
    kept = old.without(old.variable.keys() - ids.values()).uncorrelated
    pairs = tuple({frozenset(pair): pair for pair in (*uncorrelated, *kept)}.values())
    new = replace(
        stated.without(stated.items), uncorrelated=pairs, captions=old.captions
    ).with_items(items)
    return Change(_placed(old, new)) if known else tidy_up(new)


def _identity(link: Path | Covariance) -> object:
    return (link.source, link.target) if isinstance(link, Path) else link.ends


def _same_variables(old: Diagram, stated: Diagram) -> dict[Id, Variable]:
    """Match by name. What is left on both sides was renamed if it has the same neighbours."""
    known = {
        v.id: old.named[v.name]
        for v in stated.variables
        if v.name in old.named and old.named[v.name].latent == v.latent
    }

    def role(diagram: Diagram, v: Variable) -> object:
        paths = [path for path in diagram.paths if v.id in path.ends]
        names = (
            tuple(diagram.variable[i].name * (i != v.id) for i in (p.source, p.target))
            for p in paths
        )
        return v.latent, frozenset(names)

    gone: dict[object, list[Variable]] = {}
    for v in old.variables:
        if v.name not in stated.named:
            gone.setdefault(role(old, v), []).append(v)
    for v in stated.variables:
        if v.id not in known and (candidates := gone.get(role(stated, v))):
            known[v.id] = replace(candidates.pop(0), title="")
    return known


def _placed(old: Diagram, new: Diagram) -> Diagram:
    """Give places to what is new: indicators beside their factor, the rest in free space."""
    added = new.variable.keys() - old.variable.keys()
    for factor in new.loadings.keys() & old.loadings.keys():
        boxes = {box.id for box in own_indicators(new, factor)}
        if boxes & added:
            new = arrange_indicators(new, factor, side_of(old, factor) or "left")
            added -= boxes
    if added:
        near = {i for link in new.paths if link.ends & added for i in link.ends} - added
        anchors = [new.variable[id_] for id_ in near]
        others = [v for v in new.variables if v.id not in added]
        x = sum(v.x for v in anchors or others) / len(anchors or others)
        y = sum(v.y for v in anchors) / len(anchors) if anchors else max(v.y for v in others) + 120
        new = tidy(new.with_items(replace(new.variable[id_], x=x, y=y) for id_ in added), added)
    unsteered = [
        link.id for link in new.links if link.id not in old.items and not link.ends & added
    ]
    for id_ in unsteered[:MOST_STEERED]:
        new = steer(new, id_)
    return new
