"""L-BFGS, a quasi-Newton method: it estimates the inverse Hessian from gradients alone."""

from collections.abc import Callable

import numpy as np

from linref._core.types import Array

MAX_STEPS = 100  # about the cost of Newton's method from zero, with many columns
MEMORY = 8  # the latest steps, from which the inverse Hessian is estimated

type Gradient = Callable[[Array, float], Array]  # of weights, and the size of the step to them
type Preconditioner = Callable[[Array], Array]  # multiplies by an approximate inverse Hessian
type Pairs = list[tuple[Array, Array]]  # each step s, and the change y that it made in the gradient


def run_lbfgs(
    compute_negative_gradient: Gradient, weights: Array, solve: Preconditioner, tolerance: float
) -> tuple[Array, bool]:
    """The weights, and whether a step fell within `tolerance`."""
    pairs: Pairs = []
    gradient, scale = compute_negative_gradient(weights, 0), 1.0
    for _ in range(MAX_STEPS):
        s = _apply_inverse_hessian(gradient, pairs[-MEMORY:], solve, scale)
        if (step_size := np.abs(s).max()) <= tolerance:
            return weights + s, True
        y = gradient - compute_negative_gradient(weights + s, step_size)
        pairs, scale = [*pairs, (s, y)], s @ y / (y @ solve(y))
        if s @ y < 2 * s @ gradient:  # otherwise the step overshoots
            weights, gradient = weights + s, gradient - y
    return weights, False


def _apply_inverse_hessian(v: Array, pairs: Pairs, solve: Preconditioner, scale: float) -> Array:
    """The two-loop recursion."""
    if not pairs:
        return scale * solve(v)
    s, y = pairs[-1]
    share = s @ v / (curvature := s @ y)
    v = _apply_inverse_hessian(v - share * y, pairs[:-1], solve, scale)
    return v + (share - y @ v / curvature) * s
