"""Write the notebook to which each lesson links for practice.

python -m tools.practice_notebook
"""

from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from glm_notebooks.contents import number_of
from glm_notebooks.questions import bank
from tools.course import LESSONS, read

PATH = bank.FOLDER / "practice.ipynb"
INTRODUCTION = """# Practice

These questions are like those of an exam, and they have fresh numbers each time. You need
only paper and a calculator. Nothing is recorded, so try as often as you like.

Type a number with a decimal point or a decimal comma, and press Enter. If it is wrong, you may
be told why. Each part also has a hint and a worked solution."""
REVISION = """## Revision

In an exam, nobody tells you which lesson a question comes from. These questions mix lessons
1 to 17. In Jupyter you can change the range, for example to `"1-7"` or `"3,5,11"`."""
MOCK_EXAM = """## A mock exam

Sit a whole paper in the time that it allows, and then mark your answers with its scheme. This
command, typed in a terminal, writes a new paper and its scheme into the folder `mock`:

```
glm-notebooks exam 1-17 --out mock
```"""


def _section(name: str, text: str, which: str) -> list[nbformat.NotebookNode]:
    # Each cell stands alone, since a reader arrives in the middle of the notebook.
    advice = "# Run this cell with Ctrl + Enter, which keeps the question in view."
    code = f"{advice}\nfrom glm_notebooks.questions import practise\n\npractise({which})"
    return [new_markdown_cell(text, id=name), new_code_cell(code, id=f"{name}-questions")]


def _title(lesson: Path) -> str:
    heading = read(lesson).cells[0].source.partition("\n")[0]
    return heading.partition(". ")[2]


def notebook() -> nbformat.NotebookNode:
    cells = [new_markdown_cell(INTRODUCTION, id="title")]
    cells += _section("revision", REVISION, '"1-17"')
    cells.append(new_markdown_cell(MOCK_EXAM, id="mock-exam"))
    for lesson in LESSONS:
        if number := number_of(lesson.name):
            text = f"## Lesson {number}\n\n[{_title(lesson)}](../{lesson.name})"
            cells += _section(f"lesson-{number}", text, str(number))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def main() -> None:
    PATH.write_text(nbformat.writes(notebook()) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
