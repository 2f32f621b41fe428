"""The practice page, whose questions are drawn now and checked by a script, and a mock exam."""

import json
import re
from pathlib import Path
from typing import Any

from markupsafe import Markup

from glm_notebooks.errors import ClassroomError
from glm_notebooks.files import write
from glm_notebooks.questions import bank, paper, parts, selection
from glm_notebooks.questions.display import html, image, piece
from glm_notebooks.questions.kinds import Kind
from glm_notebooks.questions.writing import Question
from tools.book import BookError
from tools.book.pages import TEMPLATES, Cells, Page, page_of, store_figure, way_to_root
from tools.contents import Contents
from tools.course import read

NOTEBOOK = "notebooks/questions/practice.ipynb"
VERSIONS = 8  # of each kind
SEED = 1
MOCK_SEED = 2
ROOT = way_to_root(NOTEBOOK)


def page(contents: Contents, site: Path) -> Page:
    try:
        return _page(contents, site)
    except ClassroomError as error:
        raise BookError(str(error)) from error


def _page(contents: Contents, site: Path) -> Page:
    pieces: Any = TEMPLATES.get_template("practice.html").module
    cells, body, asked = Cells(NOTEBOOK, site), [], set()
    for number, cell in enumerate(read(contents.root / NOTEBOOK).cells, start=1):
        if cell.cell_type == "code":
            lessons = _lessons_in(cell.source, contents)
            asked.update(lessons)
            body.append(pieces.place(lessons))
        else:
            body.append(cells.cell(number, cell))
        if cell.id == "mock-exam" and (lessons := _lessons_in(cell.source, contents)):
            _write_mock_exam(lessons, site)
            body.append(pieces.mock_exam(ROOT))
    for lesson in asked:
        _write_questions(lesson, site)
    write(site / "static" / "question.css", piece("style").encode())
    rules = {
        "number": parts.NUMBER,
        "right": piece("verdict", True, parts.RIGHT),
        "wrong": piece("verdict", False, parts.WRONG),
        "unreadable": piece("verdict", False, parts.UNREADABLE),
    }
    body.append(pieces.scripts(ROOT, json.dumps(rules), VERSIONS))
    return page_of(NOTEBOOK, "".join(body))


def _lessons_in(source: str, contents: Contents) -> list[str]:
    """Of the lessons that a cell's call or command names, those that the book can ask about."""
    ends = re.findall(r'(?:practise\("?|glm-notebooks exam )(\d+)(?:-(\d+))?', source)
    wanted = [str(n) for first, last in ends for n in range(int(first), int(last or first) + 1)]
    files = bank.course_files()
    lessons = [lesson for lesson in wanted if lesson in bank.sources()]
    return [n for n in lessons if f"notebooks/{files[n].stem}.ipynb" in contents.names]


def _write_mock_exam(lessons: list[str], site: Path) -> None:
    plan = selection.plan(lessons, None, MOCK_SEED)
    for name, content in paper.pages(plan, 1, MOCK_SEED, "A mock exam").items():
        write(site / "mock" / name, content)


def _write_questions(lesson: str, site: Path) -> None:
    """As a script, since a page that is opened from a folder may not fetch a file."""
    kinds = [
        [_version(kind, drawn, site) for drawn in kind.versions(SEED, VERSIONS)]
        for kind in bank.find([lesson])
    ]
    data = json.dumps(kinds, ensure_ascii=False, separators=(",", ":"))
    write(site / "practice" / f"{lesson}.js", f"QUESTIONS[{lesson}] = {data};\n".encode())


def _version(kind: Kind, drawn: Question, site: Path) -> list[dict[str, Any]]:
    def show(block: parts.Block) -> Markup:
        if not isinstance(block, parts.Picture):
            return html(block)
        return image(block, ROOT + store_figure(block.png, site))

    return [
        {
            "task": piece("task", kind, drawn, at, None, show),
            "help": piece("help", part),
            **_verdicts(part),
        }
        for at, part in enumerate(drawn.parts)
    ]


def _verdicts(part: parts.Number | parts.Choice) -> dict[str, Any]:
    if isinstance(part, parts.Choice):
        options = {key: piece("verdict", *part.judge(key), f"{key}: ") for key in part.lettered}
        return {"options": options}
    slips = [(*part.bounds(s.value), piece("verdict", False, s.diagnosis)) for s in part.slips]
    return {"right": part.bounds(part.answer), "slips": slips}
