"""Questions on lesson 2, Gaussian regression."""

import itertools
from typing import NamedTuple

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from glm_notebooks.questions import Question, pick, question, require
from helpers.lesson import plots

LINE = {
    "Least squares estimates": r"$\hat\beta_1 = \sum (x_i - \bar x)(y_i - \bar y) \,/ "
    r"\sum (x_i - \bar x)^2$ and $\hat\beta_0 = \bar y - \hat\beta_1 \bar x$"
}
NORMAL = {
    "Normal critical value": "95% of a normal distribution lies within 1.96 standard "
    "deviations of its mean."
}


class Story(NamedTuple):
    rows: str
    response: str  # also the name of its column
    unit: str
    covariate: str  # also the name of its column
    covariate_unit: str
    sign: int  # of the true slope


STORIES = [
    Story("sunflowers", "height", "cm", "fertiliser", "grams", 1),
    Story("used bicycles", "price", "euros", "age", "years", -1),
    Story("deliveries", "time", "minutes", "distance", "km", 1),
    Story("batteries", "life", "hours", "age", "months", -1),
]


def introduce(story, n):
    return f"""For each of {n} {story.rows}, the response $y$ is the {story.response}, in
        {story.unit}, and the covariate $x$ is the {story.covariate}, in
        {story.covariate_unit}."""


def fit_line(x, y):
    return sm.OLS(y, sm.add_constant(x)).fit()


@question("compute", minutes=9, formulas=LINE, tells=["Gaussian log-likelihood"])
def line_by_hand(rng):
    """The least-squares line through five points, and one residual."""
    story = pick(rng, STORIES)
    x = np.sort(rng.choice(np.arange(1, 11), 4, replace=False))
    x = np.append(x, x[-1] + 5 - (x.sum() + x[-1]) % 5)  # the average is a whole number
    y = rng.normal(60 + story.sign * rng.uniform(1.5, 3) * x, 4).round().astype(int)
    y[0] -= y.sum() % 5
    k = pick(rng, range(5))
    one_x, one_y = x[k], y[k]
    across = np.sum((x - x.mean()) * (y - y.mean()))
    squares = np.sum((x - x.mean()) ** 2)

    q = Question()
    q.say(f"{introduce(story, 5)} A Gaussian regression is fitted by maximum likelihood.")
    q.table(pd.DataFrame({"$x$": x, "$y$": y}))

    slope = q.number(
        r"Find the slope $\hat\beta_1$.",
        lambda: np.sum((x - x.mean()) * (y - y.mean())) / np.sum((x - x.mean()) ** 2),
        decimals=3,
        reference=lambda: fit_line(x, y).params[1],
    )
    q.hint("Maximum likelihood is least squares here. Subtract the two averages first.")
    q.slip(across / np.sum(x**2), "Subtract the average of $x$ before you square.")
    q.slip(across / np.sum((y - y.mean()) ** 2), "Divide by the squares of $x$, not of $y$.")
    q.step(1, rf"The averages are $\bar x = {x.mean():.0f}$ and $\bar y = {y.mean():.0f}$.")
    q.step(1, f"The sum of products is {across:.0f}, and the sum of squares is {squares:.0f}.")
    q.step(1, f"Their ratio is {slope}.")

    intercept = q.number(
        r"Find the intercept $\hat\beta_0$.",
        lambda: y.mean() - slope * x.mean(),
        decimals=2,
        reference=lambda: fit_line(x, y).params[0],
    )
    q.hint("The line passes through the point of the two averages.")
    q.slip(y.mean(), "That is the height of the line at the average $x$, and not at 0.")
    q.slip(y.mean() + slope * x.mean(), "Subtract the product. Do not add it.")
    q.step(1, rf"It is ${y.mean():.0f} - ({slope}) \times {x.mean():.0f} = {intercept}$.")

    residual = q.number(
        f"What is the residual of the observation with $x = {x[k]}$?",
        lambda: one_y - intercept - slope * one_x,
        decimals=1,
        reference=lambda: fit_line(x, y).resid[k],
    )
    q.hint("Find the height of the line at that $x$ first.")
    q.slip(-residual, "The sign is wrong. A residual is the response minus the fitted mean.")
    q.slip(y[k] - residual, "That is the fitted mean. Subtract it from the response.")
    q.step(1, f"The fitted mean is {y[k] - residual:.2f}.")
    q.step(1, f"The response minus this mean is {residual}.")
    return q


class Noise(NamedTuple):
    exponent: str  # of the density, without its minus sign
    term: str  # of the sum that must be made small
    power: int
    scaled: bool  # whether the residual is divided by x


NOISES = {
    "squares": Noise(r"(y_i - \mu_i)^2 / 8", r"(y_i - \mu_i)^2", 2, False),
    "absolute": Noise(
        r"\left| y_i - \mu_i \right| / 2", r"\left| y_i - \mu_i \right|", 1, False
    ),
    "fourth powers": Noise(r"(y_i - \mu_i)^4 / 16", r"(y_i - \mu_i)^4", 4, False),
    "weighted": Noise(r"(y_i - \mu_i)^2 / (8 x_i^2)", r"(y_i - \mu_i)^2 / x_i^2", 2, True),
}


def cost(noise, residuals, x):
    return np.sum(np.abs(residuals / x if noise.scaled else residuals) ** noise.power)


@question("derive", minutes=7, asks=["Gaussian log-likelihood"])
def density_gives_the_rule(rng):
    """From a density to the rule for the best line, and which of two lines it prefers."""
    name = pick(rng, NOISES)
    noise = NOISES[name]
    x = np.array([1, 2, 4])
    y = np.sort(rng.integers(6, 25, 3))
    squares_mislead = name != "squares" and pick(rng, [True, True, False])
    candidates = [
        (round(y.mean() - slope * x.mean()) + shift, slope)
        for slope in range(1, 6)
        for shift in range(-2, 3)
    ]
    own = {(b0, b1): cost(noise, y - b0 - b1 * x, x) for b0, b1 in candidates}
    squares = {(b0, b1): np.sum((y - b0 - b1 * x) ** 2) for b0, b1 in candidates}
    pairs = [
        (good, bad)
        for good, bad in itertools.permutations(candidates, 2)
        if 0 < 1.1 * own[good] < own[bad] and (squares[bad] < squares[good]) == squares_mislead
    ]
    require(len(pairs) > 0, "one line is clearly better, and neither is perfect")
    lines = dict(zip(["first", "second"], rng.permutation(pick(rng, pairs)), strict=True))
    residuals = {line: y - b0 - b1 * x for line, (b0, b1) in lines.items()}
    costs = {line: cost(noise, residuals[line], x) for line in lines}

    def their_log_likelihood(line):
        scale = (np.sqrt(8) if noise.power == 2 else 2) * (x if noise.scaled else 1)
        return stats.gennorm.logpdf(residuals[line], noise.power, scale=scale).sum()

    q = Question()
    q.say(rf"""Responses are independent, with means $\mu_i = \beta_0 + \beta_1 x_i$. The
          density of response $i$ is $c_i \exp\big(-{noise.exponent}\big)$, where the positive
          number $c_i$ does not depend on the coefficients.""")

    q.choice(
        "Which sum does the maximum likelihood line make as small as possible?",
        on_paper="Write down the log-likelihood. Use it to find a simple sum that the maximum "
        "likelihood line makes as small as possible.",
        right=name,
        reference=None,
    )
    for key, other in NOISES.items():
        why_not = "That rule belongs to another density. Take the logarithm of this one."
        q.option(key, rf"$\sum {other.term}$", why_not)
    q.hint("The logarithm turns the product into a sum, and undoes the exponential.")
    q.step(1, "By independence, the likelihood is the product of the densities.")
    q.step(1, rf"Its logarithm is $\ell = \sum \log c_i - \sum {noise.exponent}$.")
    q.step(
        1,
        "The first sum is fixed, and the second has a minus sign. "
        rf"So $\ell$ is highest where $\sum {noise.term}$ is smallest.",
    )

    q.say("Here are three observations.")
    q.table(pd.DataFrame({"$x_i$": x, "$y_i$": y}))
    better = min(costs, key=costs.get)
    q.choice(
        "Under this density, which of these two lines has the higher likelihood?",
        right=better,
        reference=lambda: max(lines, key=their_log_likelihood),
        ordered=True,
    )
    for line, (b0, b1) in lines.items():
        q.option(line, rf"$\beta_0 = {b0}$ and $\beta_1 = {b1}$", "Its sum is the larger one.")
    q.hint("Find the three residuals of each line, and put them into your sum.")
    first, second = (", ".join(map(str, values)) for values in residuals.values())
    q.step(1, f"The lines have the residuals $({first})$ and $({second})$.")
    q.step(
        1,
        rf"So $\sum {noise.term}$ is {round(costs['first'], 2):g} for the first line, and "
        f"{round(costs['second'], 2):g} for the second. The smaller sum gives the higher "
        f"likelihood, so the {better} line is better.",
    )
    return q


@question("read a report", minutes=8, formulas=NORMAL, asks=["residual variance"])
def mean_and_spread(rng):
    """A fitted mean, the spread round it, and the range of single responses."""
    story = pick(rng, STORIES)
    n = pick(rng, range(20, 41))
    x = rng.uniform(1, 12, n).round(1)
    y = rng.normal(90 + story.sign * rng.uniform(2, 4) * x, rng.uniform(5, 9))
    table = pd.DataFrame({story.covariate: x, story.response: y})
    fit = smf.ols(f"{story.response} ~ {story.covariate}", table).fit()
    b0, b1 = fit.params.round(4)
    rss = round(fit.ssr, 1)
    place = pick(rng, range(3, 11))
    end = pick(rng, ["lower", "upper"])
    sign = {"lower": -1, "upper": 1}[end]

    def their_mean():
        return fit.predict(pd.DataFrame({story.covariate: [place]}))[0]

    q = Question()
    q.say(f"""{introduce(story, n)} Here is the report of a Gaussian regression, which has
          passed its checks. The residual sum of squares is {rss}.""")
    q.report(fit.summary().tables[1])

    mean = q.number(
        f"What is the fitted mean at $x = {place}$?",
        lambda: b0 + b1 * place,
        decimals=1,
        reference=their_mean,
    )
    q.hint("The column `coef` holds the intercept and the slope.")
    q.slip(b1 * place, "You have left out the intercept.")
    q.step(1, rf"It is ${b0:.4f} {b1:+.4f} \times {place} = {mean}$.")

    sigma = q.number(
        r"Estimate the standard deviation $\sigma$. Use the usual estimate, "
        r"$\tilde\sigma$, which allows for the fitted coefficients.",
        lambda: np.sqrt(rss / (n - 2)),
        decimals=2,
        reference=lambda: np.sqrt(fit.scale),
    )
    q.hint("First estimate the variance. How many coefficients were fitted?")
    q.slip(np.sqrt(rss / n), "That is the maximum likelihood estimate. Divide by $n - 2$.")
    q.slip(rss / (n - 2), "That is the variance. Take its square root.")
    q.step(1, rf"The variance is $\tilde\sigma^2 = {rss} / ({n} - 2) = {rss / (n - 2):.2f}$.")
    q.step(1, f"Its square root is {sigma}.")

    limit = q.number(
        f"Take the estimates as exact. The middle 95% of the {story.rows} with $x = {place}$ "
        f"have a {story.response} in some range. What is its {end} end?",
        {"lower": lambda: mean - 1.96 * sigma, "upper": lambda: mean + 1.96 * sigma}[end],
        decimals=1,
        reference=lambda: stats.norm.ppf(0.5 + sign * 0.475, their_mean(), fit.scale**0.5),
        tolerance=0.5,  # so that 2 may stand for 1.96
    )
    q.hint("The intervals in the report are about coefficients, and not single responses.")
    q.slip(mean + sign * sigma, "That is only one standard deviation from the mean.")
    q.slip(mean - sign * 1.96 * sigma, "That is the other end of the range.")
    q.step(1, "At this $x$, the response is normal, with that mean and standard deviation.")
    q.step(1, rf"The end is ${mean} {sign * 1.96:+.2f} \times {sigma} = {limit}$.")
    return q


@question("read a plot", minutes=5, asks=["residual variance"])
def bend_or_fan(rng):
    """A residual plot: which assumption fails, if any?"""
    story = pick(rng, STORIES)
    truth = pick(rng, ["bend", "fan", "none"])
    n = pick(rng, [100, 120, 150])
    scaled = np.linspace(-1, 1, n)
    x = 6.5 + 5.5 * scaled
    direction = pick(rng, [-1, 1])
    mean = 90 + 20 * story.sign * scaled
    spread = np.full(n, rng.uniform(4, 7))
    if truth == "bend":
        mean += direction * 5 * spread * (scaled**2 - 1 / 3)
    if truth == "fan":
        spread *= 1 + 0.88 * direction * scaled
    noise = stats.truncnorm.rvs(-2.3, 2.3, size=n, random_state=rng)  # no point stands alone
    y = mean + spread * noise
    fit = fit_line(x, y)

    def evidence():
        curved = fit_line(np.column_stack([scaled, scaled**2]), y)
        sizes = fit_line(scaled, np.abs(curved.resid))
        return {"bend": abs(curved.tvalues[2]), "fan": abs(sizes.tvalues[1])}

    def their_verdict():
        return next((fault for fault, t in evidence().items() if t > 2), "none")

    bend, fan = evidence().values()
    require(bend > 8 if truth == "bend" else bend < 1.2, "a bend is plain, or plainly absent")
    require(fan > 5 if truth == "fan" else fan < 1.2, "a fan is plain, or plainly absent")
    rss = round(fit.ssr, 1)

    fig = plots.figure(6.4, 2.8)
    label = f"{story.covariate} ({story.covariate_unit})"
    ax = fig.add_subplot(xlabel=label, ylabel="scaled residual")
    plots.residuals(ax, x, fit.resid / np.sqrt(fit.scale))

    q = Question()
    q.say(f"""{introduce(story, n)} A straight line is fitted by Gaussian regression, and its
          residual sum of squares is {rss}. In the plot, each residual is divided by the
          estimated standard deviation. If the model is right, about 95% of the points lie in
          the shaded band.""")
    q.figure(fig, f"The scaled residuals against the {story.covariate}.")

    variance = q.number(
        r"What is the *maximum likelihood* estimate of the variance $\sigma^2$ in this model?",
        lambda: rss / n,
        decimals=2,
        reference=lambda: stats.norm.fit(fit.resid)[1] ** 2,
    )
    q.hint("Does maximum likelihood allow for the fitted coefficients?")
    q.slip(rss / (n - 2), "That is the usual estimate. Maximum likelihood divides by $n$.")
    q.slip(np.sqrt(rss / n), "That is the standard deviation, and not the variance.")
    q.step(1, "It is the average squared residual.")
    q.step(1, f"This is ${rss} / {n} = {variance}$.")

    q.choice(
        "What does the residual plot show?",
        right=truth,
        reference=their_verdict,
    )
    q.option("bend", "The form of the mean is wrong.", "The residuals do not follow a curve.")
    q.option("fan", "The variance is not constant.", "The spread is alike from left to right.")
    q.option("none", "It shows no clear fault.", "Look again for a bend or a fan.")
    q.hint("Follow first the centre of the cloud, and then its height, from left to right.")
    seen, meaning = {
        "bend": ("The residuals follow a curve.", "So the form of the mean is wrong."),
        "fan": ("The spread changes with $x$, in a fan.", "So the variance is not constant."),
        "none": ("There is no bend and no fan.", "So the plot finds no fault with either."),
    }[truth]
    q.step(1, seen)
    q.step(1, meaning)
    return q
