"""Suggests MLR or WLSMV where the data call for one. It never changes the estimator itself."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from semstudio.analysis.checks.finding import Finding, Repair
from semstudio.analysis.result import Result
from semstudio.data.screening import mardia_kurtosis
from semstudio.diagram.drawing import Diagram
from semstudio.errors import listing
from semstudio.errors.language import tr
from semstudio.estimation.algebra import invert_definite, numerics
from semstudio.estimation.sample import Sample
from semstudio.model.ram import Floats, Ints

MOST_CASES = 5000
"""So many cases, evenly spaced, are enough for advice."""
FEW_CATEGORIES = 5
"""With fewer ML is biased, and with five that depends on the skew (Rhemtulla et al. 2012)."""
LIMIT_Z, LIMIT_EXCESS = 5.0, 0.05
"""Bentler's (2005) limit for Mardia's z, and an excess under which scaling changes little."""


class Shape(NamedTuple):
    """Each variable's number of values, up to a few, and the multivariate kurtosis."""

    categories: list[int]
    z: float
    excess: float


def of_distribution(diagram: Diagram, result: Result) -> Iterator[Finding]:
    sample, table = result.solution.sample, result.table
    if sample.cases is None:
        return
    if "shape" not in sample.kept:
        sample.kept["shape"] = _shape(sample)
    shape = sample.kept["shape"]
    counts = dict(zip(table.observed, shape.categories, strict=True))
    coarse = [
        name
        for name in table.observed
        if name in table.endogenous and name not in table.ordinal and counts[name] <= FEW_CATEGORIES
    ]
    if coarse:
        fewest = min(counts[name] for name in coarse)
        detail = tr(
            "{names}: {most} categories or fewer. "
            "WLSMV treats such answers as ordered categories, not as numbers."
        )
        yield Finding(
            "few_categories",
            "caution" if fewest == 2 else "hint",
            tr("Some outcomes look ordinal"),
            detail.format(names=listing(coarse, most=5), most=max(counts[name] for name in coarse)),
            frozenset(diagram.named[name].id for name in coarse),
            (Repair(tr("Treat them as ordinal"), "mark_ordinal"),),
        )
    if result.estimator in ("ML", "GLS") and shape.z > LIMIT_Z and shape.excess > LIMIT_EXCESS:
        detail = tr(
            "Mardia's kurtosis has z = {z:.1f}, so χ² tends to be too large "
            "and the standard errors too small."
        )
        repair = Repair(tr("Use MLR"), "use_mlr")
        yield Finding(
            "not_normal",
            "caution",
            tr("The data are far from normal"),
            detail.format(z=shape.z),
            repairs=(repair,),
        )


@numerics()
def _shape(sample: Sample) -> Shape:
    assert sample.cases is not None
    groups = [
        sample.cases.values[rows[:: sample.total // MOST_CASES + 1]] for rows in sample.cases.used
    ]
    whole = np.vstack(groups)
    categories = _distinct(whole[:50])  # That settles it for most continuous variables.
    coarse = categories <= FEW_CATEGORIES
    categories[coarse] = _distinct(whole[:, coarse])
    p, squares = whole.shape[1], []
    for values in groups:
        if len(complete := values[~np.isnan(values).any(axis=1)]) > p + 1:
            centred = complete - complete.mean(axis=0)
            inverse = invert_definite(centred.T @ centred / len(centred))[0]
            squares += (np.vecdot(centred @ inverse, centred) ** 2).tolist()
    n = max(len(squares), 1)
    kurtosis, z = mardia_kurtosis(sum(squares) / n, n, p)
    return Shape(categories.tolist(), z, kurtosis / (p * (p + 2)))


def _distinct(values: Floats) -> Ints:
    return np.asarray(1 + (np.diff(np.sort(values, axis=0), axis=0) > 0).sum(axis=0))
