"""Questions on lesson 19, case-control studies."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import optimize, special

from glm_notebooks.questions import Question, pick, question, require

MANTEL_HAENSZEL = {
    "Mantel–Haenszel estimate": r"$\sum_k (a_k d_k / n_k) \,/ \sum_k (b_k c_k / n_k)$, where "
    r"stratum $k$ has $a_k$ exposed cases, $b_k$ exposed controls, $c_k$ unexposed cases, "
    r"$d_k$ unexposed controls, and $n_k$ people in all"
}
# The disease, and what it means to be exposed.
STORIES = [
    ("a rare lung disease", "worked with stone dust"),
    ("a rare skin cancer", "worked outdoors"),
    ("a rare kidney disease", "drank water from a private well"),
    ("a rare infection", "kept birds at home"),
]


def introduce(story):
    return f"A case-control study is about {story[0]}. A person is exposed if they {story[1]}."


@question("compute", minutes=9, formulas=MANTEL_HAENSZEL, asks=["odds ratio"])
def two_strata(rng):
    """The crude and the Mantel–Haenszel odds ratios, and what their difference shows."""
    story = pick(rng, STORIES)
    truth = pick(rng, ["inflates", *["hides", "little"] * 2])  # these two are often discarded
    exposed = np.array(
        {"hides": [0.42, 0.15], "inflates": [0.1, 0.55], "little": [0.29, 0.31]}[truth]
    )
    log_ratios = rng.uniform(0.9, 1.3) + rng.permutation([-0.12, 0.12])
    among_cases = special.expit(special.logit(exposed) + log_ratios)
    cases = rng.integers([35, 130], [55, 170])
    controls = rng.integers([220, 80], [280, 120])
    a, b = np.round([cases * among_cases, controls * exposed]).astype(int)
    c, d = cases - a, controls - b
    strata = [np.array([[d[k], c[k]], [b[k], a[k]]]) for k in range(2)]
    n = cases + controls

    def their_crude():
        return sm.stats.Table2x2(sum(strata)).oddsratio

    def their_pooled():
        return sm.stats.StratifiedTable(strata).oddsratio_pooled

    def their_verdict():
        change = np.log(their_crude() / their_pooled())
        return "little" if abs(change) < 0.1 else "inflates" if change > 0 else "hides"

    q = Question()
    q.say(introduce(story))
    q.table(
        pd.DataFrame(
            {
                "age": ["younger", "older"],
                "exposed cases": a,
                "unexposed cases": c,
                "exposed controls": b,
                "unexposed controls": d,
            }
        )
    )

    crude = q.number(
        "What is the crude odds ratio of the disease, for the exposed against the unexposed?",
        lambda: a.sum() * d.sum() / (b.sum() * c.sum()),
        decimals=2,
        reference=their_crude,
    )
    require(crude > 1.1, "the crude association is positive")
    q.hint("The crude ratio ignores age, so add the two rows together.")
    q.slip(1 / crude, "You have exchanged the exposed and the unexposed.")
    q.step(
        1, f"With both ages together, the odds are {a.sum()}/{b.sum()} and {c.sum()}/{d.sum()}."
    )
    q.step(1, f"Their ratio is {crude}.")

    pooled = q.number(
        "What is the Mantel–Haenszel estimate, with the age groups as strata?",
        lambda: np.sum(a * d / (a + b + c + d)) / np.sum(b * c / (a + b + c + d)),
        decimals=2,
        reference=their_pooled,
    )
    change = abs(np.log(crude / pooled))
    require(change < 0.07 if truth == "little" else change > 0.4, "the comparison is plain")
    q.hint("Make the two sums first, and divide only at the end.")
    q.slip(crude, "That is the crude ratio, which ignores age.")
    q.slip(np.mean(a * d / (b * c)), "That gives the two strata the same weight.")
    q.slip(
        np.sum(a * d / (b * c)), "You have added the two odds ratios. Divide only at the end."
    )
    q.step(1, f"The strata have {n[0]} and {n[1]} people.")
    q.step(
        1,
        f"The two sums are {np.sum(a * d / n):.3f} and {np.sum(b * c / n):.3f}, and their "
        f"ratio is {pooled}.",
    )

    q.choice("What happens if age is ignored?", right=truth, reference=their_verdict)
    look = "The crude ratio ignores age. Compare it with the ratio that allows for age."
    q.option("hides", "The association looks clearly weaker than it is at a given age.", look)
    q.option(
        "inflates", "The association looks clearly stronger than it is at a given age.", look
    )
    q.option("little", "The association looks about as strong as it is at a given age.", look)
    q.hint("Which of your two estimates compares people of the same age group?")
    q.step(1, f"Ignoring age gives {crude}, and allowing for age gives {pooled}.")
    return q


@question(
    "read a report", minutes=8, asks=["odds ratio", "logit link", "case-control intercept"]
)
def back_to_the_population(rng):
    """An odds ratio from a case-control report, and a risk from the sampling fractions."""
    disease = pick(rng, STORIES)[0]
    column, meaning = pick(
        rng,
        [
            ("years", "the years of work in a mine"),
            ("dose", "a dose of radiation, in units"),
            ("drinks", "the number of drinks in a week"),
        ],
    )
    x = rng.integers(0, 11, 400)
    y = rng.binomial(1, special.expit(-1.4 + rng.uniform(0.15, 0.3) * x))
    fit = smf.glm(
        f"case ~ {column}", pd.DataFrame({column: x, "case": y}), family=sm.families.Binomial()
    ).fit()
    b0, b1 = fit.params.round(4)
    units, place = pick(rng, [2, 3, 5]), pick(rng, range(3, 9))
    require(units != place, "the rise and the value cannot be confused")
    ill, healthy = pick(rng, [40, 50, 80]), pick(rng, [0.2, 0.4, 0.5])

    def their_risk():
        shift = np.log(healthy / ill)
        return 1000 * fit.predict(pd.DataFrame({column: [place]}), offset=shift)[0]

    q = Question()
    q.say(f"""A case-control study of {disease} takes {ill}% of the ill people of a region, and
        {healthy}% of the healthy, both at random. The covariate `{column}` is {meaning}.
        Here is the report of a logistic regression, fitted to the people in the study.""")
    q.report(fit.summary().tables[1])

    ratio = q.number(
        f"Estimate the odds ratio in the whole region for a rise of {units} in `{column}`.",
        lambda: np.exp(units * b1),
        decimals=2,
        reference=lambda: np.exp(fit.t_test([0, units]).effect[0]),
    )
    q.hint("Which coefficient does sampling by the outcome change?")
    q.slip(np.exp(b1), f"That is for a rise of one unit, and not of {units}.")
    q.slip(units * b1, "That is the log odds ratio. Take its exponential.")
    q.step(1, "Sampling by the outcome does not change the slope.")
    q.step(1, rf"So the odds ratio is $e^{{{units} \times {b1:.4f}}} = {ratio}$.")

    eta = b0 + b1 * place
    risk = q.number(
        f"Of 1000 people in the region with `{column}` equal to {place}, how many are "
        "ill, on average?",
        lambda: 1000 / (1 + np.exp(-(b0 + b1 * place)) * ill / healthy),
        decimals=1,
        reference=their_risk,
    )
    q.hint("By what factor did the sampling multiply everybody's odds of being ill?")
    q.slip(
        1000 * special.expit(eta),
        "That is among the people in the study, and not in the region.",
    )
    q.slip(
        1000 * special.expit(eta + np.log(ill / healthy)),
        "The sampling raised the odds, so you must lower them.",
    )
    q.step(1, f"In the study, the log-odds are {eta:.4f}.")
    q.step(
        1,
        rf"The sampling added $\log ({ill} / {healthy})$, so in the region they are "
        rf"{eta - np.log(ill / healthy):.4f}.",
    )
    q.step(1, f"The logistic function turns this into a risk of {risk} in 1000.")
    return q


@question("derive", minutes=10, tells=["conditional likelihood"])
def matched_sets(rng):
    """The conditional likelihood and its maximum, when one person of each set is exposed."""
    story = pick(rng, STORIES)
    m = pick(rng, [2, 3, 4])
    a, b = rng.integers(12, 45, 2).tolist()
    require(m * a > 1.3 * b, "the exposure goes with the disease")
    require(a != b, "the two counts cannot be confused")

    def minus_log_likelihood(beta):
        shares = special.log_softmax(np.append(beta, np.zeros(m)))
        return -a * shares[0] - b * shares[1]

    def their_form():
        share = special.softmax(np.append(1, np.zeros(m)))[0]
        return f"plus {round(np.e / share - np.e)}"

    q = Question()
    q.say(rf"""{introduce(story)} For each case, the study finds {m} controls of the same
        age. The case and these controls form a *set*. In set $k$, a person's log-odds of
        disease are $\alpha_k + \beta x$, where $x$ is 1 for the exposed and 0 for the
        others.""")
    q.say("""Given that a set has exactly one case, the probability that a person is that case
        is their *share*: their odds, divided by the sum of the odds of everybody in the set.
        The *conditional likelihood* is the product of the shares of the real cases.""")
    q.say(f"""We use the sets in which exactly one person is exposed. In $a = {a}$ of them that
        person is the case, and in $b = {b}$ it is a control.""")

    q.choice(
        r"Which of these is the conditional log-likelihood $\ell(\beta)$ of those sets?",
        on_paper=r"Derive the conditional log-likelihood $\ell(\beta)$ of those sets, "
        "in terms of $a$ and $b$.",
        right=f"plus {m}",
        reference=their_form,
    )
    for others in [1, m, m + 1]:
        q.option(
            f"plus {others}",
            rf"$a \beta - (a + b) \log (e^\beta + {others})$",
            "Count the unexposed people in one set. Each adds 1 to the total of the set.",
        )
    shares = "Each set adds the logarithm of its case's share, whether exposed or not."
    q.option("swapped", rf"$b \beta - (a + b) \log (e^\beta + {m})$", shares)
    q.option("exposed only", rf"$a \beta - a \log (e^\beta + {m})$", shares)
    q.hint("Write down the odds of everybody in one set. What happens to the intercept?")
    q.step(
        1,
        r"The intercept cancels. The exposed person has the share "
        rf"$e^\beta / (e^\beta + {m})$.",
    )
    q.step(1, rf"Each unexposed person has the share $1 / (e^\beta + {m})$.")
    q.step(
        1,
        r"The logarithms of the cases' shares add up to "
        rf"$a \beta - (a + b) \log (e^\beta + {m})$.",
    )

    ratio = q.number(
        r"Maximise it. What is the estimate of the odds ratio, $e^\beta$?",
        lambda: m * a / b,
        decimals=2,
        reference=lambda: np.exp(optimize.minimize_scalar(minus_log_likelihood).x),
    )
    q.hint(r"Set the derivative to zero, and solve for $e^\beta$.")
    q.slip(a / b, "That would be right with one control for each case. Here there are more.")
    q.slip(np.log(ratio), "That is the slope. The odds ratio is its exponential.")
    q.step(1, rf"The score is $a - (a + b) \, e^\beta / (e^\beta + {m})$.")
    q.step(1, rf"It is zero when $e^\beta = {m} a / b = {ratio}$.")
    return q


@question("find a fault", minutes=7, asks=["odds ratio", "case-control intercept"])
def what_the_study_shows(rng):
    """Three sentences about a case-control table, of which at most one is false."""
    story = pick(rng, STORIES)
    a, c, b, d = rng.integers([35, 40, 25, 120], [70, 80, 50, 190]).tolist()
    require(len({a, b, c, d}) == 4, "no two counts can be confused")
    times = pick(rng, [2, 3, 4])
    fault = pick(rng, ["share", "ratio", "controls", "none"])
    share = f"{100 * a / (a + b):.0f}%"
    risk_ratio = a / (a + b) / (c / (c + d))
    more = f"With {times} times as many controls, we would expect"
    true = {
        "share": f"Of the exposed people in the study, {share} have the disease.",
        "ratio": "In the population, the risk ratio is close to the odds ratio.",
        "controls": f"{more} about the same odds ratio.",
    }
    false = {
        "share": f"Of the exposed people in the population, about {share} have the disease.",
        "ratio": "In the population, the risk ratio is close to the risk ratio in this "
        f"table, which is {risk_ratio:.1f}.",
        "controls": f"{more} about the same intercept in a logistic regression.",
    }
    reasons = {
        "share": f"The share {a}/{a + b} describes the study alone, as it depends on how "
        "many controls were taken.",
        "ratio": "For a rare disease, the population's risk ratio is near the odds "
        "ratio, and not the study's risk ratio.",
        "controls": "More controls divide everybody's odds by one number. That moves the "
        "intercept, but not the odds ratio.",
    }

    q = Question()
    q.say(f"""{introduce(story)} The disease is rare among both the exposed and the unexposed.
        Cases and controls are each drawn at random from the population.""")
    q.table(
        pd.DataFrame({"group": ["exposed", "unexposed"], "cases": [a, c], "controls": [b, d]})
    )

    ratio = q.number(
        "What is the odds ratio of the disease, for the exposed against the unexposed?",
        lambda: a * d / (b * c),
        decimals=2,
        reference=lambda: sm.stats.Table2x2([[a, b], [c, d]]).oddsratio,
    )
    require(ratio > 1.5 * risk_ratio, "the two ratios are far apart")
    q.hint("The odds of a row are its cases divided by its controls.")
    q.slip(risk_ratio, "That is the ratio of the shares of cases. Use odds.")
    q.slip(1 / ratio, "You have exchanged the exposed and the unexposed.")
    q.step(1, f"The odds are {a}/{b} and {c}/{d}.")
    q.step(1, f"Their ratio is {ratio}.")

    q.say("A colleague writes three sentences. At most one of them is false.")
    shown = {topic: (true[topic], false[topic], reasons[topic]) for topic in true}
    q.false_sentence(shown, fault)
    q.hint("Which numbers would change if the study took more controls?")
    return q
