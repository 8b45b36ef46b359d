"""Time the first press of Run to its result, into docs/reference/measurements/run.json.

    python scripts/measure/benchmark_run.py SITE_DIRECTORY RELEASED_SITE_DIRECTORY [--rounds N]

Each round opens chapter 1 of both sites, in alternating order, in a new Chromium profile. The
server sends no cache headers and limits the bandwidth of all its connections together. It
compresses nothing, except in the gzip scenario, where it compresses every file beforehand.
"""

import argparse
import gzip
import json
import os
import time
from dataclasses import dataclass
from functools import cache, partial
from http.server import ThreadingHTTPServer
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Lock, Thread

from playwright.sync_api import BrowserType, Page, sync_playwright
from site_page import QuietHandler

from linref.course.offline.pdf import find_browser

RESULTS = Path(__file__).parents[2] / "docs/reference/measurements/run.json"
CHAPTER = "chapters/linear-regression/"
CHUNK_SIZE = 1 << 16
TIME_RUN = """(box) => new Promise((resolve, reject) => {
  const button = box.querySelector(".run-bar button"), start = performance.now();
  button.click();
  new MutationObserver(() => {
    if (button.textContent !== "Run") return;
    if (box.querySelector(".run-bar [role=status]").textContent.startsWith("Done")) {
      resolve(performance.now() - start);
    } else reject(new Error(box.textContent));
  }).observe(button, { childList: true });
})"""


@dataclass(frozen=True)
class Scenario:
    bytes_per_second: float
    is_gzipped: bool


SCENARIOS = {
    "loopback": Scenario(float("inf"), False),
    "20_mbit": Scenario(20e6 / 8, False),
    "20_mbit_gzip": Scenario(20e6 / 8, True),
}


@cache
def read_file(path: Path, is_gzipped: bool) -> bytes:
    return gzip.compress(path.read_bytes(), 6) if is_gzipped else path.read_bytes()


class ThrottledServer(ThreadingHTTPServer):
    def __init__(self, site: Path, scenario: Scenario) -> None:
        super().__init__(("127.0.0.1", 0), partial(ThrottledHandler, directory=site))
        self.scenario, self.lock, self.idle_time = scenario, Lock(), 0.0
        self.runtime_sizes: list[int] = []  # of each response under assets/python
        for path in (site / "assets/python").iterdir():
            read_file(path, scenario.is_gzipped)

    def wait_for_bandwidth(self, byte_count: int) -> None:
        with self.lock:
            duration = byte_count / self.scenario.bytes_per_second
            end_time = self.idle_time = max(self.idle_time, time.monotonic()) + duration
        time.sleep(max(0, end_time - time.monotonic()))


class ThrottledHandler(QuietHandler):
    server: ThrottledServer

    def do_GET(self) -> None:
        if "/assets/python/" not in self.path:
            super().do_GET()
            return
        path, is_gzipped = Path(self.translate_path(self.path)), self.server.scenario.is_gzipped
        content = read_file(path, is_gzipped)
        self.server.runtime_sizes.append(len(content))
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(path))
        self.send_header("Content-Length", str(len(content)))
        if is_gzipped:
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        for start in range(0, len(content), CHUNK_SIZE):
            chunk = content[start : start + CHUNK_SIZE]
            self.server.wait_for_bandwidth(len(chunk))
            self.wfile.write(chunk)


def measure_visit(page: Page, server: ThrottledServer) -> dict[str, float]:
    server.runtime_sizes.clear()
    page.goto(f"http://127.0.0.1:{server.server_port}/{CHAPTER}", wait_until="networkidle")
    milliseconds = page.locator(".runnable").first.evaluate(TIME_RUN)
    sizes = server.runtime_sizes
    return {"ms": milliseconds, "bytes": sum(sizes), "request_count": len(sizes)}


def measure_site(chromium: BrowserType, site: Path, scenario: Scenario) -> dict[str, float]:
    """The first visit, and on loopback a second one after restarting the browser."""
    visits = ["first", "second"] if scenario == SCENARIOS["loopback"] else ["first"]
    results: dict[str, float] = {}
    with ThrottledServer(site, scenario) as server, TemporaryDirectory() as profile:
        Thread(target=server.serve_forever, daemon=True).start()
        for visit in visits:
            with chromium.launch_persistent_context(
                profile, executable_path=find_browser(), args=["--disable-gpu"]
            ) as context:
                values = measure_visit(context.pages[0], server)
            results |= {f"{visit}_{name}": value for name, value in values.items()}
        server.shutdown()
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("site", type=Path)
    parser.add_argument("released_site", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    sites = [("released", arguments.released_site.resolve()), ("current", arguments.site.resolve())]
    results: dict[str, object] = {"round_count": arguments.rounds}
    with sync_playwright() as playwright:
        for name, scenario in SCENARIOS.items():
            rounds: dict[str, list[dict[str, float]]] = {label: [] for label, _ in sites}
            for index in range(arguments.rounds):
                for label, site in sites[:: -1 if index % 2 else 1]:
                    rounds[label].append(measure_site(playwright.chromium, site, scenario))
            medians = {
                label: {key: round(median(run[key] for run in runs)) for key in runs[0]}
                for label, runs in rounds.items()
            }
            speed_ratio = medians["released"]["first_ms"] / medians["current"]["first_ms"]
            results[name] = {"speed_ratio": round(speed_ratio, 2), **medians}
            print(name, results[name], flush=True)
    results["load_average"] = round(os.getloadavg()[0], 1)
    RESULTS.write_text(json.dumps(results, indent=2) + "\n")


if __name__ == "__main__":
    main()
