"""Parts of a drawing that are unfinished, and covariances that seem forgotten."""

from collections.abc import Collection, Iterator
from functools import partial
from itertools import combinations

from semstudio.analysis.checks.finding import Finding, Repair, caution, trouble
from semstudio.analysis.options import nearest
from semstudio.diagram.drawing import Diagram, Id
from semstudio.diagram.edits.arrows import covary, leave_uncorrelated
from semstudio.diagram.edits.parameters import Place, fix
from semstudio.diagram.edits.removal import remove
from semstudio.diagram.edits.variables import bind
from semstudio.errors import listing
from semstudio.errors.language import tr

Pair = tuple[Id, Id]


def names_of(diagram: Diagram, ids: Collection[Id]) -> str:
    return listing((v.name for v in diagram.variables if v.id in ids), most=5)


def empty_factors(diagram: Diagram) -> Iterator[Finding]:
    sources = {path.source for path in diagram.paths}
    if empty := [factor for factor in diagram.loadings if factor not in sources]:
        yield trouble(
            "no_indicators",
            tr("Nothing measures {names}").format(names=names_of(diagram, empty)),
            tr("Drop columns on the oval, or draw paths from it to boxes."),
            empty,
            Repair(tr("Delete it"), partial(remove, ids=empty)),
        )


def unbound_boxes(diagram: Diagram, columns: Collection[str]) -> Iterator[Finding]:
    boxes = [v for v in diagram.variables if not v.latent and v.name not in columns]
    if not boxes:
        return
    ids = [box.id for box in boxes]
    repairs = [Repair(tr("Delete"), partial(remove, ids=ids))]
    if column := nearest(boxes[0].name, [name for name in columns if name not in diagram.named]):
        text = tr("Use {column} for {name}").format(column=column, name=boxes[0].name)
        repairs.insert(0, Repair(text, partial(bind, box=ids[0], column=column)))
    title = tr("No column for {names}").format(names=names_of(diagram, ids))
    detail = tr("Drop a column on the box, or type a column's name in it.")
    yield trouble("unknown_variable", title, detail, ids, *repairs)


def double_scales(diagram: Diagram) -> Iterator[Finding]:
    for factor, loadings in diagram.loadings.items():
        variable = diagram.variable[factor]
        fixed = [path for path in loadings if path.parameter.value is not None]
        if len(fixed) == 1 < len(loadings) and fixed[0].parameter.value and variable.variance.value:
            yield caution(
                "scaled_twice",
                tr("{name} is scaled twice").format(name=variable.name),
                tr("A loading and the variance are both fixed. That restricts the model."),
                [factor, fixed[0].id],
                Repair(
                    tr("Free the loading"), partial(fix, places=[Place(fixed[0].id)], value=None)
                ),
                Repair(
                    tr("Free the variance"),
                    partial(fix, places=[Place(factor, "variance")], value=None),
                ),
            )


def forgotten_covariances(diagram: Diagram) -> Iterator[Finding]:
    linked = {id_ for link in diagram.links for id_ in link.ends}
    loose = [v.id for v in diagram.variables if not v.latent and v.id not in linked]
    if loose and linked:
        yield caution(
            "unconnected",
            tr("No arrow touches {names}").format(names=names_of(diagram, loose)),
            tr("Such a box counts in the fit, as uncorrelated with everything else."),
            loose,
            Repair(tr("Delete"), partial(remove, ids=loose)),
        )
    yield from _ask(
        diagram,
        _exogenous_pairs(diagram),
        "uncorrelated_exogenous",
        tr("Exogenous variables do not covary"),
        tr("With no covariance drawn, the model says that these are uncorrelated: {pairs}."),
    )
    yield from _ask(
        diagram,
        _parallel_pairs(diagram),
        "uncorrelated_disturbances",
        tr("Parallel outcomes' errors do not covary"),
        tr("The model says that their predictors explain all that these share: {pairs}."),
    )


def _ask(
    diagram: Diagram, pairs: list[Pair], code: str, title: str, detail: str
) -> Iterator[Finding]:
    settled = {link.ends for link in diagram.covariances} | set(
        map(frozenset, diagram.uncorrelated)
    )
    if missing := [pair for pair in pairs if frozenset(pair) not in settled]:
        names = (" ↔ ".join(diagram.variable[id_].name for id_ in pair) for pair in missing)
        yield caution(
            code,
            title,
            detail.format(pairs=listing(names, most=4)),
            (id_ for pair in missing for id_ in pair),
            Repair(tr("Add the covariances"), partial(covary, pairs=missing)),
            Repair(tr("It is meant so"), partial(leave_uncorrelated, pairs=missing)),
        )


def _exogenous_pairs(diagram: Diagram) -> list[Pair]:
    sources = {path.source for path in diagram.paths} - diagram.endogenous
    items = {f: {path.target for path in paths} for f, paths in diagram.loadings.items()}
    # Specific, method and random-intercept factors have no item to themselves, and are
    # uncorrelated by design. Growth factors, which share all their items, are not.
    layered = {
        factor
        for factor, own in items.items()
        if own and own <= set().union(*(theirs for f, theirs in items.items() if f != factor))
    }
    pairs = combinations((v.id for v in diagram.variables if v.id in sources), 2)
    return [(a, b) for a, b in pairs if layered.isdisjoint((a, b)) or items.get(a) == items.get(b)]


def _parallel_pairs(diagram: Diagram) -> list[Pair]:
    """Return outcomes that share a predictor, of which neither leads to the other."""
    indicators = {p.target for p in diagram.paths if p.kind == "loading"}
    parents: dict[Id, set[Id]] = {}
    for path in diagram.paths:
        if path.target not in indicators:
            parents.setdefault(path.target, set()).add(path.source)
    below = {id_: diagram.descendants(id_) for id_ in parents}
    return [
        (a, b)
        for a, b in combinations(parents, 2)
        if parents[a] & parents[b] and a not in below[b] and b not in below[a]
    ]
