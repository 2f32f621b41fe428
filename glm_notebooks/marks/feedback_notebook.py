"""Feedback as a notebook, since Canvas returns a file under the name that the student sent."""

import base64

from glm_notebooks.marks.rendering import with_line_breaks
from glm_notebooks.marks.spreadsheet import number
from glm_notebooks.marks.standing import Mark, Student
from glm_notebooks.marks.store import Store
from glm_notebooks.sheets.notebook import Cell, as_file, attachments, new_cell, python_notebook
from glm_notebooks.submissions.findings import ShownCell


def feedback_notebook(store: Store, student: Student) -> bytes:
    sheet = store.sheet
    total = f"{number(student.total)} of {number(sheet.points)} points"
    cells = [_text(f"# Feedback on {sheet.title}\n\n{student.label}: **{total}**")]
    shows_answers = store.settings().answers
    for mark in student.marks:
        points = f"{number(mark.points)} of {number(mark.question.points)}"
        cells.append(_text(f"## {mark.question.title}\n\n**{points}**"))
        cells += _work(store.work(student.key, mark.question.name))
        cells += map(_text, _verdict(mark))
        if shows_answers:
            cells += _model_answer(mark)
    for former in student.former:
        if former.comment:
            comment = with_line_breaks(former.comment)
            cells.append(_text(f"## {former.question} (not counted)\n\n{comment}"))
    if elsewhere := _work(store.work(student.key, "")):
        cells += [_text("## Elsewhere in the notebook"), *elsewhere]
    return as_file(python_notebook(cells))


def _text(source: str, pictures: dict[str, str] | None = None) -> Cell:
    cell = new_cell("markdown", "", source)
    if pictures:
        cell["attachments"] = {name: _bundle(address) for name, address in pictures.items()}
    return cell


def _verdict(mark: Mark) -> list[str]:
    finding = mark.finding
    paragraphs = []
    if finding.passed:
        paragraphs.append("✓ The check passed.")
    elif finding.passed is False:
        message = "A hidden test failed." if finding.is_hidden else finding.message
        indented = "".join(f"    {line}\n" for line in message.splitlines())
        paragraphs.append(f"The check said:\n\n{indented}")
    if mark.is_overridden:
        paragraphs.append("This mark was given by hand, in place of the check's.")
    if mark.comment:
        paragraphs.append(f"**Comment**\n\n{with_line_breaks(mark.comment)}")
    return paragraphs


def _model_answer(mark: Mark) -> list[Cell]:
    cells = []
    for cell in mark.question.cells:
        if cell.model_answer.strip() and cell.is_code:
            cells.append(new_cell("code", "", cell.model_answer))
        elif cell.model_answer.strip():
            pictures = attachments(cell.node).items()
            shown = {name: address for name, address in pictures if name in cell.model_answer}
            cells.append(_text(cell.model_answer, shown))
    return [_text("**Model answer**"), *cells] if cells else []


def _work(shown: list[ShownCell]) -> list[Cell]:
    cells = []
    for each in (each for each in shown if not each["is_altered"]):
        if each["is_code"]:
            cell = new_cell("code", "", each["source"])
            saved = [(kind, content) for kind, content in each["outputs"] if kind != "error"]
            cell["outputs"] = [_output(kind, content) for kind, content in saved]
        else:
            cell = _text(each["source"], each["pictures"])
        cells.append(cell)
    return cells


def _output(kind: str, content: str) -> dict:
    if kind == "picture":
        data = _bundle(content)
    else:
        data = {"text/markdown" if kind == "markdown" else "text/plain": content}
    return {"output_type": "display_data", "data": data, "metadata": {}}


def _bundle(address: str) -> dict[str, str]:
    """A picture as a notebook stores it, from its `data:` address."""
    kind, _, content = address.removeprefix("data:").partition(";base64,")
    if kind == "image/svg+xml":  # which a notebook keeps as text
        content = base64.b64decode(content).decode(errors="replace")
    return {kind: content} if kind else {}
