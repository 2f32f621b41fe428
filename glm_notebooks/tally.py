"""In the student's notebook: run sealed checks, and note how each went for the tally."""

import base64
import re
import traceback
from typing import Any

from IPython import get_ipython

_SIGNS = {"right": "✓", "right so far": "✓", "not right yet": "✗"}
_shell: Any = get_ipython()
_outcomes: dict[str, str] = {}
_is_blank = [False]  # the answer cell that was run last


def _note(run: Any) -> None:
    source = run.info.raw_cell if run else ""
    if "# Answer:" in source:
        _is_blank[0] = bool(re.search(r"(?m)^\s*raise NotImplementedError", source))
    for name in re.findall(r"(?m)^# Check: (\S+)", source):
        failure = "not attempted yet" if _is_blank[0] else "not right yet"
        success = "right so far" if "More is tested in grading" in source else "right"
        _outcomes[name] = success if run.success else failure


class NotRightYet(AssertionError):
    def _render_traceback_(self) -> list[str]:  # which Jupyter shows in place of a traceback
        return [str(self)]


def run_sealed(check: str) -> None:
    """Run a check whose code would give the answer away."""
    try:
        exec(_shell.transform_cell(base64.b64decode(check).decode()), _shell.user_ns)
    except Exception as error:
        if hasattr(error, "_render_traceback_"):
            raise
        raise NotRightYet(_explain(error)) from None


def _explain(error: Exception) -> str:
    if isinstance(error, NotImplementedError) or (
        isinstance(error, NameError) and _is_blank[0]
    ):
        return "Not attempted yet."
    if not isinstance(error, AssertionError):
        return f"✗ Not right yet. {type(error).__name__}: {error}"
    # A library's message, such as NumPy's, would print the expected value.
    frame, _ = list(traceback.walk_tb(error.__traceback__))[-1]
    return f"✗ Not right yet. {error if frame.f_globals is _shell.user_ns else ''}"


def tally(titles: dict[str, str]) -> None:
    outcomes = [_outcomes.get(name, "not run") for name in titles]
    signs = [_SIGNS.get(outcome, "·") for outcome in outcomes]
    for sign, title, outcome in zip(signs, titles.values(), outcomes, strict=True):
        print(sign, f"{title}: {outcome}")
    print(f"\n{signs.count('✓')} of {len(titles)} right.")


if _shell:
    _shell.events.register("post_run_cell", _note)
