"""Time a fresh clone's build and tests, into docs/reference/measurements/clone.json.

    python scripts/measure/benchmark_clone.py RELEASED_COMMIT

That commit and HEAD are each cloned and built with empty package caches. The size is the clone's
disk usage after the build. The tests are timed once their tools are installed. Times are by the
wall clock, so keep the machine quiet.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

PROJECT = Path(__file__).parents[2]
RESULTS = PROJECT / "docs/reference/measurements/clone.json"
CACHE_VARIABLES = ("PIP_CACHE_DIR", "UV_CACHE_DIR", "npm_config_cache")


def measure_commit(commit: str, directory: Path) -> dict[str, float]:
    clone = directory / "clone"
    environment = os.environ | {name: str(directory / name) for name in CACHE_VARIABLES}

    def time_script(name: str) -> float:
        start = time.perf_counter()
        subprocess.run([f"scripts/{name}"], cwd=clone, env=environment, check=True)
        return round(time.perf_counter() - start, 1)

    subprocess.run(["git", "clone", "--quiet", "--no-checkout", PROJECT, clone], check=True)
    subprocess.run(["git", "checkout", "--quiet", "--detach", commit], cwd=clone, check=True)
    build_seconds = time_script("build")
    kibibytes = int(subprocess.check_output(["du", "-sk", clone]).split()[0])
    time_script("setup")
    return {
        "build_seconds": build_seconds,
        "megabytes": round(kibibytes * 1024 / 1e6),
        "test_seconds": time_script("test"),
    }


def main(released_commit: str) -> None:
    results = {}
    for label, commit in {"current": "HEAD", "released": released_commit}.items():
        with TemporaryDirectory() as directory:
            results[label] = measure_commit(commit, Path(directory))
        print(label, results[label], flush=True)
    RESULTS.write_text(json.dumps(results, indent=2) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
