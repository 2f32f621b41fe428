"""Which files make the course: those of contents.toml, as my_course.toml chooses among them.

The build of a package reads this file by itself, so it imports nothing of the course's.
"""

import posixpath
import tomllib
from pathlib import Path

PUBLISHED, OWN = "contents.toml", "my_course.toml"
SHEET_FOLDERS = ("notebooks/exercises", "notebooks/solutions")

Parts = dict[str, list[str]]  # under each heading, its files, named from the course's folder


class ContentsError(ValueError):
    """A list of files that cannot be read."""


def read_parts(file: Path) -> Parts:
    form = 'Write each part as "Its heading" = ["notebooks/its_lesson.ipynb", ...].'
    try:
        parts = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise ContentsError(f"{file.name} is not TOML in UTF-8: {error}. {form}") from None
    for heading, names in parts.items():
        if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
            raise ContentsError(f"{file.name}: {heading!r} is not a list of files. {form}")
        for name in names:
            if (
                posixpath.normpath(name) != name
                or name.startswith(("/", "../"))
                or "\\" in name
            ):
                raise ContentsError(
                    f"{file.name}: name {name} from the course's folder, with / between "
                    "folders, as in notebooks/00_start_here.ipynb."
                )
    return parts


def names_in(parts: Parts) -> list[str]:
    return [name for part in parts.values() for name in part]


def is_lesson(name: str) -> bool:
    return posixpath.dirname(name) == "notebooks" and name.endswith(".ipynb")


def number_of(name: str) -> int | None:
    """The number that begins the name of a lesson's file, or of its sheet's, if it has one."""
    start = posixpath.basename(name).partition("_")[0]
    return int(start) if start.isdecimal() else None


def chosen_parts(root: Path) -> Parts:
    """The lecturer's parts in place of the lessons, with the sheets of those that they keep."""
    published = read_parts(root / PUBLISHED)
    if not (root / OWN).exists():
        return published
    own = read_parts(root / OWN)
    listed = names_in(own)
    kept = [name for name in listed if name in names_in(published)]
    lessons = [Path(name).stem for name in kept if is_lesson(name)]

    def still_wanted(names: list[str]) -> list[str]:
        names = [name for name in names if name not in listed and not is_lesson(name)]
        others = [name for name in names if posixpath.dirname(name) not in SHEET_FOLDERS]
        # A sheet's name begins with its lesson's.
        sheets = [
            name
            for lesson in lessons
            for name in names
            if name not in others and Path(name).stem.startswith(lesson)
        ]
        return others + sheets

    parts = dict(own)
    for heading, names in published.items():
        parts[heading] = parts.get(heading, []) + still_wanted(names)
    return {heading: names for heading, names in parts.items() if names}
