"""Build a sheet, so that nobody has to type nbgrader's cell metadata."""

from glm_notebooks.errors import ClassroomError
from glm_notebooks.sheets.notebook import Cell, Notebook, new_cell, python_notebook

Exercises = list[tuple[str, float]]  # names and points

_SET_UP = "import numpy as np\nimport pandas as pd\n\nfrom helpers.lesson.checks import check"
_ANSWER = """def {function}(values):
    ### BEGIN SOLUTION
    return np.mean(values)
    ### END SOLUTION"""
_CHECK = """# Students see only check({function}).
# Plain assert statements work here too, and are sealed unless there is a hidden test.
def simulate(rng):
    return (rng.normal(size=rng.integers(5, 20)),)


def oracle(values):
    return sum(values) / len(values)


check({function}, oracle, simulate, cases={{"1, 2 and 6": (np.array([1, 2, 6]),)}})"""
_MODEL_ANSWER = """**Model answer** (keep it to this cell, which students get blank).

When a few values lie far out."""
_SCHEME = """<!-- === BEGIN MARK SCHEME === -->

**Mark scheme** (only markers see it). Full points for naming outliers or skew.

<!-- === END MARK SCHEME === -->"""


def code_exercise(name: str, task: str, answer: str, check: str, points: float) -> list[Cell]:
    return [
        new_cell("markdown", "", task),
        _graded("code", f"{name}_answer", answer, solution=True),
        _graded("code", name, check, grade=True, locked=True, points=points),
    ]


def written_exercise(
    name: str, task: str, answer: str, scheme: str, points: float
) -> list[Cell]:
    return [
        new_cell("markdown", "", task),
        _graded("markdown", name, answer, solution=True, grade=True, points=points),
        _graded("markdown", f"{name}_scheme", scheme, task=True, locked=True, points=0),
    ]


def new_sheet(title: str, set_up: str, cells: list[Cell]) -> Notebook:
    cells = [new_cell("markdown", "", f"# {title}"), new_cell("code", "", set_up), *cells]
    return python_notebook(cells)


def example_sheet(title: str, code: Exercises, written: Exercises) -> Notebook:
    """A working sheet with an example in each exercise, to be typed over."""
    cells = []
    for name, points in code:
        if not name.isidentifier() or name in ("check", "oracle", "simulate", "tally"):
            raise ClassroomError(f"{name!r} cannot name the function. Choose another name.")
        task = f"## {name}\n\nWrite `{name}(values)`, which returns their mean."
        answer = _ANSWER.format(function=name)
        check = _CHECK.format(function=name)
        cells += code_exercise(name, task, answer, check, points)
    for name, points in written:
        task = f"## {name}\n\nWhen is the median a better summary than the mean?"
        cells += written_exercise(name, task, _MODEL_ANSWER, _SCHEME, points)
    return new_sheet(title, _SET_UP, cells)


def paper_sheet(title: str, questions: Exercises) -> Notebook:
    """A sheet of headings and points alone, to hold the marks of an exam on paper."""
    cells = []
    for name, points in questions:
        cells += written_exercise(name, f"## {name}", "", "", points)
    return new_sheet(title, "", cells)


def _graded(kind: str, name: str, source: str, **settings: float) -> Cell:
    flags = dict.fromkeys(["grade", "locked", "solution", "task"], False)
    metadata = {"schema_version": 3, "grade_id": name, **flags, **settings}
    return new_cell(kind, "", source, nbgrader=metadata)
