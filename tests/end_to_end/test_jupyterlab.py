"""A lesson as a student meets it: in JupyterLab, in a real browser."""

import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from playwright.sync_api import expect

from helpers.lesson.saving import MARK, WIDGET_VIEW
from helpers.paths import NOTEBOOKS
from tools import browser
from tools.markdown import jupyter_anchor

LESSON = "05_poisson_regression.ipynb"
HEADING = "Explore: the Top, again"
PIXELS = "async image => new Uint8Array(await (await fetch(image.src)).arrayBuffer()).join()"
# JupyterLab puts cells on the page when the browser is idle. On a slow computer, that is late.
HOLD_CELLS_BACK = """
    const whenIdle = window.requestIdleCallback
    const released = new Promise(release => { window.releaseCells = release })
    window.requestIdleCallback = (...task) => {
        released.then(() => whenIdle(...task))
        return 0
    }
"""
expect.set_options(timeout=browser.PATIENCE * 1000)


@pytest.fixture(params=["alone", "beside jupytext"])
def extensions(request, tmp_path_factory, monkeypatch):
    if request.param == "beside jupytext":
        folder = tmp_path_factory.mktemp("jupytext")
        install = ["uv", "pip", "install", "--quiet", "--python", sys.executable]
        subprocess.run([*install, "--target", folder, "jupytext"], check=True)
        monkeypatch.setenv("PYTHONPATH", str(folder))
        monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(folder / "etc" / "jupyter"))


def surface(page):
    """The cell of the first explorer, scrolled to: cells out of sight are not drawn."""
    page.evaluate(
        f"""async () => {{
            const notebook = {browser.PANEL}.content
            const explores = cell => cell.model.sharedModel.source.includes("explore(")
            notebook.activeCellIndex = notebook.widgets.findIndex(explores)
            await notebook.scrollToItem(notebook.activeCellIndex, "start")
        }}"""
    )
    return page.locator(".jp-CodeCell.jp-mod-active")


def assert_it_turns(page):
    picture = surface(page).locator("img.widget-image")
    expect(picture).to_be_visible()
    first_address, first_pixels = picture.get_attribute("src"), picture.evaluate(PIXELS)
    surface(page).locator(".noUi-handle").first.press("ArrowRight")
    expect(picture).not_to_have_attribute("src", first_address)
    assert picture.evaluate(PIXELS) != first_pixels


@pytest.mark.usefixtures("extensions")
def test_sliders_outlive_a_rerun_and_a_reload_and_leave_a_still_after_a_restart(tmp_path):
    shutil.copy(NOTEBOOKS / LESSON, tmp_path)
    with browser.jupyterlab(tmp_path) as address, browser.chromium() as page:
        browser.open_notebook(page, address.format(LESSON))
        browser.command(page, "notebook:run-all-cells")
        assert_it_turns(page)

        browser.command(page, "notebook:run-cell")
        assert_it_turns(page)

        browser.command(page, "docmanager:save")
        saved = (tmp_path / LESSON).read_text(encoding="utf-8")
        assert WIDGET_VIEW not in saved and MARK not in saved
        browser.open_notebook(page, address.format(LESSON))
        assert_it_turns(page)

        page.evaluate(f"{browser.PANEL}.sessionContext.restartKernel()")
        browser.command(page, "docmanager:save")
        browser.open_notebook(page, address.format(LESSON))
        expect(surface(page).locator(".jp-RenderedImage img")).to_be_visible()
        expect(page.get_by_text("model not found")).to_have_count(0)

        browser.command(page, "notebook:run-all-cells")  # the step that the still names
        assert_it_turns(page)
        page.evaluate(f"{browser.PANEL}.sessionContext.shutdown()")


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """The address of a course that lies in a folder called exercises."""
    root = tmp_path_factory.mktemp("lab")
    course = root / "exercises"
    for name in (LESSON, f"exercises/{LESSON}", f"solutions/{LESSON}"):
        target = course / "notebooks" / name
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(NOTEBOOKS / name, target)
    filler = "Filler.\n\n" * 80
    texts = [filler, f"## {HEADING}", filler]
    far = new_notebook(cells=[new_markdown_cell(text) for text in texts])
    nbformat.write(far, course / "notebooks/far.ipynb")
    (course / "docs").mkdir()
    (course / "docs/far.md").write_text(f"{filler}## Far Down\n\n{filler}")
    links = f"[notebook](far.ipynb#{jupyter_anchor(HEADING)}) [page](../docs/far.md#Far-Down)"
    notebook = nbformat.read(NOTEBOOKS / LESSON, as_version=4)
    notebook.cells = [new_markdown_cell(links)]
    nbformat.write(notebook, course / "notebooks/links.ipynb")
    with browser.jupyterlab(root) as address:
        yield address.format("exercises/notebooks/{}")


@pytest.fixture
def page():
    with browser.chromium() as page:
        yield page


@pytest.mark.parametrize("ending", ["restartKernel", "shutdown"])
def test_sliders_have_names_and_give_way_to_a_notice_when_the_kernel_goes(lab, page, ending):
    browser.open_notebook(page, lab.format(LESSON))
    browser.command(page, "notebook:run-all-cells")
    cell = surface(page)
    notice = cell.get_by_text("no longer moves")
    for name in ("direction (°)", "viewpoint (°)"):
        expect(cell.get_by_role("slider", name=name)).to_be_visible()
    expect(notice).to_be_hidden()

    page.evaluate(f"{browser.PANEL}.sessionContext.{ending}()")
    expect(notice).to_be_visible()
    expect(cell.get_by_role("slider")).to_have_count(0)
    expect(cell.locator("img.widget-image")).to_be_visible()


def run_before_the_cells_are_on_the_page(page, address):
    page.add_init_script(HOLD_CELLS_BACK)
    browser.open_notebook(page, address)
    browser.command(page, "notebook:run-all-cells")
    page.wait_for_function(
        f"""{browser.PANEL}.content.widgets.some(
            cell => !cell.node.isConnected
                && cell.outputArea?.node.querySelector(".noUi-handle")
        )"""
    )


def release_the_cells(page):
    page.evaluate("releaseCells()")
    page.wait_for_function(
        f"{browser.PANEL}.content.widgets.every(cell => cell.node.isConnected)"
    )


def test_sliders_that_reach_the_page_late_have_names(lab, page):
    run_before_the_cells_are_on_the_page(page, lab.format(LESSON))
    release_the_cells(page)
    expect(surface(page).get_by_role("slider", name="direction (°)")).to_be_visible()


@pytest.mark.parametrize("ending", ["restartKernel", "shutdown"])
def test_sliders_that_reach_the_page_after_their_kernel_has_gone_show_the_notice(
    lab, page, ending
):
    run_before_the_cells_are_on_the_page(page, lab.format(LESSON))
    page.evaluate(f"{browser.PANEL}.sessionContext.{ending}()")
    release_the_cells(page)
    cell = surface(page)
    expect(cell.get_by_role("slider")).to_have_count(0)
    expect(cell.get_by_text("no longer moves")).to_be_visible()


def test_going_further_runs_while_collapsed_and_folded_answers_show_their_maths(lab, page):
    hidden = f"{browser.PANEL}.content.widgets.filter(cell => cell.isHidden)"
    browser.open_notebook(page, lab.format(LESSON))
    page.wait_for_function(f"{hidden}.length > 0")
    at_first = page.evaluate(f"{hidden}.map(cell => cell.model.id)")
    browser.command(page, "notebook:clear-all-cell-outputs")
    browser.command(page, "notebook:run-all-cells")
    assert page.evaluate(f"{hidden}.map(cell => cell.model.id)") == at_first
    code = f"{hidden}.map(cell => cell.model).filter(model => model.type === 'code')"
    outputs = page.evaluate(f"{code}.map(model => model.outputs.length)")
    assert outputs and all(outputs)

    browser.scroll_to(page, "What does this row add")
    question = page.locator(".jp-MarkdownCell", has_text="What does this row add")
    for fold in question.locator("details").all():
        formula = fold.locator("mjx-container").first
        expect(formula).to_be_hidden()
        fold.locator("summary").click()
        expect(formula).to_be_visible()
        assert formula.bounding_box()["height"] > 8 and "$" not in fold.inner_text()
    assert question.locator("details[open]").count() == 2


@pytest.mark.parametrize(("link", "heading"), [("notebook", HEADING), ("page", "Far Down")])
def test_a_link_lands_on_a_heading_spelt_as_jupyter_spells_it(lab, page, link, heading):
    browser.open_notebook(page, lab.format("links.ipynb"))
    page.get_by_role("link", name=link, exact=True).click()
    expect(page.get_by_role("heading", name=heading)).to_be_in_viewport()


@pytest.mark.parametrize(
    ("folder", "label"),
    [("", "none"), ("exercises/", '"Exercises "'), ("solutions/", '"Solutions "')],
)
def test_only_the_tabs_of_sheets_are_labelled(lab, page, folder, label):
    browser.open_notebook(page, lab.format(folder + LESSON))
    tab = page.locator(".lm-TabBar-tabLabel", has_text=LESSON)
    assert tab.evaluate("tab => getComputedStyle(tab, '::before').content") == label
