"""Edits that draw many structural arrows at once."""

from collections.abc import Sequence, Set
from itertools import combinations, product

from semstudio.diagram.drawing import Diagram, Id, Path
from semstudio.diagram.edits.arrange import tidy_up
from semstudio.diagram.edits.arrows import covary
from semstudio.diagram.edits.change import Change
from semstudio.diagram.edits.variables import add_boxes
from semstudio.diagram.layout.tidy import tidy
from semstudio.errors import ModelError, listing
from semstudio.errors.language import tr


def building_blocks(diagram: Diagram) -> list[Id]:
    """Return the factors and boxes that are nobody's indicator."""
    indicators = {path.target for path in diagram.paths if path.kind == "loading"}
    return [variable.id for variable in diagram.variables if variable.id not in indicators]


def _with_regressions(diagram: Diagram, pairs: Sequence[tuple[Id, Id]]) -> Diagram:
    have = {(path.source, path.target) for path in diagram.paths}
    new = (pair for pair in pairs if pair not in have)
    return diagram.with_items(Path(id_, *pair) for id_, pair in enumerate(new, diagram.next_id))


def make_structural(
    diagram: Diagram, stages: Sequence[Sequence[Id]], direct: bool = True
) -> Change:
    """Replace the arrows among these variables by paths from each stage to the next.

    Within a stage, variables or their disturbances covary. `direct` adds the paths that skip
    stages, with which the model fits exactly as the CFA does.
    """
    stages = [stage for stage in stages if stage]
    members = {id_ for stage in stages for id_ in stage}
    diagram = diagram.without(link.id for link in diagram.links if link.ends <= members)
    steps = [(a, b) for a, b in combinations(range(len(stages)), 2) if direct or b == a + 1]
    diagram = _with_regressions(
        diagram, [p for a, b in steps for p in product(stages[a], stages[b])]
    )
    diagram = covary(diagram, (pair for stage in stages for pair in combinations(stage, 2))).diagram
    return Change(tidy_up(diagram).diagram, selected=frozenset())


def add_controls(diagram: Diagram, columns: Sequence[str], chosen: Set[Id] = frozenset()) -> Change:
    """Let these columns predict the chosen outcomes, or all, and covary with the predictors."""
    blocks = building_blocks(diagram)
    outcomes = [id_ for id_ in blocks if id_ in diagram.endogenous]
    outcomes = [id_ for id_ in outcomes if id_ in chosen] or outcomes
    if not outcomes:
        raise ModelError(tr("Controls predict outcomes, so draw a path first."), "no_outcome")
    if used := [
        v.name for v in diagram.variables if v.name in columns and v.id in diagram.endogenous
    ]:
        message = tr("Arrows point at {names}, so it cannot be a control.")
        raise ModelError(message.format(names=listing(used)), "not_exogenous", used)

    left = min(diagram.variable[id_].x for id_ in blocks)
    below = max(variable.y for variable in diagram.variables) + 80 + 36 * len(columns)
    before, diagram = diagram, add_boxes(diagram, columns, (left, below)).diagram
    controls = [diagram.named[name].id for name in columns]
    sources = {path.source for path in before.paths} - before.endogenous - set(controls)
    diagram = _with_regressions(diagram, list(product(controls, outcomes)))
    pairs = [*combinations(controls, 2), *product(sorted(sources), controls)]
    diagram = covary(diagram, pairs).diagram
    new = diagram.variable.keys() - before.variable.keys()
    return Change(tidy(diagram, new), selected=frozenset(controls))
