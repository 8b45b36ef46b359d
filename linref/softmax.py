"""The sigmoid and the log loss, extended to three or more classes."""

import numpy as np
from numpy.typing import ArrayLike

from linref._core.inputs import as_numbers, check_same_rows
from linref._core.labels import as_labels, check_finite_loss, check_probabilities
from linref._core.limits import check_in_range
from linref._core.reductions import mean
from linref._core.types import Array, VectorLike

SUM_TOLERANCE = 1e-4  # admits float32 rounding, and moves the loss by no more than this


def softmax(z: ArrayLike) -> Array:
    """Turn one score for each class into probabilities that sum to 1.

    z is a list of scores, or a table with a row for each example and a column for each class.

    Examples:
        >>> softmax([2, 1, 0]).round(2)
        array([0.67, 0.24, 0.09])
        >>> softmax([[1000, 1000]])
        array([[0.5, 0.5]])
    """
    exponentials = np.exp(_subtract_max_score(z))
    return exponentials / exponentials.sum(axis=-1, keepdims=True)


def cross_entropy(y: VectorLike, p: ArrayLike) -> float:
    """The mean of −ln(probability given to the true class).

    Args:
        y: For each example, the column of its true class, counting from 0.
        p: Probabilities: a row for each example, summing to 1, and a column for each class.

    Raises ValueError if a true class has probability 0, which makes the loss infinite.

    Examples:
        >>> round(cross_entropy([0, 2], [[0.5, 0.3, 0.2], [0.25, 0.25, 0.5]]), 4)
        0.6931
    """
    probabilities = np.atleast_2d(_as_class_rows(p, "p"))
    advice = "For scores, use cross_entropy_from_logits."
    check_probabilities(probabilities, advice)
    sums = probabilities.sum(axis=1)
    if abs(sums[row := np.abs(sums - 1).argmax()] - 1) > SUM_TOLERANCE:
        raise ValueError(f"Row {row} of p sums to {sums[row]:g}, not 1. {advice}")
    p_true = _select_true_class(y, probabilities, p, "p")
    check_finite_loss(p_true, "cross_entropy_from_logits")
    return mean(-np.log(p_true))


def cross_entropy_from_logits(y: VectorLike, z: ArrayLike) -> float:
    """The mean of −ln(probability that softmax gives to the true class).

    Args:
        y: For each example, the column of its true class, counting from 0.
        z: Scores, not probabilities: a row for each example and a column for each class.

    Examples:
        >>> round(cross_entropy_from_logits([0], [[2, 1, 0]]), 4)
        0.4076
        >>> cross_entropy_from_logits([1], [[800, 0]])
        800.0
    """
    scores = np.atleast_2d(_subtract_max_score(z))
    losses = np.logaddexp.reduce(scores, axis=1) - _select_true_class(y, scores, z, "z")
    check_in_range(losses, "The loss")
    return mean(losses)


def _select_true_class(y: VectorLike, values: Array, source: ArrayLike, name: str) -> Array:
    """From each row of `values`, the entry in column y. `source` is the argument called `name`."""
    classes, indices = as_labels(y, "y")
    row_count, class_count = values.shape
    check_same_rows(y, source, (len(indices), row_count), ("y", name))
    if unknown := [label for label in classes if label not in range(class_count)]:
        raise ValueError(
            f"y must hold column indices from 0 to {class_count - 1}, but it holds {unknown[0]!r}."
        )
    return values[np.arange(row_count), np.array(classes, int)[indices]]


def _as_class_rows(values: ArrayLike, name: str) -> Array:
    rows = as_numbers(values, name)
    if rows.ndim not in (1, 2) or rows.shape[-1] < 2 or not rows.size:
        raise ValueError(f"{name} needs two or more classes a row, but its shape is {rows.shape}.")
    return rows


def _subtract_max_score(z: ArrayLike) -> Array:
    """Shift each row, which changes no probability, so that no exponential can overflow."""
    scores = _as_class_rows(z, "z")
    with np.errstate(over="ignore"):  # a difference that overflows is correctly a probability of 0
        return scores - scores.max(axis=-1, keepdims=True)
