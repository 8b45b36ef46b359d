"""Search, as a candidate types."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from linref.course.search.sections import extract_sections
from linref.course.search.vocabulary import find_tokens, map_names, parse_glossary

GLOSSARY = Path(__file__).parents[2] / "docs/reference/glossary.md"
FIXTURES = Path(__file__).parent / "fixtures/search"
QUERY_PATHS = [*map(Path, os.environ.get("LINREF_QUERIES", "").split())] or sorted(
    FIXTURES.iterdir()
)
# A floor for each file, against regressions. The goal for any set is 95 in 100.
MIN_FOUND = {"blind": 95, "terms": 98, "shorthand": 47, "topics": 55, "varied": 86, "wordy": 69}
SEARCH = """async ([queries, count]) => {
  const url = new URL("assets/js/search-ranking.js", location);
  const { searchSections, loadSection } = await import(url);
  const describeHit = async (hit) => ({ ...(await loadSection(hit)), missing: hit.missingTerms });
  const found = [];
  for (const query of queries) {
    const { hits } = await searchSections(query);
    found.push(await Promise.all(hits.slice(0, count).map(describeHit)));
  }
  return found;
}"""


def search_queries(page, queries, count=3):
    page.goto("./")
    return page.evaluate(SEARCH, [queries, count])


def search_paths(page, queries):
    return [[hit["path"] for hit in hits] for hits in search_queries(page, queries)]


def read_queries(path):
    """Each line is `query | URL URL`, with URLs relative to the site's root."""
    lines = [line for line in path.read_text().splitlines() if line.strip() and line[0] != "#"]
    return {query: urls.split() for query, urls in (line.rsplit(" | ", 1) for line in lines)}


def find_misses(page, expected):
    """The first three results of each query that has none of its expected URLs among them."""
    found = dict(zip(expected, search_paths(page, list(expected)), strict=True))
    misses = {query: paths for query, paths in found.items() if not {*paths} & {*expected[query]}}
    print(f"\n{len(expected) - len(misses)} of {len(expected)} found")
    print(*(f"{query}: {paths}" for query, paths in misses.items()), sep="\n")
    return misses


def read_sections(site, url):
    return extract_sections((site / url / "index.html").read_text(), url)


def read_terms():
    def to_url(link):
        return link.removeprefix("../").replace(".md", "/")

    return parse_glossary(GLOSSARY.read_text(), to_url)


@pytest.mark.parametrize("path", QUERY_PATHS, ids=lambda path: path.stem)
def test_labelled_queries_have_the_right_section_in_the_first_three(page, site, path):
    expected = read_queries(path)
    for url in {url for urls in expected.values() for url in urls}:
        page_url, _, anchor = url.partition("#")
        html = (site / page_url / "index.html").read_text()
        assert not anchor or f'id="{anchor}"' in html, f"{url} does not exist"
    found_count = len(expected) - len(find_misses(page, expected))
    assert found_count >= (
        MIN_FOUND[path.stem] if path.parent == FIXTURES else 0.95 * len(expected)
    )


def test_every_glossary_name_finds_the_section_that_teaches_it(page):
    expected = {name: [term.url] for term in read_terms() for name in term.names}
    assert len(expected) > 400 and not find_misses(page, expected)


def test_every_question_is_found_by_its_title(page, site):
    urls = [f"interview/{path.parent.name}/" for path in site.glob("interview/*/index.html")]
    expected = {s.title: [s.url] for url in urls for s in read_sections(site, url) if s.taught_in}
    assert len(expected) > 200 and not find_misses(page, expected)


def test_no_name_belongs_to_two_glossary_terms():
    terms = read_terms()
    tokens = map_names(terms)
    assert len({name.lower() for name in tokens}) == len(tokens)
    assert not [n for t in terms for n in t.names if t.token not in find_tokens(n, tokens)]


def test_spellings_abbreviations_and_typos_find_the_same_section(page):
    pairs = [
        ("regularization", "regularisation"),
        ("standardize features", "standardise features"),
        ("modeling counts", "modelling counts"),
        ("uncentered", "uncentred"),
        ("heteroskedasticity", "heteroscedasticity"),
        ("OLS", "ordinary least squares"),
        ("MLE", "maximum likelihood"),
        ("MSE", "mean squared error"),
        ("nested CV", "nested cross-validation"),
        ("adjusted R^2", "adjusted R²"),
        ("choose λ", "choose lambda"),
        ("Cook\N{RIGHT SINGLE QUOTATION MARK}s distance", "cooks distance"),
        ("multicolinearity", "multicollinearity"),
        ("cointergation", "cointegration"),
        ("heterosced", "heteroscedasticity"),
    ]
    results = search_paths(page, [query for pair in pairs for query in pair])
    for pair, first, second in zip(pairs, results[::2], results[1::2], strict=True):
        assert first[0] == second[0], pair


def test_sections_with_every_word_come_before_those_with_some(page):
    (hits,) = search_queries(page, ["lasso laplace"], count=30)
    missing = [hit["missing"] for hit in hits]
    assert missing[0] == [] and ["laplace"] in missing
    assert missing == sorted(missing, key=bool)


def test_the_status_reports_a_missing_word_and_a_corrected_one(page):
    page.goto("./")
    page.get_by_role("button", name="Search").click()
    page.get_by_role("searchbox").fill("vif zzzzqq")
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("status")).to_contain_text("No section has all these words.")
    expect(dialog.get_by_role("link").first).to_contain_text("variance inflation factor")
    expect(dialog.get_by_role("link").first).to_contain_text("Missing: zzzzqq")
    page.get_by_role("searchbox").fill("zzzzqq")
    expect(dialog.get_by_role("status")).to_have_text("No section has any of these words.")
    page.get_by_role("searchbox").fill("cointergation")
    expect(dialog.get_by_role("status")).to_contain_text("Searched for “cointegration”.")


def test_code_is_searched_but_not_shown(page):
    (hits,) = search_queries(page, ["linalg"], count=10)
    assert [hit for hit in hits if "linalg" not in hit["prose"]]
    assert not [hit for hit in hits if "zz0" in hit["prose"]]


def test_the_index_loads_on_first_use_and_the_keyboard_reaches_a_section(page, site_url):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto("chapters/residuals/")
    assert not [url for url in requested if "/search/" in url]
    page.keyboard.press("/")
    page.keyboard.type("cross entropy")
    first = page.locator("#search-results a").first
    expect(first).to_contain_text("log loss")
    expect(page.locator("#search-results")).not_to_contain_text("K-fold")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{site_url}chapters/training-logistic/#log-loss")


@pytest.mark.parametrize("color_scheme", ["light", "dark"])
def test_results_are_accessible_and_mark_whole_words(new_page, assert_accessible, color_scheme):
    page = new_page(color_scheme=color_scheme, viewport={"width": 360, "height": 740})
    page.goto("./")
    page.get_by_role("button", name="Search").click()
    page.get_by_role("searchbox").fill("r squared")
    expect(page.locator("#search-results a").first).to_contain_text("R squared")
    marks = page.locator("#search-results mark").all_inner_texts()
    assert marks and all("squ" in mark.lower() or len(mark) <= 4 for mark in marks)
    assert_accessible(page)
    page.get_by_role("searchbox").fill("<img src=x> zzzzqq")
    expect(page.get_by_role("dialog")).to_contain_text("No section has all these words.")


def test_excerpts_have_prose_and_captions_but_not_code_output_controls_or_listed_questions(site):
    text = " ".join(s.text for s in read_sections(site, "chapters/linear-regression/"))
    assert "average area of the squares" in text
    assert not [part for part in ("import linref", "Your MSE", "Say this.") if part in text]
    assert all("Say this." in s.text for s in read_sections(site, "interview/basics/")[1:])


def test_sections_keep_simple_formulas_and_drop_the_rest():
    html = (
        '<article><h1>Title</h1><h2 id="a">A<a class="headerlink">¶</a></h2><p>If '
        "<math><msup><mi>R</mi><mn>2</mn></msup><mo>=</mo><mn>1</mn></math> then "
        "<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>.</p><pre>code</pre>"
        "<div data-search-exclude>controls</div></article>"
    )
    _, section = extract_sections(html, "page/")
    assert (section.url, section.title, section.text) == ("page/#a", "A", "If R² = 1 then ….")


def test_a_subheading_is_a_section_only_if_the_glossary_links_to_it():
    html = (
        '<article><h1>Title</h1><h2 id="a">A</h2>one <h3 id="b">B</h3>two <h3 id="c">C</h3>three'
        "<table><td>cell</td></table>"
        '<p><strong>Taught in</strong> <a href="../other/#d">D</a>.</p></article>'
    )
    _, parent, child = extract_sections(html, "page/", {"page/#b"})
    assert (child.url, child.text) == ("page/#b", "two")
    assert (parent.text, parent.subheadings) == ("one three", {"page/#c": "C"})
    assert (parent.listings.split(), parent.taught_in) == (["cell"], ["other/#d"])


def test_an_abbreviation_is_recognised_only_in_its_own_case():
    terms = parse_glossary("[Difference-in-differences (DiD)](a)\n:   A method.", str)
    tokens = map_names(terms)
    assert find_tokens("DiD, or difference in differences", tokens) == [terms[0].token] * 2
    assert find_tokens("Did it? It did.", tokens) == []
