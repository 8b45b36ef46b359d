"""Live chapters in a browser."""

import json
import re
from functools import cache

import pytest
from playwright.sync_api import expect

from tests.live.replays import SOURCES, draw_inputs, replay_inputs
from tests.site.editors import fill_code
from tests.site.tabs import navigate_to, wait_until

pytestmark = pytest.mark.usefixtures("runtime")

TIMEOUT_MS = 120_000
CHAPTER = "chapters/linear-regression/"
IS_LIVE = "document.querySelector('#live-bar')?.textContent.includes('shows your numbers')"
OWN = "[...document.querySelectorAll('article {}')].filter((e) => !e.closest('#questions ~ *'))"
READ_NUMBERS = OWN.format(".bound") + (
    ".map((e) => [e.dataset.expression ?? e.getAttribute('title'), e.textContent])"
)
READ_FORMULAS = OWN.format("math") + ".map((e) => e.textContent)"
READ_OUTPUTS = OWN.format("pre.output") + ".map((e) => [e.dataset.line, e.textContent])"
READ_TABLES = OWN.format(".printed-table") + (
    ".map((e) => [e.dataset.line, [...e.querySelectorAll('tbody tr')]"
    ".map((row) => [...row.cells].map((cell) => cell.textContent))])"
)


def format_query(inputs):
    pairs = (f"{name}={json.dumps(value).strip('[]')}" for name, value in inputs.items())
    return "?" + "&".join(pairs).replace(" ", "")


def keep_digits(text):
    """A formula holds a number's sign and unit in other elements until the number changes."""
    return text.strip("()").partition("e")[0].lstrip("≈−+").rstrip("%") or text


def get_price_field(page, number=5):
    return page.get_by_role("spinbutton", name=f"Price of house {number}")


@cache
def compute_expected_update(chapter):
    """The first seeded inputs that admit a fit, and CPython's replay of them."""
    all_inputs = [draw_inputs(SOURCES[chapter], seed) for seed in range(10, 13)]
    replays = zip(all_inputs, replay_inputs(SOURCES[chapter], all_inputs), strict=True)
    return next(pair for pair in replays if "error" not in pair[1])


@pytest.mark.parametrize("chapter", SOURCES)
def test_every_number_equals_cpythons_and_reset_restores_the_page(tab, site_url, chapter):
    source = SOURCES[chapter]
    inputs, expected = compute_expected_update(chapter)
    navigate_to(tab, f"{site_url}chapters/{chapter}/", "document.querySelector('.live-field')")
    scripts = (READ_NUMBERS, READ_FORMULAS, READ_OUTPUTS, READ_TABLES)
    published = [tab.evaluate_script(script) for script in scripts]
    url = f"{site_url}chapters/{chapter}/{format_query(inputs)}"
    tab.evaluate_script(f"void setTimeout(() => location.assign({json.dumps(url)}))")
    wait_until(tab, IS_LIVE)

    expressions = [
        step["expression"] for step in source.build_program()["steps"] if "shown" in step
    ]
    numbers = tab.evaluate_script(READ_NUMBERS)
    assert [expression for expression, _ in numbers] == expressions
    for (expression, text), expected_text in zip(numbers, expected["numbers"], strict=True):
        assert keep_digits(text) == keep_digits(expected_text), expression
    for line, text in tab.evaluate_script(READ_OUTPUTS):
        assert text == expected["printed"][line]
    for line, rows in tab.evaluate_script(READ_TABLES):
        for row, expected_row in zip(rows, expected["tables"][line], strict=True):
            assert all(cell in (None, text) for text, cell in zip(row, expected_row, strict=True))
    flagged = " ".join(tab.evaluate_script(OWN.format(".is-false") + ".map((e) => e.textContent)"))
    for phrase in (phrase for phrases in expected["failedClaims"] for phrase in phrases):
        assert phrase in " ".join(flagged.replace("’", "'").split())
    redrawn = tab.evaluate_script(OWN.format(".panels[aria-label*=redrawn]") + ".length")
    assert redrawn == sum(map(bool, expected["pictures"].values()))

    tab.evaluate_script("document.querySelector('#live-bar button').click()")
    wait_until(tab, "document.querySelector('#live-bar').hidden && location.search === ''")
    assert [tab.evaluate_script(script) for script in scripts] == published
    assert not tab.evaluate_script("document.querySelectorAll('.is-false').length")


def check_code_edits(page):
    """Running an edited block updates the page, and its Reset restores the published inputs."""
    block, slope = page.locator(".runnable").first, page.locator("[title='line.slope']").first
    block.get_by_role("button", name="Edit").click()
    code = SOURCES["linear-regression"].blocks
    (original,) = [b.code for b in code if "price = [2, 3, 5, 4, 6]" in b.code]
    fill_code(block, original.replace("4, 6]", "4, 13]"))
    block.get_by_role("button", name="Run").click()
    expect(slope).to_have_text("2.3")
    expect(get_price_field(page)).to_have_value("13")
    page.once("dialog", lambda dialog: dialog.accept())
    block.get_by_role("button", name="Reset").click()
    expect(slope).to_have_text("0.9")
    expect(get_price_field(page)).to_have_value("6")


def test_keyboard_edits_history_and_code_edits_keep_the_page_consistent(page, assert_accessible):
    """One scenario, because each page load starts Python again."""
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(CHAPTER)
    get_price_field(page).focus()
    assert not [url for url in requested if "python/" in url or "programs/" in url]
    get_price_field(page).fill("7")
    expect(page.locator("#live-bar")).to_contain_text("still shows the original")
    page.locator("#live-bar").get_by_role("button", name="Reset").click()
    expect(page.locator("#live-bar")).to_be_hidden()
    expect(get_price_field(page)).to_have_value("6")
    get_price_field(page).fill("12")
    page.keyboard.press("ArrowUp")
    expect(page.locator("#live-bar")).to_contain_text("your numbers", timeout=TIMEOUT_MS)
    expect(page.locator("[title='line.y_mean']").first).to_have_text("5.4")
    expect(page.locator("[title='line.slope']").first).to_have_text("2.3")
    assert page.url.endswith("?price=2,3,5,4,13")
    assert page.get_by_role("link", name="Copy link").get_attribute("href") == page.url
    expect(page.locator(".runnable").first).to_contain_text("price = [2, 3, 5, 4, 13]")

    slider = page.locator(".explorable:visible input").first
    readout = page.locator(".explorable:visible dd").first
    before = readout.text_content()
    slider.press("ArrowRight")
    expect(readout).not_to_have_text(before)

    expect(page.locator(".is-changed")).to_have_count(0)
    assert_accessible(page)
    page.emulate_media(media="print")
    expect(page.locator("#live-bar")).to_have_css("position", "static")
    page.emulate_media(media="screen")

    page.evaluate("location.hash = 'bias'")
    get_price_field(page).fill("16")
    expect(page.locator("math").filter(has_text="2.9x−2.7")).to_have_count(1)
    page.go_back()
    expect(page).to_have_url(re.compile(r"\?price=2,3,5,4,16$"))
    check_code_edits(page)


def test_a_tap_steps_a_field_and_bad_inputs_keep_the_last_good_state(new_page):
    page = new_page(has_touch=True, is_mobile=True, viewport={"width": 360, "height": 740})
    page.goto(CHAPTER + "?price=4,4,4,4,4")
    expect(page.locator("#live-bar")).to_contain_text("constant", timeout=TIMEOUT_MS)
    expect(page.locator("#live-bar")).to_contain_text("still shows the original")
    slope = page.locator("[title='line.slope']").first
    get_price_field(page).tap()
    page.get_by_role("button", name="Increase Price of house 5").tap()
    expect(slope).to_have_text("0.2")
    for typed, message in [("4", "constant"), ("1e9", "from"), ("many", "Type a number")]:
        get_price_field(page).fill(typed)
        expect(page.locator("#live-error")).to_contain_text(message)
        expect(slope).to_have_text("0.2")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize(
    "value", ["1,2,3", "1,2,3,4,x", "1,2,3,4,1e999", "__import__('os')", "<b>", "1," * 2000]
)
def test_a_bad_query_is_ignored_with_a_message(page, value):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{CHAPTER}?price={value}")
    expect(page.locator("#live-bar")).to_contain_text("were ignored")
    expect(get_price_field(page)).to_have_value("6")
    page.locator("#live-bar").get_by_role("button", name="Reset").click()
    expect(page.locator("#live-bar")).to_be_hidden()
    assert not [url for url in requested if "python/" in url]


def test_the_outlier_of_a_redrawn_figure_can_be_dragged(page):
    page.goto("chapters/residuals/?outlier_price=400")
    handle = page.locator("[data-stops]")
    handle.hover(timeout=TIMEOUT_MS)
    box = handle.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"], box["y"] + 600)
    page.mouse.up()
    # With a fourth price of 0, the products of the deviations sum to 5 and the squares to 10.
    expect(page.locator(".explorable:visible dd").first).to_have_text("0.50")
