"""The course as one PDF."""

from io import BytesIO
from itertools import batched

import pytest
from pypdf import PdfReader

from linref.book.site import Site
from linref.course.offline import pdf
from linref.course.offline.document import PDF_STYLESHEET, combine_pages

NAVIGATION = (
    '<li class="md-nav__item md-nav__item--active md-nav__item--nested">'
    '<span class="md-ellipsis"> The core </span>'
)
PAGES = {
    "chapters/a/": f'{NAVIGATION}<article><h1 id="title">First</h1><a href="../b/#part">Next</a>'
    '<a href="../../interview/drills/">Drills</a><code>f(id="x")</code>'
    "<details><summary>Why?</summary>Folded answer</details></article>",
    "chapters/b/": f'{NAVIGATION}<article><h1 id="title">Second</h1>'
    '<h2 id="part">Q &amp; A</h2></article>',
}


@pytest.fixture(scope="module")
def course(site, chromium_path):
    return PdfReader(site / pdf.PDF_URI)


def flatten_outline(outline, level=0):
    for entry in outline:
        yield from flatten_outline(entry, level + 1) if type(entry) is list else [(level, entry)]


def remove_spaces(text):
    return "".join(text.split())


@pytest.mark.parametrize("site_url", ["", "https://example.org/book/"])
def test_link_to_an_omitted_page_needs_the_site_url(site_url):
    html = combine_pages(PAGES, site_url).html
    attribute = f' href="{site_url}interview/drills/"' if site_url else ""
    assert f"<a{attribute}>Drills</a>" in html
    assert 'f(id="x")' in html


def test_pdf_is_reproducible_with_bookmarks_links_and_answers(chromium_path, tmp_path):
    (tmp_path / PDF_STYLESHEET).parent.mkdir(parents=True)
    (tmp_path / PDF_STYLESHEET).write_text("article { break-before: page }")
    document = combine_pages(PAGES, "")
    content = pdf.print_document(document, chromium_path, tmp_path)
    assert content == pdf.print_document(document, chromium_path, tmp_path)
    reader = PdfReader(BytesIO(content))
    bookmarks = [
        (level, bookmark.title, reader.get_destination_page_number(bookmark))
        for level, bookmark in flatten_outline(reader.outline)
    ]
    assert bookmarks == [(0, "The core", 1), (1, "First", 1), (1, "Second", 2), (2, "Q & A", 2)]
    assert "Folded answer" in reader.pages[1].extract_text()
    (link,) = reader.pages[1].annotations
    assert reader.get_destination_page_number(reader.named_destinations[link["/Dest"]]) == 2


def test_missing_browser_is_one_line_locally_and_an_error_in_ci(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(pdf, "find_browser", lambda: None)
    monkeypatch.delenv("CI", raising=False)
    site = Site(tmp_path, "", True, [], str, is_build=True)
    pdf.publish_pdf(site)
    (line,) = capsys.readouterr().out.splitlines()
    assert "without the PDF" in line and not site.finalisers
    monkeypatch.setenv("CI", "true")
    with pytest.raises(SystemExit, match="no browser"):
        pdf.publish_pdf(site)


@pytest.mark.usefixtures("chromium_path")
def test_site_links_to_the_pdf_and_does_not_precache_it(site):
    assert '<a href="../linref.pdf"' in (site / "offline/index.html").read_text()
    assert "linref.pdf" not in (site / "service-worker.js").read_text()


def test_bookmarks_and_contents_are_grouped_like_the_navigation(course):
    parts = {
        part.title: [entry.title for entry in entries if type(entry) is not list]
        for part, entries in batched(course.outline, 2, strict=True)
    }
    assert parts["Interview prep"] == ["Interview cases", "Regression cheat sheet"]
    assert parts["Question bank"][0] == "Linear regression basics"
    assert parts["Reference"] == ["Glossary"]
    expected = "".join(part + "".join(titles) for part, titles in parts.items())
    assert remove_spaces(expected) in remove_spaces(course.pages[0].extract_text())


def test_contents_give_the_printed_number_of_each_page(course):
    numbers = []

    def collect_number(operator, operands, _, text_matrix):
        if operator == b"Tj" and bytes(operands[0]).isdigit():
            numbers.append((int(bytes(operands[0])), *text_matrix[4:]))

    contents = course.pages[0]
    contents.extract_text(visitor_operand_before=collect_number)
    titles = [bookmark.title for level, bookmark in flatten_outline(course.outline) if level == 1]
    for title, link in zip(titles, contents.annotations, strict=True):
        left, bottom, right, top = link["/Rect"]
        (number,) = [n for n, x, y in numbers if left < x < right and bottom < y < top]
        footer, *lines = course.pages[number - 1].extract_text().splitlines()
        assert footer == str(number)
        assert remove_spaces("".join(lines)).startswith(remove_spaces(title))


def test_no_page_is_blank(course):
    """The operator Tj draws a string, and the page number is one. extract_text is far slower."""
    string_counts = [page.get_contents().get_data().count(b" Tj") for page in course.pages]
    assert [index + 1 for index, count in enumerate(string_counts) if count <= 1] == []


def test_formulas_print_in_the_maths_font(course):
    fonts = course.pages[1]["/Resources"]["/Font"].values()
    assert any(font["/BaseFont"].endswith("STIXTwoMath-Regular") for font in fonts)
