"""Starting values that follow the data's signs and units, and the values that are fixed.

Each factor is first estimated from its own indicators. That extends the sample correlations to
all variables, and the paths are then regressions on that extended matrix.
"""

from typing import NamedTuple

import numpy as np

from semstudio.estimation.algebra import diagonal, each_or_nan, identity, outer
from semstudio.estimation.sample import Sample
from semstudio.model.ram import A, Bools, D, Floats, M, Ram, S
from semstudio.model.table import LOADING


class Start(NamedTuple):
    """Attributes:
    values: (G, c) a value for every cell. Means and thresholds are left for later.
    units: (G, c) each cell's natural size, from its variables' standard deviations.
    """

    values: Floats
    units: Floats
    standardized: Floats


def starting_values(ram: Ram, sample: Sample) -> Start:
    start = _starting_values(ram, sample, sample.sd)
    if not ram.table.ordinal or len(ram.derived):
        return start
    # Under theta an item's error variance is given, and its total variance follows from that.
    errors = diagonal(ram.matrices(start.standardized)[1])[:, : ram.p]
    is_ordinal = [name in ram.table.ordinal for name in ram.table.observed]
    return _starting_values(ram, sample, sample.sd / np.where(is_ordinal, np.sqrt(errors), 1.0))


def _starting_values(ram: Ram, sample: Sample, observed_sd: Floats) -> Start:
    cells, groups = ram.cells, len(sample.n)
    fixed_a, fixed_s, _ = ram.matrices(ram.fixed)
    free_a = ram.matrices(ram.is_free.astype(float))[0] > 0
    drawn = (free_a | (fixed_a != 0)).any(axis=0)
    measures = _measurement(ram, drawn)

    correlations = np.zeros((groups, ram.size, ram.size))
    correlations[:, : ram.p, : ram.p] = sample.correlations
    sd = np.ones((groups, ram.size))
    sd[:, : ram.p] = observed_sd
    loadings = np.zeros_like(correlations)
    known = np.arange(ram.size) < ram.p
    while not known.all():
        # Factors whose indicators are all known come next: first order, then second.
        ready = ~known & ~measures[~known].any(axis=0)
        ready = ready if ready.any() else ~known
        member = measures[:, ready] & known[:, None]
        found = _principal_axes(correlations, member)
        found, sd[:, ready] = _scale(found, sd, fixed_a[..., ready], diagonal(fixed_s)[:, ready])
        loadings[..., ready] = found
        _extend(correlations, found, ready)
        known |= ready

    # Standardized from here on. An indicator shares its reliable variance among its factors.
    shared = loadings / np.sqrt(np.maximum(measures.sum(axis=1), 1))[:, None]
    paths = np.where(free_a, shared, fixed_a * outer(1 / sd, sd))
    _regress(paths, correlations, (free_a.any(axis=0) & ~measures))
    explained = ((paths @ correlations) * paths).sum(axis=-1)
    exogenous = ~drawn.any(axis=1)
    spreads = correlations * outer(exogenous, exogenous)
    spreads[:, ram.p :] *= 0.9  # keeps estimated correlations clear of ±1
    spreads[:, : ram.p, ram.p :] *= 0.9
    everyone = np.arange(ram.size)
    spreads[:, everyone, everyone] = np.maximum(1 - explained, 0.1)

    is_path, is_spread = cells.matrix == A, cells.matrix == S
    other = sd[:, cells.column]
    units = sd[:, cells.row] * np.where(is_path, 1 / other, np.where(is_spread, other, 1.0))
    standard = np.where(
        is_path, paths[:, cells.row, cells.column], spreads[:, cells.row, cells.column]
    )
    values = np.where(cells.matrix < M, standard * units, cells.matrix == D)
    if sample.patterns and sample.means is not None:  # Scoring alone would not get these exact.
        values = np.where(
            (cells.matrix == M) & (cells.row < ram.p),
            sample.means.take(cells.row, 1, mode="clip"),
            values,
        )
    return Start(np.where(ram.is_free, values, ram.fixed), units, standard)


def _measurement(ram: Ram, drawn: Bools) -> Bools:
    """Return which arrows (target, source) measure a factor: its loadings, or else all it sends."""
    measures = np.zeros_like(drawn)
    is_loading = np.array([row.op == LOADING for row in ram.table.pattern])
    measures[ram.cells.row[is_loading], ram.cells.column[is_loading]] = True
    measures &= drawn
    lacking = ~measures.any(axis=0) & (np.arange(ram.size) >= ram.p)
    measures[:, lacking] = drawn[:, lacking]
    return measures


def _principal_axes(correlations: Floats, member: Bools) -> Floats:
    """Return (G, size, factors) standardized loadings, each factor taken on its own."""
    apart = correlations * (1 - identity(len(member)))
    # Begin at the best-connected indicator, whose correlations give the others their signs.
    strength = np.where(member, np.abs(apart) @ member, -1)
    hub = (np.arange(len(member))[:, None] == strength.argmax(axis=1)[:, None, :]) & member
    loadings = 0.7 * hub + member * (apart @ hub)
    for _ in range(2):
        image = member * (apart @ loadings) + loadings**3
        size = np.sqrt(np.abs((loadings * image).sum(axis=1, keepdims=True)) + 1e-12)
        loadings = np.minimum(np.maximum(image / size, -0.95), 0.95)
    return np.where(member, np.copysign(np.maximum(np.abs(loadings), 0.1), loadings), 0.0)


def _scale(loadings: Floats, sd: Floats, fixed: Floats, variance: Floats) -> tuple[Floats, Floats]:
    """Return the loadings turned to suit the markers, and each factor's standard deviation."""
    markers = (loadings != 0) * fixed / sd[:, :, None]
    weight = (markers**2).sum(axis=1)
    first = np.take_along_axis(loadings, (loadings != 0).argmax(axis=1)[:, None], axis=1)[:, 0]
    lean = np.where(weight > 0, (markers * loadings).sum(axis=1), first)
    by_marker = np.abs(markers * loadings).sum(axis=1) / weight
    by_variance = np.sqrt(np.where(variance > 0, variance, 1.0))
    return loadings * np.copysign(1, lean)[:, None], np.where(weight > 0, by_marker, by_variance)


def _extend(correlations: Floats, loadings: Floats, new: Bools) -> None:
    """Add the new factors' correlations, by least squares from r(x, y) = λ(x)·r(factor, y)."""
    weights = loadings / ((loadings**2).sum(axis=1, keepdims=True) + 1e-12)
    with_known = np.where(loadings != 0, loadings, correlations @ weights)
    correlations[:, :, new] = np.minimum(np.maximum(with_known, -0.95), 0.95)
    correlations[:, new, :] = correlations[:, :, new].mT
    among = weights.mT @ correlations @ weights
    member = loadings[0] != 0
    # Where factors share indicators, error would pass for correlation.
    among = np.minimum(np.maximum(among, -0.9), 0.9) * ~(member.T @ member)
    at = new.nonzero()[0]
    correlations[:, at[:, None], at] = among
    correlations[:, at, at] = 1


def _regress(paths: Floats, correlations: Floats, wanted: Bools) -> None:
    """Fill in the wanted paths (target, source), by regression given the target's other paths."""
    targets = np.flatnonzero(wanted.any(axis=1))
    if not len(targets):
        return
    sources = np.flatnonzero(wanted.any(axis=0))
    mask = wanted[targets[:, None], sources].astype(float)
    remaining = (correlations[:, targets] - paths[:, targets] @ correlations)[..., sources] * mask
    among = correlations[:, None, sources[:, None], sources] * outer(mask, mask)
    among += identity(len(sources)) * 0.02  # a ridge, since the extended matrix may be singular
    weights = each_or_nan(np.linalg.solve, among, remaining[..., None])[..., 0]
    paths[:, targets[:, None], sources] += np.minimum(np.maximum(np.nan_to_num(weights), -0.9), 0.9)
