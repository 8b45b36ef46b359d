"""The page "Fit your own data", in a browser."""

import json

import pytest
from playwright.sync_api import expect

TIMEOUT = 120_000
SECRET = "<img src=zqx onerror=zqx()>"
TABLE = f"{SECRET}\tprice\n" + "".join(f"{x}\t{731.5 + x**2 + x % 3}\n" for x in range(40))
HOUSES = "area,price\n1,2\n2,3\n3,5\n4,4\n5,6\n"
DROP_FILE = """(text) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], "houses.csv"));
  return Object.fromEntries(["dragover", "drop"].map((type) => {
    const event = new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true });
    document.querySelector("#data-text").dispatchEvent(event);
    return [type, event.defaultPrevented];
  }));
}"""
LIST_OBSCURED_LABELS = """(charts) => charts.flatMap((chart) => {
  const texts = [...chart.querySelectorAll("text")];
  const frame = chart.getBoundingClientRect();
  return texts.filter((label) => {
    const a = label.getBoundingClientRect();
    const overlaps = (b) =>
      a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return label.textContent.startsWith("row ") && (a.right > frame.right
      || texts.some((other) => other !== label && overlaps(other.getBoundingClientRect())));
  }).map((label) => `${chart.ariaLabel}: ${label.textContent}`);
})"""


@pytest.fixture
def open_tool(new_page, site, runtime, skip_unless_ci):
    if not (site / "assets/vendor/plot.js").exists():
        skip_unless_ci("The site was built without its plotting library: run npm ci")

    def open_page(**options):
        page = new_page(**options)
        page.set_default_timeout(TIMEOUT)
        page.goto("your-data/")
        return page

    return open_page


def fit_after(page, action):
    page.evaluate(
        """(timeout) => { window.fitted = new Promise((resolve, reject) => {
            document.querySelector("#your-data").addEventListener("fitted", resolve);
            setTimeout(() => reject(new Error("No fit within the timeout")), timeout);
        }) }""",
        TIMEOUT,
    )
    action()
    page.evaluate("window.fitted.then(() => {})")


def click_button(page, name):
    fit_after(page, page.get_by_role("button", name=name, exact=True).click)


def open_file(page, content):
    file = {"name": "zqx.csv", "mimeType": "text/csv", "buffer": content}
    fit_after(page, lambda: page.set_input_files("#data-file", file))


def test_table_is_fitted_fixed_and_predicted_without_leaving_the_browser(open_tool, site, site_url):
    page, requests = open_tool(), []
    assert not page.workers or "python" not in page.workers[0].url
    page.context.on("request", lambda request: requests.append(request))
    page.on("websocket", lambda socket: requests.append(socket))
    page.fill("#data-text", TABLE)
    click_button(page, "Fit")
    expect(page.locator(".data-finding h4")).to_have_text(
        f"Curvature: price is not linear in {SECRET}"
    )
    expect(page.locator("#data-charts svg")).to_have_count(4)

    click_button(page, f"Add {SECRET}²")
    expect(page.locator("#data-heading")).to_be_focused()
    expect(page.locator(".data-finding")).to_have_count(0)
    page.fill("#data-inputs input", "10")
    page.keyboard.press("Enter")
    expect(page.locator("#data-prediction")).to_contain_text("price is 832.5", timeout=TIMEOUT)
    with page.expect_download() as download:
        page.click("#data-export")
    assert json.loads(download.value.path().read_text())[SECRET] == list(range(40))
    click_button(page, f"Undo: Add {SECRET}²")
    expect(page.locator(".data-finding")).to_have_count(1)

    assert page.locator("#your-data img").count() == 0
    assert any("numpy.zip" in request.url for request in requests)
    requests = [request for request in requests if not request.url.startswith("blob:")]  # in memory
    for request in requests:  # each is a plain GET of a published file, so it carries nothing
        assert (request.method, request.post_data) == ("GET", None)
        assert (site / request.url.removeprefix(site_url)).is_file()
        assert "zqx" not in str(request.headers)
    assert "zqx" not in page.evaluate("JSON.stringify([localStorage, sessionStorage, location])")


def test_labels_of_flagged_rows_are_clear_of_other_text_and_the_edges(open_tool):
    page = open_tool()
    for sample in ("Food budgets", "Anscombe III", "Anscombe IV"):
        click_button(page, sample)
        expect(page.locator("#data-charts text", has_text="row ").first).to_be_visible()
        assert page.locator("#data-charts svg").evaluate_all(LIST_OBSCURED_LABELS) == [], sample


def test_files_and_their_problems(open_tool, tmp_path):
    page = open_tool()
    open_file(page, "größe;preis\n1;2,0 €\n2;3,0 €\n3;5,0 €\n4;4,0 €\n5;6,0 €".encode("cp1252"))
    expect(page.locator("#data-equation")).to_have_text("predicted preis = 1.3 + 0.9 × größe")
    expect(page.locator("#data-working")).to_contain_text("w = 9 / 10 = 0.9")

    open_file(page, b"PK\x03\x04")
    expect(page.locator("#data-problem")).to_contain_text("workbook")
    expect(page.locator("#data-report")).to_be_hidden()

    open_file(page, b"x\ty\n1\t2,000\n2\t3,000\n3\t5,000\n4\t4,000\n5\t6,000")
    expect(page.locator("#data-choices")).to_contain_text("'2,000' in row 2")
    click_button(page, "Decimal point: 1,234.5")
    expect(page.locator("#data-equation")).to_have_text("predicted y = 1,300 + 900 × x")

    open_file(page, b"x,y\n1,0\n2,0\n3,1\n4,1")
    expect(page.locator("#data-findings")).to_contain_text("Separation")
    expect(page.locator("#data-equation")).to_be_hidden()

    (path := tmp_path / "large.csv").write_bytes(bytes(50_000_001))
    fit_after(page, lambda: page.set_input_files("#data-file", path))
    expect(page.locator("#data-problem")).to_have_text("Too large. A file can be up to 50 MB.")


def test_pasted_cells_are_fitted_without_a_click(open_tool):
    page = open_tool(permissions=["clipboard-read", "clipboard-write"])
    page.evaluate("(text) => navigator.clipboard.writeText(text)", HOUSES.replace(",", "\t"))
    fit_after(page, lambda: page.press("#data-text", "ControlOrMeta+V"))
    expect(page.locator("#data-equation")).to_have_text("predicted price = 1.3 + 0.9 × area")


def test_dropped_file_is_fitted_and_the_browser_does_not_open_it(open_tool):
    page = open_tool()
    cancelled_by_type = {}
    fit_after(page, lambda: cancelled_by_type.update(page.evaluate(DROP_FILE, HOUSES)))
    assert cancelled_by_type == {"dragover": True, "drop": True}
    expect(page.locator("#data-stage")).to_contain_text("houses.csv")
    expect(page.locator("#data-equation")).to_have_text("predicted price = 1.3 + 0.9 × area")


def test_choices_on_a_phone_are_accessible(open_tool, assert_accessible):
    page = open_tool(viewport={"width": 360, "height": 740}, color_scheme="dark")
    click_button(page, "Penguin mass")
    fit_after(page, page.get_by_role("checkbox", name="bill_depth_mm").uncheck)
    expect(page.get_by_role("checkbox", name="bill_depth_mm")).to_be_focused()
    expect(page.locator("#data-equation")).not_to_contain_text("bill_depth_mm")
    for target, chart in ("flipper_length_mm", "Q–Q plot"), ("sex", "ROC curve"):
        fit_after(page, lambda target=target: page.select_option("#data-target", target))
        expect(page.locator("#data-charts")).to_contain_text(chart)
        assert_accessible(page)


def test_stop_and_a_missing_plotting_library_are_reported(open_tool):
    page = open_tool()
    page.route("**/vendor/plot.js", lambda route: route.fulfill(status=404))
    page.get_by_role("button", name="Houses").click()
    click_button(page, "Stop")
    expect(page.locator("#data-problem")).to_have_text("Stopped.")
    click_button(page, "Fit")
    expect(page.locator("#data-equation")).to_contain_text("0.9 × area")
    expect(page.locator("#data-charts")).to_contain_text("npm ci")
