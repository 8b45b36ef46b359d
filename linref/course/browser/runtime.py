"""Python for the reader's browser: the files to publish, and the tags that load them."""

import json
from hashlib import sha256
from pathlib import Path

from linref.book.placeholders import ROOT, protect_html
from linref.course.archive import create_archive
from linref.course.browser.bytecode import compress_file

PYODIDE = "314.0.8"
NUMPY = "2.6.0"
CHARSET_NORMALIZER = "3.5.3"
CACHE_DIRECTORY = Path(".cache", "runtime")
NOTICE_FILE = "NOTICE.txt"
NOTICE = (
    f"Pyodide {PYODIDE} (MPL-2.0, https://pyodide.org), NumPy {NUMPY} (BSD-3-Clause) "
    f"and charset-normalizer {CHARSET_NORMALIZER} (MIT)\n"
)
SCRIPTS = ("pyodide.mjs", "pyodide.asm.mjs")
BINARIES = ("pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
NUMPY_FILE = "numpy.zip"
CHARSET_FILE = "charset_normalizer.zip"
FILES = (*SCRIPTS, *BINARIES, NUMPY_FILE, CHARSET_FILE, NOTICE_FILE)

PACKAGE_DIRECTORY = Path(__file__).parents[2]
# Without its __init__.py, linref.book is a namespace package that needs only NumPy.
BOOK_MODULES = ("colours", "number_format", "number_words", "problems")
ASSET_URI = "assets/python"
RUNNER_TAGS = protect_html(
    f'<div><link rel="stylesheet" href="{ROOT}assets/css/run.css">'
    f'<script type="module" src="{ROOT}assets/js/run.js"></script></div>'
)


def find_runtime(project: Path) -> Path | None:
    """The directory that scripts/fetch_runtime.py fills, if it has all the pinned files."""
    directory = project / CACHE_DIRECTORY
    if not all((directory / name).is_file() for name in FILES):
        return None
    return directory if (directory / NOTICE_FILE).read_bytes() == NOTICE.encode() else None


def list_runtime_files(directory: Path) -> dict[str, bytes]:
    """Files to publish, by their URI from the site's root. manifest.json lists the others.

    A file's URI has its hash, so a browser can keep it for ever. The files are gzipped here, since
    many hosts compress nothing, and named .bin so that no host sends them with a Content-Encoding.
    """
    sources = {name: (directory / name).read_bytes() for name in FILES if name != NOTICE_FILE}
    files = {NOTICE_FILE: NOTICE.encode()}
    manifest = {}
    for name, source in (sources | {"linref.zip": _archive_package()}).items():
        content = compress_file(name, source, directory, PYODIDE)
        url = f"{name}.{sha256(content).hexdigest()[:16]}.bin"
        files[url], manifest[name] = content, {"url": url, "size": len(content)}
    files["manifest.json"] = json.dumps(manifest).encode()
    return {f"{ASSET_URI}/{name}": content for name, content in files.items()}


def _archive_package() -> bytes:
    """Every module that is not only for the build, as it is on disk now."""
    paths = [path.relative_to(PACKAGE_DIRECTORY) for path in PACKAGE_DIRECTORY.rglob("*.py")]
    return create_archive(
        {
            f"linref/{path.as_posix()}": (PACKAGE_DIRECTORY / path).read_bytes()
            for path in paths
            if path.parts[0] not in ("book", "course")
            or (path.parent.name == "book" and path.stem in BOOK_MODULES)
        }
    )
