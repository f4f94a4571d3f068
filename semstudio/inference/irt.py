"""Ordinal items in the terms of item response theory (Takane and de Leeuw 1987).

The model is the normal ogive, P(y > k) = Φ(a(η - bₖ)), with the factor η standardized in its group.
"""

from typing import NamedTuple

import numpy as np

from semstudio.estimation.algebra import root
from semstudio.estimation.solution import Solution
from semstudio.model.table import THRESHOLD


class Item(NamedTuple):
    item: str
    factor: str
    group: str
    threshold: str
    discrimination: float
    difficulty: float


def item_parameters(solution: Solution) -> list[Item]:
    """An item with any other cause than one factor has no such parameters."""
    ram, implied, found = solution.ram, solution.implied, []
    for row, value in zip(ram.table.rows, implied.values.flat, strict=True):
        at, group = ram.position[row.lhs], row.group
        causes = np.flatnonzero(implied.arrows[group, at])
        if row.op == THRESHOLD and len(causes) == 1 and (factor := causes[0]) >= ram.p:
            slope = implied.arrows[group, at, factor] * root(implied.variances[group, factor])
            a, b = (
                slope / root(implied.spreads[group, at, at]),
                (value - implied.full_means[group, at]) / slope,
            )
            found.append(
                Item(
                    row.lhs,
                    ram.table.variables[factor],
                    ram.table.groups[group],
                    row.rhs,
                    float(a),
                    float(b),
                )
            )
    return found
