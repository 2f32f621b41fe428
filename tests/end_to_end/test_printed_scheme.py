"""Where a browser puts things on a mark scheme."""

from glm_notebooks.cli import main
from tools import browser

LINES_OF_EACH_WORD = """command => {
    const texts = document.createTreeWalker(command, NodeFilter.SHOW_TEXT), lines = [];
    while (texts.nextNode()) {
        for (const word of texts.currentNode.data.matchAll(/\\S+/g)) {
            const range = new Range();
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            lines.push(range.getClientRects().length);
        }
    }
    return lines;
}"""


def test_an_inverse_is_raised_and_no_word_of_the_command_is_split(tmp_path):
    main(["exam", "6:from_the_hessian", "--out", str(tmp_path)])
    with browser.chromium() as page:
        page.goto((tmp_path / "scheme-A.html").as_uri())
        inverse = page.locator(".formulas msup").first
        matrix = inverse.locator("mtable").bounding_box()
        power = inverse.locator("mn").bounding_box()
        assert power["y"] + power["height"] < matrix["y"] + matrix["height"] / 2

        for width in range(400, 700, 20):
            page.set_viewport_size({"width": width, "height": 1000})
            assert set(page.locator("code").last.evaluate(LINES_OF_EACH_WORD)) == {1}
