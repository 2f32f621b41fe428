"""Read a notebook that may have passed through any editor, and write one."""

import base64
import json
import re
from contextlib import suppress
from typing import Any

from glm_notebooks.errors import ClassroomError

Notebook = dict[str, Any]
Cell = dict[str, Any]
_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/svg+xml")
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def read_notebook(content: bytes) -> Notebook:
    """A version 4 notebook whose cells each have a type, a text source and metadata.

    `nbformat.read` would refuse or warn about lost metadata and repeated cell ids, which
    are no reason to deny a student their marks.
    """
    try:
        notebook = json.loads(content)
        for node in [notebook, *notebook["cells"]]:
            node["metadata"] = dict(node.get("metadata") or {})
        for cell in notebook["cells"]:
            cell["cell_type"] = str(cell["cell_type"])
            cell["source"] = text(cell.get("source")).replace("\r\n", "\n")
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError) as error:
        problem = f"the file is empty, damaged or not a notebook ({error})"
        raise ClassroomError(problem) from None
    return notebook


def text(value: Any) -> str:
    """A notebook stores text either whole or as a list of lines."""
    return "".join(value or "").encode(errors="replace").decode()


def attachments(cell: Cell) -> dict[str, str]:
    with suppress(AttributeError, TypeError):  # odd pictures or outputs cost no marks
        return {name: _picture(data) for name, data in cell.get("attachments", {}).items()}
    return {}


def outputs(cell: Cell, room: int) -> list[tuple[str, str]]:
    """What was saved, each as "picture", "markdown", "text" or "error"."""
    shown = []
    with suppress(AttributeError, TypeError):
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            rich = text(data.get("text/markdown") or data.get("text/latex"))
            words = rich or text(output.get("text") or data.get("text/plain"))
            if output.get("output_type") == "error":
                shown.append(("error", ""))
            elif picture := _picture(data):
                shown.append(("picture", picture))
            elif (words := re.sub(r"\x1b\[[\d;]*m", "", words)) and room > 0:
                cut = "\n[the rest was dropped]" if len(words) > room else ""
                shown.append(("markdown" if rich else "text", words[:room] + cut))
                room -= len(words)
    return shown


def _picture(data: dict[str, Any]) -> str:
    """The address of a picture that travels inside the page."""
    kind = next((kind for kind in _PICTURES if kind in data), None)
    content = text(data.get(kind or ""))
    if content.lstrip().startswith("<"):  # SVG is stored as text
        content = base64.b64encode(content.encode()).decode()
    return f"data:{kind};base64,{''.join(content.split())}" if kind else ""


def as_file(notebook: Notebook) -> bytes:
    return (json.dumps(notebook, indent=1, ensure_ascii=False, sort_keys=True) + "\n").encode()


def new_cell(kind: str, cell_id: str, source: str, **metadata: Any) -> Cell:
    cell = {"cell_type": kind, "id": cell_id, "metadata": metadata, "source": source}
    return cell | {"execution_count": None, "outputs": []} if kind == "code" else cell


def new_notebook(cells: list[Cell], metadata: dict[str, Any]) -> Notebook:
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def python_notebook(cells: list[Cell]) -> Notebook:
    """One for the usual kernel, in which each cell's id is its place."""
    numbered = [cell | {"id": f"cell-{at}"} for at, cell in enumerate(cells)]
    return new_notebook(numbered, {"kernelspec": _KERNEL})
