"""Bring in points and comments from a spreadsheet: grades.csv, or a table of the marker's own.

An empty cell changes nothing, and neither does one that says what the store says.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from glm_notebooks.errors import ClassroomError
from glm_notebooks.marks import export
from glm_notebooks.marks.merging import Change
from glm_notebooks.marks.rosters import read_roster
from glm_notebooks.marks.spreadsheet import (
    as_read_back,
    decoded,
    folded,
    is_summary_row,
    number,
    read_mark,
    read_number,
    read_table,
)
from glm_notebooks.marks.standing import (
    COMMENT,
    EARLIER_WORK,
    NOTE,
    POINTS,
    Entry,
    Mark,
    Person,
    Student,
)
from glm_notebooks.marks.store import Store

MOST_PROBLEMS = 20
# The columns that may say whose a row is.
_NAMES = ["student", export.NAME, "name"]
_WHO = [
    *_NAMES,
    *[export.ID, "ID", "student ID", "Identifier"],
    *["SIS User ID", "SIS Login ID", "login", "email", "Email address"],
]
_ROW_REF = "row ref"  # a column that 0.2.0 wrote
# Those that the store works out.
_DERIVED = ["total", "status", export.HANDED_IN, export.ATTEMPT, export.MARKERS, _ROW_REF]
_ROUNDING = 0.25  # a spreadsheet saves marks as it shows them, so their sum may be this far off
Row = dict[str, str]


@dataclass
class Spreadsheet:
    store: Store
    path: Path
    marker: str
    adds_students: bool

    def __post_init__(self) -> None:
        self.questions = [question.name for question in self.store.sheet.questions]
        self.commented = {export.comment_column(name): name for name in self.questions}
        self.keys = _keys_by_name(self.store)
        self.typed: dict[tuple[str, str], str] = {}  # by student and column
        self.remarks: list[str] = []  # on what was not imported

    def changes(self) -> list[Change]:
        """Raises if any cell cannot be read."""
        content = self.path.read_bytes()
        changes = []
        problems = []
        for at, row in self._rows(decoded(content, str(self.path))).items():
            try:
                changes += self._changes_of_row(row, at)
            except ClassroomError as error:
                problems.append(f"{self.path}, row {at}: {error}.")
        if problems:
            raise ClassroomError(
                "\n".join([*problems[:MOST_PROBLEMS], "Nothing was imported."])
            )
        notes = {change.new.question for change in changes if change.new.kind == NOTE}
        self.remarks += map(_kept_as_note, sorted(notes))
        self.store.note_spreadsheet(export.digest(content), was_imported=True)
        return changes

    def _rows(self, text: str) -> dict[int, Row]:
        spelling = {folded(t): t for t in [*_WHO, *_DERIVED, *self.commented, *self.questions]}

        def spelt(title: str) -> str:
            return title if title in self.questions else spelling.get(folded(title), title)

        def is_header(row: list[str], _: list[str]) -> bool:
            titles = set(map(spelt, row))
            has_marks = not titles.isdisjoint([*self.questions, *self.commented])
            return has_marks and not titles.isdisjoint(_WHO)

        table = read_table(text, str(self.path), is_header)
        if table is None:
            raise ClassroomError(
                f"{self.path} needs a header with `student`, and one or more of the questions: "
                f"{', '.join(self.questions)}. Each must be in a cell of its own."
            )
        header = [spelt(title) or f"column {at}" for at, title in enumerate(table.header, 1)]
        if twice := [title for title in header if header.count(title) > 1]:
            raise ClassroomError(f"{self.path} has two columns called {twice[0]!r}.")
        return {at: dict(zip(header, row, strict=True)) for at, row in table.rows.items()}

    def _changes_of_row(self, row: Row, at: int) -> list[Change]:
        names = [row[title] for title in _WHO if row.get(title) and title not in self.questions]
        key = self._find(names) or self._add(names)
        if not key:
            self.remarks.append(_left_out(names, at))
            return []
        student = self.store.student(key)
        self._check_name(student, row)
        exported = export.cells(student)
        changes = []
        for title, text in row.items():
            is_data = title in self.questions or title not in [*_WHO, *_DERIVED]
            if not (text and is_data) or self._is_repeated(key, title, text):
                continue
            is_unchanged = text == as_read_back(exported.get(title, ""))
            if not is_unchanged and (change := self._change(student, title, row)):
                changes.append(change)
        self._check_total(student, row, at)
        return changes

    def _find(self, names: list[str]) -> str:
        """The one student to whom all of these names lead, as far as they are known."""
        matches = [keys for keys in map(self._keys_of, names) if keys]
        if not matches:
            return ""
        shared = set.intersection(*matches)
        if len(shared) == 1:
            return shared.pop()
        if not shared:
            raise ClassroomError(
                f"{' and '.join(names)} are different students. Sort whole rows"
            )
        raise ClassroomError(f"{names[0]!r} could be any of {', '.join(sorted(shared))}")

    def _check_name(self, student: Student, row: Row) -> None:
        """A mistyped id must not give a stranger's marks to someone in the class."""
        known = set(_loosely(student.name).removeprefix("~").split())
        for title in _NAMES:
            name = "" if title in self.questions else row.get(title, "")
            words = _loosely(name).removeprefix("~").split()
            if words and known and not self._keys_of(name) and known.isdisjoint(words):
                raise ClassroomError(
                    f"it names {name!r}, but its id is that of {student.name!r}"
                )

    def _keys_of(self, name: str) -> set[str]:
        return self.keys[name] or self.keys[_loosely(name)]

    def _add(self, names: list[str]) -> str:
        if not (self.adds_students and names) or is_summary_row(names[0]):
            return ""
        self.store.save_person(Person(names[0]))
        self.keys[names[0]] = {names[0]}
        return names[0]

    def _is_repeated(self, key: str, title: str, text: str) -> bool:
        earlier = self.typed.get((key, title))
        if earlier not in (None, text):
            raise ClassroomError(f"an earlier row gives {key} another {title}. Keep one row")
        self.typed[key, title] = text
        return earlier is not None

    def _change(self, student: Student, title: str, row: Row) -> Change | None:
        if title in self.questions:
            return self._change_of_points(student, student.mark(title), row)
        if title in self.commented:
            question = self.commented[title]
            new = self._entry(student, question, COMMENT, row[title], row)
            old = student.mark(question).comment_entry
        else:
            new = Entry(student.key, title, NOTE, row[title], marker=self.marker)
            notes = self.store.history(student.key).get((title, NOTE), [])
            old = notes[-1] if notes else None
        return Change(new, old, is_conflict=self._overrules_a_marker(new))

    def _change_of_points(self, student: Student, mark: Mark, row: Row) -> Change | None:
        name = mark.question.name
        if _is_rounded(row[name], mark.points):
            if read_number(row[name]) != mark.points:
                stays = f"{student.key}, {name}: {number(mark.points)} stays"
                self.remarks.append(f"{stays}, since {row[name]} is that mark rounded.")
            return None
        try:
            points = read_mark(row[name], mark.question.points)
        except ClassroomError as error:
            raise ClassroomError(f"{name} for {student.key}: {error}") from None
        new = self._entry(student, name, POINTS, number(points), row)
        if mark.by_hand is not None:
            return Change(new, mark.points_entry, is_conflict=True)
        if _ROW_REF in row and points == mark.automatic:
            return None  # that release showed the check's 0 even where it was in doubt
        # The cell may hold the check's mark from before the notebook was graded again.
        is_other_outcome = points in (0, mark.question.points) and points != mark.automatic
        may_be_stale = mark.finding.has_flipped and is_other_outcome
        automatic = Entry(student.key, name, POINTS, number(mark.points), time="", id="")
        old = replace(automatic, marker="the check")
        return Change(new, old, is_conflict=may_be_stale or self._overrules_a_marker(new))

    def _entry(self, student: Student, question: str, kind: str, value: str, row: Row) -> Entry:
        # An export without that column is from before anyone's resubmission.
        is_export = "status" in row or export.ATTEMPT in row
        attempt = read_number(row.get(export.ATTEMPT, "")) or 1
        is_of_earlier_work = is_export and attempt < student.attempt
        basis = EARLIER_WORK if is_of_earlier_work else student.basis(question)
        saw_draft = student.is_draft and "is a draft" in row.get("status", "")
        return Entry(student.key, question, kind, value, basis, self.marker, saw_draft)

    def _overrules_a_marker(self, new: Entry) -> bool:
        """Whether the place is filled, or held this very value until a marker took it back."""
        history = self.store.history(new.student).get((new.question, new.kind), [])
        values = [entry.value for entry in history]
        return bool(values and values[-1]) or new.value in values

    def _check_total(self, student: Student, row: Row, at: int) -> None:
        """A total that was typed must not vanish without a word."""
        total = read_number(row.get("total", ""))
        if total is None:
            return
        marks = [read_number(row.get(name, "")) for name in self.questions]
        given = [mark for mark in marks if mark is not None]
        sums = [sum(given) if given else None, student.total]
        if all(each is None or abs(total - each) >= _ROUNDING for each in sums):
            self.remarks.append(
                f"Row {at}: the total of {row['total']} for {student.key} is not used. "
                "A total is always the sum of the marks."
            )


def _left_out(names: list[str], at: int) -> str:
    if not names or is_summary_row(names[0]):
        return f"Row {at} is left out, since it names no student."
    return f"Row {at} is left out: {names[0]!r} is not in the class. See --add-students."


def _kept_as_note(title: str) -> str:
    return (
        f"The column {title!r} is kept as a note, which counts in no total and which students "
        "do not see. Points go under a question's name, and comments under 'NAME comment'."
    )


def _keys_by_name(store: Store) -> dict[str, set[str]]:
    """The rows of the marks that each name, id or login could mean."""
    roster = read_roster(store.settings(), store.sheet)
    members = {member.id: member for member in roster.members} if roster else {}
    keys = defaultdict(set)
    for person in store.people():
        names = [person.key, person.name, person.id]
        member = members.get(person.id)
        if member and member.name == person.name:
            names += member.other_names
        for name in filter(None, names):
            keys[name].add(person.key)
            keys[_loosely(name)].add(person.key)
    return keys


def _loosely(name: str) -> str:
    """A spreadsheet turns 007 into 7, and people write "Lee, Ann" as "ann lee"."""
    if (value := read_number(name)) is not None:
        return f"~{value}"
    words = sorted(folded(word) for word in name.replace(",", " ").split())
    return "~" + " ".join(words)


def _is_rounded(text: str, points: float | None) -> bool:
    """Whether it is this mark as a spreadsheet shows it, with one decimal or more."""
    typed = read_number(text)
    if typed is None or points is None:
        return False
    decimals = len(text.replace(",", ".").partition(".")[2])
    if decimals == 0:
        return typed == points
    return abs(typed - points) <= 0.5 * 10**-decimals + 1e-9
