"""The tables of what could be added to a model, released in it, or dropped from it."""

from collections import Counter

import numpy as np
import pandas as pd
from scipy import special

from semstudio.analysis.frames import frame
from semstudio.inference.estimates import Estimates
from semstudio.inference.modification import (
    candidates,
    constraint_tests,
    equivalent_sets,
    scaling_factors,
    score_tests,
)
from semstudio.inference.precision import Precision
from semstudio.model.ram import M
from semstudio.model.table import COVARIANCE, LOADING, MEAN, REGRESSION, Table

MOST_COMPARED = 300
"""Equivalence is looked for among this many of the largest indices, and these are scaled."""


def modification_indices(precision: Precision) -> pd.DataFrame:
    ram, as_amos = precision.solution.ram, precision.solution.sample.convention == "amos"
    cells, is_loading, already_free = candidates(ram, as_amos)
    found = score_tests(precision, cells)._asdict()
    group, at = (np.isfinite(found["mi"]) & ~already_free).nonzero()
    order = np.argsort(-found["mi"][group, at], kind="stable")
    group, at = group[order], at[order]
    cells, is_loading = cells[at], is_loading[at]
    numbers = {name: v[group, at] for name, v in found.items() if as_amos or "amos" not in name}
    sets, top = np.zeros(len(at), dtype=int), slice(MOST_COMPARED)
    sets[top] = equivalent_sets(precision, cells[top], group[top], numbers["mi"][top])

    names = np.array([*ram.table.variables, ""], dtype=object)
    ops = np.array([REGRESSION, COVARIANCE, MEAN, LOADING], dtype=object)
    other = np.where(cells.matrix == M, -1, cells.column)
    text = {
        "lhs": names[np.where(is_loading, other, cells.row)],
        "op": ops[np.where(is_loading, 3, cells.matrix)],
        "rhs": names[np.where(is_loading, cells.row, other)],
        "group": np.array(ram.table.groups, dtype=object)[group],
    }
    if not precision.is_robust:
        return frame(text, numbers | {"equivalent": sets})
    factors = np.full(len(at), np.nan)
    factors[top] = scaling_factors(precision, cells[top])[group[top], np.arange(len(at))[top]]
    table = frame(text, numbers | {"equivalent": sets, "mi_scaled": numbers["mi"] / factors})
    return table.sort_values("mi_scaled", ascending=False, kind="stable", ignore_index=True)


def release_tests(precision: Precision) -> pd.DataFrame:
    """Test freeing each fixed value, each member of an equality, and each constraint that binds."""
    ram = precision.solution.ram
    found, table = score_tests(precision, ram.cells), ram.table
    scores = found.mi / scaling_factors(precision, ram.cells) if precision.is_robust else found.mi
    uses = Counter(row.label for row in table.rows if row.label)
    rows: list[tuple[str, str, str, str, str, str, float, float]] = []
    tests = zip(table.rows, ram.is_free.flat, scores.flat, found.epc.flat, strict=True)
    for row, is_free, score, change in tests:
        if np.isfinite(score) and (uses[row.label] > 1 or not is_free):
            kind = "equality" if uses[row.label] > 1 else "fixed"
            rows.append((*row.key, table.groups[row.group], row.label, kind, score, change))
    rows += [
        (text, "", "", "", "", "constraint", score, np.nan)
        for text, score in constraint_tests(precision).items()
    ]
    rows.sort(key=lambda row: -row[6])
    tests_frame = pd.DataFrame(
        rows, columns=["lhs", "op", "rhs", "group", "label", "kind", "score", "epc"]
    )
    return tests_frame.assign(pvalue=special.chdtrc(1, tests_frame.score.to_numpy(float)))


def wald_tests(table: Table, estimates: Estimates) -> pd.DataFrame:
    """Test dropping each free arrow, smallest first. The statistic is z²."""
    rows = [
        (*row.key, table.groups[row.group], z**2, p)
        for row, z, p in zip(
            table.rows, estimates.z.tolist(), estimates.pvalue.tolist(), strict=True
        )
        if (row.is_arrow or row.is_covariance) and np.isfinite(z) and row.lhs not in table.auxiliary
    ]
    rows.sort(key=lambda row: row[4])
    return pd.DataFrame(rows, columns=["lhs", "op", "rhs", "group", "wald", "pvalue"])
