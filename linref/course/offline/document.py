"""Combine built pages into one HTML document, in which links between them are internal."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape, unescape
from urllib.parse import urljoin, urlsplit

PDF_STYLESHEET = "assets/css/pdf.css"
ARTICLE = re.compile(r"<article\b[^>]*>(.*)</article>", re.DOTALL)
STYLESHEET = re.compile(r'<link\b(?=[^>]*rel="stylesheet")[^>]*href="([^"]+)"[^>]*>')
SCREEN_ONLY = re.compile(r'<script\b.*?</script>|<a class="headerlink".*?</a>', re.DOTALL)
HEADING = re.compile(r'<h([12])\b[^>]*\sid="([^"]+)"[^>]*>(.*?)</h\1>', re.DOTALL)
# The title of the navigation's section that holds the page.
PART_TITLE = re.compile(r'--active md-nav__item--nested.*?class="md-ellipsis">(.*?)<', re.DOTALL)
START_TAG = re.compile(r"""<([a-zA-Z][\w-]*)(?:[^>"']|"[^"]*"|'[^']*')*+>""")
START_OR_END_TAG = re.compile(rf"{START_TAG.pattern}|</\w+>")
URL_ATTRIBUTE = re.compile(r'(\s(?:xlink:)?(?:href|src))="([^"]*)"')
ID_PREFIX_POSITION = re.compile(r'\sid="|url\(#')


@dataclass(frozen=True)
class Heading:
    """`level` is 0 for a part, which shares the anchor of its first page, and N for an hN."""

    level: int
    anchor: str
    title: str


@dataclass(frozen=True)
class Document:
    """`resources` are the URIs of the stylesheets and images that `html` loads."""

    html: str
    headings: list[Heading]
    resources: list[str]


def combine_pages(pages: Mapping[str, str], site_url: str) -> Document:
    """`pages` maps each URL, relative to the site's root, to its built HTML."""
    prefixes = {url: f"p{index}-" for index, url in enumerate(pages)}
    stylesheets: dict[str, None] = {}
    articles = []
    headings: list[Heading] = []
    part_title = None
    for url, html in pages.items():
        stylesheets |= dict.fromkeys(urljoin(url, href) for href in STYLESHEET.findall(html))
        (article,) = ARTICLE.findall(html)
        article = SCREEN_ONLY.sub("", STYLESHEET.sub("", article))
        article = _rewrite_tags(article, url, prefixes, site_url)
        articles.append(f'<article class="md-typeset" id="{prefixes[url]}">{article}</article>')
        page_headings = [
            Heading(int(level), anchor, _to_text(title))
            for level, anchor, title in HEADING.findall(article)
        ]
        if (part := PART_TITLE.search(html)) and part[1] != part_title:
            part_title = part[1]
            headings.append(Heading(0, page_headings[0].anchor, _to_text(part_title)))
        headings += page_headings
    body = "\n".join(articles)
    stylesheets[PDF_STYLESHEET] = None
    links = "".join(f'<link rel="stylesheet" href="{uri}">' for uri in stylesheets)
    contents = "".join(map(_render_contents_entry, headings))
    html = (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f"<title>linref: linear and logistic regression</title>{links}</head>"
        '<body dir="ltr" data-md-color-scheme="default" data-md-color-primary="custom"'
        ' data-md-color-accent="custom"><header class="md-typeset"><h1>linref</h1>'
        "<p>Linear and logistic regression, worked by hand, with every number checked against"
        f" code.</p><h2>Contents</h2><nav>{contents}</nav></header>{body}</body></html>"
    )
    images = re.findall(r'<img\b[^>]*\ssrc="([^":]+)"', body)
    return Document(html, headings, [*stylesheets, *images])


def _to_text(html: str) -> str:
    return " ".join(unescape(START_OR_END_TAG.sub("", html)).split())


def _render_contents_entry(heading: Heading) -> str:
    title = escape(heading.title)
    if heading.level == 0:
        return f"<h3>{title}</h3>"
    return f'<a class="level-{heading.level}" href="#{heading.anchor}">{title}</a>'


def _rewrite_tags(html: str, page_url: str, prefixes: Mapping[str, str], site_url: str) -> str:
    """Prefix each id, unfold each answer, and resolve each URL against `page_url`."""

    def rewrite_url(attribute: re.Match[str]) -> str:
        name, url = attribute.groups()
        if urlsplit(url).scheme:
            return attribute[0]
        url = urljoin(f"/{page_url}", url).removeprefix("/")
        target = urlsplit(url)
        if name.endswith("src"):
            return f'{name}="{url}"'
        if target.path in prefixes and not target.query:
            return f'{name}="#{prefixes[target.path]}{target.fragment}"'
        return f'{name}="{urljoin(site_url, url)}"' if site_url else ""

    def rewrite_tag(match: re.Match[str]) -> str:
        tag = ID_PREFIX_POSITION.sub(rf"\g<0>{prefixes[page_url]}", match[0])
        tag = URL_ATTRIBUTE.sub(rewrite_url, tag)
        return f"{tag[:-1]} open>" if match[1] == "details" else tag

    return START_TAG.sub(rewrite_tag, html)
