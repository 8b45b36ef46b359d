from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn import metrics

from linref import log_loss, log_loss_from_logits, mae, mse, r2, rmse
from linref.softmax import cross_entropy
from tests.maths.exact_arithmetic import assert_close, seeded

Y, PREDICTED = np.array([2, 3, 5, 4, 6]), np.array([2.2, 3.1, 4.0, 4.9, 5.8])


@seeded
@given(st.integers(0, 10**6), st.integers(2, 30))
def test_agrees_with_scikit_learn(seed, n):
    y, predicted = np.random.default_rng(seed).normal(size=(2, n))
    assert_close(mse(y, predicted), metrics.mean_squared_error(y, predicted))
    assert_close(rmse(y, predicted), metrics.root_mean_squared_error(y, predicted))
    assert_close(mae(y, predicted), metrics.mean_absolute_error(y, predicted))
    assert_close(r2(y, predicted), metrics.r2_score(y, predicted), atol=1e-14)
    expected = metrics.log_loss(y > 0, expit(predicted), labels=[False, True])
    assert_close(log_loss_from_logits(y > 0, predicted), expected)


@pytest.mark.parametrize("unit", [1, 1e200, 1e-200, 1e307, 1e-160])
def test_five_houses_in_any_unit(unit):
    y, predicted = Y * unit, PREDICTED * unit
    assert_close(rmse(y, predicted), 0.38**0.5 * unit)
    assert_close(mae(y, predicted), 0.48 * unit)
    assert_close(r2(y, predicted), 0.81)
    if unit == 1:
        assert_close(mse(y, predicted), 0.38)
    else:
        with pytest.raises(ValueError, match=r"MSE is beyond.*rmse"):
            mse(y, predicted)


def test_a_column_is_not_broadcast():
    assert mse([[1], [2], [3]], [1, 2, 3]) == mse([1, 2, 3], [[1], [2], [3]]) == 0


def test_small_integers_do_not_wrap():
    assert mse(np.uint8([0, 0]), np.uint8([200, 200])) == 40_000


def test_r2_of_constant_y_is_undefined():
    with pytest.raises(ValueError, match="y is constant"):
        r2([0.3, 0.3, 0.1 + 0.2], [0.1, 0.1, 0.2])


def test_r2_far_from_zero():
    assert_close(r2(1e15 + np.array([0, 1, 1]), 1e15 + np.array([0, 1, 2])), -0.5)


def test_overflow_is_rejected():
    with pytest.raises(ValueError, match="residual is beyond"):
        mae([1e308], [-1e308])
    with pytest.raises(ValueError, match="R² is beyond"):
        r2([0, 1], [0, 1e200])
    with pytest.raises(ValueError, match="R² is beyond"):
        r2([1.7e308, -1.7e308, 1.7e308], [1e308, -1e308, 1e308])


@pytest.mark.parametrize(
    ("y", "z", "expected"),
    [
        ([1, 0], [-800, 800], 800),
        ([1, 0], [40, -40], np.exp(-40)),
        ([True, False], [log(3), -log(3)], log(4 / 3)),
        ([1, 1], [log(3)] * 2, log(4 / 3)),
        ([0], [log(3)], log(4)),
        ([-1], [log(3)], log(4)),
    ],
)
def test_log_loss(y, z, expected):
    assert_close(log_loss_from_logits(y, z), expected)


@pytest.mark.parametrize("y", [["spam"] * 3, [2] * 3, [0, 0.5, 1], [0, 1]])
def test_log_loss_rejects_ambiguous_labels(y):
    with pytest.raises(ValueError, match=r"two classes|positive=|row"):
        log_loss_from_logits(y, [1, 2, 3])


@pytest.mark.parametrize(
    ("loss", "y", "p"), [(log_loss, [1, 0], [1, 0]), (cross_entropy, [0, 1], np.eye(2))]
)
def test_loss_of_perfect_predictions_is_positive_zero(loss, y, p):
    assert repr(loss(y, p)) == "0.0"
