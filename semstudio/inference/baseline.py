"""The baseline model of the incremental fit indices.

All variables are uncorrelated, except that observed predictors keep the covariances that the
model leaves free among them. So a diagram and its syntax always give the same CFI.
"""

import numpy as np

from semstudio.estimation.sample import Sample
from semstudio.estimation.solution import estimate
from semstudio.model.ram import Ram
from semstudio.model.table import COVARIANCE, Row, Table


def baseline_test(ram: Ram, sample: Sample) -> tuple[float, int]:
    """Return the baseline's chi-square and degrees of freedom."""
    table, predictors = ram.table, ram.table.predictors
    kept = (
        [
            row
            for row, is_free in zip(table.rows, ram.is_free.flat, strict=True)
            if is_free and row.is_covariance and row.lhs in predictors and row.rhs in predictors
        ]
        if len(predictors) > 1
        else []
    )
    chisq = -float(sample.n @ np.log(sample.pivots).sum(axis=-1))
    for group in range(len(table.groups)):
        pairs = [Row(row.lhs, COVARIANCE, row.rhs) for row in kept if row.group == group]
        if pairs:
            chisq -= _gain(pairs, ram, sample, group)
    return chisq, len(table.groups) * ram.p * (ram.p - 1) // 2 - len(kept)


def _gain(pairs: list[Row], ram: Ram, sample: Sample, group: int) -> float:
    """Return how far these covariances lower one group's chi-square."""
    names = tuple(dict.fromkeys(name for row in pairs for name in (row.lhs, row.rhs)))
    at = [ram.position[name] for name in names]
    block = Sample(sample.cov[group][np.ix_(at, at)][None], None, sample.n[group : group + 1])
    gain = -float(np.log(block.pivots).sum())
    if len(pairs) < len(names) * (len(names) - 1) // 2:  # Only a full block has a closed form.
        variances = (Row(name, COVARIANCE, name) for name in names)
        gain -= 2 * float(estimate(Ram(Table(names, (), (*variances, *pairs))), block).point.value)
    return block.total * gain
