"""Match a submitted notebook's cells to the sheet, and put in the sheet's set-up and checks.

A cell is known by its label, or else its metadata, or else its text. Whatever is not the
sheet's own is the student's, and runs as it stands.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

from glm_notebooks.errors import ClassroomError
from glm_notebooks.sheets.handout import (
    LABEL,
    SEALED,
    TALLY,
    TALLY_HEADING,
    student_copy,
    student_text,
)
from glm_notebooks.sheets.identity import renumbered, says_it_is, subject
from glm_notebooks.sheets.notebook import Cell, Notebook
from glm_notebooks.sheets.sheet import HEADING, Sheet, SheetCell, title_of
from glm_notebooks.sheets.syntax import does_the_same, statements

WRONG_SHEET = "this notebook does not look like a copy of the sheet"
ELSEWHERE = -1  # in place of a question's number, for what stands under none
_NO_ANSWER = {"pass", "...", "raise NotImplementedError", "raise NotImplementedError()"}
_TALLY_CALL = re.compile(rf"^{TALLY}\ntally\(.*?^\)\n", re.MULTILINE | re.DOTALL)


@dataclass(eq=False)
class Piece:
    """A cell of the notebook as it will be run."""

    source: str
    node: Cell  # as it was submitted
    original: SheetCell | None  # the sheet's cell that it is, or is a copy of
    name: str = ""  # its grade_id, which the sheet may no longer have
    question: int = ELSEWHERE  # the one that it stands under
    is_restored: bool = False  # the sheet's own text runs here
    is_edited: bool = False  # it stands in for given code below the set-up
    is_work: bool = False  # the student wrote some of it
    is_altered: bool = False  # a task, set-up or check in other words than the sheet has now

    @property
    def is_code(self) -> bool:
        return self.node.get("cell_type") == "code"

    @property
    def is_own_work(self) -> bool:
        return self.is_work and not self.is_altered

    @property
    def is_check(self) -> bool:
        """Or a copy of one."""
        return bool(self.original and self.original.is_check)

    @property
    def is_answer(self) -> bool:
        return bool(self.original and self.original.is_answer)

    @property
    def has_left_the_sheet(self) -> bool:
        return bool(self.name and not self.original)

    @property
    def has_own_code(self) -> bool:
        """Whether the student wrote code here, beyond comments and the handout's blank."""
        if not (self.is_work and self.is_code):
            return False
        written = statements(self.source)
        blank = statements(self.original.public) if self.original else []
        return written != blank and not _NO_ANSWER.issuperset(written)

    @property
    def has_own_lines(self) -> bool:
        """The same, for a cell that cannot be parsed."""
        blank = self.original.public if self.original else ""
        return bool(_lines(self.source) - _lines(blank) - _NO_ANSWER)


@dataclass
class Matched:
    pieces: list[Piece]
    absent: set[int]  # the questions of which the notebook has no trace
    is_sure: bool  # that it is a copy of this sheet


def plain(source: str) -> str:
    """A cell's text without its label, or the spacing that editors like to change."""
    return " ".join(LABEL.sub("", source).split())


class Matcher:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.question_of = {
            cell: at for at, question in enumerate(sheet.questions) for cell in question.cells
        }
        self.tasks = [_task(question.cells) for question in sheet.questions]
        self.by_name = {cell.name: cell for cell in sheet.cells if cell.name}
        self.by_id = {cell.node["id"]: cell for cell in sheet.cells if "id" in cell.node}
        self.by_text = {}  # as nbgrader, a handout or the course gives it to students
        for cell in sheet.cells:
            self.by_text[plain(cell.public)] = cell
            self.by_text[plain(student_text(cell, sheet, in_course=False))] = cell
            self.by_text[plain(student_text(cell, sheet, in_course=True))] = cell
        handouts = [student_copy(sheet, in_course) for in_course in (False, True)]
        copies = [cell["source"] for handout in handouts for cell in handout["cells"]]
        for copy in copies:
            if label := LABEL.search(copy):
                self.by_text[plain(copy)] = self.by_name[label[1]]
        self.handed_out = {"", *self.by_text, *map(plain, copies)}
        self.checks = {f"{copy}\n" for copy in copies if "# Check: " in copy}

    def match(self, notebook: Notebook) -> Matched:
        is_sure = self._is_sure(notebook)
        pieces = [piece for node in notebook["cells"] for piece in self._pieces(node)]
        self._recognise_reworded_tasks(pieces)
        self._place_under_questions(pieces)
        absent = self._absent(pieces)
        self._restore_set_up(pieces)
        self._restore_given_code(pieces)
        self._restore_checks(pieces)
        return Matched([piece for piece in pieces if _has_a_part(piece)], absent, is_sure)

    def is_another_sheet(self, notebook: Notebook) -> bool:
        """Whether it has other tasks, and with them another title or other exercises."""
        try:
            matched = self.match(notebook)
        except ClassroomError:
            return True
        lacks_ours = 2 * len(matched.absent) >= len(self.sheet.questions)
        has_others = any(piece.has_left_the_sheet for piece in matched.pieces)
        return not matched.is_sure and lacks_ours and has_others

    def _is_sure(self, notebook: Notebook) -> bool:
        """Whether it has most of the tasks. If not, and it has another title, this raises."""
        text = plain(" ".join(cell["source"] for cell in notebook["cells"]))
        found = [plain(task.public) in text for task in self.tasks if task]
        if not found or 2 * sum(found) > len(found) or says_it_is(notebook, self.sheet):
            return True
        ours = title_of(self.sheet.notebook)
        theirs = title_of(notebook)
        if ours and theirs and subject(ours) != subject(theirs):
            raise ClassroomError(f"{WRONG_SHEET} (its title is {theirs!r:.80})")
        return False

    def _pieces(self, node: Cell) -> list[Piece]:
        """A merged cell is cut before each further label, and after a check or the tally."""
        source = node["source"]
        cuts = [label.start() for label in LABEL.finditer(source)][1:]
        cuts += [source.index(check) + len(check) for check in self.checks if check in source]
        cuts += [call.end() for call in _TALLY_CALL.finditer(source)]
        parts = [source[start:end] for start, end in pairwise([0, *sorted(cuts), len(source)])]
        parts = [part for part in parts if part.strip()]
        name = str(_grading_metadata(node).get("grade_id") or "")
        return [self._piece(part, node, "" if at else name) for at, part in enumerate(parts)]

    def _piece(self, source: str, node: Cell, name: str) -> Piece:
        if label := LABEL.search(source):
            name = label[1]
        text = plain(renumbered(SEALED.sub("", source), self.sheet))
        original = self.by_name.get(name)
        same_text = self.by_text.get(plain(source))
        # Text alone cannot tell one blank answer from another.
        if not original and same_text and not same_text.is_answer:
            original = same_text
        piece = Piece(LABEL.sub("", source).strip("\n"), node, original, name)
        piece.is_work = text not in self.handed_out and not source.startswith(TALLY)
        if piece.is_work:
            self._recognise_altered(piece)
        return piece

    def _recognise_altered(self, piece: Piece) -> None:
        was = piece.original or self.by_id.get(str(piece.node.get("id")))
        if was is None:
            # It may be the check of an exercise that has left the sheet.
            meta = _grading_metadata(piece.node)
            piece.is_altered = bool(meta.get("locked")) and not meta.get("solution")
        elif was.is_answer:
            return
        elif was.is_text and was.public in piece.source:  # an answer typed into its task
            piece.source = piece.source.replace(was.public, "")
            piece.original = was
        else:
            piece.is_altered = True
            if was.is_given and was not in self.sheet.set_up:
                piece.original = was

    def _recognise_reworded_tasks(self, pieces: list[Piece]) -> None:
        """A headed text right above an answer is its task, as an earlier handout had it."""
        found = {piece.original for piece in pieces if piece.original}
        for piece, below in pairwise(pieces):
            if piece.is_code or piece.name or piece.original or not HEADING.match(piece.source):
                continue
            question = self.question_of.get(below.original) if below.original else None
            has_its_task = question is not None and self.tasks[question] in found
            if below.name and not (below.is_check or has_its_task):
                piece.is_altered = True

    def _place_under_questions(self, pieces: list[Piece]) -> None:
        question = ELSEWHERE
        seen = set()
        for piece in pieces:
            if piece.has_left_the_sheet or piece.source.startswith(TALLY_HEADING):
                question = ELSEWHERE
            elif piece.original and piece.original not in seen:  # a further copy is a template
                seen.add(piece.original)
                question = self.question_of.get(piece.original, ELSEWHERE)
            piece.question = question
        for piece, below in pairwise(pieces):
            if piece.is_altered and not piece.is_code and below.name:  # a task in other words
                piece.question = below.question

    def _absent(self, pieces: list[Piece]) -> set[int]:
        found = {piece.original for piece in pieces if piece.original}
        absent = set()
        for at, question in enumerate(self.sheet.questions):
            answers = [cell for cell in question.cells if cell.is_answer]
            # A check that is wholly hidden reads like any other such check.
            check = question.cell if question.cell.public else None
            if answers and found.isdisjoint([self.tasks[at], *answers, check]):
                absent.add(at)
        return absent

    def _restore_set_up(self, pieces: list[Piece]) -> None:
        """The set-up runs as one block, so that nothing of the student's gets into it."""
        set_up = self.sheet.set_up
        block = [Piece("", {}, cell, is_restored=True) for cell in set_up]
        code = [piece for piece in pieces if piece.is_code and not _is_tally(piece)]
        unchanged = [None if piece.is_work else piece.original for piece in code]
        start = unchanged.index(set_up[0]) if set_up and set_up[0] in unchanged else 0
        if not set_up or unchanged[start : start + len(set_up)] != set_up:
            # The student's version then runs after it, and gives them their own data.
            pieces[:0] = block
            return
        for copy, restored in zip(code[start:], block, strict=False):
            pieces[pieces.index(copy)] = restored

    def _restore_given_code(self, pieces: list[Piece]) -> None:
        """Code below the set-up is the sheet's where it is locked, or does what it did."""
        for cell in self.sheet.cells:
            if not cell.is_given or cell in self.sheet.set_up:
                continue
            copy = next((piece for piece in pieces if piece.original is cell), None)
            if copy and (cell.is_locked or does_the_same(copy.source, cell.public)):
                copy.is_restored = True
                copy.is_work = False
            elif copy:
                copy.is_edited = True

    def _restore_checks(self, pieces: list[Piece]) -> None:
        """A check goes after its last copy, or else after the work that led up to it."""
        for check in (cell for cell in self.sheet.cells if cell.is_check):
            question = self.question_of[check]
            copies = [piece for piece in pieces if piece.original is check]
            if copies:
                place = pieces.index(copies[-1])
            else:
                earlier = [
                    (p.question, at) for at, p in enumerate(pieces) if p.question <= question
                ]
                _, place = max(earlier, default=(question, len(pieces)))
            saved = copies[-1].node if copies else {}
            restored = Piece("", saved, check, question=question, is_restored=True)
            pieces.insert(place + 1, restored)


def _lines(code: str) -> set[str]:
    return {line.partition("#")[0].strip() for line in code.splitlines()} - {""}


def _grading_metadata(node: Cell) -> dict:
    meta = node["metadata"].get("nbgrader")
    return meta if isinstance(meta, dict) else {}


def _task(cells: list[SheetCell]) -> SheetCell | None:
    return next((cell for cell in reversed(cells) if cell.is_text), None)


def _is_tally(piece: Piece) -> bool:
    return piece.source.startswith(TALLY)


def _has_a_part(piece: Piece) -> bool:
    """The handout's own checks and tally have no part in grading."""
    is_given = piece.original is not None and not piece.is_check
    return piece.is_restored or piece.is_work or is_given
