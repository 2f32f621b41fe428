"""What was stored with an earlier release opens whole."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import nbformat
import pytest
from classroom_kit import (
    command,
    on_the_page,
    read_grades,
    stored,
    totals,
    type_in,
    uploaded,
)

from glm_notebooks.sheets.sheet import Sheet
from glm_notebooks.sheets.starter import code_exercise

HERE = Path(__file__).parent
SHEET_7 = "07_generalized_linear_models.ipynb"
with zipfile.ZipFile(HERE / "released_sheets.zip") as archive:
    RELEASED = {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.mark.parametrize("name", [name for name in RELEASED if "/solutions/" in name])
def test_every_released_sheet_still_grades_its_students_copy(tmp_path, name):
    path = tmp_path / Path(name).name
    path.write_text(RELEASED[name], encoding="utf-8")
    sheet = Sheet(path, nbformat.reads(RELEASED[name], 4))
    solutions = {cell.name: cell.source for cell in sheet.cells if cell.is_answer}
    notebook = nbformat.reads(RELEASED[name.replace("solutions", "exercises")], 4)
    (tmp_path / "in").mkdir()
    nbformat.write(notebook, tmp_path / "in" / "blank.ipynb")
    for cell in notebook.cells:
        cell.source = solutions.get(
            cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source
        )
    nbformat.write(notebook, tmp_path / "in" / "right.ipynb")

    assert command("grade", path, tmp_path / "in", "--out", tmp_path / "out") == 0
    rows = read_grades(tmp_path / "out")
    for check in (cell for cell in sheet.cells if cell.is_check):
        assert (rows["right"][check.name], rows["blank"][check.name]) == (
            str(check.points),
            "0",
        )


@pytest.fixture
def version_1(tmp_path):
    shutil.copytree(HERE / "version_1", tmp_path, dirs_exist_ok=True)
    out = (tmp_path / "marks").rename(tmp_path / "out")
    sheet = tmp_path / "private" / "week1.ipynb"
    return lambda source: command("grade", sheet, tmp_path / source, "--out", out)


def test_version_1_opens_with_the_marks_typed_into_it(version_1, tmp_path):
    out = tmp_path / "out"
    shutil.copy(tmp_path / "typed_grades.csv", out / "grades.csv")
    expected = {"ann": "5.5", "bo": "2", "leecy_31_905_week1": "5", "week1": "0"}
    # The blank handout comes first, as a late folder would.
    for source in ("handout", "submissions"):
        assert version_1(source) == 0
        assert totals(tmp_path) == expected
    assert (out / "grades.1.csv").read_bytes() == (tmp_path / "typed_grades.csv").read_bytes()
    assert stored(out, "ann").status == "graded"
    # It may as well be an old automatic mark, so it counts but has to be confirmed.
    assert stored(out, "bo").doubts == ["mean_rain had 1 before, but its check now gives 0"]
    on_the_page(out, "bo", "mean_rain", confirms=True)
    assert stored(out, "bo").status == "graded; mean_rain is overridden (automatic: 0)"


def test_version_1_keeps_a_total_that_was_typed(version_1, tmp_path):
    type_in(tmp_path / "out", "ann", **{"why.not": "2", "total": "4.5"})
    type_in(tmp_path / "out", "bo", **{"why.not": "2"})
    assert version_1("submissions") == 0
    rows = read_grades(tmp_path / "out")
    assert [rows[name]["old total"] for name in ("ann", "bo")] == ["4.5", ""]


def test_version_1s_automatic_marks_rise_freely_but_never_fall_unseen(
    version_1, tmp_path, capsys
):
    ann = tmp_path / "submissions" / "ann.ipynb"
    shutil.copy(ann, tmp_path / "submissions" / "bo" / "week1.ipynb")
    shutil.copy(tmp_path / "handout" / "week1.ipynb", ann)
    assert version_1("submissions") == version_1("submissions") == 0
    assert totals(tmp_path) == {"ann": "3", "bo": "3", "leecy_31_905_week1": "2"}
    assert "mean_rain had 2 before, but its check now gives 0" in capsys.readouterr().out
    assert not stored(tmp_path / "out", "bo").doubts


def test_a_handout_of_version_1_lacks_only_the_question_of_version_2(tmp_path):
    sheet = tmp_path / "05_poisson_regression.ipynb"
    sheet.write_text(RELEASED[f"0.2.0/solutions/{sheet.name}"], encoding="utf-8")
    out = tmp_path / "out"
    assert command("grade", sheet, HERE / "version_1" / "sheet_5", "--out", out) == 0
    row = read_grades(out)["di"]
    assert [row[name] for name in ("quiet_years", "exposure", "exam")] == ["2", "0", ""]
    assert "exam is missing from this notebook" in row["status"]
    assert "The ratio is <" in (out / "feedback" / "di.html").read_text(encoding="utf-8")


def test_version_2_opens_whole(tmp_path):
    shutil.copytree(HERE / "version_2", tmp_path, dirs_exist_ok=True)
    out = tmp_path / "marks"
    before = read_grades(out)
    upload = (out / "upload" / "marks.csv").read_bytes()
    assert command("report", out) == 0
    for student, row in read_grades(out).items():
        del before[student]["row ref"]
        assert before[student].items() <= row.items()
    assert (out / "upload" / "marks.csv").read_bytes() == upload
    page = (out / "feedback" / "Student A_11.html").read_text(encoding="utf-8")
    assert "On links:" in page and "My reasons." in page and "Model answer" in page
    assert stored(out, "Student B_12").mark("rain").comment == "For the idea."
    old = out / "marks.0.2.0.sqlite"
    with closing(sqlite3.connect(old)) as db:
        assert db.execute("SELECT count(*) FROM entry").fetchone()[0] > 20

    # Grading again with its own sheet changes nothing.
    sheet = tmp_path / SHEET_7
    sheet.write_text(RELEASED[f"0.2.0/solutions/{SHEET_7}"], encoding="utf-8")
    assert command("grade", sheet, tmp_path / "submissions.zip", "--out", out) == 0
    assert uploaded(out) == {"11": "15.25"}
    assert not stored(out, "Student B_12").doubts


def test_a_copy_of_version_2_can_be_imported_and_stays_as_it_is(tmp_path, capsys):
    out = shutil.copytree(HERE / "version_2" / "marks", tmp_path / "out")
    copy = shutil.copytree(out, tmp_path / "copy")
    type_in(copy, "Student B_12", links="2")
    before = (copy / "marks.sqlite").read_bytes()
    assert command("import", out, copy) == 0
    assert "Changes imported: 1." in capsys.readouterr().out
    assert totals(tmp_path)["Student B_12"] == "2.5"
    assert (copy / "marks.sqlite").read_bytes() == before


def test_a_draft_that_version_2_would_have_uploaded_waits(tmp_path):
    out = shutil.copytree(HERE / "version_2" / "marks", tmp_path / "out")
    with closing(sqlite3.connect(out / "marks.sqlite")) as db, db:
        draft = "replace(value, 'Submitted for grading', 'Draft (not submitted)')"
        db.execute(f"UPDATE entry SET value = {draft} WHERE kind = 'roster'")
    assert "every answer is a draft" in stored(out, "Student A_11").status


def test_a_store_from_a_later_release_is_refused(out, capsys):
    with closing(sqlite3.connect(out / "marks.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    assert command("report", out) == 1
    assert "later release" in capsys.readouterr().err


def rewritten_sheet_7(path):
    """With other words and a new exercise, and without `links` and `rain`."""
    sheet = json.loads(RELEASED[f"0.2.0/solutions/{SHEET_7}"])
    sheet["cells"] = [c for c in sheet["cells"] if not c["id"].startswith(("links", "rain"))]
    for cell in sheet["cells"]:
        if cell["cell_type"] == "markdown" and not cell["metadata"]:
            cell["source"] = f"## Task {cell['id']}\n\nIn other words."
            cell["id"] += "-new"
    sheet["cells"][0]["source"] = "# Solutions: Three choices"
    added = code_exercise("added", "## Added", "n = 1", "assert n == 1", 2)
    sheet["cells"] += [cell | {"id": f"added-{at}"} for at, cell in enumerate(added)]
    path.write_text(json.dumps(sheet), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("stored_with", "source", "student", "points", "comment"),
    [
        ("version_1/sheet_7", "in", "ann", "1.5", "Name the link."),
        (
            "version_2",
            "submissions.zip",
            "Student A_11",
            "1.25",
            "On links:\n'- say why $x^2$.",
        ),
    ],
)
def test_a_marks_folder_takes_its_renumbered_sheet(
    tmp_path, capsys, stored_with, source, student, points, comment
):
    shutil.copytree(HERE / stored_with, tmp_path, dirs_exist_ok=True)
    out = tmp_path / "marks"
    other = rewritten_sheet_7(tmp_path / "07_tests_and_intervals.ipynb")
    assert command("grade", other, tmp_path / source, "--out", out) == 1
    assert f"marks of another sheet, {SHEET_7}" in capsys.readouterr().err

    sheet = rewritten_sheet_7(tmp_path / "09_generalized_linear_models.ipynb")
    assert command("grade", sheet, tmp_path / source, "--out", out) == 0
    row = read_grades(out)[student]
    assert (row["cloglog"], row["factor"], row["table"]) == ("3", "3", points)
    assert (row["links"], row["links comment"], row["rain"]) == (points, comment, "3")
    assert "not counted: 'links', 'rain'" in capsys.readouterr().out
    assert row["added"] == ""
    marks = stored(out, student).marks
    waiting = [mark for mark in marks if mark.waits]
    for mark in waiting:
        reason = "task was rewritten" if mark.by_hand else "is missing from this notebook"
        assert reason in mark.doubt
    assert uploaded(out) == {}
