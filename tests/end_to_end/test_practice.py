"""Practice as a student meets it in JupyterLab, and a paper as it leaves a printer."""

import re
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from glm_notebooks.cli import main
from glm_notebooks.questions import bank
from helpers.lesson.saving import WIDGET_VIEW
from tools import browser, practice_notebook

expect.set_options(timeout=browser.PATIENCE * 1000)
KIND = "5:check_the_model"


def test_a_student_follows_a_lessons_link_and_practises(tmp_path):
    (tmp_path / "questions").mkdir()
    path = tmp_path / "questions" / "practice.ipynb"
    shutil.copy(practice_notebook.PATH, path)
    notebook = nbformat.read(path, as_version=4)
    cell = next(cell for cell in notebook.cells if cell.id == "lesson-25-questions")
    cell.source = cell.source.replace("(25)", f"({KIND!r}, seed=1)")
    nbformat.write(notebook, path)
    link = new_markdown_cell("[fresh numbers](questions/practice.ipynb#Lesson-25)")
    lesson = new_notebook(cells=[link], metadata=notebook.metadata)
    nbformat.write(lesson, tmp_path / "lesson.ipynb")
    number, choice = bank.find([KIND])[0].draw(1, 1).parts

    with browser.jupyterlab(tmp_path) as address, browser.chromium() as page:
        browser.open_notebook(page, address.format("lesson.ipynb"))
        page.get_by_role("link", name="fresh numbers").click()
        expect(page.locator("h2", has_text="Lesson 25")).to_be_in_viewport()
        page.wait_for_function(browser.KERNEL_IS_IDLE)
        card = page.locator(".jp-CodeCell", has_text=KIND)
        card.locator(".cm-content").click()
        browser.command(page, "notebook:run-cell")

        field, verdicts = card.get_by_placeholder("your answer"), card.locator(".verdict")
        expect(card.locator(".drawn img")).to_be_visible()
        expect(card.locator("math").first).to_be_visible()
        for typed, told in [
            ("about 2", "Type one number"),
            ("99", "not right yet"),
            (f"{number.slips[0].value:.3f}", "Two coefficients were fitted"),
            (str(number.answer).replace(".", ","), "✓ That is right"),
        ]:
            field.fill(typed)
            field.press("Enter")
            expect(verdicts.first).to_contain_text(told)
        field.fill("0")
        card.get_by_role("button", name="Check").click()
        expect(verdicts.first).to_contain_text("not right yet")
        for letter in choice.lettered:
            card.get_by_role("button", name=letter, exact=True).click()
            expect(verdicts.last).to_contain_text(f"{letter}: {choice.judge(letter)[1]}")

        for fold, text in [("Hint", number.hint), ("Solution", f"Answer: {number.answer}")]:
            expect(card.get_by_text(text)).to_be_hidden()
            card.locator("summary", has_text=fold).first.click()
            expect(card.get_by_text(text)).to_be_visible()
        picture = card.locator(".drawn img").get_attribute("src")
        card.get_by_role("button", name="new numbers").click()
        expect(card.locator(".drawn img")).not_to_have_attribute("src", picture)
        expect(verdicts).to_have_count(0)
        expect(field).to_have_value("")

        browser.command(page, "docmanager:save")
        assert WIDGET_VIEW not in path.read_text(encoding="utf-8")
        browser.open_notebook(page, address.format("questions/practice.ipynb"))
        expect(browser.scroll_to(page, KIND).get_by_placeholder("your answer")).to_be_visible()
        page.evaluate(f"{browser.PANEL}.sessionContext.shutdown()")


def test_only_a_notebook_of_practice_starts_with_the_libraries_loaded(tmp_path):
    probe = new_code_cell("import sys\nprint('loaded:', 'statsmodels' in sys.modules)")
    metadata = practice_notebook.notebook().metadata
    for name, code in {"mine.ipynb": "practise(5)", "other.ipynb": "1 + 1"}.items():
        notebook = new_notebook(cells=[probe, new_code_cell(code)], metadata=metadata)
        nbformat.write(notebook, tmp_path / name)

    with browser.jupyterlab(tmp_path) as address, browser.chromium() as page:
        for name, is_loaded in {"mine.ipynb": True, "other.ipynb": False}.items():
            browser.open_notebook(page, address.format(name))
            browser.command(page, "notebook:run-cell")
            expect(page.locator(".jp-OutputArea-output")).to_have_text(f"loaded: {is_loaded}")
            page.evaluate(f"{browser.PANEL}.sessionContext.shutdown()")


@pytest.mark.parametrize("name", ["paper-A.html", "scheme-A.html"])
def test_nothing_is_wider_than_a_printed_page(tmp_path, name):
    main(["exam", "1-33", "--minutes", "600", "--seed", "1", "--out", str(tmp_path)])
    inside_a4_margins = round(170 / 25.4 * 96)  # Letter is wider
    with browser.chromium(width=inside_a4_margins) as page:
        page.emulate_media(media="print")
        page.goto((tmp_path / name).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= inside_a4_margins
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert not re.search(r"\$|\\[a-z]", page.inner_text("body"))
