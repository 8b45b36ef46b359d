"""The callables that mkdocs.yml gives to the plugin, to make a checked site into this course."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from linref.book.parsing.segments import decode_source
from linref.book.rendering.blocks import render_listing_tag
from linref.book.site import Site
from linref.course.anki.revisions import check_revisions
from linref.course.browser import runtime, vendor
from linref.course.browser.runnable import find_runnable_listings
from linref.course.mock_interview import MOCK_DATA_URI, MOCK_URI, serialise_mock_data
from linref.course.questions import pages
from linref.course.questions.cards import make_cards
from linref.course.questions.cases import read_cases, wrap_steps
from linref.course.questions.outline import Renderer
from linref.course.questions.parser import read_topics
from linref.course.study_plans import PLANS_URI, check_plans
lazy from linref.course.anki.deck import DECK_URI, build_anki_package


def publish_questions(site: Site) -> None:
    """Publish the questions, the cases and the mock interview, and check the study plans."""
    topics, problems = read_topics(site.results)
    cases, case_problems = read_cases(site.results)
    site.problems += problems + case_problems
    check_revisions(site)
    if not (site.is_build or _has_every_page(site)):
        return
    to_html = site.to_html if site.is_build else str  # the plans' check reads no HTML
    renderer = Renderer(dict(site.markdown), to_html, site.use_directory_urls)
    cards = make_cards(topics, renderer)
    for result in site.results:
        if result.page.uri == PLANS_URI:
            plan_problems = check_plans(decode_source(result.source), renderer.pages, cards, cases)
            site.problems += [(result.page.path, problem) for problem in plan_problems]
    if not site.is_build:
        return
    if MOCK_URI in site.markdown:
        site.files[MOCK_DATA_URI] = serialise_mock_data(cards, cases, renderer, site.files)
    for uri in {case.uri for case in cases}:
        site.markdown[uri] = wrap_steps(site.markdown[uri], [c for c in cases if c.uri == uri])
    for topic in topics:
        site.markdown[topic.uri] = pages.fold_answers(site.markdown[topic.uri], topic)
    for uri, markdown in site.markdown.items():
        site.markdown[uri] = pages.fill_placeholders(markdown, uri, cards, renderer)
    if cards:
        site.files[pages.PRACTICE_DATA_URI] = pages.serialise_practice_data(cards)
        site.files[DECK_URI] = build_anki_package(cards, site.url, site.results[0].page.docs)


def _has_every_page(site: Site) -> bool:
    """False if `check` or `accept` was given a subset of the pages, which may lack questions."""
    docs = site.results[0].page.docs
    paths = {result.page.path for result in site.results}
    return paths >= {*docs.rglob("*.md"), *docs.glob("labs/*.py")}


def publish_vendor_bundles(site: Site) -> None:
    """Add the libraries that pages load on demand."""
    if not site.is_build:
        return
    if (esbuild := vendor.find_esbuild(site.root)) is None:
        print("Building without the libraries from npm. Run `npm ci` to add them.")
        return
    site.files |= vendor.list_vendor_files(site.root, esbuild)


def publish_runtime(site: Site) -> None:
    """Add Python for the browser. It compiles in a thread, while the earlier finalisers run."""
    if not site.is_build:
        return
    if (directory := runtime.find_runtime(site.root)) is None:
        print("Building without Run buttons. With Node installed, scripts/build adds them.")
        return
    future = ThreadPoolExecutor(1).submit(runtime.list_runtime_files, directory)

    def write_files(output_directory: Path) -> None:
        (output_directory / runtime.ASSET_URI).mkdir(parents=True, exist_ok=True)
        for uri, content in future.result().items():
            (output_directory / uri).write_bytes(content)

    site.finalisers.append(write_files)


def add_run_buttons(site: Site) -> None:
    """Mark each block and task that the browser's Python can run."""
    if not (site.is_build and runtime.find_runtime(site.root)):
        return
    for result in site.results:
        markdown = site.markdown[result.page.uri]
        runnable = list(find_runnable_listings(result.checked.listings))
        for listing in runnable:
            tags = render_listing_tag(listing.line), render_listing_tag(listing.line, "runnable")
            markdown = markdown.replace(*tags)
        if runnable or ' data-task="' in markdown or result.page.uri == MOCK_URI:
            markdown += f"\n\n{runtime.RUNNER_TAGS}"
        site.markdown[result.page.uri] = markdown
