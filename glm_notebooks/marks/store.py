"""marks.sqlite: what grading found, and beside it all that markers have typed.

Grading replaces only its own findings, and entries are only ever added. Each change is a
transaction, so a kill loses nothing.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from glm_notebooks.errors import ClassroomError
from glm_notebooks.marks.spreadsheet import number
from glm_notebooks.marks.standing import (
    COMMENT,
    NOTE,
    OUT_OF_DATE,
    POINTS,
    UNEDITED,
    UNSEEN,
    Entry,
    FormerMark,
    Mark,
    Person,
    Student,
)
from glm_notebooks.sheets.identity import is_same_sheet
from glm_notebooks.sheets.sheet import Sheet
from glm_notebooks.submissions.findings import Finding, Result, ShownCell

FILE = "marks.sqlite"
VERSION = 4  # SQLite keeps it as `user_version`
_FELL = "passed when it was graded before, but fails now"

_TABLES = [
    """sheet (  -- the one that was last graded
        one INTEGER PRIMARY KEY CHECK (one = 1), name TEXT, notebook TEXT, digest TEXT)""",
    """settings (
        one INTEGER PRIMARY KEY CHECK (one = 1), roster_name TEXT, roster TEXT, groups TEXT,
        marks_column TEXT, rescale INTEGER, answers INTEGER)""",
    """questions (  -- all that the sheet has ever had
        name TEXT PRIMARY KEY, points REAL)""",
    """students (
        key TEXT PRIMARY KEY, name TEXT, id TEXT, handed_in TEXT, is_draft INTEGER, file TEXT,
        attempt INTEGER, problem TEXT, remarks TEXT)""",
    """versions (  -- of a student's files; the last is the one that counts
        student TEXT, fingerprint TEXT, time REAL, folder TEXT)""",
    """findings (
        student TEXT, question TEXT, digest TEXT, size INTEGER, is_blank INTEGER,
        passed INTEGER, message TEXT, is_hidden INTEGER, doubt TEXT, has_fallen INTEGER,
        has_flipped INTEGER, PRIMARY KEY (student, question))""",
    """work (  -- the student's cells, as JSON
        student TEXT, question TEXT, cells TEXT, PRIMARY KEY (student, question))""",
    """entries (  -- of those with one student, question and kind, the last is in force
        position INTEGER PRIMARY KEY, id TEXT UNIQUE, student TEXT, question TEXT, kind TEXT,
        value TEXT, basis TEXT, marker TEXT, saw_draft INTEGER, time TEXT, out_of REAL,
        wording TEXT)""",
    """spreadsheets (  -- files that hold nothing which this store lacks
        digest TEXT PRIMARY KEY, was_imported INTEGER)""",
]


@dataclass
class Settings:
    """Options that are remembered, so that later commands write the same reports."""

    roster_name: str = ""
    roster: str = ""  # the text of that file
    groups: str = ""  # the text of Canvas's list of groups
    marks_column: str = ""
    rescale: bool = False
    answers: bool = False


@dataclass(frozen=True)
class Version:
    """One state of a student's files."""

    fingerprint: str
    time: float | None  # as they were dated
    folder: str  # where they were read; empty for a zip


class Store:
    sheet: Sheet

    def __init__(self, folder: Path, db: sqlite3.Connection) -> None:
        self.folder = folder
        self.db = db
        db.isolation_level = None  # `transaction` decides where one starts and ends
        db.row_factory = sqlite3.Row

    def close(self) -> None:
        self.db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the changes inside it are stored, or none."""
        self.db.execute("BEGIN IMMEDIATE")
        with self.db:
            yield

    def create_tables(self) -> None:
        for table in _TABLES:
            self.db.execute(f"CREATE TABLE {table}")
        self.db.execute("CREATE INDEX entries_of_a_student ON entries (student)")
        self.db.execute("CREATE INDEX versions_of_a_student ON versions (student)")
        self.db.execute(f"PRAGMA user_version = {VERSION}")

    def _put(self, table: str, **row: Any) -> None:
        places = ", ".join("?" * len(row))
        statement = f"REPLACE INTO {table} ({', '.join(row)}) VALUES ({places})"
        self.db.execute(statement, list(row.values()))

    def _rows(self, query: str, *values: Any) -> list[sqlite3.Row]:
        return self.db.execute(query, values).fetchall()

    # The sheet and the settings

    def load_sheet(self) -> bool:
        """Read the sheet that was last graded, and say whether there is one."""
        rows = self._rows("SELECT * FROM sheet")
        if rows:
            self.sheet = Sheet(Path(rows[0]["name"]), json.loads(rows[0]["notebook"]))
        return bool(rows)

    def use(self, sheet: Sheet, digest: str) -> None:
        """Mark on this sheet from now on. The `digest` is of all that decides its checks."""
        if self.load_sheet() and not is_same_sheet(self.sheet, sheet):
            raise another_sheet(self.folder, self.sheet.path.name)
        if self._rows("SELECT 1 FROM sheet WHERE digest != ?", digest):
            self.db.execute("UPDATE students SET problem = ? WHERE problem = ''", [OUT_OF_DATE])
        notebook = json.dumps(sheet.notebook)
        self._put("sheet", one=1, name=sheet.path.name, notebook=notebook, digest=digest)
        for question in sheet.questions:
            self._put("questions", name=question.name, points=question.points)
        self.sheet = sheet

    def settings(self) -> Settings:
        rows = self._rows("SELECT * FROM settings")
        return _from_row(Settings, rows[0]) if rows else Settings()

    def save_settings(self, settings: Settings) -> None:
        self._put("settings", one=1, **asdict(settings))

    # Students and their files

    def people(self) -> list[Person]:
        people = [_from_row(Person, row) for row in self._rows("SELECT * FROM students")]
        return sorted(people, key=lambda person: person.key.casefold())

    def person(self, key: str) -> Person:
        rows = self._rows("SELECT * FROM students WHERE key = ?", key)
        if not rows:
            raise ClassroomError(f"There is no student {key!r} in {self.folder}.")
        return _from_row(Person, rows[0])

    def save_person(self, person: Person) -> None:
        self._put("students", **{f.name: getattr(person, f.name) for f in fields(Person)})

    def remove_person(self, key: str) -> None:
        self.db.execute("DELETE FROM students WHERE key = ?", [key])

    def versions(self, key: str) -> list[Version]:
        rows = self._rows("SELECT * FROM versions WHERE student = ? ORDER BY rowid", key)
        return [_from_row(Version, row) for row in rows]

    def save_versions(self, key: str, versions: list[Version]) -> None:
        self.db.execute("DELETE FROM versions WHERE student = ?", [key])
        for version in versions:
            self._put("versions", student=key, **asdict(version))

    # What grading found

    def findings(self, key: str) -> dict[str, Finding]:
        rows = self._rows("SELECT * FROM findings WHERE student = ?", key)
        return {row["question"]: _from_row(Finding, row) for row in rows}

    def save_finding(self, key: str, question: str, finding: Finding) -> None:
        self._put("findings", student=key, question=question, **asdict(finding))

    def work(self, key: str, question: str) -> list[ShownCell]:
        query = "SELECT cells FROM work WHERE student = ? AND question = ?"
        rows = self._rows(query, key, question)
        return json.loads(rows[0]["cells"]) if rows else []

    def save_work(self, key: str, question: str, cells: list[ShownCell]) -> None:
        self._put("work", student=key, question=question, cells=json.dumps(cells))

    def save_result(self, key: str, result: Result, is_surely_newer: bool) -> None:
        """Findings for questions that have left the sheet stay as they are."""
        person = self.person(key)
        person.problem = result.problem
        person.remarks = "; ".join(result.remarks)
        graded = replace(person, file=result.file)
        self.save_person(graded if graded.sender or not person.sender else person)

        before = self.findings(key)
        self.save_work(key, "", result.work.get("", []))
        for question in self.sheet.questions:
            finding = result.findings.get(question.name, Finding())
            _compare(finding, before.get(question.name, Finding()), is_surely_newer)
            self.save_finding(key, question.name, finding)
            self.save_work(key, question.name, result.work.get(question.name, []))
        for mark in self.student(key).marks:
            self._settle_early_entries(mark)

    def _settle_early_entries(self, mark: Mark) -> None:
        """They were given before the notebook was run. A disputed one stays in doubt."""
        points = mark.points_entry
        comment = mark.comment_entry
        if comment and comment.basis == UNSEEN:
            self._rebase(comment, mark.finding.digest)
        if not (points and points.value and points.basis in (UNSEEN, UNEDITED)):
            return
        if mark.automatic is None:
            self._rebase(points, mark.finding.digest)
        elif mark.by_hand == mark.automatic or (
            points.basis == UNEDITED and mark.finding.passed
        ):
            self.add(Entry(points.student, points.question, POINTS, ""))

    def _rebase(self, entry: Entry, digest: str) -> None:
        self.db.execute("UPDATE entries SET basis = ? WHERE id = ?", [digest, entry.id])

    # What markers typed

    def history(self, key: str) -> dict[tuple[str, str], list[Entry]]:
        """A student's entries by question and kind, the oldest first."""
        history: dict[tuple[str, str], list[Entry]] = {}
        for row in self._rows("SELECT * FROM entries WHERE student = ? ORDER BY position", key):
            entry = _from_row(Entry, row)
            history.setdefault((entry.question, entry.kind), []).append(entry)
        return history

    def add(self, entry: Entry) -> None:
        """Store it. New points also record their question's maximum and wording.

        Points that come from a copy of the folder, or are put back, have those already.
        """
        question = next((q for q in self.sheet.questions if q.name == entry.question), None)
        if question and entry.kind == POINTS and entry.out_of is None:
            entry = replace(entry, out_of=question.points, wording=question.wording)
        self._put("entries", **asdict(entry))

    def _in_force(self, key: str) -> dict[tuple[str, str], Entry]:
        last = "SELECT max(position) FROM entries WHERE student = ? GROUP BY question, kind"
        query = f"SELECT * FROM entries WHERE position IN ({last})"
        entries = [_from_row(Entry, row) for row in self._rows(query, key)]
        return {(entry.question, entry.kind): entry for entry in entries}

    # Both together

    def student(self, key: str) -> Student:
        person = self.person(key)
        findings = self.findings(key)
        entries = self._in_force(key)
        marks = []
        for question in self.sheet.questions:
            finding = findings.pop(question.name, Finding())
            points = entries.pop((question.name, POINTS), None)
            comment = entries.pop((question.name, COMMENT), None)
            marks.append(Mark(question, finding, points, comment, person.is_draft))
        values = {place: entry.value for place, entry in entries.items()}
        notes = {column: text for (column, kind), text in values.items() if kind == NOTE}
        former = self._former_marks(findings, values)
        return Student(**asdict(person), marks=marks, former=former, notes=notes)

    def students(self) -> list[Student]:
        return [self.student(person.key) for person in self.people()]

    def _former_marks(
        self, findings: dict[str, Finding], values: dict[tuple[str, str], str]
    ) -> list[FormerMark]:
        former = []
        for name in sorted({*findings, *(name for name, kind in values if kind != NOTE)}):
            typed = values.get((name, POINTS), "")
            points = typed or self._former_automatic(name, findings.get(name, Finding()))
            comment = values.get((name, COMMENT), "")
            if points or comment:
                former.append(FormerMark(name, float(points) if points else None, comment))
        return former

    def _former_automatic(self, question: str, finding: Finding) -> str:
        rows = self._rows("SELECT points FROM questions WHERE name = ?", question)
        if finding.passed is None or not rows:
            return ""
        return number(rows[0]["points"] if finding.passed else 0)

    # Spreadsheets

    def note_spreadsheet(self, digest: str, was_imported: bool) -> None:
        self.db.execute(
            "INSERT OR IGNORE INTO spreadsheets VALUES (?, ?)", [digest, was_imported]
        )

    def was_imported(self, digest: str) -> bool | None:
        """False for a file that this store wrote, and None for one that it does not know."""
        rows = self._rows("SELECT was_imported FROM spreadsheets WHERE digest = ?", digest)
        return bool(rows[0]["was_imported"]) if rows else None


def another_sheet(folder: Path, name: str) -> ClassroomError:
    return ClassroomError(
        f"{folder} holds the marks of another sheet, {name}. Give each sheet its own --out."
    )


def _compare(new: Finding, old: Finding, is_surely_newer: bool) -> None:
    """A mark falls without a look only for work that is surely newer, and is different."""
    has_outcomes = new.passed is not None and old.passed is not None
    new.has_flipped = old.has_flipped or (has_outcomes and new.passed != old.passed)
    is_new_work = is_surely_newer and new.digest != old.digest.removesuffix("+")
    new.has_fallen = bool(old.passed or old.has_fallen) and not (new.passed or is_new_work)
    if new.has_fallen and new.passed is False:
        new.doubt = new.doubt or _FELL


def _from_row(kind: type, row: sqlite3.Row) -> Any:
    """SQLite keeps a truth value as 0 or 1."""
    values = {}
    for each in fields(kind):
        value = row[each.name]
        is_truth_value = each.type in (bool, bool | None) and value is not None
        values[each.name] = bool(value) if is_truth_value else value
    return kind(**values)
