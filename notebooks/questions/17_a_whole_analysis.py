"""Questions on lesson 17, a whole analysis."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import special, stats

from glm_notebooks.questions import Question, pick, question


class Study(NamedTuple):
    people: str
    cause: str
    response: str
    confounders: dict  # each variable, and what is known of it
    mediators: dict


STUDIES = [
    Study(
        "workers",
        "cycling to work",
        "heart disease",
        {
            "age": "Older workers cycle less, and age raises the risk of heart disease.",
            "childhood diet": "Those who ate well as children more often take up cycling, "
            "and their diet also protected their hearts.",
            "schooling": "Longer schooling leads more people to cycle, and it protects the "
            "heart in other ways too.",
        },
        {
            "blood pressure": "Cycling lowers blood pressure, and that protects the heart.",
            "body fat": "Cycling reduces body fat, which is a cause of heart disease.",
            "stress": "Stress harms the heart, and cyclists have less because they cycle.",
        },
    ),
    Study(
        "students",
        "joining a study group",
        "failing the final exam",
        {
            "school marks": "Students with good school marks join more often, and what they "
            "learnt at school helps in the exam.",
            "travel time": "A long journey keeps students from joining, and it leaves them "
            "less time to revise, which makes failure more likely.",
            "family income": "Poorer students join less often, and money worries make "
            "failure more likely.",
        },
        {
            "exercises solved": "The group makes its members solve more exercises, and "
            "that helps in the exam.",
            "exam anxiety": "Being in a group reduces anxiety, which is a cause of failure.",
            "lectures attended": "Members bring each other to lectures, and attending "
            "lowers the risk of failing.",
        },
    ),
]


@question("choose a model", minutes=6, asks=["confounder", "mediator"])
def what_to_adjust_for(rng):
    """Choose covariates by what causes what, and resist a p-value or an AIC."""
    study = pick(rng, STUDIES)
    facts = study.confounders | study.mediators
    first, second, third = (str(name) for name in rng.permutation(list(facts))[:3])
    needed = [name in study.confounders for name in (first, second)]
    truth = ["neither", "first", "second", "both"][needed[0] + 2 * needed[1]]

    def role(name):
        if name in study.confounders:
            return f"*{name.capitalize()}* is a cause of both, so we adjust for it."
        return (
            f"*{name.capitalize()}* lies on a path from cause to response, so we leave it out."
        )

    q = Question()
    q.say(f"""An observational study of {pick(rng, range(800, 3000, 100))} {study.people} asks
          for the *whole* effect of {study.cause} on the risk of {study.response}. Take these
          statements as true, and as all that connects these variables.""")
    for name in (first, second, third):
        q.say(f"*{name.capitalize()}.* {facts[name]}")

    q.choice(
        f"Of *{first}* and *{second}*, which should the model adjust for?",
        right=truth,
        reference=None,
    )
    rule = "Adjust for a cause of both, and not for a step on the path between them."
    q.option("first", f"Only *{first}*.", rule)
    q.option("second", f"Only *{second}*.", rule)
    q.option("both", "Both of them.", rule)
    q.option("neither", "Neither of them.", rule)
    q.hint(f"Draw the arrows. Does each variable affect {study.cause}, or result from it?")
    q.step(1, role(first))
    q.step(1, role(second))

    evidence = pick(
        rng,
        [
            "lowers the AIC a long way, and its p-value is tiny",
            "raises the AIC a little, and its p-value is large",
        ],
    )
    prompt = (
        f"A colleague finds that adding *{third}* {evidence}. Should the model adjust for it?"
    )
    q.choice(
        prompt,
        on_paper=f"{prompt} Give your reason.",
        right="confounder" if third in study.confounders else "mediator",
        reference=None,
    )
    fit = "AIC and p-values do not say which way the arrows point."
    q.option("confounder", "Yes, because it is a confounder.", role(third))
    q.option("mediator", "No, because it is a mediator.", role(third))
    q.option("yes by fit", "Yes, because of the AIC.", fit)
    q.option("no by fit", "No, because of the AIC and the p-value.", fit)
    q.hint("What decides the plan: the diagram, or the fit?")
    if third in study.confounders:
        q.step(1, f"*{third.capitalize()}* affects both {study.cause} and {study.response}.")
        q.step(1, "So it is a confounder, and we adjust for it.")
    else:
        q.step(1, f"A part of the effect of {study.cause} passes through *{third}*.")
        q.step(1, "So it is a mediator, and we leave it out.")
    q.step(0, f"{fit} An answer need not mention them.")
    return q


# Who is studied, what the treated ones did, and the event.
TREATMENTS = [
    ("patients", "chose an operation", "died within five years"),
    ("drivers", "chose to take a safety course", "had an accident within ten years"),
    ("workers", "chose to take a herbal remedy", "fell ill that winter"),
]


def draw_people(rng):
    """A table in which age confounds the treatment, in either direction."""
    sizes = np.array([pick(rng, range(300, 500, 20)), pick(rng, range(80, 200, 20))])
    other = np.array([pick(rng, range(60, 120, 20)), pick(rng, range(200, 300, 20))])
    sizes = (
        np.append(sizes, other) if rng.random() < 0.5 else np.append(sizes[::-1], other[::-1])
    )
    old, treated = np.repeat([0, 0, 1, 1], sizes), np.repeat([0, 1, 0, 1], sizes)
    effect = pick(rng, [-1, 1]) * rng.uniform(0.5, 0.9)
    event = rng.binomial(1, special.expit(-1.8 + 1.7 * old + effect * treated))
    return pd.DataFrame({"event": event, "treated": treated, "old": old})


def introduce(rng, people):
    who, did, event = pick(rng, TREATMENTS)
    return f"""A study follows {len(people)} {who}. Those who {did} are called treated. The
           event is that a person {event}."""


@question("compute", minutes=8, asks=["standardised risk"])
def standardise(rng):
    """A crude risk, a standardised risk and the risk difference, from a table of counts."""
    people = draw_people(rng)
    cells = people.groupby(["treated", "old"]).event.agg(["size", "sum"])
    n0, m0, n1, m1 = (int(size) for size in cells["size"])  # n is young, and m is old
    a0, b0, a1, b1 = (int(events) for events in cells["sum"])
    young = (n0 + n1) / len(people)

    def their_risk(treated):
        fit = smf.ols("event ~ treated * old", people).fit()
        return fit.predict(people.assign(treated=treated)).mean()

    q = Question()
    q.say(introduce(rng, people))
    q.table(
        pd.DataFrame(
            {
                "group": ["treated", "treated", "untreated", "untreated"],
                "age": ["young", "old", "young", "old"],
                "people": [n1, m1, n0, m0],
                "events": [a1, b1, a0, b0],
            }
        )
    )

    crude = q.number(
        "What is the crude risk difference, treated minus untreated? Give all answers as "
        "decimals, and not as percentages.",
        lambda: (a1 + b1) / (n1 + m1) - (a0 + b0) / (n0 + m0),
        decimals=3,
        reference=lambda: smf.ols("event ~ treated", people).fit().params["treated"],
    )
    q.hint("A crude risk ignores age.")
    q.slip(-crude, "Subtract the risk of the untreated from that of the treated.")
    q.step(1, f"It is ${a1 + b1} / {n1 + m1} - {a0 + b0} / {n0 + m0} = {crude}$.")

    with_it = q.number(
        "What is the risk with treatment, standardised to the ages of everybody in the study?",
        lambda: ((n0 + n1) * a1 / n1 + (m0 + m1) * b1 / m1) / (n0 + n1 + m0 + m1),
        decimals=3,
        reference=lambda: their_risk(1),
    )
    q.hint("Give every person the risk of the treated people of the same age, and average.")
    q.slip((a1 + b1) / (n1 + m1), "That is the crude risk. Use the ages of everybody.")
    q.slip((a1 / n1 + b1 / m1) / 2, "The two age groups are not equally large.")
    q.step(
        1, f"The treated have the risks {a1 / n1:.4f} when young and {b1 / m1:.4f} when old."
    )
    q.step(1, f"Of everybody, the shares of young and old are {young:.4f} and {1 - young:.4f}.")
    q.step(1, f"The average of the risks with these weights is {with_it}.")

    without = young * a0 / n0 + (1 - young) * b0 / m0
    difference = q.number(
        "What is the difference of the standardised risks, treated minus untreated?",
        lambda: with_it - ((n0 + n1) * a0 / n0 + (m0 + m1) * b0 / m0) / (n0 + n1 + m0 + m1),
        decimals=3,
        reference=lambda: their_risk(1) - their_risk(0),
    )
    q.hint("Use the same weights for the untreated.")
    q.slip(with_it - (a0 + b0) / (n0 + m0), "Standardise the risk of the untreated too.")
    q.step(1, f"With the same weights, the risk without treatment is {without:.4f}.")
    q.step(1, f"The difference is {difference}.")
    return q


@question("read a report", minutes=8, asks=["logit link", "standardised risk"])
def from_odds_to_risks(rng):
    """Conditional and marginal risk differences from a logistic regression's report."""
    people = draw_people(rng)
    fit = smf.logit("event ~ treated + old", people).fit(disp=False)
    b0, b1, b2 = (round(float(value), 4) for value in fit.params)
    n, old = len(people), int(people.old.sum())
    risks = special.expit(b0 + np.array([[0, b1], [b2, b1 + b2]]))  # a row for each age
    for_young = risks[0, 1] - risks[0, 0]

    def their_difference(table):
        return (
            fit.predict(table.assign(treated=1)) - fit.predict(table.assign(treated=0))
        ).mean()

    q = Question()
    q.say(introduce(rng, people))
    q.say(f"""The indicator `treated` is 1 for the treated, and `old` is 1 for {old} of the
          people. Each is 0 otherwise. Here is the report of a logistic regression. Give risk
          differences as treated minus untreated, and as decimals, not percentages.""")
    q.report(fit.summary().tables[1])

    for_old = q.number(
        "What is the fitted risk difference for an old person?",
        lambda: 1 / (1 + np.exp(-(b0 + b1 + b2))) - 1 / (1 + np.exp(-(b0 + b2))),
        decimals=3,
        reference=lambda: their_difference(people[people.old == 1]),
    )
    q.hint("Predict an old person's probability twice, with and without the treatment.")
    q.slip(b1, "That is a difference of log-odds, and not of risks.")
    q.slip(for_young, "That is for a young person. Add the coefficient of `old`.")
    q.step(1, f"The two linear predictors are {b0 + b1 + b2:.4f} and {b0 + b2:.4f}.")
    q.step(1, f"The risks are {risks[1, 1]:.4f} and {risks[1, 0]:.4f}, which gives {for_old}.")

    marginal = q.number(
        "What is the marginal risk difference, for everybody in the study?",
        lambda: (
            (old * for_old + (n - old) * (1 / (1 + np.exp(-(b0 + b1))) - 1 / (1 + np.exp(-b0))))
            / n
        ),
        decimals=3,
        reference=lambda: their_difference(people),
    )
    q.hint("Find the difference for a young person too, and average over all the people.")
    q.slip((for_old + for_young) / 2, "The two age groups are not equally large.")
    q.step(1, f"For a young person, the risks are {risks[0, 1]:.4f} and {risks[0, 0]:.4f}.")
    q.step(
        1, f"The differences get the weights ${old} / {n}$ (old) and ${n - old} / {n}$ (young)."
    )
    q.step(1, f"Their weighted average is {marginal}.")
    return q


@question(
    "find a fault",
    minutes=6,
    formulas={"Normal critical value": "1.96, for a 95% interval"},
    asks=["Wald interval"],
)
def word_the_report(rng):
    """What a report may say, and which way an unmeasured confounder moves the estimate."""
    who, did, event = pick(rng, TREATMENTS)
    truth = pick(rng, ["lower", "higher", "unclear"])
    se = round(rng.uniform(1.5, 2.8), 1)
    z = {"lower": -3.2, "higher": 3.2, "unclear": pick(rng, [-0.7, 0.7])}[truth]
    estimate = round(se * (z + rng.uniform(-0.4, 0.4)), 1)

    def their_conclusion():
        low, high = stats.norm.interval(0.95, estimate, se)
        return "lower" if high < 0 else "higher" if low > 0 else "unclear"

    q = Question()
    q.say(f"""In an observational study, the {who} who {did} are called treated. The event is
          that a person {event}. After adjustment for age and sex, the risk difference (treated
          minus untreated) is ${estimate}$ percentage points, with a standard error of {se}.
          The model passes its checks.""")

    upper = q.number(
        "What is the upper end of the 95% confidence interval, in percentage points?",
        lambda: estimate + 1.96 * se,
        decimals=1,
        reference=lambda: stats.norm.interval(0.95, estimate, se)[1],
    )
    q.hint("The estimate is about normal.")
    q.slip(estimate + se, "Go 1.96 standard errors above the estimate.")
    q.slip(estimate - 1.96 * se, "That is the lower end.")
    q.step(1, rf"It is ${estimate} + 1.96 \times {se} = {upper}$.")

    q.choice("Which sentence belongs in the report?", right=truth, reference=their_conclusion)
    look = "See whether the interval lies below zero, lies above zero, or holds zero."
    q.option("lower", "There is clear evidence of a lower adjusted risk in the treated.", look)
    q.option(
        "higher", "There is clear evidence of a higher adjusted risk in the treated.", look
    )
    q.option("unclear", "The data allow both a lower and a higher risk in the treated.", look)
    q.option(
        "overclaim",
        "The study has shown that the treatment has no effect on the risk."
        if abs(z) < 1 or rng.random() < 0.5
        else "The checks have shown that no confounder is missing from the model.",
        "Neither an interval nor a residual plot can show that.",
    )
    q.hint("Which values lie inside the interval?")
    lower = f"{estimate - 1.96 * se:.1f}"
    seen, meaning = {
        "lower": (f"Even the upper end, ${upper}$, is below zero.", "show a lower risk"),
        "higher": (f"Even the lower end, ${lower}$, is above zero.", "show a higher risk"),
        "unclear": (
            f"The interval from ${lower}$ to ${upper}$ holds zero.",
            "allow either sign",
        ),
    }[truth]
    q.step(1, seen)
    q.step(1, f"So the adjusted data {meaning}.")

    more = pick(rng, ["more", "less"])
    q.choice(
        "The study did not record who was in poor health at the start. Suppose that poor "
        f"health raises the risk of the event, and makes a person {more} likely to be treated. "
        "How does the estimated risk difference tend to compare with the true effect?",
        right="above" if more == "more" else "below",
        reference=None,
    )
    group = "treated" if more == "more" else "untreated"
    reason = f"The {group} group has a larger share in poor health, which raises its risk."
    q.option(
        "above", "The estimate is higher, so the treatment looks worse than it is.", reason
    )
    q.option(
        "below", "The estimate is lower, so the treatment looks better than it is.", reason
    )
    q.option(
        "equal",
        "They are close, provided that the study is large enough.",
        "More people make the interval narrower, but they remove no confounding.",
    )
    q.hint("Which group holds more of the people in poor health?")
    q.step(1, reason)
    q.step(
        1, f"So treated minus untreated comes out too {'high' if more == 'more' else 'low'}."
    )
    return q
