"""Whether a model is identified, judged without data.

A model is locally identified where its information has full rank (Rothenberg 1971). The rank is
the same at almost all parameter values, so arbitrary ones decide, and the null space names the
parameters that cannot be told apart.
"""

import numpy as np

from semstudio.errors import ModelError, listing
from semstudio.errors.language import tr
from semstudio.estimation.algebra import invert_definite
from semstudio.estimation.blocks import Blocks, Information
from semstudio.estimation.constraints import Restrictions
from semstudio.estimation.implied import Implied, information
from semstudio.estimation.layout import Layout
from semstudio.model.ram import A, Bools, Floats, Ram
from semstudio.model.table import THRESHOLD, Key, Row, describe

SINGULAR = 1e-11
INVOLVED = 1e-7
"""A parameter is undetermined where more than this share of it lies in the null space."""


def undetermined(ram: Ram, blocks: Blocks, restrictions: Restrictions) -> Bools:
    """Return which of the q parameters no data could determine."""
    involved = np.ones(ram.q, dtype=bool)
    for seed in (1, 2):  # A second draw, in case the first fell near a special point.
        implied = Implied(ram, _arbitrary_values(ram, seed))
        matrix = Information(blocks, _any_information(implied))
        if matrix.is_regular(SINGULAR * 100):
            return np.zeros(ram.q, dtype=bool)
        involved &= (
            matrix.pseudo_inverse(SINGULAR, restrictions.arbitrary_equalities())[1] > INVOLVED
        )
    return involved


def _any_information(implied: Implied) -> Floats:
    """Any positive definite weight gives the same rank. These ones always exist."""
    ram, free = implied.ram, implied.derivatives(implied.ram.free_cells)
    if ram.table.ordinal:
        jacobian = Layout(ram.table).jacobian(implied, free)
        jacobian[np.abs(jacobian) < 1e-13] = 0  # Scaling would make information of rounding.
        return jacobian.mT @ jacobian
    reach = implied.total[..., : ram.p, :]
    return information(implied.z.mT @ invert_definite(reach @ reach.mT)[0] @ implied.z, free, free)


def _arbitrary_values(ram: Ram, seed: int) -> Floats:
    """Return cells of moderate size. Fixed values keep their zeros, signs and equalities."""
    cells = ram.cells
    is_path = cells.matrix == A
    parents = np.bincount(cells.row[is_path], minlength=ram.size)[cells.row]
    size = np.where(is_path, 0.8 / np.sqrt(np.maximum(parents, 1)), 1.0)
    size = np.where(cells.is_covariance, 0.3, size)
    rng = np.random.default_rng(seed)
    theta = ram.parameters(np.broadcast_to(size, ram.index.shape)) * rng.uniform(0.4, 1.2, ram.q)
    values = ram.values(theta)
    magnitude = np.abs(ram.fixed)
    wild = (magnitude > 10) | ((magnitude < 0.05) & (magnitude > 0))
    tamed = np.sign(ram.fixed) * 2 ** np.arcsinh(np.log10(np.where(wild, magnitude, 1.0)))
    return np.where(wild, tamed, values)


def parameter_rows(ram: Ram, chosen: Bools) -> list[Row]:
    """Return the table's parameters that are among the chosen entries of θ in some group."""
    hit = (np.append(chosen, False)[ram.index]).any(axis=0)
    return [ram.table.pattern[at] for at in np.flatnonzero(hit)]


def parameter_keys(ram: Ram, chosen: Bools) -> list[Key]:
    return [row.key for row in parameter_rows(ram, chosen)]


def names_in(keys: list[Key]) -> tuple[str, ...]:
    return tuple(
        dict.fromkeys(
            name for lhs, op, rhs in keys for name in (lhs, rhs * (op != THRESHOLD)) if name
        )
    )


def unscaled_factors(ram: Ram, keys: list[Key]) -> list[str]:
    """Return the factors among these parameters whose units nothing fixes."""
    cells, table = ram.cells, ram.table
    anchors = (ram.fixed != 0).any(axis=0) & ((cells.matrix == A) | cells.is_variance)
    scaled = {table.variables[at] for at in cells.column[anchors]}
    return [name for name in names_in(keys) if name in table.latent and name not in scaled]


def require_identified(ram: Ram, blocks: Blocks, restrictions: Restrictions) -> None:
    keys = parameter_keys(ram, undetermined(ram, blocks, restrictions))
    if not keys:
        return
    if factors := unscaled_factors(ram, keys):
        message = tr(
            "The model is not identified, because nothing sets the scale of {names}. "
            "Fix one loading at 1, or the variance."
        ).format(names=listing(factors))
        raise ModelError(message, "no_scale", factors, parameters=keys)
    message = tr(
        "The model is not identified: no data could tell apart {parameters}. "
        "Fix one of them, hold two equal, or add a variable that bears on them."
    ).format(parameters=listing(map(describe, keys), most=10))
    if restrictions.df < 0:
        message += " " + tr("It has {q} free parameters, but only {k} sample moments.").format(
            q=ram.q, k=ram.table.moment_count
        )
    raise ModelError(message, "not_identified", names_in(keys), parameters=keys)
