"""The statistics of the sealed envelope. `python -m tools.envelope_trial` takes more cases."""

import re
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from glm_notebooks.course import COURSE
from glm_notebooks.envelope.loading import load_cases
from glm_notebooks.questions import bank, moodle
from tools import envelope_trial

cases = load_cases()
every_kind = pytest.mark.parametrize(("response", "fault"), cases.simulating.every_kind())


def simulate(response, fault, seed=0):
    return cases.simulating.simulate(np.random.default_rng(seed), 22, response, fault)


@every_kind
def test_the_printed_code_gives_our_interval_and_our_cooks_distance(response, fault):
    case = simulate(response, fault)
    for remedies in ([fault], list(cases.kinds.FAULTS), []):
        names = {"sm": sm, "smf": smf, "table": case.table}
        exec(cases.analysis.code(case, remedies).replace("fit(", "fit(tol=1e-13, "), names)
        ours = cases.analysis.fit(case, remedies)
        np.testing.assert_allclose(ours.answer[1:], names["fit"].conf_int().iloc[1], atol=1e-6)
    theirs = names["fit"].get_influence(observed=False).cooks_distance[0]
    np.testing.assert_allclose(ours.cooks_distance, theirs, rtol=1e-4, atol=1e-9)


@pytest.fixture(scope="module")
def trial():
    return envelope_trial.run(samples=120, compared=15, seed=1)


def test_the_model_analyses_cover(trial):
    coverage = trial.by_kind["model covers"]
    assert 0.935 < coverage.mean() < 0.965
    assert coverage.min() > 0.87  # four standard errors below 95%


def test_ignoring_a_fault_costs_and_the_checks_find_it(trial):
    by_fault = trial.by_kind.groupby("fault").mean()
    assert (by_fault["first score"] > 1.3 * by_fault["model score"]).drop("none").all()
    assert by_fault["diagnosed"].min() > 0.9


def test_neither_a_blind_interval_nor_a_recipe_scores_as_well_as_checking(trial):
    rivals = trial.scores[[envelope_trial.BLIND, *envelope_trial.RECIPES]]
    assert rivals.min() > 1.5 * trial.scores[envelope_trial.CHECKED]


@pytest.mark.parametrize("up_to", [8, 15])
def test_no_recipe_serves_before_mediators_are_taught(up_to):
    scores = envelope_trial.run(samples=15, compared=15, seed=1, up_to=up_to).scores
    assert scores[list(envelope_trial.RECIPES)].min() > 1.5 * scores[envelope_trial.CHECKED]


def test_the_trial_notices_poor_coverage(trial):
    worse = replace(trial, by_kind=trial.by_kind.assign(**{"model covers": 0.92}))
    assert "none, binary: the model analysis covers 92.0%." in envelope_trial.failures(worse)


def test_the_interval_score():
    score = cases.scoring.interval_score
    assert score(-2, 2, truth=1, limit=2) == 1
    assert score(0, 1, truth=1.5, limit=2) == score(0, 1, truth=-0.5, limit=2) == 21 / 4


@every_kind
def test_only_the_time_of_recording_differs_between_stories(response, fault):
    def told(case):
        text = cases.telling.story(case) + cases.telling.question(case)
        return re.sub(r"\b(before|after)\b|[\d,]+ rows", "", text) + cases.analysis.code(case)

    assert told(simulate(response, fault)) == told(simulate(response, "none"))


@pytest.mark.parametrize("up_to", [8, 9, 11, 13, 14, 15, 17, 22])
def test_cases_reach_as_far_as_the_student_has_read_and_no_further(up_to):
    rng = np.random.default_rng(0)
    drawn = [cases.simulating.draw(rng, up_to) for _ in range(80)]
    lessons = {cases.kinds.FAULTS[case.fault].lesson for case in drawn}
    lessons |= {cases.kinds.RESPONSES[case.response].lesson for case in drawn}
    assert max(lessons) == up_to
    assert any(case.included.name in case.recorded_after for case in drawn) == (up_to >= 17)
    assert all(("Do not adjust" in cases.telling.story(case)) == (up_to < 17) for case in drawn)
    assert any(case.has_groups for case in drawn) == (up_to >= 22)


def test_each_fault_links_to_a_lesson():
    for fault in cases.kinds.FAULTS.values():
        assert (COURSE / "notebooks" / fault.notebook).is_file()


def test_a_quiz_attaches_the_table_and_offers_every_case_the_same_options():
    (kind,) = bank.find(["sealed_envelope:up_to_17"])
    versions = kind.versions(seed=0, count=6)
    assert len({drawn.parts[0].right for drawn in versions}) > 2
    assert len({tuple(o.text for o in drawn.parts[0].options) for drawn in versions}) == 1
    assert len({tuple(part.prompt[:50] for part in drawn.parts) for drawn in versions}) == 1
    assert moodle.export("Cases", [(kind, versions)], 0).count(b'name="case.csv"') == 6
