"""A factor's units and direction are a convention. Changing them leaves the fit as it is."""

from dataclasses import replace

import numpy as np

from semstudio.estimation.starts import Start
from semstudio.model.ram import A, Floats, Ints, Ram, S


def powers(ram: Ram, factor: int) -> Ints:
    """Return (c,): multiplying the factor by k multiplies each cell by k to this power."""
    cells = ram.cells
    as_column = np.where(cells.matrix == A, -1, cells.matrix == S) * (cells.column == factor)
    return np.asarray((cells.row == factor) + as_column)


def reflection(ram: Ram, factor: int) -> Floats:
    """Return (c,) with -1 for the cells that change sign when this factor does."""
    return np.where(powers(ram, factor) % 2, -1.0, 1.0)


def with_strongest_markers(ram: Ram, start: Start) -> tuple[Ram, dict[int, int]]:
    """Return the same model with better markers, and the old marker's cell for each factor.

    A weak marker's loading can only change sign if the other loadings pass through infinity.
    Scaled by a strong indicator, the same model has no such barrier.
    """
    rows, markers = list(ram.table.rows), {}
    strength = np.abs(start.values / start.units).mean(axis=0)
    tied = np.array([bool(row.label) for row in rows]).reshape(ram.index.shape)
    for factor in range(ram.p, ram.size):
        power = powers(ram, factor)
        fixed = np.flatnonzero((power != 0) & ram.fixed.any(axis=0))
        free = np.flatnonzero((power == -1) & ram.is_free.all(axis=0))
        if len(fixed) != 1 or not len(free) or power[fixed[0]] != -1 or tied[:, power != 0].any():
            continue
        marker, best = int(fixed[0]), int(free[strength[free].argmax()])
        if ram.fixed[:, marker].all():
            markers[factor] = marker
            for first in range(0, len(rows), len(ram.cells)):
                rows[first + marker] = rows[first + marker]._replace(value=None)
                rows[first + best] = rows[first + best]._replace(value=1.0)
    return Ram(replace(ram.table, rows=tuple(rows))), markers


def on_own_markers(ram: Ram, values: Floats, markers: dict[int, int]) -> Floats:
    """Return cells found under `with_strongest_markers` in the units of the model's own."""
    for factor, marker in markers.items():
        values = values * (values[:, marker] / ram.fixed[:, marker])[:, None] ** powers(ram, factor)
    return values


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
