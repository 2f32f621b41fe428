"""Questions on lesson 28, likelihood theory and the three tests."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import special, stats

from glm_notebooks.questions import Question, pick, question, require

LIMITS = ", ".join(f"{stats.chi2.isf(0.05, df):.2f}" for df in range(1, 7))
CRITICAL = {
    "Chi-squared critical values": "At the 5% level, for 1 to 6 degrees of freedom, they are "
    f"{LIMITS}."
}
TRIALS = ["seeds, {s} grow", "patients, {s} recover", "new parts, {s} pass a test"]


def statistics(s, n, null):
    """The Wald, score and likelihood-ratio statistics for a log-odds."""
    mu, claimed = s / n, special.expit(null)
    return [
        (special.logit(mu) - null) ** 2 * n * mu * (1 - mu),
        (s - n * claimed) ** 2 / (n * claimed * (1 - claimed)),
        2 * (stats.binom.logpmf(s, n, mu) - stats.binom.logpmf(s, n, claimed)),
    ]


def verdict(values):
    if min(values) > 4.1:
        return "reject"
    if max(values) < 3.6:
        return "keep"
    return "differ" if min(values) < 3.7 and max(values) > 4 else "unclear"


@question(
    "compute",
    minutes=10,
    formulas=CRITICAL,
    asks=["Wald test", "score test", "likelihood-ratio test"],
)
def three_tests(rng):
    """The three statistics from two points of a log-likelihood, and what to do next."""
    truth = pick(rng, ["reject", "keep", "differ"])
    n = int(rng.integers(12, 30))
    s = n - pick(rng, [1, 2] if truth == "differ" else [2, 3, 4])
    candidates = {null: statistics(s, n, null) for null in np.arange(-5, 20) / 10}
    nulls = [
        null
        for null, values in candidates.items()
        if verdict(values) == truth and 1 < min(values) < 8
    ]
    require(len(nulls) > 0, "some null value gives this verdict")
    null = pick(rng, nulls)
    y = (np.arange(n) < s).astype(int)
    model = sm.GLM(y, np.ones(n), sm.families.Binomial())
    fit = model.fit(tol=1e-12)
    estimate = round(fit.params[0], 3)
    points = [np.array([null]), fit.params]
    null_l, top_l = (round(model.loglike(point), 3) for point in points)
    null_I, top_I = (round(-model.hessian(point).item(), 3) for point in points)
    U = round(model.score(points[0]).item(), 3)

    q = Question()
    q.say(rf"""Of {n} {pick(rng, TRIALS).format(s=s)}. The outcomes are independent, and the
          only parameter is their log-odds, $\theta$. The null hypothesis is
          $\theta = {null:.1f}$.""")
    columns = {
        "place": ["null value", "estimate"],
        r"$\theta$": [null, estimate],
        r"log-likelihood $\ell$": [null_l, top_l],
        "score $U$": [U, 0],
        r"information $\mathcal I$": [null_I, top_I],
    }
    q.table(pd.DataFrame(columns))

    wald = q.number(
        "Find the Wald statistic, on the chi-squared scale.",
        lambda: (estimate - null) ** 2 * top_I,
        decimals=2,
        reference=lambda: fit.wald_test(([[1]], [null]), scalar=True).statistic,
    )
    q.hint("This test measures the distance across, and uses only the usual fit.")
    q.slip((estimate - null) ** 2 * null_I, "The Wald test takes the information at the top.")
    q.step(1, r"It is $(\hat\theta - \theta_{\text{null}})^2 \, \mathcal I(\hat\theta)$.")
    q.step(1, rf"This gives $({estimate - null:.3f})^2 \times {top_I} = {wald}$.")

    expected = n * special.expit([null, -null])
    score = q.number(
        "Find the score statistic, on the same scale.",
        lambda: U**2 / null_I,
        decimals=2,
        reference=lambda: stats.chisquare([s, n - s], expected).statistic,
    )
    q.hint("This test measures the steepness, and uses only the null value.")
    q.slip(U**2 / top_I, "The score test takes the information at the null value.")
    q.step(1, r"It is $U^2 / \mathcal I$, with both taken at the null value.")
    q.step(1, f"This gives $({U})^2 / {null_I} = {score}$.")

    ratio = q.number(
        "Find the likelihood-ratio statistic.",
        lambda: 2 * (top_l - null_l),
        decimals=2,
        reference=lambda: stats.power_divergence([s, n - s], expected, lambda_=0).statistic,
    )
    q.hint("This test measures the drop.")
    q.slip(ratio / 2, "That is the drop. Double it.")
    q.step(1, f"It is twice the drop of {top_l - null_l:.3f}, which is {ratio}.")

    q.choice("What follows, at the 5% level?", right=truth, reference=None)
    texts = {
        "reject": "All three tests reject the null hypothesis.",
        "keep": "None of the tests rejects the null hypothesis.",
        "differ": "The verdicts differ, so we should simulate the sizes of the tests.",
    }
    for key, text in texts.items():
        q.option(
            key,
            text,
            "Compare each statistic with the critical value for one degree of freedom.",
        )
    q.option(
        "largest",
        "The verdicts differ, so we should report the largest of the statistics.",
        "Choosing the largest statistic would reject a true null hypothesis too often.",
    )
    q.hint("The null hypothesis fixes one parameter.")
    q.step(1, f"The critical value is 3.84. {texts[truth]}")
    return q
