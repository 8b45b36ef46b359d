"""Write a block and its output as plain Markdown."""

from html import escape

from markdown_exec import add_source, code_block

from linref.book.parsing.fence_header import TRANSCRIPT_OUTPUT, Header
from linref.book.parsing.segments import Block
from linref.book.placeholders import protect_html

NOT_SEARCHED = "data-search-exclude"


def render_static_block(block: Block, header: Header) -> str:
    if "exec" in header.options or header.is_executed:
        fence = code_block(header.language or "text", block.code, **header.display_options)
    else:
        fence = code_block(block.header or "text", block.code)
    return wrap_listing(fence, block)


def render_with_source(block: Block, header: Header, result: str) -> str:
    """Arrange the block's source and its `result` as the option `source` asks."""
    left_tab, _, right_tab = header.options.get("tabs", "Source|Result").partition("|")
    location = header.options["source"].removeprefix("material-")
    is_console = header.language == "pycon"
    return add_source(
        source=TRANSCRIPT_OUTPUT.sub("", block.code) if is_console else block.code,
        location=location,
        output=result,
        language=header.language,
        tabs=(left_tab, right_tab),
        result=header.options.get("result", ""),
        **header.display_options,
    )


def render_as_code(text: str, language: str, block: Block) -> str:
    if language != "text":
        return wrap_listing(code_block(language, text), block)
    code = f"<code>{escape(text, quote=False)}</code>"
    return protect_html(f'<pre class="output" data-line="{block.line}" {NOT_SEARCHED}>{code}</pre>')


def render_listing_tag(line: int, css_class: str = "listing") -> str:
    """The opening tag of the listing at `line`."""
    return protect_html(f'<div class="{css_class}" data-line="{line}" {NOT_SEARCHED}>')


def wrap_listing(markdown: str, block: Block) -> str:
    return f"{render_listing_tag(block.line)}\n\n{markdown}\n\n{protect_html('</div>')}"


def wrap_table(markdown: str, block: Block) -> str:
    opening = protect_html(f'<div class="printed-table" data-line="{block.line}">')
    return f"{opening}\n\n{markdown}\n\n{protect_html('</div>')}"


def indent_like(markdown: str, block: Block) -> str:
    """`markdown` as a paragraph of its own, in the list, quote or box that held `block`."""
    return "\n".join(block.prefix + line for line in f"\n{markdown}\n".split("\n"))
