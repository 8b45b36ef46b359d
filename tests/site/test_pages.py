"""Every page, as a reader gets it."""

import gzip
import re
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import pytest
from bs4 import BeautifulSoup

from tests.site.phones import assert_readable_on_phone

PROJECT = Path(__file__).parents[2]
DOCS = PROJECT / "docs"
PHONE = {"width": 360, "height": 740}
UNFOLD = "document.querySelectorAll('article details').forEach((box) => (box.open = true))"


def get_url(source):
    path = source.relative_to(DOCS).with_suffix("")
    return f"{path.parent.as_posix()}/" if path.name == "index" else f"{path.as_posix()}/"


PAGES = sorted(map(get_url, [*DOCS.rglob("*.md"), *DOCS.glob("labs/*.py")]))
CHAPTERS = [page for page in PAGES if page.startswith("chapters/")]


@pytest.mark.parametrize("path", PAGES)
@pytest.mark.parametrize(
    "options",
    [{"color_scheme": "light"}, {"color_scheme": "dark", "viewport": PHONE}],
    ids=["light-wide", "dark-phone"],
)
def test_a_page_is_accessible_and_self_contained(
    new_page, site_url, assert_accessible, path, options
):
    page, errors = new_page(**options), []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("request", lambda r: r.url.startswith((site_url, "data:")) or errors.append(r.url))
    page.goto(path)
    page.evaluate(UNFOLD)
    assert_accessible(page)
    if "viewport" in options:
        assert_readable_on_phone(page)
    assert errors == []


class LinkParser(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.ids, self.targets = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.ids.add(attributes.get("id"))
        self.targets += [attributes[name] for name in ("href", "src") if attributes.get(name)]


def test_no_link_or_anchor_is_broken(site):
    paths = ["/" + page.removeprefix("./") for page in PAGES]
    pages = {path: LinkParser((site / path[1:] / "index.html").read_text()) for path in paths}
    broken = []
    for path, links in pages.items():
        for target in links.targets:
            _, host, file, _, anchor = urlsplit(urljoin(path, target))
            if not host and (
                not (site / file[1:]).exists()
                or (anchor and unquote(anchor) not in pages[file].ids)
            ):
                broken.append((path, target))
    assert broken == []


def test_operator_names_are_spaced_from_their_operands(site):
    """math-core omits the space before a braced operand, such as a bound number."""
    unspaced = re.compile(
        r'(?:rspace="0">[A-Za-z]{2,}|<mo>&ApplyFunction;)</mo>'
        r"(?!<mspace|(?:<mrow>)*<mo[^>]*>[(\[{]|</)"
    )
    paths = [*site.rglob("index.html"), *site.glob("assets/**/*.json")]
    texts = {path: path.read_text().replace('\\"', '"') for path in paths}
    assert any("&ApplyFunction;" in text for text in texts.values())
    assert [path for path, text in texts.items() if unspaced.search(text)] == []


def test_no_markup_is_left_unrendered(site):
    for path in PAGES:
        article = BeautifulSoup((site / path / "index.html").read_text(), "html.parser").article
        for code in article.select("pre, code, script"):
            code.extract()
        text = article.get_text()
        markers = ["{{", "$", "///", "[[", "**", "\ue000", "\ue002", "\ue003", "\x02"]
        assert [marker for marker in markers if marker in text] == [], path


@pytest.mark.parametrize("path", CHAPTERS)
def test_chapter_size_is_within_budget(page, site, site_url, path, record_property):
    requested = set()
    page.context.on("request", lambda request: requested.add(request.url.removeprefix(site_url)))
    page.goto(path)
    page.wait_for_load_state("networkidle")
    files = [site / name / "index.html" if name == path else site / name for name in requested]
    sizes = {file: len(gzip.compress(file.read_bytes())) for file in files if file.is_file()}
    record_property("everything", sum(sizes.values()))
    assert any(file.suffix == ".woff2" for file in sizes)
    assert sum(sizes.values()) <= 126_000
