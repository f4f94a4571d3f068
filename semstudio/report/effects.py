"""The tables of effects, and of defined quantities."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import TYPE_CHECKING

from semstudio.errors.language import tr
from semstudio.model.table import Table
from semstudio.report import numbers
from semstudio.report.estimates import test_columns, without_group
from semstudio.report.method import provenance
from semstudio.report.sheet import Column, Sheet

if TYPE_CHECKING:
    from semstudio.analysis.result import Result


def _arrows(table: Table) -> dict[tuple[str, str], int]:
    return {row.ends: row.origin or 0 for row in table.pattern if row.is_arrow}


def _reachable(arrows: list[tuple[str, str]], start: str) -> set[str]:
    found = {start}
    while more := {b for a, b in arrows if a in found} - found:
        found |= more
    return found


def _standardized(result: Result) -> list[Column]:
    about = tr("Standardized, but per unit of an observed predictor: for one that is binary")
    return [Column(tr("Standardized"), numbers.bounded), Column("std.nox", numbers.bounded, about)][
        : 1 + bool(result.table.predictors)
    ]


def _test(est: float, se: float) -> tuple[object, ...]:
    z, reach = (est / se, 1.959963984540054 * se) if se > 0 else (math.nan, math.nan)
    return (
        (est, se),
        se if se > 0 else math.nan,
        z,
        math.erfc(abs(z) / math.sqrt(2)),
        (est - reach, est + reach),
    )


def effects_sheet(result: Result) -> Sheet:
    """For each pair, a row for each part that it has, and one for the total."""
    table, arrows, scales = result.table, _arrows(result.table), _standardized(result)
    after = {name: _reachable(list(arrows), name) for name in table.structural}
    before = {name: _reachable([(b, a) for a, b in arrows], name) for name in table.structural}
    errors = {
        (*row.ends, table.groups[row.group]): se
        for row, se in zip(table.rows, result.estimates.se.tolist(), strict=True)
        if row.is_arrow
    }
    words, rows, origins = (
        {"direct": tr("direct"), "indirect": tr("indirect"), "total": tr("total")},
        [],
        [],
    )
    for effect in result.effects().to_dict("records"):
        pair = effect["source"], effect["target"]
        every = frozenset(
            id_ for (a, b), id_ in arrows.items() if a in after[pair[0]] and b in before[pair[1]]
        )
        direct = frozenset([arrows[pair]] if pair in arrows else [])
        effect["direct_se"] = errors.get((*pair, effect["group"]), math.nan)
        for part, ids in (("direct", direct), ("indirect", every - direct), ("total", every)):
            if ids:
                scaled = (effect[f"{part}_std"], effect[f"{part}_std_nox"])[: len(scales)]
                rows.append(
                    (
                        " → ".join(pair),
                        effect["group"],
                        words[part],
                        *_test(effect[part], effect[f"{part}_se"]),
                        *scaled,
                    )
                )
                origins.append(ids)
    columns = (
        Column(tr("Effect")),
        Column(tr("Group")),
        Column(tr("Part")),
        *test_columns(),
        *scales,
    )
    return without_group(
        Sheet(tr("Effects"), columns, rows, origins, note=provenance(result)), table
    )


def routes_sheet(result: Result) -> Sheet:
    arrows, scales, rows, origins = _arrows(result.table), _standardized(result), [], []
    for effect in result.indirect_effects().to_dict("records"):
        stops = effect["source"], *effect["via"], effect["target"]
        scaled = (effect["std_all"], effect["std_nox"])[: len(scales)]
        rows.append(
            (" → ".join(stops), effect["group"], *_test(effect["est"], effect["se"]), *scaled)
        )
        origins.append(frozenset(arrows[step] for step in pairwise(stops)))
    columns = Column(tr("Route")), Column(tr("Group")), *test_columns(), *scales
    sheet = Sheet(tr("Specific indirect effects"), columns, rows, origins, note=provenance(result))
    return without_group(sheet, result.table)


def defined_sheet(result: Result) -> Sheet:
    defined, found = result.defined
    values = zip(
        defined.names, found.est.tolist(), found.se.tolist(), found.std_all.tolist(), strict=True
    )
    rows = [(name, *_test(est, se), standardized) for name, est, se, standardized in values]
    columns = Column(tr("Defined")), *test_columns(), Column(tr("Standardized"), numbers.bounded)
    return Sheet(tr("Defined quantities"), columns, rows, note=provenance(result))
