"""Gram matrices, and Cholesky and QR factors.

Both give a triangular R with RᵀR = AᵀA. Its inverse, `r_inverse`, has R⁻¹R⁻ᵀ = (AᵀA)⁻¹.
"""

from typing import Any

import numpy as np

from linref._core.limits import EPSILON, SAFE_SQUARE, check_in_range, check_size, iterate_row_blocks
from linref._core.types import Array

MAX_INFLATION = 500  # a variance inflation factor past which a Gram matrix loses too many digits
ROW_ERROR = 16 * EPSILON  # relative: what QR leaves of a repeated row
CENTRE_SAMPLE_ROWS = 128  # their mean is usually within a tenth of a standard deviation
MAX_BLOCKED_COLUMNS = 200  # with more, QR in blocks is no faster
MIN_HALF_SIZE = 32  # a smaller triangle is inverted faster whole


def tile_row(row: Array, X: Array) -> Array:
    """`row` repeated to the shape and memory order of a block of X.

    NumPy adds two arrays of one shape several times faster than it broadcasts a short row.
    """
    count = len(X[next(iterate_row_blocks(*X.shape))])
    return row[:, None].repeat(count, 1).T if X.flags.f_contiguous else row[None].repeat(count, 0)


def compute_gram(X: Array, y: Array, *, intercept: bool = True) -> tuple[Array, Array]:
    """All dot products among the columns of [1, X, y], after subtracting an approximate centre.

    Returns the (k + 2) × (k + 2) matrix and the centre. The column of ones corrects for the
    error in the centre. Without an intercept nothing is subtracted.
    """
    n, k = X.shape
    check_size(k, k, "The matrix XᵀX")
    gram, centre, centres = np.zeros((k + 2, k + 2)), np.zeros(k + 2), None
    if intercept:
        sample, y_sample = X[:: n // CENTRE_SAMPLE_ROWS + 1], y[:: n // CENTRE_SAMPLE_ROWS + 1]
        means, centre[-1] = sample.sum(axis=0) / len(sample), y_sample.sum() / len(sample)
        # Centre only if some column's mean exceeds its standard deviation.
        if (2 * len(sample) * means**2 > np.vecdot(sample.T, sample.T)).any():
            centre[1:-1], centres = means, tile_row(means, X)
    outer = slice(None, None, k + 1)  # the first and last columns: 1 and y
    for rows in iterate_row_blocks(n, k):
        block = X[rows] if centres is None else X[rows] - centres[: n - rows.start]
        outer_columns = np.ones((2, len(block)))
        outer_columns[1] = y[rows] - centre[-1]
        gram[1:-1, 1:-1] += block.T @ block
        gram[outer, 1:-1] += outer_columns @ block
        gram[outer, outer] += np.vecdot(outer_columns, outer_columns[:, None])
    gram[1:-1, outer] = gram[outer, 1:-1].T
    return gram, centre


def invert_cholesky(gram: Array, max_inflation: float = MAX_INFLATION) -> Array | None:
    """The inverse factor of a Gram matrix, or None if that is ill-conditioned or underflows."""
    try:
        r_inverse = _invert_triangle(np.linalg.cholesky(gram).T)
    except np.linalg.LinAlgError:
        return None
    squares = gram.diagonal()
    is_accurate = (squares * np.vecdot(r_inverse, r_inverse)).max() < max_inflation
    return r_inverse if is_accurate and squares.min() > 1 / SAFE_SQUARE else None


def _invert_triangle(r_factor: Array) -> Array:
    """By halves, because `np.linalg.inv` also works on the zeros."""
    if (half := len(r_factor) // 2) < MIN_HALF_SIZE:
        return np.asarray(np.linalg.inv(r_factor), float)
    top, bottom = _invert_triangle(r_factor[:half, :half]), _invert_triangle(r_factor[half:, half:])
    corner = -top @ r_factor[:half, half:] @ bottom
    return np.block([[top, corner], [np.zeros(corner.T.shape), bottom]])


def compute_r_factor(columns: Array) -> Array:
    """R of the QR factorisation of `columns.T`, taken a block of rows at a time."""
    count, n = columns.shape
    blocks = iterate_row_blocks(n, count) if count < MAX_BLOCKED_COLUMNS else [slice(None)]
    factors: list[Any] = [np.linalg.qr(columns[:, rows].T, mode="r") for rows in blocks]
    return factors[0] if len(factors) == 1 else np.linalg.qr(np.vstack(factors), mode="r")


def reduce_to_row_space(X: Array) -> tuple[Array, Array, Array]:
    """Rewrite wide X as centre + reduced @ basis.T, where `reduced` has only n − 1 columns.

    The basis is orthonormal, so a ridge penalty is the same on either set of weights.
    """
    centred = X - X[0]
    if (r_inverse := invert_cholesky((gram := centred @ centred.T)[1:, 1:])) is not None:
        return X[0].copy(), gram[:, 1:] @ r_inverse, centred[1:].T @ r_inverse  # Cholesky QR
    # Householder QR keeps the small columns' digits if the large ones come first.
    sizes = np.abs(centred).max(axis=0)
    order = np.argsort(-sizes, kind="stable")
    basis = np.empty((X.shape[1], len(X) - 1))
    basis[order], r_factor = np.linalg.qr(centred[1:, order].T)
    check_in_range(r_factor, "The distance between two rows")
    # A repeated row adds only rounding error, which a small penalty would let the model fit.
    new_components = np.abs(basis * r_factor.diagonal())
    (repeats,) = (new_components <= ROW_ERROR * sizes[:, None]).all(axis=0).nonzero()
    r_factor[repeats, repeats] = 0
    return X[0].copy(), np.vstack([np.zeros(len(r_factor)), r_factor.T]), basis
