"""Every question of the course, on a few draws. `glm-notebooks questions --test` takes more."""

import re

import pytest

from glm_notebooks.course import COURSE
from glm_notebooks.errors import ClassroomError
from glm_notebooks.questions import audit, bank
from tools.course import LESSONS, OWN_LESSONS

FILES = sorted(bank.FOLDER.glob("*.py"))
PUBLISHED = [file for file in FILES if file.stem in {lesson.stem for lesson in LESSONS}]


@pytest.mark.parametrize("file", PUBLISHED, ids=lambda file: file.stem)
def test_every_kind_is_right_and_fair(file):
    kinds = bank.load(file)
    found = {kind.name: audit.faults(kind, audit.FEWEST_DRAWS) for kind in kinds}
    assert {name: faults for name, faults in found.items() if faults} == {}


@pytest.mark.parametrize("lesson", range(1, 34))
def test_lessons_up_to_21_have_four_kinds_and_later_ones_have_one(lesson):
    assert len(bank.find([lesson])) >= (4 if lesson <= 21 else 1)


@pytest.mark.parametrize(
    "pair",
    [
        "5:derive_the_score 6:one_unknown",  # the second prints the score
        "2:line_by_hand 8:normal_equations",  # the first prints the solution
        "5:faulty_summary 10:weight_and_working_response",  # the first shows the variance
        "8:compare_by_f 8:read_an_interaction",  # the first says what an interaction means
        "11:claim_about_the_fit 12:grouped_or_not",  # both ask when a deviance tests the fit
        "15:calibration 16:compare_classifiers",  # both ask for the variance of a share
    ],
)
def test_questions_that_help_with_each_other_cannot_share_a_paper(pair):
    one, other = bank.find(pair.split())
    assert one.clash(other)


def test_every_file_is_named_after_a_lesson():
    lessons = {lesson.stem for lesson in LESSONS + OWN_LESSONS}
    strays = [file.name for file in FILES if file.stem not in lessons]
    assert not strays, f"Name {strays} after a listed lesson, or move it out of {bank.FOLDER}."


def test_the_example_in_the_manual_passes(tmp_path):
    page = (COURSE / "docs" / "writing_questions.md").read_text(encoding="utf-8")
    example = re.findall(r"```python\n(.*?)```", page, flags=re.DOTALL)[0]
    (tmp_path / "mine.py").write_text(example, encoding="utf-8")
    (kind,) = bank.find([tmp_path / "mine.py"])
    assert audit.faults(kind, 50) == []


def test_a_range_takes_the_lessons_that_a_shorter_course_has_kept(monkeypatch):
    kept = {
        source: path for source, path in bank.course_files().items() if source in ("1", "5")
    }
    monkeypatch.setattr(bank, "course_files", lambda: kept)
    assert {kind.source for kind in bank.find(["1-17"])} == {"1", "5"}


def test_a_notebook_that_a_course_leaves_out_has_no_questions(monkeypatch):
    monkeypatch.setattr(bank, "course_files", lambda: {"5": bank.FOLDER / "missing.py"})
    with pytest.raises(ClassroomError, match="There are no questions on sealed_envelope"):
        bank.find(["sealed_envelope:up_to_17"])
