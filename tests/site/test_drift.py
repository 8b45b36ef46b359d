"""Drift fails the check, on a copy of the real chapters."""

import difflib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]


@pytest.fixture
def project_copy(tmp_path):
    for name in ("docs", "linref"):
        shutil.copytree(PROJECT / name, tmp_path / name, ignore=shutil.ignore_patterns("*.pyc"))
    config = (PROJECT / "mkdocs.yml").read_text()
    (tmp_path / "mkdocs.yml").write_text(re.sub(r" *preload: .*\n", "", config))  # starts sooner
    return tmp_path


def replace_text(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def run_gate(directory, command, page):
    """Python looks in the working directory first, so this runs the copy of linref."""
    arguments = [sys.executable, "-m", "linref.book", command, page]
    return subprocess.run(arguments, cwd=directory, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(
    ("file", "old", "new", "chapter", "report"),
    [
        (
            "docs/chapters/linear-regression.md",
            "price = [2, 3, 5, 4, 6]",
            "price = [2, 3, 5, 4, 7]",
            "linear-regression",
            r"shown 0\.9, computed 1\.1 \(line\.slope\)",
        ),
        (
            "linref/logistic.py",
            "np.where(z >= 0, 1, exponential) /",
            "0.98 * np.where(z >= 0, 1, exponential) /",
            "logistic-regression",
            r"shown 0\.88, computed 0\.86",
        ),
        (
            "linref/plots/fits.py",
            "residual**2",
            "residual**2 * 1.02",
            "linear-regression",
            "figure",
        ),
    ],
    ids=["house price", "sigmoid", "figure data"],
)
def test_a_change_is_caught_and_accepted_as_digits_alone(
    project_copy, file, old, new, chapter, report
):
    name = f"docs/chapters/{chapter}.md"
    replace_text(project_copy / file, old, new)
    check = run_gate(project_copy, "check", name)
    assert check.returncode == 1
    assert re.search(rf"^{name}:\d+: {report}", check.stderr, re.MULTILINE)

    before = (project_copy / name).read_text(encoding="utf-8").split()
    accept = run_gate(project_copy, "accept", name)
    assert accept.returncode == 0, accept.stderr
    after = (project_copy / name).read_text(encoding="utf-8").split()
    changed = [word[2:] for word in difflib.ndiff(before, after) if word[0] in "+-"]
    assert all(re.fullmatch(r"[-−+]?[\d.,]+(e-?\d+)?%?", word) for word in changed)
    assert run_gate(project_copy, "check", name).returncode == 0


def test_the_intercept_that_readers_misremember_fails(project_copy):
    name = "docs/chapters/where-a-line-fails.md"
    shown = re.search(r"\{\{ [-−]0\.125 =", (project_copy / name).read_text(encoding="utf-8"))[0]
    replace_text(project_copy / name, shown, "{{ −0.17 =")
    assert "shown −0.17, computed −0.13" in run_gate(project_copy, "check", name).stderr
