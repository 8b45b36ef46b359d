"""Read the interview cases out of a checked page, and report the malformed ones."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import batched, cycle, pairwise
from pathlib import Path

from linref.book.checking.pages import Result
from linref.book.parsing.segments import decode_source
from linref.book.placeholders import ROOT, protect_html
from linref.book.problems import PageError, Problem
from linref.course.questions.parser import (
    HEADING,
    ID,
    PARAGRAPH_END,
    find_links,
    format_roles,
    mask_non_prose,
    parse_roles,
)

PROMPT, ANSWER, SOURCE = PART_LABELS = "**Interviewer.**", "**A strong answer.**", "**Taught in**"
LABEL = re.compile(f"^(?:{'|'.join(map(re.escape, PART_LABELS))})", re.MULTILINE)
MIN_PARTS, MAX_PARTS = 4, 6
CASE_ASSETS = (
    f'<div><link rel="stylesheet" href="{ROOT}assets/css/interview.css">'
    f'<script type="module" src="{ROOT}assets/js/cases.js"></script></div>'
)


@dataclass(frozen=True)
class Part:
    """The text is Markdown. `links` are the targets in `source`, relative to the docs directory."""

    prompt: str
    answer: str
    source: str
    links: tuple[str, ...]


@dataclass(frozen=True)
class Case:
    """The text is Markdown. `start` and `end` are the offsets of the case's body in its page."""

    id: str
    uri: str
    roles: tuple[str, ...]
    title: str
    situation: str
    parts: tuple[Part, ...]
    start: int
    end: int

    @property
    def links(self) -> tuple[str, ...]:
        """The links of all parts, without duplicates."""
        return tuple(dict.fromkeys([*part.links for part in self.parts]))


def read_cases(results: Sequence[Result]) -> tuple[list[Case], list[tuple[Path, Problem]]]:
    """The well-formed cases of a site, and a problem for each of the others."""
    cases: dict[str, Case] = {}
    problems = []
    for result in results:
        markdown = result.checked.markdown
        for index, (heading, end) in enumerate(_find_case_sections(markdown)):
            try:
                case = _read_case(result.page.uri, markdown, heading, end)
                if case.id in cases:
                    raise PageError(f"the id #{case.id} is already used in {cases[case.id].uri}")
                cases[case.id] = case
            except PageError as error:
                line = _find_source_line(result, index, error.line)
                problems.append((result.page.path, Problem(line, str(error))))
    return list(cases.values()), problems


def wrap_steps(markdown: str, cases: Sequence[Case]) -> str:
    """Put each prompt and each answer of one page's `cases` in an element that cases.js reveals."""

    def wrap(opening_tag: str, *blocks: str) -> list[str]:
        return [protect_html(opening_tag), *blocks, protect_html("</div>")]

    blocks, offset = [], 0
    for case in cases:
        steps = []
        for part in case.parts:
            steps += wrap('<div class="case-prompt" tabindex="-1">', part.prompt)
            steps += wrap('<div class="case-answer" tabindex="-1">', part.answer, part.source)
        roles = protect_html(f'<p class="case-roles">{format_roles(case.roles)}</p>')
        blocks += [markdown[offset : case.start], roles, case.situation]
        blocks += wrap('<div class="case-steps">', *steps)
        offset = case.end
    return "\n\n".join([*blocks, markdown[offset:], protect_html(CASE_ASSETS)])


def _find_case_sections(markdown: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each heading that is meant as a case, and the offset at which its section ends."""
    text = mask_non_prose(markdown)
    headings = [heading for heading in HEADING.finditer(text) if len(heading["hashes"]) <= 2]
    for heading, following in pairwise([*headings, None]):
        assert heading is not None
        end = following.start() if following else len(text)
        if _has_case_class(heading) or f"\n{PROMPT}" in text[heading.end() : end]:
            yield heading, end


def _has_case_class(heading: re.Match[str]) -> bool:
    return ".case" in (heading["attributes"] or "").split()


def _read_case(uri: str, markdown: str, heading: re.Match[str], end: int) -> Case:
    name = ID.search(heading["attributes"] or "")
    if name is None or not _has_case_class(heading):
        raise PageError('end this case\'s heading with { #an-id .case data-roles="ds ml" }')
    text = mask_non_prose(markdown)
    labels = list(LABEL.finditer(text, heading.end(), end))
    try:
        roles = parse_roles(heading["attributes"])
        _check_label_order([label[0] for label in labels])
        end = next(PARAGRAPH_END.finditer(text, labels[-1].start(), end)).start()
        offsets = [heading.end(), *(label.start() for label in labels), end]
        situation, *steps = (markdown[a:b].strip() for a, b in pairwise(offsets))
        if not situation:
            raise PageError(f"needs a situation before the first {PROMPT}")
        for label_number, step in enumerate(steps, start=1):
            if step in (PROMPT, ANSWER):
                raise PageError(f"has nothing after {step}", label_number)
            if step.startswith(SOURCE) and not find_links(step, uri):
                raise PageError(f"needs a link after {SOURCE}", label_number)
    except PageError as error:
        raise PageError(f"case #{name[1]} {error}", error.line) from error
    parts = tuple(
        Part(prompt, answer, source, find_links(source, uri))
        for prompt, answer, source in batched(steps, len(PART_LABELS), strict=True)
    )
    title = markdown[slice(*heading.span("title"))]
    return Case(name[1], uri, roles, title, situation, parts, heading.end(), end)


def _check_label_order(labels: Sequence[str]) -> None:
    """The error's `line` is the number of the offending label, counted from 1."""
    expected_labels = cycle(PART_LABELS)
    for label_number, label in enumerate(labels, start=1):
        if label != (expected := next(expected_labels)):
            raise PageError(f"has {label} where {expected} is expected", label_number)
    if (expected := next(expected_labels)) != PROMPT:
        raise PageError(f"ends where {expected} is expected")
    if not MIN_PARTS <= (part_count := labels.count(PROMPT)) <= MAX_PARTS:
        raise PageError(f"needs {MIN_PARTS} to {MAX_PARTS} parts, and has {part_count}")


def _find_source_line(result: Result, case_index: int, label_number: int | None) -> int:
    """The gate moves lines, so find the label, or else the heading, in the file as written."""
    source = decode_source(result.source)
    sections = list(_find_case_sections(source))
    if case_index >= len(sections):
        return 1
    heading, end = sections[case_index]
    matches = [heading, *LABEL.finditer(mask_non_prose(source), heading.end(), end)]
    match = matches[min(label_number or 0, len(matches) - 1)]
    return source.count("\n", 0, match.start()) + 1
