"""The replay and the build's checks, on a small page."""

import re

import pytest

from linref.course.live import LiveSource
from linref.live.inputs import replace_inputs
from linref.live.precision import format_changed_value
from tests.live.replays import replay_inputs, send_requests

PAGE = """\
---
inputs:
  price: {label: Price, min: 0, max: 99, step: 1}
---
```python exec="on" source="above" result="text"
import linref
price = [2, 3, 5]  # ₹
line = linref.fit_line([1, 2, 3], price)
print(line.slope)
```
Prices {{ 2 = price[0] }}, {{ 3 = price[1] }} and {{ 5 = price[2] }} have R² {{ 0.96 = line.r2 }}.
The line rises.
```python exec="on"
import numpy as np
from linref.book import show, table
from linref.plots.fits import fitted_line
from sklearn.linear_model import LinearRegression
assert LinearRegression().fit_intercept
assert line.slope > 0, "line rises"
rng = np.random.default_rng(0)
noise = rng.normal(size=10**6).mean()
later = rng.integers(1000)
print(table({"y": price, "fit": line.predictions}, like={"fit": "0.0"}))
show(fitted_line(line.x, line.y, line.predict))
```
A later draw is {{ 1 = later }}.
"""


def parse_page(old="", new=""):
    return LiveSource(PAGE.replace(old, new).encode())


def test_numbers_output_tables_figures_and_claims_follow_an_input():
    original, update = replay_inputs(parse_page(), [{}, {"price": [5, 3, 2.5]}])
    assert update["numbers"] == ["5", "3", "2.5", "0.89", original["numbers"][-1]]
    assert (update["printed"]["5"], update["failedClaims"]) == ("-1.25", [["line rises"]])
    assert update["tables"]["13"] == [["5", "4.8"], [None, "3.5"], ["2.5", "2.3"]]
    assert "price = [5, 3, 2.5]  # ₹" in update["code"]["5"]
    assert original["pictures"] == {"13-0": None}
    points = re.findall(r"translate\((\S+) (\S+)\)", update["pictures"]["13-0"]["svg"])
    first, second, third = (float(y) for _, y in points)
    assert (second - first) / (third - second) == pytest.approx((5 - 3) / (3 - 2.5), rel=0.01)


def test_inputs_with_no_fit_give_linrefs_message():
    (update,) = replay_inputs(parse_page(), [{"price": [4, 4, 4]}])
    assert update["error"].startswith("R² is undefined")


def test_a_figure_that_cannot_be_redrawn_says_so():
    code = "from linref.book import show\nfrom linref.plots.style import canvas\nprice = 1\n"
    steps = [{"line": 1, "code": code + "f, axes = canvas()\naxes.pie([price])\nshow(f)"}]
    program = {"steps": steps, "inputNames": ["price"]}
    (update,) = send_requests([{"program": program, "inputs": {"price": 2}, "edits": {}}])
    assert update["pictures"]["1-0"]["unsupportedCalls"]


def test_edited_code_is_replayed_and_leaves_nothing_behind():
    source = parse_page()
    code = source.blocks[0].code
    edits = [
        {5: code.replace("[2, 3, 5]", "[2, 3, 9]")},
        {5: code.replace("[1, 2, 3]", "[2, 4, 6]") + "\nlinref.fit_line = None"},
        {},
    ]
    requests = [{"inputs": {}, "edits": edit} for edit in edits]
    requests[0]["program"] = source.build_program()
    as_input, as_edit, restored = send_requests(requests)
    assert (as_input["inputs"], as_input["edits"]) == ({"price": [2, 3, 9]}, {})
    assert (as_edit["printed"]["5"], [*as_edit["edits"]]) == ("0.75", ["5"])
    assert restored["printed"]["5"] == "1.5"


@pytest.mark.parametrize("value", ["__import__('os')", float("nan"), None, [1, "2"], True])
def test_only_finite_numbers_are_written_into_code(value):
    with pytest.raises(ValueError, match="finite number"):
        replace_inputs("price = 3", {"price": value})


@pytest.mark.parametrize(
    ("shown", "original", "value", "expected"),
    [
        ("4", 4, 5.4, "5.4"),
        ("4", 4, -2 / 3, "≈−0.667"),
        ("26{,}000", 26000, 1234.5, "1,234.5"),
        ("30%", 0.3, 0.125, "12.5%"),
        ("81%", 0.81, 2 / 61, "≈3.3%"),
        ("81%", 0.81, 2 / 3, "≈67%"),
        ("4", 4, 16 / 3, "≈5.33"),
        ("4", 4, 1000 / 3, "≈333"),
        ("4", 4, 5.125, "5.125"),
        ("0.69", 0.6909, 1e-17, "0.00"),
        ("1.90", 1.9, 3, "3.00"),
        ("0.38", 0.38, 65.212706, "≈65.21"),
        ("400", 400, 1800, "1,800"),
        ("+0.9", 0.9, -2, "−2.0"),
        ("five", 5, 6, "six"),
        ("five", 5, 5.4, "5.4"),
        ("a quarter", 0.25, 0.4, "0.4"),
    ],
)
def test_digits_are_added_only_where_the_original_was_exact(shown, original, value, expected):
    assert format_changed_value(shown, original, value) == expected


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (', "line rises"', "", "depends on an input"),
        ('"line rises"', '"line falls"', "the page has once"),
        ("{{ 5 = price[2] }}", "${{ 5 = price[2] }}$", "bind price[2] outside a formula"),
        ("price = [2, 3, 5]", "price = list((2, 3, 5))", "once, at top level"),
        (", step: 1", "", "needs exactly"),
        ("label: Price", "label: [First, Second]", "one for each of its numbers"),
    ],
)
def test_a_page_that_cannot_be_live_is_reported(old, new, message):
    assert not list(parse_page().find_problems())
    (problem,) = parse_page(old, new).find_problems()
    assert message in problem.message
