"""Refuse the download of another assignment.

Its later dates would make it pass for the whole class's resubmissions.
"""

from pathlib import Path

from glm_notebooks.errors import ClassroomError
from glm_notebooks.sheets.notebook import read_notebook
from glm_notebooks.sheets.sheet import Sheet
from glm_notebooks.submissions.collect import Submission
from glm_notebooks.submissions.match_cells import Matcher

_SAMPLE = 20  # students, whose notebooks show which assignment a download is of
_SAMPLE_MB = 50  # a larger notebook is not read for that


def refuse_another_assignment(
    submissions: list[Submission], sheet: Sheet, source: Path
) -> None:
    if sign := _sign_of_another_assignment(submissions, sheet):
        raise ClassroomError(
            f"{source} seems to be of another assignment: {sign}. Nothing was changed. "
            "Give this assignment's submissions, and the sheet that you handed out."
        )


def _sign_of_another_assignment(submissions: list[Submission], sheet: Sheet) -> str:
    """Empty if there is none. One student's wrong file is no sign."""
    sample = [each for each in submissions if each.main.is_notebook][:_SAMPLE]
    if not sample and len(submissions) > 1:
        return "nobody sent a notebook"
    matcher = Matcher(sheet)
    others = [each for each in sample if _has_only_other_sheets(each, matcher)]
    if len(others) > 1 and len(others) > len(sample) / 2:
        example = others[0].main.path
        return f"most students sent another sheet than {sheet.path.name}, as in {example}"
    return ""


def _has_only_other_sheets(submission: Submission, matcher: Matcher) -> bool:
    notebooks = (each.read(_SAMPLE_MB) for each in submission.uploads if each.is_notebook)
    try:
        return all(matcher.is_another_sheet(read_notebook(each)) for each in notebooks)
    except Exception:  # grading will say what is wrong with the file
        return False
