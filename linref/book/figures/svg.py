"""Inline matplotlib figures as SVG that follows the page's theme and font."""

import io
import re
from collections.abc import Sequence
from hashlib import sha256

import matplotlib as mpl
from matplotlib.figure import Figure

from linref.book.colours import to_css_colour
from linref.book.exhibits import FIGURE, Exhibit
from linref.book.figures.snapshot import describe_figure
from linref.book.placeholders import ALT

NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
HASH_ID = re.compile(r'(id="|#)([hmp][0-9a-f]{10})\b')

_save_figure = Figure.savefig  # a page's session wraps the method


def render_panels(panels: Sequence[Figure]) -> Exhibit:
    """Panels side by side, which stack on a narrow screen."""
    drawings = "".join(map(_to_svg, panels))  # this lays them out, so it precedes the snapshot
    html = f'<div class="panels" role="img" aria-label="{ALT}" data-search-exclude>{drawings}</div>'
    return Exhibit(html, "\n".join(map(describe_figure, panels)), kind=FIGURE)


def _to_svg(figure: Figure) -> str:
    """The ids are the same in every build, and differ between figures."""
    buffer = io.StringIO()
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "linref"}):
        _save_figure(figure, buffer, format="svg", metadata=NO_METADATA, transparent=True)
    svg = buffer.getvalue()
    width, height = figure.get_size_inches() * 72
    body = svg[svg.index(">", svg.index("<svg")) + 1 :]
    body = re.sub(r"<defs>\s*<style.*?</defs>", "", body, count=1, flags=re.DOTALL)
    body = re.sub(r"<[^>]+>", lambda tag: _minify_tag(tag[0]), re.sub(r">\s+<", "><", body.strip()))
    suffix = sha256(body.encode()).hexdigest()[:4]
    body = HASH_ID.sub(rf"\1\g<2>{suffix}", body)
    return (
        f'<svg viewBox="0 0 {width:g} {height:g}" style="--width:{width:g}" fill="currentColor" '
        f'stroke-linejoin="round" aria-hidden="true">{body}'
    )


def _minify_tag(tag: str) -> str:
    tag = re.sub(r'<g id="[\w.]+_\d+"', "<g", tag)  # matplotlib's ids; a gid of ours stays
    tag = re.sub(r"font: ([^;\"]*?)([\d.]+px)[^;\"]*", _minify_font, tag)
    tag = re.sub(r"font-family: [^;\"]*;? ?", "", tag)
    tag = re.sub(r"(?<=: )#[0-9a-f]{6}", lambda colour: to_css_colour(colour[0]), tag)
    decimal_count = 4 if "transform=" in tag and "<text" not in tag else 1
    tag = re.sub(
        r"-?\d+\.\d{3,}", lambda number: f"{round(float(number[0]), decimal_count):g}", tag
    )
    return re.sub(r"\s+", " ", tag.replace("xlink:href", "href"))


def _minify_font(match: re.Match[str]) -> str:
    return f"font-size:{match[2]}" + (";font-weight:700" if "700" in match[1] else "")
