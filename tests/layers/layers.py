"""Which folder may include which, and a check of a source tree against that."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

LAYERS = ("frontend", "por", "checker")

# A folder may include what is listed for it, and all that those folders may include.
USES: dict[str, tuple[str, ...]] = {
    "frontend/base": ("fmt", "utfcpp"),
    "frontend/heddle/syntax": ("frontend/base",),
    "frontend/ir": ("frontend/base",),
    "frontend/heddle/compile": ("frontend/heddle/syntax", "frontend/ir"),
    "frontend/passes": ("frontend/ir",),
    "frontend/driver": ("frontend/heddle/compile", "frontend/passes"),
    "por": ("frontend/ir", "Boost"),
    "checker/result": ("frontend/base", "Boost"),
    "checker/platform": ("checker/result", "TBB"),
    "checker/store": ("checker/platform", "xxHash", "Boost"),
    "checker/machine": ("por", "checker/store", "checker/result"),
    "checker/semantics": ("checker/machine",),
    "checker/search": ("checker/semantics", "TBB"),
    "checker/story": ("checker/search", "checker/history"),
    "checker/analysis/safety": ("checker/story",),
    "checker/analysis/traces": ("checker/analysis/liveness", "frontend/passes"),
    "checker/analysis/serial": ("checker/analysis/liveness", "frontend/driver"),
    "checker/history": ("checker/result", "checker/store", "simdjson", "TBB"),
    "checker/analysis/liveness": ("checker/analysis/safety",),
    "checker/replay": ("nlohmann-json","checker/analysis/liveness", "checker/analysis/serial"),
    "checker/analysis/domain": ("checker/analysis/liveness",),
    "checker/analysis/repair": ("checker/analysis/domain", "frontend/driver"),
    "checker/lab": ("frontend/heddle/compile", "checker/result"),
    "checker/report": ("checker/api", "frontend/ir", "nlohmann-json"),
    "checker/api": ("checker/replay", "checker/analysis/traces", "checker/analysis/repair", "checker/lab"),
    "checker/tools/grader": ("checker/report",),
    "checker/tools/debugger": ("checker/report", "libedit"),
    "checker/tools/cli": ("checker/tools/grader", "checker/tools/debugger", "CLI11"),
}

# How the headers of each library begin. Any other <header> belongs to the system.
LIBRARIES: dict[str, tuple[str, ...]] = {
    "Boost": ("boost/",),
    "CLI11": ("CLI/",),
    "TBB": ("tbb/", "oneapi/"),
    "doctest": ("doctest",),
    "fmt": ("fmt/",),
    "libedit": ("editline/", "histedit.h"),
    "nlohmann-json": ("nlohmann/",),
    "simdjson": ("simdjson",),
    "utfcpp": ("utf8",),
    "xxHash": ("xxh",),
}

INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)[">]')


def allowed(part: str) -> set[str]:
    """The folders and libraries that `part` may include, itself among them."""
    return {part}.union(*map(allowed, USES.get(part, ())))


def folder_of(path: str) -> str | None:
    return next((folder for folder in USES if posixpath.normpath(path).startswith(folder + "/")), None)


def library_of(header: str) -> str | None:
    return next((name for name, starts in LIBRARIES.items() if header.startswith(starts)), None)


def faults_of_file(path: str, text: str) -> Iterator[str]:
    folder = folder_of(path)
    if folder is None:
        yield f"{path}: its folder is not in the table of layers"
        return
    for number, line in enumerate(text.splitlines(), start=1):
        if not (include := INCLUDE.match(line)):
            continue
        part = folder_of(include[2]) or library_of(include[2])
        if part is None and include[1] == '"':
            yield f"{path}:{number}: {include[2]} is not a path from the root into a known folder"
        elif part is not None and part not in allowed(folder):
            yield f"{path}:{number}: {folder} may not include {part}"


def sources(root: Path) -> list[Path]:
    return sorted(file for layer in LAYERS for file in (root / layer).rglob("*")
                  if file.suffix in (".hpp", ".cpp", ".inc", ".def"))


def faults(root: Path) -> list[str]:
    return [fault for file in sources(root)
            for fault in faults_of_file(file.relative_to(root).as_posix(), file.read_text(encoding="utf-8"))]
