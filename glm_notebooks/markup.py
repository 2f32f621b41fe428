"""Markdown and its maths, as HTML that needs no script and no network."""

import html
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

MAX_FORMULA = 5_000  # characters; a longer one is shown as it was typed
_UNSAFE = ("href", "style", "class", "id")
_OPENERS = ("=", "(", "[", ",", "<", ">", "≈", "×")
_SCRIPT_COUNTS = {"msub": 1, "msup": 1, "msubsup": 2}


@lru_cache(maxsize=4096)
def formula(latex: str, is_block: bool) -> str:
    as_typed = f"<code>{html.escape(latex)}</code>"
    if len(latex) > MAX_FORMULA or re.search(r"\\(def|(re)?newcommand)\b", latex):
        return as_typed  # a macro can grow without bound
    latex = re.sub(r"\{aligned\}", "{align*}", latex)
    # A prime is a raised sign already. As a superscript, Chrome prints it as a speck.
    latex = latex.replace("''", "″").replace("'", "′")
    # With braces the library writes the styled letter itself, and Chrome knows no other way.
    latex = re.sub(r"(\\mathbf|\\mathcal) ([A-Za-z])", r"\1{\2}", latex)
    try:
        tree = convert_to_element(latex, display="block" if is_block else "inline")
    except Exception:  # the library has no one error for bad LaTeX
        return as_typed
    for element in tree.iter():
        # The library's own serialiser would let \text{<b>} through as a tag.
        element.text = html.unescape(element.text or "")
        element.attrib = {k: v for k, v in element.attrib.items() if k not in _UNSAFE}
        _group_base(element)
        _space_out(element)
    return ElementTree.tostring(tree, encoding="unicode")


def _group_base(element: ElementTree.Element) -> None:
    """Join a matrix to its brackets, or a browser prints its power beside it, and not above."""
    scripts = _SCRIPT_COUNTS.get(element.tag)
    if scripts and len(element) > scripts + 1:
        base = ElementTree.Element("mrow")
        base.extend(element[:-scripts])
        element[:-scripts] = [base]


def _space_out(row: ElementTree.Element) -> None:
    """Space as LaTeX does: around the name of a function, and not after a number's sign."""
    for before, child in zip([None, *row], row, strict=False):
        text = html.unescape(child.text or "")
        if text in ("log", "ln", "exp") and row.tag == "mrow":
            child.tag = "mo"
            child.attrib = {"lspace": "0" if before is None else "0.17em", "rspace": "0.17em"}
        elif (
            text == "−" and before is not None and html.unescape(before.text or "") in _OPENERS
        ):
            child.set("form", "prefix")


def _image(_: Any, tokens: Sequence[Token], at: int, __: Any, pictures: dict[str, str]) -> str:
    address, words = str(tokens[at].attrs["src"]), html.escape(tokens[at].content)
    picture = pictures.get(unquote(address).removeprefix("attachment:"))
    if picture or address.startswith("data:"):
        return f'<img src="{html.escape(picture or address)}" alt="{words}">'
    return f"<em>[a picture that is not in the notebook: {html.escape(address)}]</em>"


def markdown_parser(
    allows_html: bool, maths: Callable[[str, bool], str] = formula
) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": allows_html}).enable(["table", "strikethrough"])
    parser.use(amsmath_plugin, renderer=lambda latex: maths(latex, True))
    parser.use(
        dollarmath_plugin,
        allow_labels=False,
        double_inline=True,
        renderer=lambda latex, options: maths(latex, options["display_mode"]),
    )
    parser.add_render_rule("image", _image)
    return parser
