"""Error measures: how far predictions are from the targets."""

import math

import numpy as np
from numpy.typing import ArrayLike

from linref._core.inputs import as_pair, as_vector
from linref._core.labels import as_scored_labels, check_finite_loss, check_probabilities
from linref._core.limits import check_in_range
from linref._core.reductions import compute_mse, compute_norm, compute_r2, compute_spread, mean
from linref._core.types import Array, Label, VectorLike


def mse(y: VectorLike, predicted: VectorLike) -> float:
    """Mean squared error: the mean of (y − ŷ)².

    Examples:
        >>> mse([1, 2, 3, 4], [1, 2, 3, 8])
        4.0
    """
    return compute_mse(_compute_residuals(y, predicted))


def rmse(y: VectorLike, predicted: VectorLike) -> float:
    """Root mean squared error, in the units of y.

    Examples:
        >>> rmse([1, 2, 3, 4], [1, 2, 3, 8])
        2.0
    """
    residuals = _compute_residuals(y, predicted)
    return compute_norm(residuals / math.sqrt(len(residuals)))


def mae(y: VectorLike, predicted: VectorLike) -> float:
    """Mean absolute error: the mean of |y − ŷ|.

    Examples:
        >>> mae([1, 2, 3, 4], [1, 2, 3, 8])
        1.0
    """
    return mean(np.abs(_compute_residuals(y, predicted)))


def r2(y: VectorLike, predicted: VectorLike) -> float:
    """R² = 1 − SS_res / SS_tot: 1 is perfect, 0 is predicting the mean, and less is worse.

    Raises ValueError if y is constant, which makes SS_tot zero.

    Examples:
        >>> r2([1, 1, 5, 5], [2, 2, 4, 4])
        0.75
    """
    return compute_r2(_compute_residuals(y, predicted), compute_spread(as_vector(y)))


def log_loss(y: VectorLike, p: ArrayLike, *, positive: Label | None = None) -> float:
    """The mean of −ln(probability given to the true class), also called binary cross-entropy.

    Args:
        y: Labels of two classes.
        p: The probability of the positive class for each row, as from `fit.predict_proba(X)`.
        positive: The positive label. Required unless the labels are 0/1, −1/1 or booleans.

    Raises:
        ValueError: If a true class has probability 0. The loss is then infinite, and
            scikit-learn's finite answer comes from clipping p.

    Examples:
        >>> round(log_loss([0, 1, 1, 0], [0.1, 0.9, 0.8, 0.3]), 4)
        0.1976
    """
    y, p = as_scored_labels(y, p, "p", positive)
    check_probabilities(p, "For scores, use log_loss_from_logits.")
    check_finite_loss(np.where(y, p, 1 - p), "log_loss_from_logits")
    return mean(np.append(-np.log(p[y == 1]), -np.log1p(-p[y == 0])))


def log_loss_from_logits(y: VectorLike, z: ArrayLike, *, positive: Label | None = None) -> float:
    """The log loss of σ(z), computed from the scores so that no probability rounds to 0 or 1.

    Args:
        y: Labels of two classes.
        z: Linear scores, not probabilities: `fit.score(X)`, or `logit(p)`.
        positive: The positive label. Required unless the labels are 0/1, −1/1 or booleans.

    Examples:
        >>> round(log_loss_from_logits([0, 1], [0, 0]), 4)
        0.6931
        >>> log_loss_from_logits([1, 0], [-800, 800])
        800.0
    """
    is_positive, scores = as_scored_labels(y, z, "z", positive)
    margins = np.where(is_positive, scores, -scores)
    return mean(np.logaddexp(0, -margins))


def _compute_residuals(y: VectorLike, predicted: VectorLike) -> Array:
    y, predicted = as_pair(y, predicted, ("y", "predicted"))
    with np.errstate(over="ignore"):
        residuals = y - predicted
    check_in_range(residuals, "A residual")
    return residuals
