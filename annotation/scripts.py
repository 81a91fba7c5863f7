"""Joins a page's ES modules into one script. Fetching twenty files took a third of the annotation page's load."""

import hashlib
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from django.contrib.staticfiles import finders

PAGES = ("workbench", "adjudication")

# Our modules use only these two forms. Any other is left as it is, and so is a syntax error in the browser tests.
_IMPORT = re.compile(r'^import (\{[\w, ]+\}) from "([./\w-]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:class|const|function|async function) (\w+))", re.MULTILINE)
_JSDOC = re.compile(r"^ */\*\*.*?\*/\n?", re.MULTILINE | re.DOTALL)


class Script(NamedTuple):
    code: str
    digest: str


@cache
def script_of(page: str) -> Script:
    code = joined(Path(str(finders.find(f"{page}/main.js"))))
    return Script(code, hashlib.sha256(code.encode()).hexdigest()[:12])


def joined(main: Path) -> str:
    """Each module is a function that runs once, after those that it imports, and returns its exports."""
    names: dict[Path, str] = {}
    parts: list[str] = []

    def include(path: Path) -> str:
        if path not in names:
            code = _JSDOC.sub("", path.read_text(encoding="utf-8"))
            code = _IMPORT.sub(lambda found: f"const {found[1]} = {include((path.parent / found[2]).resolve())};", code)
            exports = ", ".join(name for _, name in _EXPORT.findall(code))
            names[path] = "$" + re.sub(r"\W", "_", f"{path.parent.name}_{path.stem}")
            body = _EXPORT.sub(r"\1", code)
            parts.append(f"const {names[path]} = (() => {{\n{body}return {{ {exports} }};\n}})();\n")
        return names[path]

    include(main.resolve())
    return "".join(parts)
