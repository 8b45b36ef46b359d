from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose

from linref import fit_logistic
from linref._solvers import newton
from tests.maths.exact_arithmetic import assert_close
from tests.maths.test_logistic import assert_stationary, make_sample


@pytest.mark.parametrize("alpha", [0, 50])
def test_large_data_converge_in_one_newton_step(alpha, monkeypatch):
    monkeypatch.setattr(newton, "MAX_STEPS", 0)
    monkeypatch.setattr(newton, "MAX_WARM_STEPS", 1)
    assert_stationary(*make_sample(20_000, 9), alpha)


@pytest.mark.parametrize("alpha", [1e-6, 1e-2])
def test_backtracking_converges_on_heavy_tailed_features(alpha):
    rng = np.random.default_rng(0)
    for _ in range(60):
        X = rng.standard_cauchy((8, 3)) ** 3
        assert_stationary(X, np.arange(8) % 2, alpha, tolerance=1e-6)


def test_ill_conditioned_fit_ignores_the_scale_of_a_column():
    X, y = make_sample(60, 2)
    X[:, 1] = X[:, 0] + 1e-6 * X[:, 1]
    scales = np.array([2.0**-60, 2.0**60])
    assert_close(fit_logistic(X * scales, y).coef * scales, fit_logistic(X, y).coef)


@pytest.mark.parametrize("alpha", [1e-3, 1])
def test_well_conditioned_wide_fit_needs_no_householder_qr(alpha, monkeypatch):
    monkeypatch.delattr(np.linalg, "qr")
    X = np.random.default_rng(0).normal(size=(20, 90)) + 5
    assert_stationary(X, np.arange(20) % 2, alpha)


def make_many_columns(shared_factor=0.0, offset=0.0):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1500, 120)) + shared_factor * rng.normal(size=(1500, 1))
    return X + offset, X[:, 0] - X[:, 1] + rng.logistic(size=1500) > 0


def fit_by_newton_alone(X, y, alpha):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(newton, "MIN_WARM_START_COST", np.inf)
        return fit_logistic(X, y, alpha=alpha)


@pytest.mark.parametrize("options", [{}, {"offset": 8}, {"shared_factor": 1}], ids=str)
def test_penalised_fit_with_many_columns_needs_no_hessian(options, monkeypatch):
    X, y = make_many_columns(**options)
    expected = fit_by_newton_alone(X, y, alpha=10)
    monkeypatch.delattr(np.linalg, "cholesky")
    fit = fit_logistic(X, y, alpha=10)
    assert_allclose(fit.coef, expected.coef, rtol=0, atol=1e-9)
    assert_allclose(fit.score(X), expected.score(X), rtol=0, atol=1e-8)
    assert repr(fit) == repr(expected)


@pytest.mark.parametrize("alpha", [0, 1e-9, 1, 1e30])
@pytest.mark.parametrize("change", ["near_copy", "tiny_column"])
def test_many_columns_give_newtons_answer_where_lbfgs_stops_early(change, alpha):
    X, y = make_many_columns()
    X[:, 2] = X[:, 3] + 1e-4 * X[:, 2] if change == "near_copy" else 1e-12 * X[:, 2]
    assert_allclose(
        fit_logistic(X, y, alpha=alpha).coef, fit_by_newton_alone(X, y, alpha).coef, 1e-6
    )


@pytest.mark.parametrize("index", [0, 1])
def test_penalty_bound_rejects_an_error_in_the_intercept_or_a_weight(index):
    X, y = make_many_columns()
    fit, columns = fit_by_newton_alone(X, y, alpha=1), np.vstack([np.ones(len(y)), X.T])
    verify = partial(newton._verify_by_penalty, columns, 2.0 * y - 1, np.append(0, np.ones(120)))
    weights = np.append(fit.intercept, fit.coef)
    assert verify(weights)
    weights[index] += 2 * newton.PENALISED_TOLERANCE
    assert verify(weights) is None


def test_separation_is_reported_with_many_columns():
    X, _ = make_many_columns()
    with pytest.raises(ValueError, match="separated"):
        fit_logistic(X, X[:, 0] > 0)
