"""Listings, figures, sliders and tooltips on phones and laptops."""

import pytest
from playwright.sync_api import expect

from tests.site.phones import assert_readable_on_phone
from tests.site.test_pages import PHONE, UNFOLD

CHAPTER = "chapters/residuals/"


@pytest.fixture
def phone(new_page):
    page = new_page(viewport=PHONE, has_touch=True, is_mobile=True)
    page.goto(CHAPTER)
    page.evaluate(UNFOLD)
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    return page


def get_loaded_slider(page, label):
    slider = page.get_by_role("slider", name=label)
    slider.evaluate("(slider) => slider.scrollIntoView({block: 'center'})")
    expect(page.locator(".explorable[data-ready]", has=slider)).to_be_visible()
    return slider


def test_listings_wrap_clear_of_the_copy_button(phone):
    listings = phone.locator(".highlight pre:visible").evaluate_all(
        """(blocks) => blocks.map((block) => {
            const code = block.querySelector("code");
            const button = block.querySelector(".md-code__nav").getBoundingClientRect();
            const boxes = [...code.querySelectorAll(".code-line > :not(.w)")]
                .flatMap((token) => [...token.getClientRects()]);
            return {
                scrolls: code.scrollWidth > code.clientWidth,
                isCovered: boxes.some((box) => box.right > button.left && box.top < button.bottom),
                keepsText: code.innerText.trimEnd() === code.textContent.trimEnd(),
                hasTokens: boxes.length > 0,
            };
        })"""
    )
    expected = {"scrolls": False, "isCovered": False, "keepsText": True, "hasTokens": True}
    assert listings
    assert listings == [expected] * len(listings)


def test_chapter_is_readable_with_its_frames_loaded(phone):
    get_loaded_slider(phone, "Noise in the copy").press("End")
    assert_readable_on_phone(phone)


@pytest.mark.parametrize(
    ("css", "message"),
    [
        (".panels > svg { --min-label: 0px !important }", "under 11 px"),
        ("figcaption { font-size: 10px !important }", "under 11 px"),
        (".md-code__nav { left: 0 !important; right: auto !important }", "covers"),
    ],
    ids=["label", "caption", "button"],
)
def test_readability_check_detects_a_fault(phone, css, message):
    phone.add_style_tag(content=css)
    with pytest.raises(AssertionError, match=message):
        assert_readable_on_phone(phone)


@pytest.mark.usefixtures("runtime")
def test_live_figures_are_readable_after_an_edit(phone):
    phone.locator(".live-field").first.press("ArrowUp")
    expect(phone.locator("#live-bar")).to_contain_text("shows your numbers", timeout=120_000)
    expect(phone.locator(".panels[aria-label*='redrawn'] text").first).to_be_visible()
    assert_readable_on_phone(phone)


def test_only_a_box_that_scrolls_has_a_shaded_edge(phone):
    phone.goto("chapters/regression-summary/")
    outputs = phone.locator("pre.output > code")
    expect(outputs.filter(has_text="OLS Regression")).not_to_have_css("background-image", "none")
    states = outputs.evaluate_all(
        """(boxes) => boxes.map((box) => [
            box.scrollWidth > box.clientWidth + 1, getComputedStyle(box).backgroundImage !== "none",
        ])"""
    )
    assert set(map(tuple, states)) == {(True, True), (False, False)}


@pytest.mark.parametrize(
    ("dx", "dy", "should_move"),
    [(0, -15, False), (-10, 0, True), (0, 0, True)],
    ids=["scroll", "drag", "tap"],
)
def test_only_a_tap_or_horizontal_drag_moves_a_slider(phone, dx, dy, should_move):
    slider = get_loaded_slider(phone, "Noise in the copy")
    initial_text, box = slider.get_attribute("aria-valuetext"), slider.bounding_box()
    initial_value = slider.input_value()
    x, y = box["x"] + 0.9 * box["width"], box["y"] + box["height"] / 2
    session = phone.context.new_cdp_session(phone)
    for step in range(6 if dx or dy else 1):
        points = [{"x": x + step * dx, "y": y + step * dy}]
        event_type = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": points})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert (slider.input_value() != initial_value) == should_move
    assert (slider.get_attribute("aria-valuetext") != initial_text) == should_move


def test_collinearity_slider_increases_to_the_right(phone):
    slider = get_loaded_slider(phone, "Noise in the copy")
    for key, expected in [("Home", "₹300"), ("End", "₹10,000")]:
        slider.press(key)
        expect(slider).to_have_attribute("aria-valuetext", expected)


def test_explorable_shows_a_status_until_its_frames_load(page):
    routes = []
    page.route("**/frames/*", lambda route: routes.append(route))
    page.goto(CHAPTER)
    figure = page.locator(".explorable").first
    with page.expect_request("**/frames/*"):
        figure.scroll_into_view_if_needed()
    expect(figure.get_by_role("status")).to_have_text("Loading…")
    for route in routes:
        route.continue_()
    expect(figure.get_by_role("status")).to_be_empty()


def test_bound_numbers_are_marked_and_tooltips_stay_in_the_window(phone):
    expect(phone.locator("p > .bound").first).to_have_css("text-decoration-style", "dotted")
    clipped = phone.locator("p > .bound:visible").evaluate_all(
        """(numbers) => numbers.filter((number, index) => {
            number.scrollIntoView({ block: index % 2 ? "end" : "center" });
            number.click();
            const box = document.getElementById("expression").getBoundingClientRect();
            return !box.width || box.left < 0 || box.right > 360 || box.top < 0 || box.bottom > 740;
        }).map((number) => number.textContent)"""
    )
    assert clipped == []


def test_two_panels_are_side_by_side_on_laptops(page):
    page.goto(CHAPTER)
    for width in (1280, 1366, 1440, 1536):
        page.set_viewport_size({"width": width, "height": 800})
        offsets = page.locator(".panels > svg:nth-of-type(2):visible").evaluate_all(
            """(panels) => panels.map((panel) => panel.getBoundingClientRect().top
                - panel.previousElementSibling.getBoundingClientRect().top)"""
        )
        assert set(offsets) == {0}, width


def test_theme_controls_work_with_purged_styles(phone):
    phone.context.grant_permissions(["clipboard-read", "clipboard-write"])
    background = phone.evaluate("getComputedStyle(document.body).backgroundColor")
    phone.locator(".md-header__option label:visible").click()
    expect(phone.locator("body")).not_to_have_css("background-color", background)
    listing = phone.locator(".highlight").first
    listing.locator(".md-code__button").click()
    expect(phone.locator(".md-dialog")).to_have_css("opacity", "1")
    copied = phone.evaluate("navigator.clipboard.readText()")
    assert copied == listing.locator("code").text_content().rstrip()
    link = phone.locator(".md-sidebar--primary a[href$='/linearity/']")
    expect(link).not_to_be_in_viewport()
    phone.locator(".md-header label[for=__drawer]").click()
    expect(link).to_be_in_viewport()


def test_permalink_never_wraps_alone(page):
    page.goto("chapters/regularisation/")
    orphans = page.locator("article .headerlink").evaluate_all(
        """(links) => links.filter((link) => {
            const range = new Range();
            range.selectNodeContents(link.parentElement);
            range.setEndBefore(link);
            return Array.from({ length: 100 }, (_, step) => 300 + 5 * step).some((width) => {
                link.parentElement.style.width = `${width}px`;
                const { top, height } = [...link.getClientRects()].at(-1);
                return top + height / 2 > range.getBoundingClientRect().bottom;
            });
        }).map((link) => link.hash)"""
    )
    assert orphans == []


def test_summaries_fit_a_laptop_without_wrapping_their_tables(page):
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto("chapters/regression-summary/")
    summaries = page.locator("pre.output > code", has_text="Regression Results")
    overflows = "(outputs) => outputs.map((output) => output.scrollWidth - output.clientWidth)"
    assert summaries.evaluate_all(overflows) == [0, 0]
    summaries.evaluate_all(
        """(outputs) => outputs.forEach((output) => {
            output.textContent = output.textContent.split("Notes:")[0];
            output.style.whiteSpace = "pre";
        })"""
    )
    assert summaries.evaluate_all(overflows) == [0, 0]


def test_coding_tasks_wrap_between_names_on_a_phone(new_page, runtime):
    page = new_page(viewport=PHONE)
    page.goto("interview/coding/")
    page.evaluate(UNFOLD)
    names = page.locator(".code-line > .n")
    expect(names.last).to_be_visible()
    split_names = names.evaluate_all(
        "(names) => names.filter((e) => e.getClientRects().length > 1).map((e) => e.textContent)"
    )
    assert split_names == []
    is_clipped = """(boxes) => boxes.map((box) =>
        box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight + 1)"""
    textareas = page.locator(".task textarea")
    assert set(textareas.evaluate_all(is_clipped)) == {False}
    textareas.first.focus()
    expect(textareas).to_have_count(0)
    assert set(page.locator(".cm-scroller").evaluate_all(is_clipped)) == {False}
