"""The course, built beside an instructor's private files, and installed elsewhere."""

import csv
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from helpers.paths import COURSE
from tools.contents import Contents
from tools.course import read

CONTENTS = Contents.of()
SHEET = CONTENTS.notebooks("notebooks/solutions")[0]
LESSON = CONTENTS.notebooks("notebooks")[1]
PROGRAMS = "Scripts" if os.name == "nt" else "bin"
PRIVATE = [
    *["private/wombat.ipynb", "submissions/wombat.ipynb", "marks/wombat.csv"],
    *["notebooks/99_wombat.ipynb", "data/wombat.csv", "docs/wombat.md", "helpers/wombat.csv"],
    *["notebooks/questions/wombat.py", "notebooks/questions/05_wombat.py"],
    "notebooks/slides/99_wombat.md",
]


@pytest.fixture(autouse=True)
def away_from_this_environment(monkeypatch):
    for name in ("PYTHONPATH", "VIRTUAL_ENV", "UV_PROJECT_ENVIRONMENT"):
        monkeypatch.delenv(name, raising=False)


def run(*command, cwd):
    return subprocess.check_output(command, cwd=cwd, text=True)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A repository of its own, with packages in dist/: ours may have uncommitted changes."""
    root = tmp_path_factory.mktemp("instructor") / "course"
    shutil.copytree(COURSE, root, ignore=shutil.ignore_patterns(".*", "build", "dist"))
    for name in PRIVATE:
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text("private")
    author = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    run("git", "init", "--quiet", cwd=root)
    run("git", "add", "--all", cwd=root)
    run("git", *author, "commit", "--quiet", "--message=The course", cwd=root)
    run("uv", "build", "--quiet", cwd=root)  # makes the wheel from the sdist
    run("uv", "build", "--quiet", "--wheel", "--out-dir=dist/direct", cwd=root)
    return root


def test_packages_hold_the_listed_files_and_nothing_private(checkout):
    with tarfile.open(next(checkout.glob("dist/*.tar.gz"))) as sdist:
        packages = [[name.partition("/")[2] for name in sdist.getnames()]]
    for file in checkout.glob("dist/**/*.whl"):
        with zipfile.ZipFile(file) as wheel:
            packages.append([name.removeprefix("helpers/course/") for name in wheel.namelist()])
    assert len(packages) == 3
    for names in packages:
        assert set(CONTENTS.names) <= set(names)
        assert "notebooks/slides/05_poisson_regression.md" in names
        assert [name for name in names if "wombat" in name] == []


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_an_installed_course_runs_a_lesson_and_grades_a_sheet(kind, checkout, tmp_path):
    def installed(program, *arguments):
        run(shutil.which(program, path=env / PROGRAMS), *arguments, cwd=tmp_path)

    env = tmp_path / "env"
    package = (
        next(checkout.glob("dist/*.whl")) if kind == "wheel" else f"git+{checkout.as_uri()}"
    )
    run("uv", "venv", "--quiet", "--python", sys.executable, env, cwd=tmp_path)
    # From the checkout, so that its cut-off date fixes the versions.
    install = ["uv", "pip", "install", "--quiet", "--resolution=highest"]
    run(*install, "--python", env, package, cwd=checkout)
    assert (env / "etc/jupyter/jupyter_server_config.d/glm-notebooks.json").is_file()
    assert (env / "etc/ipython/ipython_kernel_config.py").is_file()

    installed("glm-notebooks", "copy", "mine")
    mine = tmp_path / "mine"
    copied = {path.relative_to(mine).as_posix() for path in mine.rglob("*.ipynb")}
    assert copied == {
        *CONTENTS.notebooks("notebooks"),
        *CONTENTS.notebooks("notebooks/exercises"),
        *CONTENTS.notebooks("notebooks/questions"),
    }
    installed("jupyter-execute", mine / LESSON)
    installed("jupyter-execute", mine / "notebooks/sealed_envelope.ipynb")

    installed("glm-notebooks", "exam", "5", "--out", "exam")
    installed(
        "glm-notebooks", "quiz", "5", "--for", "canvas", "--versions", "1", "--out", "quiz"
    )

    installed("glm-notebooks", "assign", Path(SHEET).stem, "--out", "handout")
    (tmp_path / "submissions").mkdir()
    shutil.copy(COURSE / SHEET, tmp_path / "submissions/right.ipynb")
    shutil.copy(next(tmp_path.glob("handout/*.ipynb")), tmp_path / "submissions/blank.ipynb")
    installed("glm-notebooks", "grade", Path(SHEET).stem, "submissions", "--out", "marks")
    with (tmp_path / "marks/grades.csv").open(encoding="utf-8-sig") as file:
        totals = {row["student"]: float(row["total"]) for row in csv.DictReader(file)}
    cells = [cell for cell in read(COURSE / SHEET).cells if cell.cell_type == "code"]
    grading = [cell.metadata.get("nbgrader", {}) for cell in cells]
    points = sum(about.get("points", 0) for about in grading if not about.get("solution"))
    assert totals == {"right": points, "blank": 0} and points > 0


def test_the_test_command_works_alone_where_there_is_no_uv(checkout, tmp_path, monkeypatch):
    """In the unpacked sdist, which is what the book's zip holds."""
    run("tar", "-xf", next(checkout.glob("dist/*.tar.gz")), cwd=tmp_path)
    (course,) = tmp_path.iterdir()
    folders = [folder for folder in os.get_exec_path() if not shutil.which("uv", path=folder)]
    monkeypatch.setenv("PATH", os.pathsep.join(folders))
    monkeypatch.setenv("UV_PYTHON", sys._base_executable)
    run(sys.executable, "-m", "venv", "plain", cwd=tmp_path)  # a Python with pip and no more
    python = shutil.which("python", path=tmp_path / "plain" / PROGRAMS)
    assert " passed" in run(python, course / "start.py", "pytest", "-n0", LESSON, cwd=tmp_path)
    assert (course / ".uv").is_dir()


@pytest.mark.parametrize("system", ["pc-windows-msvc", "apple-darwin"])
@pytest.mark.parametrize("processor", ["x86_64", "aarch64"])
def test_windows_and_macos_need_no_compiler(system, processor, tmp_path):
    lines = (COURSE / "requirements.txt").read_text(encoding="utf-8").splitlines()
    pins = [line for line in lines if line[0].isalpha()]
    target = [f"--python-platform={processor}-{system}", "--python-version=3.13"]
    dry_run = ["uv", "pip", "install", "--quiet", "--dry-run", "--only-binary=:all:"]
    run(*dry_run, *target, "--python", sys.executable, "--target=.", *pins, cwd=tmp_path)
