"""From a zip as it is downloaded to the files that are uploaded."""

import csv
import io
import zipfile
from pathlib import Path, PurePosixPath

import nbformat
import pytest
from classroom_kit import (
    RIGHT,
    Work,
    command,
    enter,
    grade,
    on_the_page,
    rain_sheet,
    read_grades,
    save_rain_sheet,
    save_table,
    save_zip,
    totals,
    uploaded,
)

from glm_notebooks.errors import ClassroomError
from glm_notebooks.marks.rosters import read_roster
from glm_notebooks.marks.spreadsheet import as_csv
from glm_notebooks.marks.store import Settings
from glm_notebooks.sheets.sheet import Sheet
from glm_notebooks.submissions import collect
from glm_notebooks.submissions.senders import canvas_ids, site_name

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (70),Week 1 (71),Current Score
    Points Possible,,,,,5.00,10.00,(read only)
"Lee, Ann",11,0011,ann,A,4.00,,80
"Ørn, Bo",12,0012,bo,A,5.00,,100
"Roy, Cy",13,0013,cy,A,,,
"Sun, Di",14,0014,di,A,3.00,,60
"""
MOODLE = """\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade",\
"Grade can be changed","Last modified (submission)","Last modified (grade)"
"Participant 21","Ann Lee",a@example.org,"Submitted - 2 hours late",,10.00,Yes,"4 May",-
"Participant 22","Bo Ørn",b@example.org,"Submitted for grading",,10.00,Yes,"4 May",-
"Participant 23","Cy Roy",c@example.org,"No submission",,10.00,Yes,-,-
"""
SHEET = Sheet(Path("week1.ipynb"), rain_sheet())


def download(folder, files, roster="", day=1):
    save_rain_sheet(folder)
    (folder / "roster.csv").write_text(roster, encoding="utf-8")
    save_zip(folder / "submissions.zip", files, day)


def grade_download(folder, *options):
    roster = folder / "roster.csv"
    options = (*options, "--roster", roster) if roster.read_bytes() else options
    assert grade(folder, *options, source="submissions.zip") == 0
    return folder / "out"


def mark_the_written_question(out):
    for student, row in read_grades(out).items():
        if row["status"].startswith("graded"):
            on_the_page(out, student, "why", points="0")
    assert command("report", out) == 0


def roster_of(text, column=""):
    return read_roster(Settings("r", text, marks_column=column), SHEET)


def uploads(out):
    text = (out / "upload" / "marks.csv").read_text(encoding="utf-8")
    with zipfile.ZipFile(out / "upload" / "feedback.zip") as archive:
        return list(csv.reader(io.StringIO(text))), archive.namelist()


def test_canvas(tmp_path, capsys):
    files = {
        "leeann_11_500_week1.ipynb": Work(mean=None),
        "leeann_11_501_week1-1.ipynb": Work(),
        "leeann_11_502_blank.ipynb": Work(mean=None, wettest=None, spread=None),
        "ørnbo_LATE_12_503_week_1_2.ipynb": Work(mean=None),
        "roycy_13_504_scan.pdf": "%PDF",
    }
    download(tmp_path, files, CANVAS)
    out = tmp_path / "out"
    assert grade(tmp_path, "--roster", tmp_path / "roster.csv", source="submissions.zip") == 0
    assert "Sent nothing: 'Sun, Di'" in capsys.readouterr().out
    assert not (out / "upload").exists()  # nobody is fully marked yet
    rows = read_grades(out).values()
    assert [
        [row[c] for c in ("full name", "user id", "handed in", "total")] for row in rows
    ] == [
        ["Lee, Ann", "11", "on time", "7"],
        ["Roy, Cy", "13", "on time", ""],
        ["Sun, Di", "14", "", ""],
        ["Ørn, Bo", "12", "late", "6"],
    ]
    enter(out, "leeann_11", why="2.5")
    enter(out, "roycy_13", mean="1", wettest="0", spread="4", why="3")
    assert command("report", out) == 0
    table, names = uploads(out)
    assert table[0] == [
        "Student",
        "ID",
        "SIS User ID",
        "SIS Login ID",
        "Section",
        "Week 1 (71)",
    ]
    assert table[2][:3] == ["Lee, Ann", "11", "0011"]
    assert [row[-1] for row in table[1:]] == ["10.00", "9.5", "8"]
    # Canvas would return a notebook to Cy under the name scan.pdf.
    assert names == ["leeann_11_501_feedback.ipynb"]
    assert "sent Canvas no notebook: 'Roy, Cy'" in capsys.readouterr().out

    download(tmp_path, {"sundiana_LATE_14_600_week1.ipynb": Work()})
    assert grade(tmp_path, source="submissions.zip") == 0
    assert list(totals(tmp_path).values()) == ["9.5", "8", "7", "6"]


@pytest.mark.parametrize(
    ("student", "first", "again"),
    [
        ("leeann_11", "leeann_LATE_11_500_week1.ipynb", "leeann_11_600_week1.ipynb"),
        ("Ann Lee_21", *["Ann Lee_21_assignsubmission_file/week1.ipynb"] * 2),
        ("ann", "ann.ipynb", "ann/week1.ipynb"),
    ],
    ids=["Canvas", "Moodle", "plain"],
)
def test_an_older_download_does_not_undo_a_resubmission(
    tmp_path, capsys, student, first, again
):
    older, newer = {first: Work(spread=None)}, {again: Work()}
    for files, options, total, said in [
        (older, [], "3", []),
        (newer, [], "7", ["Resubmitted"]),
        (older, [], "7", ["Passed over"]),
        (newer, [], "7", []),
        (older, ["--older"], "3", ["Resubmitted"]),
        (newer, [], "7", ["Resubmitted"]),
    ]:
        download(tmp_path, files)
        assert grade(tmp_path, *options, source="submissions.zip") == 0
        assert totals(tmp_path) == {student: total}
        printed = capsys.readouterr().out
        assert [words for words in ("Resubmitted", "Passed over") if words in printed] == said


def with_other_exercises(title):
    text = nbformat.writes(Work("Snow").edit(0, f"# {title}").notebook)
    return text.replace("mean", "depth").replace("wettest", "deepest").replace("spread", "melt")


@pytest.mark.parametrize(
    ("name", "work"),
    [
        ("S{n}_{n}_assignsubmission_file/week2.ipynb", Work("Snow")),
        ("S{n}_9{n}_assignsubmission_file/week2.ipynb", Work("Snow")),
        ("s{n}_{n}_60{n}_week2.ipynb", Work("Snow")),
        ("s{n}.ipynb", Work("Snow")),
        ("s{n}.ipynb", with_other_exercises("Rain")),
        ("S{n}_{n}_assignsubmission_file/essay.pdf", "%PDF"),
    ],
    ids=["Moodle", "other participant ids", "Canvas", "plain", "same title", "essays"],
)
def test_another_assignments_download_changes_nothing(tmp_path, capsys, name, work):
    download(tmp_path, {f"S{n}_{n}_assignsubmission_file/week1.ipynb": Work() for n in (1, 2)})
    mark_the_written_question(out := grade_download(tmp_path))
    before = {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}
    files = {name.format(n=n): work for n in (1, 2)}
    if name.endswith(".ipynb"):  # someone always sends last week's
        files[name.format(n=3)] = Work()
    download(tmp_path, files, day=8)
    assert grade(tmp_path, source="submissions.zip") == 1
    assert "another assignment" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in out.rglob("*") if path.is_file()} == before


def test_other_notebooks_beside_the_right_one_do_not_stop_the_grading(tmp_path):
    files = {
        f"S1_1_assignsubmission_file/{title}.ipynb": Work(title)
        for title in ("Hail", "Rain", "Snow")
    }
    download(tmp_path, files | {"S2_2_assignsubmission_file/week2.ipynb": Work("Snow")})
    grade_download(tmp_path)
    assert totals(tmp_path) == {"S1_1": "7", "S2_2": ""}


def test_canvas_s_numbers_show_an_older_file_that_was_never_graded(tmp_path):
    download(tmp_path, {"leeann_LATE_11_600_week1.ipynb": Work()})
    assert grade(tmp_path, source="submissions.zip") == 0
    download(tmp_path, {"leeann_11_500_week1.ipynb": Work(spread=None)})
    assert grade(tmp_path, source="submissions.zip") == 0
    row = read_grades(tmp_path / "out")["leeann_11"]
    assert (row["total"], row["handed in"]) == ("7", "late")


def test_grades_that_the_roster_already_has(tmp_path, capsys):
    roster = CANVAS.replace("4.00,,", "4.00,EX,").replace("5.00,,", "5.00,2.00,")
    files = {f"{who}_week1.ipynb": Work() for who in ("leeann_11_500", "ørnbo_12_501")}
    download(tmp_path, files, roster.replace("3.00,,", "3.00,5.00,"))
    assert grade(tmp_path, "--roster", tmp_path / "roster.csv", source="submissions.zip") == 0
    for student in ("leeann_11", "ørnbo_12"):
        enter(tmp_path / "out", student, why="1")
    assert command("report", tmp_path / "out") == 0
    assert [row[-1] for row in uploads(tmp_path / "out")[0][2:]] == ["EX", "8"]
    assert "replaces another grade of: 'Ørn, Bo'\n" in capsys.readouterr().out


def test_of_notebooks_with_one_time_the_fullest_counts(tmp_path):
    folder = "Bo Ørn_22_assignsubmission_file"
    draft = Work(mean=None, spread=None)
    download(tmp_path, {f"{folder}/week1.ipynb": draft, f"{folder}/final.ipynb": Work()})
    assert grade(tmp_path, source="submissions.zip") == 0
    assert totals(tmp_path) == {"Bo Ørn_22": "7"}


def test_an_old_worksheet_does_not_date_a_resubmission(tmp_path):
    name = "Bo Ørn_22_assignsubmission_file/week1.ipynb"
    download(tmp_path, {name: Work(mean=None)}, MOODLE)
    assert grade(tmp_path, "--roster", tmp_path / "roster.csv", source="submissions.zip") == 0
    download(tmp_path, {name: Work()})
    assert grade(tmp_path, source="submissions.zip") == 0
    assert read_grades(tmp_path / "out")["Bo Ørn_22"]["handed in"] == ""


def test_moodle(tmp_path):
    files = {
        "Ann Lee_21_assignsubmission_file/Untitled.ipynb": Work(),
        "Ann Lee_21_assignsubmission_file/rain.csv": "1",
        "Bo Ørn_22_assignsubmission_file_week1.ipynb": Work(mean=None),
    }
    download(tmp_path, files, MOODLE)
    out = tmp_path / "out"
    assert grade(tmp_path, "--roster", tmp_path / "roster.csv", source="submissions.zip") == 0
    assert [row["handed in"] for row in read_grades(out).values()] == ["late", "on time", ""]
    enter(out, "Ann Lee_21", why="3")
    enter(out, "Bo Ørn_22", why="0")
    assert command("report", out) == 0
    table, names = uploads(out)
    expected = list(csv.reader(io.StringIO(MOODLE[1:])))
    expected[1][4], expected[2][4] = "10", "6"
    assert table == expected[:3]
    assert names == [
        "Ann Lee_21_assignsubmission_file/feedback.html",
        "Bo Ørn_22_assignsubmission_file_feedback.html",
    ]


@pytest.mark.parametrize(
    ("name", "roster", "row", "column"),
    [
        ("leeann_11_5_week1.ipynb", CANVAS, 2, -1),
        ("Ann Lee_21_assignsubmission_file/week1.ipynb", MOODLE, 1, 4),
    ],
    ids=["Canvas", "Moodle"],
)
@pytest.mark.parametrize("maximum", ["100.00", ""])
def test_a_total_out_of_another_maximum_is_not_uploaded(
    tmp_path, capsys, name, roster, row, column, maximum
):
    download(tmp_path, {name: Work()}, roster)
    out, path = tmp_path / "out", tmp_path / "roster.csv"
    assert grade(tmp_path, "--roster", path, source="submissions.zip") == 0
    enter(out, site_name(name).key, why="1.5")
    assert command("report", out) == 0
    assert uploads(out)[0][row][column] == "8.5"

    path.write_text(roster.replace("10.00", maximum), encoding="utf-8")
    assert command("report", out, "--roster", path) == 0
    assert "NO MARKS TO UPLOAD: the sheet is out of 10" in capsys.readouterr().out
    assert not (out / "upload" / "marks.csv").exists()
    assert command("report", out, "--rescale") == 0
    if maximum:
        assert uploads(out)[0][row][column] == "85"
    else:
        assert not (out / "upload" / "marks.csv").exists()


@pytest.mark.parametrize(
    ("name", "person"),
    [
        ("leeann_11_text.html", ("leeann_11", "leeann", "11", False)),
        ("lee_ann_LATE_11_5_a_1_2_b.ipynb", ("lee_ann_11", "lee_ann", "11", True)),
        ("anon_Xy3Zq_77_week1.ipynb", ("anon_Xy3Zq", "", "Xy3Zq", False)),
        ("A_B C_21_assignsubmission_file_/w.ipynb", ("A_B C_21", "A_B C", "21", False)),
    ],
)
def test_a_files_name_tells_its_sender(name, person):
    sender = site_name(name)
    assert (sender.key, sender.name, sender.id, sender.is_late) == person


def test_a_plain_zip_stays_inside_its_limits(tmp_path, capsys, monkeypatch):
    files = {f"submissions/stat_101_2027_{name}.ipynb": Work() for name in ("ann", "bo")}
    download(tmp_path, files | {"../../up.ipynb": Work(), "big.ipynb": " " * 2**22})
    assert grade(tmp_path, "--max-size", "1", source="submissions.zip") == 0
    assert totals(tmp_path) == {
        "../../up": "7",
        "big": "",
        "stat_101_2027_ann": "7",
        "stat_101_2027_bo": "7",
    }
    assert len(list((tmp_path / "out" / "feedback").rglob("*.html"))) == 4
    monkeypatch.setattr(collect, "MAX_UNPACKED_MB", 3)
    assert grade(tmp_path, source="submissions.zip") == 1
    assert "3 MB of notebooks" in capsys.readouterr().err


def split_names(rows):
    names = [[*row[0].split(", "), ""][:2] for row in rows[1:]]
    return [
        ["LastName", "FirstName", *rows[0][1:]],
        *(n + r[1:] for n, r in zip(names, rows[1:], strict=True)),
    ]


RESAVED = {
    "empty rows": lambda rows: [rows[0], [""] * 8, *rows[1:], []],
    "sorted": lambda rows: [rows[0], *reversed(rows[1:])],
    "lower case": lambda rows: [[t if "(7" in t else t.lower() for t in rows[0]], *rows[1:]],
    "title": lambda rows: [["STAT 301; week 1"], ["Exported", "4 May, 2027"], *rows],
    "reordered": lambda rows: [row[::-1] for row in rows],
    "split names": lambda rows: split_names(rows) if rows[0][0] == "Student" else rows,
    "average": lambda rows: [*rows, ["Average", *[""] * 3, "7"]],
}


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("change", RESAVED)
@pytest.mark.parametrize("text", [CANVAS, MOODLE[1:]], ids=["Canvas", "Moodle"])
def test_a_resaved_roster_gives_the_clean_files_upload(text, change, separator):
    saved = io.StringIO()
    rows = RESAVED[change](list(csv.reader(io.StringIO(text))))
    csv.writer(saved, delimiter=separator).writerows(rows)
    marks = {"11": 1, "12": 2.5, "21": 1, "22": 2.5}
    clean = roster_of(text)
    resaved = roster_of(saved.getvalue())
    assert sorted(resaved.filled(marks).splitlines()) == sorted(
        clean.filled(marks).splitlines()
    )
    assert {m.key for m in resaved.members} == {m.key for m in clean.members}
    assert resaved.maximum == 10


def test_canvas_s_only_assignment_is_not_taken_unasked():
    text = 'Student,ID,Midterm (70)\nPoints Possible,,10\n"Lee, Ann",11,9\n'
    with pytest.raises(ClassroomError, match=r"--column.*'Midterm \(70\)'"):
        roster_of(text)
    assert roster_of(text, "Midterm").column == 2


def test_moodle_in_another_language():
    text = MOODLE[1:].replace("Participant ", "Teilnehmer/in").replace("Grade", "Bewertung")
    with pytest.raises(ClassroomError, match=r"--column.*'Bewertung'"):
        roster_of(text)
    roster = roster_of(text, "Bewertung")
    assert roster.maximum == 10
    assert (roster.column, [person.id for person in roster.members]) == (
        4,
        ["21", "22", "23"],
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CANVAS.replace("Week 1", "Essay"), "--column.*Essay"),
        (CANVAS.replace(",12,", ",1.2E+07,"), "row 4"),
        (CANVAS.replace(",12,", ",11,"), "two rows"),
        ("name,mark\nann,1\n", "neither"),
    ],
)
def test_a_doubtful_roster_is_refused(text, words):
    with pytest.raises(ClassroomError, match=words):
        roster_of(text)


def worksheet(*people):
    """Each has a number, a group and a status."""
    header = ["Identifier", "Full name", "Status", "Group", "Grade", "Maximum Grade"]
    header += ["Last modified (grade)", "Feedback comments"]
    comment = "Good; -1 next time for:\n- units"
    rows = [
        [f"Participant {n}", f"Student {n}", s, g, "", "10", "-", comment] for n, g, s in people
    ]
    return as_csv([header, *rows])


SUBMITTED = "Submitted for grading"
GROUPS = [(11, "Red"), (12, "Blue"), (13, "Red"), (14, "Blue"), (15, "Green")]
GROUP_FILES = {
    "Red_12_assignsubmission_file/week1.ipynb": Work(),
    "Blue_13_assignsubmission_file/week1.ipynb": Work(spread=None),
}


@pytest.mark.parametrize("order", ["roster at once", "roster later", "Red later"])
def test_a_moodle_groups_mark_goes_to_its_members(tmp_path, capsys, order):
    roster = worksheet(*[(n, group, SUBMITTED) for n, group in GROUPS])
    if order == "Red later":
        download(tmp_path, dict(list(GROUP_FILES.items())[1:]), roster)
        grade_download(tmp_path)
    download(tmp_path, GROUP_FILES, "" if order == "roster later" else roster)
    out = grade_download(tmp_path)
    (tmp_path / "roster.csv").write_text(roster)
    assert command("report", out, "--roster", tmp_path / "roster.csv") == 0
    capsys.readouterr()
    mark_the_written_question(out)
    assert uploaded(out) == {"11": "7", "12": "3", "13": "7", "14": "3"}
    assert list(read_grades(out)) == ["Blue_13", "Red_12", "Student 15_15"]
    assert "Sent nothing: 'Student 15'\n" in capsys.readouterr().out
    assert "Red_12_assignsubmission_file/feedback.html" in uploads(out)[1]


def test_a_groups_number_is_never_taken_for_a_participants(tmp_path, capsys):
    files = GROUP_FILES | {"Student 14_14_assignsubmission_file/week1.ipynb": Work()}
    download(tmp_path, files, worksheet(*[(n, "", SUBMITTED) for n, _ in GROUPS]))
    mark_the_written_question(out := grade_download(tmp_path))
    assert uploaded(out) == {"14": "7"}
    assert "Not in the roster, so not uploaded: 'Blue', 'Red'" in capsys.readouterr().out


def test_a_canvas_group_whose_members_are_graded_one_by_one(tmp_path):
    work = Work(why="We both wrote this. " * 10)
    files = {"leeann_11_500_week1.ipynb": work, "ørnbo_12_500_week1.ipynb": work}
    download(tmp_path, files | {"roycy_13_501_week1.ipynb": Work(spread=None)}, CANVAS)
    mark_the_written_question(out := grade_download(tmp_path))
    assert uploaded(out) == {"11": "7", "12": "7", "13": "3"}
    assert "Identical" not in (out / "summary.html").read_text(encoding="utf-8")


def test_a_canvas_group_that_is_graded_as_one(tmp_path, capsys):
    files = {"red_11_500_week1.ipynb": Work(), "blue_14_501_week1.ipynb": Work(spread=None)}
    download(tmp_path, files, CANVAS)
    mark_the_written_question(out := grade_download(tmp_path))
    assert "give --groups" in capsys.readouterr().out
    rows = [["x", 11, "Red"], ["x", 12, "Blue"], ["x", 13, "Red"], ["x", 14, "Blue"]]
    groups = save_table(tmp_path / "g.csv", [["name", "canvas_user_id", "group_name"], *rows])
    assert command("report", out, "--groups", groups) == 0
    assert uploaded(out) == {"11": "7", "12": "3", "13": "7", "14": "3"}
    assert "Sent nothing" not in capsys.readouterr().out


@pytest.mark.parametrize(
    "names",
    [
        ["week_1_20231001_a"],
        ["week_1_20231001_a", "week_1_20231002_b"],
        ["hw_1_20231001_week1", "hw_1_20231002_week1", "lab_2_20231003_week1"],
        ["stat_101_2027_ann", "stat_101_2027_bo"],
    ],
)
def test_names_that_only_look_like_canvas_s(names):
    assert not canvas_ids([PurePosixPath(f"{name}.ipynb") for name in names])


def test_such_names_stay_apart_when_graded_one_after_the_other(tmp_path):
    save_rain_sheet(tmp_path)
    Work().save(tmp_path / "a" / "week_1_20231001_a.ipynb")
    Work(spread=None).save(tmp_path / "b" / "week_1_20231002_b.ipynb")
    assert grade(tmp_path, source="a") == grade(tmp_path, source="b") == 0
    assert totals(tmp_path) == {"week_1_20231001_a": "7", "week_1_20231002_b": "3"}


def test_a_lone_canvas_file_finds_its_student_once_there_is_a_roster(tmp_path):
    download(tmp_path, {"leeann_11_500_week1.ipynb": Work(spread=None)})
    mark_the_written_question(out := grade_download(tmp_path))
    download(tmp_path, {"leeann_11_600_week1.ipynb": Work()}, CANVAS)
    assert command("report", out, "--roster", tmp_path / "roster.csv") == 0
    assert uploaded(out) == {"11": "3"}
    assert uploaded(grade_download(tmp_path)) == {"11": "7"}


def test_a_moodle_zip_that_is_older_replaces_nothing_even_if_never_graded(tmp_path):
    name = "Student 11_11_assignsubmission_file/week1.ipynb"
    for day, work, options, total in [
        (9, Work(), [], "7"),
        (2, Work(spread=None), [], "7"),
        (2, Work(spread=None), ["--older"], "3"),
        (9, Work(), [], "7"),
        (12, Work(spread=None), [], "3"),  # the student went back to their first file
    ]:
        download(tmp_path, {name: work}, worksheet((11, "", SUBMITTED)), day)
        mark_the_written_question(out := grade_download(tmp_path, *options))
        assert uploaded(out) == {"11": total}


def test_a_mark_that_falls_on_files_of_unknown_age_waits(tmp_path):
    name = "Student 11_11_assignsubmission_file/week1.ipynb"
    for work in (Work(), Work(spread=None), Work(spread=None)):
        download(tmp_path, {name: work}, worksheet((11, "", SUBMITTED)))
        mark_the_written_question(out := grade_download(tmp_path))
    assert uploaded(out) == {}
    assert (
        "spread passed when it was graded before" in read_grades(out)["Student 11_11"]["status"]
    )


def test_a_failure_waits_if_another_notebook_answers_otherwise(tmp_path):
    folder = "Student 11_11_assignsubmission_file"
    first = Work(mean="mean = len", spread=None)
    second = Work(mean=RIGHT["mean"], wettest=None, spread=None)
    download(tmp_path, {f"{folder}/a.ipynb": first, f"{folder}/b.ipynb": second})
    row = read_grades(grade_download(tmp_path))["Student 11_11"]
    assert [row[name] for name in RIGHT] == ["", "2", "0"]
    assert "b.ipynb holds another answer" in row["status"]


def test_a_draft_waits_until_it_is_submitted_or_a_marker_takes_it(tmp_path, capsys):
    files = {f"Student {n}_{n}_assignsubmission_file/week1.ipynb": Work() for n in (11, 12)}
    draft = "Draft (not submitted)"
    download(tmp_path, files, worksheet((11, "", draft), (12, "", draft)))
    mark_the_written_question(out := grade_download(tmp_path))
    assert uploaded(out) == {} and not (out / "upload" / "feedback.zip").exists()
    last_lines = capsys.readouterr().out.splitlines()[-3:]
    assert "is a draft" in last_lines[0] and last_lines[1].startswith("6 marks wait")
    assert "nothing is uploaded for 2 students" in last_lines[2]

    for question in RIGHT:
        on_the_page(out, "Student 11_11", question, confirms=True)
    assert command("report", out) == 0
    assert uploaded(out) == {"11": "7"}
    download(tmp_path, files, worksheet((11, "", draft), (12, "", SUBMITTED)))
    assert uploaded(grade_download(tmp_path)) == {"11": "7"}  # it may be the old zip
    out = grade_download(tmp_path, "--latest", "Student 12_12")
    assert uploaded(out) == {"11": "7", "12": "7"}


@pytest.mark.parametrize("grade_title", ["Grade", "Bewertung"])
def test_moodles_own_comments_do_not_go_back(grade_title):
    text = worksheet((11, "", SUBMITTED))
    if grade_title != "Grade":
        text = text.replace("Identifier", "ID").replace("Grade", grade_title)
    filled = roster_of(text, grade_title).filled({"11": 7}).decode()
    assert filled.splitlines()[1:] == [f"Participant 11,Student 11,{SUBMITTED},,7,10,-"]


def test_canvas_gets_its_feedback_as_a_notebook(tmp_path):
    work = Work(mean="def mean(values):\n    return 3", why="Because.")
    download(tmp_path, {"leeann_11_500_week1.ipynb": work}, CANVAS)
    out = grade_download(tmp_path)
    on_the_page(out, "leeann_11", "why", points="2", comment="Say why $x^2$.")
    assert command("report", out) == 0
    with zipfile.ZipFile(out / "upload" / "feedback.zip") as archive:
        notebook = nbformat.reads(archive.read("leeann_11_500_feedback.ipynb").decode(), 4)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    for words in ("8 of 10 points", "Because.", "Say why $x^2$.", "A hidden test failed"):
        assert words in text
    for secret in ("86753", "model reason", "Scheme."):
        assert secret not in text
