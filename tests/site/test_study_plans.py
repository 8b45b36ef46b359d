"""The published study plans, compared with the question bank."""

import html
import json
import re
from urllib.parse import parse_qs

import pytest

from linref.course.questions.parser import ROLES


@pytest.mark.parametrize("role", ROLES)
def test_role_plan_practises_every_question_of_its_role(site, role):
    plans = html.unescape((site / "interview/study-plans/index.html").read_text())
    queries = [parse_qs(query) for query in re.findall(r"practice/\?([^\"' >]+)", plans)]
    practised_chapters = {
        chapter
        for query in queries
        if query.get("roles") == [role]
        for chapter in query["chapters"][0].split(",")
    }
    questions = json.loads((site / "assets/questions.json").read_bytes())
    expected_chapters = {question["chapter"] for question in questions if role in question["roles"]}
    assert expected_chapters - practised_chapters == set()
