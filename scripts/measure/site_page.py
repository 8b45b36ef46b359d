"""A built site, served on loopback and open in Chromium."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from playwright.sync_api import Page, sync_playwright

from linref.course.offline.pdf import find_browser


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def open_site(site_directory: Path) -> Iterator[Page]:
    """A blank page, whose relative URLs start at the site's root."""
    handler = partial(QuietHandler, directory=site_directory)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as playwright:
        Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=find_browser(), args=["--disable-gpu"])
        yield browser.new_page(base_url=f"http://127.0.0.1:{server.server_port}/")
        server.shutdown()
