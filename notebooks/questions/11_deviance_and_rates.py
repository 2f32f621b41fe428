"""Questions on lesson 11, deviance and rates."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from glm_notebooks.questions import Question, pick, question, require

POISSON = sm.families.Poisson()
LIMITS = ", ".join(f"{stats.chi2.isf(0.05, df):.2f}" for df in range(1, 7))
CRITICAL = {
    "Chi-squared critical values": "At the 5% level, for 1 to 6 degrees of freedom, they are "
    f"{LIMITS}."
}


class Story(NamedTuple):
    row: str
    rows: str
    events: str
    unit: str  # of the exposure
    indicator: str
    marked: str  # a row whose indicator is 1
    factor: str


STORIES = [
    Story("road", "roads", "accidents", "km", "rural", "a rural road", "region"),
    Story(
        "ward", "wards", "infections", "patient-weeks", "surgical", "a surgical ward", "city"
    ),
    Story("machine", "machines", "failures", "days of use", "old", "an old machine", "maker"),
]


@question("read a report", minutes=7, asks=["offset", "rate ratio"], tells=["log link"])
def rates_from_a_report(rng):
    """An expected count from a model with an exposure, and a ratio of two such counts."""
    story = pick(rng, STORIES)
    n = pick(rng, [40, 60, 80])
    marked = np.arange(n) % 2
    exposure = rng.uniform(20, 200, n)
    effect = pick(rng, [-1, 1]) * rng.uniform(0.3, 0.8)
    y = rng.poisson(exposure * np.exp(rng.uniform(-3.2, -2.2) + effect * marked))
    table = pd.DataFrame({story.events: y, story.indicator: marked})
    formula = f"{story.events} ~ {story.indicator}"
    fit = smf.glm(formula, table, family=POISSON, exposure=exposure).fit()
    b0, b1 = fit.params.round(4)
    first, second = (int(size) for size in rng.choice(range(40, 200, 10), 2, replace=False))

    def their_mean(indicator, size):
        row = pd.DataFrame({story.indicator: [indicator]})
        return fit.predict(row, exposure=np.array([size])).iloc[0]

    q = Question()
    q.say(f"""The {story.events} are counted for each of {n} {story.rows}. The covariate
          `{story.indicator}` is 1 for {story.marked}, and 0 for any other. Here is the report
          of a Poisson regression with the log link. Its exposure is measured in
          {story.unit}.""")
    q.report(fit.summary().tables[1])

    count = q.number(
        f"How many {story.events} does the model expect for {story.marked} with an exposure "
        f"of {first} {story.unit}?",
        lambda: first * np.exp(b0 + b1),
        decimals=2,
        reference=lambda: their_mean(1, first),
    )
    q.hint("The coefficients give the logarithm of the rate, for one unit of exposure.")
    q.slip(np.exp(b0 + b1), "That is the rate. Multiply it by the exposure.")
    q.slip(first * np.exp(b0), f"That is for a row with `{story.indicator}` equal to 0.")
    q.step(1, f"The rate is $e^{{{b0:.4f} {b1:+.4f}}} = {np.exp(b0 + b1):.5f}$.")
    q.step(1, f"The mean count is the exposure times the rate, which is {count}.")

    ratio = q.number(
        f"A second {story.row} has `{story.indicator}` equal to 0, and an exposure of {second} "
        f"{story.unit}. By the model, what is the *rate* of the first {story.row} divided by "
        "the *rate* of the second?",
        lambda: np.exp(b1),
        decimals=2,
        reference=lambda: (their_mean(1, first) / first) / (their_mean(0, second) / second),
    )
    q.hint("Does a rate depend on the exposure?")
    q.slip(
        ratio * first / second, "That is the ratio of the mean counts, and not of the rates."
    )
    q.slip(b1, "That is the logarithm of the ratio. Take its exponential.")
    q.step(1, "A rate is for one unit of exposure, so the two exposures play no part.")
    q.step(1, f"The rate ratio is $e^{{{b1:.4f}}} = {ratio}$.")
    return q


@question(
    "compute",
    minutes=8,
    formulas={"Poisson probability": r"$f(y \mid \mu) = \mu^y \, e^{-\mu} / y!$"},
    asks=["Poisson deviance"],
)
def deviance_by_hand(rng):
    """One row's deviance residual, and the deviance of three counts."""
    story = pick(rng, STORIES)
    sizes = [*rng.choice(range(40, 100, 5), 2, replace=False), pick(rng, [8, 10, 12])]
    y = np.append(rng.choice(range(2, 15), 2, replace=False), 0)
    fit = sm.GLM(y, np.ones(3), POISSON, exposure=sizes).fit()
    mu = fit.mu.round(3)
    count, mean = int(y[0]), mu[0]
    require(abs(count - mean) > 1.5, "the first row is not fitted almost exactly")
    require(fit.deviance < 5.9, "one rate could have given these counts")
    shares = POISSON.resid_dev(y, mu) ** 2

    q = Question()
    q.say(f"""The {story.events} are counted for three {story.rows}. A Poisson model gives
          them all the same rate, but their exposures differ. Here are its fitted means.""")
    q.table(pd.DataFrame({story.row: ["P", "Q", "R"], "count": y, "fitted mean": mu}))

    residual = q.number(
        f"What is the deviance residual of {story.row} P?",
        lambda: (
            np.sign(count - mean) * np.sqrt(2 * (count * np.log(count / mean) - (count - mean)))
        ),
        decimals=2,
        reference=lambda: fit.resid_deviance[0],
    )
    q.hint("Compare the row's log-likelihood at its fitted mean with that at its own count.")
    q.slip(-residual, "The sign is that of the count minus the fitted mean.")
    q.slip(residual / np.sqrt(2), "The deviance is *twice* the gap in the log-likelihood.")
    q.slip((count - mean) / np.sqrt(mean), "That is the Pearson residual.")
    q.step(1, r"A row's share of the deviance is $2 [y \log (y / \hat\mu) - (y - \hat\mu)]$.")
    q.step(1, f"For P, this is {shares[0]:.3f}.")
    q.step(1, rf"Its square root, with the sign of $y - \hat\mu$, is {residual}.")

    deviance = q.number(
        "What is the deviance of the model?",
        lambda: 2 * (np.sum(y[:2] * np.log(y[:2] / mu[:2])) - np.sum(y - mu)),
        decimals=1,
        reference=lambda: fit.deviance,
    )
    q.hint(r"Add the shares of the rows. For a count of zero, $y \log y$ is taken to be 0.")
    q.slip(deviance - shares[2], r"A count of zero has a share too, which is $2 \hat\mu$.")
    q.step(1, rf"Q has the share {shares[1]:.3f}, and R has $2 \hat\mu = {shares[2]:.3f}$.")
    q.step(1, f"The three shares add up to {deviance}.")
    return q


@question("choose a model", minutes=8, formulas=CRITICAL, asks=["likelihood-ratio test", "AIC"])
def compare_deviances(rng):
    """Test a factor by the drop in deviance, and compare models that are not nested."""
    story = pick(rng, STORIES)
    levels, n = pick(rng, [3, 4, 5]), pick(rng, [30, 40, 50])
    x, level = rng.uniform(-1, 1, n), np.arange(n) % levels
    needed = pick(rng, [True, False])
    effects = np.linspace(-0.22, 0.22, levels) if needed else np.zeros(levels)
    bend = pick(rng, [0, 0.25, 0.5])
    y = rng.poisson(np.exp(2.6 + 0.4 * x + bend * x**2 + effects[level]))
    line = sm.add_constant(x)
    designs = {
        "x": line,
        f"x + {story.factor}": np.column_stack([line, np.eye(levels)[level, 1:]]),
        "x + I(x**2)": np.column_stack([line, x**2]),
    }
    small, with_factor, with_square = (sm.GLM(y, X, POISSON).fit() for X in designs.values())
    first, second, third = (round(fit.deviance, 2) for fit in (small, with_factor, with_square))
    df = levels - 1
    limit = stats.chi2.isf(0.05, df)
    drop = first - second
    require(drop > 1.4 * limit if needed else drop < 0.8 * limit, "the test is clear")
    require(stats.chi2.sf(second, with_factor.df_resid) > 0.1, "the larger model fits")

    q = Question()
    q.say(f"""Three Poisson regressions are fitted to the same counts of {story.events}, from
          {n} {story.rows}. Each has an intercept. The covariate `x` is a number, and
          `{story.factor}` is a factor with {levels} levels.""")
    q.table(
        pd.DataFrame(
            {
                "model": ["P", "Q", "R"],
                "terms": ["x", f"x and {story.factor}", "x and its square"],
                "deviance": [first, second, third],
            }
        )
    )

    def their_test():
        p_value = stats.chi2.sf(2 * (with_factor.llf - small.llf), df)
        return "significant" if p_value < 0.05 else "not significant"

    q.choice(
        f"Compare Q with P. Is `{story.factor}` significant at the 5% level?",
        right="significant" if needed else "not significant",
        reference=their_test,
    )
    look = "Count the added coefficients, and compare the drop with their critical value."
    q.option("significant", "Yes: the test rejects model P.", look)
    q.option("not significant", "No: the test does not reject P.", look)
    q.hint("One level of the factor is the baseline.")
    q.step(1, f"The drop in deviance is {drop:.2f}.")
    q.step(1, f"The factor adds {df} coefficients, so the critical value is {limit:.2f}.")
    q.step(1, f"The drop is {'above' if needed else 'below'} this critical value.")

    difference = q.number(
        "What is the AIC of Q minus the AIC of R?",
        lambda: second - third + 2 * (levels + 1 - 3),
        decimals=1,
        reference=lambda: with_factor.aic - with_square.aic,
    )
    require(abs(difference) > 3, "AIC has a clear preference")
    q.hint(r"The deviance and $-2\ell$ differ by the same constant in both models.")
    q.slip(second - third, "That compares the deviances only. Add 2 for each coefficient.")
    q.slip(-difference, "That is the AIC of R minus the AIC of Q.")
    q.step(1, f"We may compare $D + 2p$. Q has {levels + 1} coefficients, and R has 3.")
    q.step(1, f"So the difference is {difference}.")

    better = "Q" if difference < 0 else "R"
    q.choice(
        "Which of Q and R does AIC prefer?",
        right=better,
        reference=lambda: "Q" if with_factor.aic < with_square.aic else "R",
        ordered=True,
    )
    q.option("Q", "Model Q.", "A lower AIC is better.")
    q.option("R", "Model R.", "A lower AIC is better.")
    q.option("neither", "AIC cannot compare them.", "AIC does not need nested models.")
    q.hint("Is a low or a high AIC better?")
    q.step(1, f"Model {better} has the lower AIC, so it is preferred.")
    return q


@question("find a fault", minutes=5, asks=["goodness-of-fit test"])
def claim_about_the_fit(rng):
    """When does a deviance test the fit, and what does it then show?"""
    story = pick(rng, STORIES)
    truth = pick(rng, ["passes", "fails", "invalid"])
    n, levels = pick(rng, [60, 80, 120]), pick(rng, [3, 4, 5])
    x, level = rng.uniform(-1, 1, n), np.arange(n) % levels
    typical = pick(rng, [0.25, 1.2]) if truth == "invalid" else rng.uniform(18, 40)
    mean = typical * np.exp(0.3 * x)
    if truth == "fails":
        mean *= rng.gamma(25, 1 / 25, n)
    y = rng.poisson(mean)
    require(np.bincount(level, y).min() > 0, "every level has an event")
    fit = sm.GLM(y, np.column_stack([x, np.eye(levels)[level]]), POISSON).fit()
    limit = stats.chi2.isf(0.05, fit.df_resid)
    if truth == "invalid":
        require(fit.mu.max() < 2.5, "all the means are small")
    else:
        ratio = fit.deviance / limit
        require(ratio < 0.9 if truth == "passes" else ratio > 1.15, "the test is clear")

    def their_verdict():
        if fit.mu.min() < 5:
            return "invalid"
        return "fails" if stats.chi2.sf(fit.deviance, fit.df_resid) < 0.05 else "passes"

    q = Question()
    q.say(f"""A Poisson regression is fitted to the counts of {story.events} for {n}
          {story.rows}. It has an intercept, one numerical covariate, and a factor with
          {levels} levels. The fitted means run from {fit.mu.min():.2f} to {fit.mu.max():.2f},
          and the deviance is {fit.deviance:.1f}. A colleague tests the goodness of fit by
          comparing this deviance with a chi-squared distribution.""")

    df = q.number(
        "How many degrees of freedom does that test use?",
        lambda: n - (levels + 1),
        decimals=0,
        reference=lambda: fit.df_resid,
    )
    q.hint("The test compares this model with the saturated model.")
    q.slip(df - 1, "The baseline of the factor has no coefficient of its own.")
    q.slip(
        levels + 1, "That is the number of coefficients. Subtract it from the number of rows."
    )
    q.step(1, f"The model has $p = 1 + 1 + {levels - 1} = {levels + 1}$ coefficients.")
    q.step(1, f"So $n - p = {df}$.")

    q.choice(
        f"The 5% critical value of that distribution is {limit:.1f}. What should the colleague "
        "conclude?",
        right=truth,
        reference=their_verdict,
    )
    look = "First see whether the fitted means are large enough. Then use the critical value."
    q.option("passes", "The test is valid here, and it finds no fault with the model.", look)
    q.option("fails", "The test is valid here, and it shows that the model fits badly.", look)
    q.option("invalid", "The test is not valid here, so the fit needs another check.", look)
    q.hint("What does the chi-squared approximation need?")
    if truth == "invalid":
        q.step(1, "All the fitted means are far below 5.")
        q.step(1, "So the deviance need not be near chi-squared, however many rows there are.")
    else:
        q.step(1, "All the fitted means are above 5, so the test may be used.")
        q.step(
            1,
            f"The deviance is {'below' if truth == 'passes' else 'above'} the critical value.",
        )
    return q
