"""Fisher scoring, with step halving, damping and a quasi-Newton finish.

Scoring takes the same steps in any units, and so does Marquardt's damping by the information's
diagonal. Parameters are (q,) for one fit or (draws, q) for a batch, in which each draw has its
own step length and damping, and ends on its own.
"""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from semstudio.errors.cancel import checkpoint
from semstudio.model.ram import Bools, Floats

NEAR, PATIENCE = 0.03, 10
"""Within this g′I⁻¹g, or after this many steps, misfit is what slows scoring down. Steps are then
remembered, to correct the information by. Any sooner, they would mislead."""
MEMORY = 8
LEAST_DAMPING = 1e-14
SHORTEST_STEP = 1e-9
NOISE = 1e-13


class Curvature(Protocol):
    def solve(self, vector: Floats, ridge: Floats) -> Floats: ...


class Point(Protocol):
    """The objective at `theta`. `value` is NaN where the point is not allowed."""

    theta: Floats
    value: Floats

    @property
    def gradient(self) -> Floats: ...
    @property
    def information(self) -> Curvature: ...


P = TypeVar("P", bound=Point)


class Minimum(NamedTuple, Generic[P]):
    point: P
    converged: Bools
    evaluations: int


def minimize(
    objective: Callable[[Floats], P], start: P, tolerance: float, limit: int
) -> Minimum[P]:
    """Go downhill until g′I⁻¹g is under `tolerance`, for `limit` evaluations at most."""
    point, theta = start, start.theta
    shape, noise = theta.shape[:-1], NOISE * theta.shape[-1]
    gradient = direction = np.zeros_like(theta)
    one = np.ones(shape)[()]  # For a single fit that is a scalar, which is far quicker.
    value, slope, length, damping = np.inf * one, 0 * one, one, 1e-2 * one
    converged, running = one < 0, np.isfinite(start.value)
    memory: deque[tuple[Floats, Floats, Floats]] = deque(maxlen=MEMORY)

    for evaluation in range(1, limit + 1):
        checkpoint()
        better = running & (point.value <= value + 1e-4 * length * slope + noise)  # Armijo's rule
        before, gradient_before = theta, gradient
        if moved := _any(better):
            theta, value = _pick(better, point.theta, theta), _pick(better, point.value, value)
            gradient = _pick(better, point.gradient, gradient)
        step, change = theta - before, gradient - gradient_before
        curvature = np.vecdot(step, change)
        telling = (curvature > 0) & ((slope > -NEAR) | (evaluation > PATIENCE))
        if memory or _any(telling):
            memory.append((step, change, (telling / _pick(telling, curvature, one))[..., None]))
        if moved:
            damping = _pick(better, _next_damping(damping, length), damping)
            descent = _descent(point, damping, memory)
            close = better & (np.abs(np.vecdot(point.gradient, descent)) < tolerance)
            if _any(close):  # Damping and memory can hide distance, so the information decides.
                left = np.vecdot(point.gradient, _descent(point, LEAST_DAMPING * one, ()))
                converged = converged | (close & (np.abs(left) < 4 * tolerance))
                damping = _pick(close, LEAST_DAMPING * one, damping)
            direction = _pick(better, -descent, direction)
            slope = np.vecdot(gradient, direction)
        length = _pick(better, one, length / 2)
        running = running & ~converged & (length > SHORTEST_STEP)
        if not _any(running):
            break
        point = objective(_pick(running, theta + length[..., None] * direction, theta))
    return Minimum(point if point.theta is theta else objective(theta), converged, evaluation)


def _any(draws: Bools) -> bool:
    return bool(draws.any() if draws.ndim else draws)


def _pick(chosen: Bools, new: Floats, old: Floats) -> Floats:
    """Take `new` for the chosen draws and `old` for the others."""
    if not chosen.ndim:
        return new if chosen else old
    return np.where(chosen if new.ndim == 1 else chosen[:, None], new, old)


def _next_damping(damping: Floats, length: Floats) -> Floats:
    """Damp less after a full step, and more after one that had to be cut short."""
    less = _pick(damping > 1e-6, damping / 30, 0 * damping + LEAST_DAMPING)
    if not _any(length != 1):
        return less
    more = np.clip(damping * 10, 1e-6, 1.0)
    return np.where(length == 1, less, np.where(length < 0.25, more, damping / 2))


def _descent(
    point: Point, damping: Floats, memory: Sequence[tuple[Floats, Floats, Floats]]
) -> Floats:
    """L-BFGS's two loops (Nocedal and Wright 2006, algorithm 7.4), starting from the information.

    `memory` holds the steps, their changes of gradient, and 1/curvature, or 0 to skip the step.
    """
    vector, used = point.gradient, []
    for step, change, rho in reversed(memory):
        alpha = rho * np.vecdot(step, vector)[..., None]
        vector = vector - alpha * change
        used.append((step, change, rho, alpha))
    vector = point.information.solve(vector, damping)
    for step, change, rho, alpha in reversed(used):
        vector = vector + step * (alpha - rho * np.vecdot(change, vector)[..., None])
    return vector
