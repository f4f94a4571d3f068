"""The direction of factors that are scaled by their variance, which the likelihood leaves open."""

import numpy as np

from semstudio.model.ram import A, Floats, M, Ram


def reflection(ram: Ram, factor: int) -> Floats:
    """Return (c,) with -1 for the cells that change sign when this factor does."""
    cells = ram.cells
    once = (cells.row == factor) ^ ((cells.column == factor) & (cells.matrix != M))
    return np.where(once, -1.0, 1.0)


def turn_factors(ram: Ram, theta: Floats) -> Floats:
    """Make each factor's first loading positive, wherever that changes nothing else."""
    at, _, sources = ram.cells.split(A)
    values = given = ram.values(theta)
    groups = np.arange(len(values))[:, None]
    for factor in set(sources[(values[:, at] < 0).any(axis=0) & (sources >= ram.p)].tolist()):
        for first in at[sources == factor][:1]:
            wrong = values[:, first] < 0
            if not wrong.any() or (ram.table.pattern[first].start or 0) < 0:
                continue
            # All the groups at once, for tied loadings; then one at a time.
            for chosen in (wrong[:, None], *(groups == g for g in wrong.nonzero()[0])):
                turned = np.where(chosen, values * reflection(ram, factor), values)
                allowed = np.allclose(ram.values(ram.parameters(turned)), turned, 1e-12, 0)
                if allowed and (turned[:, first] >= values[:, first]).all():
                    values = turned
    return theta if values is given else ram.parameters(values)
