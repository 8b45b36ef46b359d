"""Choose the digits for a value that has changed: a mean written 4 must become 5.4, not 5."""

import math
import re
from contextlib import suppress
from functools import lru_cache

from linref.book.number_format import NUMBER, format_default, format_like
from linref.book.number_words import NUMBER_WORD, format_word_like
from linref.book.problems import PageError

EXTRA_DECIMALS = 3
PROSE_DIGITS = 2  # significant digits of a rounded value
OPERAND_DIGITS = 3  # the same where the original was exact, and may be used in worked arithmetic
NOISE = 1e-9  # a smaller difference is rounding error
ROUNDED = "≈"


@lru_cache(2048)
def format_changed_value(shown: str, original: float, value: float) -> str:
    """Format `value` in place of `shown`, which stood for `original`.

    Where the original was exact, decimals are added if that makes the value exact too. Otherwise
    it is rounded, and marked so. Where the original was rounded, the style is kept.

    >>> [format_changed_value("4", 4, value) for value in (5, 5.4, 16 / 3)]
    ['5', '5.4', '≈5.33']
    >>> [format_changed_value("0.69", 0.6909, value) for value in (1.234, 0.00123)]
    ['1.23', '0.0012']
    """
    if NUMBER_WORD.fullmatch(shown):
        if math.isclose(value, original, abs_tol=NOISE) or abs(value - round(value)) < NOISE:
            with suppress(PageError):
                return format_word_like(shown, value)
        return format_default(value)
    template = shown.replace("{,}", ",").replace("\\", "").replace("-", "−", shown.startswith("-"))
    if math.isclose(value, original, rel_tol=NOISE, abs_tol=1e-12) or "e" in template:
        return format_like(template, value)
    was_exact = _is_exact(format_like(template, original), original)
    if abs(original) < 1000:  # the author had no thousands to group
        template = re.sub(r"^([−+]?)\d*(?=\.\d|%|$)", r"\g<1>1,000", template, count=1)
    texts = []
    for _ in range(EXTRA_DECIMALS + 1):
        texts.append(text := format_like(template, value))
        if _is_exact(text, value) or (not was_exact and _count_digits(text) >= PROSE_DIGITS):
            return text
        template = _add_decimal(template)
    digit_count = PROSE_DIGITS if template.endswith("%") else OPERAND_DIGITS
    precise_texts = (text for text in texts if _count_digits(text) >= digit_count)
    return ROUNDED * was_exact + next(precise_texts, text)


def _count_digits(text: str) -> int:
    """The number of significant digits."""
    return len("".join(filter(str.isdigit, text)).lstrip("0"))


def _is_exact(text: str, value: float) -> bool:
    number = float(text.replace(",", "").replace("−", "-").removesuffix("%"))
    return math.isclose(number / (100 if "%" in text else 1), value, rel_tol=1e-11, abs_tol=NOISE)


def _add_decimal(template: str) -> str:
    style = NUMBER.fullmatch(template)
    assert style
    suffix = style["percent"] or ""
    return template.removesuffix(suffix) + ("0" if style["point"] else ".0") + suffix
