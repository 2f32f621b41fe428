"""CSV files as spreadsheets save them, and as they can open them safely."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from glm_notebooks.errors import ClassroomError

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
# Where a cell would start under any separator, and what makes it a formula.
_CELL_START = r"""((?:^|[,;\t\r\n])[\s"]*)"""
_FORMULA = r"(?=[=+@-])"
_NOT_SPLIT = (
    "was saved by a spreadsheet that had not split it into columns. "
    "Open the original there again, with the comma as its separator."
)
Rows = dict[int, list[str]]  # by the number that a spreadsheet shows
# What a row is called when it sums up a class, and is no student's.
_SUMMARY = re.compile(
    r"(class )?(average|avg|mean|median|total|sum|count|max(imum)?|min(imum)?|sd|std ?dev"
    r"|standard deviation|points possible|out of)s?( marks?| points?| scores?)?\W*",
    re.IGNORECASE,
)


@dataclass
class Table:
    header: list[str]
    rows: Rows  # each as long as the header

    @cached_property
    def _folded_header(self) -> list[str]:
        return [folded(title) for title in self.header]

    def column(self, *titles: str) -> int | None:
        """The place of the first of these titles that it has, however that is retyped."""
        found = self._folded_header
        return next((found.index(t) for t in map(folded, titles) if t in found), None)

    def cell(self, row: int, *titles: str) -> str:
        column = self.column(*titles)
        return "" if column is None else self.rows[row][column]


def read_table(
    text: str, name: str, is_header: Callable[[list[str], list[str]], bool]
) -> Table | None:
    """The table under the first row that is a header, given that row and the one below it."""
    for separator in ",;\t":
        rows = _rows(text, name, separator)
        # A title, a heading or a note fills one cell.
        numbers = [at for at, row in rows.items() if sum(map(bool, row)) > 1]
        for at, following in zip_longest(numbers, numbers[1:]):
            if is_header(rows[at], rows.get(following, [])):
                body = {below: row for below, row in rows.items() if below > at}
                return _table(rows[at], body, name)
    return None


def _rows(text: str, name: str, separator: str) -> Rows:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    try:
        return {at: list(map(_restored, row)) for at, row in enumerate(reader, 1)}
    except csv.Error as error:
        raise ClassroomError(f"{name} cannot be read as CSV: {error}.") from None


def _table(header: list[str], body: Rows, name: str) -> Table:
    width = len(header)
    if re.search(r"[;\t]\w*$", header[-1]):
        raise ClassroomError(f"{name} {_NOT_SPLIT}")
    rows = {}
    for at, row in body.items():
        filled = list(filter(None, row))
        if any(row[width:]):
            raise ClassroomError(f"{name}, row {at}: more cells than the header has.")
        if len(filled) == 1 and filled[0].count(",") >= max(width - 1, 4):
            raise ClassroomError(f"{name}, row {at}, {_NOT_SPLIT}")
        padded = (row + [""] * width)[:width]
        if len(filled) > 1 and padded != header:  # which a long table may repeat
            rows[at] = padded
    return Table(header, rows)


def decoded(content: bytes, name: str) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ClassroomError(f'{name} is not UTF-8 text. Save it as "CSV UTF-8".') from None


def as_csv(rows: Iterable[Iterable[str]]) -> str:
    table = io.StringIO()
    csv.writer(table).writerows(map(_as_text, row) for row in rows)
    return table.getvalue()


def read_number(text: str) -> float | None:
    """With a decimal point or a decimal comma. None if it is no number."""
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text.strip()) else None


def read_mark(text: str, maximum: float) -> float:
    points = read_number(text)
    if points is None or not 0 <= points <= maximum:
        raise ClassroomError(f"{text!r} is not a mark from 0 to {number(maximum)}")
    return points


def is_summary_row(name: str) -> bool:
    return bool(_SUMMARY.fullmatch(name))


def folded(title: str) -> str:
    """A column's title without the capitals, spaces and signs that people retype."""
    return re.sub(r"[\W_]", "", title.casefold())


def number(points: float | None) -> str:
    return "" if points is None else f"{points:.10g}"


def as_read_back(text: str) -> str:
    """What a cell that was written with this text reads as."""
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").strip())


def _as_text(cell: str) -> str:
    """A spreadsheet would run "=…" as a formula, but not after an apostrophe."""
    is_harmless = cell == "-" or _NUMBER.fullmatch(cell)
    return cell if is_harmless else re.sub(_CELL_START + _FORMULA, r"\1'", cell)


def _restored(cell: str) -> str:
    return as_read_back(re.sub(f"{_CELL_START}'{_FORMULA}", r"\1", cell))
