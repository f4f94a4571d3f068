"""The texts that stand on a diagram: labels, fixed values or estimates."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import TYPE_CHECKING

from semstudio.diagram.drawing import Diagram, Id, Parameter, Path
from semstudio.diagram.geometry.labels import LabelKey
from semstudio.diagram.view import View
from semstudio.errors.language import tr
from semstudio.model.table import MEAN, Row
from semstudio.report import captions, numbers
from semstudio.report.method import PROGRAMS

if TYPE_CHECKING:
    from semstudio.analysis.result import Result


@dataclass(frozen=True)
class Overlay:
    """What is written on a diagram besides the names.

    Attributes:
        labels: the text on each arrow, and each variable's variance and mean.
        notes: a second line inside a variable, for its R².
        captions: each caption with its values filled in.
        strengths, insignificant: the arrows to draw by their standardized size, and dashed.
        errorless: variables whose error is fixed at zero, and is left out beside estimates.
        ordinal: the boxes that are fitted as ordinal items.
        stale: the numbers belong to an older model, and are greyed.
        footnote: a line under the figure, which names a convention, the group, or trouble.
    """

    labels: Mapping[LabelKey, str] = field(default_factory=dict)
    notes: Mapping[Id, str] = field(default_factory=dict)
    captions: Mapping[Id, str] = field(default_factory=dict)
    strengths: Mapping[Id, float] = field(default_factory=dict)
    insignificant: frozenset[Id] = frozenset()
    stale: bool = False
    footnote: str = ""
    errorless: frozenset[Id] = frozenset()
    ordinal: frozenset[Id] = frozenset()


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


def _named(diagram: Diagram, key: LabelKey, text: str) -> str:
    if key[1] != "mean":
        return text
    return (tr("Int {value}") if key[0] in diagram.endogenous else tr("M {value}")).format(
        value=text
    )


def overlay(diagram: Diagram, view: View, result: Result | None, stale: bool = False) -> Overlay:
    """Return the first group's estimates, or what is drawn where there are none to show."""
    parameters = {k: p for k, p in _parameters(diagram) if view.variances or k[1] != "variance"}
    ordinal = frozenset(
        v.id for v in diagram.variables if result and v.name in result.table.ordinal
    )
    result = result if result and result.converged else None
    texts = {caption.id: captions.fill(caption.text, result) for caption in diagram.captions}
    if result is None or view.numbers == "labels":
        drawn = {key: _as_drawn(parameter) for key, parameter in parameters.items()}
        labels = {key: _named(diagram, key, text) for key, text in drawn.items() if text}
        return Overlay(
            labels, captions=texts, stale=stale and bool(result and texts), ordinal=ordinal
        )

    uses = Counter(parameter.label for _, parameter in _parameters(diagram) if parameter.label)
    shown, covaried = _Shown(view, result), {i for link in diagram.covariances for i in link.ends}
    errorless = (
        frozenset(v.id for v in diagram.variables if v.variance.value == 0)
        & diagram.endogenous - covaried
    )
    parameters = {
        k: p for k, p in parameters.items() if k[1] != "variance" or k[0] not in errorless
    }
    labels, strengths, insignificant = {}, {}, set()
    for at, row in enumerate(result.table.pattern):
        key: LabelKey = (row.origin or 0, "link")
        if row.op == MEAN or row.is_variance:
            key = (key[0], "mean" if row.op == MEAN else "variance")
        if key not in parameters or (shown.standardized and _says_nothing(diagram, key)):
            continue
        text, p = shown.value(at, row), shown.p_values[at]
        if key[1] == "link" and view.stars:
            text += _significance(diagram, key[0], p)
        if uses[row.label] > 1:
            text += f" ({row.label})"
        if key[1] == "link":
            text += shown.detail(at)
            if view.width_by_strength and not math.isnan(shown.strengths[at]):
                strengths[key[0]] = abs(shown.strengths[at])
            if view.dash_insignificant and p >= 0.05:
                insignificant.add(key[0])
        labels[key] = _named(diagram, key, text)
    notes = _explained(diagram, view, result) if view.r_squared else {}
    return Overlay(
        labels,
        notes,
        texts,
        strengths,
        frozenset(insignificant),
        stale,
        _footnote(result),
        errorless,
        ordinal,
    )


class _Shown:
    """The estimates and their errors, on the scale that the view asks for."""

    def __init__(self, view: View, result: Result) -> None:
        found, self._view = result.estimates, view
        self.standardized = view.numbers == "standardized"
        self.strengths, self.p_values = found.std_all.tolist(), found.pvalue.tolist()
        self._values = self.strengths if self.standardized else found.est.tolist()
        self._errors = (found.std_all_se if self.standardized else found.se).tolist()

    def _number(self, value: float, at: int) -> str:
        view = self._view
        if self.standardized:
            return numbers.bounded(value, view.decimals)
        return numbers.estimate(value, view.decimals, self._errors[at], digits=1)

    def value(self, at: int, row: Row) -> str:
        if row.value is not None and not self.standardized:
            return numbers.exact(row.value)
        return self._number(self._values[at], at) or "?"

    def detail(self, at: int) -> str:
        value, error = self._values[at], self._errors[at]
        if self._view.detail == "none" or math.isnan(error):
            return ""
        if self._view.detail == "se":
            return f"\n({self._number(error, at)})"
        reach = NormalDist().inv_cdf(0.975) * error
        return f"\n[{self._number(value - reach, at)}, {self._number(value + reach, at)}]"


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
    if result.options.convention != "lavaan":
        lines.append(
            tr("Estimated as in {program}.").format(program=PROGRAMS[result.options.convention])
        )
    if result.table.ordinal:
        lines.append(tr("Boxes with steps are ordinal, and paths into them are probit."))
    if len(result.table.groups) > 1:
        lines.append(tr("Group: {name}.").format(name=result.table.groups[0]))
    if names := result.inadmissible:
        lines.append(tr("Inadmissible estimates: {names}.").format(names=", ".join(names)))
    return " ".join(lines)
