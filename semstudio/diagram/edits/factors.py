"""Building factors from columns, and setting their scale."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from semstudio.diagram.drawing import Diagram, Id, Path, Point
from semstudio.diagram.edits.arrows import connect, covary, is_scaled
from semstudio.diagram.edits.change import Change
from semstudio.diagram.edits.parameters import Place, fix, places
from semstudio.diagram.edits.variables import add_variable, unused_name
from semstudio.diagram.layout.indicators import Side, arrange_indicators, free_side, side_of
from semstudio.diagram.layout.room import make_room
from semstudio.diagram.layout.tidy import tidy
from semstudio.errors import ModelError, listing
from semstudio.errors.language import tr


def stem_of(column: str) -> str:
    """Return "sat" for sat1, sat_2, sat03 and the reverse-scored sat4r."""
    match = re.fullmatch(r"(.*?)[\s_.\-]*\d+[_.]?[rR]?", column)
    return match[1] if match else ""


def by_stem(columns: Iterable[str]) -> dict[str, list[str]]:
    """Return the sets of two or more columns that share a stem, each in order of number."""
    found: dict[str, list[str]] = {}
    for name in columns:
        found.setdefault(stem_of(name), []).append(name)
    return {
        stem: sorted(names, key=lambda name: int(re.findall(r"\d{1,9}", name)[-1]))
        for stem, names in found.items()
        if stem and len(names) > 1
    }


def add_factors_by_stem(
    diagram: Diagram, chosen: Sequence[str], at: Point, columns: Collection[str] = ()
) -> Change:
    """Add a factor for each stem among the chosen columns, laid out round `at`."""
    sets, before = by_stem(name for name in chosen if name not in diagram.named), diagram
    if not sets:
        message = tr("No two of these columns share a stem, as sat1 and sat2 do, and are unused.")
        raise ModelError(message, "no_stems")
    for indicators in sets.values():
        diagram = add_factor(diagram, indicators, at, columns).diagram
    new = diagram.variable.keys() - before.variable.keys()
    rest = [name for name in chosen if name not in diagram.named]
    note = tr("Left out, with no stem in common: {names}.").format(names=listing(rest))
    return Change(
        tidy(diagram, new), note if rest else "", frozenset(new & diagram.loadings.keys())
    )


def factor_name(diagram: Diagram, indicators: Sequence[str], columns: Collection[str]) -> str:
    stems = {stem_of(name) for name in indicators}
    stem = stems.pop() if len(stems) == 1 else ""
    others = {stem_of(name) for name in columns if name not in indicators}
    telling = bool(stem) and (stem not in others or len(stem) > 1 or not stem.isascii())
    if telling and stem not in diagram.named and stem not in columns:
        return stem
    return unused_name(diagram, f"{stem}_F" if telling else "F", columns)


def add_factor(
    diagram: Diagram, indicators: Sequence[str], at: Point, columns: Collection[str] = ()
) -> Change:
    """Add a factor with these columns as its indicators."""
    name, present = factor_name(diagram, indicators, columns), diagram.variable.keys()
    diagram = add_variable(diagram, name, at, latent=True).diagram
    change = add_indicators(diagram, diagram.named[name].id, indicators)
    return change._replace(
        diagram=make_room(change.diagram, change.diagram.variable.keys() - present)
    )


def add_indicators(diagram: Diagram, factor: Id, indicators: Sequence[str]) -> Change:
    """Add loadings, with boxes where they are lacking, and lay the indicators out.

    With its first indicators, an exogenous factor comes to covary with the other such factors.
    """
    is_new = not diagram.loadings[factor]
    side = side_of(diagram, factor) or _new_side(diagram, factor)
    notes, rearrange = [], False
    for name in indicators:
        if name not in diagram.named:
            diagram = add_variable(diagram, name, diagram.variable[factor].centre).diagram
        box = diagram.named[name].id
        rearrange |= box not in diagram.endogenous
        diagram, note, _ = connect(diagram, factor, box, "loading")
        notes.append(note)
    if rearrange:
        diagram = arrange_indicators(diagram, factor, side)
    if is_new and factor not in diagram.endogenous:
        diagram = covary(diagram, ((other, factor) for other in peers_of(diagram, factor))).diagram
    return Change(diagram, " ".join(dict.fromkeys(filter(None, notes))), frozenset({factor}))


def _new_side(diagram: Diagram, factor: Id) -> Side:
    """Factors drawn in a column or a row look best with their indicators all on one side."""
    me = diagram.variable[factor]
    for other in reversed(diagram.loadings):
        if side := side_of(diagram, other):
            across, down = (
                abs(a - b) for a, b in zip(me.centre, diagram.variable[other].centre, strict=True)
            )
            if (across < 80) if side in ("left", "right") else (down < 60):
                return side
    return free_side(diagram, factor)


def peers_of(diagram: Diagram, factor: Id) -> list[Id]:
    """Return the other exogenous factors, unless this is a general or method factor beside them."""
    mine = {path.target for path in diagram.loadings[factor]}
    others = {f: {p.target for p in paths} for f, paths in diagram.loadings.items() if f != factor}
    if mine <= set().union(*others.values()):
        return []
    return [f for f, theirs in others.items() if theirs and f not in diagram.endogenous]


def make_marker(diagram: Diagram, loading: Id) -> Change:
    """Scale a factor by this loading, in place of its marker or its fixed variance."""
    path = diagram.items[loading]
    if not isinstance(path, Path) or not diagram.variable[path.source].latent:
        raise ModelError(tr("Only an arrow from a latent variable can set its scale."), "no_factor")
    diagram = _unscaled(diagram, path.source)
    return Change(diagram.with_items([replace(path, parameter=replace(path.parameter, value=1.0))]))


def scale_by_variance(diagram: Diagram, factor: Id) -> Change:
    diagram = _unscaled(diagram, factor)
    return Change(
        diagram.with_items(
            [
                replace(
                    diagram.variable[factor],
                    variance=replace(diagram.variable[factor].variance, value=1.0),
                )
            ]
        )
    )


def fix_from_reliability(diagram: Diagram, box: Id, reliability: float, variance: float) -> Change:
    """Fix an indicator's error variance at (1 - reliability)·variance (Bollen 1989, ch. 5)."""
    if not 0 < reliability <= 1:
        raise ModelError(tr("A reliability lies above 0, and is 1 at most."), "bad_reliability")
    value = float(f"{(1 - reliability) * variance:.6g}")
    note = tr(
        "The error variance of {name} is fixed at (1 − {r:g}) × {variance:.4g} = {value:.4g}."
    )
    note = note.format(
        name=diagram.variable[box].name, r=reliability, variance=variance, value=value
    )
    return Change(fix(diagram, [Place(box, "variance")], value).diagram, note)


def _unscaled(diagram: Diagram, factor: Id) -> Diagram:
    """Free what sets the scale. Several fixed loadings, as in growth models, say more."""
    variable = diagram.variable[factor]
    markers = [path for path in diagram.loadings[factor] if path.parameter.value]
    if len(markers) > 1:
        message = tr("{name} has several fixed loadings. Free them in the inspector first.")
        raise ModelError(message.format(name=variable.name), "several_markers", [variable.name])
    own = [link.parameter for link in diagram.links if factor in link.ends] + [variable.variance]
    labels = Counter(place.read(diagram).label for place in places(diagram))
    if is_scaled(diagram, factor) and any(p.label and labels[p.label] > 1 for p in own):
        message = tr(
            "Parameters of {name} are held equal to others, so another scale could change the "
            "fit. Use the inspector."
        )
        raise ModelError(message.format(name=variable.name), "tied_scale", [variable.name])
    if not markers and variable.variance.value:
        return diagram.with_items(
            [replace(variable, variance=replace(variable.variance, value=None))]
        )
    return diagram.with_items(
        replace(path, parameter=replace(path.parameter, value=None)) for path in markers
    )
