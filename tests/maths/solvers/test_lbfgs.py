import numpy as np
from numpy.testing import assert_allclose

from linref._solvers import lbfgs


def test_recursion_equals_the_dense_bfgs_update():
    rng = np.random.default_rng(0)
    pairs = [(s, s * rng.uniform(1, 3, size=5)) for s in rng.normal(size=(3, 5))]
    inverse = 0.5 * np.eye(5)
    for s, y in pairs:
        projection = np.eye(5) - np.outer(s, y) / (s @ y)
        inverse = projection @ inverse @ projection.T + np.outer(s, s) / (s @ y)
    vector = rng.normal(size=5)
    assert_allclose(lbfgs._apply_inverse_hessian(vector, pairs, np.copy, 0.5), inverse @ vector)


def test_converges_when_the_preconditioner_overshoots_a_saturating_gradient():
    expected = np.array([1.0, -2.0, 0.5])
    weights, has_converged = lbfgs.run_lbfgs(
        lambda weights, _: np.tanh(expected - weights), np.zeros(3), lambda v: 100 * v, 1e-12
    )
    assert has_converged
    assert_allclose(weights, expected, rtol=1e-10)


def test_reports_that_the_step_limit_was_reached(monkeypatch):
    monkeypatch.setattr(lbfgs, "MAX_STEPS", 1)
    weights, has_converged = lbfgs.run_lbfgs(lambda w, _: (1 - w) / 2, np.zeros(1), np.copy, 1e-9)
    assert (weights.tolist(), has_converged) == ([0.5], False)
