"""Edits that draw many structural arrows at once."""

from collections.abc import Collection, Sequence, Set
from itertools import combinations, product

from semstudio.diagram.drawing import ONE, Diagram, Id, Path
from semstudio.diagram.edits.arrange import tidy_up
from semstudio.diagram.edits.arrows import covary, leave_uncorrelated
from semstudio.diagram.edits.change import Change
from semstudio.diagram.edits.variables import add_boxes, add_variable, unused_name
from semstudio.diagram.layout.tidy import tidy
from semstudio.errors import ModelError, listing
from semstudio.errors.language import tr


def building_blocks(diagram: Diagram) -> list[Id]:
    """Return the factors and boxes that are nobody's indicator."""
    indicators = {path.target for path in diagram.paths if path.kind == "loading"}
    return [variable.id for variable in diagram.variables if variable.id not in indicators]


def present_stages(diagram: Diagram) -> dict[Id, int]:
    """Return each building block's stage as drawn: 0 predicts, 1 and 2 mediate, and 3 results."""
    blocks = building_blocks(diagram)
    paths = [(p.source, p.target) for p in diagram.paths if p.ends <= set(blocks)]
    sources, targets = {a for a, _ in paths}, {b for _, b in paths} or set(blocks[-1:])
    later = {b for a, b in paths if a in targets}
    return {
        i: 0 if i not in targets else 3 if i not in sources else 1 + (i in later) for i in blocks
    }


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
    steps = [(a, b) for a, b in combinations(range(len(stages)), 2) if direct or b == a + 1]
    paths = [pair for a, b in steps for pair in product(stages[a], stages[b])]
    within = [pair for stage in stages for pair in combinations(stage, 2)]
    unwanted = [
        p.id for p in diagram.paths if p.ends <= members and (p.source, p.target) not in paths
    ]
    unwanted += [
        c.id
        for c in diagram.covariances
        if c.ends <= members and c.ends not in map(frozenset, within)
    ]
    diagram = covary(_with_regressions(diagram.without(unwanted), paths), within).diagram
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
    untouched = tidy(before) == before  # Then there is no layout of the user's to keep.
    return Change(tidy(diagram, None if untouched else new), selected=frozenset(controls))


def add_method_factor(diagram: Diagram, columns: Collection[str] = ()) -> Change:
    """Add a factor that is uncorrelated with the others and affects all indicators alike.

    Its variance is the common method variance of Podsakoff et al. (2003). Loadings fixed at 1 say
    the same as equal ones, and have no sign to get lost over.
    """
    name = tr("Method")
    if name in diagram.named or name in columns:
        name = unused_name(diagram, name, columns)
    boxes = dict.fromkeys(
        p.target for p in diagram.paths if p.kind == "loading" and p.target not in diagram.loadings
    )
    others = [id_ for id_ in diagram.variable if id_ not in diagram.endogenous]
    method, diagram = diagram.next_id, add_variable(diagram, name, (0, 0), latent=True).diagram
    loadings = (
        Path(id_, method, box, ONE, kind="loading") for id_, box in enumerate(boxes, method + 1)
    )
    apart = leave_uncorrelated(diagram.with_items(loadings), [(method, id_) for id_ in others])
    return apart.then(tidy_up)
