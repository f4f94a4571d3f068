"""Finds models that fit any data as this one does, though a structural arrow differs."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from semstudio.analysis.result import Result
from semstudio.diagram.convert import key_of, to_table
from semstudio.diagram.drawing import FREE, Covariance, Diagram, Id, Path
from semstudio.diagram.edits.labels import lines_using, shared_labels, without_lines
from semstudio.errors.language import tr
from semstudio.estimation.algebra import numerics
from semstudio.inference.nesting import reproduces
from semstudio.model.table import DEFINITION, describe


class Equivalent(NamedTuple):
    """`changed` is the id of the arrow that differs."""

    description: str
    changed: Id
    diagram: Diagram


@numerics()
def equivalent_models(diagram: Diagram, result: Result) -> list[Equivalent]:
    """Reverse or replace one arrow at a time, and keep what reproduces the fitted moments."""
    found = []
    for old, new in (
        _replacements(diagram) if result.converged and len(result.table.groups) == 1 else ()
    ):
        changed = without_lines(diagram, set(lines_using(diagram, old.id)))
        changed = changed.without([old.id]).with_items([new])
        if reproduces(to_table(changed), result.solution):
            text = tr("{new} in place of {old}")
            text = text.format(
                new=describe(key_of(changed, new)), old=describe(key_of(diagram, old))
            )
            found.append(Equivalent(text, old.id, changed))
    return found


def _is_unconstrained(diagram: Diagram, link: Path | Covariance) -> bool:
    """A start value constrains nothing, nor does a label of its own that only definitions use."""
    return (
        replace(link.parameter, label="", start=None) == FREE
        and not shared_labels(diagram, link.id)
        and all(op == DEFINITION for _, op, _ in lines_using(diagram, link.id))
    )


def _replacements(diagram: Diagram) -> Iterator[tuple[Path | Covariance, Path | Covariance]]:
    """Yield those that the replacing rule of Lee and Hershberger (1990) allows.

    An effect must have all the other predictors of its cause.
    """
    structural = {variable.id for variable in diagram.structural}
    for link in diagram.links:
        if (
            not link.ends <= structural
            or getattr(link, "kind", "") == "loading"
            or not _is_unconstrained(diagram, link)
        ):
            continue
        a, b = link.source, link.target
        of_a, of_b = (
            {p.source for p in diagram.paths if p.target == id_} - link.ends for id_ in (a, b)
        )
        if of_a <= of_b and not diagram.path_between(a, b):
            yield link, Path(link.id, a, b)
        if of_b <= of_a and not diagram.path_between(b, a):
            yield link, Path(link.id, b, a)
        if of_a <= of_b and not diagram.covariance_between(a, b):
            yield link, Covariance(link.id, a, b)
