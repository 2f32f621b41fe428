"""Every migration of what an earlier release stored.

Version 1 (0.1.0) kept its marks in grades.csv alone. Version 2 (0.2.0) kept them in one table
of marks.sqlite, as JSON. Version 3 did not record the question for which a mark was given.
The files that an upgrade reads stay in the folder.
"""

import hashlib
import html
import json
import re
import sqlite3
from collections import defaultdict
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from glm_notebooks.errors import ClassroomError
from glm_notebooks.marks import export
from glm_notebooks.marks.enrolment import enrol
from glm_notebooks.marks.rosters import read_roster
from glm_notebooks.marks.spreadsheet import (
    decoded,
    folded,
    is_summary_row,
    number,
    read_number,
    read_table,
)
from glm_notebooks.marks.standing import (
    COMMENT,
    NOTE,
    NOTHING_SENT,
    POINTS,
    UNEDITED,
    UNSEEN,
    Entry,
    Person,
)
from glm_notebooks.marks.store import Settings, Store, Version, another_sheet
from glm_notebooks.sheets.identity import is_course_sheet, topic
from glm_notebooks.sheets.sheet import Sheet
from glm_notebooks.submissions.findings import Finding
from glm_notebooks.submissions.senders import MOODLE, site_name

_SEAL = ".grades.sha256"  # version 1's digest of grades.csv as it wrote it
_COPY_OF_VERSION_2 = "marks.0.2.0.sqlite"

# Sheet 2 of 0.1.0 tests the course's own standard error, which has since been corrected.
# The line tests nothing of a student's, and is replaced by the part of it that still holds.
_OLD_TEST = 'assert (round(fit.bse.iloc[1], 2), round(fit.extra["sigma"])) == (1.51, 393)'
_MENDED_TEST = 'assert round(fit.extra["sigma"]) == 393'


def mended_sheet(sheet: Sheet) -> Sheet:
    for cell in sheet.notebook["cells"]:
        cell["source"] = cell["source"].replace(_OLD_TEST, _MENDED_TEST)
    return Sheet(sheet.path, sheet.notebook)


def _old_entry(student: str, question: str, kind: str, value: str, basis: str = "") -> Entry:
    """Its id is the same in copies of a folder that are upgraded apart."""
    content = json.dumps([student, question, kind, value, basis]).encode()
    same_id = hashlib.sha256(content).hexdigest()[:32]
    return Entry(student, question, kind, value, basis, time="", id=same_id)


# Version 1


def is_version_1(folder: Path) -> bool:
    """Given that it has no store."""
    return (folder / export.FILE).is_file()


def from_version_1(store: Store) -> None:
    """Take in grades.csv. The sheet must be in use already, since that file lacks it."""
    path = store.folder / export.FILE
    content = path.read_bytes()
    table = read_table(decoded(content, str(path)), str(path), _is_version_1_header)
    if table is None:
        return  # it is someone's own file, which is left alone
    spelling = _spellings(store.sheet)
    header = [spelling.get(folded(title), title) for title in table.header]
    _require_same_sheet(store, header)
    seal = store.folder / _SEAL
    is_unedited = seal.is_file() and seal.read_text() == export.digest(content)
    for cells in table.rows.values():
        row = dict(zip(header, cells, strict=True))
        if row["student"] and not is_summary_row(row["student"]):
            _take_row(store, row, UNEDITED if is_unedited else UNSEEN)
    store.note_spreadsheet(export.digest(content), was_imported=True)


def _is_version_1_header(row: list[str], _: list[str]) -> bool:
    return {"student", "total"} <= set(map(folded, row))


def _spellings(sheet: Sheet) -> dict[str, str]:
    questions = [question.name for question in sheet.questions]
    titles = ["student", "total", "status", *map(export.comment_column, questions), *questions]
    return {folded(title): title for title in titles}


def _require_same_sheet(store: Store, header: list[str]) -> None:
    """Only the title of a feedback page names the sheet."""
    sheet = store.sheet
    pages = sorted((store.folder / "feedback").rglob("*.html"))
    page = pages[0].read_text(encoding="utf-8", errors="replace") if pages else ""
    named = re.search(r"</h1>\n<p>(.*)</p>", page)
    old_name = f"{html.unescape(named[1])}.ipynb" if named else ""
    if old_name and is_course_sheet(sheet) and topic(old_name) != old_name[: -len(".ipynb")]:
        is_same = topic(old_name) == topic(sheet.path.name)
    else:
        is_same = any(question.name in header for question in sheet.questions)
    if not is_same:
        raise another_sheet(store.folder, old_name or f"as its {export.FILE} shows")


def _take_row(store: Store, row: dict[str, str], basis: str) -> None:
    person = _version_1_person(row)
    store.save_person(person)
    questions = {question.name: question for question in store.sheet.questions}
    comments = {export.comment_column(name): name for name in questions}
    titles = list(row)
    old_questions = titles[titles.index("student") + 1 : titles.index("total")]
    for title, text in row.items():
        points = read_number(text)
        if not text or title in ("student", "total", "status"):
            continue
        if (
            points is not None
            and points >= 0
            and (title in questions or title in old_questions)
        ):
            store.add(_old_entry(person.key, title, POINTS, number(points), basis))
        elif title in comments or title in questions:  # words under a question are no mark
            store.add(_old_entry(person.key, comments.get(title, title), COMMENT, text, UNSEEN))
        else:
            store.add(_old_entry(person.key, title or "notes", NOTE, text))

    # That release added up only the automatic marks, so any other total was typed.
    by_hand = [name for name in questions if questions[name].cell.is_written]
    marks = {title: read_number(row[title]) or 0 for title in old_questions}
    automatic = sum(points for title, points in marks.items() if title not in by_hand)
    if row["total"] and read_number(row["total"]) not in (automatic, sum(marks.values())):
        store.add(_old_entry(person.key, "old total", NOTE, row["total"]))


def _version_1_person(row: dict[str, str]) -> Person:
    """That release named a student after their file."""
    status = row.get("status") or NOTHING_SENT
    person = Person(row["student"], problem="" if status.startswith("graded") else status)
    if status != NOTHING_SENT:
        person.file = f"{person.key}.ipynb"
    sender = site_name(person.key)
    if sender and sender.site == MOODLE:
        person.file = f"{sender.prefix}notebook.ipynb"
        person.name = sender.name
        person.id = sender.id
    return person


# Version 2


def is_version_2(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM sqlite_master WHERE name = 'entry'").fetchall())


def keep_version_2(store: Store) -> None:
    """A copy that 0.2.0 can still open, if it is given its old name."""
    with closing(sqlite3.connect(store.folder / _COPY_OF_VERSION_2)) as copy:
        store.db.backup(copy)


def from_version_2(store: Store) -> None:
    """Move all from its one table into the new ones, which must be there already."""
    old: dict[tuple[str, str], dict[str, Any]] = defaultdict(dict)  # by kind and student
    for kind, key, question, value in store.db.execute("SELECT * FROM entry"):
        if kind == "work":  # its pictures are large, so it is not held in memory
            store.save_work(key, question, json.loads(value))
        else:
            old[kind, key][question] = json.loads(value)

    def single(kind: str, key: str = "") -> Any:
        return old[kind, key].get("")

    if sheet := single("sheet"):
        store.use(Sheet(Path(sheet["name"]), sheet["notebook"]), single("digest"))
    roster, roster_name = single("roster") or ("", "")
    settings = Settings(roster_name, roster, marks_column=single("column") or "")
    settings.rescale = bool(single("rescale"))
    settings.answers = bool(single("answers"))
    store.save_settings(settings)
    if written := single("written"):
        store.note_spreadsheet(written, was_imported=False)

    for key in [key for kind, key in old if kind == "person"]:
        result = single("result", key)
        sent = single("sent", key) or []
        store.save_person(_version_2_person(single("person", key), result))
        folder = single("folder", key) or ""
        store.save_versions(key, [Version(each, None, folder) for each in sent])
        _take_marks(store, key, result["answers"], old["points", key], old["comment", key])
    store.db.execute("DROP TABLE entry")
    # That release did not read groups or drafts from the roster that it stored.
    with suppress(ClassroomError):  # the reports will say what is wrong with the roster
        if settings.roster and (known := read_roster(settings, store.sheet)):
            enrol(store, known, is_new=False)


def _version_2_person(person: dict[str, str], result: dict[str, Any]) -> Person:
    # It kept the name for the feedback file, which starts as the student's own file did.
    prefix = result["reply"].removesuffix("feedback.html")
    own_name = "file" if "no notebook" in result["problem"] else "notebook.ipynb"
    return Person(
        key=person["student"],
        name=person["name"],
        id=person["id"],
        handed_in=person["handed_in"],
        file=prefix + own_name if prefix else "",
        problem=result["problem"],
        remarks="; ".join(result["remarks"]),
    )


def _take_marks(
    store: Store,
    key: str,
    answers: dict[str, dict[str, Any]],
    points: dict[str, list],
    comments: dict[str, str],
) -> None:
    findings = {question: _version_2_finding(answer) for question, answer in answers.items()}
    for question, finding in findings.items():
        store.save_finding(key, question, finding)
    for question, (value, basis) in points.items():
        finding = findings.get(question, Finding())
        if value is None and finding.doubt and basis == finding.digest:
            value = 0  # the marker confirmed the check's mark
        store.add(_old_entry(key, question, POINTS, number(value), basis))
    questions = {question.name for question in store.sheet.questions} | points.keys()
    for question, text in comments.items():
        if question not in questions | findings.keys():
            store.add(_old_entry(key, question, NOTE, text))
            continue
        _, marked = points.get(question, (None, ""))
        basis = marked or findings.get(question, Finding()).digest
        basis = UNSEEN if basis == UNEDITED else basis
        store.add(_old_entry(key, question, COMMENT, text, basis))


def _version_2_finding(answer: dict[str, Any]) -> Finding:
    """What that release only flagged now waits, but for the failure of a hidden test."""
    is_expected = answer["remark"] == "passed in the saved notebook but fails a hidden test"
    return Finding(
        digest=answer["digest"],
        is_blank=answer["is_blank"],
        passed=answer["passed"],
        message=answer["message"],
        is_hidden=answer["is_hidden"],
        doubt="" if is_expected else answer["remark"],
    )


# Version 3


def from_version_3(store: Store) -> None:
    """Its marks count as given for the sheet that was last graded."""
    store.db.execute("ALTER TABLE entries ADD COLUMN out_of REAL")
    store.db.execute("ALTER TABLE entries ADD COLUMN wording TEXT DEFAULT ''")
    questions = store.sheet.questions if store.load_sheet() else []
    for question in questions:
        store.db.execute(
            "UPDATE entries SET out_of = ?, wording = ? WHERE question = ? AND kind = ?",
            [question.points, question.wording, question.name, POINTS],
        )
    store.db.execute("PRAGMA user_version = 4")
