"""The mock interview's data: its cases, drills and tasks, and the schedules that combine them."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

from linref.book import ROOT
from linref.course.exercises import Exercise, get_problems_uri, read_drills, read_tasks
from linref.course.questions.cards import Card
from linref.course.questions.cases import MAX_PARTS, Case
from linref.course.questions.outline import Renderer
from linref.course.questions.pages import serialise_json
from linref.course.questions.parser import LEVELS, ROLES

MOCK_URI = "interview/mock.md"
MOCK_DATA_URI = "assets/mock.json"
CODING_ROLE = "ml"
QUESTION_MINUTES, CASE_PART_MINUTES, SITUATION_MINUTES, DRILL_MINUTES = 2, 2, 1, 3
LEVEL_CYCLE = ("easy", "medium", "medium", "hard")
SOLUTION_START = re.compile(r"^\?\?\? success", re.MULTILINE)
# The first list of the tasks' page, with the line that introduces it.
CONVENTIONS = re.compile(r"^.+:\n\n(?:(?:- |  ).*\n)+", re.MULTILINE)
FENCED_CODE = re.compile(r"^ *(`{3,}).*?\n(.*?)^ *\1", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Format:
    """The limits of one duration. `max_solution_lines` counts a model solution's lines of code."""

    max_case_parts: int
    task_minutes: int
    max_solution_lines: int


FORMATS = {20: Format(3, 6, 8), 45: Format(MAX_PARTS, 12, 100)}


@dataclass(frozen=True)
class Slot:
    """One step of an interview. The browser draws one of `ids`, the keys of `kind`'s entries."""

    kind: str
    minutes: int
    ids: tuple[str, ...]


def serialise_mock_data(
    cards: Sequence[Card],
    cases: Sequence[Case],
    renderer: Renderer,
    files: Mapping[str, bytes | Path],
) -> bytes:
    """Questions are left out, because the browser reads them from practice mode's data."""
    drills, tasks = read_drills(renderer.pages), read_tasks(renderer.pages)
    schedules = {
        f"{role}-{minutes}": list(list_schedules(role, minutes, cards, cases, drills, tasks))
        for role in ROLES
        for minutes in FORMATS
    }
    # Slots share their lists of ids, which are stored once each.
    pools = list(dict.fromkeys(s.ids for group in schedules.values() for x in group for s in x))
    case_steps: dict[str, object] = {**_serialise_case(case, renderer) for case in cases}
    return serialise_json(
        {
            "pools": pools,
            "schedules": {
                key: [[(s.kind, s.minutes, pools.index(s.ids)) for s in slots] for slots in group]
                for key, group in schedules.items()
            },
            "case": case_steps,
            "drill": {d.section.id: _serialise_drill(d, renderer, files) for d in drills},
            "task": {task.section.id: _serialise_task(task, renderer) for task in tasks},
        }
    )


def list_schedules(
    role: str,
    minutes: int,
    cards: Sequence[Card],
    cases: Sequence[Case],
    drills: Sequence[Exercise],
    tasks: Sequence[Exercise],
) -> Iterator[list[Slot]]:
    """One schedule for each case of `role`. Questions, easiest first, fill the remaining time."""
    limits = FORMATS[minutes]
    drill_ids = tuple(d.section.id for d in drills if role in _infer_roles(d, cards))
    task_ids = tuple(
        task.section.id
        for task in tasks
        if role == CODING_ROLE and _count_solution_lines(task) <= limits.max_solution_lines
    )
    case_schedules = [
        [
            Slot("case", CASE_PART_MINUTES + (SITUATION_MINUTES if index == 0 else 0), (key,))
            for index, key in enumerate(_list_part_keys(case)[: limits.max_case_parts])
        ]
        for case in cases
        if role in case.roles
    ]
    for case_slots in case_schedules or [[]]:
        others = [
            Slot("drill", DRILL_MINUTES, drill_ids),
            *case_slots,
            Slot("task", limits.task_minutes, task_ids),
        ]
        question_minutes = minutes - sum(slot.minutes for slot in others if slot.ids)
        levels = islice(cycle(LEVEL_CYCLE), question_minutes // QUESTION_MINUTES)
        questions = [
            Slot(
                "question",
                QUESTION_MINUTES,
                tuple(card.id for card in cards if card.level == level and role in card.roles),
            )
            for level in sorted(levels, key=LEVELS.index)
        ]
        yield [slot for slot in (*questions, *others) if slot.ids]


def _infer_roles(drill: Exercise, cards: Sequence[Card]) -> set[str]:
    """The roles of the questions taught in the same sections as `drill`, or else every role."""
    return {*card.roles for card in cards if set(card.links) & set(drill.links)} or set(ROLES)


def _split_task(task: Exercise) -> tuple[str, str]:
    """The statement with its starter and hint, and the model solution."""
    body = task.section.body
    offset = match.start() if (match := SOLUTION_START.search(body)) else len(body)
    return body[:offset], body[offset:]


def _count_solution_lines(task: Exercise) -> int:
    code = "".join(code for _, code in FENCED_CODE.findall(_split_task(task)[1]))
    return sum(bool(line.strip()) for line in code.splitlines())


def _list_part_keys(case: Case) -> list[str]:
    return [f"{case.id}/{number}" for number in range(1, len(case.parts) + 1)]


def _serialise_case(case: Case, renderer: Renderer) -> dict[str, object]:
    """One entry for each part, which names the part before it."""
    keys = _list_part_keys(case)
    title = renderer.render_inline(case.title, case.uri)
    return {
        key: {
            "title": f"{title}: part {index + 1}",
            "url": renderer.resolve_url(f"#{case.id}", case.uri),
            "reading": [renderer.render_link(link) for link in part.links],
            "previous": keys[index - 1] if index else None,
            "prompt": renderer.render_block(
                part.prompt if index else f"{case.situation}\n\n{part.prompt}", case.uri
            ),
            "answer": renderer.render_block(part.answer, case.uri),
        }
        for index, (key, part) in enumerate(zip(keys, case.parts, strict=True))
    }


def _serialise_exercise(exercise: Exercise, renderer: Renderer) -> dict[str, object]:
    return {
        "title": renderer.render_inline(exercise.section.title, exercise.uri),
        "url": renderer.resolve_url(f"#{exercise.section.id}", exercise.uri),
        "reading": [renderer.render_link(link) for link in exercise.links],
    }


def _serialise_drill(
    drill: Exercise, renderer: Renderer, files: Mapping[str, bytes | Path]
) -> dict[str, object]:
    uri = get_problems_uri(drill)
    problems = files[uri]
    assert isinstance(problems, bytes)
    return _serialise_exercise(drill, renderer) | {
        "problemsUrl": ROOT + uri,
        "problemCount": len(json.loads(problems)),
    }


def _serialise_task(task: Exercise, renderer: Renderer) -> dict[str, object]:
    prompt, answer = (renderer.render_block(part, task.uri) for part in _split_task(task))
    conventions = CONVENTIONS.search(renderer.pages[task.uri])
    return _serialise_exercise(task, renderer) | {
        "conventions": renderer.render_block(conventions[0] if conventions else "", task.uri),
        "prompt": prompt,
        "answer": answer,
    }
