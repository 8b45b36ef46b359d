"""Time "Fit your own data" in Chromium, into docs/reference/measurements/analysis.json.

Usage: benchmark_analysis.py [SITE_DIRECTORY], by default site/. Python is already loaded. Each
time runs from choosing the file until its plots are painted, so keep the machine quiet.
"""

import io
import json
import os
import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Page
from site_page import open_site

from linref import sigmoid

PROJECT = Path(__file__).parents[2]
RESULTS = PROJECT / "docs/reference/measurements/analysis.json"
SIZES = {(1000, 10): 5, (100_000, 20): 3}  # (rows, features): rounds
KINDS = "linear", "linear with faults", "logistic"
START_TIMER = """() => {
    const root = document.querySelector("#your-data");
    const stage = document.querySelector("#data-stage");
    const stages = new Set();
    let longestTask = 0, start;
    const tasks = new PerformanceObserver((list) => {
        for (const task of list.getEntries()) {
            if (task.startTime >= start) longestTask = Math.max(longestTask, task.duration);
        }
    });
    tasks.observe({ type: "longtask" });
    new MutationObserver(() => stages.add(stage.textContent)).observe(stage, { childList: true });
    const options = { capture: true, once: true };
    root.addEventListener("change", () => (start = performance.now()), options);
    window.timing = new Promise((resolve) => root.addEventListener("fitted", async () => {
        await new Promise(requestAnimationFrame);
        await new Promise(setTimeout);
        const seconds = (performance.now() - start) / 1000;
        await new Promise((done) => setTimeout(done, 100));
        resolve({ seconds, longest_task_ms: longestTask, stage_count: stages.size });
    }, { once: true }));
}"""


def create_table(row_count: int, feature_count: int, kind: str) -> bytes:
    """The faults are a square, a product and a fan, so that their fixes are tried too."""
    rng = np.random.default_rng(0)
    X, noise = rng.normal(size=(row_count, feature_count)), rng.normal(size=row_count)
    score = X @ rng.normal(size=feature_count) / feature_count**0.5
    y = {
        "linear": score + noise,
        "linear with faults": score
        + X[:, 0] ** 2
        + X[:, 1] * X[:, 2]
        + noise * np.exp(X[:, 3] / 2),
        "logistic": rng.random(row_count) < sigmoid(score),
    }[kind]
    header, buffer = ",".join([*(f"x{j}" for j in range(feature_count)), "y"]), io.BytesIO()
    np.savetxt(buffer, np.column_stack([X, y]), "%.4f", ",", header=header, comments="")
    return buffer.getvalue()


def time_fit(page: Page, content: bytes) -> dict[str, float]:
    page.evaluate(START_TIMER)
    with TemporaryDirectory() as directory:
        path = Path(directory, "table.csv")
        path.write_bytes(content)
        page.set_input_files("#data-file", path)
        timing = page.evaluate("window.timing")
    if not page.locator("#data-charts svg").first.is_visible():
        raise RuntimeError(f"No plots were drawn: {page.inner_text('#data-problem')}")
    return timing


def measure_cases(page: Page) -> list[dict[str, object]]:
    time_fit(page, create_table(20, 4, "linear"))  # loads Python and the plotting library
    cases: list[dict[str, object]] = []
    for (row_count, feature_count), round_count in SIZES.items():
        for kind in KINDS:
            content = create_table(row_count, feature_count, kind)
            rounds = [time_fit(page, content) for _ in range(round_count)]
            seconds = [round(timing["seconds"], 3) for timing in rounds]
            case = {"rows": row_count, "features": feature_count, "kind": kind}
            case |= {"median_seconds": statistics.median(seconds), "seconds": seconds}
            case["longest_task_ms"] = max(timing["longest_task_ms"] for timing in rounds)
            case["stages_shown"] = min(timing["stage_count"] for timing in rounds)
            case["findings"] = page.locator(".data-finding").count()
            print(case, flush=True)
            cases.append(case)
    return cases


def main(site_directory: str = str(PROJECT / "site")) -> None:
    with open_site(Path(site_directory)) as page:
        page.goto("your-data/")
        cases = measure_cases(page)
        load = round(os.getloadavg()[0], 2)
        browser = page.context.browser
        assert browser is not None
        results = {"chromium": browser.version, "cores": os.cpu_count(), "load_average": load}
    RESULTS.write_text(json.dumps(results | {"cases": cases}, indent=2) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
