"""Edit and Run, and the coding tasks, with real Python in a real browser."""

import json
import shutil
import socket
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import pytest
from benchmark_run import SCENARIOS, ThrottledServer, measure_visit
from playwright.sync_api import expect

from linref.course.task_editor import format_solution, format_starter
from linref.exercises.tasks import TASKS
from tests.site.editors import (
    TIMEOUT_MS,
    click_button,
    expect_code,
    fill_code,
    focus_editor,
    get_code,
    get_status,
    open_task,
    run_code,
)

CHAPTER = "chapters/linear-regression/"
CODING = "interview/coding/"
KEY = "linref.code.closed-form"
SAVED = json.loads((Path(__file__).parent / "fixtures/saved-code-v1.json").read_text("utf-8"))

START_PYTHON = """() => {
    const worker = new Worker("../../assets/js/python-worker.js", { type: "module" });
    window.sendRequest = (request) => new Promise((resolve, reject) => {
        worker.onerror = reject;
        worker.onmessage = ({ data }) => {
            if (data.failure) reject(new Error(data.detail));
            if (data.outcome) resolve(data.outcome);
        };
        worker.postMessage(request);
    });
}"""
RECORD_OUTPUT = """window.Worker = class extends Worker {
    constructor(...args) {
        super(...args);
        this.addEventListener("message", ({ data }) => { window.lastOutput = data.output; });
    }
}"""
NGINX_CONFIG = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    include /etc/nginx/mime.types;
    default_type application/octet-stream;
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server {{ listen 127.0.0.1:{port}; root "{root}"; }}
}}
"""
READ_BLOCKS = """(html) => {
    const boxes = new DOMParser().parseFromString(html, "text/html").querySelectorAll(".runnable");
    return [...boxes].map((box) => ({
        code: box.querySelector(".highlight code").textContent,
        shown: box.children.length > 1 ? box.querySelector("pre.output")?.textContent : "",
    }));
}"""

pytestmark = pytest.mark.usefixtures("runtime")


@pytest.fixture(scope="module")
def worker_page(browser, site_url):
    """A page whose `sendRequest` talks to the site's worker, so that many runs share one start."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(site_url + CODING)
        page.evaluate(START_PYTHON)
        yield page


def test_runnable_blocks_print_their_published_output(worker_page, site):
    mismatches, block_count = [], 0
    for path in sorted(site.rglob("index.html")):
        blocks = worker_page.evaluate(READ_BLOCKS, path.read_text(encoding="utf-8"))
        for index, block in enumerate(blocks):
            codes = [earlier["code"] for earlier in blocks[: index + 1]]
            outcome = worker_page.evaluate("(blocks) => sendRequest({ blocks })", codes)
            block_count += 1
            # Printed Markdown is shown rendered, so there is no text to compare.
            differs = block["shown"] not in (None, outcome["printed"].rstrip())
            if outcome["problem"] or differs:
                mismatches.append((str(path.relative_to(site)), block, outcome))
    assert block_count
    assert not mismatches, json.dumps(mismatches, indent=1, ensure_ascii=False)


def test_browser_grades_tasks_as_build_does(worker_page):
    assert worker_page.locator("[data-task]").count() == len(TASKS)
    for name, task in TASKS.items():
        right, wrong = (
            worker_page.evaluate("(request) => sendRequest(request)", {"task": name, "code": code})
            for code in (format_solution(task), format_starter(task))
        )
        assert right == {"printed": "", "problem": ""}, name
        assert "Test 1 of" in wrong["problem"]


def test_trimmed_runtime_has_what_a_learner_imports(worker_page):
    modules = """bisect collections copy csv dataclasses datetime decimal doctest fractions heapq
        html itertools json logging pathlib pickle pprint random re statistics string
        textwrap time timeit typing unittest numpy.fft numpy.ma numpy.polynomial numpy.random
        numpy.testing numpy.typing linref.live.worker"""
    code = "".join(f"import {module}\n" for module in modules.split()) + (
        "for name in 'utf-8-sig utf-16 cp1252 latin-1 shift_jis'.split(): 'a'.encode(name)\n"
        "numpy.testing.assert_allclose(1, 1)\n"
        "help(numpy.mean)\n"
        "statistics.mean([])"
    )
    outcome = worker_page.evaluate("(code) => sendRequest({ blocks: [code] })", code)
    assert "arithmetic mean" in outcome["printed"]
    assert "of your code:\n    statistics.mean([])\nstatistics.Stat" in outcome["problem"]


def test_second_visit_requests_only_the_manifest(browser, chromium_path, site):
    server = ThrottledServer(site, SCENARIOS["loopback"])  # sends no cache headers
    with server, TemporaryDirectory() as profile:
        Thread(target=server.serve_forever, daemon=True).start()
        launch = browser.browser_type.launch_persistent_context
        with launch(profile, executable_path=chromium_path, args=["--disable-gpu"]) as context:
            first, second = (measure_visit(context.new_page(), server) for _ in range(2))
        server.shutdown()
    assert first["request_count"] > second["request_count"] == 1
    assert second["bytes"] == (site / "assets/python/manifest.json").stat().st_size


def test_corrupt_first_download_is_replaced(page):
    page.context.route("**/numpy.zip.*", lambda route: route.fulfill(body="Sign in"), times=1)
    run_code(open_task(page), "Not yet", button="Run tests")


def test_example_can_be_edited_run_and_reset(page):
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    page.goto(CHAPTER)
    # By line number, since a live chapter rewrites an edited listing.
    lines = [
        page.locator(".runnable", has_text=text).first.get_attribute("data-line")
        for text in ("price = [2, 3, 5, 4, 6]", "{line.slope")
    ]
    houses, box = (page.locator(f'.runnable[data-line="{line}"]') for line in lines)
    click_button(houses, "Edit")
    editor = focus_editor(houses)
    editor.fill(get_code(houses).replace("4, 6]", "4, 16]"))
    assert not [url for url in requests if "assets/python" in url or "python-worker" in url]

    assert "w = 2.9" in run_code(box, "Done")
    assert [url for url in requests if "assets/python" in url]
    expect(box.locator("pre.output")).to_be_hidden()

    click_button(box, "Edit")
    assert run_code(box, "Done", "extra = 1\nprint('<b>text</b>')") == "<b>text</b>"
    assert "Line 2 of your code:\n    extra\nNameError" in run_code(box, "error", "\nextra")
    assert "cut short" in run_code(box, "Done", "for _ in range(9999): print('again')")
    editor.fill("x = 1")  # an earlier block
    expect(get_status(box)).to_contain_text("The code has changed")

    page.on("dialog", lambda dialog: dialog.accept())
    click_button(houses, "Reset")
    click_button(box, "Reset")
    expect(box.locator("pre.output")).to_be_visible()
    assert "w = 0.9" in run_code(box, "Done")


def test_run_succeeds_after_failed_download_and_stopped_loop(page):
    page.add_init_script(RECORD_OUTPUT)
    page.context.route("**/pyodide.asm.wasm.*", lambda route: route.fulfill(status=503))
    page.goto(CHAPTER)
    box = page.locator(".runnable").first
    run_code(box, "could not be loaded")
    page.context.unroute("**/pyodide.asm.wasm.*")

    click_button(box, "Edit")
    fill_code(box, "while True: print('again')")
    click_button(box, "Run")
    expect(get_status(box)).to_have_text("Running…", timeout=TIMEOUT_MS)
    page.wait_for_function("window.lastOutput?.includes('cut short')", timeout=TIMEOUT_MS)
    click_button(box, "Stop")
    expect(get_status(box)).to_have_text("Stopped.")
    expect(box.locator(".run-printed")).to_contain_text("again again")
    expect(box.locator(".run-printed")).to_contain_text("cut short")
    assert run_code(box, "Done", "print(6 * 7)") == "42"


def test_saved_solution_passes_and_wrong_solution_shows_failing_input(page):
    page.add_init_script(f"Object.assign(localStorage, {json.dumps(SAVED)})")
    box = open_task(page)
    right = json.loads(SAVED[KEY])["code"]
    expect_code(box, right)
    run_code(box, "All tests pass", button="Run tests")
    report = run_code(box, "Not yet", right.replace("[0]", "[0][::-1]"), button="Run tests")
    assert "expected [1.3, 0.9]\ngot      [0.9, 1.3]" in report
    assert "y = np.array([2.0, 3.0, 5.0, 4.0, 6.0])" in report


def test_code_survives_reload_and_reset_needs_confirmation(page):
    code = json.loads(SAVED[KEY])["code"]
    fill_code(open_task(page), code)
    assert page.evaluate(f"localStorage['{KEY}']") == SAVED[KEY]
    click_button(open_task(page), "Reset")  # Playwright answers no
    box = open_task(page)
    expect_code(box, code)
    page.on("dialog", lambda dialog: dialog.accept())
    click_button(box, "Reset")
    expect_code(box, format_starter(TASKS["closed-form"]))
    expect_code(open_task(page), format_starter(TASKS["closed-form"]))


def test_verdict_applies_only_to_tested_code(page):
    code = format_solution(TASKS["closed-form"])
    box = open_task(page)
    editor = focus_editor(box)
    editor.fill(code)
    routes = []
    page.context.route("**/manifest.json", lambda route: routes.append(route), times=1)
    with page.context.expect_event("request", lambda request: "manifest.json" in request.url):
        click_button(box, "Run tests")
    editor.fill("x = 1")
    routes[0].continue_()
    expect(get_status(box)).to_contain_text("The code has changed", timeout=TIMEOUT_MS)
    editor.fill(code)
    expect(get_status(box)).to_have_text("All tests pass.")
    fill_code(open_task(page.context.new_page()), "print('output')")
    expect(get_status(box)).to_contain_text("The code has changed")
    report = run_code(box, "Not yet", button="Run tests")
    assert report.index("Define a function") < report.index("output")


def test_mutation_in_browser_does_not_affect_later_run(worker_page):
    mutation = "import builtins, numpy as np; np.mean = np.random.rand = builtins.len = 0"
    requests = [{"blocks": [mutation]}, {"blocks": ["import numpy; numpy.random.rand(0).sum()"]}]
    requests += [{"task": name, "code": format_solution(task)} for name, task in TASKS.items()]
    for request in requests:
        assert not worker_page.evaluate("(request) => sendRequest(request)", request)["problem"]


@pytest.mark.parametrize(
    ("choice", "expected"), [("Load the newer code", "newer"), ("Save this version", "stale")]
)
def test_stale_editor_saves_only_after_confirmation(page, choice, expected):
    box = open_task(page)
    record = json.dumps({"version": 1, "code": "newer"})
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [KEY, record])  # no event
    fill_code(box, "stale")
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect_code(box, "stale")
    assert page.evaluate(f"localStorage['{KEY}']") == record
    box.get_by_role("button", name=choice).click()
    expect_code(box, expected)
    expect_code(open_task(page), expected)


@pytest.mark.parametrize("corruption", ["html", "truncated"])
def test_corrupt_runtime_file_is_reported(page, site, corruption):
    box = open_task(page)
    for path in sorted((site / "assets/python").iterdir()):
        if path.suffix == ".txt":
            continue
        content = path.read_bytes()
        response = {
            "html": {"body": "<!doctype html><p>Sign in", "content_type": "text/html"},
            "truncated": {"body": content[: len(content) // 2], "content_type": "text/javascript"},
        }[corruption]
        with page.context.route(f"**/{path.name}", lambda route, _, r=response: route.fulfill(**r)):
            run_code(box, "could not be loaded", button="Run tests")


@pytest.fixture
def nginx_url(site, tmp_path, skip_unless_ci):
    """The site, served by nginx with Debian's stock MIME types."""
    executable = shutil.which("/usr/sbin/nginx")
    if executable is None:
        skip_unless_ci("/usr/sbin/nginx not found: install nginx")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    (tmp_path / "nginx.conf").write_text(NGINX_CONFIG.format(port=port, root=site.resolve()))
    with subprocess.Popen(
        [executable, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]
    ) as nginx:
        try:
            while not (tmp_path / "nginx.pid").exists():  # written once the socket is listening
                assert nginx.poll() is None, "nginx exited during startup"
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}/"
        finally:
            nginx.terminate()


def test_run_works_on_stock_nginx(page, nginx_url):
    page.goto(nginx_url + CHAPTER)
    run_code(page.locator(".runnable").first, "Done")


def test_second_tab_shows_edits_from_first(page):
    first, second = open_task(page), open_task(page.context.new_page())
    fill_code(first, "x = 1")
    expect_code(second, "x = 1")


@pytest.mark.parametrize("stored", ['{"version":1,"co', "null", '{"version":2,"code":"x"}'])
def test_unreadable_code_is_reported_and_backed_up(page, stored):
    page.add_init_script(f"localStorage['{KEY}'] = {json.dumps(stored)}")
    box = open_task(page)
    expect(box).to_contain_text("could not be read")
    fill_code(box, "x = 1")
    assert page.evaluate(f"localStorage['{KEY}.unreadable']") == stored


def test_blocked_storage_is_reported(page):
    page.add_init_script("""for (const name of ["getItem", "setItem"]) {
        const real = Storage.prototype[name];
        Storage.prototype[name] = function (key, ...rest) {
            if (key.startsWith("linref.")) throw new DOMException("blocked", "SecurityError");
            return real.call(this, key, ...rest);
        };
    }""")
    box = open_task(page)
    fill_code(box, "x = 1")
    expect(box).to_contain_text("not saving your code")


def test_task_is_readable_without_javascript(new_page):
    page = new_page(java_script_enabled=False)
    expect(open_task(page)).to_contain_text("def closed_form(X, y):")
    expect(page.locator("article button, article textarea")).to_have_count(0)
    expect(page.locator("details", has_text="np.linalg.solve(A.T @ A, A.T @ y)")).to_have_count(1)
