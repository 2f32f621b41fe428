"""In the student's notebook: run sealed checks, and note how each went for the tally."""

import base64
import re
from typing import Any

from IPython import get_ipython

_shell: Any = get_ipython()
_outcomes: dict[str, str] = {}
_is_blank = [False]  # the answer cell that was run last


def _note(run: Any) -> None:
    source = run.info.raw_cell if run else ""
    if "# Answer:" in source:
        _is_blank[0] = bool(re.search(r"(?m)^\s*raise NotImplementedError", source))
    for name in re.findall(r"(?m)^# Check: (\S+)", source):
        failure = "not attempted yet" if _is_blank[0] else "not right yet"
        _outcomes[name] = "right" if run.success else failure


def run_sealed(check: str) -> None:
    """Run a check whose code would give the answer away."""
    try:
        exec(_shell.transform_cell(base64.b64decode(check).decode()), _shell.user_ns)
    except AssertionError as error:
        raise AssertionError(f"Not right yet. {error}".strip()) from None


def tally(titles: dict[str, str]) -> None:
    outcomes = [_outcomes.get(name, "not run") for name in titles]
    for title, outcome in zip(titles.values(), outcomes, strict=True):
        print({"right": "✓", "not right yet": "✗"}.get(outcome, "·"), f"{title}: {outcome}")
    print(f"\n{outcomes.count('right')} of {len(titles)} right.")


if _shell:
    _shell.events.register("post_run_cell", _note)
