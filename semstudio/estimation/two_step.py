"""The statistics of ordinal and mixed data, and their covariances Γ (Muthén 1984).

Step one takes each variable's thresholds, or its mean and variance. Step two takes each
correlation with those held fixed. Each statistic uses the cases that it can.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import special

from semstudio.errors.cancel import checkpoint
from semstudio.estimation.algebra import chunks, outer, unit_scale
from semstudio.estimation.layout import Layout
from semstudio.estimation.polychoric import FAR, density, polychorics
from semstudio.estimation.polyserial import pearson, polyserial
from semstudio.model.ram import Floats, Ints


class TwoStep(NamedTuple):
    """`cov` and `means` take each latent response to be standard normal."""

    statistics: Floats
    gamma: Floats
    cov: Floats
    means: Floats


def two_step(values: Floats, categories: Mapping[int, Floats], layout: Layout) -> TwoStep:
    """`categories` holds, by position, the codes of each ordinal variable in order."""
    margins = _Margins(values, categories)
    pairs = _Pairs(margins)
    n, first = len(values), margins.count

    # Γ = N·H⁻¹(Z′Z)H⁻ᵀ, where Z holds the case scores and H is block triangular.
    products = np.zeros((first + len(pairs.rho),) * 2)
    for rows in chunks(n, len(products)):
        checkpoint()
        scores = np.hstack([margins.scores(rows), pairs.scores(rows)])
        products += scores.T @ scores
    information = products[:first, :first] * (margins.owner[:, None] == margins.owner)
    for at in margins.two_valued:  # The scores of its mean and its variance are collinear.
        both, variance = slice(*margins.first[at : at + 2]), margins.sd[at] ** 2
        information[both, both] = (
            np.diag([1 / variance, 0.5 / variance**2]) * margins.present[:, at].sum()
        )
    scale = outer(*[unit_scale(information)] * 2)
    own = np.linalg.pinv(information * scale, hermitian=True) * scale

    # Correlations then become covariances, by the delta method.
    sd, rho = margins.sd, pairs.rho
    stretch = sd[pairs.rows] * sd[pairs.columns]
    by_variance = np.zeros((len(rho), first))
    for ends in (pairs.rows, pairs.columns):
        of = np.flatnonzero(~layout.is_ordinal[ends])
        by_variance[of, margins.first[ends[of]] + 1] = (rho * stretch / (2 * sd[ends] ** 2))[of]
    second = (
        stretch / np.where(pairs.curvature > 0, pairs.curvature, products.diagonal()[first:])
    )[:, None]
    for _ in range(2):
        top = own @ products[:first]
        products = np.vstack(
            [top, second * products[first:] + (by_variance - second * pairs.cross) @ top]
        ).T

    for at in margins.two_valued:  # At an even split, its variance varies only to second order.
        products[margins.first[at] + 1, margins.first[at] + 1] += 2 * sd[at] ** 4 / n**2

    cov = np.diag(sd**2)
    cov[pairs.rows, pairs.columns] = cov[pairs.columns, pairs.rows] = rho * stretch
    is_variance = np.isin(np.arange(first), margins.first[:-1][~layout.is_ordinal] + 1)
    triangle = np.where(
        layout.rows == layout.columns,
        margins.first[layout.rows] + 1,
        first + np.cumsum(layout.rows != layout.columns) - 1,
    )
    order = np.concatenate([np.flatnonzero(~is_variance), triangle])
    statistics = layout.stack(margins.estimates[~is_variance], cov)
    return TwoStep(statistics, n * products[np.ix_(order, order)], cov, margins.means)


class _Margins:
    """Attributes:
    codes: (cases, p) ordinal answers from 0. A gap has `most`, one past the widest item's last.
    first: (p + 1,) where each variable's own statistics begin.
    two_valued: the dummies among the variables that are taken as continuous.
    """

    def __init__(self, values: Floats, categories: Mapping[int, Floats]) -> None:
        p, self.categories = values.shape[1], categories
        self.most = max(map(len, categories.values()))
        self.present = ~np.isnan(values)
        self.means, self.sd = np.nanmean(values, axis=0), np.nanstd(values, axis=0)
        at_ends = (values == np.nanmin(values, axis=0)) | (values == np.nanmax(values, axis=0))
        self.two_valued = [
            at
            for at in np.flatnonzero((at_ends == self.present).all(axis=0)).tolist()
            if at not in categories
        ]
        self.z = (values - self.means) / self.sd
        self.codes = np.full(values.shape, self.most, dtype=np.int16)
        self.thresholds = np.full((p, self.most + 1), FAR)
        self.thresholds[:, 0] = -FAR
        own = [np.array([mean, sd**2]) for mean, sd in zip(self.means, self.sd, strict=True)]
        for at, known in categories.items():
            here = self.present[:, at]
            self.codes[here, at] = np.searchsorted(known, values[here, at])
            shares = np.bincount(self.codes[here, at]).cumsum()[:-1] / here.sum()
            own[at] = self.thresholds[at, 1 : len(known)] = special.ndtri(shares)
            self.means[at], self.sd[at] = 0.0, 1.0
        self.estimates = np.concatenate(own)
        self.first: Ints = np.cumsum([0, *map(len, own)])
        self.count, self.owner = len(self.estimates), np.repeat(np.arange(p), np.diff(self.first))

    def scores(self, rows: slice) -> Floats:
        found = []
        for at, sd in enumerate(self.sd):
            if at in self.categories:
                count = len(self.categories[at])
                edges = self.thresholds[at, : count + 1]
                table = np.zeros((self.most + 1, count - 1))
                table[:count] = -np.diff(np.eye(count), axis=1) * density(edges[1:-1])
                table[:count] /= np.diff(special.ndtr(edges))[:, None]
                found.append(table[self.codes[rows, at]])
            else:
                z = self.z[rows, at]
                found.append(np.nan_to_num(np.column_stack([z / sd, (z * z - 1) / (2 * sd * sd)])))
        return np.hstack(found)


class _Pairs:
    """`cross` is H's lower left block: each correlation's scores times those of the margins.

    Products of scores stand for second derivatives only under normality. So a dummy's Pearson
    correlations take the derivatives themselves, and have their own in `curvature`.
    """

    def __init__(self, margins: _Margins) -> None:
        self._margins, p = margins, len(margins.sd)
        self.rows, self.columns = np.tril_indices(p, -1)
        self.rho, self.cross = np.zeros(len(self.rows)), np.zeros((len(self.rows), margins.count))
        ordinal = np.isin(np.arange(p), list(margins.categories))
        self._both = np.flatnonzero(ordinal[self.rows] & ordinal[self.columns])
        self._table = np.zeros((len(self._both), margins.most + 1, margins.most + 1))
        self.curvature = np.zeros(len(self.rows))
        self._others: dict[int, Floats] = {}
        if len(self._both):
            self._polychoric()
        for pair in np.flatnonzero(~(ordinal[self.rows] & ordinal[self.columns])).tolist():
            self._with_continuous(
                pair, *sorted((self.rows[pair], self.columns[pair]), key=lambda at: ordinal[at])
            )

    def _polychoric(self) -> None:
        margins, rows, columns = self._margins, self.rows[self._both], self.columns[self._both]
        p, most = len(margins.sd), margins.most
        counts = np.zeros((p * most, p * most))
        for part in chunks(len(margins.codes), p * most):
            marks = (
                (margins.codes[part, :, None] == np.arange(most))
                .reshape(-1, p * most)
                .astype(np.float32)
            )
            counts += marks.T @ marks
        tables = counts.reshape(p, most, p, most)[rows, :, columns]
        for part in chunks(len(tables), 20 * most * most):
            ends, pairs = (rows[part], columns[part]), self._both[part]
            found = polychorics(tables[part], *(margins.thresholds[end] for end in ends))
            self.rho[pairs], self._table[part, :most, :most] = found.correlations, found.scores
            for end, sums in zip(ends, found[2:], strict=True):
                pair, threshold = (
                    np.arange(most - 1) < np.diff(margins.first)[end, None]
                ).nonzero()
                self.cross[pairs[pair], margins.first[end[pair]] + threshold] = sums[
                    pair, threshold
                ]

    def _with_continuous(self, pair: int, x: int, y: int) -> None:
        checkpoint()
        margins = self._margins
        here = margins.present[:, x] & margins.present[:, y]
        if y in margins.categories:
            edges = margins.thresholds[y, : len(margins.categories[y]) + 1]
            found = polyserial(
                margins.z[here, x], margins.sd[x], margins.codes[here, y].astype(np.intp), edges
            )
        else:
            found = pearson(margins.z[here, x], margins.sd[x], margins.z[here, y], margins.sd[y])
        self.rho[pair], self._others[pair] = found[0], np.zeros(len(here))
        self._others[pair][here] = found[1]
        for at, own in ((x, found[2]), (y, found[3])):
            self.cross[pair, margins.first[at] : margins.first[at + 1]] = found[1] @ own
        if y not in margins.categories and (x in margins.two_valued or y in margins.two_valued):
            rho, count = found[0], here.sum()
            self.curvature[pair] = count * (1 + rho**2) / (1 - rho**2) ** 2
            for at in (x, y):
                by_variance = -count * rho / (2 * margins.sd[at] ** 2 * (1 - rho**2))
                self.cross[pair, margins.first[at] : margins.first[at + 1]] = 0.0, by_variance

    def scores(self, rows: slice) -> Floats:
        codes, width = self._margins.codes[rows], self._margins.most + 1
        cells = (
            codes[:, self.rows[self._both]] * np.int32(width) + codes[:, self.columns[self._both]]
        )
        looked_up = self._table.take(cells + np.arange(len(self._both)) * width * width)
        if not self._others:
            return looked_up
        found = np.zeros((len(codes), len(self.rho)))
        found[:, self._both] = looked_up
        for pair, scores in self._others.items():
            found[:, pair] = scores[rows]
        return found
