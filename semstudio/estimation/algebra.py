"""Linear algebra on stacks of matrices, in which one bad matrix fails alone."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache

import numpy as np
from scipy.linalg import lapack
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
    """Return inverses and log determinants, with NaN where not positive definite.

    Cholesky's method loses no digits to unequal units. Calling LAPACK for each matrix is faster
    than `numpy.linalg` even for a stack, which has no triangular inverse.
    """
    roots = np.empty(matrices.shape)
    for matrix, inverse_root in zip(_flat(matrices), _flat(roots), strict=True):
        factor, failed = lapack.dpotrf(matrix, lower=1)
        inverse_root[:] = np.nan if failed or not len(matrix) else lapack.dtrtri(factor, lower=1)[0]
    return roots.mT @ roots, -2 * np.log(diagonal(roots)).sum(axis=-1)


def solve_definite(matrices: Floats, right: Floats) -> Floats:
    """Solve for matrices with a unit diagonal. A singular one gets the ridge that it needs."""
    if matrices.ndim > 2:
        solved = [solve_definite(*pair) for pair in zip(matrices, right, strict=True)]
        return np.array(solved).reshape(right.shape)
    for ridge in (0.0, 1e-12, 1e-8, 1e-4) if len(matrices) else ():
        shifted = matrices + ridge * identity(len(matrices)) if ridge else matrices
        _, found, failed = lapack.dposv(shifted.T, right, lower=1)
        if not failed:
            return np.asarray(found)
    return np.full(right.shape, np.nan)


def chunks(count: int, width: int) -> Iterator[slice]:
    """Cut rows of this many numbers into parts of about 16 MB, so that memory stays bounded."""
    step = max(2_000_000 // max(int(width), 1), 1)
    return (slice(first, min(first + step, count)) for first in range(0, count, step))


def _flat(stack: Floats) -> Floats:
    return stack.reshape(math.prod(stack.shape[:-2]), *stack.shape[-2:])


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
