"""Find kinds of question: the course's by lesson, and a lecturer's by their file."""

import difflib
import re
import sys
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from importlib import util
from pathlib import Path, PurePosixPath

from glm_notebooks.contents import PUBLISHED, is_lesson, names_in, number_of, read_parts
from glm_notebooks.course import COURSE, listed
from glm_notebooks.errors import ClassroomError
from glm_notebooks.questions.kinds import Kind, explain

FOLDER = COURSE / "notebooks" / "questions"
FORMS = "a lesson (5), a range (1-10), a question (5:rate_ratio) or a file (mine.py)"


@cache
def course_files() -> dict[str, Path]:
    """Where each notebook's questions would be, by its number or else by its name."""
    lessons = filter(is_lesson, listed())
    return {_source(name): FOLDER / f"{PurePosixPath(name).stem}.py" for name in lessons}


def _source(lesson: str) -> str:
    number = number_of(lesson)
    return PurePosixPath(lesson).stem if number is None else str(number)


def sources() -> list[str]:
    """The lessons that have questions."""
    return [source for source, path in course_files().items() if path.is_file()]


def load(path: Path) -> list[Kind]:
    """The kinds in a file. It is run again only when it has changed."""
    if not path.is_file():
        raise ClassroomError(f"There is no file {path}.")
    return _load(path.resolve(), path.read_bytes())


@cache
def _load(path: Path, code: bytes) -> list[Kind]:
    of_course = {file: source for source, file in course_files().items()}
    source = of_course.get(path, path.name)
    spec = util.spec_from_file_location(f"_questions_{path.stem}", path)
    assert spec is not None
    module = sys.modules[spec.name] = util.module_from_spec(spec)
    try:
        exec(compile(code, str(path), "exec"), vars(module))
    except Exception as error:  # the author's code may raise anything
        cause = explain(error, str(path))
        raise ClassroomError(f"A file of questions is broken. {cause}") from error
    kinds = [value for value in vars(module).values() if isinstance(value, Kind)]
    if not kinds:
        raise ClassroomError(f"{path} has no function that is marked with @question.")
    return [replace(kind, source=source) for kind in kinds]


def split(words: Iterable[object]) -> list[str]:
    """`1-3,5` is two requests, but a file's name may hold a comma."""
    texts = [str(word) for word in words]
    pieces = [[text] if ".py" in text else text.split(",") for text in texts]
    return [piece.strip() for group in pieces for piece in group if piece.strip()]


def names_one_kind(request: str) -> bool:
    return ":" in request and not request.endswith(".py")


def find(words: Iterable[object]) -> list[Kind]:
    """The kinds that these requests name, each once, in the order of the requests."""
    found: dict[str, Kind] = {}
    for request in split(words):
        for kind in _one_kind(request) if names_one_kind(request) else _group(request):
            if found.setdefault(kind.name, kind).write is not kind.write:
                raise ClassroomError(f"Two files are called {kind.source}. Rename one.")
    if not found:
        raise ClassroomError(f"Name {FORMS}.")
    return list(found.values())


def _one_kind(request: str) -> list[Kind]:
    source, _, name = request.rpartition(":")
    kinds = {kind.write.__name__: kind for kind in _group(source)}
    if name not in kinds:
        nearest_first = difflib.get_close_matches(name, kinds, n=len(kinds), cutoff=0)
        raise ClassroomError(
            f"There is no question {request}. {source} has: {', '.join(nearest_first)}."
        )
    return [kinds[name]]


def _group(request: str) -> list[Kind]:
    if request.endswith(".py"):
        return load(Path(request).expanduser())
    is_one_notebook = request in map(_source, _all_lessons())
    wanted = [request] if is_one_notebook else _lessons(request)
    files, available = course_files(), sources()
    kinds = [kind for source in wanted if source in available for kind in load(files[source])]
    if not kinds:
        raise ClassroomError(
            f"There are no questions on {request}. These have some: {', '.join(available)}."
        )
    return kinds


def _lessons(request: str) -> list[str]:
    ends = re.fullmatch(r"([0-9]{1,9})(?:[-–]([0-9]{1,9}))?", request)
    if not ends:
        raise ClassroomError(f"{request!r} is not {FORMS}.")
    first, last = int(ends[1]), int(ends[2] or ends[1])
    highest = max(number_of(name) or 0 for name in _all_lessons())
    if first > last:
        raise ClassroomError(f"The range {request} runs backwards. Write {last}-{first}.")
    if first < 1 or last > highest:
        raise ClassroomError(f"{request} goes outside the lessons, which are 1 to {highest}.")
    return [str(number) for number in range(first, last + 1)]


def _all_lessons() -> list[str]:
    """With those that a lecturer has left out, so that a range may include them."""
    published = names_in(read_parts(COURSE / PUBLISHED))
    return [name for name in published + listed() if is_lesson(name)]
