"""Means and norms that keep the digits which the plain formulas lose."""

import math

import numpy as np

from linref._core.limits import EPSILON, SMALLEST_NORMAL, check_in_range
from linref._core.types import Array

MAX_SUMMAND = 1e290  # a sum of larger values could overflow
OVERFLOW_SCALE = 2.0**64  # divides exactly, and brings any float64 under MAX_SUMMAND
MEAN_TOLERANCE = 1e-14  # a mean this small beside the deviations is only their rounding
MIN_SQUARE_SUM = 1e-280  # below this, squares that underflowed could matter


def mean(values: Array) -> float:
    """The mean, safe from overflow and exact for a constant: that of [0.1, 0.1, 0.1] is 0.1."""
    if MAX_SUMMAND < np.abs(values).max() < math.inf:
        return mean(values / OVERFLOW_SCALE) * OVERFLOW_SCALE
    result = values[0] if values.min() == values.max() else values.mean()
    return float(result) + 0.0  # adding zero turns −0.0 into 0.0


def subtract_mean(values: Array) -> Array:
    """Each value minus the mean, even where the mean falls between two floats."""
    centred = values - mean(values)
    remainder = mean(centred)
    is_significant = abs(remainder) > MEAN_TOLERANCE * np.abs(centred).max()
    return centred - remainder if is_significant else centred


def compute_norm(values: Array) -> float:
    """√Σv², even where the squares would overflow or underflow."""
    squares = float(np.vdot(values, values))
    if MIN_SQUARE_SUM < squares < math.inf:
        return math.sqrt(squares)
    largest = float(np.abs(values).max())
    return largest * compute_norm(values / largest) if 0 < largest < math.inf else largest


def compute_spread(values: Array) -> float:
    """√Σ(v − mean)², or 0 if the values differ only by rounding, like 0.3 and 0.1 + 0.2."""
    with np.errstate(over="ignore", invalid="ignore"):
        norm = compute_norm(subtract_mean(values))
    return 0.0 if norm <= EPSILON * np.abs(values).max() * math.sqrt(len(values)) else norm


def compute_r2(residuals: Array, y_spread: float) -> float:
    """R² from the residuals and √SS_tot. Norms stay in range when sums of squares do not."""
    if y_spread == 0:
        raise ValueError("R² is undefined: y is constant, so there is no variation to explain.")
    ratio = compute_norm(residuals) / y_spread
    check_in_range([y_spread, ratio * ratio], "R²")
    return 1 - ratio * ratio


def compute_mse(residuals: Array) -> float:
    """The MSE, unless float64 would turn it into infinity or a false zero."""
    norm = compute_norm(residuals)
    if norm and not SMALLEST_NORMAL <= norm * norm / len(residuals) < math.inf:
        raise ValueError("The MSE is beyond the range of float64. Use rmse, or rescale y.")
    return mean(residuals**2)
