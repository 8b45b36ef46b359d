"""Split a built page into sections of plain text."""

import re
from collections.abc import Container
from dataclasses import dataclass, field
from urllib.parse import urljoin

from bs4 import BeautifulSoup, Tag

ARTICLE = re.compile(r"<article\b.*</article>", re.DOTALL)
NOT_TEXT = re.compile(r"<(svg|script|style)\b.*?</\1>", re.DOTALL)
LISTING = re.compile(r"<(pre|table)\b.*?</\1>", re.DOTALL)
TAG = re.compile("<[^>]+>")
# A link in a table repeats another section's title.
LINK_OR_TAG = re.compile(r"<a\b.*?</a>|<[^>]+>", re.DOTALL)
MATHML = re.compile(r"<math\b[^>]*>(.*?)</math>", re.DOTALL)
FLAT_MATHML = re.compile(r"(?:<(m[ino])\b[^>]*>[^<]*</\1>|</?mrow>)*")
SQUARE = re.compile(r"<msup>(<m[in]\b[^>]*>[^<]*)(</m[in]>)<mn>2</mn></msup>")
SPACED_OPERATOR = re.compile(r"(?<=[\w)²])([=+−×≈≤≥])")
EXCLUDED = (
    "[data-search-exclude]:not(.listing, .runnable), "
    ".headerlink, .live-hint, .try-this, noscript, [hidden]"
)
HEADING_MARK, LISTING_MARK, LINK_MARK = "\x01", "\x02", "\x03"


@dataclass
class Section:
    """URLs are relative to the site's root.

    Attributes:
        text: The prose, from which excerpts are taken.
        listings: The text of code blocks and tables, which is searched but never shown.
        subheadings: The title of each subheading that has no section of its own, by URL.
        taught_in: For a question, the URLs of the sections that teach its answer.
    """

    url: str
    page_title: str
    title: str
    text: str = ""
    listings: str = ""
    subheadings: dict[str, str] = field(default_factory=dict)
    taught_in: list[str] = field(default_factory=list)


def extract_sections(html: str, page_url: str, term_urls: Container[str] = ()) -> list[Section]:
    """One for the page's top, each h2, each API object, and each h3 whose URL is in `term_urls`."""
    article = ARTICLE.search(html)
    text = MATHML.sub(_flatten_formula, NOT_TEXT.sub(" ", article[0] if article else ""))
    text = LISTING.sub(lambda m: LISTING_MARK + LINK_OR_TAG.sub("", m[0]) + LISTING_MARK, text)
    soup = BeautifulSoup(text, "html.parser")
    for element in soup.select(EXCLUDED):
        element.extract()
    sections: list[Section] = []
    for heading, body in _split_at_headings(soup):
        url = page_url if heading.name == "h1" else f"{page_url}#{heading.get('id')}"
        title = _read_text(heading)
        is_api_object = "doc-heading" in heading.get_attribute_list("class")
        section = Section(url, sections[0].title if sections else title, title)
        if heading.name != "h3":
            parent = section
        if heading.name != "h3" or url in term_urls or is_api_object:
            sections.append(section)
        else:
            section = parent
            section.subheadings[url] = title
        _add_body(section, body)
    return sections


def _split_at_headings(soup: BeautifulSoup) -> list[tuple[Tag, str]]:
    """Each heading and the text up to the next. Marks delimit listings and "Taught in" links."""
    for label in soup.select("p > strong:first-child"):
        if label.text == "Taught in" and label.parent:
            links = [f"{LINK_MARK}{a['href']}{LINK_MARK}" for a in label.parent.select("a")]
            label.parent.string = "".join(links)
    headings = [heading.replace_with(HEADING_MARK) for heading in soup.select("h1, h2, h3")]
    return list(zip(headings, soup.text.split(HEADING_MARK)[1:], strict=True))


def _add_body(section: Section, body: str) -> None:
    parts = body.split(LINK_MARK)
    section.taught_in += [urljoin(section.url, link) for link in parts[1::2]]
    parts = "".join(parts[::2]).split(LISTING_MARK)
    section.text = " ".join(" ".join([section.text, *parts[::2]]).split())
    section.listings += " ".join(["", *parts[1::2]])


def _read_text(element: Tag) -> str:
    return " ".join(element.get_text().split())


def _flatten_formula(formula: re.Match[str]) -> str:
    """A fraction or a subscript would read as another formula in plain text, so it is left out."""
    mathml = SQUARE.sub(r"\1²\2", formula[1])
    if not FLAT_MATHML.fullmatch(mathml):
        return "…"
    return SPACED_OPERATOR.sub(r" \1 ", TAG.sub("", mathml))
