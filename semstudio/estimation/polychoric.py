"""Polychoric correlations of all pairs at once, with the thresholds held fixed (Olsson 1979)."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import special

from semstudio.errors.cancel import checkpoint
from semstudio.model.ram import Floats

FAR = 38.0
"""Stands for an infinite threshold: the normal density there is zero in double precision."""
LIMIT = 0.999


class Polychorics(NamedTuple):
    """Attributes:
    scores: (pairs, K, K) the derivative of each cell's log probability by the correlation.
    by_first, by_second: (pairs, K - 1) the sums over cases of that score times the score of
        each threshold of either variable.
    """

    correlations: Floats
    scores: Floats
    by_first: Floats
    by_second: Floats


def density(z: Floats) -> Floats:
    return np.asarray(np.exp(-z * z / 2) / np.sqrt(2 * np.pi))


@cache
def _nodes(count: int) -> tuple[Floats, Floats]:
    nodes, weights = np.polynomial.legendre.leggauss(count)
    return (nodes + 1) / 2, weights / 2


def _cells(corners: Floats) -> Floats:
    return np.diff(np.diff(corners, axis=1), axis=2)


def probabilities(h: Floats, k: Floats, rho: Floats) -> Floats:
    """Φ₂ is ΦΦ plus an integral over asin ρ (Drezner and Wesolowsky 1990), by Gauss's rule."""
    corners, inner = special.ndtr(h) * special.ndtr(k), np.s_[:, 1:-1, 1:-1]
    squares, products = (h * h + k * k)[inner] / 2, (h * k)[inner]
    for strong, count in ((False, 16), (True, 160)):
        if (which := (np.abs(rho) > 0.85) == strong).any():
            nodes, weights = _nodes(count)
            angle = np.arcsin(rho[which])
            sine = np.sin(angle[:, None] * nodes)[:, None, None]
            curve = np.exp(
                (products[which, ..., None] * sine - squares[which, ..., None]) / (1 - sine**2)
            )
            corners[which, 1:-1, 1:-1] += curve @ weights * angle[:, None, None] / (2 * np.pi)
    return np.maximum(_cells(corners), 1e-16)


def polychorics(tables: Floats, first: Floats, second: Floats) -> Polychorics:
    """Args:
    tables: (pairs, K, K) counts, padded with zeros.
    first, second: (pairs, K + 1) the thresholds, between -FAR and a padding of FAR.
    """
    h, k, counts = first[:, :, None], second[:, None, :], _half_filled(tables)
    low, high, rho = (
        np.full(len(tables), -LIMIT),
        np.full(len(tables), LIMIT),
        _start(counts, first, second),
    )
    for _ in range(100):
        checkpoint()
        r = rho[:, None, None]
        spread = np.sqrt(1 - r * r)
        joint = density(h) * density((k - r * h) / spread) / spread
        cells = probabilities(h, k, rho)
        scores = _cells(joint) / cells
        bend = (
            _cells(
                joint * (r + h * k - r * (h * h - 2 * r * h * k + k * k) / spread**2) / spread**2
            )
            / cells
        )
        slope, curvature = ((counts * part).sum(axis=(1, 2)) for part in (scores, scores**2 - bend))
        # Newton's step, kept within a bracket that halves where it would leave it.
        low, high = np.where(slope > 0, rho, low), np.where(slope > 0, high, rho)
        proposed = rho + slope / curvature
        proposed = np.where(
            (curvature > 0) & (proposed >= low) & (proposed <= high), proposed, (low + high) / 2
        )
        if np.abs(proposed - rho).max(initial=0) < 1e-9:
            break
        rho = proposed

    # ∂Φ₂/∂h = φ(h)·Φ((k - ρh)/√(1 - ρ²)).
    # A threshold adds to the cell below it, and takes from that above.
    weighted = tables * scores / cells
    along_first = np.diff(density(h) * special.ndtr((k - r * h) / spread), axis=2)[:, 1:-1]
    along_second = np.diff(density(k) * special.ndtr((h - r * k) / spread), axis=1)[:, :, 1:-1]
    by_first = -(along_first * np.diff(weighted, axis=1)).sum(axis=2)
    by_second = -(along_second * np.diff(weighted, axis=2)).sum(axis=1)
    return Polychorics(rho, scores, by_first, by_second)


def _start(counts: Floats, first: Floats, second: Floats) -> Floats:
    """The correlation of the categories' normal scores, corrected for their coarseness."""
    a, b = (
        -np.diff(density(t)) / np.maximum(np.diff(special.ndtr(t)), 1e-16) for t in (first, second)
    )
    shares = counts / counts.sum(axis=(1, 2), keepdims=True)
    spread = np.vecdot(shares.sum(axis=2), a * a) * np.vecdot(shares.sum(axis=1), b * b)
    return np.asarray(np.clip(np.einsum("pij,pi,pj->p", shares, a, b) / spread, -0.9, 0.9))


def _half_filled(tables: Floats) -> Floats:
    """A 2 × 2 table with one empty cell would give ±1. That cell gets ½, and the margins stay."""
    counts, corner = tables.copy(), tables[:, :2, :2]
    lone = (corner.sum(axis=(1, 2)) == tables.sum(axis=(1, 2))) & (
        (corner == 0).sum(axis=(1, 2)) == 1
    )
    checker = np.array([[0.5, -0.5], [-0.5, 0.5]])
    counts[lone, :2, :2] += checker * np.sign(
        ((corner[lone] == 0) * checker).sum(axis=(1, 2), keepdims=True)
    )
    return counts
