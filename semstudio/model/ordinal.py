"""Gives ordinal items their thresholds and scales (Muthén 1984).

An ordinal item stands for a normal latent response, cut at thresholds. That has no origin and no
unit of its own, so its intercept is 0, and either its variance is 1 (delta) or its error's (theta).
"""

from collections.abc import Mapping
from dataclasses import replace

from semstudio.errors import ModelError, listing
from semstudio.errors.language import tr
from semstudio.model.defaults import with_means
from semstudio.model.table import MEAN, SCALE, THRESHOLD, Row, Table, by_group


def with_thresholds(table: Table, counts: Mapping[str, int], parameterization: str) -> Table:
    """`counts` holds each ordinal item's number of thresholds, in the order of `observed`."""
    if stray := [
        r.lhs for r in table.pattern if r.op in (THRESHOLD, SCALE) and r.lhs not in counts
    ]:
        message = tr("Only ordinal items have thresholds and scales. Mark as ordinal: {names}.")
        raise ModelError(message.format(names=listing(dict.fromkeys(stray))), "not_ordinal", stray)
    if not counts:
        return table

    table = with_means(table)
    stated = {rows[0].key: rows for rows in table.parameters}
    delta, groups, parameters = parameterization == "delta", range(len(table.groups)), []
    origins = {row.lhs: row.origin for row in table.pattern if row.is_variance}
    for (lhs, op, _), rows in stated.items():
        if lhs in counts and op == MEAN:
            rows = tuple(row._replace(value=0.0) if row.by_default else row for row in rows)
        elif lhs in counts and rows[0].is_variance:
            rows = _variance(rows, delta)
        if op not in (THRESHOLD, SCALE):
            parameters.append(rows)
    for name, count in counts.items():
        wanted = [(THRESHOLD, f"t{n + 1}", None) for n in range(count)] + [
            (SCALE, name, 1.0)
        ] * delta
        for op, rhs, value in wanted:
            usual = tuple(
                Row(name, op, rhs, g, value, origin=origins[name], by_default=True) for g in groups
            )
            parameters.append(stated.pop((name, op, rhs), usual))
    for lhs, op, rhs in stated:
        if op in (THRESHOLD, SCALE):
            message = tr("{name} has no threshold {rhs}: with {count} categories it has one fewer.")
            if op == SCALE:
                message = tr("{name} has a scale only under the delta parameterization.")
            raise ModelError(
                message.format(name=lhs, rhs=rhs, count=counts[lhs] + 1), "not_ordinal", [lhs]
            )
    return replace(table, rows=by_group(parameters), ordinal=dict(counts))


def _variance(rows: tuple[Row, ...], delta: bool) -> tuple[Row, ...]:
    if not delta:
        return tuple(
            row._replace(value=1.0) if row.by_default and row.value is None else row for row in rows
        )
    if any(row.label or (row.value is not None and not row.by_default) for row in rows):
        message = tr(
            "Under the delta parameterization the error variance of {name} follows from the rest, "
            "and cannot be fixed or labelled. Choose theta."
        )
        raise ModelError(message.format(name=rows[0].lhs), "needs_theta", [rows[0].lhs])
    return tuple(Row(*row.key, row.group, origin=row.origin, by_default=True) for row in rows)
