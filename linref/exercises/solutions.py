"""Model solutions to the coding tasks. Each is displayed by itself, so none calls another."""

import numpy as np


def closed_form(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the least-squares weights [b, w1, ..., wk]."""
    A = np.column_stack([np.ones(len(X)), X])
    return np.linalg.solve(A.T @ A, A.T @ y)


def gradient_descent(X: np.ndarray, y: np.ndarray, rate: float, steps: int) -> np.ndarray:
    """Return [b, w1, ..., wk] after the last step."""
    A = np.column_stack([np.ones(len(X)), X])
    weights = np.zeros(A.shape[1])
    for _ in range(steps):
        gradient = -2 / len(y) * A.T @ (y - A @ weights)
        weights -= rate * gradient
    return weights


def batch_descent(X: np.ndarray, y: np.ndarray, rate: float, epochs: int, size: int) -> np.ndarray:
    """Return [b, w1, ..., wk] after the last epoch."""
    A = np.column_stack([np.ones(len(X)), X])
    weights = np.zeros(A.shape[1])
    for _ in range(epochs):
        for start in range(0, len(y), size):
            rows = slice(start, start + size)
            residuals = y[rows] - A[rows] @ weights
            gradient = -2 / len(residuals) * A[rows].T @ residuals
            weights -= rate * gradient
    return weights


def r2_and_rmse(y: list[float], predicted: list[float]) -> tuple[float, float]:
    """Return (r2, rmse)."""
    actual = np.array(y)
    ss_res = np.sum((actual - predicted) ** 2)
    ss_tot = np.sum((actual - np.mean(actual)) ** 2)
    return 1 - ss_res / ss_tot, np.sqrt(ss_res / len(y))


def predict_classes(X: np.ndarray, weights: np.ndarray, threshold: float) -> np.ndarray:
    """Return 0 or 1 for each row."""
    z = weights[0] + X @ weights[1:]
    p = 1 / (1 + np.exp(-z))
    return (p >= threshold).astype(int)


def log_loss(y: np.ndarray, z: np.ndarray) -> float:
    """Return the mean log loss of the scores z."""
    margins = np.where(y == 1, z, -z)
    return float(np.mean(np.logaddexp(0, -margins)))


def train_logistic(
    X: np.ndarray, y: np.ndarray, rate: float, steps: int
) -> tuple[np.ndarray, list[float]]:
    """Return ([b, w1, ..., wk], the loss before each step)."""
    A = np.column_stack([np.ones(len(X)), X])
    weights, losses = np.zeros(A.shape[1]), []
    for _ in range(steps):
        z = A @ weights
        losses.append(np.mean(np.logaddexp(0, z) - y * z))
        p = 1 / (1 + np.exp(-z))
        weights -= rate * A.T @ (p - y) / len(y)
    return weights, losses


def train_softmax(X: np.ndarray, y: np.ndarray, rate: float, steps: int) -> np.ndarray:
    """Return a matrix with one column of [b, w1, ..., wk] for each class."""
    A = np.column_stack([np.ones(len(X)), X])
    Y = np.eye(y.max() + 1)[y]
    W = np.zeros((A.shape[1], Y.shape[1]))
    for _ in range(steps):
        Z = A @ W
        E = np.exp(Z - Z.max(axis=1, keepdims=True))
        P = E / E.sum(axis=1, keepdims=True)
        W -= rate * A.T @ (P - Y) / len(y)
    return W


def confusion_metrics(y: np.ndarray, predicted: np.ndarray) -> tuple[np.ndarray, float, float]:
    """Return ([[TN, FP], [FN, TP]], precision, f1)."""
    matrix = np.zeros((2, 2), dtype=int)
    np.add.at(matrix, (y, predicted), 1)
    (_, fp), (fn, tp) = matrix
    precision = tp / (tp + fp) if tp else 0.0
    f1 = 2 * tp / (2 * tp + fp + fn) if tp else 0.0
    return matrix, precision, f1


def auc(y: np.ndarray, scores: np.ndarray) -> float:
    """Return the area under the ROC curve."""
    differences = scores[y == 1][:, None] - scores[y == 0]
    return np.mean(differences > 0) + np.mean(differences == 0) / 2


def ridge_loss(X: np.ndarray, y: np.ndarray, weights: np.ndarray, alpha: float) -> float:
    """Return the ridge objective at weights = [b, w1, ..., wk]."""
    b, w = weights[0], weights[1:]
    residuals = y - b - X @ w
    return np.sum(residuals**2) + alpha * np.sum(w**2)


def fit_ridge(X: np.ndarray, y: np.ndarray, alpha: float) -> np.ndarray:
    """Return the ridge weights [b, w1, ..., wk]."""
    A = np.column_stack([np.ones(len(X)), X])
    penalty = alpha * np.eye(A.shape[1])
    penalty[0, 0] = 0
    return np.linalg.solve(A.T @ A + penalty, A.T @ y)


def fit_lasso(X: np.ndarray, y: np.ndarray, alpha: float) -> np.ndarray:
    """Return the lasso weights [b, w1, ..., wk]."""
    Xc, yc = X - X.mean(axis=0), y - y.mean()
    n, w = len(y), np.zeros(X.shape[1])
    for _ in range(1000):
        previous = w.copy()
        for j, column in enumerate(Xc.T):
            w[j] = 0
            covariance = column @ (yc - Xc @ w) / n
            thresholded = np.sign(covariance) * max(abs(covariance) - alpha, 0)
            w[j] = thresholded / np.mean(column**2)
        if np.abs(w - previous).max() < 1e-10:
            break
    return np.r_[y.mean() - X.mean(axis=0) @ w, w]


def polynomial_features(X: np.ndarray, degree: int) -> np.ndarray:
    """Return a column for every product of 1 to `degree` columns of X."""
    from itertools import combinations_with_replacement as list_terms

    columns = []
    for size in range(1, degree + 1):
        for term in list_terms(range(X.shape[1]), size):
            columns.append(X[:, list(term)].prod(axis=1))
    return np.column_stack(columns)


def standardise(train: np.ndarray, test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return (train, test), both standardised."""
    mean, sd = train.mean(axis=0), train.std(axis=0)
    return (train - mean) / sd, (test - mean) / sd


def k_fold(n: int, folds: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return one (train, held) pair of row indices for each fold."""
    order = np.random.default_rng(0).permutation(n)
    fold_indices = np.array_split(order, folds)
    return [(np.setdiff1d(order, held), held) for held in fold_indices]


def update_fit(
    gram: np.ndarray, moment: np.ndarray, X: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return (gram, moment, weights) with the new rows."""
    A = np.column_stack([np.ones(len(X)), X])
    gram = gram + A.T @ A
    moment = moment + A.T @ y
    return gram, moment, np.linalg.solve(gram, moment)


def compute_newey_west(X: np.ndarray, y: np.ndarray, lags: int) -> np.ndarray:
    """Return the standard errors of [b, w1, ..., wk]."""
    A = np.column_stack([np.ones(len(X)), X])
    inverse = np.linalg.inv(A.T @ A)
    residuals = y - A @ inverse @ A.T @ y
    U = A * residuals[:, None]
    S = U.T @ U
    for j in range(1, lags + 1):
        G = U[j:].T @ U[:-j]
        S += (1 - j / (lags + 1)) * (G + G.T)
    return np.sqrt(np.diag(inverse @ S @ inverse))


def estimate_cuped(y: np.ndarray, c: np.ndarray, treated: np.ndarray) -> tuple[float, float, float]:
    """Return (theta, effect, standard_error)."""
    centred = c - c.mean()
    theta = centred @ y / (centred @ centred)
    adjusted = y - theta * centred
    arms = [adjusted[treated == arm] for arm in (0, 1)]
    effect = arms[1].mean() - arms[0].mean()
    variance = sum(a.var(ddof=1) / len(a) for a in arms)
    return theta, effect, np.sqrt(variance)
