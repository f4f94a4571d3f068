"""Full-information ML for cases with gaps (Arbuckle 1996).

The gradient is that of complete data, at the moments that the E step expects. So the optimizer
steps by the complete-data information, and its memory makes up for what the gaps take away.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from semstudio.estimation.algebra import chunks
from semstudio.estimation.blocks import Blocks
from semstudio.estimation.implied import Derivatives, cross_trace, information, own_information
from semstudio.estimation.likelihood import NormalTheory
from semstudio.estimation.patterns import Expectation
from semstudio.estimation.sample import Sample
from semstudio.model.ram import Floats, Ram


class FullInformation(NormalTheory):
    def __init__(self, ram: Ram, blocks: Blocks, sample: Sample, theta: Floats) -> None:
        super().__init__(ram, blocks, sample, theta)
        moments = zip(sample.patterns, self.implied.means, self.implied.cov, strict=True)
        self.expectations = [
            Expectation(patterns.condensed, means, cov) for patterns, means, cov in moments
        ]
        self.weight = np.array([found.precision for found in self.expectations])
        self.gap = np.array([found.gap for found in self.expectations])
        self.doubt = np.array([found.doubt for found in self.expectations])
        self.scatter = np.array([found.products for found in self.expectations]) + self.doubt
        deviances = np.array([found.deviance for found in self.expectations])
        self.value = (deviances - sample.deviance) @ sample.shares / 2

    @cached_property
    def steering(self) -> Floats:
        return super().cell_information(self.free, self.free)

    @cached_property
    def lost(self) -> Floats:
        """(G, ·, ·) how much the gaps take from K = Z′WZ, on average."""
        return self.weighted_z.mT @ self.doubt @ self.weighted_z

    def cell_information(self, a: Derivatives, b: Derivatives) -> Floats:
        """The expected information, summed over the patterns."""
        found = information(self.k, a, b) - cross_trace(self.k, self.lost, a, b)
        if a.shift is not None and b.shift is not None:
            found -= self.lost[:, a.u[:, None], b.u] * a.shift[..., None] * b.shift[:, None]
        for group in range(len(found)):
            for terms in self._second_order(group, *[a] * (a is not b), b):
                found[group] += terms[0].T @ terms[-1]
        return found * self.sample.shares[:, None, None]

    def own_information(self, cells: Derivatives) -> Floats:
        k, lost = self.k, self.lost
        found = own_information(k - lost, cells) - own_information(lost, cells._replace(shift=None))
        for group in range(len(found)):
            for (terms,) in self._second_order(group, cells):
                found[group] += np.einsum("rc,rc->c", terms, terms)
        return found * self.sample.shares[:, None]

    def _second_order(self, group: int, *sets: Derivatives) -> Iterator[list[Floats]]:
        """Yield matrices whose products add up to ½ Σ tr(Q ∂Σₐ Q ∂Σᵦ), with Q = P - W."""
        for batch, root in self.expectations[group].roots(self.weighted_z[group]):
            rows, columns = np.tril_indices(root.shape[1])
            weights = np.sqrt(batch.counts[:, None] * np.where(rows == columns, 0.5, 1.0))[
                ..., None
            ]
            for part in chunks(len(root), len(rows) * max(len(cells.u) for cells in sets)):
                found = []
                for cells in sets:
                    u, v = (
                        root[part].take(cells.u, axis=-1),
                        root[part].take(cells.v, axis=-1) * cells.half,
                    )
                    terms = (u[:, rows] * v[:, columns] + v[:, rows] * u[:, columns]) * weights[
                        part
                    ]
                    found.append(terms.reshape(len(terms) * len(rows), len(cells.u)))
                yield found
