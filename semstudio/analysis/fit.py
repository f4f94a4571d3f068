"""`fit`: diagram or syntax → parameter table → RAM matrices → estimates."""

import dataclasses
from functools import partial
from typing import Any

from msgspec.structs import replace

from semstudio.analysis.method import Situation, require_possible, settled
from semstudio.analysis.options import Options
from semstudio.analysis.result import Result
from semstudio.analysis.source import Data, Source
from semstudio.diagram.convert import to_table
from semstudio.diagram.drawing import Diagram
from semstudio.errors import ModelError
from semstudio.errors.language import tr
from semstudio.estimation.algebra import numerics
from semstudio.estimation.solution import estimate
from semstudio.inference.baseline import growth_series, intercept_only
from semstudio.model.auxiliary import with_auxiliaries
from semstudio.model.defaults import complete, with_means
from semstudio.model.groups import tie_groups
from semstudio.model.ordinal import with_thresholds
from semstudio.model.parser import parse
from semstudio.model.ram import Ram
from semstudio.model.table import SCALE, THRESHOLD, Table


def fit(model: str | Diagram, data: Data, **options: Any) -> Result:
    """Fit lavaan syntax or a diagram to cases or to a matrix.

    Args:
        model: syntax is completed with the defaults of lavaan's `sem()`. A diagram is not.
        data: a DataFrame, `Moments`, or a dict from group name to `Moments`.
        options: see `docs/python.md`.

    Raises:
        ModelError: the syntax, a name or an option is wrong, or the model is not identified.
        DataError: the data cannot support the model.
    """
    return fit_with(model, data, Options().updated(options))


def fit_with(model: str | Diagram, data: Data, options: Options) -> Result:
    source = Source(data, options.group)
    table = parameter_table(model, source, options)
    situation = source.situation(table, options)
    options = settled(options, situation)
    require_possible(options, situation)
    if options.missing == "fiml" and situation.gaps:
        table = _given_means(table, options)
    table = with_auxiliaries(
        table, [name for name in dict.fromkeys(options.auxiliary) if name not in table.observed]
    )
    with numerics():
        sample = source.sample(table, options)
        solution = estimate(Ram(table), sample.under(options.convention))
    result = Result(
        solution, options, partial(source.warnings, table, sample, options), source.n_read
    )
    return on_baseline(result, data, options)


def on_baseline(
    result: Result, data: Data, options: Options, model: tuple[str, Diagram] | None = None
) -> Result:
    """Return the result with the baseline that the options ask for, or with this named model."""
    if model:
        other = fit_with(model[1], data, replace(options, baseline="independence"))
        return result.with_baseline(other, model[0])
    if options.baseline == "independence":
        return result
    if not growth_series(result.table) or result.table.ordinal:
        raise ModelError(tr("Only a growth model has an intercept-only baseline."), "bad_baseline")
    with numerics():
        null = estimate(Ram(intercept_only(result.table)), result.solution.sample)
    return result.with_baseline(Result(null, options, list), tr("Intercept-only"))


def parameter_table(model: str | Diagram, source: Source | None, options: Options) -> Table:
    groups = source.groups if source else ("",)
    means = options.means
    if means is None:
        given = source and source.matrices and isinstance(model, str)
        means = bool(source and source.has_means and (len(groups) > 1 or given))

    if isinstance(model, str):
        table = complete(parse(model), groups, means=means, std_lv=options.std_lv)
    elif not isinstance(model, Diagram):
        message = tr("The model must be lavaan syntax as text, or a diagram, not {kind}.")
        raise ModelError(message.format(kind=type(model).__name__), "not_a_model")
    elif options.std_lv:
        message = tr("std_lv applies to syntax. In a diagram, each factor's scale is drawn.")
        raise ModelError(message, "conflicting_options")
    else:
        table = to_table(replace(model, means=True) if means else model, groups)

    if options.means is False and table.has_means:
        message = tr("The model has means or intercepts, which means=False rules out.")
        raise ModelError(message, "conflicting_options")
    if source:
        table = _with_ordinal_items(table, source, options, isinstance(model, Diagram))
    if not (options.group_equal or options.group_partial):
        return table
    if len(groups) == 1:
        message = tr("group_equal and group_partial need two groups or more.")
        raise ModelError(message, "conflicting_options")
    if not table.has_means and {"intercepts", "means"} & set(options.group_equal):
        message = tr("group_equal holds intercepts or means equal, but the model has no means.")
        raise ModelError(message, "conflicting_options")
    return tie_groups(table, options.group_equal, options.group_partial)


def _with_ordinal_items(table: Table, source: Source, options: Options, drawn: bool) -> Table:
    items = [name for name in source.marked_ordinal(table, options) if name not in table.predictors]
    if drawn:  # A box keeps its thresholds for the time when its column is ordinal again.
        rows = (row for row in table.rows if row.op not in (THRESHOLD, SCALE) or row.lhs in items)
        table = dataclasses.replace(table, rows=tuple(rows))
    counts = {}
    if items:
        options = settled(options, situation := Situation(source.frame is None, ordinal=True))
        require_possible(options, situation)
        cases, table = source.cases(table, options), _given_means(table, options)
        counts = {name: cases.threshold_count(table.observed.index(name), name) for name in items}
    return with_thresholds(table, counts, options.parameterization)


def _given_means(table: Table, options: Options) -> Table:
    if options.means is False:
        message = tr("FIML and ordinal items need means, which means=False rules out.")
        raise ModelError(message, "conflicting_options")
    return with_means(table)
