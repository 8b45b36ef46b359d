import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

FIXTURES = Path(__file__).parent / "fixtures"
TEXT = (FIXTURES / "backup-v1.json").read_text()
BACKUP = json.loads(TEXT)
PROGRESS_KEY, CODE_KEY = "linref.practice", "linref.code.closed-form"
TEXT_V2 = (FIXTURES / "backup-v2.json").read_text()
((EXAMPLE_ID, EXAMPLE_CODE),) = json.loads(TEXT_V2)["examples"].items()
EXAMPLE_KEY = f"linref.example.{EXAMPLE_ID}"


def open_practice(page, storage=None):
    page.goto("interview/practice/")
    page.evaluate("(items) => void Object.assign(localStorage, items)", storage or {})


def read_storage(page):
    items = page.evaluate("({ ...localStorage })")
    return {key: json.loads(text) for key, text in items.items() if key.startswith("linref.")}


def import_file(page, content, expected_message):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Import a file").click()
    chooser.value.set_files({"name": "a.json", "mimeType": "application/json", "buffer": content})
    expect(page.locator("#backup-status")).to_contain_text(expected_message)


def test_export_then_import_reproduces_stored_formats(new_page):
    source, target = new_page(), new_page()
    storage = json.loads((FIXTURES / "saved-code-v1.json").read_text())
    storage[EXAMPLE_KEY] = json.dumps({"version": 1, "code": EXAMPLE_CODE})
    open_practice(source, storage | {PROGRESS_KEY: (FIXTURES / "progress-v1.json").read_text()})
    with source.expect_download() as download:
        source.get_by_role("button", name="Export to a file").click()
    content = download.value.path().read_bytes()
    open_practice(target)
    import_file(target, content, "Imported 3 marks, the code of 1 task and 1 edited example.")
    assert read_storage(target) == read_storage(source) and content.isascii()
    import_file(target, content, "already has everything")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_file_resaved_with_bom_and_crlf_is_imported(page, encoding):
    open_practice(page)
    import_file(page, TEXT.replace("\n", "\r\n").encode(encoding), "Imported 2 marks")
    assert read_storage(page) == {
        PROGRESS_KEY: {"version": 1, "marks": BACKUP["marks"]},
        CODE_KEY: {"version": 1, "code": BACKUP["code"]["closed-form"]},
    }


def test_merge_keeps_later_marks_and_different_code(page, assert_accessible):
    later, earlier = {"known": False, "at": 1_700_000_000_001}, {"known": True, "at": 1}
    marks = {"slope": later, "lasso": earlier, "local": earlier}
    code = {"version": 1, "code": "# local"}
    progress = json.dumps({"version": 1, "marks": marks})
    open_practice(page, {PROGRESS_KEY: progress, CODE_KEY: json.dumps(code)})
    future = {"local": {"known": False, "at": 9e15}}
    content = json.dumps(BACKUP | {"marks": BACKUP["marks"] | future}).encode()
    import_file(page, content, "different code for 1 of")
    assert read_storage(page) == {
        PROGRESS_KEY: {"version": 1, "marks": marks | {"lasso": BACKUP["marks"]["lasso"]}},
        CODE_KEY: code,
    }
    page.get_by_text("The file's code for closed-form").click()
    expect(page.locator(".typed-text")).to_have_text(BACKUP["code"]["closed-form"])
    assert_accessible(page)


def test_merge_keeps_a_different_edit_to_an_example(page):
    record = {"version": 1, "code": "# local"}
    open_practice(page, {EXAMPLE_KEY: json.dumps(record)})
    import_file(page, TEXT_V2.encode(), "1 task and 0 edited examples. This browser has different")
    assert read_storage(page)[EXAMPLE_KEY] == record
    page.get_by_text("example in chapters/linear-regression/ that starts “import linref”").click()
    expect(page.locator(".typed-text")).to_have_text(EXAMPLE_CODE)


def test_invalid_file_changes_nothing(page):
    open_practice(page)
    for text, message in [
        ("", "not valid JSON"),
        (TEXT[:-20], "not valid JSON"),
        ("null", "not exported by this site"),
        (json.dumps(BACKUP | {"version": 3}), "newer format (version 3)"),
        (json.dumps(BACKUP | {"version": 2}), "damaged"),
        (json.dumps(BACKUP | {"version": 2, "examples": {"a": ""}}), 'entry "a" is invalid'),
        (json.dumps(BACKUP | {"marks": []}), "damaged"),
        (TEXT.replace("false", '"no"'), 'entry "lasso" is invalid'),
        (TEXT.replace("closed-form", "<b>x</b>"), 'entry "<b>x</b>" is invalid'),
        (TEXT + " " * 10_000_000, "limit of 10 MB"),
    ]:
        import_file(page, text.encode(), message)
        assert read_storage(page) == {}


def test_import_beyond_storage_quota_is_rolled_back(page):
    open_practice(page)
    for large_entry in (
        {"code": BACKUP["code"] | {"large": "x" * 6_000_000}},
        {"version": 2, "examples": {EXAMPLE_ID: "", ":1/1:large": "x" * 6_000_000}},
    ):
        import_file(page, json.dumps(BACKUP | large_entry).encode(), "blocked or full")
        assert read_storage(page) == {}


def test_newer_stored_progress_is_not_overwritten(page):
    open_practice(page, {PROGRESS_KEY: '{"version": 2}'})
    import_file(page, TEXT.encode(), "newer version")
    assert read_storage(page) == {PROGRESS_KEY: {"version": 2}}
