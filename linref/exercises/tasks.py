"""The coding tasks, each with its test cases and typical mistakes."""

import reprlib
from numbers import Integral
from typing import Any

import numpy as np

import linref
from linref import classification, descent, validation
from linref.exercises import references, solutions
from linref.exercises.grading import NamedValues, ResultFormatError, Task, make_result_parser

# Small, because a failure message prints them in full.
HOUSES = {"X": np.array([[1.0], [2], [3], [4], [5]]), "y": np.array([2.0, 3, 5, 4, 6])}
TWO_COLUMNS = {
    "X": np.array([[1.0, 2], [2, -1], [0, 1], [3, 2], [-1, 0], [2, 3], [1, -2]]),
    "y": np.array([3.5, 8, 1, 7.5, 0.5, 4, 7]),
}
THREE_COLUMNS = {
    "X": np.array([[0.5, 1, -2], [1.5, 0, 1], [-1, 2, 0], [2, -1, 3], [0, 3, 1], [-2, 1, 2]]),
    "y": np.array([-4, -1.5, -9, 2, -8.5, -10]),
}
BINARY_LABELS = HOUSES | {"y": np.array([0, 0, 1, 0, 1])}
TWO_CLASSES = TWO_COLUMNS | {"y": np.array([1, 1, 0, 1, 0, 0, 0])}
THREE_CLASSES = TWO_COLUMNS | {"y": np.array([0, 2, 0, 1, 0, 1, 2])}


def make_case(data: NamedValues | None = None, **arguments: Any) -> NamedValues:
    """Merge `data` and `arguments` in call order, and convert lists to arrays."""
    arrays = {name: np.array(v) if isinstance(v, list) else v for name, v in arguments.items()}
    return {**(data or {}), **arrays}


def _make_chunk_case(data: NamedValues, start: int) -> NamedValues:
    """The running sums of the rows of `data` before `start`, and the remaining rows."""
    X, y = data["X"], data["y"]
    earlier = np.insert(X[:start], 0, 1, axis=1)
    sums = {"gram": earlier.T @ earlier, "moment": y[:start] @ earlier}
    return make_case(sums, X=X[start:], y=y[start:])


def _parse_indices(name: str, rows: Any) -> list[int]:
    indices: list[Any] = list(rows) if np.iterable(rows) else [None]
    if any(isinstance(i, bool) or not isinstance(i, Integral) for i in indices):
        raise ResultFormatError(
            f"Expected a flat list of integer row indices for {name}, but got {reprlib.repr(rows)}."
        )
    return indices


def _summarise_splits(splits: Any) -> NamedValues:
    """Compute the properties of `splits` that every valid assignment of rows to folds has."""
    try:
        pairs = [(_parse_indices("train", a), _parse_indices("held", b)) for a, b in splits]
    except (TypeError, ValueError) as error:
        raise ResultFormatError("Return a list of (train, held) pairs of row indices.") from error
    rows = sorted(row for _, held in pairs for row in held)
    return {
        "number of splits": len(pairs),
        "number of rows held out, over all splits": len(rows),
        "rows held out, over all splits": rows,
        "sizes of the held-out folds": sorted(len(held) for _, held in pairs),
        "number of splits whose train rows are the complement of held": sum(
            sorted(train + held) == rows for train, held in pairs
        ),
    }


# Readers' code is stored under these ids, so never change one.
TASKS = {
    "closed-form": Task(
        solutions.closed_form,
        lambda X, y: references.get_weights(linref.fit_linear(X, y)),
        make_result_parser("weights"),
        {"five houses": HOUSES, "two columns": TWO_COLUMNS, "three columns": THREE_COLUMNS},
        mistakes={"[np.ones(len(X)), X]": "[X, np.ones(len(X))]"},
    ),
    "gradient-descent": Task(
        solutions.gradient_descent,
        lambda X, y, rate, steps: descent.descend(X, y, rate, steps).path[-1],
        make_result_parser("weights"),
        {
            "one step": make_case(HOUSES, rate=0.01, steps=1),
            "a few steps": make_case(TWO_COLUMNS, rate=0.05, steps=5),
            "many steps": make_case(THREE_COLUMNS, rate=0.1, steps=200),
        },
        mistakes={"-2 / len(y)": "-1 / len(y)", "weights -=": "weights +="},
    ),
    "mini-batches": Task(
        solutions.batch_descent,
        references.run_batch_descent,
        make_result_parser("weights"),
        {
            "one full batch": make_case(HOUSES, rate=0.01, epochs=1, size=5),
            "one row at a time": make_case(HOUSES, rate=0.01, epochs=2, size=1),
            "equal batches": make_case(THREE_COLUMNS, rate=0.05, epochs=3, size=2),
            "size exceeds the row count": make_case(HOUSES, rate=0.01, epochs=2, size=8),
            "a short last batch": make_case(TWO_COLUMNS, rate=0.05, epochs=4, size=3),
        },
        mistakes={"/ len(residuals)": "/ size", "0, len(y), size": "0, len(y) - size + 1, size"},
    ),
    "r2-rmse": Task(
        solutions.r2_and_rmse,
        lambda y, predicted: (linref.r2(y, predicted), linref.rmse(y, predicted)),
        make_result_parser("r2", "rmse"),
        {
            "five houses": {"y": [2, 3, 5, 4, 6], "predicted": [2.2, 3.1, 4.0, 4.9, 5.8]},
            "perfect predictions": {"y": [1, 4, 2], "predicted": [1, 4, 2]},
            "worse than the mean": {"y": [1, 2, 3, 6], "predicted": [6, 5, 5, 2]},
        },
        mistakes={"np.mean(actual)": "np.mean(predicted)", "np.sqrt(": "("},
    ),
    "predict-classes": Task(
        solutions.predict_classes,
        lambda X, weights, threshold: (
            linref.sigmoid(references.compute_scores(X, weights)) >= threshold
        ),
        make_result_parser("classes"),
        {
            "one column": make_case(X=HOUSES["X"], weights=[-2.8, 1], threshold=0.5),
            "a high threshold": make_case(
                X=TWO_COLUMNS["X"], weights=[0.2, 1, -0.5], threshold=0.8
            ),
            "a low threshold": make_case(X=TWO_COLUMNS["X"], weights=[-1, 0.6, 0.3], threshold=0.2),
            "rows near the threshold": make_case(
                X=[[-1.0], [1]], weights=[0, 0.001], threshold=0.5
            ),
            "a row on the boundary": make_case(X=HOUSES["X"], weights=[4.0, -2], threshold=0.5),
        },
        mistakes={"p >= threshold": "z >= threshold", ">=": ">"},
    ),
    "log-loss": Task(
        solutions.log_loss,
        linref.log_loss_from_logits,
        make_result_parser("loss"),
        {
            "zero scores": make_case(y=[0, 1], z=[0.0, 0]),
            "ordinary scores": make_case(y=[1, 0, 1, 0], z=[2, -1, -0.5, 0.3]),
            "scores in the tens": make_case(y=[0, 1, 0], z=[38.0, -45, 60]),
            "large scores, correct sign": make_case(y=[1, 0, 1], z=[800.0, -800, 1]),
            "large scores, wrong sign": make_case(y=[1, 0], z=[-800.0, 900]),
        },
        mistakes={"np.logaddexp(0, -margins)": "-np.log(1 / (1 + np.exp(-margins)))"},
    ),
    "train-logistic": Task(
        solutions.train_logistic,
        references.train_logistic,
        make_result_parser("weights", "losses"),
        {
            "one step": make_case(BINARY_LABELS, rate=0.1, steps=1),
            "a few steps": make_case(BINARY_LABELS, rate=0.3, steps=4),
            "two columns": make_case(TWO_CLASSES, rate=0.5, steps=20),
        },
        mistakes={"(p - y) / len(y)": "(p - y)", "(p - y)": "((p - y) * p * (1 - p))"},
    ),
    "train-softmax": Task(
        solutions.train_softmax,
        references.train_softmax,
        make_result_parser("weights"),
        {
            "one step": make_case(THREE_CLASSES, rate=0.5, steps=1),
            "many steps": make_case(THREE_CLASSES, rate=0.5, steps=30),
            "two classes": make_case(BINARY_LABELS, rate=0.1, steps=10),
            "large scores": make_case(X=[[-90.0], [10], [100]], y=[0, 1, 2], rate=1.0, steps=2),
            "two large scores in a row": make_case(
                X=[[10.0], [150], [180]], y=[0, 1, 2], rate=1.0, steps=2
            ),
        },
        mistakes={"E.sum(axis=1": "E.sum(axis=0", " - Z.max(axis=1, keepdims=True)": ""},
    ),
    "confusion": Task(
        solutions.confusion_metrics,
        references.compute_confusion_metrics,
        make_result_parser("matrix", "precision", "f1"),
        {
            "all four outcomes": make_case(
                y=[1, 1, 1, 0, 0, 0, 0, 0], predicted=[1, 1, 0, 1, 1, 0, 0, 0]
            ),
            "all correct": make_case(y=[0, 1, 1, 1], predicted=[0, 1, 1, 1]),
            "all incorrect": make_case(y=[0, 1, 1], predicted=[1, 0, 0]),
            "no predicted positives": make_case(y=[0, 1, 0, 0], predicted=[0, 0, 0, 0]),
            "no positive rows": make_case(y=[0, 0, 0], predicted=[0, 1, 0]),
            "only true negatives": make_case(y=[0, 0], predicted=[0, 0]),
            "only true positives": make_case(y=[1, 1], predicted=[1, 1]),
        },
        mistakes={"tp / (tp + fp)": "tp / (tp + fn)", " if tp else 0.0": ""},
    ),
    "auc": Task(
        solutions.auc,
        classification.auc,
        make_result_parser("area"),
        {
            "one pair out of order": make_case(y=[1, 0, 1, 0], scores=[0.9, 0.7, 0.4, 0.1]),
            "unsorted scores": make_case(y=[0, 1, 0, 0, 1, 0], scores=[2.0, -1, 0, -3, 1, 4]),
            "tied scores": make_case(y=[1, 0, 1, 0, 0], scores=[0.8, 0.8, 0.5, 0.5, 0.2]),
            "close scores": make_case(y=[1, 0, 0], scores=[0.500001, 0.5, 0.7]),
        },
        mistakes={" + np.mean(differences == 0) / 2": ""},
    ),
    "ridge-loss": Task(
        solutions.ridge_loss,
        references.compute_ridge_loss,
        make_result_parser("loss"),
        {
            "no penalty": make_case(HOUSES, weights=[1.3, 0.9], alpha=0.0),
            "a zero intercept": make_case(TWO_COLUMNS, weights=[0, 2, -0.5], alpha=3.0),
            "a large intercept": make_case(THREE_COLUMNS, weights=[-5, 2, -1, 0.5], alpha=0.5),
        },
        mistakes={"np.sum(w**2)": "np.sum(weights**2)", "np.sum(residuals": "np.mean(residuals"},
    ),
    "ridge-fit": Task(
        solutions.fit_ridge,
        lambda X, y, alpha: references.get_weights(linref.fit_ridge(X, y, alpha)),
        make_result_parser("weights"),
        {
            "five houses": make_case(HOUSES, alpha=5.0),
            "three columns": make_case(THREE_COLUMNS, alpha=0.5),
            "a repeated column": make_case(HOUSES, X=np.tile(HOUSES["X"], 2), alpha=1.0),
        },
        mistakes={"penalty[0, 0] = 0": "pass"},
    ),
    "lasso": Task(
        solutions.fit_lasso,
        lambda X, y, alpha: references.get_weights(linref.fit_lasso(X, y, alpha)),
        make_result_parser("weights"),
        {
            "five houses": make_case(HOUSES, alpha=1.0),
            "a small penalty": make_case(TWO_COLUMNS, alpha=0.1),
            "a column is dropped": make_case(THREE_COLUMNS, alpha=1.0),
            "correlated columns": make_case(
                X=[[1.0, 2, 1], [2, 1, -1], [3, 4, 0], [4, 3, 0], [5, 6, -1], [6, 5, 1]],
                y=[7.0, 7, 17, 18, 28, 27],
                alpha=0.5,
            ),
            "every column is dropped": make_case(TWO_COLUMNS, alpha=10.0),
        },
        mistakes={
            "max(abs(covariance) - alpha, 0)": "(abs(covariance) - alpha)",
            " / np.mean(column**2)": "",
        },
        tolerance=1e-3,
    ),
    "polynomial-features": Task(
        solutions.polynomial_features,
        linref.polynomial_features,
        make_result_parser("features"),
        {
            "one column": make_case(X=[[1.0], [2], [3]], degree=3),
            "two columns": make_case(X=[[2.0, 3], [-1, 5]], degree=2),
            "degree 1": make_case(X=[[2.0, 3], [-1, 5]], degree=1),
            "three columns": make_case(X=[[2.0, 3, 5], [1, -2, 0.5]], degree=3),
        },
        mistakes={"combinations_with_replacement": "combinations"},
    ),
    "standardise": Task(
        solutions.standardise,
        lambda train, test: (linref.standardise(train), linref.standardise(test, like=train)),
        make_result_parser("train", "test"),
        {
            "one column": make_case(train=[[10.0], [30]], test=[[20.0], [40]]),
            "two columns": make_case(train=TWO_COLUMNS["X"], test=[[4.0, 0], [0, 5]]),
            "one test row": make_case(train=THREE_COLUMNS["X"], test=[[1.0, 1, 1]]),
        },
        mistakes={"(test - mean)": "(test - test.mean(axis=0))", "std(": "std(ddof=1, "},
    ),
    "k-fold": Task(
        solutions.k_fold,
        validation.k_fold,
        _summarise_splits,
        {
            "equal folds": make_case(n=6, folds=3),
            "unequal folds": make_case(n=11, folds=4),
            "a remainder of one row": make_case(n=9, folds=4),
            "leave one out": make_case(n=4, folds=4),
        },
        mistakes={
            "np.array_split(order,": "np.split(order[: n - n % folds],",
            "np.setdiff1d(order, held)": "order",
        },
    ),
    "running-sums": Task(
        solutions.update_fit,
        references.update_fit,
        make_result_parser("gram", "moment", "weights"),
        {
            "the first chunk": _make_chunk_case(HOUSES, start=0),
            "a second chunk": _make_chunk_case(HOUSES, start=3),
            "one new row": _make_chunk_case(TWO_COLUMNS, start=6),
            "three columns": _make_chunk_case(THREE_COLUMNS, start=4),
        },
        mistakes={"gram + A.T @ A": "A.T @ A", "moment + A.T @ y": "(moment + A.T @ y) / 2"},
    ),
    "newey-west": Task(
        solutions.compute_newey_west,
        references.compute_newey_west,
        make_result_parser("standard errors"),
        {
            "no lags": make_case(HOUSES, lags=0),
            "one lag": make_case(HOUSES, lags=1),
            "two columns": make_case(TWO_COLUMNS, lags=2),
            "the largest lag": make_case(TWO_COLUMNS, lags=6),
        },
        mistakes={"(1 - j / (lags + 1)) * ": "", "(G + G.T)": "G"},
    ),
    "cuped": Task(
        solutions.estimate_cuped,
        references.estimate_cuped,
        make_result_parser("theta", "effect", "standard error"),
        {
            "a balanced covariate": make_case(
                y=[3.0, 6, 5, 10], c=[2.0, 4, 2, 4], treated=[0, 0, 1, 1]
            ),
            "an imbalanced covariate": make_case(
                y=[3.0, 5, 8, 6, 11, 9], c=[2.0, 5, 6, 4, 9, 8], treated=[0, 0, 0, 1, 1, 1]
            ),
            "unequal arms, unsorted": make_case(
                y=[4.0, 9, 1, 7, 12, 2, 3], c=[5.0, 1, 8, 3, 2, 9, 4], treated=[1, 0, 1, 0, 0, 1, 0]
            ),
        },
        mistakes={"y - theta * centred": "y - centred", "ddof=1": "ddof=0"},
    ),
}
