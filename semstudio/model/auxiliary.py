"""Auxiliary variables for FIML, as the saturated correlates of Graham (2003)."""

from collections.abc import Sequence
from dataclasses import replace

from semstudio.model.table import COVARIANCE, MEAN, Row, Table, by_group


def with_auxiliaries(table: Table, names: Sequence[str]) -> Table:
    """Let each covary with every observed variable or its error. The df stay the same."""
    if not names:
        return table
    observed, keys = list(table.observed), []
    for name in names:
        observed.append(name)
        keys += [(name, COVARIANCE, other) for other in observed] + [
            (name, MEAN, "")
        ] * table.has_means
    parameters = list(table.parameters)
    parameters += [tuple(Row(*key, group) for group in range(len(table.groups))) for key in keys]
    return replace(
        table, observed=tuple(observed), rows=by_group(parameters), auxiliary=tuple(names)
    )


def without_auxiliaries(table: Table) -> Table:
    rows = tuple(row for row in table.rows if row.lhs not in table.auxiliary)
    return replace(table, observed=table.modelled, rows=rows, auxiliary=())
