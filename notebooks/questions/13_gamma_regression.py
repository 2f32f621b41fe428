"""Questions on lesson 13, Gamma regression."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from glm_notebooks.questions import Question, pick, question, require
from helpers.lesson import plots

LOG_GAMMA = sm.families.Gamma(sm.families.links.Log())


class Story(NamedTuple):
    rows: str
    amount: str  # also the name of its column
    unit: str
    column: str  # the covariate
    meaning: str
    sign: int  # of the true slope


STORIES = [
    Story("repairs", "cost", "euros", "age", "the age of the machine, in years", 1),
    Story("deliveries", "delay", "minutes", "distance", "the distance travelled, in km", 1),
    Story("soil samples", "lead", "mg per kg", "distance", "the distance to a mine, in km", -1),
]


def introduce(story, n):
    return (
        f"The response `{story.amount}` is measured in {story.unit}, for {n} {story.rows}. "
        f"The covariate `{story.column}` is {story.meaning}."
    )


@question("read a report", minutes=9, asks=["Gamma variance", "rate ratio"], tells=["log link"])
def read_a_gamma_fit(rng):
    """A mean, its standard deviation, and an interval for the factor."""
    story = pick(rng, STORIES)
    n, shape = pick(rng, [20, 25, 30]), rng.uniform(2, 6)
    x = rng.uniform(0, 6, n).round(1)
    mean = np.exp(rng.uniform(3, 3.6) + story.sign * rng.uniform(0.15, 0.3) * (x - 3))
    table = pd.DataFrame({story.column: x, story.amount: rng.gamma(shape, mean / shape)})
    formula = f"{story.amount} ~ {story.column}"
    fit = smf.glm(formula, table, family=LOG_GAMMA).fit(use_t=True)
    b0, b1 = fit.params.round(4)
    se0, se1 = fit.bse.round(4)
    omega, multiplier = round(fit.scale, 4), round(stats.t.ppf(0.975, n - 2), 3)
    place = pick(rng, [2, 3, 4, 5])

    def their_mean():
        return fit.predict(pd.DataFrame({story.column: [place]})).iloc[0]

    q = Question()
    q.say(f"""{introduce(story, n)} Here is part of the report of a Gamma regression with the
          log link. `Scale` is the estimated dispersion.""")
    q.report(
        f"Scale: {omega:.4f}\n\n"
        "               coef   std err\n"
        f"Intercept {b0:9.4f} {se0:9.4f}\n"
        f"{story.column:9} {b1:9.4f} {se1:9.4f}"
    )

    mu = q.number(
        f"What is the fitted mean when `{story.column}` is {place}?",
        lambda: np.exp(b0 + b1 * place),
        decimals=1,
        reference=their_mean,
    )
    q.hint("The coefficients give the logarithm of the mean.")
    q.slip(b0 + b1 * place, "That is the linear predictor. Take its exponential.")
    q.step(1, rf"The mean is $e^{{{b0:.4f} {b1:+.4f} \times {place}}} = {mu}$.")

    spread = q.number(
        "By the model, what is the standard deviation of one response at that same value?",
        lambda: np.sqrt(omega) * mu,
        decimals=1,
        reference=lambda: stats.gamma.std(1 / fit.scale, scale=their_mean() * fit.scale),
    )
    q.hint("How does the variance of a Gamma response depend on its mean?")
    q.slip(omega * mu, "The coefficient of variation is the *square root* of the dispersion.")
    q.slip(np.sqrt(omega * mu), "The variance function is the *square* of the mean.")
    q.step(1, r"The variance is $\omega \mu^2$.")
    q.step(1, rf"So the standard deviation is $\sqrt{{{omega:.4f}}} \times {mu} = {spread}$.")

    end = pick(rng, ["lower", "upper"])
    side = 0 if end == "lower" else 1
    ends = {
        "lower": lambda: np.exp(b1 - multiplier * se1),
        "upper": lambda: np.exp(b1 + multiplier * se1),
    }
    bound = q.number(
        f"One more unit of `{story.column}` multiplies the mean by a factor. What is the {end} "
        "end of the 95% confidence interval for that factor? The critical value of the "
        f"t distribution is {multiplier:.3f}.",
        ends[end],
        decimals=3,
        reference=lambda: np.exp(fit.conf_int().iloc[1, side]),
    )
    q.hint("Make the interval for the coefficient first.")
    q.slip(np.log(bound), "That is for the coefficient. Take its exponential.")
    q.slip(
        np.exp(b1 + (np.log(bound) - b1) * np.sqrt(omega)),
        "The printed standard error already includes the dispersion.",
    )
    q.step(1, f"The interval for the coefficient has its {end} end at {np.log(bound):.4f}.")
    q.step(1, f"Its exponential is {bound}.")
    return q


@question(
    "compute",
    minutes=8,
    asks=[
        "dispersion estimate",
        "Gamma variance",
        "standard error from information",
        "Pearson residual",
    ],
)
def dispersion_by_hand(rng):
    """From five responses to the dispersion, and to a standard error."""
    story = pick(rng, STORIES)
    x = np.sort(rng.choice(range(1, 9), 5, replace=False))
    mean = np.exp(3.8 + 0.25 * story.sign * (x - 4))
    y = np.ceil(rng.gamma(5, mean / 5)).astype(int)
    X = sm.add_constant(x)
    fit = sm.GLM(y, X, LOG_GAMMA).fit()
    mu = fit.mu.round(2)
    corner = round(np.linalg.inv(X.T @ X)[1, 1], 4)
    require(fit.scale > 0.06, "the dispersion is not tiny")

    q = Question()
    q.say(f"""{introduce(story, 5)} A Gamma regression with the log link, an intercept and a
          slope gives these fitted means.""")
    q.table(pd.DataFrame({story.column: x, story.amount: y, "fitted mean": mu}))

    omega = q.number(
        "Estimate the dispersion from the Pearson residuals.",
        lambda: np.sum(((y - mu) / mu) ** 2) / (5 - 2),
        decimals=3,
        reference=lambda: fit.scale,
    )
    q.hint("A Pearson residual is divided by the square root of the variance function.")
    q.slip(omega * 3 / 5, "Two coefficients were fitted, so divide by $n - 2$.")
    q.slip(np.sum((y - mu) ** 2 / mu) / 3, "You have used the Poisson variance function.")
    residuals = ", ".join(f"{r:.3f}" for r in (y - mu) / mu)
    q.step(1, rf"The Pearson residuals are $(y - \hat\mu) / \hat\mu$: {residuals}.")
    q.step(1, f"Their squares add up to {3 * omega:.4f}.")
    q.step(1, f"Dividing by $n - p = 3$ gives {omega}.")

    se = q.number(
        r"The bottom right entry of $(\mathbf X^\top \mathbf W \mathbf X)^{-1}$ is "
        f"{corner:.4f}. Here every weight is 1. What is the standard error of the slope?",
        lambda: np.sqrt(omega * corner),
        decimals=3,
        reference=lambda: fit.bse[1],
    )
    q.hint("How does the dispersion enter the covariance matrix?")
    q.slip(np.sqrt(corner), "That would be right for a dispersion of 1.")
    q.slip(omega * np.sqrt(corner), "The dispersion multiplies the *variance* of the slope.")
    q.step(1, rf"The variance of the slope is $\hat\omega \times {corner:.4f}$.")
    q.step(1, f"Its square root is {se}.")
    return q


@question("choose a model", minutes=5, asks=["Gamma variance", "Poisson variance"])
def choose_a_variance(rng):
    """From the means and standard deviations of groups to a variance function."""
    story = pick(rng, STORIES)
    powers = {"constant": 0, "mean": 1, "square": 2}
    truth = pick(rng, powers)
    means = (rng.uniform(15, 30) * np.array([1, 2.2, 4.5, 10])).round()
    first = means[0] * rng.uniform(0.2, 0.4)
    spreads = first * (means / means[0]) ** (powers[truth] / 2)
    spreads = (spreads * rng.uniform(0.96, 1.04, 4)).round(1)
    last_mean, last_spread = means[-1], spreads[-1]

    def their_power():
        slope = stats.linregress(np.log(means), np.log(spreads**2)).slope
        return min(powers, key=lambda name: abs(powers[name] - slope))

    q = Question()
    q.say(f"""The response `{story.amount}` is measured in {story.unit}, for four large groups
          of {story.rows}. Within each group, the covariates are the same.""")
    q.table(
        pd.DataFrame(
            {"group": list("PQRS"), "mean": means.astype(int), "standard deviation": spreads}
        )
    )

    variation = q.number(
        "What is the coefficient of variation in group S?",
        lambda: last_spread / last_mean,
        decimals=3,
        reference=lambda: stats.variation([last_mean - last_spread, last_mean + last_spread]),
    )
    q.hint("It compares the spread with the mean, and it has no unit.")
    q.slip(last_mean / last_spread, "That is the mean divided by the standard deviation.")
    q.slip(last_spread**2 / last_mean, "Use the standard deviation, and not the variance.")
    q.step(1, f"It is the standard deviation divided by the mean, which is {variation}.")

    q.choice("Which variance function suits these groups?", right=truth, reference=their_power)
    facts = {
        "constant": "the standard deviation is about the same in every group",
        "mean": "the variance divided by the mean is about the same in every group",
        "square": "the coefficient of variation is about the same in every group",
    }
    formulas = {"constant": "1", "mean": r"\mu", "square": r"\mu^2"}
    for name, formula in formulas.items():
        q.option(name, rf"$v(\mu) = {formula}$", f"That suits data in which {facts[name]}.")
    q.hint("The mean grows about ten times. How many times does the variance grow?")
    q.step(1, f"Here {facts[truth]}.")
    q.step(1, rf"So the variance is proportional to $v(\mu) = {formulas[truth]}$.")

    families = {"constant": "normal", "mean": "Poisson", "square": "Gamma"}
    q.choice("Which family has that variance function?", right=truth, reference=their_power)
    for name, family in families.items():
        q.option(name, f"The {family} family.", rf"It has $v(\mu) = {formulas[name]}$.")
    q.hint("Which family has the same coefficient of variation at every mean?")
    q.step(1, rf"The {families[truth]} family has $v(\mu) = {formulas[truth]}$.")
    return q


@question("read a plot", minutes=5)
def read_a_qq_plot(rng):
    """A Q-Q plot of the ratios: is the upper tail as the Gamma expects?"""
    story = pick(rng, STORIES)
    truth = pick(rng, ["fits", "longer", "shorter"])
    n, shape = pick(rng, [200, 250, 400]), rng.uniform(2, 4)
    # One sorted sample often wanders enough to suggest a fault. An average of six seldom does.
    ratios = np.sort(rng.gamma(shape, 1 / shape, (6, n))).mean(axis=0)
    if truth == "longer":
        ratios = rng.gamma(12, 1 / 12, n) * np.where(np.arange(n) < n // 30, 4, 1)
    if truth == "shorter":
        ratios = rng.uniform(0.05, 1, n)
    ratios = np.sort(ratios / ratios.mean())
    omega = ratios.var(ddof=2)
    shares = (np.arange(n) + 0.5) / n
    quantiles = stats.gamma.ppf(shares, 1 / omega, scale=omega)
    relative = ratios / quantiles
    if truth == "fits":
        require(np.abs(relative - 1)[n // 4 :].max() < 0.06, "no point is far off")
    elif truth == "longer":
        require(relative[-5:].min() > 1.25, "the tail is plainly too long")
    else:
        require(relative[-4:].mean() < 0.75, "the tail is plainly too short")

    fig = plots.figure(6.4, 2.8)
    ax = fig.add_subplot(xlabel="Gamma quantile", ylabel="sorted ratio")
    ax.plot(quantiles, ratios, "o", color=plots.GREY, markersize=4)
    ax.axline((0, 0), slope=1, color=plots.BLACK, linewidth=0.8)

    q = Question()
    q.say(f"""{introduce(story, n)} After a Gamma regression, each response is divided by its
          fitted mean. Here is the Q-Q plot of these ratios. On the line, a ratio equals its
          quantile.""")
    q.figure(fig, "The sorted ratios against the quantiles of the fitted Gamma distribution.")

    q.choice("What does the plot show?", right=truth, reference=None)
    q.option(
        "fits",
        "It finds no clear fault with the Gamma distribution.",
        "Then the points would stay near the line. Look at the largest ratios.",
    )
    q.option(
        "longer",
        "The data have a longer upper tail than the Gamma.",
        "Then the largest ratios would lie far above the line.",
    )
    q.option(
        "shorter",
        "The data have a shorter upper tail than the Gamma.",
        "Then the largest ratios would lie far below the line.",
    )
    q.hint(
        "A point above the line is larger than the model expects at that place in the order."
    )
    seen, meaning = {
        "fits": ("The points stay near the line.", "So the ratios are as the Gamma expects."),
        "longer": ("The last points lie far above the line.", "So the upper tail is longer."),
        "shorter": (
            "The last points lie far below the line.",
            "So the upper tail is shorter.",
        ),
    }[truth]
    q.step(1, seen)
    q.step(1, meaning)

    dispersion = round(omega, 3)
    alpha = q.number(
        f"The estimated dispersion is {dispersion:.3f}. What is the shape parameter "
        r"$\alpha$ of the Gamma distribution whose quantiles are plotted?",
        lambda: 1 / dispersion,
        decimals=1,
        reference=lambda: 4 / stats.gamma.stats(1 / omega, moments="s") ** 2,
    )
    q.hint("A larger shape gives a narrower distribution.")
    q.slip(np.sqrt(dispersion), "That is the coefficient of variation.")
    q.slip(1 / np.sqrt(dispersion), "No square root is needed here.")
    q.step(1, rf"The shape is $\alpha = 1 / \omega = {alpha}$.")
    return q
