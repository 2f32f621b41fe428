"""Whether a failed check is certain to deserve its 0.

It is certain only if the student's whole answer ran here as it did for them, and was wrong or
blank. Each doubt completes the sentence "This answer ...".
"""

import re
from dataclasses import replace
from functools import cached_property

from glm_notebooks.execution.rehearsal import Script
from glm_notebooks.execution.steps import Kind, Report, Step
from glm_notebooks.sheets.handout import answer_names
from glm_notebooks.sheets.notebook import outputs
from glm_notebooks.sheets.syntax import binds, changes, parse, reads
from glm_notebooks.submissions.match_cells import ELSEWHERE, Matched, Piece

ABSENT = "is missing from this notebook, whose handout may not have had the question"
OUT_OF_ORDER = "passes when its cells are run in another order, or past an error"
MOST_TRIES = 6  # of single cells, for one check
_PLACEHOLDER = re.compile(r"(?m)^([ \t]*)raise NotImplementedError\b.*")
_LOOKS_LIKE_CODE = re.compile(r"\bdef \w+\(|\breturn |=|```")
_FUNCTION = re.compile(r"(?m)^def (\w+)\(")
_DEFINED = re.compile(r"(?m)^(?:def +|class +|(?=\w+ *=))(\w+)")
_SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError")
_UNDEFINED = re.compile(r"NameError: name '(\w+)' is not defined")


class Failure:
    """A failed check, and the student's cells on which it depends."""

    def __init__(
        self, check: Piece, matched: Matched, reports: dict[Piece, Report], script: Script
    ) -> None:
        assert check.original is not None
        self.check = check
        self.matched = matched
        self.reports = reports
        self.sheet = script.sheet
        self.step = script.steps[check.original]
        self.report = reports[check]
        self.own = [piece for piece in matched.pieces if piece.question == check.question]

    @cached_property
    def code(self) -> list[Piece]:
        """The student's cells under this question, and all others that lead to its check."""
        written = [piece for piece in self.matched.pieces if piece.has_own_code]
        written = [piece for piece in written if not (piece.is_altered and piece.name)]
        trees = {piece: parse(piece.source) for piece in written}
        set_up = {name for cell in self.sheet.set_up for name in binds(parse(cell.source))}
        sheets_own = set_up - self.step.takes
        gives = {piece: changes(trees[piece]) | self._would_define(piece) for piece in written}
        needed = {"*", *self.step.uses}  # a star import may give any name
        found = {piece for piece in written if piece in self.own}
        while True:
            for piece in found:
                needed |= reads(trees[piece])
            needed -= sheets_own
            leading = {piece for piece in written if gives[piece] & needed}
            if leading <= found:
                return [piece for piece in written if piece in found]
            found |= leading

    @property
    def message(self) -> str:
        """An answer that stopped early leaves a name undefined. Give the cause, not that."""
        answers = [piece for piece in self.own if piece.is_answer and piece in self.reports]
        errors = [self.reports[piece].error for piece in answers if self.reports[piece].error]
        if errors and self.report.error.startswith("NameError"):
            return errors[0]
        return self.report.error

    def doubt(self) -> str:
        """As far as one run can tell."""
        ran = [self.reports[piece] for piece in [*self.code, self.check]]
        if self.check.question in self.matched.absent:
            return ABSENT
        if self.report.changed:
            return f"passes only with this notebook's own {', '.join(self.report.changed)}"
        if stopped := [report.stopped for report in ran if report.stopped]:
            return stopped[0]
        if self.code and any(report.is_lacking for report in ran):
            return "needs a module, a file or typed input that is not here"
        if any(map(self._is_unreadable_work, self.code)):
            return "has a syntax error in a cell that it needs, so none of that cell ran"
        if self._is_in_text():
            return "is in a text cell, which does not run"
        # Students cannot run a hidden test, so a pass in their notebook says nothing of it.
        if self._saved_outcome() == "passed" and not self.report.is_hidden:
            return "passed in the saved notebook, but fails in a fresh run"
        if not self.matched.is_sure:
            return "fails, in a notebook that lacks most of the tasks"
        return ""

    def last_doubt(self) -> str:
        """A name may have come from a cell since deleted, or the answer be under another."""
        if stray := self._stray_functions():
            return f"is blank, but the notebook's {stray[0]!r} may be meant for it"
        undefined = _UNDEFINED.search(self.message)
        if not (undefined and self.code) or self._saved_outcome() == "failed":
            return ""
        name = undefined[1]
        if name in self._names_asked_for():
            if not any(binds(parse(piece.source)) for piece in self.code):
                return ""  # it is under no other name either
        elif name in answer_names(self.sheet.cells):
            return ""  # an earlier answer is missing
        return f"needs {name!r}, which the notebook does not define"

    def further_tries(self) -> list[Step]:
        """Steps for the end of the notebook, in which the check passes if the work is right.

        There are none for the usual wrong answer: one cell, which ran to its end.
        """
        unfinished = [piece for piece in self.code if self._is_unfinished(piece)]
        place = self.matched.pieces.index
        is_tidy = len(self.code) == 1 and self._is_sole_answer(self.code[0]) and not unfinished
        if not self.code or (is_tidy and place(self.code[0]) < place(self.check)):
            return []
        check = replace(self.step, gives=frozenset())
        steps = [check]
        if unfinished:
            steps += [*map(_leniently, unfinished), check]
        for piece in self.code[-MOST_TRIES:]:
            steps += [_leniently(piece), check]
        return steps

    def _stray_functions(self) -> list[str]:
        """If the answer is blank, those here or under no question that no other answer uses."""
        asked_for = self._names_asked_for()
        if any(p.is_answer or binds(parse(p.source)) & asked_for for p in self.code):
            return []
        work = [piece for piece in self.matched.pieces if piece.is_own_work]
        places = (self.check.question, ELSEWHERE)
        near = [p for p in work if p.question in places and not p.has_left_the_sheet]
        used = answer_names(self.sheet.cells) - asked_for
        for piece in work:
            if piece.is_code and piece not in near:
                used |= reads(parse(piece.source))
        names = [name for piece in near for name in _FUNCTION.findall(piece.source)]
        return [name for name in names if name not in used]

    def _has_syntax_error(self, piece: Piece) -> bool:
        return self.reports[piece].error.startswith(_SYNTAX_ERRORS) and piece.has_own_lines

    def _would_define(self, piece: Piece) -> set[str]:
        """The names that a cell seems to define, if a syntax error kept it from running."""
        return set(_DEFINED.findall(piece.source)) if self._has_syntax_error(piece) else set()

    def _is_unreadable_work(self, piece: Piece) -> bool:
        """As against a trial line in a cell of its own."""
        return (
            self._has_syntax_error(piece)
            if piece.is_answer
            else bool(self._would_define(piece))
        )

    def _is_sole_answer(self, piece: Piece) -> bool:
        """A blank copy of the cell would put the placeholder back."""
        copies = [other for other in self.matched.pieces if other.original is piece.original]
        return piece.is_answer and len(copies) == 1

    def _is_unfinished(self, piece: Piece) -> bool:
        return bool(self.reports[piece].error or _PLACEHOLDER.search(piece.source))

    def _is_in_text(self) -> bool:
        texts = [piece for piece in self.own if piece.is_own_work and not piece.is_code]
        has_code = any(piece.has_own_code for piece in self.own)
        if any(piece.is_answer for piece in texts):
            return True
        return not has_code and any(_LOOKS_LIKE_CODE.search(piece.source) for piece in texts)

    def _saved_outcome(self) -> str:
        """How the check went in the notebook as it was saved, if it was run there."""
        is_visible = self.check.original and self.check.original.public
        if ("error", "") in outputs(self.check.node, 0):
            return "failed"
        return "passed" if is_visible and self.check.node.get("execution_count") else ""

    def _names_asked_for(self) -> set[str]:
        return answer_names(self.sheet.questions[self.check.question].cells)


def _leniently(piece: Piece) -> Step:
    return Step(_PLACEHOLDER.sub(r"\1pass", piece.source), Kind.LENIENT)
