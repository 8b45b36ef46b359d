"""Cases, the mock interview's schedules and the check of the study plans."""

import json
from dataclasses import replace

import pytest

from linref.course.features import publish_questions
from linref.course.mock_interview import MOCK_DATA_URI, MOCK_URI
from linref.course.study_plans import PLANS_URI

CASES = "interview/cases.md"
SOURCE = "**Taught in** [Lines](../chapters/lines.md#slope).\n\n"
PART = "**Interviewer.** Question {0}?\n\n**A strong answer.** Answer {0}.\n\n- Point {0}\n\n"
PART += SOURCE
CHAPTERS = {
    "chapters/lines.md": "# Lines\n\n## Slope { #slope }\n\n### Sign { #sign }\n## Fit { #fit }\n",
    "chapters/ridge.md": "# Ridge\n",
}


def build_case(part_count=4, name="launch"):
    parts = "".join(map(PART.format, range(1, part_count + 1)))
    return f'## Launch {{ #{name} .case data-roles="ds" }}\n\nThe situation.\n\n{parts}'


def build_question(name, level, roles, link):
    labels = ("Say this.", "Why.", "Common wrong answer.", "Follow-up.")
    answer = "".join(f"**{label}** Text.\n\n" for label in labels)
    heading = f'## Why? {{ #{name} .question data-level="{level}" data-roles="{roles}" }}'
    return f"{heading}\n\n{answer}**Taught in** [Here](../chapters/{link}).\n\n"


BANK = {
    "interview/basics.md": build_question("slope", "easy", "ds ml", "lines.md#slope")
    + build_question("sign", "medium", "ds", "lines.md#sign")
    + build_question("fit", "hard", "ds", "lines.md#fit")
    + build_question("ridge", "easy", "quant", "ridge.md")
}


def test_each_prompt_and_answer_is_a_step_in_order(build):
    site = build({CASES: f"# Cases\n\n{build_case()}Closing words.\n"})
    before, *steps = site.to_html(site.markdown[CASES]).split(' tabindex="-1">')
    assert not site.problems and "The situation." in before and len(steps) == 8
    assert "Question 2?" in steps[2] and "Answer 2." in steps[3] and "Point 2" in steps[3]
    assert steps[-1].index("Taught in") < steps[-1].index("</div>") < steps[-1].index("Closing")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("case", "line_prefix", "message"),
    [
        (build_case(3), "## ", "needs 4 to 6 parts, and has 3"),
        (build_case(7), "## ", "needs 4 to 6 parts, and has 7"),
        (build_case(name="first"), "## ", "#first is already used"),
        (build_case().replace(" .case", ""), "## ", "end this case's heading"),
        (build_case().replace('"ds"', '"analyst"'), "## ", "needs data-roles"),
        (build_case().replace("The situation.", ""), "## ", "needs a situation"),
        (build_case().removesuffix(SOURCE), "## ", "ends where **Taught in** is expected"),
        (
            build_case().replace(SOURCE, "", 1),
            "**Interviewer.** Question 2",
            "where **Taught in** is expected",
        ),
        (build_case().replace(SOURCE, "**Taught in** Lines\n\n"), "**Taught", "needs a link"),
        (build_case().replace(" Question 1?", ""), "**Interviewer", "nothing after"),
        (
            build_case().replace("**A strong answer.** Answer 1", "Answer 1"),
            "**Taught in",
            "where **A strong answer.** is expected",
        ),
    ],
)
def test_a_malformed_case_is_reported_at_its_line(build, case, line_prefix, message, newline):
    above = f'# Cases\n\n```python exec="on"\nx = 1\ny = 2\n```\n\n{build_case(name="first")}'
    ((_, problem),) = build({CASES: (above + case).replace("\n", newline)}).problems
    assert problem.line == (above + case[: case.index(line_prefix)]).count("\n") + 1
    assert message in problem.message


@pytest.mark.parametrize(("minutes", "expected_part_count"), [(20, 3), (45, 5)])
def test_a_schedule_fits_its_duration_and_role(build, minutes, expected_part_count):
    site = build(CHAPTERS | BANK | {CASES: build_case(5), MOCK_URI: "# Mock"})
    data = json.loads(site.files[MOCK_DATA_URI])
    (slots,) = data["schedules"][f"ds-{minutes}"]
    ids = [name for _, _, pool in slots for name in data["pools"][pool]]
    assert minutes - 1 <= sum(slot_minutes for _, slot_minutes, _ in slots) <= minutes
    assert list(dict.fromkeys(ids)) == ["slope", "sign", "fit"] + [
        f"launch/{number + 1}" for number in range(expected_part_count)
    ]
    (quant_slots,) = data["schedules"][f"quant-{minutes}"]
    assert {tuple(data["pools"][pool]) for _, _, pool in quant_slots} == {("ridge",)}


def test_each_part_of_a_case_suggests_only_its_own_reading(build):
    case = build_case().removesuffix(SOURCE) + "**Taught in** [Ridge](../chapters/ridge.md).\n"
    plans = "## Plan\n\n[a](../chapters/lines.md) [b](cases.md#launch)\n"
    site = build(CHAPTERS | {CASES: case, MOCK_URI: "# Mock", PLANS_URI: plans})
    parts = json.loads(site.files[MOCK_DATA_URI])["case"]
    assert parts["launch/2"]["reading"] == ['<a href="./chapters/lines/#slope">Lines › Slope</a>']
    assert parts["launch/4"]["reading"] == ['<a href="./chapters/ridge/">Ridge</a>']
    ((_, problem),) = site.problems
    assert problem.message.endswith("#launch needs chapters/ridge.md")


@pytest.mark.parametrize(
    ("links", "message"),
    [
        ("../chapters/lines.md practice.md?chapters=lines cases.md#launch", None),
        ("../chapters/lines.md#slope practice.md?roles=ds&levels=easy,medium", None),
        ("../chapters/lines.md#slope practice.md?roles=ds", "#fit needs chapters/lines.md#fit"),
        ("../chapters/lines.md practice.md?levels=easy", "#ridge needs chapters/ridge.md"),
        ("../chapters/lines.md practice.md", "#ridge needs"),
        ("practice.md?chapters=lines ../chapters/lines.md", "#slope needs"),
        ("../chapters/ridge.md cases.md", "#launch needs"),
        ("practice.md?chapters=line", "chapters=line, which matches no question"),
        ("practice.md?roles=quant&levels=hard", "selects no question"),
    ],
)
def test_a_plan_asks_only_about_reading_assigned_before(build, links, message):
    other_plan = "## Other\n\n[a](../chapters/lines.md) [b](../chapters/ridge.md)\n\n"
    plans = f"{other_plan}## Plan\n\n{' '.join(f'[link]({link})' for link in links.split())}\n"
    site = build(CHAPTERS | BANK | {CASES: build_case(), PLANS_URI: plans})
    actual = [(problem.line, message in problem.message) for _, problem in site.problems]
    assert actual == ([(7, True)] if message else [])


@pytest.mark.parametrize(("omitted_uri", "expected_count"), [(None, 1), ("interview/basics.md", 0)])
def test_check_and_accept_report_a_plan_when_given_every_page(build, omitted_uri, expected_count):
    plans = "## Plan\n\n[a](../chapters/lines.md) [b](practice.md)\n"
    built = build(CHAPTERS | BANK | {PLANS_URI: plans})
    for result in built.results:
        result.page.path.parent.mkdir(exist_ok=True)
        result.page.path.write_bytes(result.source)
    results = [result for result in built.results if result.page.uri != omitted_uri]
    site = replace(built, results=results, is_build=False, problems=[])
    publish_questions(site)
    actual = [entry for entry in site.problems if "Anki" not in entry[1].message]
    assert len(built.problems) == 1 and actual == built.problems[:expected_count]
