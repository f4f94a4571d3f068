"""The texts that stand on a diagram: labels, fixed values or estimates."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from semstudio.diagram.drawing import Diagram, Id, Parameter, Path
from semstudio.diagram.geometry.labels import LabelKey
from semstudio.diagram.view import View
from semstudio.errors.language import tr
from semstudio.model.table import MEAN
from semstudio.report import numbers

if TYPE_CHECKING:
    from semstudio.analysis.result import Result


@dataclass(frozen=True)
class Overlay:
    """What is written on a diagram besides the names.

    Attributes:
        labels: the text on each arrow, and each variable's variance and mean.
        notes: a second line inside a variable, for its R².
        stale: the numbers belong to an older model, and are greyed.
        footnote: a line under the figure, which names the group and any inadmissible estimate.
    """

    labels: Mapping[LabelKey, str] = field(default_factory=dict)
    notes: Mapping[Id, str] = field(default_factory=dict)
    stale: bool = False
    footnote: str = ""


def _parameters(diagram: Diagram) -> Iterator[tuple[LabelKey, Parameter]]:
    for link in diagram.links:
        yield (link.id, "link"), link.parameter
    for variable in diagram.variables:
        yield (variable.id, "variance"), variable.variance
        if diagram.means:
            yield (variable.id, "mean"), variable.mean


def _as_drawn(parameter: Parameter) -> str:
    value = "" if parameter.value is None else numbers.exact(parameter.value)
    return " = ".join(filter(None, (parameter.label, value)))


def _named(key: LabelKey, text: str) -> str:
    return tr("M {value}").format(value=text) if key[1] == "mean" else text


def overlay(diagram: Diagram, view: View, result: Result | None, stale: bool = False) -> Overlay:
    """Return the first group's estimates, or what is drawn where there are none to show."""
    parameters = dict(_parameters(diagram))
    if result is None or not result.converged or view.numbers == "labels":
        drawn = {key: _as_drawn(parameter) for key, parameter in parameters.items()}
        return Overlay({key: _named(key, text) for key, text in drawn.items() if text})

    standardized = view.numbers == "standardized"
    found = result.estimates
    values, p_values = (
        (found.std_all if standardized else found.est).tolist(),
        found.pvalue.tolist(),
    )
    uses = Counter(parameter.label for parameter in parameters.values() if parameter.label)
    labels = {}
    for at, row in enumerate(result.table.pattern):
        key: LabelKey = (row.origin or 0, "link")
        if row.op == MEAN or row.is_variance:
            key = (key[0], "mean" if row.op == MEAN else "variance")
        if key not in parameters or (standardized and _says_nothing(diagram, key)):
            continue
        if standardized:
            text = numbers.bounded(values[at], view.decimals) or "?"
        elif row.value is not None:
            text = numbers.exact(row.value)
        else:
            text = numbers.estimate(values[at], view.decimals)
        if key[1] == "link":
            text += _significance(diagram, key[0], p_values[at])
        labels[key] = _named(key, f"{text} ({row.label})" if uses[row.label] > 1 else text)
    return Overlay(labels, _explained(diagram, view, result), stale, _footnote(result))


def _says_nothing(diagram: Diagram, key: LabelKey) -> bool:
    """A standardized exogenous variance is always 1, and a mean fixed at 0 stays 0."""
    if key[1] == "mean":
        return diagram.variable[key[0]].mean.value == 0
    return key[1] == "variance" and key[0] not in diagram.endogenous


def _significance(diagram: Diagram, link: Id, p: float) -> str:
    """Nearly all loadings are significant, so it is the exceptions that are marked."""
    item = diagram.items[link]
    if isinstance(item, Path) and item.kind == "loading":
        return " " + tr("ns") if p >= 0.05 else ""
    return numbers.stars(p)


def _explained(diagram: Diagram, view: View, result: Result) -> dict[Id, str]:
    outcomes = {p.target for p in diagram.paths if p.kind == "regression"}
    outcomes |= diagram.endogenous.intersection(diagram.loadings)
    shares = {
        id_: result.explained.get((diagram.variable[id_].name, 0), math.nan) for id_ in outcomes
    }
    return {
        id_: f"R² {numbers.bounded(share, view.decimals)}"
        for id_, share in shares.items()
        if not math.isnan(share)
    }


def _footnote(result: Result) -> str:
    lines = []
    if len(result.table.groups) > 1:
        lines.append(tr("Group: {name}.").format(name=result.table.groups[0]))
    if names := result.inadmissible:
        lines.append(tr("Inadmissible estimates: {names}.").format(names=", ".join(names)))
    return " ".join(lines)
