"""Make the copy of a sheet that students get."""

import base64
import json
import re
from copy import deepcopy
from typing import Any
from urllib.parse import unquote

from glm_notebooks.course import PACKAGES
from glm_notebooks.sheets.markers import HIDDEN_TESTS
from glm_notebooks.sheets.notebook import Cell, Notebook, new_cell, new_notebook
from glm_notebooks.sheets.sheet import Question, Sheet, SheetCell
from glm_notebooks.sheets.syntax import (
    binds,
    check_calls,
    has_plain_test,
    parse,
    without_oracles,
)

# A cell opens with its name, since Colab and others drop cell metadata and ids.
LABEL = re.compile(r"^(?:#|<!--) (?:Answer|Check): ([\w.-]+)(?: -->)?[ \t]*$\n?", re.MULTILINE)
SEALED = re.compile(r'^(# It sets .*\n)?run_sealed\(".*"\)$', re.MULTILINE)
TALLY = "# Tally of the checks"
TALLY_HEADING = "## How far have you got?"

# Only listed metadata is kept: the rest, such as saved widget state, can hold answers.
_NOTEBOOK_METADATA = ("kernelspec", "language_info")
_CELL_METADATA = ("nbgrader", "tags", "jupyter", "slideshow")
_GO_ON = "raises-exception"  # JupyterLab's Run All goes on past an error in such a cell


def student_copy(sheet: Sheet, in_course: bool = False) -> Notebook:
    """The sheet without its solutions, oracles, hidden tests, mark schemes and outputs.

    A handout's checks replay the cases that `assign` records. A copy that stays `in_course`
    runs those of the installed sheet, and links to its solutions.
    """
    shown = [cell for cell in sheet.cells if cell.public.strip() or cell.is_check]
    cells = [_student_cell(cell, sheet, in_course) for cell in shown]
    # Cells are added from the last to the first, so that the places in `shown` still hold.
    if _tallied(sheet):
        end = max(at for at, cell in enumerate(shown) if cell.name) + 1
        cells[end:end] = _closing(sheet, in_course)
        if not (sheet.uses_check and sheet.set_up):
            start = next(at for at, cell in enumerate(shown) if cell.is_code)
            cells.insert(start, _tally_keeper(sheet, in_course))
    if sheet.is_headed_solutions:
        cells.insert(_end_of_introduction(shown), _how_to_work(sheet))
    metadata = _only(sheet.notebook["metadata"], _NOTEBOOK_METADATA)
    return new_notebook(cells, metadata)


def student_text(cell: SheetCell, sheet: Sheet, in_course: bool = False) -> str:
    if cell.is_answer:
        label = "# Answer: {}\n" if cell.is_code else "<!-- Answer: {} -->\n"
        return label.format(cell.name) + cell.public
    if cell.is_check:
        # A cell magic must stay on the first line.
        parts = re.split(r"\A(%%.*\n|)", _check_text(cell, sheet, in_course), maxsplit=1)
        return f"{parts[1]}# Check: {cell.name}\n{parts[2]}"
    if sheet.uses_check and cell in sheet.set_up[-1:]:
        return f"{cell.public}\n\n{_imports(in_course)}"
    return cell.public


def is_sealed(cell: SheetCell, sheet: Sheet) -> bool:
    """Whether a check would show all that earns its mark, as `assert n == 12` does."""
    if not (cell.is_check and cell.points) or HIDDEN_TESTS in cell.source:
        return False
    return has_plain_test(parse(student_text(cell, sheet)))


def keys_file(sheet: Sheet) -> str:
    """The name of the file of recorded cases that goes with a handout."""
    return f"{sheet.path.stem}.checks.json"


def answer_names(cells: list[SheetCell]) -> set[str]:
    answers = (cell for cell in cells if cell.is_code and cell.is_answer)
    return {name for cell in answers for name in binds(parse(cell.source))}


def _check_text(cell: SheetCell, sheet: Sheet, in_course: bool) -> str:
    if not cell.public:
        return 'print("This exercise is checked only in grading.")'
    if not (sheet.uses_check and check_calls(parse(cell.public))):
        more = " so far. More is tested in grading" if HIDDEN_TESTS in cell.source else ""
        return f'{cell.public}\nprint("✓ Right{more}.")'
    if in_course:
        return f'check_exercise("{sheet.path.stem}", "{cell.name}", globals())'
    calls = without_oracles(cell.public, answer_names(sheet.cells))
    more = "\n# More is tested in grading." if HIDDEN_TESTS in cell.source else ""
    return f'check = recorded({_quoted(keys_file(sheet))}, "{cell.name}")\n{calls}{more}'


def _imports(in_course: bool) -> str:
    return (
        "# For the checks, and their tally at the end\n"
        f"from glm_notebooks.tally import {'tally' if in_course else 'run_sealed, tally'}\n"
        f"from helpers.lesson.sheets import {'check_exercise' if in_course else 'recorded'}"
    )


def _tally_keeper(sheet: Sheet, in_course: bool) -> Cell:
    """A sheet that does not use the course must run without it, so it carries the code."""
    code = (PACKAGES / "glm_notebooks" / "tally.py").read_text(encoding="utf-8").rstrip()
    code = _imports(in_course) if sheet.uses_check else code
    source = f"{TALLY}: run this cell first\n{code}"
    return new_cell("code", "tally-keeper", source, jupyter={"source_hidden": True})


def _end_of_introduction(shown: list[SheetCell]) -> int:
    """The place of the first cell that is code, an answer, or the start of a section."""
    for at, cell in enumerate(shown):
        if not cell.is_text or (at > 0 and cell.public.startswith("## ")):
            return at
    return len(shown)


def _how_to_work(sheet: Sheet) -> Cell:
    sentences = ["**How to work.**"]
    if sheet.set_up:
        sentences.append("Run the set-up code below first.")
    if any(cell.is_answer and not cell.is_code for cell in sheet.cells):
        sentences.append(
            "To answer in words, double-click `YOUR ANSWER HERE` and type in its place."
        )
    if any(cell.is_answer and cell.is_code for cell in sheet.cells):
        sentences.append(
            "Write your code in place of `raise NotImplementedError()`, and run that cell."
        )
    if _tallied(sheet):
        sentences.append(
            "Then run the cell under it, which checks your answer and tells you if it is right."
        )
    return new_cell("markdown", "how-to-work", " ".join(sentences))


def _tallied(sheet: Sheet) -> list[Question]:
    """The questions whose check a student can run."""
    return [q for q in sheet.questions if q.cell.is_check and q.cell.public]


def _closing(sheet: Sheet, in_course: bool) -> list[Cell]:
    text = f"{TALLY_HEADING}\n\nChoose *Kernel → Restart Kernel and Run All Cells* for a tally."
    if in_course:
        text += (
            " Then compare all your answers, the written ones too, with the "
            f"[worked solutions](../solutions/{sheet.path.name}). If your copy of the course "
            "lacks them, `glm-notebooks copy FOLDER --solutions` adds them."
        )
    return [
        new_cell("markdown", "worked-solutions", text),
        new_cell("code", "tally", _tally_call(sheet), jupyter={"source_hidden": True}),
    ]


def _tally_call(sheet: Sheet) -> str:
    lines = [TALLY, "tally(", "    {"]
    lines += [f'        "{q.name}": {_quoted(q.title)},' for q in _tallied(sheet)]
    if written := [q for q in sheet.questions if q.cell.is_written]:
        lines += ["    },", "    written=["]
        lines += [f"        {_quoted(question.title)}," for question in written]
        lines += ["    ],", ")"]
    else:
        lines += ["    }", ")"]
    return "\n".join(lines)


def _student_cell(cell: SheetCell, sheet: Sheet, in_course: bool) -> Cell:
    metadata = _only(cell.node["metadata"], _CELL_METADATA)
    if cell.is_answer or cell.is_locked:
        metadata["deletable"] = False
    if cell.is_locked:
        metadata["editable"] = False
    if cell.is_code and cell not in sheet.set_up:
        metadata["tags"] = sorted({*metadata.get("tags", []), _GO_ON})
    cell_id = cell.node.get("id") or f"cell-{cell.index}"
    source = student_text(cell, sheet, in_course)
    if is_sealed(cell, sheet) and not in_course:
        source = re.sub(r"\A%%.*\n", "", source)  # as in grading, without any cell magic
        code = base64.b64encode(source.encode()).decode()
        names = ", ".join(sorted(binds(parse(source)) - {"check"}))
        sets = f"# It sets {names}, so keep nothing of yours there.\n" if names else ""
        source = f'# Check: {cell.name}\n{sets}run_sealed("{code}")'
    copy = new_cell(cell.node["cell_type"], cell_id, source, **metadata)
    pictures = cell.node.get("attachments", {})
    shown = tuple(name for name in pictures if f"attachment:{name}" in unquote(cell.public))
    return copy | {"attachments": _only(pictures, shown)} if shown else copy


def _only(mapping: dict[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: deepcopy(mapping[key]) for key in keys if key in mapping}


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False) if '"' not in text else repr(text)
