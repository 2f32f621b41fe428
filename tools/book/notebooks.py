"""The pages of lessons, and of sheets with their solutions folded in."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from glm_notebooks.sheets.markers import without_markers
from glm_notebooks.sheets.sheet import TEXT_STUB
from tools.book.explorers import ByCell
from tools.book.pages import PARTS, Cells, Page, alt_text, page_of, pictures_of
from tools.contents import Contents
from tools.course import read

TALLY = ("worked-solutions", "tally")  # ids of the closing cells, which need a kernel
HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]


def figures_without_alt_text(contents: Contents) -> Iterator[tuple[str, str]]:
    for name in (name for name in contents.names if name.endswith(".ipynb")):
        for number, cell in enumerate(read(contents.root / name).cells, start=1):
            if not all(alt_text(picture) for picture in pictures_of(cell)):
                problem = (
                    f"{name}, cell {number}, which begins {cell.source[:40]!r}: a "
                    "figure has no alt text. Show it with "
                    'plots.show(fig, "its point"), then run the notebook and save it.'
                )
                yield name, problem


def lesson(contents: Contents, name: str, explorers: ByCell, site: Path) -> Page:
    cells, by_cell = Cells(name, site), iter(explorers)
    numbered = list(enumerate(read(contents.root / name).cells, start=1))
    html = [
        cells.cell(number, cell, next(by_cell) if cell.cell_type == "code" else ())
        for number, cell in numbered
    ]
    page = page_of(name, "".join(html))
    for number, cell in numbered:
        if cell.metadata.get("jp-MarkdownHeadingCollapsed"):
            _collapse(page, number)
    page.explorers = [explorer for shown in explorers for explorer in shown]
    return page


def _collapse(page: Page, number: int) -> None:
    """Fold a cell's section under its heading, up to the next heading that is as high."""
    cell = page.body.select(f'.cell[data-cell="{number}"]')[0]
    heading = cell.find(HEADINGS)
    if heading is None:
        return
    section = [cell]
    for following in cell.find_next_siblings(class_="cell"):
        if following.find(HEADINGS[: HEADINGS.index(heading.name) + 1]):
            break
        section.append(following)
    fold = page.body.new_tag("details", attrs={"class": "section"})
    cell.insert_before(fold)
    fold.extend([heading.wrap(page.body.new_tag("summary")), *section])


def sheet(contents: Contents, name: str, site: Path) -> Page:
    """The sheet for reading, with a fold after each exercise if solutions are listed."""
    cells, student = Cells(name, site), read(contents.root / name).cells
    answers = _answers(contents, name, {cell.id for cell in student}, site)
    html: list[str] = []
    waiting: list[str] = []
    for number, cell in enumerate(student, start=1):
        grading = cell.metadata.get("nbgrader", {})
        if waiting and not (grading.get("solution") or grading.get("grade")):
            html.append(PARTS.solution("".join(waiting)))
            waiting.clear()
        if not _needs_jupyter(cell):
            html.append(cells.cell(number, cell))
        if number == 1:
            html.append(PARTS.only_to_read())
        waiting += answers.get(cell.id, [])
    if waiting:
        html.append(PARTS.solution("".join(waiting)))
    return page_of(name, "".join(html))


def _needs_jupyter(cell: NotebookNode) -> bool:
    """Whether it is the blank for a written answer, the call of a check, or the tally."""
    if cell.cell_type == "markdown" and cell.metadata.get("nbgrader", {}).get("solution"):
        return cell.source.endswith(TEXT_STUB[0])
    return cell.id in TALLY or "\ncheck_exercise(" in cell.source


def _answers(
    contents: Contents, sheet: str, shared: set[str], site: Path
) -> dict[str, list[str]]:
    """What only the solutions have, under the id of the student's cell that it follows."""
    name = sheet.replace("/exercises/", "/solutions/")
    answers: dict[str, list[str]] = defaultdict(list)
    if name not in contents.names:
        return answers
    cells, last = Cells(name, site), ""
    for number, cell in enumerate(read(contents.root / name).cells, start=1):
        grading = cell.metadata.get("nbgrader", {})
        cell.source = without_markers(cell.source)
        last = cell.id if cell.id in shared else last
        if grading.get("solution") or cell.id not in shared:
            answers[last].append(cells.cell(number, cell))
        elif grading.get("grade"):  # a worked solution may quote what the check prints
            answers[last].append(cells.cell(number, cell, code=False))
    return answers
