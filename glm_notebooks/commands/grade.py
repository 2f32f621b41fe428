"""`grade`: collect a class's files, run each notebook, store the findings, and report."""

import os
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass

from tqdm import tqdm

from glm_notebooks.commands.options import limits_of, open_sheet, remember_settings
from glm_notebooks.errors import ClassroomError
from glm_notebooks.execution.confinement import in_force, landlock_version
from glm_notebooks.execution.rehearsal import Script
from glm_notebooks.marks import export
from glm_notebooks.marks.enrolment import Enrolment, canvas_users, enrol, row_for
from glm_notebooks.marks.folder import open_marks, use_sheet
from glm_notebooks.marks.reports import write_reports
from glm_notebooks.marks.store import Store
from glm_notebooks.marks.uploads import drop_uploads
from glm_notebooks.marks.versions import Age, admit
from glm_notebooks.submissions import collect
from glm_notebooks.submissions.collect import Submission, Upload
from glm_notebooks.submissions.score import Scorer
from glm_notebooks.submissions.wrong_download import refuse_another_assignment

_REFUSAL = (
    "This system cannot confine students' code: that takes Linux 5.13 or later with Landlock. "
    "Their code could read or change anything of yours, the marks included. Grade on such a "
    "system, or with --unconfined in an account that holds nothing else."
)
_UNCONFINED = "NOT confined: students' code can read, change and send whatever you can."


@dataclass
class Admitted:
    key: str  # of its row in the marks
    submission: Submission
    age: Age


def grade(options: Namespace) -> None:
    source = options.submissions
    out = options.out
    is_confined = not options.unconfined
    if out.resolve() == source.resolve():
        raise ClassroomError("--out is the folder of submissions. Give the marks their own.")
    if is_confined and not landlock_version():
        raise ClassroomError(_REFUSAL)
    print(in_force() if is_confined else _UNCONFINED, flush=True)
    script = Script(open_sheet(options.sheet), options.include)
    with (
        collect.opened(source, script.sheet.path, out) as uploads,
        script.supervising(limits_of(options), is_confined, [source, out]) as supervisor,
    ):
        script.rehearse(supervisor)
        with open_marks(out, may_be_new=True) as store:
            with store.transaction():
                use_sheet(store, script.sheet, script.digest())
                admitted = _admit_all(store, uploads, options)
                drop_uploads(store)
            if options.force and export.is_typed_into(store):
                export.set_aside(out / export.FILE)
            try:
                _score_all(
                    Scorer(script, supervisor), admitted, store, options.jobs or _cores()
                )
            finally:
                write_reports(store)


def _admit_all(store: Store, uploads: list[Upload], options: Namespace) -> list[Admitted]:
    """Give each submission its row, and leave out those that a newer one has replaced."""
    roster = remember_settings(store, options)
    enrolment = Enrolment(roster)
    people = store.people()
    for key in options.latest:
        store.person(key)  # which refuses a mistyped name
    users = canvas_users(people, roster, uploads)
    submissions = collect.by_student(uploads, users, store.sheet.path, options.submissions)
    refuse_another_assignment(submissions, store.sheet, options.submissions)
    admitted: list[Admitted] = []
    for submission in submissions:
        person = row_for(submission, people, enrolment)
        if any(each.key == person.key for each in admitted):
            raise ClassroomError(f"There are two submissions for {person.key!r}. Remove one.")
        is_confirmed = person.key in options.latest
        age = admit(store, person, submission, options.submissions, options.older, is_confirmed)
        if age is not Age.OLDER:
            admitted.append(Admitted(person.key, submission, age))
    if roster:
        enrol(store, roster, is_new=bool(options.roster))
    return admitted


def _score_all(scorer: Scorer, admitted: list[Admitted], store: Store, jobs: int) -> None:
    pool = ThreadPoolExecutor(jobs)
    try:
        futures = {pool.submit(scorer.score, each.submission): each for each in admitted}
        finished = as_completed(futures)
        for future in tqdm(finished, total=len(admitted), unit="student", disable=None):
            each = futures.pop(future)  # so that its result does not stay in memory
            with store.transaction():
                store.save_result(each.key, future.result(), each.age is Age.NEWER)
    finally:  # after Ctrl-C, start no more
        pool.shutdown(wait=False, cancel_futures=True)
    print(f"Ran {len(admitted)} submissions.")


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):  # a container may be allowed fewer than there are
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
