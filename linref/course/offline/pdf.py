"""Print the course as one PDF, with the installed Chromium or Chrome."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from functools import partial
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

lazy from pypdf import PageObject, PdfReader, PdfWriter
lazy from pypdf.generic import ContentStream, DictionaryObject, Fit, IndirectObject, NameObject

from linref.book.site import Site
from linref.course.offline.document import Document, Heading, combine_pages
from linref.course.offline.page import reveal_section
from linref.course.urls import get_page_path, to_page_url

PDF_URI = "linref.pdf"
# The omitted interview pages are interactive, or describe the ones that are.
PRINTED_URI = re.compile(
    r"(?:chapters|labs)/.*|reference/glossary\.md"
    r"|interview/(?!(?:index|study-plans|practice|mock|drills|coding)\.md).*"
)
BROWSERS = [
    "chromium-headless-shell",  # has no window to draw, so it opens a page in a third of the time
    "chromium",
    "chromium-browser",
    "google-chrome",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
]
BROWSER_OPTIONS = [
    "--headless",
    "--no-sandbox",  # unavailable in containers; the document is this build's own, with no scripts
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-pdf-header-footer",
    "--disable-pdf-tagging",
]
PRINT_TIMEOUT_SECONDS = 900
# The contents' page numbers, in points. Every PDF reader has Helvetica.
NUMBER_FONT = b"<< /Font << /Number << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
NUMBER_FONT_SIZE = 10
DIGIT_WIDTH = 0.556 * NUMBER_FONT_SIZE
BASELINE_OFFSET = 6.75  # from the bottom of an entry, as pdf.css lays it out


def find_browser() -> str | None:
    return next(filter(None, map(shutil.which, [os.environ.get("CHROME", ""), *BROWSERS])), None)


def publish_pdf(site: Site) -> None:
    if not site.is_build or site.is_served:
        return
    advice = "Install Chromium or Chrome, or set CHROME to its path."
    if browser := find_browser():
        site.finalisers.append(partial(_write_pdf, site, browser))
    elif os.environ.get("CI"):
        raise SystemExit(f"CI is set, and no browser was found to print {PDF_URI}. {advice}")
    else:
        print(f"Building without the PDF. {advice}")


def _write_pdf(site: Site, browser: str, output_directory: Path) -> None:
    uris = filter(PRINTED_URI.fullmatch, site.markdown)
    urls = [to_page_url(uri, site.use_directory_urls) for uri in uris]
    pages = {url: get_page_path(output_directory, url).read_text() for url in urls}
    document = combine_pages(pages, site.url)
    cached_path = site.root / ".cache/pdf" / f"{_hash_input(document, browser, output_directory)}"
    if not cached_path.exists():
        content = print_document(document, browser, output_directory)
        shutil.rmtree(cached_path.parent, ignore_errors=True)
        cached_path.parent.mkdir(parents=True, exist_ok=True)
        partial_path = cached_path.with_suffix(".partial")
        partial_path.write_bytes(content)
        partial_path.replace(cached_path)
    shutil.copyfile(cached_path, output_directory / PDF_URI)
    reveal_section(site, output_directory, "pdf", cached_path.stat().st_size)


def _hash_input(document: Document, browser: str, output_directory: Path) -> str:
    digest = sha256(f"{document.html}{Path(browser).stat().st_mtime_ns}".encode())
    resources = [output_directory / uri for uri in document.resources]
    for path in [Path(__file__), *resources, *sorted(output_directory.glob("assets/fonts/*"))]:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def print_document(document: Document, browser: str, output_directory: Path) -> bytes:
    """The PDF, with bookmarks and without dates. Resources load from `output_directory`."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        html_path, pdf_path = Path(directory, "course.html"), Path(directory, PDF_URI)
        html = document.html
        for uri in document.resources:
            html = html.replace(f'="{uri}"', f'="{(output_directory / uri).resolve().as_uri()}"')
        html_path.write_text(html)
        paths = [f"--user-data-dir={directory}/profile", f"--print-to-pdf={pdf_path}"]
        process = subprocess.run(
            [browser, *BROWSER_OPTIONS, *paths, html_path.as_uri()],
            capture_output=True,
            text=True,
            timeout=PRINT_TIMEOUT_SECONDS,
        )
        if process.returncode or not pdf_path.exists():
            raise RuntimeError(f"{browser} did not print {PDF_URI}:\n{process.stderr}")
        return _add_navigation(PdfReader(pdf_path), document.headings)


def _add_navigation(reader: PdfReader, headings: Sequence[Heading]) -> bytes:
    """Chromium names a destination for each link target, and the contents link to every heading."""
    destinations = reader.named_destinations
    page_indices = {
        name: page_index
        for name, destination in destinations.items()
        if (page_index := reader.get_destination_page_number(destination)) is not None
    }
    writer = PdfWriter(clone_from=reader)
    writer.metadata = None  # Chromium's has the time of printing
    writer.metadata = {"/Title": reader.metadata.title if reader.metadata else ""}
    for page in writer.pages[: page_indices[f"/{headings[0].anchor}"]]:
        _draw_page_numbers(page, page_indices)
    bookmarks_by_level: dict[int, IndirectObject] = {}
    for heading in headings:
        bookmarks_by_level[heading.level] = writer.add_outline_item(
            title=heading.title,
            page_number=page_indices[f"/{heading.anchor}"],
            parent=bookmarks_by_level.get(heading.level - 1),
            fit=Fit.xyz(top=destinations[f"/{heading.anchor}"].top),
            is_open=heading.level == 0,
        )
    writer.page_mode = "/UseOutlines"
    output = BytesIO()
    writer.write(output)
    return output.getvalue()


def _draw_page_numbers(page: PageObject, page_indices: Mapping[str, int]) -> None:
    """Right-align the target's page number in each link. Chromium has no CSS target-counter()."""
    operators = []
    for link in page.annotations or []:
        _, bottom, right, _ = link["/Rect"]
        number = str(page_indices[link["/Dest"]] + 1)
        x, y = right - DIGIT_WIDTH * len(number), bottom + BASELINE_OFFSET
        operators.append(f"BT /Number {NUMBER_FONT_SIZE} Tf {x:.2f} {y:.2f} Td ({number}) Tj ET")
    content = ContentStream(None, None)
    content.set_data("\n".join(operators).encode())
    overlay = PageObject.create_blank_page(None, page.mediabox.width, page.mediabox.height)
    overlay[NameObject("/Contents")] = content
    overlay[NameObject("/Resources")] = DictionaryObject.read_from_stream(
        BytesIO(NUMBER_FONT), None
    )
    page.merge_page(overlay)
    page.compress_content_streams()
