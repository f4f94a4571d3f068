"""Puts what the rank test found into words: the classic mistakes first, each with its repair."""

from collections.abc import Iterator
from functools import partial

from semstudio.analysis.checks.drafting import names_of
from semstudio.analysis.checks.finding import Finding, Repair, trouble
from semstudio.diagram.drawing import Diagram, Id
from semstudio.diagram.edits.arrows import covary, is_scaled
from semstudio.diagram.edits.factors import make_marker, scale_by_variance
from semstudio.diagram.edits.parameters import Place, fix
from semstudio.diagram.edits.removal import remove
from semstudio.errors import listing
from semstudio.errors.language import tr
from semstudio.model.table import MEAN, Row, describe


def explain(diagram: Diagram, undetermined: list[Row]) -> list[Finding]:
    """`undetermined` are the rows in the null space of the information."""
    ids = {row.origin for row in undetermined if row.origin is not None and row.op != MEAN}
    found = [
        finding
        for factor in diagram.loadings
        if factor in ids
        for finding in _factor(diagram, factor, ids)
    ]
    found += _loop(diagram, ids)
    if found or not undetermined:
        return found
    detail = tr(
        "No data could tell apart {parameters}. Fix one of them, hold two equal, or add a "
        "variable that bears on them."
    ).format(parameters=listing(describe(row.key) for row in undetermined))
    marked = (row.origin for row in undetermined if row.origin is not None)
    return [trouble("not_identified", tr("The model is not identified"), detail, marked)]


def _factor(diagram: Diagram, factor: Id, ids: set[Id]) -> Iterator[Finding]:
    name = diagram.variable[factor].name
    outgoing = diagram.loadings[factor] or [p for p in diagram.paths if p.source == factor]
    targets = [path.target for path in outgoing]
    if not is_scaled(diagram, factor):
        yield trouble(
            "no_scale",
            tr("{name} has no scale").format(name=name),
            tr("A latent variable has no units until one loading, or its variance, is fixed."),
            [factor],
            Repair(tr("Fix the first loading at 1"), partial(make_marker, loading=outgoing[0].id)),
            Repair(tr("Fix the variance at 1"), partial(scale_by_variance, factor=factor)),
        )
    elif len(targets) == 1 and targets[0] in ids:
        yield trouble(
            "single_indicator",
            tr("{name} has a single indicator").format(name=name),
            tr(
                "One indicator cannot tell the factor from its error. Add more, or fix the error "
                "variance of {item}: at 0, or from a known reliability."
            ).format(item=diagram.variable[targets[0]].name),
            [factor, *targets],
            Repair(
                tr("Fix the error variance at 0"),
                partial(fix, places=[Place(targets[0], "variance")], value=0.0),
            ),
            Repair(tr("Fix it from a reliability…"), "reliability"),
        )
    elif len(targets) == 2 and ids.issuperset(targets) and _stands_alone(diagram, factor):
        peers = [f for f in diagram.loadings if f != factor and f not in diagram.endogenous]
        free = [Place(path.id) for path in outgoing if path.parameter.value is None]
        repairs = [Repair(tr("Fix both loadings at 1"), partial(fix, places=free, value=1.0))]
        if peers:
            together = partial(covary, pairs=[(peer, factor) for peer in peers])
            repairs.insert(0, Repair(tr("Let it covary with the other factors"), together))
        yield trouble(
            "two_indicators",
            tr("{name} has two indicators and stands alone").format(name=name),
            tr("It needs a third indicator, or an arrow that ties it to another variable."),
            [factor, *targets],
            *(repairs if len(free) == 1 else repairs[:-1]),
        )


def _stands_alone(diagram: Diagram, factor: Id) -> bool:
    return sum(factor in link.ends for link in diagram.links) == 2


def _loop(diagram: Diagram, ids: set[Id]) -> Iterator[Finding]:
    suspects = [path for path in diagram.paths if path.id in ids and path.kind == "regression"]
    looped = [path for path in suspects if path.source in diagram.descendants(path.target)]
    if not looped:
        return
    members, last = {id_ for path in looped for id_ in path.ends}, looped[-1]
    arrow = f"{diagram.variable[last.source].name} → {diagram.variable[last.target].name}"
    yield trouble(
        "loop_without_instruments",
        tr("The loop of {names} lacks instruments").format(names=names_of(diagram, members)),
        tr("Each variable in a feedback loop needs a predictor that the others do not have."),
        [*members, *(path.id for path in looped)],
        Repair(tr("Delete {arrow}").format(arrow=arrow), partial(remove, ids=[last.id])),
    )
