"""Time an edit on each live chapter in Chromium, into docs/reference/measurements/live.json.

    python scripts/measure/benchmark_live.py SITE_DIRECTORY

Once Python has loaded, the first and last fields are stepped up in turn, so no state repeats.
Each time runs from the key press to the end of the update.
"""

import json
import sys
from pathlib import Path
from statistics import median

from site_page import open_site

RESULTS = Path(__file__).parents[2] / "docs/reference/measurements/live.json"
EDIT_COUNT = 5  # of each field
TIME_EDITS = """async (editCount) => {
  const timeEdit = (field) => new Promise((resolve) => {
    const start = performance.now();
    const observer = new MutationObserver(() => {
      if (document.querySelector("#live-bar")?.ariaBusy !== "false") return;
      observer.disconnect();
      document.body.offsetHeight;  // forces the layout
      resolve(performance.now() - start);
    });
    observer.observe(document.body, { attributeFilter: ["aria-busy"], subtree: true });
    field.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowUp" }));
  });
  const fields = [...document.querySelectorAll(".live-field")];
  await timeEdit(fields.at(-1));
  const longTasks = [], times = [];
  new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((e) => e.duration)))
    .observe({ type: "longtask" });
  for (let count = 0; count < editCount; count++) {
    for (const field of [fields[0], fields.at(-1)]) times.push(await timeEdit(field));
  }
  return { times, longTasks };
}"""


def main(site: Path) -> None:
    pages = [p for p in sorted(site.glob("chapters/*/index.html")) if 'id="live"' in p.read_text()]
    results = {}
    with open_site(site) as page:
        for chapter in (path.parent.name for path in pages):
            page.goto(f"chapters/{chapter}/")
            run = page.evaluate(TIME_EDITS, EDIT_COUNT)
            results[chapter] = {
                "median_ms": round(median(run["times"])),
                "max_ms": round(max(run["times"])),
                "long_task_count": len(run["longTasks"]),
            }
            print(chapter, results[chapter], flush=True)
    RESULTS.write_text(json.dumps(results, indent=2) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
