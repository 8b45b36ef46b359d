"""Index each section with Pagefind, under the names that the glossary gives it."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urljoin

from linref.book.site import Site
from linref.course.search import vocabulary
from linref.course.search.sections import Section, extract_sections
from linref.course.search.vocabulary import Term
from linref.course.urls import get_page_path, to_page_url

GLOSSARY_URI = "reference/glossary.md"
SEARCHED_REFERENCE_PAGES = (GLOSSARY_URI, "reference/api.md")
# Each definition is indexed with the section that teaches its term.
GLOSSARY_TERMS_URL = re.compile(r"reference/glossary\b.*#terms")
TEACHING_SECTION = re.compile(r"chapters/[^#]+(?:#(?!exercise$|recall$|questions$).*)?")
RUNTIME_FILES = re.compile(r"pagefind\.js|pagefind-entry\.json|.*\.(?:pf_\w+|pagefind)")
PROSE_END = "¶"  # excerpts are taken from the text before this

_served_index: dict[str, bytes] = {}


def publish_search(site: Site) -> None:
    site.finalisers.append(partial(_write_index, site))


def _write_index(site: Site, output_directory: Path) -> None:
    """`mkdocs serve` keeps the index of its first build, so that an edit stays quick."""
    files = _served_index if site.is_served else {}
    if not files:
        files |= _build_index(site, output_directory)
    for name, content in files.items():
        path = output_directory / "search" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def _build_index(site: Site, output_directory: Path) -> dict[str, bytes]:
    terms = _read_glossary(site)
    sections = []
    for uri in site.markdown:
        if not uri.startswith("reference/") or uri in SEARCHED_REFERENCE_PAGES:
            url = to_page_url(uri, site.use_directory_urls)
            html = get_page_path(output_directory, url).read_text()
            sections += extract_sections(html, url, {term.url for term in terms})
    return index_sections([s for s in sections if not GLOSSARY_TERMS_URL.fullmatch(s.url)], terms)


def _read_glossary(site: Site) -> list[Term]:
    def to_url(link: str) -> str:
        uri, hash_sign, anchor = urljoin(GLOSSARY_URI, link).partition("#")
        return to_page_url(uri, site.use_directory_urls) + hash_sign + anchor

    sources = (r.source.decode("utf-8-sig") for r in site.results if r.page.uri == GLOSSARY_URI)
    return vocabulary.parse_glossary(next(sources, ""), to_url)


def index_sections(sections: Sequence[Section], terms: Sequence[Term]) -> dict[str, bytes]:
    """Pagefind's files and vocabulary.json, by path within the search directory."""
    tokens = vocabulary.map_names(terms)
    fields = _collect_fields(sections, terms)
    records = [_render_record(section, fields[section.url], tokens) for section in sections]
    titles, texts = [s.title for s in sections], [s.text for s in sections]
    tables = vocabulary.build_query_tables(titles, texts, terms)
    return _run_pagefind(records) | {"vocabulary.json": json.dumps(tables).encode()}


def _collect_fields(
    sections: Sequence[Section], terms: Iterable[Term]
) -> dict[str, dict[str, str]]:
    """What describes each section besides its own text, by URL and then by field."""
    fields: dict[str, dict[str, str]] = {}
    for section in sections:
        own = defaultdict(str, heading=section.title, chapter=section.page_title)
        own["anchor"] = section.url.partition("#")[2]
        own["subheadings"] = ". ".join(section.subheadings.values())
        fields |= dict.fromkeys([section.url, *section.subheadings], own)
    for term in terms:
        if term.url in fields:
            fields[term.url]["terms"] += f" {term.token}"
            fields[term.url]["names"] += f" {'. '.join(term.names)}."
            fields[term.url]["definitions"] += f" {term.definition}"
    for question in sections:
        for url in filter(fields.__contains__, question.taught_in):
            fields[url]["questions"] += f" {question.title} {fields[question.url]['anchor']}."
    return fields


def _render_record(section: Section, fields: dict[str, str], tokens: dict[str, str]) -> str:
    """Each field is metadata, which search-ranking.js weights, and is repeated in the body.

    Pagefind's exact search reads only the body.
    """
    typed = {
        name: " ".join([*vocabulary.split_words(text), *vocabulary.find_tokens(text, tokens)])
        for name, text in fields.items()
    }
    # A heading with "log loss" also counts, for less, as one with "loss".
    typed["nested"] = " ".join(vocabulary.find_tokens(section.title, tokens, nested=True))
    listing_words = vocabulary.list_words([section.listings])
    text_tokens = vocabulary.find_tokens(f"{section.text} {section.listings}", tokens, nested=True)
    keywords = [*typed.values(), *listing_words, *text_tokens]
    keywords += vocabulary.split_words(" ".join(re.findall(r"[α-ω]", section.text)))
    label = f"Question bank: {section.page_title}" if section.taught_in else section.page_title
    # In hexadecimal, so that Pagefind does not search it.
    link = json.dumps([section.url, section.title, label]).encode().hex()
    tags = [
        f'<meta data-pagefind-meta="{name}[content]" content="{escape(text)}">'
        for name, text in (typed | {"link": f"0x{link}"}).items()
    ]
    is_teaching = TEACHING_SECTION.fullmatch(section.url)
    kind = "chapter" if is_teaching else "question" if section.taught_in else "other"
    body = f"{section.text.replace('–', '-')} {PROSE_END} {' '.join(keywords)}"
    return (
        f'<html><head>{"".join(tags)}<meta data-pagefind-filter="kind:{kind}"></head>'
        f"<body>{escape(body)}</body></html>"
    )


def _run_pagefind(records: Iterable[str]) -> dict[str, bytes]:
    with TemporaryDirectory() as directory:
        for index, record in enumerate(records):
            Path(directory, f"{index:04}.html").write_text(record)
        command = [sys.executable, "-m", "pagefind", "--silent", "--site", directory]
        subprocess.run([*command, "--force-language", "en"], check=True)
        output_directory = Path(directory, "pagefind")
        return {
            path.relative_to(output_directory).as_posix(): path.read_bytes()
            for path in output_directory.rglob("*")
            if RUNTIME_FILES.fullmatch(path.name)
        }
