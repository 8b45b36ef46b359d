"""Measure linref's accuracy, speed, memory and import time against the usual libraries.

    python scripts/measure/benchmark_fits.py NIST_DIRECTORY

NIST_DIRECTORY holds the 11 linear least-squares files (Norris.dat, ...) of NIST's Statistical
Reference Datasets. The results go to docs/reference/measurements/fits.json, under these keys.

machine
    `cpu`, `system`, `python`, `blas`, `blas_kernel`, `threads`, and `versions` by package.
accuracy
    A row for each NIST `set`. `coefficients` gives, by library at its defaults, the correct
    digits of the worst coefficient: −log10 of its relative error, from 0 to 15. `ceiling` is the
    score of the exact solution, in fractions, for the data as rounded to float64; a higher score is
    coincidence. `standard_errors` gives the same for those (absolute, where NIST certifies 0).
speed
    A row for each case: `fit`, `data`, `rows`, `columns`, `baseline`, `seconds`,
    `baseline_seconds`, and `ratio` (the baseline's time over ours). Times are process CPU time on
    one thread: the median of at least 3 rounds that alternate between the two, after a warm-up.
    `difference` is the largest difference between the two sets of coefficients, over the largest
    coefficient. An iterative baseline gets the loosest `baseline_tol`, from its default down, that
    brings the difference to 1e-6; `default_ratio` and `default_difference` are for its default. On
    ill-conditioned data the answers are not equal.
    "well-conditioned", "wide" and "many columns" data are independent standard normals, with
    noise of standard deviation 1 in y. "nearly exact" has noise of 1e-6, "uncentred" adds 10 to
    every feature, "correlated" takes half of each feature's variance from ten shared factors, and
    "ill-conditioned" mixes the columns to a condition number of 1e8.
memory
    A row for each `fit`: `megabytes` and `baseline_megabytes` are the peak allocated during one fit
    of `rows` × `columns`, result included, as tracemalloc sees it. It omits LAPACK's own work
    space. `data_megabytes` is the size of X.
import
    `numpy`, `linref` and `scikit-learn`: median CPU seconds to import in a new process, with
    Python's own start-up left out. `ratio` is linref's over numpy's.
"""

import argparse
import compileall
import json
import math
import platform
import re
import subprocess
import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from importlib.metadata import version
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from gauss_jordan import solve_exactly, to_fractions
from maths_modules import ROOT
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from statsmodels.regression.linear_model import OLS
from threadpoolctl import threadpool_info, threadpool_limits

import linref
from linref._core.types import Array

OUTPUT = ROOT / "docs/reference/measurements/fits.json"
NIST_SETS = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NIST_SETS += [f"Wampler{i}" for i in range(1, 6)]
SIZES = [(5, 1), (100, 5), (1_000, 10), (10_000, 3), (10_000, 50), (100_000, 20), (1_000_000, 20)]
MAX_DIFFERENCE = 1e-6

Row = dict[str, Any]


def count_correct_digits(estimates: Any, certified: list[Fraction]) -> float:
    """The correct digits of the worst estimate."""
    if not np.isfinite(np.array(estimates, dtype=float)).all():
        return 0.0
    pairs = zip(estimates, certified, strict=True)
    worst = max(abs(Fraction(value) - expected) / (abs(expected) or 1) for value, expected in pairs)
    return round(max(0.0, -math.log10(max(float(worst), 1e-15))), 1)


def solve_normal_equation(A: Array, y: Array) -> list[Fraction]:
    """The normal equation, solved in fractions."""
    A, y = to_fractions(A), to_fractions(y)
    return list(solve_exactly(A.T @ A, A.T @ y)[:, 0])


def measure_accuracy(path: Path) -> Row:
    text = path.read_text()
    certified = re.findall(r"^\s*B(\d+)\s+(\S+)\s+(\S+)\s*$", text, re.MULTILINE)
    weights, errors = ([Fraction(row[i]) for row in certified] for i in (1, 2))
    data = np.loadtxt(text.splitlines()[60:])
    X, y, has_intercept = data[:, 1:], data[:, 0], certified[0][0] == "0"
    if X.shape[1] == 1:
        X = X ** np.arange(1, int(certified[-1][0]) + 1)
    A = np.column_stack([np.ones(len(y)), X]) if has_intercept else X

    linref_result = linref.fit_linear(X, y, intercept=has_intercept)
    linref_errors = (
        [linref_result.intercept_stderr, *linref_result.stderr]
        if has_intercept
        else linref_result.stderr
    )
    scikit, stats = LinearRegression(fit_intercept=has_intercept).fit(X, y), OLS(y, A).fit()
    estimates = {
        "linref": [linref_result.intercept, *linref_result.coef][-len(weights) :],
        "ceiling": solve_normal_equation(A, y),
        "scikit-learn": [scikit.intercept_, *scikit.coef_][-len(weights) :],
        "statsmodels": stats.params,
        "lstsq": np.linalg.lstsq(A, y)[0],
        "inverse": np.linalg.inv(A.T @ A) @ A.T @ y,
    }
    return {
        "set": path.stem,
        "coefficients": {
            name: count_correct_digits(values, weights) for name, values in estimates.items()
        },
        "standard_errors": {
            "linref": count_correct_digits(linref_errors, errors),
            "statsmodels": count_correct_digits(stats.bse, errors),
        },
    }


@dataclass(frozen=True)
class Case:
    fit: str
    function: Callable[..., Any]
    baseline: str
    model: Callable[..., Any]
    is_iterative: bool = False


def make_logistic_case(solver: str) -> Case:
    model = partial(LogisticRegression, solver=solver, max_iter=10_000)
    linref_result = partial(linref.fit_logistic, alpha=1)
    return Case("fit_logistic", linref_result, f"LogisticRegression ({solver})", model, True)


LINEAR = Case("fit_linear", linref.fit_linear, "LinearRegression", LinearRegression)
RIDGE = Case("fit_ridge", partial(linref.fit_ridge, alpha=1), "Ridge", partial(Ridge, 1))
LASSO = Case(
    "fit_lasso",
    partial(linref.fit_lasso, alpha=0.1),
    "Lasso",
    partial(Lasso, 0.1, max_iter=100_000),
    is_iterative=True,
)
NEWTON, LBFGS = make_logistic_case("newton-cholesky"), make_logistic_case("lbfgs")


def make_features(kind: str, rows: int, columns: int) -> Array:
    rng = np.random.default_rng(0)
    X = rng.standard_normal((rows, columns))
    if kind == "correlated":
        return X + rng.standard_normal((rows, 10)) @ rng.standard_normal((10, columns)) / 10**0.5
    if kind == "ill-conditioned":
        rotation = np.linalg.qr(rng.standard_normal((columns, columns)))[0]
        return X * np.logspace(0, -8, columns) @ rotation
    return X + 10 if kind == "uncentred" else X


def make_targets(case: Case, X: Array, noise: float = 1) -> Array:
    """Every other column matters, up to ten. Labels are drawn from a logistic model."""
    rng = np.random.default_rng(1)
    scores = X[:, :20:2] @ rng.uniform(0.5, 1.5, size=len(X[0, :20:2]))
    if case.fit == "fit_logistic":
        noisy = scores + rng.logistic(size=len(X))
        return (noisy > np.median(noisy)).astype(float)
    return 2 + scores + noise * rng.standard_normal(len(X))


def time_interleaved(*calls: Callable[[], Any]) -> list[float]:
    """The median CPU seconds of each call, over alternating rounds of at least 10 ms."""

    def measure_seconds(call: Callable[[], Any], repeats: int) -> float:
        start = time.process_time()
        for _ in range(repeats):
            call()
        return (time.process_time() - start) / repeats

    first = [measure_seconds(call, 1) for call in calls]
    repeats = [math.ceil(0.01 / max(elapsed, 1e-5)) for elapsed in first]
    count = 3 if sum(first) > 0.5 else 9
    rounds = [list(map(measure_seconds, calls, repeats, strict=True)) for _ in range(count)]
    return [median(times) for times in zip(*rounds, strict=True)]


def measure_speed(case: Case, kind: str, rows: int, columns: int) -> Row:
    X = make_features(kind, rows, columns)
    y = make_targets(case, X, noise=1e-6 if kind == "nearly exact" else 1)
    fit = case.function(X, y)
    weights = np.append(fit.intercept, fit.coef)

    def compute_difference(model: Any) -> float:
        baseline_results = np.append(model.fit(X, y).intercept_, model.coef_)
        return float(np.abs(baseline_results - weights).max() / np.abs(weights).max())

    default = tuned = case.model()
    default_difference = difference = compute_difference(default)
    while case.is_iterative and difference > MAX_DIFFERENCE and tuned.tol > 2e-12:
        tuned = case.model(tol=float(f"{tuned.tol / 10:.0e}"))
        difference = compute_difference(tuned)
    models = [default] if tuned is default else [default, tuned]
    linref_result, *baseline_results = time_interleaved(
        partial(case.function, X, y), *(partial(m.fit, X, y) for m in models)
    )
    return {
        "fit": case.fit,
        "data": kind,
        "rows": rows,
        "columns": columns,
        "baseline": case.baseline,
        "baseline_tol": tuned.tol if case.is_iterative else None,
        "seconds": linref_result,
        "baseline_seconds": baseline_results[-1],
        "ratio": baseline_results[-1] / linref_result,
        "difference": difference,
        "default_ratio": baseline_results[0] / linref_result,
        "default_difference": default_difference,
    }


def measure_speeds() -> Iterator[Row]:
    for case in (LINEAR, RIDGE, LASSO, NEWTON, LBFGS):
        for size in SIZES:
            yield measure_speed(case, "well-conditioned", *size)
    for size in SIZES[-2:]:
        yield measure_speed(LINEAR, "nearly exact", *size)
    for size in SIZES[1:]:
        yield measure_speed(LINEAR, "ill-conditioned", *size)
    for case in (LINEAR, RIDGE, LASSO, NEWTON, LBFGS):
        yield measure_speed(case, "uncentred", 100_000, 20)
    for case in (RIDGE, LASSO, LBFGS):
        yield measure_speed(case, "wide", 200, 2_000)
        for size in [(1_500, 400), (5_000, 500), (12_000, 250)]:
            yield measure_speed(case, "many columns", *size)
        yield measure_speed(case, "correlated", 4_000, 300)


def measure_memory(case: Case, rows: int, columns: int) -> Row:
    X = make_features("well-conditioned", rows, columns)
    y = make_targets(case, X)

    def measure_megabytes(fit: Callable[..., Any]) -> float:
        tracemalloc.start()
        fit(X, y)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak / 1e6

    return {
        "fit": case.fit,
        "baseline": case.baseline,
        "rows": rows,
        "columns": columns,
        "data_megabytes": X.nbytes / 1e6,
        "megabytes": measure_megabytes(case.function),
        "baseline_megabytes": measure_megabytes(case.model().fit),
    }


def measure_import_times() -> Row:
    def measure_seconds(module: str) -> float:
        code = f"from time import process_time as t; s = t(); import {module}; print(t() - s)"
        return float(subprocess.check_output([sys.executable, "-c", code]))

    compileall.compile_dir(Path(linref.__file__).parent, quiet=1)  # as pip does on installing
    rounds = [(measure_seconds("numpy"), measure_seconds("linref")) for _ in range(15)]
    numpy, linref_result = (median(times) for times in zip(*rounds, strict=True))
    scikit = median(measure_seconds("sklearn.linear_model") for _ in range(3))
    return {
        "numpy": numpy,
        "linref": linref_result,
        "scikit-learn": scikit,
        "ratio": linref_result / numpy,
    }


def describe_machine() -> Row:
    cpuinfo = Path("/proc/cpuinfo")
    models = re.findall(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else []
    blas: Row = next((pool for pool in threadpool_info() if pool["user_api"] == "blas"), {})
    packages = ["linref", "numpy", "scipy", "scikit-learn", "statsmodels"]
    return {
        "cpu": models[0] if models else platform.processor(),
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        "blas": f"{blas.get('internal_api')} {blas.get('version')}",
        "blas_kernel": blas.get("architecture"),
        "threads": blas.get("num_threads"),
        "versions": {package: version(package) for package in packages},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("nist", type=Path, help="the directory holding Norris.dat and the rest")
    parser.add_argument("--output", type=Path, default=OUTPUT, help="where to write the JSON")
    arguments = parser.parse_args()
    paths = [arguments.nist / f"{name}.dat" for name in NIST_SETS]
    if missing := [path.name for path in paths if not path.is_file()]:
        parser.error(f"{arguments.nist} has no {', '.join(missing)}")

    warnings.simplefilter("ignore")  # the baselines warn on the hard cases
    with threadpool_limits(1):
        results = {
            "machine": describe_machine(),
            "accuracy": [measure_accuracy(path) for path in paths],
            "speed": list(measure_speeds()),
            "memory": [
                measure_memory(case, *SIZES[-1]) for case in (LINEAR, RIDGE, LASSO, NEWTON, LBFGS)
            ],
            "import": measure_import_times(),
        }
    rounded = json.loads(json.dumps(results), parse_float=lambda text: float(f"{float(text):.3g}"))
    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    arguments.output.write_text(json.dumps(rounded, indent=1) + "\n")
    print(f"Wrote {arguments.output}")


if __name__ == "__main__":
    main()
