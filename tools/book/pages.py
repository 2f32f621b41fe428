"""A page of the book, made from Markdown, a notebook or a file of code."""

import base64
import hashlib
import posixpath
import re
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from jinja2 import Environment, PackageLoader, StrictUndefined
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from tools.markdown import parser

TEMPLATES = Environment(
    loader=PackageLoader("tools.book"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
PARTS: Any = TEMPLATES.get_template("parts.html").module
DECKS = "notebooks/slides/"
QUESTION = "**Check yourself.**"


def address_of(name: str) -> str:
    """Where one of the course's files is in the book. A sheet's solutions are on its page."""
    stem, suffix = posixpath.splitext(name.replace("/solutions/", "/exercises/"))
    if name.startswith(DECKS) and suffix == ".md":
        return f"slides/{stem.removeprefix(DECKS)}.html"
    if suffix in (".md", ".ipynb", ".py"):
        return "index.html" if name == "README.md" else f"{stem}.html"
    return name if suffix else f"{name}.txt"


def way_to_root(address: str) -> str:
    return "../" * address.count("/")


@dataclass
class Page:
    name: str
    body: BeautifulSoup
    explorers: list[dict[str, Any]] = field(default_factory=list)

    @property
    def address(self) -> str:
        return address_of(self.name)

    @property
    def title(self) -> str:
        heading = self.body.select_one("h1")
        return words_of(heading) if heading else self.name

    def place_of(self, tag: Tag) -> str:
        """The file and cell from which a piece of the page came."""
        cell = tag.find_parent(None, {"data-cell": True})
        return f"{cell['data-file']}, cell {cell['data-cell']}" if cell else self.name


def words_of(heading: Tag) -> str:
    """A heading as plain text, once its formulas are typeset."""
    html = re.sub(r"(?s)<annotation.*?</annotation>", "", heading.decode_contents())
    copy = BeautifulSoup(html, "html.parser")
    for duplicate in copy.select(".katex-html"):
        duplicate.decompose()
    return copy.get_text().strip()


def coloured(code: str, language: str, _: str = "") -> str:
    try:
        return highlight(code, get_lexer_by_name(language), HtmlFormatter(nowrap=True))
    except ClassNotFound:
        return escape(code)


def displayed(tex: str) -> str:
    """Equations that stand side by side are set apart, so that a narrow page can stack them."""
    pieces = tex.split(r"\qquad")
    pairs = [("{", "}"), (r"\begin", r"\end"), (r"\left", r"\right")]
    are_whole = all(p.count(left) == p.count(right) for p in pieces for left, right in pairs)
    return PARTS.formula(pieces if are_whole else [tex])


def prose(text: str, *, in_notebook: bool) -> str:
    markdown = parser(in_notebook=in_notebook)
    markdown.options["highlight"] = coloured
    for kind in ("math_block", "math_inline_double"):
        markdown.add_render_rule(kind, lambda _, tokens, i, *rest: displayed(tokens[i].content))
    return markdown.render(text)


def page_of(name: str, html: str) -> Page:
    """Parse a page, make its anchors unique, and let what is too wide scroll by itself."""
    body = BeautifulSoup(html, "html.parser")
    seen: list[str] = []
    for heading in body.select("h1[id], h2[id], h3[id], h4[id]"):
        anchor = str(heading["id"])
        heading["id"] = f"{anchor}-{seen.count(anchor)}" if anchor in seen else anchor
        seen.append(anchor)
    for style in body.select("style"):  # pandas brings its own
        style.decompose()
    for wide in body.select("table, pre"):
        wide.wrap(body.new_tag("div", attrs={"class": "scrolls"}))
    for cell in body.select("td, tbody th"):
        # A formula is still TeX here, which is far longer than what it shows.
        tex = sum(len(formula.get_text()) for formula in cell.select(".math"))
        if len(cell.get_text()) - tex > 30:
            cell["class"] = "wordy"
    for code in body.select(":not(pre) > code"):
        if "-" in code.get_text() and len(code.get_text()) <= 20:  # such as --no-solutions
            code["class"] = "unbroken"
    return Page(name, body)


def from_text(root: Path, name: str) -> Page:
    text = (root / name).read_text(encoding="utf-8")
    if name.endswith(".py"):
        return page_of(name, PARTS.listing(name, coloured(text, "python")))
    return page_of(name, prose(text, in_notebook=False))


@dataclass
class Cells:
    """Renders the cells of one notebook, and writes their pictures into the site."""

    name: str
    site: Path

    def cell(
        self, number: int, cell: NotebookNode, explorers: Any = (), code: bool = True
    ) -> str:
        if cell.cell_type == "markdown":
            html = prose(cell.source, in_notebook=True)
            for file, forms in cell.get("attachments", {}).items():
                kind, data = next(iter(forms.items()))
                html = html.replace(f"attachment:{file}", f"data:{kind};base64,{data}")
        elif cell.cell_type == "code":
            is_folded = cell.metadata.get("jupyter", {}).get("source_hidden", False)
            html = PARTS.code(coloured(cell.source, "ipython3"), is_folded) if code else ""
            # An explorer takes the place of its still, which is its cell's last picture.
            pictures = pictures_of(cell)
            live = dict(zip(map(id, pictures[::-1]), explorers[::-1], strict=False))
            html = "".join(
                [html, *(self.output(out, live.get(id(out))) for out in cell.outputs)]
            )
        else:
            return ""
        is_question = cell.source.startswith(QUESTION)
        return PARTS.cell(self.name, number, html, is_question)

    def output(self, output: NotebookNode, explorer: dict[str, Any] | None) -> str:
        root, forms = way_to_root(self.name), output.get("data", {})
        if explorer:
            explorer["alt"] = alt_text(output)
            return PARTS.explorer(explorer, root)
        if "image/png" in forms:
            png = base64.b64decode(forms["image/png"])
            address = store_figure(png, self.site)
            size = int.from_bytes(png[16:20]), int.from_bytes(png[20:24])
            return PARTS.figure(root + address, alt_text(output), *size)
        if "text/html" in forms:
            return PARTS.output(forms["text/html"])
        if "text/markdown" in forms:
            return prose(forms["text/markdown"], in_notebook=True)
        text = text_of(output)
        is_prose = has_sentence(text.splitlines())
        return PARTS.output(f"<pre{' class=wraps' if is_prose else ''}>{escape(text)}</pre>")


def store_figure(png: bytes, site: Path) -> str:
    """Write a picture into the site, named by its content. Returns its address."""
    address = f"figures/{hashlib.sha256(png).hexdigest()[:16]}.png"
    (site / address).write_bytes(png)
    return address


def pictures_of(cell: NotebookNode) -> list[NotebookNode]:
    return [out for out in cell.get("outputs", []) if "image/png" in out.get("data", {})]


def text_of(output: NotebookNode) -> str:
    """What was printed, or a value as plain text, or an error's message."""
    forms = output.get("data", {})
    return output.get("text") or forms.get("text/plain") or output.get("evalue", "")


def has_sentence(lines: list[str]) -> bool:
    """A line too long for any table is a sentence, such as an error's message."""
    return any(len(line) > 100 for line in lines)


def alt_text(output: NotebookNode) -> str:
    return output.get("metadata", {}).get("image/png", {}).get("alt", "")
