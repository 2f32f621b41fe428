"""Each lesson has its two layers, and each mention of a lesson leads to the one meant."""

import re

import pytest

from glm_notebooks.contents import number_of
from helpers.paths import COURSE
from tools.contents import Contents
from tools.course import LESSONS, SHEETS, read

NUMBERED = [path for path in LESSONS if number_of(path.name)]
PAGES = [COURSE / name for name in Contents.published().names if name.endswith(".md")]
each_lesson = pytest.mark.parametrize("lesson", NUMBERED, ids=lambda path: path.stem)
LINK = r"\[([^\]]*)\]\(([^)]*)\)"


def layers(lesson):
    """The Markdown cells of the main path, and those from Going further on."""
    cells = [cell for cell in read(lesson).cells if cell.cell_type == "markdown"]
    further = [cell.source.startswith("## Going further") for cell in cells]
    end = further.index(True) if any(further) else len(cells)
    return cells[:end], cells[end:]


def prose_of(path):
    if path.suffix == ".md":
        return path.read_text(encoding="utf-8")
    return "\n\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")


@each_lesson
def test_the_opening_has_the_number_the_time_and_only_earlier_lessons_to_read(lesson):
    opening = read(lesson).cells[0].source
    assert opening.startswith(f"# {number_of(lesson.name)}. "), "Begin with # NUMBER. Title"
    assert re.search(r"\*\*Time:\*\* about \d+ minutes", opening), (
        "Add **Time:** about N minutes"
    )
    needed = re.findall(r"\((\d\d)_\w+\.ipynb", opening.partition("**Read first:**")[2])
    assert all(int(number) < number_of(lesson.name) for number in needed), (
        "Under Read first, name only earlier lessons"
    )


@each_lesson
def test_the_main_path_ends_with_the_recap_and_leads_on(lesson):
    main, _ = layers(lesson)
    recap = main[-1].source
    for part in ("## Recap", "**Terms:**", "**Further reading:**", "](exercises/"):
        assert part in recap, f"The last cell of the main path lacks {part}"
    for following in LESSONS[LESSONS.index(lesson) + 1 :][:1]:
        after_next = recap.partition("**Next:**")[2]
        assert f"]({following.name})" in after_next, f"Link to {following.name} after **Next:**"


@each_lesson
def test_questions_have_a_folded_hint_and_answer(lesson):
    main, _ = layers(lesson)
    questions = [cell.source for cell in main if "**Check yourself.**" in cell.source]
    assert len(questions) >= 4, "A lesson has four to six Check yourself questions"
    for question in questions:
        assert question.startswith("**Check yourself.**"), "Give each question its own cell"
        assert re.findall(r"<summary>(\w+)</summary>\n\n", question) == ["Hint", "Answer"], (
            "Fold a Hint and an Answer, with a blank line after each </summary>"
        )


@each_lesson
def test_going_further_is_collapsed_and_stays_so(lesson):
    _, further = layers(lesson)
    if further:
        assert further[0].metadata.get("jp-MarkdownHeadingCollapsed"), (
            "Collapse Going further in JupyterLab, and save"
        )
        # Run All ends on the last cell, and JupyterLab opens the section that holds it.
        headings = [line for cell in further for line in re.findall("(?m)^## .*", cell.source)]
        assert headings == ["## Going further", "## Where next"], (
            "Use ### inside Going further, and end with ## Where next"
        )
        assert read(lesson).cells[-1].source.startswith("## Where next"), (
            "Make Where next the last cell"
        )


@each_lesson
def test_the_glossary_has_each_term_with_a_link_to_its_lesson(lesson):
    glossary = prose_of(COURSE / "docs" / "glossary.md").lower().splitlines()
    entries = [line for line in glossary if lesson.name in line]
    listed = re.search(r"\*\*Terms:\*\* (.*)\.", prose_of(lesson))[1]
    terms = re.sub(r" \(.*?\)", "", listed).lower().split(", ")
    missing = [t for t in terms if not any(line.startswith(f"- **{t}") for line in entries)]
    assert not missing, f"Add {missing} to docs/glossary.md, with a link to {lesson.name}."


def misnamed_lessons(prose):
    """A file's name says which lesson is meant, so each number needs a link that agrees."""
    linked = set()
    for words, address in re.findall(LINK, prose):
        target = re.search(r"(?:^|/)(\d\d)_\w+\.ipynb", address)
        said = re.search(r"(?i)(?:^|lesson |sheet )(\d+)\b", words)
        if target:
            linked.add(int(target[1]))
        if target and said and int(said[1]) != int(target[1]):
            yield f"[{words}] leads to {address}"
    words = re.sub(LINK, r"\1", prose)
    for mention in re.finditer(r"(?i)\blessons? \d+((, | and | or )\d+)*\b(?! to \d)", words):
        for number in re.findall(r"\d+", mention[0]):
            if int(number) not in linked:
                yield f"'{mention[0]}' needs a link to lesson {number} somewhere on the page"


def test_a_wrong_or_bare_number_is_noticed():
    prose = "[Lesson 7](09_glm.ipynb), lesson 9, lessons [4](../04_a.ipynb#b) and 5."
    assert list(misnamed_lessons(prose)) == [
        "[Lesson 7] leads to 09_glm.ipynb",
        "'Lesson 7' needs a link to lesson 7 somewhere on the page",
        "'lessons 4 and 5' needs a link to lesson 5 somewhere on the page",
    ]


@pytest.mark.parametrize(
    "path",
    [path for path in LESSONS + SHEETS + PAGES if path.name != "CHANGELOG.md"],
    ids=lambda path: f"{path.parent.name}/{path.stem}",
)
def test_each_lesson_number_names_the_lesson_meant(path):
    found = list(misnamed_lessons(prose_of(path)))
    assert not found, f"Mend these in {path.relative_to(COURSE)}:\n" + "\n".join(found)
