"""What a student reads before answering. Nothing here looks at the fault or the truth."""

import numpy as np

from .kinds import RESPONSES, faults_up_to
from .simulating import Case

UNTAUGHT_RULE = (
    " Do not adjust for a covariate that was recorded after the treatment. The treatment may "
    "have changed it, so holding it fixed would hide part of the effect."
)


def reported(response: str, coefficient: float) -> float:
    """A coefficient as the student reports it: a ratio, or a difference."""
    return float(np.exp(coefficient) if RESPONSES[response].is_ratio else coefficient)


def story(case: Case) -> str:
    """The setting and the columns, in Markdown."""
    setting = case.story
    rows = len(case.columns[setting.response.name])
    design = "The table was typed from paper forms."
    design += f" Each of its {rows:,} rows is one {setting.row}."
    if case.has_groups:
        design += f" All rows of one {setting.group} had the same treatment."
    design += " The treatments were not given at random, but the table holds every confounder."
    if "mediator" not in faults_up_to(case.up_to):
        design += UNTAUGHT_RULE
    lines = [f"- `{name}`: {meaning}." for name, meaning in _meanings(case).items()]
    return "\n\n".join([setting.opening, design, "\n".join(lines)])


def question(case: Case) -> str:
    setting, kind = case.story, RESPONSES[case.response]
    low, high = (reported(case.response, end) for end in (-case.limit, case.limit))
    order = "divided by" if kind.is_ratio else "minus"
    return (
        f"**What is the whole effect of {setting.treatment.meaning} on "
        f"`{setting.response.name}`?** Give the {kind.effect} (treated {order} untreated), for "
        f"rows whose covariates were the same before the treatment. Earlier studies say only "
        f"that it lies between {low:.2f} and {high:.2f}."
    )


def _meanings(case: Case) -> dict[str, str]:
    setting = case.story
    meanings = {
        setting.group: f"the number of the {setting.group}",
        setting.treatment.name: f"1 if treated ({setting.treatment.meaning}), and 0 if not",
        setting.fixed.name: setting.fixed.meaning,
        setting.response.name: setting.response.meaning,
    }
    for column in setting.changeable:
        when = "after" if column.name in case.recorded_after else "before"
        meanings[column.name] = f"{column.meaning}, recorded a month {when} {setting.start}"
    if setting.exposure:
        meanings[setting.exposure.name] = setting.exposure.meaning
    return {name: meanings[name] for name in case.columns}
