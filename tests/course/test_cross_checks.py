"""A cross-check is worth something only if it can fail."""

import re
import sys
from functools import wraps

import numpy as np
import pandas as pd
import pytest
from statsmodels.base._prediction_inference import PredictionResultsMean
from statsmodels.base.model import Model, Results
from statsmodels.base.wrapper import ResultsWrapper
from statsmodels.duration.survfunc import SurvfuncRight
from statsmodels.stats import api, proportion
from statsmodels.stats.contingency_tables import StratifiedTable
from statsmodels.stats.contrast import ContrastResults
from statsmodels.stats.outliers_influence import MLEInfluence, OLSInfluence

from glm_notebooks.contents import number_of
from helpers.lesson import agreement
from tools.course import CELL, LESSONS, code_cells, namespace_for

SHIFT = 1.001
QUESTIONS = {"endog", "exog", "offset", "exposure"}  # what a model was given, not its answers
ANSWERERS = (
    Model,
    Results,
    ResultsWrapper,
    StratifiedTable,
    SurvfuncRight,
    MLEInfluence,
    OLSInfluence,
    PredictionResultsMean,
    ContrastResults,
)
DERIVATIVE = r"(?!log_|expected_|fisher_)(\w+_)?(score|hessian|information|gradient)"
CHECK = rf"agree\(|check_derivative\(|def {DERIVATIVE}\("


def shifted(answer):
    # A score test is a plain tuple before statsmodels 0.15, so its class cannot be imported.
    if isinstance(answer, tuple) or type(answer).__name__ == "ScoreTestResult":
        return tuple(map(shifted, answer))
    if isinstance(answer, float | np.ndarray | pd.Series | pd.DataFrame):
        return answer * SHIFT
    return answer


def for_lessons_shifted(function):
    """Shift only what a lesson asks for, so that statsmodels' own arithmetic is undisturbed."""

    @wraps(function)
    def wrapper(*args, **kwargs):
        answer = function(*args, **kwargs)
        return shifted(answer) if sys._getframe(1).f_code.co_filename == CELL else answer

    return wrapper


def shift_attributes(cls, monkeypatch):
    original = cls.__getattribute__

    def getattribute(self, name):
        answer = original(self, name)
        if sys._getframe(1).f_code.co_filename != CELL or name in QUESTIONS:
            return answer
        is_method = hasattr(answer, "__self__")
        return for_lessons_shifted(answer) if is_method else shifted(answer)

    monkeypatch.setattr(cls, "__getattribute__", getattribute)


def assert_flipped_derivatives_are_named(source, names):
    """Run a cell with the sign of each of its scores and Hessians wrong, one at a time."""

    def flipped(function):
        return wraps(function)(lambda *args, **kwargs: -function(*args, **kwargs))

    for name in re.findall(r"(?m)^def (\w+)", source):
        if re.fullmatch(DERIVATIVE, name):
            wrong = source.replace(f"def {name}(", f"@flipped\ndef {name}(")
            with pytest.raises(agreement.Disagreement, match=f"^{name} is not"):
                exec(wrong, names | {"flipped": flipped})


# The lab and the envelopes have no number, and derive nothing.
NUMBERED = [path for path in LESSONS if number_of(path.name) is not None]


@pytest.mark.parametrize("lesson", NUMBERED, ids=lambda path: path.stem)
def test_checks_notice_a_flipped_derivative_and_statsmodels_a_thousandth_off(
    lesson, monkeypatch
):
    for cls in ANSWERERS:
        shift_attributes(cls, monkeypatch)
    interval = for_lessons_shifted(proportion.proportion_confint)
    monkeypatch.setattr(proportion, "proportion_confint", interval)
    monkeypatch.setattr(api, "proportion_confint", interval)

    real_agree, noticed = agreement.agree, {}

    def agree_and_carry_on(pairs, against="statsmodels", **options):
        for name, pair in pairs.items() if "statsmodels" in against else ():
            try:
                real_agree({name: pair}, **options)
                noticed[f"{len(noticed) + 1}. {name}"] = False
            except agreement.Disagreement:
                noticed[f"{len(noticed) + 1}. {name}"] = True

    monkeypatch.setattr(agreement, "agree", agree_and_carry_on)
    cells = code_cells(lesson)
    checks = [i for i, (source, _) in enumerate(cells) if re.search(CHECK, source)]
    last_check = max(checks, default=-1)
    with namespace_for(lesson) as names:
        for source, code in cells[: last_check + 1]:
            assert_flipped_derivatives_are_named(source, names)
            exec(code, names)

    assert noticed, "The lesson never checks itself against statsmodels. Add agree({...})."
    assert [name for name, failed in noticed.items() if not failed] == [], (
        "These pairs pass when statsmodels is 0.1% off. Compare quantities that are not zero, "
        "or name another reference with against=."
    )
