"""Take one student's notebook from its file to a finding for each question."""

import hashlib
import json
import re
from dataclasses import dataclass, replace

from glm_notebooks.errors import ClassroomError
from glm_notebooks.execution.rehearsal import Script
from glm_notebooks.execution.steps import Kind, Report, Step
from glm_notebooks.execution.supervisor import Supervisor
from glm_notebooks.files import MB, Files
from glm_notebooks.sheets.notebook import attachments, outputs, read_notebook, text
from glm_notebooks.sheets.sheet import Question
from glm_notebooks.submissions.collect import Submission, Upload
from glm_notebooks.submissions.doubts import ABSENT, OUT_OF_ORDER, Failure
from glm_notebooks.submissions.findings import Finding, Result, ShownCell
from glm_notebooks.submissions.match_cells import (
    ELSEWHERE,
    WRONG_SHEET,
    Matched,
    Matcher,
    Piece,
    plain,
)


@dataclass
class Candidate:
    """One of the notebooks that a student sent."""

    upload: Upload
    matched: Matched

    @property
    def amount_of_work(self) -> int:
        return sum(piece.is_own_work for piece in self.matched.pieces)

    def claim(self) -> tuple:
        """The newest copy of the sheet with work in it counts. A zip may date all alike."""
        amount = self.amount_of_work
        return amount > 0, self.matched.is_sure, self.upload.number, self.upload.time, amount

    def code_under(self, question: int) -> list[str]:
        pieces = [piece for piece in self.matched.pieces if piece.question == question]
        return [plain(p.source) for p in pieces if p.is_own_work and p.has_own_code]


class Scorer:
    def __init__(self, script: Script, supervisor: Supervisor) -> None:
        self.script = script
        self.supervisor = supervisor
        self.limits = supervisor.limits
        self.sheet = script.sheet
        self.matcher = Matcher(script.sheet)

    def score(self, submission: Submission) -> Result:
        result = Result(file=str(submission.main.path))
        try:
            self._score(submission, result)
        except ClassroomError as error:
            result.problem = f"could not grade: {error}"
        except Exception as error:  # no submission, however strange, may stop the batch
            result.problem = f"could not grade: unexpected {type(error).__name__}: {error}"
        if result.problem:
            for finding in result.findings.values():
                finding.passed = None
                finding.doubt = ""
        return result

    def _score(self, submission: Submission, result: Result) -> None:
        chosen, *others = self._candidates(submission)
        matched = chosen.matched
        result.file = str(chosen.upload.path)
        notebooks = sum(upload.is_notebook for upload in submission.uploads)
        if notebooks > 1:
            result.remarks.append(
                f"of {notebooks} notebooks, this is {chosen.upload.path.name}"
            )
        modules = _in_use(self._modules(submission, chosen.upload), matched)
        steps = {p: self._step(p) for p in matched.pieces if p.is_restored or p.is_code}
        reports: dict[Piece, Report] = {}
        try:
            reports = self.script.run(self.supervisor, steps, modules)
        finally:  # written answers can be marked even if the code could not be run
            self._gather(matched, reports, modules, result)

        failures = self._judge(matched, reports, result)
        if not (matched.is_sure or any(each.passed for each in result.findings.values())):
            raise ClassroomError(WRONG_SHEET)
        if not matched.is_sure:
            result.remarks.append("most tasks are missing: is it the right notebook?")
        if not chosen.amount_of_work:
            result.remarks.append("unchanged from the handout: was the work saved?")

        certain = {name: f for name, f in failures.items() if not result.findings[name].doubt}
        passing = self._passing_out_of_order(certain, steps, reports, modules)
        unread = _work_in_another_file(submission, chosen, others)
        for name, failure in certain.items():
            doubt = OUT_OF_ORDER if name in passing else failure.last_doubt()
            rival = _rival_answer(failure.check.question, chosen, others)
            result.findings[name].doubt = doubt or rival or unread

    def _candidates(self, submission: Submission) -> list[Candidate]:
        """The copies of the sheet. The first is the one that counts."""
        candidates = []
        error = ClassroomError(f"there is no notebook, only {submission.main.path.name}")
        for upload in submission.uploads:
            if not upload.is_notebook:
                continue
            try:
                notebook = read_notebook(upload.read(self.limits.max_size))
                candidates.append(Candidate(upload, self.matcher.match(notebook)))
            except ClassroomError as reason:
                error = reason
        if not candidates:
            raise error
        return sorted(candidates, key=Candidate.claim, reverse=True)

    def _modules(self, submission: Submission, notebook: Upload) -> Files:
        """The Python files sent with the notebook. None replaces one that the sheet imports."""
        folder = notebook.own_path.parent
        reserved = {name.partition(".")[0] for name in self.script.imports}
        modules: Files = {}
        for upload in submission.uploads:
            if not (upload.is_module and upload.own_path.is_relative_to(folder)):
                continue
            path = upload.own_path.relative_to(folder)
            parts = path.with_suffix("").parts
            if all(part.isidentifier() for part in parts) and parts[0] not in reserved:
                modules.setdefault(str(path), upload.read(self.limits.max_size))
            if sum(map(len, modules.values())) > self.limits.max_size * MB:
                raise ClassroomError(f"its modules are larger than {self.limits.max_size} MB")
        return modules

    def _step(self, piece: Piece) -> Step:
        if piece.original and piece.is_restored:
            return self.script.steps[piece.original]
        if piece.original and piece.is_edited:
            given = self.script.steps[piece.original]
            return replace(given, source=piece.source, unedited=given.source, only_draws=False)
        return Step(piece.source)

    def _gather(
        self, matched: Matched, reports: dict[Piece, Report], modules: Files, result: Result
    ) -> None:
        """Note the student's work under each question."""

        def work_under(question: int) -> list[ShownCell]:
            pieces = [p for p in matched.pieces if p.is_work and p.question == question]
            return [self._shown(piece, reports.get(piece, Report())) for piece in pieces]

        result.work[""] = work_under(ELSEWHERE)
        for name, content in modules.items():
            source = f"# {name}\n{content.decode(errors='replace')}"
            module = Piece(source[: self.limits.max_output], {"cell_type": "code"}, None)
            result.work[""].append(self._shown(module, Report()))

        shown: list[ShownCell] = []
        for at, question in enumerate(self.sheet.questions):
            is_second_check = question.cells[0].is_check  # of the answer above
            shown = (shown if is_second_check else []) + work_under(at)
            finding = _finding(question, shown, result.work[""])
            if at in matched.absent and not question.cell.is_check:
                finding.doubt = ABSENT
            result.work[question.name] = shown
            result.findings[question.name] = finding

    def _shown(self, piece: Piece, report: Report) -> ShownCell:
        return {
            "source": piece.source,
            "is_code": piece.is_code,
            "is_altered": piece.is_altered,
            "pictures": attachments(piece.node),
            "outputs": outputs(piece.node, self.limits.max_output),
            "error": text(report.error),
        }

    def _judge(
        self, matched: Matched, reports: dict[Piece, Report], result: Result
    ) -> dict[str, Failure]:
        """Note each check's outcome. Returns those that failed, by question."""
        failures = {}
        for piece in matched.pieces:
            if not (piece.is_restored and piece.is_check):
                continue
            name = self.sheet.questions[piece.question].name
            finding = result.findings[name]
            finding.passed = not reports[piece].error
            finding.is_hidden = bool(reports[piece].is_hidden)
            if finding.passed:
                # So that a mark is looked at again if the outcome changes.
                finding.digest += "+"
            else:
                failures[name] = Failure(piece, matched, reports, self.script)
                finding.message = text(failures[name].message)
                finding.doubt = text(failures[name].doubt())
        return failures

    def _passing_out_of_order(
        self,
        failures: dict[str, Failure],
        steps: dict[Piece, Step],
        reports: dict[Piece, Report],
        modules: Files,
    ) -> set[str]:
        """Run the notebook again, with further tries at its end. This gives no marks."""
        tries: dict[tuple[str, int], Step] = {}
        for name, failure in failures.items():
            for at, step in enumerate(failure.further_tries()):
                tries[name, at] = step
        if not tries:
            return set()
        again: dict[object, Step] = {p: s for p, s in steps.items() if not reports[p].stopped}
        again.update(tries.items())
        outcomes = self.script.run(self.supervisor, again, modules)
        checks = [key for key, step in tries.items() if step.kind is Kind.CHECK]
        return {name for name, at in checks if not outcomes[name, at].error}


def _in_use(modules: Files, matched: Matched) -> Files:
    """Those that the notebook names, or that another of them does."""
    code = " ".join(piece.source for piece in matched.pieces if piece.is_work and piece.is_code)
    used: Files = {}
    while True:
        words = set(re.findall(r"\w+", code))
        named = [name for name in modules if re.split(r"[/.]", name)[0] in words]
        if len(named) == len(used):
            return used
        used = {name: modules[name] for name in named}
        code += " " + b" ".join(used.values()).decode(errors="replace")


def _finding(question: Question, shown: list[ShownCell], elsewhere: list[ShownCell]) -> Finding:
    """Rewording a task must not look like a change in everyone's answer."""
    own = [cell for cell in shown if not cell["is_altered"]]
    # A marker who finds no written answer under the task reads what stands elsewhere.
    read = own
    if question.cell.is_written and not own:
        read = [cell for cell in elsewhere if not cell["is_altered"]]
    content = [(plain(cell["source"]), cell["pictures"]) for cell in read]
    digest = hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]

    given = {line.strip() for cell in question.cells for line in cell.public.splitlines()}
    lines = [line for cell in own for line in cell["source"].splitlines()]
    size = sum(len("".join(line.split())) for line in lines if line.strip() not in given)
    return Finding(digest, size, is_blank=not own)


def _work_in_another_file(
    submission: Submission, chosen: Candidate, others: list[Candidate]
) -> str:
    """A notebook that is damaged or no copy of the sheet, or any file beside a blank copy."""
    read = [chosen.upload, *(other.upload for other in others if other.matched.is_sure)]
    for upload in submission.uploads:
        if upload not in read and (upload.is_notebook or not chosen.amount_of_work):
            return f"fails, but the work may be in {upload.path.name}, which was not graded"
    return ""


def _rival_answer(question: int, chosen: Candidate, others: list[Candidate]) -> str:
    for other in others:
        theirs = other.code_under(question)
        if theirs and theirs != chosen.code_under(question):
            return f"fails, but {other.upload.path.name} holds another answer"
    return ""
