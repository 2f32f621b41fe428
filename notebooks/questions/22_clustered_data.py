"""Questions on lesson 22, clustered data."""

import numpy as np
import statsmodels.api as sm
from scipy import stats

from glm_notebooks.questions import Question, pick, question, require

CRITICAL = {"Normal critical value": "1.96, for a 95% interval or a test at the 5% level"}

# The cluster, its rows, the treatment, and the event that is recorded.
STORIES = [
    ("school", "pupils", "a new textbook", "passing a test"),
    ("village", "children", "a new water supply", "having an infection"),
    ("farm", "cows", "a new feed", "becoming lame"),
    ("clinic", "smokers", "a new kind of advice", "stopping smoking"),
]


@question("compute", minutes=8, formulas=CRITICAL, asks=["design effect", "Wald test"])
def cost_of_clusters(rng):
    """A design effect, the standard error that it gives, and what remains of a finding."""
    cluster, rows, treatment, event = pick(rng, STORIES)
    clusters = pick(rng, [60, 70, 80, 90])
    m = pick(rng, [9, 12, 15, 18, 24])
    rho = round(rng.uniform(0.08, 0.25), 2)
    ordinary = round(rng.uniform(4.1, 4.8) / np.sqrt(clusters * m), 3)
    require(abs(rho - ordinary) > 0.005, "the correlation differs from the standard error")
    truth = pick(rng, ["raises", "lowers", "unclear"])
    inflation = np.sqrt(1 + (m - 1) * rho)
    z = rng.uniform(1.2, 1.65) if truth == "unclear" else rng.uniform(2.5, 3.3)
    sign = {"raises": 1, "lowers": -1, "unclear": pick(rng, [-1, 1])}[truth]
    estimate = round(sign * z * ordinary * inflation, 3)
    require(abs(estimate) / ordinary > 2.1, "the ordinary fit finds an effect")

    def their_effect():
        correlations = rho + (1 - rho) * np.eye(m)
        fit = sm.GLS(np.arange(m), np.ones(m), sigma=correlations).fit()
        return m * fit.normalized_cov_params[0, 0]

    def their_error():
        return ordinary * np.sqrt(their_effect())

    def their_conclusion():
        low, high = stats.norm.interval(0.95, estimate, their_error())
        return "raises" if low > 0 else "lowers" if high < 0 else "unclear"

    q = Question()
    q.say(f"""In a trial, half of {clusters} {cluster}s are chosen at random to get {treatment}.
          In each {cluster}, {m} {rows} are studied. The response is 1 for {event}.""")
    q.say(f"""A logistic regression treats all the {rows} as independent. It gives the treatment
          a log odds ratio of ${estimate:.3f}$, with a standard error of {ordinary:.3f}.
          But the intraclass correlation within a {cluster} is {rho:.2f}.""")

    effect = q.number(
        "What is the design effect?",
        lambda: 1 + (m - 1) * rho,
        decimals=2,
        reference=their_effect,
    )
    q.hint("It depends on the correlation, and on the size of one cluster.")
    q.slip(1 + (clusters - 1) * rho, "Use the size of a cluster, not the number of clusters.")
    q.slip(1 + m * rho, "Each row is correlated with $m - 1$ other rows, and not with $m$.")
    q.step(1, rf"The design effect is $1 + (m - 1) \rho$, and a cluster has $m = {m}$ rows.")
    q.step(1, rf"This is $1 + {m - 1} \times {rho:.2f} = {effect}$.")

    error = q.number(
        "Use your design effect to correct the standard error.",
        lambda: ordinary * np.sqrt(effect),
        decimals=3,
        reference=their_error,
    )
    q.hint("The design effect multiplies a variance.")
    q.slip(
        ordinary * effect, "The design effect multiplies the variance. Take its square root."
    )
    q.slip(ordinary / np.sqrt(effect), "Correlated rows hold less information, and not more.")
    q.step(1, "The design effect multiplies the variance, so we need its square root.")
    q.step(1, rf"The standard error is ${ordinary:.3f} \times \sqrt{{{effect}}} = {error}$.")

    q.choice(
        "Allow for the clusters. What does a Wald test at the 5% level show?",
        right=truth,
        reference=their_conclusion,
    )
    again = "Divide the estimate by the corrected standard error. Look at its size and sign."
    q.option("raises", f"The treatment raises the odds of {event}.", again)
    q.option("lowers", f"The treatment lowers the odds of {event}.", again)
    q.option("unclear", f"There is no clear effect on the odds of {event}.", again)
    q.option(
        "none",
        f"The treatment certainly has no effect on the odds of {event}.",
        "A test can fail to find an effect, but it cannot prove that there is none.",
    )
    q.hint("The estimate needs no repair. Only its standard error changes.")
    q.step(1, f"The Wald statistic is $z = {estimate:.3f} / {error} = {estimate / error:.2f}$.")
    verdict = {
        "raises": "It is above 1.96, so the treatment raises the odds.",
        "lowers": "It is below −1.96, so the treatment lowers the odds.",
        "unclear": "It lies between −1.96 and 1.96, so the trial shows no clear effect.",
    }
    q.step(1, verdict[truth])
    return q
