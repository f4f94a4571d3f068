"""Drawing paths and covariances, with the conveniences that go with them."""

from collections.abc import Iterable, Set
from itertools import combinations
from typing import Literal

from msgspec.structs import replace

from semstudio.diagram.convert import key_of
from semstudio.diagram.drawing import FREE, ONE, Covariance, Diagram, Id, Path
from semstudio.diagram.edits.change import Change
from semstudio.diagram.layout.bends import steer
from semstudio.errors import ModelError, listing
from semstudio.errors.language import tr
from semstudio.model.table import describe

Kind = Literal["loading", "regression"]
MOST_STEERED = 12
"""Bending a new arrow clear of shapes takes milliseconds, so more at once are left to Tidy."""


def is_scaled(diagram: Diagram, factor: Id) -> bool:
    """Whether a fixed path from the factor, or its fixed variance, sets its units."""
    outgoing = (path.parameter for path in diagram.paths if path.source == factor)
    return any(parameter.value for parameter in (diagram.variable[factor].variance, *outgoing))


def connect(diagram: Diagram, source: Id, target: Id, kind: Kind | None = None) -> Change:
    """Draw a path. A factor's first loading is fixed at 1, unless it has a scale already."""
    if source == target:
        raise ModelError(tr("A variable cannot point at itself."), "self_loop")
    if existing := diagram.path_between(source, target):
        return Change(diagram, tr("This path is already drawn."), frozenset({existing.id}))
    kind = kind or _likely_kind(diagram, source, target)
    is_marker = kind == "loading" and not is_scaled(diagram, source)
    path = Path(diagram.next_id, source, target, ONE if is_marker else FREE, kind=kind)
    cleared = _make_way(diagram, source, target)
    drawn = steer(cleared.diagram.with_items([path]), path.id)
    return Change(drawn, cleared.note, frozenset({path.id}))


def _likely_kind(diagram: Diagram, source: Id, target: Id) -> Kind:
    if not diagram.variable[source].latent:
        return "regression"
    if diagram.variable[target].latent:  # a loading only from a second-order factor
        second_order = all(v.latent for v in diagram.indicators(source))
        return "loading" if second_order and diagram.loadings[target] else "regression"
    structural = any(p.kind == "regression" and target in p.ends for p in diagram.paths)
    return "regression" if structural and diagram.loadings[source] else "loading"


def _make_way(diagram: Diagram, source: Id, target: Id) -> Change:
    """Remove the covariances that a new path makes wrong, and say so.

    A variable's covariances pass to its error term once it has one. Kept silently, those with
    exogenous variables would claim something that the user never drew.
    """
    notes, gone = [], []
    # In a feedback loop, the disturbances' covariance belongs to the model.
    if not diagram.path_between(target, source) and (
        between := diagram.covariance_between(source, target)
    ):
        gone.append(between)
        notes.append(
            tr("The path replaces the covariance {names}.").format(names=named(diagram, gone))
        )
    if target not in diagram.endogenous:
        others = [c for c in diagram.covariances if target in c.ends and c not in gone]
        kept = [c for c in others if c.ends & diagram.endogenous]
        removed = [c for c in others if c not in kept]
        name = diagram.variable[target].name
        if removed:
            note = tr("{name} is now an outcome, so these covariances were removed: {names}.")
            notes.append(note.format(name=name, names=named(diagram, removed)))
        if kept:
            note = tr("These covariances now end on the error term of {name}: {names}.")
            notes.append(note.format(name=name, names=named(diagram, kept)))
        gone += removed
    return Change(diagram.without(link.id for link in gone), " ".join(notes))


def named(diagram: Diagram, links: Iterable[Path | Covariance]) -> str:
    return listing((describe(key_of(diagram, link)) for link in links), most=5)


def covary(diagram: Diagram, pairs: Iterable[tuple[Id, Id]]) -> Change:
    """Draw a covariance for each pair that has none."""
    have = {link.ends: link for link in diagram.covariances}
    new: list[Covariance] = []
    wanted, next_id = [], diagram.next_id
    for one, other in pairs:
        if one == other:
            raise ModelError(tr("A covariance needs two variables."), "self_loop")
        if (ends := frozenset((one, other))) not in have:
            have[ends] = Covariance(next_id + len(new), one, other)
            new.append(have[ends])
        wanted.append(have[ends].id)
    diagram = diagram.with_items(new)
    for link in new if len(new) <= MOST_STEERED else ():
        diagram = steer(diagram, link.id)
    note = tr("This covariance is already drawn.") if wanted and not new else ""
    return Change(diagram, note, frozenset(wanted))


def covary_all(diagram: Diagram, ids: Set[Id]) -> Change:
    """Draw a covariance between each two of these variables that no path joins."""
    joined = {path.ends for path in diagram.paths}
    pairs = combinations((v.id for v in diagram.variables if v.id in ids), 2)
    return covary(diagram, (pair for pair in pairs if frozenset(pair) not in joined))


def reverse(diagram: Diagram, id_: Id) -> Change:
    """Turn a path round. It keeps its parameter and its course, unless it was a marker."""
    path = diagram.items[id_]
    if not isinstance(path, Path) or diagram.path_between(path.target, path.source):
        raise ModelError(tr("The opposite path is already drawn."), "duplicate_path")
    turned = Path(id_, path.target, path.source, look=path.look)
    if path.kind == "regression":
        turned = replace(turned, parameter=path.parameter, bend=path.bend and -path.bend)
    cleared = _make_way(diagram.without([id_]), turned.source, turned.target)
    after = cleared.diagram.with_items([turned])
    return Change(after, cleared.note).then(lambda _: consequences(diagram, after))


def leave_uncorrelated(diagram: Diagram, pairs: Iterable[tuple[Id, Id]]) -> Change:
    return Change(replace(diagram, uncorrelated=(*diagram.uncorrelated, *pairs)))


def set_kind(diagram: Diagram, ids: Iterable[Id], kind: Kind) -> Change:
    """Call these paths loadings or regressions. The fit is the same; only a factor has loadings."""
    chosen = set(ids)
    paths = (p for p in diagram.paths if p.id in chosen and diagram.variable[p.source].latent)
    return Change(diagram.with_items(replace(path, kind=kind) for path in paths))


def consequences(before: Diagram, after: Diagram) -> Change:
    """Keep factors scaled that lost their marker, and tell of covariances whose meaning changed."""
    notes = []
    for factor, loadings in after.loadings.items():
        free = [path for path in loadings if path.parameter.value is None]
        free.sort(key=lambda path: bool(path.parameter.label))  # A label would fix its twins too.
        if free and is_scaled(before, factor) and not is_scaled(after, factor):
            marker = replace(free[0], parameter=replace(free[0].parameter, value=1.0))
            after = after.with_items([marker])
            note = tr("{marker} now sets the scale of {factor}: its loading is fixed at 1.")
            names = after.variable[marker.target].name, after.variable[factor].name
            notes.append(note.format(marker=names[0], factor=names[1]))
            if label := marker.parameter.label:
                notes.append(tr("So is all else that has the label {label}.").format(label=label))
    orphans = before.endogenous - after.endogenous
    if moved := [link for link in after.covariances if link.ends & orphans]:
        note = tr("With no error term left, these covariances end on the variable itself: {names}.")
        notes.append(note.format(names=named(after, moved)))
    return Change(after, " ".join(notes))
