"""The files beside a sheet that it uses.

Only files that its code opens or its text links to are taken, since its folder may also hold
other sheets, solutions and marks.
"""

import ast
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePath
from urllib.parse import unquote

from glm_notebooks.errors import ClassroomError
from glm_notebooks.files import Files
from glm_notebooks.sheet import Sheet
from glm_notebooks.student import student_text
from glm_notebooks.syntax import imports, parse

_QUOTED = re.compile(r"""(?=(["'`])([^"'`\n]{1,200})\1)""")
_BARE = re.compile(r"[\w./-]{1,200}\.\w+")
_LINK = re.compile(r"""(?:\]\(<?|(?:src|href)=["'])([^)>"'#\n]+)""")
# The gap in `Path("data") / "rain.csv"` and in `os.path.join("data", "rain.csv")`.
_JOIN = re.compile(r"""["']\)?\s*[/,]\s*["']""")


@dataclass(frozen=True)
class DataFiles:
    public: Files  # handed out
    in_answers: Files  # opened only by a solution
    withheld: Files  # opened only by what a check hides
    mentioned: list[str]  # by the text alone


def data_files(sheet: Sheet, include: Iterable[str]) -> DataFiles:
    def present(names: Iterable[str]) -> set[str]:
        relative = (os.path.normpath(name) for name in names if not PurePath(name).anchor)
        return {name for name in relative if _is_data(sheet.path.parent / name)}

    def opened(sources: Iterable[str]) -> set[str]:
        return present(name for source in sources for name in named_in_code(source))

    def read(names: set[str]) -> Files:
        return {name: (sheet.path.parent / name).read_bytes() for name in sorted(names)}

    code = [cell for cell in sheet.cells if cell.is_code]
    prose = "\n".join(cell.public for cell in sheet.cells if cell.is_text)
    mentioned = present([*_BARE.findall(prose), *(m[2] for m in _QUOTED.finditer(prose))])
    answers = opened(cell.source for cell in code if cell.is_answer)
    public = opened(student_text(cell, sheet) for cell in code)
    public |= present(unquote(link).strip() for link in _LINK.findall(prose))
    public |= mentioned & answers  # the task says which file to read
    public |= _included(include, sheet.path.parent)
    in_answers = {name for name in answers - public if not name.endswith(".py")}
    withheld = opened(cell.source for cell in code if cell.is_check) - public - in_answers
    return DataFiles(read(public), read(in_answers), read(withheld), sorted(mentioned - public))


def named_in_code(source: str) -> set[str]:
    """Whatever might be a file's name: strings, modules, and the words after a magic."""
    tree = parse(source)
    code, magics = ast.unparse(tree), "\n".join(re.findall(r"(?m)^\s*[%!].*", source))
    texts = (code, _JOIN.sub("/", code), magics)
    names = {match[2] for text in texts for match in _QUOTED.finditer(text)}
    for module in imports(tree):
        names |= {module.replace(".", "/") + end for end in (".py", "/__init__.py")}
    return names | set(_BARE.findall(magics))


def _included(names: Iterable[str], folder: Path) -> set[str]:
    files = []
    for name in names:
        path = folder / name
        found = [file for file in [path, *path.rglob("*")] if _is_data(file)]
        if not found:
            raise ClassroomError(f"--include {name}: there is no data file at {path}.")
        files += found
    return {os.path.relpath(file, folder) for file in files}


def _is_data(path: Path) -> bool:
    is_private = path.name.startswith(".") or path.suffix.lower() == ".ipynb"
    return not is_private and os.path.isfile(path)
