"""What a deck takes from its lesson, with a line such as `@figure plot-data`."""

import re
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import NamedTuple, TypeVar

from bs4 import BeautifulSoup
from nbformat import NotebookNode

from tools.book import BookError
from tools.book.explorers import ByCell
from tools.book.pages import (
    QUESTION,
    Cells,
    coloured,
    has_sentence,
    pictures_of,
    prose,
    text_of,
)
from tools.course import read

Item = TypeVar("Item")


class Taken(NamedTuple):
    html: str
    notes: str = ""
    next_slide: str = ""


class Lesson:
    def __init__(self, root: Path, name: str, site: Path, explorers: ByCell | None) -> None:
        cells = read(root / name).cells
        code = [cell.get("id") for cell in cells if cell.cell_type == "code"]
        self.name = name
        self.cells = {cell.get("id"): cell for cell in cells}
        self.explorers = dict(zip(code, explorers, strict=True)) if explorers else {}
        self.renderer = Cells(name, site)

    def take(self, reference: str) -> Taken:
        kinds: dict[str, Callable[[NotebookNode, str], Taken]] = {
            "@figure": self._figure,
            "@explorer": self._explorer,
            "@formula": _formula,
            "@table": _table,
            "@code": _code,
            "@output": _output,
            "@question": _question,
        }
        kind, *words = reference.split()
        if kind not in kinds or len(words) not in (1, 2):
            raise BookError(f"write one of {', '.join(kinds)}, and then the id of a cell.")
        if words[0] not in self.cells:
            raise BookError(f"{self.name} has no cell with the id {words[0]}.")
        return kinds[kind](self.cells[words[0]], "".join(words[1:]))

    def _figure(self, cell: NotebookNode, which: str) -> Taken:
        return Taken(self.renderer.output(_one(pictures_of(cell), which, "figure"), None))

    def _explorer(self, cell: NotebookNode, which: str) -> Taken:
        # The stills of a cell's explorers are its last pictures.
        number = cell.source.count("explore(")
        stills = pictures_of(cell)[-number:] if number else []
        still = _one(stills, which, "explorer")
        if live := self.explorers.get(cell.id):
            return Taken(self.renderer.output(still, _one(live, which, "explorer")))
        return Taken(f'<div class="still">{self.renderer.output(still, None)}</div>')


def _in_prose(cell: NotebookNode, selector: str) -> list[str]:
    text = cell.source if cell.cell_type == "markdown" else ""
    html = BeautifulSoup(prose(text, in_notebook=True), "html.parser")
    return [str(tag) for tag in html.select(selector)]


def _formula(cell: NotebookNode, which: str) -> Taken:
    return Taken(_one(_in_prose(cell, ".scrolls"), which, "displayed formula"))


def _table(cell: NotebookNode, which: str) -> Taken:
    return Taken(_one(_in_prose(cell, "table"), which, "table"))


def _code(cell: NotebookNode, which: str) -> Taken:
    if cell.cell_type != "code":
        raise BookError("that cell is not code.")
    code = "\n".join(_some(cell.source.splitlines(), which))
    return Taken(f"<pre>{coloured(code, 'ipython3')}</pre>")


def _output(cell: NotebookNode, which: str) -> Taken:
    """What a cell printed. If it shows a table, the table alone."""
    outputs = [out for out in cell.get("outputs", []) if out not in pictures_of(cell)]
    forms = [out.get("data", {}) for out in outputs]
    html = BeautifulSoup("".join(form.get("text/html", "") for form in forms), "html.parser")
    if html.table:
        rows = html.table.select("tbody tr") or html.table.select("tr")
        kept = {id(row) for row in _some(rows, which)}
        for row in rows:
            if id(row) not in kept:
                row.decompose()
        html.table["class"] = "printed"
        return Taken(str(html.table))
    texts = [text_of(out) for out in outputs]
    if not any(texts):
        raise BookError("that cell prints nothing.")
    lines = _some([line for text in texts for line in text.splitlines()], which)
    style = "printed wraps" if has_sentence(lines) else "printed"
    text = escape("\n".join(lines))
    return Taken(f'<pre class="{style}">{text}</pre>')


def _question(cell: NotebookNode, _: str) -> Taken:
    """The question for a vote, its hint for the speaker, and a slide with its answer."""
    folds = dict(re.findall(r"(?s)<summary>(.*?)</summary>(.*?)</details>", cell.source))
    if not cell.source.startswith(QUESTION) or "Answer" not in folds:
        raise BookError("that cell is not a Check yourself question with a folded Answer.")
    question = cell.source.removeprefix(QUESTION).partition("<details")[0].strip()
    answer = _with_options(folds["Answer"].strip(), question)
    hint = f"**Hint:** {folds['Hint'].strip()}\n\n" if "Hint" in folds else ""
    return Taken(
        html=prose(f"## Check yourself\n\n{question}", in_notebook=True),
        notes=f"{hint}**Answer:** {folds['Answer'].strip()}\n\n",
        next_slide=prose(f"## The answer\n\n{answer}", in_notebook=True),
    )


def _with_options(answer: str, question: str) -> str:
    """The answer under the right option, and under any other option that it names."""
    options = dict(re.findall(r"(?m)^- \*\*([A-F])\.\*\*(.*(?:\n  .*)*)", question))
    right = [letter for letter in options if answer.startswith(f"**{letter}.**")]
    if not right:
        return answer
    reason = answer.removeprefix(f"**{right[0]}.**").strip()
    named = [letter for letter in options if re.search(rf"\w {letter}\b", reason)]
    shown = [f"- **{letter}.**{options[letter]}" for letter in dict.fromkeys(right + named)]
    return "\n".join([*shown, "", reason])


def _one(items: list[Item], which: str, kind: str) -> Item:
    """The only item, or the one that `which` counts from 1."""
    if not items:
        raise BookError(f"that cell has no {kind}.")
    if not which and len(items) == 1:
        return items[0]
    if not which.isdecimal() or not 1 <= int(which) <= len(items):
        raise BookError(f"say which {kind}, with a number from 1 to {len(items)}.")
    return items[int(which) - 1]


def _some(lines: list[Item], which: str) -> list[Item]:
    """All the lines, or those that `which` names, as in 2-4 or 1,3-4."""
    if not which:
        return lines
    chosen = []
    for part in which.split(","):
        span = re.fullmatch(r"(\d+)(?:-(\d+))?", part)
        first, last = (int(span[1]), int(span[2] or span[1])) if span else (0, 0)
        if not 1 <= first <= last <= len(lines):
            raise BookError(f"choose among lines 1 to {len(lines)}, as in 1-2 or 1,3-4.")
        chosen += lines[first - 1 : last]
    return chosen
