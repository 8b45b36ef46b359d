"""The solver behind `fit_logistic`: Newton's method on the log loss.

A Newton step that changes no score by as much as 1 proves that the classes overlap, so that a
finite best fit exists. Under separation the steps never get that small. Convergence is therefore
judged on the scores, and large scores alone are never taken for separation.

Large problems start from L-BFGS. With a penalty and many columns, Newton's method runs only if the
gradient cannot prove that L-BFGS has converged.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from linref._core.limits import EPSILON, iterate_row_blocks
from linref._core.model import Anchor
from linref._core.types import Array, Names
from linref._solvers.design_matrix import MAX_CONDITION, Design, unscale_weights
from linref._solvers.factors import compute_r_factor, invert_cholesky, reduce_to_row_space
from linref._solvers.lbfgs import Preconditioner, run_lbfgs

MAX_STEPS = 200  # under separation a step adds about 1 to the scores, so this is far past overlap
MAX_INFLATION = 1e5  # Newton corrects its own errors, so it tolerates a less accurate Hessian
TOLERANCE = 1e-8  # on the last change in the scores, which is also the standard errors' error
PENALISED_TOLERANCE = 1e-6  # no standard errors are needed, and the weights' error is its square
QR_TOLERANCE = 1e-5  # an ill-conditioned gradient is too inexact for a tighter one
MAX_FINAL_CHANGE = 0.5  # safely under the change of 1 that proves overlap
MAX_SCORE_ERROR = 1e-3  # with more rounding error than this, a small step proves nothing
LARGE_MARGIN = 100  # past this a row's loss is negligible, so its tolerance is relative
MAX_MARGIN = 700  # exp overflows just above
LOSS_TOLERANCE = 1e-12  # a relative rise in the loss this small is rounding error
RANK_CHECK_FROM = 1e9  # a smaller scaled standard error rules out redundant columns
MIN_WARM_START_COST = 1e6  # multiplications in a Hessian; below this, Newton alone is faster
MAX_WARM_STEPS = 8  # initial weights that need more Newton steps are discarded
BFGS_MARGIN = 50  # L-BFGS stops this far inside the tolerance, so one Newton step suffices
MANY_COLUMNS = 100  # with more, a Hessian costs as much as many gradients
HESSIAN_FREE_TOLERANCE = 1e-10  # on the last L-BFGS step, if no Newton step follows it
MIN_FLOAT32_STEP = 1e-4  # a smaller step changes the gradient by too little for float32
VECTORS_PER_BLOCK = 4  # the temporary values for each row of a gradient
SAMPLE_EVERY = 11  # a prime, which is unlikely to match a period in the rows
MIN_ROWS_TO_SAMPLE, MIN_ROWS_TO_RECURSE = 100, 1000  # per weight: samples keep 9 or 90 rows each
SAMPLE_TOLERANCE = 1e-3  # finer than a sample's own statistical error


def solve_logistic(
    X: Array, signs: Array, names: Names, alpha: float
) -> tuple[Anchor, Array, Array]:
    """The anchor, weights and R⁻¹ (for wide X, the scale of each row). `signs` is y as ±1."""
    if X.shape[1] > len(X):
        centre, reduced, basis = reduce_to_row_space(X)
        anchor, v, r_inverse = solve_logistic(reduced, signs, names, alpha)
        bounds = np.append(np.hypot.reduce(r_inverse[0]), np.full(len(basis), alpha**-0.5))
        return Anchor(centre, anchor.compute_intercept(v)), basis @ v, bounds[:, None]
    design = Design.from_features(X, names, alpha=alpha)
    scaled, r_inverse = _maximise_likelihood(design, signs)
    weights = unscale_weights(scaled[1:], 1.0, design.scales[1:])
    return Anchor(design.shifts[1:], scaled[0]), weights, design.unscale_factor(r_inverse)


def _maximise_likelihood(design: Design, signs: Array) -> tuple[Array, Array]:
    columns, penalty = design.columns, design.penalty
    count, n = columns.shape
    tolerance = PENALISED_TOLERANCE if penalty.any() else TOLERANCE
    result, iterate = None, partial(_iterate_newton, columns, signs, penalty, tolerance)
    if n * count**2 > MIN_WARM_START_COST:
        skips_hessian = count > MANY_COLUMNS and penalty.any()
        limit = HESSIAN_FREE_TOLERANCE if skips_hessian else tolerance / BFGS_MARGIN
        start = _estimate_weights(columns, signs, penalty**2, limit)
        result = _verify_by_penalty(columns, signs, penalty**2, start) if skips_hessian else None
        result = result or iterate(start, MAX_WARM_STEPS)
    result = result or iterate(np.zeros(count), MAX_STEPS)
    if not penalty.any():
        magnification = 1 + np.abs(design.shifts / design.scales).max()
        if not result or magnification * np.abs(result[1]).max() * n**0.5 > RANK_CHECK_FROM:
            design.check_full_rank(compute_r_factor(columns))
    if result:
        return result
    if penalty.any():
        raise ValueError(
            "The fit did not converge: the classes are separated or the columns redundant, "
            "and alpha is too small to determine the weights. Increase alpha."
        )
    raise ValueError(
        "The classes are separated, or too nearly so for float64 to tell. When a boundary puts no "
        "row on its wrong side, the weights grow without limit and no best fit exists. "
        "Add a penalty, such as alpha=1."
    )


def _iterate_newton(
    columns: Array, signs: Array, penalty: Array, tolerance: float, weights: Array, steps: int
) -> tuple[Array, Array] | None:
    """None unless it converges. A row's margin is positive if it is classified correctly."""
    is_penalised, ridge = penalty.any(), penalty**2
    margins = signs * (weights @ columns)
    for _ in range(steps):
        error_probs, row_scales = _compute_probabilities(margins)
        r_inverse = _factor_hessian(columns, row_scales, ridge)
        is_stable = r_inverse is not None
        r_inverse = r_inverse if is_stable else _invert_qr_factor(columns * row_scales, penalty)
        if r_inverse is None:
            return None
        step = r_inverse @ ((columns @ (signs * error_probs) - ridge * weights) @ r_inverse)
        change = signs * (step @ columns)
        max_change = np.abs(change).max()
        limit = tolerance if is_stable else QR_TOLERANCE
        if max_change < MAX_FINAL_CHANGE and _has_converged(change, margins, limit):
            is_reliable = is_stable or _is_step_reliable(columns, margins, error_probs, r_inverse)
            return (weights + step, r_inverse) if is_reliable else None
        if max_change > 1:  # smaller steps always decrease the loss
            step, change = _backtrack_step(step, change, weights, margins, ridge)
        weights, margins = weights + step, margins + change
        if not is_penalised and margins.min() > 1:
            return None
    return None


def _estimate_weights(columns: Array, signs: Array, ridge: Array, tolerance: float) -> Array:
    """Initial weights, by L-BFGS from the fit of a sample of the rows. The caller verifies them."""
    count, n = columns.shape
    rows = slice(None, None, SAMPLE_EVERY if n > MIN_ROWS_TO_SAMPLE * count else 1)
    sample, weights = np.ascontiguousarray(columns[:, rows]), np.zeros(count)
    if n > MIN_ROWS_TO_RECURSE * count:
        weights = _estimate_weights(sample, signs[rows], ridge / rows.step, SAMPLE_TOLERANCE)
    coarse = columns.astype(np.float32) if count > MANY_COLUMNS else columns

    def compute_negative_gradient(weights: Array, step_size: float) -> Array:
        total, data = -ridge * weights, coarse if step_size > MIN_FLOAT32_STEP else columns
        for rows in iterate_row_blocks(n, VECTORS_PER_BLOCK):
            block, sign = data[:, rows], signs[rows]
            errors = sign / (1 + np.exp(sign * (weights.astype(data.dtype) @ block)))
            total += block @ errors.astype(data.dtype, copy=False)
        return total

    if count > MANY_COLUMNS:
        solve = _make_diagonal_preconditioner(coarse, ridge)
        weights, has_converged = run_lbfgs(compute_negative_gradient, weights, solve, tolerance)
        if has_converged:
            return weights
    row_scales = _compute_probabilities(weights @ sample)[1] * rows.step**0.5
    if (r_inverse := _factor_hessian(sample, row_scales, ridge)) is None:
        return weights
    inverse = r_inverse @ r_inverse.T
    return run_lbfgs(compute_negative_gradient, weights, inverse.dot, tolerance)[0]


def _make_diagonal_preconditioner(columns: NDArray[np.floating], ridge: Array) -> Preconditioner:
    """Solves with the Hessian at w = 0, as if the centred columns were uncorrelated."""
    n = columns.shape[1]
    means = np.r_[0, columns[1:] @ columns[0]] / np.float64(n)  # the ones are not centred
    diagonal = (np.vecdot(columns, columns) - n * means**2) / 4 + ridge

    def solve(gradient: Array) -> Array:
        step = (gradient - means * gradient[0]) / diagonal
        step[0] -= means @ step
        return step

    return solve


def _verify_by_penalty(
    columns: Array, signs: Array, ridge: Array, weights: Array
) -> tuple[Array, Array] | None:
    """Prove convergence with no Hessian: the penalty bounds the curvature from below."""
    error_probs, row_scales = _compute_probabilities(signs * (weights @ columns))
    gradient = np.abs(columns @ (signs * error_probs) - ridge * weights)
    bounds = np.append(row_scales @ row_scales, ridge[1:]) ** -0.5
    # Eliminating the intercept subtracts its gradient times a column's mean, which is under 2.
    error = np.linalg.norm((gradient + 2 * gradient[0]) * bounds) * bounds.max()
    # A column of tiny values has a tiny weight, which needs a relative tolerance.
    term_sizes = np.sqrt(np.vecdot(columns, columns) * (error_probs @ error_probs))
    is_stationary = (gradient <= TOLERANCE * term_sizes).all()
    return (weights, bounds[:, None]) if is_stationary and error <= PENALISED_TOLERANCE else None


def _compute_probabilities(margins: Array) -> tuple[Array, Array]:
    """Each row's probability of the wrong class, and √(p(1 − p))."""
    odds = np.exp(np.minimum(margins, MAX_MARGIN))
    error_probs = 1 / (1 + odds)
    return error_probs, error_probs * np.sqrt(odds)


def _factor_hessian(columns: Array, row_scales: Array, ridge: Array) -> Array | None:
    """The Hessian's inverse factor by Cholesky, or None if it is ill-conditioned."""
    hessian = np.diag(ridge)
    for rows in iterate_row_blocks(len(row_scales), len(columns)):
        weighted = columns[:, rows] * row_scales[rows]
        hessian += weighted @ weighted.T
    return invert_cholesky(hessian, MAX_INFLATION)


def _invert_qr_factor(weighted: Array, penalty: Array) -> Array | None:
    r_factor = compute_r_factor(np.hstack([weighted, np.diag(penalty)]))
    sizes = np.abs(r_factor).max(axis=0)
    is_singular = not sizes.all() or np.linalg.cond(r_factor / sizes) > MAX_CONDITION
    return None if is_singular else np.asarray(np.linalg.inv(r_factor), float)


def _backtrack_step(
    step: Array, change: Array, weights: Array, margins: Array, ridge: Array
) -> tuple[Array, Array]:
    """Halve the step until it does not increase the loss."""

    def compute_loss(weights: Array, margins: Array) -> float:
        softplus = np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)
        return softplus.sum() + ridge @ weights**2 / 2

    previous = compute_loss(weights, margins) * (1 + LOSS_TOLERANCE)
    while compute_loss(weights + step, margins + change) > previous:
        step, change = step / 2, change / 2
    return step, change


def _has_converged(change: Array, margins: Array, tolerance: float) -> bool:
    """Whether every change is within `tolerance`, which is relative for large margins."""
    return bool((np.abs(change) <= tolerance * np.maximum(1, margins / LARGE_MARGIN)).all())


def _is_step_reliable(columns: Array, margins: Array, error_probs: Array, r_inverse: Array) -> bool:
    """Whether the gradient's rounding error is too small to have hidden a large step."""
    rounding = EPSILON * (np.abs(columns) @ error_probs)
    error_bound = rounding @ np.abs(r_inverse @ (r_inverse.T @ columns))
    return _has_converged(error_bound, margins, MAX_SCORE_ERROR)
