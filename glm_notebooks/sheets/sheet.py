"""An exercise sheet in nbgrader's cell format: what each cell is for, and what students see."""

import math
import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from glm_notebooks.course import course_sheet
from glm_notebooks.errors import ClassroomError
from glm_notebooks.sheets.markers import (
    HIDDEN_TESTS,
    MARK_SCHEME,
    SOLUTION,
    Region,
    regions,
    without_markers,
)
from glm_notebooks.sheets.notebook import Cell, Notebook, read_notebook

CODE_STUB = ["# YOUR CODE HERE", "raise NotImplementedError()"]
TEXT_STUB = ["YOUR ANSWER HERE"]
HEADING = re.compile(r"^(#{1,6}) +(.+)", re.MULTILINE)
_SOLUTIONS_HEADING = re.compile(r"\A# Solutions\b(?! of)")
_IMPORTS_CHECK = re.compile(r"helpers\.lesson(\.| import .*)checks")  # the course's `check`


@dataclass(frozen=True, eq=False)
class SheetCell:
    index: int
    name: str  # nbgrader's grade_id
    is_code: bool
    is_answer: bool
    points: float | None
    source: str
    public: str  # the source without its solutions, hidden tests and mark schemes
    scheme: str  # its mark scheme, if it holds one
    model_answer: str  # of an answer cell
    node: Cell

    @property
    def is_check(self) -> bool:
        return self.is_code and self.points is not None and not self.is_answer

    @property
    def is_given(self) -> bool:
        """Code that the sheet supplies, such as its set-up."""
        return self.is_code and self.points is None and not self.is_answer

    @property
    def is_locked(self) -> bool:
        """Code that runs as the sheet has it, wherever it stands."""
        is_marked_so = self.node["metadata"].get("nbgrader", {}).get("locked")
        return self.is_check or bool(self.is_given and is_marked_so)

    @property
    def is_written(self) -> bool:
        """Marked by hand. A task cell without points is only a home for a mark scheme."""
        has_points = self.points is not None and (self.is_answer or self.points > 0)
        return has_points and not self.is_check

    @property
    def is_text(self) -> bool:
        """Prose that students see."""
        return bool(self.public) and not (self.is_code or self.is_answer)


@dataclass(frozen=True, eq=False)
class Question:
    """One column of the marks."""

    name: str
    title: str
    points: float
    cell: SheetCell  # the check, or the cell that is marked by hand
    cells: list[SheetCell]  # from its task to its mark scheme

    @cached_property
    def wording(self) -> str:
        """What a written question asks. For code, the check decides that."""
        texts = [cell.public for cell in self.cells if cell.is_text]
        return "\n".join(texts) if self.cell.is_written else ""


class Sheet:
    def __init__(self, path: Path, notebook: Notebook) -> None:
        self.path = path
        self.notebook = notebook
        self.cells = parse_sheet(notebook)
        self.title = title_of(notebook) or path.stem  # as students see it
        # Such a sheet is written to be read, so its student copy must say how to answer.
        self.is_headed_solutions = bool(_SOLUTIONS_HEADING.match(_title_cell(notebook)))
        code = [cell for cell in self.cells if cell.is_code]
        # The code before the first answer or check, which is the same for every student.
        self.set_up = list(takewhile(lambda cell: cell.is_given, code))
        self.uses_check = any(_IMPORTS_CHECK.search(cell.source) for cell in code)
        self.questions = self._questions()
        self.points = sum(question.points for question in self.questions)

    def question(self, name: str) -> Question:
        return {question.name: question for question in self.questions}[name]

    def _questions(self) -> list[Question]:
        questions: list[Question] = []
        start = 0
        heading = ""
        for cell in self.cells:
            if not (cell.is_check or cell.is_written):
                continue
            end = self._end_of_question(cell)
            headed = [c for c in self.cells[start:end] if c.is_text and HEADING.match(c.public)]
            if headed:
                heading = headed[-1].public.partition("\n")[0].strip("# ")
            if headed and not questions:  # all before it is the sheet's introduction
                start = headed[-1].index
            has_own_heading = headed and heading != self.title
            title = heading if has_own_heading else f"{heading}: {cell.name}".removeprefix(": ")
            cells = self.cells[start:end]
            questions.append(Question(cell.name, title, cell.points or 0, cell, cells))
            start = end
        return questions

    def _end_of_question(self, graded: SheetCell) -> int:
        """After its last mark scheme, before which given code may draw the answer."""
        end = graded.index + 1
        for cell in self.cells[end:]:
            if _is_mark_scheme(cell):
                end = cell.index + 1
            elif not cell.is_given:
                break
        return end


def load_sheet(name: str) -> Sheet:
    """The sheet at a path, or the course's sheet with that name or number."""
    path = Path(name) if Path(name).is_file() else course_sheet(name)
    try:
        return Sheet(path, read_notebook(path.read_bytes()))
    except ClassroomError as error:
        raise ClassroomError(f"{path}: {error}") from None


def title_of(notebook: Notebook) -> str:
    heading = _title_cell(notebook).partition("\n")[0]
    return _headed_exercises(heading).strip("# ")


def _title_cell(notebook: Notebook) -> str:
    texts = (cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "markdown")
    return next((text for text in texts if text.startswith("# ")), "")


def _headed_exercises(text: str) -> str:
    return _SOLUTIONS_HEADING.sub("# Exercises", text)


def parse_sheet(notebook: Notebook) -> list[SheetCell]:
    """The cells of a sheet. Anything that could leak or muddle a mark is refused."""
    cells: list[SheetCell] = []
    for index, node in enumerate(notebook["cells"]):
        try:
            cell = _parse_cell(index, node)
            if cell.name and any(cell.name == other.name for other in cells):
                raise ClassroomError(f"an earlier cell has the same grade_id, {cell.name!r}.")
        except ClassroomError as error:
            raise ClassroomError(f"cell {index + 1}: {error}") from None
        if cell.is_text and cell.source == _title_cell(notebook):
            cell = replace(cell, public=_headed_exercises(cell.public))
        cells.append(cell)
    if not any(cell.is_answer or cell.is_check or cell.is_written for cell in cells):
        raise ClassroomError(
            "no cell is marked as an answer or a check. `glm-notebooks new` starts a sheet."
        )
    return cells


def _is_mark_scheme(cell: SheetCell) -> bool:
    return not (cell.public or cell.is_check or cell.is_written)


def _parse_cell(index: int, node: Cell) -> SheetCell:
    meta = node["metadata"].get("nbgrader", {})
    if not isinstance(meta, dict):
        raise ClassroomError('its "nbgrader" metadata must be a JSON object.')
    source = node["source"]
    name = str(meta.get("grade_id") or "")
    is_code = node["cell_type"] == "code"
    is_answer = bool(meta.get("solution"))
    is_graded = bool(meta.get("grade") or meta.get("task"))
    points = meta.get("points") if is_graded else None
    if (is_answer or is_graded) and not re.fullmatch(r"[\w.-]+", name):
        raise ClassroomError("its grade_id must be made of letters, digits, _ and -.")
    if is_graded and not (isinstance(points, int | float) and 0 <= points < math.inf):
        raise ClassroomError(f"the points of {name!r} must be a number, 0 or more.")
    if is_graded and name in ("student", "total", "status"):
        raise ClassroomError(f"grades.csv has its own column {name!r}. Use another grade_id.")
    if is_graded and not (is_code or is_answer or meta.get("task")):
        raise ClassroomError('a written answer needs "solution": true, or students see it.')

    runs = regions(source, is_code)
    kinds = [kind for kind, _ in runs]
    if SOLUTION in kinds and not is_answer:
        raise ClassroomError('it holds a solution, but its metadata lacks "solution": true.')
    if HIDDEN_TESTS in kinds and not is_graded:
        raise ClassroomError('it holds hidden tests, but its metadata lacks "grade": true.')
    if is_code and is_graded and not is_answer:
        _vet_check(source, HIDDEN_TESTS in kinds)

    # A cell that was made to hold a mark scheme stays hidden if its markers are typed over.
    if meta.get("task") and not points and name.endswith(("_scheme", "_worked")):
        runs = [(MARK_SCHEME, source.split("\n"))]
    public = _public(runs, is_code, is_answer)
    scheme = _joined([run for run in runs if run[0] == MARK_SCHEME])
    model = _joined([run for run in runs if run[0] != MARK_SCHEME]) if is_answer else ""
    return SheetCell(
        index, name, is_code, is_answer, points, source, public, scheme, model, node
    )


def _public(runs: list[Region], is_code: bool, is_answer: bool) -> str:
    stub = CODE_STUB if is_code else TEXT_STUB
    if is_answer and not any(kind == SOLUTION for kind, _ in runs):
        return "\n".join(stub)  # as in nbgrader, the whole cell is then the solution
    public: list[str] = []
    for kind, lines in runs:
        if kind is None:
            public += lines
        elif kind == SOLUTION:
            indent = lines[0].removesuffix(lines[0].lstrip())
            public += [indent + line for line in stub]
    return "\n".join(public).strip("\n")


def _joined(runs: list[Region]) -> str:
    lines = [line for _, run in runs for line in run]
    return without_markers("\n".join(lines))


def _vet_check(source: str, has_hidden_tests: bool) -> None:
    if re.search(r"^\s*#+[ A-Z]*AUTOTEST", source, re.MULTILINE):
        raise ClassroomError("nbgrader's AUTOTEST is not supported. Write the test out.")
    if not re.search(r"^\s*[^#\s]", source, re.MULTILINE):
        raise ClassroomError("this check holds no code, so any answer would pass it.")
    if not has_hidden_tests and re.search(r"#\W*hidden[ _-]test", source, re.IGNORECASE):
        raise ClassroomError(
            "a comment speaks of hidden tests, but none are hidden. Put them between "
            "### BEGIN HIDDEN TESTS and ### END HIDDEN TESTS, or reword the comment."
        )
