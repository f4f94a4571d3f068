"""The covariances of the gradient, which stand in the middle of a sandwich estimator."""

from collections.abc import Iterator

import numpy as np

from semstudio.errors.cancel import checkpoint
from semstudio.estimation.algebra import chunks
from semstudio.estimation.implied import Derivatives
from semstudio.estimation.least_squares import LeastSquares
from semstudio.estimation.likelihood import Discrepancy, NormalTheory
from semstudio.estimation.patterns import Expectation
from semstudio.model.ram import Floats

ROBUST = ("MLM", "MLR", "MLMV", "MLMVS", "ULS", "DWLS", "WLSMV", "ULSMV")


def meat(point: Discrepancy, a: Derivatives, b: Derivatives) -> Floats:
    """Return (G, cells, cells), each group's share. For least squares it is Δ′WΓWΔ."""
    sample = point.sample
    if isinstance(point, LeastSquares):
        weigh = point.statistics.weigh
        found = weigh(point.jacobian(a)).mT @ (point.statistics.gamma @ weigh(point.jacobian(b)))
        return found * sample.shares[:, None, None]
    assert isinstance(point, NormalTheory)
    assert sample.cases is not None
    found = np.zeros((len(sample.n), len(a.u), len(b.u)))
    for group, rows in enumerate(sample.cases.used):
        weights, clusters = sample.cases.of_group(group)[1], sample.cases.clusters
        parts = _case_scores(point, group, *[a] * (a is not b), b)
        if weights is not None:
            parts = ((at, [part * weights[at, None] for part in scores]) for at, scores in parts)
        if clusters is not None:
            parts = _by_cluster(parts, np.unique(clusters[rows], return_inverse=True)[1])
        for _, scores in parts:
            found[group] += scores[0].T @ scores[-1]
    return found / sample.total


Parts = Iterator[tuple[np.ndarray, list[Floats]]]
"""Some cases' positions in their group, with their scores (cases, cells) for each set of cells."""


def _by_cluster(parts: Parts, cluster: np.ndarray) -> Parts:
    count, sums = cluster.max() + 1, list[Floats]()
    for at, scores in parts:
        sums = sums or [np.zeros((count, part.shape[1])) for part in scores]
        for total, part in zip(sums, scores, strict=True):
            np.add.at(total, cluster[at], part)
    yield np.arange(count), [total * np.sqrt(count / (count - 1)) for total in sums]


def _case_scores(point: NormalTheory, group: int, *sets: Derivatives) -> Parts:
    """∂ln L = (w′u)(w′v) - u′Wv + w′∂μ. MLM and its kin centre them at the sample's moments."""
    sample, wz, implied = point.sample, point.weighted_z[group], point.implied
    assert sample.cases is not None
    assert sample.means is not None
    at_model = sample.estimator == "MLR"
    expected = point.k[group] if at_model else wz.T @ sample.cov[group] @ wz

    def scores(w: Floats, root: Floats | None = None) -> list[Floats]:
        found = []
        for cells in sets:
            on_u = w.take(cells.u, axis=1)
            part = on_u * w.take(cells.v, axis=1) - expected[cells.u, cells.v]
            if root is not None:
                part += np.einsum("nmc,nmc->nc", root[..., cells.u], root[..., cells.v])
            part *= cells.half
            found.append(part if cells.shift is None else part + on_u * cells.shift[group])
        return found

    width = len(wz.T) + sum(len(cells.u) for cells in sets)
    if not sample.patterns:
        centre = implied.means[group] if at_model and point.gap is not None else sample.means[group]
        values = sample.cases.of_group(group)[0]
        for part in chunks(len(values), 16 * width):  # small enough for the cache
            checkpoint()
            yield np.arange(part.start, part.stop), scores((values[part] - centre) @ wz)
        return
    patterns = sample.patterns[group]
    expectation = Expectation(patterns, implied.means[group], implied.cov[group])
    for part in chunks(
        patterns.batches[0].cases.start if patterns.batches else len(patterns.order), width
    ):
        yield patterns.order[part], scores(expectation.residuals[part] @ wz)
    for batch, root in expectation.roots(wz):
        order, residuals = patterns.order[batch.cases], expectation.residuals[batch.cases]
        for part in chunks(len(order), root.shape[1] * width):
            yield order[part], scores(residuals[part] @ wz, root[batch.pattern[part]])
