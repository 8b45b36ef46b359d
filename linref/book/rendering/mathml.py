"""Convert LaTeX to MathML at build time, so that no script is needed to read a formula."""

import re
from collections.abc import Sequence
from html import escape

from math_core import LatexError, LatexToMathML

from linref.book.number_format import NUMBER
from linref.book.parsing.bindings import Binding
from linref.book.problems import PageError

_FIRST_PLACEHOLDER = 917_000_000
_converter = LatexToMathML(fancy_error=False)


def make_placeholder(index: int, shown: str) -> str:
    """LaTeX for a bound number, with digits that `to_mathml` can find again."""
    style = NUMBER.fullmatch(shown)
    if style is None:
        return rf"\text{{{shown}}}"
    latex = style["sign"].replace("−", "-") + str(_FIRST_PLACEHOLDER + index)
    if style["exponent"]:
        latex += rf"\times 10^{{{int(style['exponent'].replace('−', '-'))}}}"
    return "{" + latex + (r"\%" if style["percent"] else "") + "}"


def to_mathml(latex: str, bindings: Sequence[Binding], *, is_display: bool) -> str:
    """`latex` holds one placeholder for each of `bindings`."""
    try:
        mathml = _converter.convert_with_local_state(latex, displaystyle=is_display)
    except LatexError as error:
        raise PageError(f"cannot read the maths: {error} (write \\$ for a dollar sign)") from error
    for index, binding in enumerate(bindings):
        digits = re.sub(r"^[-−+]|[{}]|[e\\%].*", "", binding.shown)
        attributes = binding.expression and f' class="bound" title="{escape(binding.expression)}"'
        key = str(_FIRST_PLACEHOLDER + index)
        mathml = mathml.replace(f"<mn>{key}</mn>", f"<mn{attributes or ''}>{digits}</mn>")
        mathml = mathml.replace(key, digits)
    return _restore_spaces(mathml)


def _restore_spaces(mathml: str) -> str:
    r"""Browsers drop the spaces in \text{a} + \text{b}, and math-core the one in \ln{7}."""
    mathml = re.sub(r"<mtext>([^<]*\w[^<]*)</mtext>", r'<mi mathvariant="normal">\1</mi>', mathml)
    mathml = re.sub(r'rspace="0"(>[A-Za-z]{2,}</mo><mn)', r'rspace="0.17em"\1', mathml)
    return mathml.replace(
        "<mo>&ApplyFunction;</mo><mn", '<mo lspace="0.17em">&ApplyFunction;</mo><mn'
    )
