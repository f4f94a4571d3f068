"""Linear algebra on stacks of matrices, in which one bad matrix fails alone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache

import numpy as np
from threadpoolctl import LibController, ThreadpoolController

from semstudio.model.ram import Floats


def each_or_nan(function: Callable[..., Floats], *stacks: Floats) -> Floats:
    """Apply a `numpy.linalg` function whose result is shaped like its last argument."""
    try:
        return function(*stacks)
    except np.linalg.LinAlgError:
        if stacks[0].ndim == 2 or stacks[0].size == stacks[0].shape[-1] ** 2:
            return np.full(stacks[-1].shape, np.nan)
        return np.stack([each_or_nan(function, *one) for one in zip(*stacks, strict=True)])


@lru_cache(maxsize=16)
def identity(size: int) -> Floats:
    matrix = np.eye(size)
    matrix.flags.writeable = False
    return matrix


def diagonal(matrices: Floats) -> Floats:
    return matrices.diagonal(0, -2, -1)


def outer(a: Floats, b: Floats) -> Floats:
    return a[..., :, None] * b[..., None, :]


def times(matrices: Floats, vectors: Floats) -> Floats:
    return (matrices @ vectors[..., None])[..., 0]


def root(variances: Floats) -> Floats:
    """Return square roots, with NaN for what is negative."""
    return np.sqrt(np.where(variances >= 0, variances, np.nan))


def unit_scale(matrices: Floats) -> Floats:
    """Return what to multiply rows and columns by for a unit diagonal. Zeros are left alone."""
    size = np.abs(diagonal(matrices))
    return np.where(size > 0, size, 1.0) ** -0.5


def invert_definite(matrices: Floats) -> tuple[Floats, Floats]:
    """Return inverses and log determinants. The latter is NaN where not positive definite."""
    log_det = 2 * np.log(diagonal(each_or_nan(np.linalg.cholesky, matrices))).sum(axis=-1)
    scale = unit_scale(matrices)  # LU picks its pivots by size, so units would cost it digits
    scale = outer(scale, scale)
    return each_or_nan(np.linalg.inv, matrices * scale) * scale, log_det


@contextmanager
def numerics() -> Iterator[None]:
    """Use one BLAS thread, which is fastest at these sizes, and let NaN travel quietly."""
    threaded = [(blas, count) for blas in _libraries() if (count := blas.get_num_threads()) > 1]
    try:
        for blas, _ in threaded:
            blas.set_num_threads(1)
        with np.errstate(all="ignore"):
            yield
    finally:
        for blas, count in threaded:
            blas.set_num_threads(count)


@cache
def _libraries() -> list[LibController]:
    return list(ThreadpoolController().select(user_api="blas").lib_controllers)
