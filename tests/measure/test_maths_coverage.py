"""The mutation and sensitivity scripts must cover every module of the maths."""

import ast
import importlib
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
OTHER_LAYERS = {"analysis", "book", "course", "exercises", "live", "plots"}
MODULES = {
    ".".join(path.with_suffix("").parts)
    for path in (path.relative_to(ROOT / "linref") for path in (ROOT / "linref").rglob("*.py"))
    if path.parts[0] not in OTHER_LAYERS and path.stem != "__init__"
}


@pytest.fixture(scope="module")
def mutation():
    pytest.importorskip("mutmut", reason="mutmut needs Unix")
    return importlib.import_module("check_mutants")


@pytest.fixture(scope="module")
def mutants(mutation):
    return mutation.generate_all_mutants()


def test_mutmut_contract(mutation):
    edits = list(mutation.generate_edits("def f(é, b):\n    return é + b\n"))
    assert edits == [((2, 11), (2, 16), "é + b", "é - b")]


def test_every_module_with_code_has_mutants(mutants):
    assert {mutant.module for mutant in mutants} == MODULES - {"_core.types"}
    for mutant in mutants[::50]:
        ast.parse(mutant.source)


def test_every_set_aside_entry_matches_a_mutant(mutation, mutants):
    assert mutation.read_set_aside(mutants)
    with pytest.raises(SystemExit, match="match no mutant"):
        mutation.read_set_aside(
            [mutant for mutant in mutants if mutant.module != "_solvers.newton"]
        )


def test_only_message_text_counts_as_wording(mutation):
    source = 'def f(x):\n    return as_vector(x, "x").astype("float")\n'
    wording = [
        mutant.name for mutant in mutation.generate_mutants("m", source) if mutant.is_wording
    ]
    assert wording and all('.astype("float")' in name for name in wording)


def test_skewed_functions_reach_every_module():
    functions = dict(importlib.import_module("check_sensitivity").find_public_functions())
    topics = {function.__module__ for function in functions.values()}
    assert topics == {f"linref.{name}" for name in MODULES if not name.startswith("_")}
    code = f"import sys, {', '.join(topics)}; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=ROOT).split()
    assert {f"linref.{name}" for name in MODULES} <= set(imported)
