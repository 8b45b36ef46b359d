"""Which blocks get a Run button, and the files that make it work."""

import gzip
import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from linref.book.checking.gate import Listing, check_markdown
from linref.book.checking.pages import Page, Result
from linref.book.placeholders import restore_html
from linref.book.site import Site
from linref.course.archive import create_archive
from linref.course.browser import bytecode, runtime
from linref.course.browser.runnable import find_runnable_listings
from linref.course.features import add_run_buttons
from scripts import fetch_runtime

PANDAS = "import pandas as pd\n"
DRAW = "from numpy.random import default_rng\nrng = default_rng(0)"


@pytest.mark.parametrize(
    "blocks",
    [
        {"import linref, math\nimport numpy.linalg": True},
        {"from sklearn.svm import SVC": False, "SVC()": False, "print(1)": True},
        {"from linref import plots": False, "from linref.plots.fits import f": False},
        {PANDAS + "x = 1": False, "y = x": False, "def f(): return y": False, "f()": False},
        {PANDAS + "x = 1": False, "x += 1": False, "x = 2\nprint(x)": True, "print(x)": True},
        {PANDAS + "x = 1": False, "[x for x in 'ab']\nlambda x: x": True},
        {"x = 1": True, PANDAS + "print(x)": False, "print(x)": True},
        {"x = 1": True, PANDAS + "x = 2": False, "print(x)": False},
        {"a, b = [], {}": True, PANDAS + "a.append(1); b[0] = 1": False, "a": False, "b": False},
        {DRAW: True, PANDAS + "x = rng.random()": False, "rng.random()": False},
        {"from linref import inference": True, "inference.t_test(1, 2)": True},
        {"interval = 1\nprint(interval)": True},
        {"import numpy as np": True, PANDAS + "import numpy as np": False, "np.e": True},
        {"from linref import mse": True, "from other import mse": False, "mse": False},
        {"%timeit 1": False},
    ],
)
def test_block_is_runnable_unless_dependency_is_unavailable(blocks):
    runnable = find_runnable_listings(Listing(code, 1, True) for code in blocks)
    assert [listing.code for listing in runnable] == [code for code in blocks if blocks[code]]


def test_runner_is_loaded_only_with_visible_block(project):
    def render_page(options):
        checked = check_markdown(f'```python exec="on" {options}\nx = 1\n```')
        result = Result(Page(project, project / "a.md"), b"", checked)
        site = Site(project, "", True, [result], str, is_build=True)
        add_run_buttons(site)
        return restore_html(site.markdown["a.md"])

    assert "run.js" in render_page('source="above"')
    assert "run.js" not in render_page("") + render_page('source="console"')


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A project with a stub for each file of the runtime, so nothing can be compiled."""
    monkeypatch.setattr(bytecode, "compile_archive", lambda archive, _: archive)
    (tmp_path / runtime.CACHE_DIRECTORY).mkdir(parents=True)
    for name in runtime.FILES:
        (tmp_path / runtime.CACHE_DIRECTORY / name).write_bytes(runtime.NOTICE.encode())
    return tmp_path


def test_partial_or_outdated_runtime_is_not_found(project):
    directory = runtime.find_runtime(project)
    (directory / runtime.NOTICE_FILE).write_text("Pyodide 0.1")
    assert runtime.find_runtime(project) is None
    (directory / runtime.NOTICE_FILE).write_bytes(runtime.NOTICE.encode())
    (directory / runtime.NUMPY_FILE).unlink()
    assert runtime.find_runtime(project) is None


def test_published_package_has_fixed_timestamps_and_imports_standalone(project):
    files = runtime.list_runtime_files(project / runtime.CACHE_DIRECTORY)
    url = json.loads(files["assets/python/manifest.json"])["linref.zip"]["url"]
    package = gzip.decompress(files[f"assets/python/{url}"])
    with zipfile.ZipFile(io.BytesIO(package)) as zipped:
        assert {entry.date_time[0] for entry in zipped.infolist()} == {1980}
        zipped.extractall(project)
    code = "import linref.exercises.tasks as c; print(c.__file__)"
    module_path = subprocess.check_output([sys.executable, "-c", code], cwd=project, text=True)
    assert module_path.startswith(str(project.resolve()))


def test_published_package_reflects_source_edits(project, monkeypatch):
    monkeypatch.setattr(runtime, "PACKAGE_DIRECTORY", project)
    before = runtime.list_runtime_files(project / runtime.CACHE_DIRECTORY)
    (project / "line.py").write_text("slope = 2")
    after = runtime.list_runtime_files(project / runtime.CACHE_DIRECTORY)
    (changed_uri,) = after.keys() - before.keys()
    assert changed_uri.startswith("assets/python/linref.zip.")


def test_unchanged_files_are_not_compiled_again(project, monkeypatch):
    before = runtime.list_runtime_files(project / runtime.CACHE_DIRECTORY)
    monkeypatch.setattr(bytecode, "compile_archive", None)
    assert runtime.list_runtime_files(project / runtime.CACHE_DIRECTORY) == before


def test_compiled_archive_is_trimmed_and_reproducible():
    if (directory := runtime.find_runtime(Path(__file__).parents[2])) is None:
        pytest.skip("No runtime found: run scripts/fetch_runtime.py")
    code = b"def f(x): return x in {'a', 'b', 'c', 'd'}"
    archive = create_archive({"traceback.py": code, "trace.py": code, "a/data.txt": b"1"})
    first, second = (bytecode.compile_archive(archive, directory) for _ in range(2))
    assert first == second
    assert zipfile.ZipFile(io.BytesIO(first)).namelist() == ["a/data.txt", "traceback.pyc"]


@pytest.mark.parametrize(("ci", "status"), [("", 0), ("true", 1)])
def test_missing_node_fails_only_in_ci(project, monkeypatch, capsys, ci, status):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("CI", ci)
    assert fetch_runtime.main(project) == 0
    assert fetch_runtime.main(project / "empty") == status
    assert bool(capsys.readouterr().err) == bool(ci)


def test_download_with_wrong_checksum_is_rejected(tmp_path):
    command = [sys.executable, "-c", "open('pyodide.tgz', 'w').close()"]
    with pytest.raises(fetch_runtime.FetchError, match="pinned checksum"):
        fetch_runtime.download_file(command, tmp_path / "npm", fetch_runtime.PYODIDE_SHA256)
