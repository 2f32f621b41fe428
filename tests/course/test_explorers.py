"""nbval draws only an explorer's first frame. These tests move the controls."""

from itertools import product
from unittest.mock import patch

import pytest

from helpers.lesson.explorer import Explorer
from tools.course import LESSONS, code_cells, namespace_for, positions


def run_all_and_each_explorer_again(lesson):
    """Each explorer, the picture that it first showed, and its twin from a second run."""
    found = []
    with patch.object(Explorer, "show", autospec=True) as show, namespace_for(lesson) as names:

        def shown_by(code):
            show.reset_mock()
            exec(code, names)
            return [call.args[0] for call in show.call_args_list]

        for _, code in code_cells(lesson):
            found += [(code, explorer, picture(explorer)) for explorer in shown_by(code)]
        # Look now, because running an explorer's cell again would put its names back.
        for _, explorer, first in found:
            explorer.redraw()
            assert picture(explorer) == first, "A later cell sets a name it uses. Rename one."
        return [(explorer, first, *shown_by(code)) for code, explorer, first in found]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_explorers_work_at_every_corner_and_can_be_run_again(lesson):
    for explorer, first_picture, again in run_all_and_each_explorer_again(lesson):
        assert picture(again) == first_picture, "Run again, its cell differs. Seed its draws."

        ends = {name: positions(control, 2) for name, control in explorer.controls.items()}
        pictures = {}
        for corner in product(*ends.values()):
            for control, value in zip(explorer.controls.values(), corner, strict=True):
                control.value = value
            pictures[corner] = picture(explorer)
            caption = explorer.caption.get_text()
            assert "nan" not in caption.lower().split(), f"Keep the sliders from {corner}."
            width = explorer.caption.get_window_extent().width
            assert width <= explorer.fig.bbox.width, f"Shorten the caption {caption!r}."

        for i, (name, (_, high)) in enumerate(ends.items()):
            moved = [pictures[c] != pictures[(*c[:i], high, *c[i + 1 :])] for c in pictures]
            assert any(moved), f"{name} changes nothing. Use it in draw, or remove it."


def picture(explorer: Explorer):
    return bytes(explorer.picture.value)
