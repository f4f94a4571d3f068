"""What one diagram has that another has not. Variables are matched by name."""

from typing import NamedTuple

from msgspec.structs import replace

from semstudio.diagram.convert import key_of
from semstudio.diagram.drawing import Covariance, Diagram, Id, Path
from semstudio.model.table import unordered


class Differences(NamedTuple):
    """`lacking` are the other diagram's arrows, with this one's ids at their ends."""

    extra: frozenset[Id]
    changed: frozenset[Id]
    lacking: list[Path | Covariance]


def differences(here: Diagram, other: Diagram) -> Differences:
    ours = {unordered(key_of(here, link)): link for link in here.links}
    theirs = {unordered(key_of(other, link)): link for link in other.links}
    extra = {link.id for key, link in ours.items() if key not in theirs}
    extra |= {v.id for v in here.variables if v.name not in other.named}
    changed = {
        link.id
        for key, link in ours.items()
        if key in theirs and link.parameter != theirs[key].parameter
    }
    for name in here.named.keys() & other.named.keys():
        a, b = here.named[name], other.named[name]
        if a.variance != b.variance or (here.means and other.means and a.mean != b.mean):
            changed.add(a.id)
    lacking = []
    for (lhs, _, rhs), link in ((key, link) for key, link in theirs.items() if key not in ours):
        if lhs in here.named and rhs in here.named:
            source, target = (
                here.named[other.variable[i].name].id for i in (link.source, link.target)
            )
            lacking.append(replace(link, source=source, target=target, bend=None, label_at=None))
    return Differences(frozenset(extra), frozenset(changed), lacking)
