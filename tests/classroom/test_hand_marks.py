"""Marks that are given by hand count, nothing loses them, and stale ones wait."""

import shutil
import sqlite3
from contextlib import closing

import nbformat
import pytest
from classroom_kit import (
    Work,
    command,
    enter,
    grade,
    on_the_page,
    rain_sheet,
    read_grades,
    stored,
    totals,
)


def test_typed_marks_count_and_survive_everything(out, tmp_path):
    assert read_grades(out)["Zoë"]["status"] == "graded; to mark: why"
    enter(out, "Zoë", why="2.5", mean="0.5", notes="see me")
    enter(out, "on paper", why="1")
    on_the_page(out, "007", "why", points="3", comment="Good: $x^2$.")
    Work().save(tmp_path / "late" / "cy.ipynb")
    sheet = rain_sheet()
    sheet.cells[-2].metadata.nbgrader.points = 5
    sheet.cells[-3].source = "## Rain: explain"
    sheet.cells[4].source = sheet.cells[4].source.replace("[1, 2, 6]", "[2, 4]")
    nbformat.write(sheet, tmp_path / "week1.ipynb")
    assert grade(tmp_path) == grade(tmp_path, source="late") == 0
    assert totals(tmp_path) == {"007": "10", "cy": "7", "on paper": "1", "Zoë": "9"}
    row = read_grades(out)["Zoë"]
    assert row["status"] == (
        "graded; mean is overridden (automatic: 0); "
        "why was marked out of 3, but is now out of 5"
    )
    assert row["notes"] == "see me"
    page = (out / "feedback" / "007.html").read_text(encoding="utf-8")
    assert "10 of 12 points" in page and "<msup>" in page and "model reason" not in page
    assert command("report", out, "--answers") == 0
    page = (out / "feedback" / "007.html").read_text(encoding="utf-8")
    assert "model reason" in page and "Scheme." not in page


@pytest.mark.parametrize("changed", ["check", "data"])
def test_marks_from_before_a_change_are_not_final(out, tmp_path, changed):
    on_the_page(out, "007", "why", points="3")
    assert stored(out, "007").is_finished
    Work().save(tmp_path / "late" / "cy.ipynb")
    if changed == "check":
        sheet = rain_sheet()
        sheet.cells[4].source = sheet.cells[4].source.replace("[1, 2, 6]", "[2, 4]")
        nbformat.write(sheet, tmp_path / "week1.ipynb")
    else:
        (tmp_path / "rain.csv").write_text("3 11 5")
    assert grade(tmp_path, source="late") == 0
    assert read_grades(out)["007"]["status"].startswith("not graded since a check")
    assert not stored(out, "007").is_finished
    assert grade(tmp_path) == 0
    assert stored(out, "007").is_finished and totals(tmp_path)["007"] == "10"


def grade_with_another_why(folder, points=3, task="## Rain: say why"):
    sheet = rain_sheet()
    sheet.cells[-2].metadata.nbgrader.points = points
    sheet.cells[-3].source = task
    nbformat.write(sheet, folder / "week1.ipynb")
    assert grade(folder) == 0


@pytest.mark.parametrize(
    ("change", "doubt"),
    [
        ({"points": 6}, "why was marked out of 3, but is now out of 6"),
        ({"points": 2}, "why was marked out of 3, but is now out of 2"),
        (
            {"task": "## Rain: derive the variance of the total"},
            "why was marked before its task was rewritten",
        ),
    ],
)
def test_a_mark_waits_once_its_question_has_changed(out, tmp_path, change, doubt):
    copy = shutil.copytree(out, tmp_path / "copy")
    on_the_page(out, "007", "why", points="2")
    on_the_page(copy, "Zoë", "why", "Assistant", points="1")
    grade_with_another_why(tmp_path, **change)
    assert command("import", out, copy) == 0
    assert stored(out, "007").doubts == stored(out, "Zoë").doubts == [doubt]
    on_the_page(out, "007", "why", confirms=True)
    assert stored(out, "007").is_finished and totals(tmp_path)["007"] == "9"
    grade_with_another_why(tmp_path)  # as it was
    assert stored(out, "Zoë").is_finished


def test_marks_of_version_3_stand_until_their_question_changes(out, tmp_path):
    on_the_page(out, "007", "why", points="2", comment="Nearly.")
    before = read_grades(out)
    with closing(sqlite3.connect(out / "marks.sqlite")) as db:
        db.execute("ALTER TABLE entries DROP COLUMN out_of")
        db.execute("ALTER TABLE entries DROP COLUMN wording")
        db.execute("PRAGMA user_version = 3")
    assert command("report", out) == 0
    assert read_grades(out) == before and stored(out, "007").is_finished
    grade_with_another_why(tmp_path, points=6)
    assert stored(out, "007").doubts == ["why was marked out of 3, but is now out of 6"]


def test_a_mark_stands_when_a_slip_in_its_task_is_mended(out, tmp_path):
    on_the_page(out, "007", "why", points="2")
    grade_with_another_why(tmp_path, task="## Rainfall: say why.")
    assert stored(out, "007").is_finished


def test_a_question_that_is_renamed_keeps_its_marks(out, tmp_path):
    enter(out, "Zoë", why="2")
    sheet = rain_sheet()
    sheet.cells[-2].metadata.nbgrader.grade_id = "reason"
    nbformat.write(sheet, tmp_path / "week1.ipynb")
    assert grade(tmp_path) == 0
    row = read_grades(out)["Zoë"]
    assert (row["why"], row["reason"], row["total"]) == ("2", "", "6")


def resubmit_and_change_a_marked_answer(out):
    on_the_page(out, "Zoë", "why", points="1")
    on_the_page(out, "007", "why", points="2")
    Work(why="A better reason.").save(out.parent / "in" / "Zoë.ipynb")
    Work(why="Because.").add("x = 1").save(out.parent / "in" / "007.ipynb")
    assert grade(out.parent) == 0


def test_a_resubmission_that_changes_a_marked_answer_waits(out):
    resubmit_and_change_a_marked_answer(out)
    rows = read_grades(out)
    assert (rows["007"]["why"], rows["007"]["status"]) == ("2", "graded")
    assert rows["Zoë"]["why"] == "1"
    assert rows["Zoë"]["status"] == "graded; why has changed since it was marked"
    on_the_page(out, "Zoë", "why", confirms=True)
    assert read_grades(out)["Zoë"]["status"] == "graded"


def test_a_refused_mark_leaves_the_answer_waiting(out):
    resubmit_and_change_a_marked_answer(out)
    before = stored(out, "Zoë").mark("why").points_entry
    on_the_page(out, "Zoë", "why", "Assistant", points="2", before=before.id)
    reply = on_the_page(out, "Zoë", "why", "Assistant", points="25", before=before.id)
    assert "'25' is not a mark from 0 to 3" in reply["refusal"]
    assert (reply["points"], reply["standing"]) == ("1", "open")
    assert reply["signature"] == before.signature


def test_a_comment_on_a_failed_answer_waits_once_the_answer_passes(out, tmp_path):
    on_the_page(out, "Zoë", "mean", comment="You left this out.")
    on_the_page(out, "Zoë", "why", points="1")
    Work(why="Why not?").save(tmp_path / "in" / "Zoë.ipynb")
    assert grade(tmp_path) == 0
    assert stored(out, "Zoë").doubts == ["mean has changed since its comment was written"]
    on_the_page(out, "Zoë", "mean", comment="")
    assert stored(out, "Zoë").is_finished


def test_a_folder_may_go_back_in_place_but_does_not_undo_late_work(out, tmp_path):
    for folder, work, total in [
        ("in", Work(why="Why not?"), "7"),
        ("in", Work(why="Why not?", mean=None), "6"),
        ("late", Work(spread=None), "3"),
        ("in", Work(why="Why not?", mean=None), "3"),
    ]:
        work.save(tmp_path / folder / "Zoë.ipynb")
        assert grade(tmp_path, source=folder) == 0
        assert totals(tmp_path)["Zoë"] == total


def test_an_override_waits_when_the_checks_outcome_changes(out, tmp_path):
    Work(wettest="wettest = 11.4").save(tmp_path / "in" / "cy.ipynb")
    assert grade(tmp_path) == 0
    enter(out, "cy", wettest="0.5")
    sheet = rain_sheet()
    sheet.cells[7].source = "assert abs(wettest - max(rain)) < 0.5"
    nbformat.write(sheet, tmp_path / "week1.ipynb")
    assert grade(tmp_path) == 0
    assert "wettest has changed since it was marked" in read_grades(out)["cy"]["status"]


def test_a_doubtful_check_waits_until_a_mark_is_typed(out, tmp_path):
    Work(wettest="rain = [1]\nwettest = 1").save(tmp_path / "in" / "cy.ipynb")
    assert grade(tmp_path) == 0
    for sent in [{"comment": "Hm."}, {"points": "9"}, {"points": ""}, {"confirms": True}]:
        assert on_the_page(out, "cy", "wettest", **sent)["standing"] == "open"
    assert on_the_page(out, "cy", "wettest", points="0")["standing"] == "short"


def test_a_stale_tab_overwrites_nothing_and_still_saves_its_other_box(out):
    first = on_the_page(out, "007", "why", points="2")
    on_the_page(out, "007", "why", "Ann", comment="Good.")
    reply = on_the_page(out, "007", "why", points="3", comment="Bad.", seen=first["stored"])
    assert list(reply["conflicts"]) == ["comment"] and "Ann" in reply["conflicts"]["comment"]
    assert reply["stored"] == {"points": "3", "comment": "Good."}
    assert not on_the_page(out, "007", "why", points="3,0", seen=first["stored"])["conflicts"]


def test_a_zero_for_nothing_sent_waits_when_work_arrives(out, tmp_path):
    enter(out, "cy", why="0")
    Work(why="At last.").save(tmp_path / "late" / "cy.ipynb")
    assert grade(tmp_path, source="late") == 0
    assert read_grades(out)["cy"]["status"] == "graded; why has changed since it was marked"


def test_another_sheet_needs_another_folder(out, capsys):
    folder = out.parent
    assert command("grade", folder / "another.ipynb", folder / "in", "--out", out) == 1
    assert "marks of another sheet" in capsys.readouterr().err
