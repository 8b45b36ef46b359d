"""The built site, served on loopback under a sub-path, and a real browser to read it with."""

import os
import re
import shutil
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from playwright.sync_api import sync_playwright
from websockets.sync.client import connect

from linref.course.offline.pdf import find_browser
from tests.site.tabs import FIREFOX_PREFERENCES, ChromiumTab, FirefoxTab

PROJECT = Path(__file__).parents[2]
SUB_PATH = "/book"


@pytest.fixture(scope="session")
def skip_unless_ci():
    """Call with the reason that a test cannot run. CI must run everything."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The checked build. Set LINREF_SITE to test one that is already built."""
    if site_directory := os.environ.get("LINREF_SITE"):
        return Path(site_directory)
    output_directory = tmp_path_factory.mktemp("site")
    command = [sys.executable, "-m", "mkdocs", "build", "--site-dir", output_directory]
    build = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True)
    assert build.returncode == 0, "\n" + build.stderr
    return output_directory


@pytest.fixture(scope="session")
def runtime(site, skip_unless_ci):
    if not (site / "assets/python").is_dir():
        skip_unless_ci("The site was built without Python: run scripts/fetch_runtime.py")


class SubPathHandler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        is_in_site = path.startswith(SUB_PATH + "/")
        return super().translate_path(path.removeprefix(SUB_PATH) if is_in_site else "/outside")

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def site_url(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SubPathHandler, directory=site)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}/"
        server.shutdown()


@pytest.fixture(scope="session")
def chromium_path(skip_unless_ci):
    executable = find_browser()
    if executable is None:
        skip_unless_ci("No Chromium or Chrome found: install one, or set CHROME to its path")
    return executable


@pytest.fixture(scope="session")
def browser(chromium_path):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path, args=["--disable-gpu"])


@pytest.fixture
def new_page(browser, site_url):
    """Opens a page in a fresh profile, given Playwright's context options. A script error fails."""
    contexts, errors = [], []

    def open_page(**options):
        contexts.append(browser.new_context(base_url=site_url, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def page(new_page):
    """Visit pages by relative URL: page.goto("chapters/linear-regression/")."""
    return new_page()


@pytest.fixture
def chromium_tab(browser, chromium_path):
    with browser.browser_type.launch(
        executable_path=chromium_path,
        args=["--disable-gpu", "--enable-bfcache"],
        ignore_default_args=["--disable-back-forward-cache"],
    ) as caching_browser:
        yield ChromiumTab(caching_browser.new_page())


@pytest.fixture
def firefox_tab(tmp_path, skip_unless_ci):
    executable = shutil.which("firefox-esr") or shutil.which("firefox")
    if executable is None:
        skip_unless_ci("No Firefox found: install firefox-esr")
    (tmp_path / "user.js").write_text(FIREFOX_PREFERENCES)
    command = [executable, "--headless", "--profile", tmp_path, "--remote-debugging-port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            matches = (re.search(r"BiDi listening on (ws://\S+)", line) for line in process.stderr)
            with connect(next(filter(None, matches))[1] + "/session", proxy=None) as connection:
                yield FirefoxTab(connection)
        finally:
            process.terminate()


@pytest.fixture(params=["chromium_tab", "firefox_tab"])
def tab(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def axe(skip_unless_ci):
    script = PROJECT / "node_modules/axe-core/axe.min.js"
    if not script.exists():
        skip_unless_ci("axe-core is not installed: run npm ci")
    return script.read_text()


@pytest.fixture(scope="session")
def assert_accessible(axe):
    """Call with a page, to check its current state with axe and for horizontal overflow."""

    def check_page(page):
        page.evaluate(axe)
        page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
        violations = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        assert [(v["id"], v["nodes"][0]["html"][:200]) for v in violations] == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    return check_page
