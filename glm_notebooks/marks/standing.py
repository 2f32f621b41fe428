"""A student's marks, and the one rule for uploading: a mark goes up only when it is certain."""

import uuid
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache

from glm_notebooks.marks.spreadsheet import number
from glm_notebooks.sheets.sheet import Question
from glm_notebooks.submissions.findings import Finding
from glm_notebooks.submissions.senders import CANVAS, SiteName, site_name

# Why a student has no automatic marks, or none that count.
NOT_GRADED = "not graded yet"
NOTHING_SENT = "no submission"
OUT_OF_DATE = "not graded since a check or the set-up changed"
NEWER_ON_SITE = "has changed in Moodle since it was graded, so download the zip again"

# What an entry holds. A note is the cell of a spreadsheet's column that is no question's.
POINTS = "points"
COMMENT = "comment"
NOTE = "note"

# In place of a digest, as the basis of an entry.
UNSEEN = "unseen"  # it was given before the notebook was run
UNEDITED = "unedited"  # the same, and it is known to be an automatic mark of the first release
EARLIER_WORK = "earlier work"  # it was typed into a spreadsheet from before a resubmission

_MOST_MENDED = 3  # words of a task that may change without its marks having to wait


def new_id() -> str:
    return uuid.uuid4().hex


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S UTC")


@dataclass(frozen=True)
class Entry:
    """Something that a marker typed. A later entry overrules it, but never replaces it."""

    student: str
    question: str
    kind: str  # POINTS, COMMENT or NOTE
    value: str  # empty to take back an earlier one
    basis: str = ""  # the digest of the answer that the marker saw
    marker: str = ""
    saw_draft: bool = False  # the marker knew that the work is a draft
    time: str = field(default_factory=now)
    id: str = field(default_factory=new_id)  # the same in every copy of the folder
    # The question's maximum and wording when points were given. The store fills these in.
    out_of: float | None = None
    wording: str = ""

    @property
    def signature(self) -> str:
        return ", ".join(filter(None, [self.marker, self.time]))


@dataclass(frozen=True)
class Mark:
    question: Question
    finding: Finding
    points_entry: Entry | None
    comment_entry: Entry | None
    is_draft: bool

    @property
    def automatic(self) -> float | None:
        if self.finding.passed is None:
            return None
        return self.question.points if self.finding.passed else 0

    @property
    def by_hand(self) -> float | None:
        entry = self.points_entry
        return float(entry.value) if entry and entry.value else None

    @property
    def points(self) -> float | None:
        """None until a marker has decided, if there is no check or its outcome is in doubt."""
        if self.by_hand is not None:
            return self.by_hand
        return None if self.finding.doubt else self.automatic

    @property
    def is_overridden(self) -> bool:
        """Whether a marker has given other points than the check did."""
        return self.automatic is not None and self.by_hand not in (None, self.automatic)

    @property
    def comment(self) -> str:
        return self.comment_entry.value if self.comment_entry else ""

    @property
    def is_full(self) -> bool:
        return self.points is not None and self.points >= self.question.points

    @property
    def doubt(self) -> str:
        """Why a marker must look at this. It completes the sentence "This answer ..."."""
        given = self.points_entry if self.by_hand is not None else None
        doubt = self._doubt_of_entry(given) if given else self.finding.doubt
        if doubt:
            return doubt
        comment = self.comment_entry
        if comment and comment.value and comment.basis not in (self.finding.digest, UNSEEN):
            return "has changed since its comment was written"
        if self.is_draft and not (given and given.saw_draft):
            return "is a draft, which the student has not submitted in Moodle"
        return ""

    def _doubt_of_entry(self, given: Entry) -> str:
        if float(given.value) > self.question.points:
            return f"is marked above its maximum, which is now {number(self.question.points)}"
        if given.out_of not in (None, self.question.points):
            maximum = number(self.question.points)
            return f"was marked out of {number(given.out_of)}, but is now out of {maximum}"
        if given.wording and _is_rewritten(given.wording, self.question.wording):
            return "was marked before its task was rewritten"
        if given.basis == self.finding.digest:
            return ""
        if self.by_hand == self.automatic:
            return self.finding.doubt
        if given.basis not in (UNSEEN, UNEDITED):
            return "has changed since it was marked"
        if self.automatic is None:
            return ""
        return f"had {given.value} before, but its check now gives {number(self.automatic)}"

    @property
    def waits(self) -> bool:
        return self.points is None or bool(self.doubt)


@lru_cache(maxsize=256)  # a whole class has the same few tasks
def _is_rewritten(old: str, new: str) -> bool:
    before = Counter(old.split())
    after = Counter(new.split())
    removed = (before - after).total()
    added = (after - before).total()
    return max(removed, added) > _MOST_MENDED


@dataclass
class Person:
    """A row of the marks: a student, or a group that hands in together."""

    key: str  # its name in grades.csv, and that of its feedback page
    name: str = ""
    id: str = ""  # Canvas's user id; Moodle's participant id, or its group id
    handed_in: str = ""  # "late" or "on time", where that is known
    is_draft: bool = False
    file: str = ""  # the last that Canvas or Moodle named, or else the last of any kind
    attempt: int = 1  # one more with each resubmission
    problem: str = NOTHING_SENT
    remarks: str = ""

    @property
    def label(self) -> str:
        return self.name or self.key

    @property
    def sender(self) -> SiteName | None:
        """How the site named this row's file."""
        name = site_name(self.file)
        if name and name.site == CANVAS and name.id != self.id:
            return None  # it only looks like Canvas's
        return name


@dataclass(frozen=True)
class FormerMark:
    """For a question that has left the sheet. It is kept, and counts in no total."""

    question: str
    points: float | None
    comment: str


@dataclass(kw_only=True)
class Student(Person):
    marks: list[Mark]
    former: list[FormerMark]
    notes: dict[str, str]  # by column

    def mark(self, question: str) -> Mark:
        return {mark.question.name: mark for mark in self.marks}[question]

    def basis(self, question: str) -> str:
        """What an entry that is given now is based on."""
        digest = self.mark(question).finding.digest
        # A mark for nothing sent, or for a PDF, is to be looked at again if a notebook arrives.
        will_be_run = self.problem in ("", NOT_GRADED, OUT_OF_DATE)
        return UNSEEN if will_be_run and not digest else digest

    @property
    def total(self) -> float | None:
        given = [mark.points for mark in self.marks if mark.points is not None]
        return sum(given) if given else None

    @property
    def has_page(self) -> bool:
        """Whether there is any work, or any mark."""
        return self.problem != NOTHING_SENT or self.total is not None

    @property
    def must_be_graded(self) -> bool:
        """Marks from before a resubmission or a changed check count only once graded again."""
        return self.problem in (NOT_GRADED, OUT_OF_DATE, NEWER_ON_SITE)

    @property
    def is_finished(self) -> bool:
        """Only then is a total uploaded."""
        return not self.must_be_graded and not any(mark.waits for mark in self.marks)

    @property
    def doubts(self) -> list[str]:
        """Each reason once, with the questions to which it applies."""
        questions: dict[str, list[str]] = {}
        for mark in self.marks:
            if mark.doubt:
                questions.setdefault(mark.doubt, []).append(mark.question.name)
        return [f"{self._subject(names)} {doubt}" for doubt, names in questions.items()]

    def _subject(self, questions: list[str]) -> str:
        if len(questions) == 1:
            return questions[0]
        is_all = len(questions) == len(self.marks)
        return "every answer" if is_all else f"each of {', '.join(questions)}"

    @property
    def status(self) -> str:
        is_on_paper = self.problem == NOTHING_SENT and self.has_page
        notes = ["marked without a notebook" if is_on_paper else self.problem or "graded"]
        notes.append(self.remarks)
        for mark in self.marks:
            if mark.is_overridden:
                automatic = number(mark.automatic)
                notes.append(f"{mark.question.name} is overridden (automatic: {automatic})")
        notes += self.doubts
        unmarked = [mark.question.name for mark in self.marks if mark.points is None]
        if unmarked and (self.total is not None or not self.problem):
            notes.append(f"to mark: {', '.join(unmarked)}")
        return "; ".join(filter(None, notes))
