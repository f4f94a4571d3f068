"""Whether one model is nested in another, by the test of Bentler and Satorra (2010)."""

from dataclasses import replace

import numpy as np

from semstudio.errors import ModelError
from semstudio.errors.language import tr
from semstudio.estimation.layout import Layout
from semstudio.estimation.sample import Sample, Statistics
from semstudio.estimation.solution import Solution, estimate
from semstudio.model.auxiliary import with_auxiliaries
from semstudio.model.ordinal import with_thresholds
from semstudio.model.ram import Floats, Ram
from semstudio.model.table import Table

EXACT = 1e-3


def in_order_of(table: Table, other: Table, moments: Floats) -> Floats:
    """Reorder `other`'s (G, p) or (G, p, p) to the groups and variables of `table`."""
    groups = [other.groups.index(name) for name in table.groups]
    at = [other.observed.index(name) for name in table.observed]
    return moments[np.ix_(groups, *[at] * (moments.ndim - 1))]


def reproduces(freer: Table, stricter: Solution) -> bool:
    """Whether `freer` can fit exactly the moments that `stricter` implies."""
    table, sample = stricter.ram.table, stricter.sample
    if table.ordinal and not freer.ordinal:
        counts = {name: table.ordinal[name] for name in freer.observed if name in table.ordinal}
        freer = with_thresholds(freer, counts, "delta" if table.scaled_items else "theta")
    if not freer.auxiliary:
        freer = with_auxiliaries(freer, table.auxiliary)
    means = stricter.implied.means if table.has_means else sample.means
    if freer.has_means and means is None:
        return False
    groups = [table.groups.index(name) for name in freer.groups]
    implied = Sample(
        in_order_of(freer, table, stricter.implied.fitted_cov),
        None if means is None else in_order_of(freer, table, means),
        sample.n[groups],
    )
    if table.ordinal:
        layout, own = Layout(freer), Layout(table)
        values = own.implied(stricter.implied)[np.ix_(groups, layout.positions_in(own))]
        implied = replace(
            implied, statistics=Statistics(layout, values, np.empty(0), np.ones(values.shape))
        )
    # The second try starts at the stricter model's estimates, which for most pairs is the answer.
    known = {
        (*row.key, row.group): value
        for row, value in zip(table.rows, stricter.implied.values.flat, strict=True)
    }
    warm = tuple(
        row._replace(start=known.get((*row.key, row.group), 0.0 if row.is_covariance else None))
        for row in freer.rows
    )
    for candidate in (freer, replace(freer, rows=warm)):
        try:
            if (
                2 * implied.weight * estimate(Ram(candidate), implied, persist=False).point.value
                < EXACT
            ):
                return True
        except ModelError:
            return False
    return False


def incomparable(a: Solution, b: Solution) -> str:
    """Return why two models' fits cannot be set against each other, or nothing."""
    table, other = a.ram.table, b.ram.table
    if not (a.converged and b.converged):
        return tr("One of the models did not converge.")
    if set(table.observed) != set(other.observed):
        return tr("The models have different observed variables.")
    if set(table.groups) != set(other.groups):
        return tr("The models have different groups.")
    if a.sample.convention != b.sample.convention:
        return tr("The models follow different conventions.")
    if _method(a) != _method(b):
        return tr("The models have different estimators, ordinal items or clusters.")
    same = (
        a.sample.total == b.sample.total
        and np.allclose(a.sample.sd, in_order_of(table, other, b.sample.sd), rtol=1e-9, atol=0)
        and np.allclose(
            a.sample.correlations, in_order_of(table, other, b.sample.correlations), 0, 1e-9
        )
    )
    return "" if same else tr("The models were fitted to different cases.")


def _method(solution: Solution) -> tuple[object, ...]:
    sample = solution.sample
    clusters = (
        None
        if sample.cases is None or sample.cases.clusters is None
        else sample.cases.clusters.tobytes()
    )
    return sample.estimator, solution.ram.table.ordinal, clusters
