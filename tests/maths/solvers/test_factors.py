import numpy as np
import pytest

from linref._solvers.factors import invert_cholesky


@pytest.mark.parametrize("size", [63, 64, 131])
def test_inverse_factor_by_halves_inverts_the_gram_matrix(size):
    X = np.random.default_rng(0).normal(size=(3 * size, size))
    r_inverse = invert_cholesky(X.T @ X)
    assert (np.tril(r_inverse, -1) == 0).all()
    np.testing.assert_allclose(r_inverse.T @ (X.T @ X) @ r_inverse, np.eye(size), atol=1e-13)
