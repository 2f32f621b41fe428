"""Questions on lesson 26, Beta regression."""

import numpy as np
import pandas as pd
from scipy import special, stats
from statsmodels.othermod.betareg import BetaModel

from glm_notebooks.questions import Question, pick, question, require

VARIANCE = {"Beta variance": r"$\operatorname{Var}(Y) = \mu (1 - \mu) / (1 + \phi)$"}

# The rows, the share, the covariate's column and meaning, and the sign of its slope.
STORIES = [
    ("cheeses", "a cheese's weight that is water", "age", "its age in months", -1),
    ("households", "a household's income that goes on food", "size", "its number of people", 1),
    ("fields", "a field that weeds cover", "years", "the years since it was ploughed", 1),
    ("batteries", "a battery's charge that is left", "hours", "the hours of use", -1),
]

# The precisions at the low and the high value of x, and what the residuals then show.
PRECISIONS = {
    "higher": (
        [15, 45],
        "The residuals vary less at the high $x$, so its precision is higher.",
    ),
    "lower": ([45, 15], "The residuals vary more at the high $x$, so its precision is lower."),
    "same": ([25, 25], "Both sets of residuals have a standard deviation near 1."),
}


def two_spreads(rng, precisions):
    """Fit one precision to 400 shares at each of two values of x, and describe both groups."""
    high = np.repeat([0, 1], 400)
    means = rng.permutation([rng.uniform(0.4, 0.5), rng.uniform(0.1, 0.15)])[high]
    phi = np.array(precisions)[high]
    y = rng.beta(means * phi, (1 - means) * phi)
    fit = BetaModel(y, np.column_stack([1 - high, high])).fit(disp=False)
    residuals = stats.norm.ppf(fit.get_distribution().cdf(y))
    columns = {
        "$x$": ["low", "high"],
        "mean share": y.reshape(2, -1).mean(axis=1).round(2),
        "SD of the shares": y.reshape(2, -1).std(axis=1).round(3),
        "SD of the quantile residuals": residuals.reshape(2, -1).std(axis=1).round(2),
    }
    return pd.DataFrame(columns)


@question("read a report", minutes=8, formulas=VARIANCE, asks=["logit link"])
def mean_and_spread(rng):
    """A mean share and its standard deviation from a report, and a check of a precision."""
    rows, share, column, meaning, sign = pick(rng, STORIES)
    n = pick(rng, [60, 80, 120])
    x = rng.integers(1, 9, size=n)
    means = special.expit(rng.uniform(-0.9, 0.1) + sign * rng.uniform(0.2, 0.35) * (x - 4.5))
    phi = rng.uniform(8, 25)
    table = pd.DataFrame({column: x, "share": rng.beta(means * phi, (1 - means) * phi)})
    fit = BetaModel.from_formula(f"share ~ {column}", table).fit(disp=False)
    b0, b1, log_phi = fit.params.round(4)
    new_x = pick(rng, [2, 3, 6, 7])
    eta = b0 + b1 * new_x
    require(abs(eta) > 0.2, "the mean is not near a half")

    def their_mean():
        return fit.predict(pd.DataFrame({column: [new_x]})).iloc[0]

    def their_spread():
        precision = np.exp(fit.params.iloc[2])
        return stats.beta.std(their_mean() * precision, (1 - their_mean()) * precision)

    q = Question()
    q.say(f"""A study of {n} {rows} measures the share of {share}. The covariate `{column}` is
          {meaning}. Here is the report of a Beta regression. It has the logit link for the
          mean, and the log link for the precision, which is constant.""")
    q.report(fit.summary().tables[1])

    mu = q.number(
        f"What is the fitted mean share when `{column}` is {new_x}? Give a number from 0 to 1.",
        lambda: 1 / (1 + np.exp(-b0 - b1 * new_x)),
        decimals=3,
        reference=their_mean,
    )
    q.hint("The first two rows give the log-odds of the mean share.")
    q.slip(np.exp(eta), "Those are the odds. Turn them into a share.")
    q.slip(1 - mu, "That is the rest of the whole. Check the sign in the logistic function.")
    q.step(1, rf"The log-odds are ${b0:.4f} {b1:+.4f} \times {new_x} = {eta:.4f}$.")
    q.step(1, rf"The mean is $1 / (1 + e^{{{-eta:.4f}}}) = {mu}$.")

    spread = q.number(
        f"What standard deviation does the model give to a share when `{column}` is {new_x}?",
        lambda: np.sqrt(mu * (1 - mu) / (1 + np.exp(log_phi))),
        decimals=3,
        reference=their_spread,
    )
    q.hint("On which scale is the row `precision`?")
    q.slip(np.sqrt(mu * (1 - mu) / (1 + log_phi)), r"The row `precision` holds $\log \phi$.")
    q.slip(spread**2, "That is the variance. Take its square root.")
    q.step(1, rf"The precision is $\phi = e^{{{log_phi:.4f}}} = {np.exp(log_phi):.2f}$.")
    q.step(1, rf"The standard deviation is $\sqrt{{\mu (1 - \mu) / (1 + \phi)}} = {spread}$.")

    truth = pick(rng, PRECISIONS)
    precisions, reason = PRECISIONS[truth]
    spreads = two_spreads(rng, precisions)
    off = abs(spreads["SD of the quantile residuals"] - 1)
    require(off.max() < 0.035 or truth != "same", "a sound precision looks sound")
    q.say("""Another study has 400 shares at a low value of a covariate $x$, and 400 at a high
          value. It also fits a Beta regression with a constant precision. In the table, SD
          stands for standard deviation.""")
    q.table(spreads)
    q.choice("What does the table say about the precision?", right=truth, reference=None)
    look = "Use the residuals, which allow for the mean. More precision means less spread."
    q.option("higher", "It should be higher at the high value of $x$.", look)
    q.option("lower", "It should be lower at the high value of $x$.", look)
    q.option("same", "One precision can serve both values of $x$.", look)
    q.hint("The spread of the shares changes with their mean, even at one precision.")
    q.step(1, reason)
    return q
