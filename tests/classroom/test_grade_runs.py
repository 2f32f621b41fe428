"""Grading as a whole: time limits, interruption, reruns, and sheets of other shapes."""

import glob
import os
import random
import signal
import subprocess
import sys
import time
from concurrent.futures import wait

import nbformat
import numpy as np
import psutil
import pytest
from classroom_kit import (
    RIGHT,
    Work,
    command,
    enter,
    grade,
    new_sheet,
    read_grades,
    save_rain_sheet,
    save_zip,
    student_copy,
    totals,
)
from nbformat.v4 import new_code_cell

from glm_notebooks.sheets.sheet import load_sheet
from glm_notebooks.sheets.starter import code_exercise, written_exercise

FOREVER = "import time\nwhile True: time.sleep(1)"


def submit(folder, sheet, student, first="", last="", **answers):
    copy = student_copy(sheet)
    for cell in copy.cells:
        name = cell.metadata.get("nbgrader", {}).get("grade_id", "")
        if name.endswith("_answer"):
            cell.source = answers.get(name.removesuffix("_answer"), cell.source)
    copy.cells = [new_code_cell(first), *copy.cells, new_code_cell(last)]
    (folder / "in").mkdir(exist_ok=True)
    nbformat.write(sheet, folder / "week1.ipynb")
    nbformat.write(copy, folder / "in" / f"{student}.ipynb")


@pytest.mark.skipif(sys.platform == "win32", reason="calls the C library")
def test_a_hang_costs_only_its_exercise(tmp_path):
    save_rain_sheet(tmp_path)
    in_c = "import ctypes\ndef mean(v):\n    while True: ctypes.PyDLL(None).sleep(999)"
    Work(mean=in_c).save(tmp_path / "in" / "answer.ipynb")
    Work().add(FOREVER, before="wettest").save(tmp_path / "in" / "added.ipynb")
    assert grade(tmp_path, "--timeout", "3", "--jobs", "2") == 0
    assert totals(tmp_path) == {"added": "7", "answer": "6"}
    assert "mean ran for more than 3 s" in read_grades(tmp_path / "out")["answer"]["status"]


@pytest.mark.skipif(sys.platform != "linux", reason="sends signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_an_interruption_loses_nothing(tmp_path, name):
    sheet, out = save_rain_sheet(tmp_path), tmp_path / "out"
    for student in "ad":
        Work().save(tmp_path / "in" / f"{student}.ipynb")
    assert grade(tmp_path) == 0
    enter(out, "a", why="2")
    enter(out, "d", why="1")
    Work().save(tmp_path / "in" / "b.ipynb")
    Work(mean=f"Path('hanging').touch()\n{FOREVER}").save(tmp_path / "in" / "c.ipynb")
    # A test run in the background inherits a SIGINT that is ignored.
    script = (
        "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from glm_notebooks.cli import main; sys.exit(main())"
    )
    options = ["--out", out, "--jobs", "1", "--timeout", "300", "--unconfined"]
    words = [sys.executable, "-c", script, "grade", sheet, tmp_path / "in", *options]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, env=environment) as grader:
        while not glob.glob(f"{tmp_path}/*/work/work/hanging"):
            assert grader.poll() is None
            time.sleep(0.05)
        time.sleep(1)  # for the result before it to be stored
        family = psutil.Process(grader.pid).children(recursive=True)
        grader.send_signal(getattr(signal, name))
        _, errors = grader.communicate()
    assert "Traceback" not in errors
    if name == "SIGKILL":
        assert command("report", out) == 0
    assert totals(tmp_path) == {"a": "9", "b": "7", "c": "", "d": "8"}
    # d may have sent new work, so the old total must not pass for final.
    assert {read_grades(out)[name]["status"] for name in "cd"} == {"not graded yet"}
    _, alive = psutil.wait_procs(family, timeout=5)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_saving_over_the_data_changes_no_mark(tmp_path):
    (tmp_path / "rain.csv").write_text("3 11")
    read = "max(map(int, open('rain.csv').read().split()))"
    cells = code_exercise("top", "The most.", f"top = {read}", f"assert top == {read}", 1)
    sheet, spoil = (
        new_sheet("Files", "open('rain.csv').close()", cells),
        "open('rain.csv', 'w').write('4 04')",
    )
    submit(tmp_path, sheet, "right", top=f"top = {read}\n{spoil}")
    submit(tmp_path, sheet, "wrong", top=f"top = 4\n{spoil}")
    assert grade(tmp_path) == 0
    assert totals(tmp_path) == {"right": "1", "wrong": "0"}


def test_a_check_may_rebind_a_name_and_helpers_may_be_the_instructors(tmp_path):
    (tmp_path / "helpers.py").write_text("def total(xs): return sum(xs)")
    cells = [
        *code_exercise("one", "A list.", "xs = [1]", "xs = xs + [5]\nassert total(xs) == 6", 1),
        *code_exercise("two", "Its size.", "n = len(xs)", "assert n == len(xs) == 2", 2),
    ]
    sheet = new_sheet("Lists", "from helpers import total", cells)
    submit(tmp_path, sheet, "right", one="xs = [1]", two="n = len(xs)")
    submit(tmp_path, sheet, "wrong", one="xs = [2]", two="n = len(xs)")
    assert grade(tmp_path) == 0
    assert totals(tmp_path) == {"right": "3", "wrong": "2"}


def test_exercises_that_build_on_each_other(tmp_path):
    right = {"fill": "table['b'] = 2", "double": "def double(x): return 2 * x"}
    right["use"] = "result = sum(table.values()) + four"
    first = "from math import isclose\nassert isclose(table['b'], 2)"
    cells = [
        *code_exercise("fill", "Add b.", right["fill"], first, 1),
        *code_exercise("double", "Double.", right["double"], "assert isclose(double(1), 2)", 2),
        new_code_cell("four = double(2)"),
        *code_exercise("use", "Add up.", right["use"], "assert result == 3 + four == 7", 4),
    ]
    sheet = new_sheet("Steps", "table = {'a': 1}", cells)
    submit(tmp_path, sheet, "right", **right)
    submit(tmp_path, sheet, "first wrong", **right | {"fill": "table['b'] = 5"})
    imports = right | {"use": "result = fsum(table.values()) + four"}
    submit(tmp_path, sheet, "import", first="from math import fsum", **imports)
    submit(tmp_path, sheet, "late", last=right["use"], **right | {"use": "result = 0"})
    assert grade(tmp_path) == 0
    assert totals(tmp_path) == {"right": "7", "first wrong": "2", "import": "7", "late": "3"}


def test_a_task_that_changes_the_data_gives_away_only_the_data(tmp_path):
    set_up = "import math\ntable = {}\ndef root(x): return math.sqrt(x)"
    right = "table['b'] = math.floor(root(4))"
    check = (
        "%%time\n### BEGIN HIDDEN TESTS\n"
        "assert table['b'] == math.floor(root(4))\n### END HIDDEN TESTS"
    )
    sheet = new_sheet("Fill", set_up, code_exercise("fill", "Add b.", right, check, 1))
    submit(tmp_path, sheet, "right", fill=right)
    submit(tmp_path, sheet, "helper", fill="table['b'] = 4\nroot = abs")
    submit(tmp_path, sheet, "library", fill="table['b'] = '2.0'\nclass math: floor = str")
    assert grade(tmp_path) == 0
    assert totals(tmp_path) == {"right": "1", "helper": "0", "library": "0"}


@pytest.mark.parametrize(
    "change", ["for d in (a, b): d['k'] = 1", "c, d = a, b\nc['k'] = d['k'] = 1"]
)
def test_data_may_be_changed_in_place_under_any_name(tmp_path, change):
    cells = code_exercise("fill", "Add k.", change, "assert a['k'] == b['k'] == one", 1)
    sheet = new_sheet("Fill", "a, b, one = {}, {}, 1", cells)
    submit(tmp_path, sheet, "right", fill="a['k'] = b['k'] = 1")
    submit(tmp_path, sheet, "wrong", fill="a['k'] = b['k'] = one = 2")
    assert grade(tmp_path) == 0
    assert totals(tmp_path) == {"right": "1", "wrong": ""}  # it passes on its own `one`


def test_an_answer_that_passes_only_on_changed_data_is_left_to_the_marker(tmp_path):
    set_up = "import pandas as pd\ndf = pd.DataFrame({'age': [70, 20, 60]})\nlimit = 50"
    right = "older = df[df.age > limit]\nprint(len(df))"
    check = "assert older.equals(df[df.age > limit])"
    sheet = new_sheet("Ages", set_up, code_exercise("old", "Pick them.", right, check, 1))
    submit(tmp_path, sheet, "sorted", old=f"df = df.sort_values('age')\n{right}")
    submit(tmp_path, sheet, "spoilt after", old=f"{right}\ndf.age *= 12")
    submit(tmp_path, sheet, "wrong", old="df['old'] = 1\nolder = df")
    assert grade(tmp_path) == 0
    rows = read_grades(tmp_path / "out")
    assert totals(tmp_path) == {"sorted": "", "spoilt after": "1", "wrong": "0"}
    assert rows["wrong"]["status"] == "graded"
    assert rows["sorted"]["status"] == (
        "graded; old passes only with this notebook's own df; to mark: old"
    )


def test_a_check_takes_just_the_data_that_the_task_changes(tmp_path):
    set_up = "xs = [3, 1, 2]\nys = []\nheld = {'ys': ys, 'slope': 2}"
    right = {"sort": "xs.sort()\nlow = xs[0]", "add": "zs = ys\nzs.append(1)"}
    right["read"] = "slope = held['slope']"
    cells = [
        *code_exercise("sort", "Sort.", right["sort"], "assert low == 1 and len(xs) == 3", 1),
        *code_exercise("add", "Add 1.", right["add"], "assert ys == [1] and held", 2),
        *code_exercise("read", "Read.", right["read"], "assert slope == held['slope']", 4),
    ]
    sheet = new_sheet("Lists", set_up, cells)
    submit(tmp_path, sheet, "loses rows", **right | {"sort": "xs = [1]\nlow = 1"})
    submit(tmp_path, sheet, "refits", **right | {"read": "held['slope'] = slope = 9"})
    assert grade(tmp_path) == 0
    assert totals(tmp_path) == {"loses rows": "6", "refits": "3"}


def test_a_second_try_is_no_second_chance(tmp_path):
    draws = random.Random(3)
    first, second = draws.random(), draws.random()
    cells = [
        *code_exercise("one", "One.", f"a = {first}", "assert xs and a == rng.random()", 1),
        *code_exercise("two", "Two.", f"b = {second}", "assert xs and b == rng.random()", 2),
    ]
    sheet = new_sheet("Draws", "import random\nrng, xs = random.Random(3), [1]", cells)
    submit(tmp_path, sheet, "a", one=f"a = {second}", two=f"b = {second}")
    assert grade(tmp_path) == 0
    row = read_grades(tmp_path / "out")["a"]
    assert (row["total"], row["status"]) == ("2", "graded")


def test_a_failed_check_leaves_the_students_data_alone(tmp_path):
    hidden = (
        "### BEGIN HIDDEN TESTS\nxs.append(rng.random())\nassert n == 1\n### END HIDDEN TESTS"
    )
    cells = [
        *code_exercise("one", "One.", "n = 1", hidden, 1),
        new_code_cell("y = rng.random() + len(xs)"),
        *code_exercise("read", "Read y off.", "m = y", "assert m == y", 2),
    ]
    sheet = new_sheet("Draws", "import random\nrng, xs = random.Random(3), []", cells)
    submit(tmp_path, sheet, "a", one="n = 0", read=f"m = {random.Random(3).random()}")
    assert grade(tmp_path) == 0
    assert totals(tmp_path) == {"a": "2"}


def test_a_hidden_test_does_not_shift_later_random_numbers(tmp_path):
    hidden = "### BEGIN HIDDEN TESTS\nnp.random.rand(), random.random()\n### END HIDDEN TESTS"
    cells = [
        *code_exercise("one", "One.", "n = 1", f"assert n > np.random.rand()\n{hidden}", 1),
        new_code_cell("y = np.random.rand() + random.random()"),
        *code_exercise("read", "Read y off.", "m = y", "assert m == y", 2),
    ]
    set_up = "import random\nimport numpy as np\nnp.random.seed(3)\nrandom.seed(3)"
    seen = np.random.RandomState(3).rand(2)[1] + random.Random(3).random()
    submit(tmp_path, new_sheet("Draws", set_up, cells), "a", one="n = 1", read=f"m = {seen}")
    assert grade(tmp_path) == 0
    assert totals(tmp_path) == {"a": "3"}


@pytest.mark.parametrize(
    "kept", ["xs.append(2)", "xs = open('/content/mine.csv')", "xs.append(2)  # typo"]
)
def test_a_locked_cell_runs_once_as_the_sheet_has_it(tmp_path, kept):
    locked = new_code_cell(
        "xs.append(2)", metadata={"nbgrader": {"locked": True, "grade_id": "b"}}
    )
    cells = [
        *code_exercise("one", "One.", "xs = [1]", "assert xs == [1]", 1),
        locked,
        *code_exercise("two", "Add up.", "n = sum(xs)", "assert n == 3", 2),
    ]
    submit(tmp_path, new_sheet("Parts", "pass", cells), "a", one="xs = [1]", two="n = sum(xs)")
    notebook = nbformat.read(tmp_path / "in" / "a.ipynb", 4)
    (copy,) = (cell for cell in notebook.cells if cell.source == locked.source)
    assert copy.metadata.editable is False
    copy.source = kept
    nbformat.write(notebook, tmp_path / "in" / "a.ipynb")
    assert grade(tmp_path) == 0
    assert totals(tmp_path) == {"a": "3"}


def test_last_weeks_notebook_gets_no_mark_for_a_shared_exercise(tmp_path):
    def week(number):
        shared = code_exercise("one", "One.", "n = 1", "assert n == 1", 1)
        own = code_exercise(
            "two", f"Give {number}.", f"m = {number}", f"assert m == {number}", 1
        )
        return new_sheet(f"STAT 301: Week {number}", "pass", [*shared, *own])

    submit(tmp_path, week(1), "a", one="n = 1", two="m = 1")
    nbformat.write(week(2), tmp_path / "week1.ipynb")
    assert grade(tmp_path) == 0
    assert totals(tmp_path) == {"a": ""}


@pytest.mark.parametrize("can_fork", [True, False])
def test_each_student_gets_a_fresh_set_up(tmp_path, monkeypatch, can_fork):
    if not can_fork:  # as on macOS and Windows
        monkeypatch.setattr("glm_notebooks.execution.supervisor.socket_filter", lambda: None)
    (tmp_path / "rain.csv").write_text("3")
    cells = code_exercise("read", "Read.", "text = file.read()", "assert text == '3'", 1)
    sheet = new_sheet("Files", "file = open('rain.csv')", cells)
    submit(tmp_path, sheet, "a", read="text = file.read()")
    submit(tmp_path, sheet, "b", first="import os; os._exit(1)", read="text = file.read()")
    assert grade(tmp_path) == 0
    assert totals(tmp_path) == {"a": "1", "b": "1"}


@pytest.mark.parametrize(
    ("set_up", "check", "complaint"),
    [
        ("open('gone.csv')", "assert mean", "set-up failed: FileNotFoundError"),
        ("pass", "assert mean([1]) == 2", "own solution fails the check 'mean'"),
    ],
)
def test_a_broken_sheet_gives_nobody_a_zero(tmp_path, capsys, set_up, check, complaint):
    sheet = new_sheet("Broken", set_up, code_exercise("mean", "Mean.", RIGHT["mean"], check, 1))
    submit(tmp_path, sheet, "a", mean=RIGHT["mean"])
    assert grade(tmp_path) == 1
    assert complaint in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_memory_is_charged_to_the_cell_that_took_it(tmp_path, monkeypatch):
    # Look so seldom that the greedy cell ends unseen, and the next look falls in a later one.
    monkeypatch.setattr(
        "glm_notebooks.execution.supervisor.wait", lambda replies, timeout: wait(replies, 2)
    )
    save_rain_sheet(tmp_path)
    greedy = f"import time\ntime.sleep(0.5)\nhog = b'x' * 300 * 2**20\n{RIGHT['mean']}"
    slow = f"import time\ntime.sleep(2.5)\n{RIGHT['wettest']}"
    Work(mean=greedy, wettest=slow).save(tmp_path / "in" / "a.ipynb")
    assert grade(tmp_path, "--memory", "250") == 0
    row = read_grades(tmp_path / "out")["a"]
    assert [row[name] for name in RIGHT] == ["", "2", "4"]
    assert row["status"] == "graded; mean used more than 250 MB of memory; to mark: mean, why"


def test_too_little_memory_for_python_is_refused_at_once(tmp_path, capsys):
    save_rain_sheet(tmp_path)
    Work().save(tmp_path / "in" / "a.ipynb")
    assert grade(tmp_path, "--memory", "1") == 1
    assert "more than 1 MB of memory" in capsys.readouterr().err


def test_no_submissions_is_an_error(tmp_path, capsys):
    save_rain_sheet(tmp_path)
    assert grade(tmp_path) == 1
    assert "is not a folder" in capsys.readouterr().err
    (tmp_path / "in").mkdir()
    assert grade(tmp_path) == 1
    assert "no .ipynb file" in capsys.readouterr().err


LOAD = "import pandas as pd\nrain = pd.DataFrame({'mm': [0, 2, 4, 0]})"
FILTER = "rain = rain[rain.mm > 0]"
AVERAGE = "average = rain.mm.mean()"


@pytest.mark.parametrize(
    "shape", ["two set-up cells", "given below", "locked below", "a solution that looks"]
)
def test_filtered_data_never_earn_a_mark(tmp_path, shape):
    solution = f"rain.head()\n{AVERAGE}" if shape == "a solution that looks" else AVERAGE
    cells = code_exercise("mean", "Mean.", solution, "assert average == rain.mm.mean()", 2)
    if shape == "two set-up cells":
        cells.insert(0, new_code_cell("LIMIT = 0"))
    elif shape.endswith("below"):
        lock = {"nbgrader": {"locked": shape == "locked below", "grade_id": "load"}}
        first = code_exercise("one", "One.", "n = 1", "assert n == 1", 0)
        cells = [*first, new_code_cell(LOAD, metadata=lock), *cells]
    sheet = new_sheet("Rain", "pass" if shape.endswith("below") else LOAD, cells)
    for student in ("right", "looks", "filters below", "filters inside"):
        submit(tmp_path, sheet, student, one="n = 1", mean=AVERAGE)
        path = tmp_path / "in" / f"{student}.ipynb"
        notebook = nbformat.read(path, 4)
        at = next(at for at, cell in enumerate(notebook.cells) if LOAD in cell.source)
        if student == "filters below":
            notebook.cells.insert(at + 1, new_code_cell(FILTER))
        elif student != "right":
            notebook.cells[at].source += (
                "\nrain.head()" if student == "looks" else f"\n{FILTER}"
            )
        nbformat.write(notebook, path)
    assert grade(tmp_path) == 0
    marks = {name: row["mean"] for name, row in read_grades(tmp_path / "out").items()}
    inside = "2" if shape == "locked below" else ""  # a locked cell runs as the sheet has it
    assert marks == {"right": "2", "looks": "2", "filters below": "", "filters inside": inside}


@pytest.mark.parametrize(
    ("given", "table"),
    [
        (["inches = rain / 25"], "inches"),
        (["rain['cm'] = rain.mm / 10"], "rain"),
        (["rain *= 2"], "rain"),
        (["cm = rain / 10", "noisy = cm + rng.random()"], "noisy"),
        (["def scaled():\n    return rain / 25", "inches = scaled()"], "inches"),
        (["def scaled():\n    return rain / 25"], "scaled()"),
    ],
)
def test_given_code_derives_the_checks_data_from_the_sheets_own(tmp_path, given, table):
    right = f"average = {table}.mm.mean()"
    cells = [
        *code_exercise("one", "One.", "n = 1", "assert n == 1", 1),
        *map(new_code_cell, given),
        *code_exercise("mean", "Mean.", right, f"assert average == {table}.mm.mean()", 2),
    ]
    sheet = new_sheet("Rain", f"{LOAD}\nimport random\nrng = random.Random(3)", cells)
    changes = {"right": "", "adds": "rain['mine'] = 1", "filters": FILTER, "edits": ""}
    for student, change in changes.items():
        submit(tmp_path, sheet, student, one=f"n = 1\n{change}", mean=right)
    path = tmp_path / "in" / "edits.ipynb"
    notebook = nbformat.read(path, 4)
    next(cell for cell in notebook.cells if cell.source == given[0]).source += "\nmine = 1"
    nbformat.write(notebook, path)
    assert grade(tmp_path) == 0
    marks = {name: row["mean"] for name, row in read_grades(tmp_path / "out").items()}
    assert marks == {"right": "2", "adds": "2", "filters": "", "edits": "2"}


def test_given_code_runs_once_in_an_ordinary_notebook(tmp_path):
    given = "size = len(rain)\nprint('ran', file=open('log', 'a'), flush=True)"
    cells = [
        *code_exercise("one", "One.", "n = 1", "assert n == 1", 1),
        new_code_cell(given),
        *code_exercise("two", "Two.", "m = size", "assert len([*open('log')]) * 4 == m", 2),
    ]
    submit(tmp_path, new_sheet("Rain", LOAD, cells), "a", one="n = 1\nrain.mm", two="m = 4")
    assert grade(tmp_path) == 0
    assert totals(tmp_path) == {"a": "3"}


def test_a_builtin_that_is_shadowed_above_the_set_up_does_not_reach_it(tmp_path):
    cells = code_exercise("top", "The most.", "n = 3", "assert n == top", 1)
    sheet = new_sheet("Top", "top = max([1, 3])", cells)
    submit(tmp_path, sheet, "a", first="max = min", top="n = 1")
    assert grade(tmp_path) == 0
    assert totals(tmp_path) == {"a": "0"}


@pytest.mark.parametrize(
    ("notebook", "module"),
    [
        ("ann/week1.ipynb", "ann/mine.py"),
        ("Ann_21_assignsubmission_file/a.ipynb", "Ann_21_assignsubmission_file/mine.py"),
        ("Ann_21_assignsubmission_file_a.ipynb", "Ann_21_assignsubmission_file_mine.py"),
        ("ann_LATE_11_500_week1-1.ipynb", "ann_LATE_11_501_mine-1.py"),
    ],
)
def test_a_module_that_is_sent_with_the_notebook_works(tmp_path, notebook, module):
    save_rain_sheet(tmp_path)
    work = Work(mean="from mine import mean")
    spoiler = module.replace("mine", "math").replace("501", "502")  # the sheet imports math
    files = {notebook: work, module: RIGHT["mean"], spoiler: "1 / 0", "zoe/week1.ipynb": work}
    save_zip(tmp_path / "sent.zip", files)
    assert grade(tmp_path, source="sent.zip") == 0
    assert [row["mean"] for row in read_grades(tmp_path / "out").values()] == ["1", ""]


def test_a_function_that_lacks_a_module_waits_under_the_courses_check(tmp_path):
    check = "check(f, lambda x: 2 * x, cases={'1': (1,), '2': (2,)})"
    cells = code_exercise("f", "Double.", "f = lambda x: x + x", check, 1)
    sheet = new_sheet("Twice", "from helpers.lesson.checks import check", cells)
    submit(tmp_path, sheet, "lacks", f="def f(x):\n    import not_installed\n    return 2 * x")
    submit(
        tmp_path, sheet, "helper below", f="f = lambda x: twice(x)", last="twice = (2).__mul__"
    )
    submit(tmp_path, sheet, "crashes", f="f = lambda x: x / 0")
    submit(tmp_path, sheet, "blank")
    assert grade(tmp_path) == 0
    assert totals(tmp_path) == {"lacks": "", "helper below": "", "crashes": "0", "blank": "0"}


@pytest.mark.parametrize("answer", ["m = 1", "m = drawn"])
def test_a_cell_that_only_draws_runs_only_if_later_code_needs_it(tmp_path, answer):
    set_up = "from pathlib import Path\nfrom helpers.lesson.checks import once_answered"
    draws = "with once_answered():\n    drawn = n\n    Path('figure').touch()"
    scheme = written_exercise("one", "", "", "Its scheme.", 0)[-1]
    check = f"assert m == 1 and Path('figure').exists() == {answer == 'm = drawn'}"
    cells = [
        *code_exercise("one", "One.", "n = 1", "assert n == 1", 1),
        new_code_cell(draws),
        scheme,
        *code_exercise("two", "Two.", answer, check, 2),
    ]
    submit(tmp_path, new_sheet("Figures", set_up, cells), "a", one="n = 1", two=answer)
    assert grade(tmp_path) == 0
    assert totals(tmp_path) == {"a": "3"}
    first, second = load_sheet(str(tmp_path / "week1.ipynb")).questions
    assert first.cells[-1].scheme == "Its scheme." and second.cells[0].public == "Two."


def test_an_emailed_notebook_has_the_modules_beside_it_that_it_uses(tmp_path):
    save_rain_sheet(tmp_path)
    Work(mean="from mine import mean").save(tmp_path / "in" / "ann.ipynb")
    (tmp_path / "in" / "mine.py").write_text("from deeper import mean")
    (tmp_path / "in" / "deeper.py").write_text(RIGHT["mean"])
    (tmp_path / "in" / "unrelated.py").write_text("# private")
    assert grade(tmp_path) == 0
    assert totals(tmp_path) == {"ann": "7"}
    page = (tmp_path / "out" / "feedback" / "ann.html").read_text(encoding="utf-8")
    assert "# deeper.py" in page and "private" not in page
