"""Direct, indirect and total effects, with delta-method standard errors (Bollen 1987)."""

from typing import NamedTuple

import numpy as np

from semstudio.inference.precision import Precision
from semstudio.model.ram import A, Floats, Ints


class Effects(NamedTuple):
    """`source` and `target` are (k,) variables, and the rest (G, k)."""

    source: Ints
    target: Ints
    direct: Floats
    indirect: Floats
    total: Floats
    indirect_se: Floats
    total_se: Floats


def effects(precision: Precision) -> Effects:
    """Return every effect among the variables that take part in a regression."""
    ram, implied = precision.solution.ram, precision.solution.implied
    reach = np.zeros((ram.size, ram.size))
    reach[ram.cells.split(A)[1:]] = 1
    for _ in range(ram.size.bit_length()):
        reach = np.minimum(reach + reach @ reach, 1)
    chosen = np.isin(ram.table.variables, ram.table.structural)
    source, target = (reach * np.outer(chosen, chosen)).T.nonzero()

    direct = implied.arrows[:, target, source]
    indirect = (implied.arrows @ (implied.total - np.eye(ram.size)))[:, target, source]
    free = ram.free_cells
    is_path = free.matrix == A
    # ∂B[t, s]/∂A[i, j] = B[t, i]·B[j, s]
    into = implied.total[:, target[:, None], free.row]
    of_total = into * implied.total[:, free.column, source[:, None]] * is_path
    of_direct = (target[:, None] == free.row) & (source[:, None] == free.column) & is_path
    errors = precision.delta(of_total - of_direct), precision.delta(of_total)
    return Effects(source, target, direct, indirect, direct + indirect, *errors)
