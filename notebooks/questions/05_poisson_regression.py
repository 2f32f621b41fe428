"""Questions on lesson 5, Poisson regression."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import optimize, stats

from glm_notebooks.questions import Question, pick, question, require
from helpers.lesson import plots

PROBABILITY = {"Poisson probability": r"$f(y \mid \mu) = \mu^y \, e^{-\mu} / y!$"}


class Story(NamedTuple):
    opening: str  # a sentence, with {n} for the number of rows
    events: str  # what is counted, and the name of its column
    row: str
    column: str  # the covariate
    meaning: str
    unit: str
    span: tuple[int, int]  # the covariate's lowest and highest values
    sign: int  # of the true slope


STORIES = [
    Story(
        opening="A biologist counts the frogs in each of {n} ponds.",
        events="frogs",
        row="pond",
        column="distance",
        meaning="the distance to the nearest wood",
        unit="km",
        span=(0, 6),
        sign=-1,
    ),
    Story(
        opening="A railway company counts the complaints about each of {n} journeys.",
        events="complaints",
        row="journey",
        column="duration",
        meaning="the duration of the journey",
        unit="hours",
        span=(1, 7),
        sign=1,
    ),
    Story(
        opening="A factory counts the repairs that each of {n} machines needs in one year.",
        events="repairs",
        row="machine",
        column="age",
        meaning="the age of the machine",
        unit="years",
        span=(1, 9),
        sign=1,
    ),
    Story(
        opening="A hospital counts the mistakes that each of {n} clerks makes in one month.",
        events="mistakes",
        row="clerk",
        column="experience",
        meaning="the experience of the clerk",
        unit="years",
        span=(0, 8),
        sign=-1,
    ),
]


def introduce(story, n):
    opening = story.opening.format(n=n)
    return f"{opening} The covariate $x$ is {story.meaning}, in {story.unit}."


def draw_covariate(rng, story, n):
    """The covariate, and the same values on a scale from −1 to 1."""
    low, high = story.span
    x = rng.uniform(low, high, n).round(1)
    return x, (2 * x - low - high) / (high - low)


def fit_line(x, y):
    return sm.GLM(y, sm.add_constant(x), sm.families.Poisson()).fit()


def fit_with_names(story, x, y):
    table = pd.DataFrame({story.column: x, story.events: y})
    formula = f"{story.events} ~ {story.column}"
    return smf.glm(formula, table, family=sm.families.Poisson()).fit()


@question(
    "compute",
    minutes=8,
    formulas=PROBABILITY,
    asks=["Pearson residual", "Poisson variance"],
    tells=["log link"],
)
def mean_and_probability(rng):
    """From the coefficients to a fitted mean, a probability and a Pearson residual."""
    story = pick(rng, STORIES)
    n = pick(rng, [60, 80, 120])
    x, scaled = draw_covariate(rng, story, n)
    fit = fit_line(x, rng.poisson(np.exp(rng.uniform(0.4, 1.1) + 0.6 * story.sign * scaled)))
    b0, b1 = fit.params.round(4)
    new_x = pick(rng, range(2, story.span[1]))
    y = pick(rng, [count for count in [2, 3, 4, 5] if count != new_x])

    def their_mean():
        return fit.predict([1, new_x])[0]

    q = Question()
    q.say(introduce(story, n))
    q.say(rf"""A Poisson regression gives the fitted curve
          $\log \hat\mu = {b0:.4f} {b1:+.4f} \, x$. One {story.row} has $x = {new_x}$.""")

    eta = b0 + b1 * new_x
    mu = q.number(
        f"What is the fitted mean number of {story.events} for this {story.row}?",
        lambda: np.exp(b0 + b1 * new_x),
        decimals=2,
        reference=their_mean,
    )
    q.hint("The fitted curve gives the logarithm of the mean.")
    q.slip(eta, "That is the linear predictor. The mean is its exponential.")
    q.slip(10**eta, r"Here $\log$ is the natural logarithm. Use a power of $e$, and not of 10.")
    q.step(1, rf"The linear predictor is ${b0:.4f} {b1:+.4f} \times {new_x} = {eta:.4f}$.")
    q.step(1, rf"The mean is its exponential, $\hat\mu = e^{{{eta:.4f}}} = {mu}$.")

    probability = q.number(
        f"Under the fitted model, what is the probability of exactly {y} {story.events} "
        f"for this {story.row}?",
        lambda: mu**y * np.exp(-mu) / math.factorial(y),
        decimals=3,
        reference=lambda: stats.poisson.pmf(y, their_mean()),
    )
    require(probability > 0.03, "the count is not very unlikely")
    q.hint(f"Put the fitted mean and $y = {y}$ into the Poisson probability.")
    q.slip(mu**y * np.exp(-mu), f"You have not divided by the factorial, ${y}!$.")
    q.step(1, rf"The probability is $\hat\mu^{y} \, e^{{-\hat\mu}} / {y}!$.")
    q.step(1, rf"With $\hat\mu = {mu:.4f}$, this is {probability}.")

    residual = q.number(
        f"The observed count for this {story.row} is {y}. What is its Pearson residual?",
        lambda: (y - mu) / np.sqrt(mu),
        decimals=2,
        reference=lambda: (y - their_mean()) / stats.poisson.std(their_mean()),
    )
    q.hint("Divide the residual by the standard deviation that the model claims.")
    q.slip(y - mu, "That is the plain residual. Divide it by the standard deviation.")
    q.slip((y - mu) / mu, "You have divided by the variance. Divide by its square root.")
    q.slip(-residual, "The sign is wrong. A residual is the count minus the fitted mean.")
    q.step(1, "The variance of a Poisson count equals its mean.")
    q.step(1, rf"So $r = ({y} - {mu:.4f}) / \sqrt{{{mu:.4f}}} = {residual}$.")
    return q


class MeanModel(NamedTuple):
    formula: str
    mean: Callable  # a function of beta and x
    term: str  # of the log-likelihood
    score_formula: str
    score: Callable  # a function of beta, x and y
    estimate_formula: str
    estimate: Callable  # a function of the two totals


MEAN_MODELS = {
    "product": MeanModel(
        formula=r"\beta x_i",
        mean=lambda beta, x: beta * x,
        term=r"y_i \log \beta + y_i \log x_i - \beta x_i",
        score_formula=r"\sum (y_i / \beta - x_i)",
        score=lambda beta, x, y: np.sum(y / beta - x),
        estimate_formula=r"\sum y_i \,/ \sum x_i",
        estimate=lambda sum_x, sum_y: sum_y / sum_x,
    ),
    "quotient": MeanModel(
        formula=r"x_i / \beta",
        mean=lambda beta, x: x / beta,
        term=r"y_i \log x_i - y_i \log \beta - x_i / \beta",
        score_formula=r"\sum (x_i / \beta^2 - y_i / \beta)",
        score=lambda beta, x, y: np.sum(x / beta**2 - y / beta),
        estimate_formula=r"\sum x_i \,/ \sum y_i",
        estimate=lambda sum_x, sum_y: sum_x / sum_y,
    ),
    "exponential": MeanModel(
        formula=r"x_i \, e^{\beta}",
        mean=lambda beta, x: x * np.exp(beta),
        term=r"y_i \log x_i + y_i \beta - x_i \, e^{\beta}",
        score_formula=r"\sum (y_i - x_i \, e^{\beta})",
        score=lambda beta, x, y: np.sum(y - x * np.exp(beta)),
        estimate_formula=r"\log (\sum y_i \,/ \sum x_i)",
        estimate=lambda sum_x, sum_y: np.log(sum_y / sum_x),
    ),
}
WATCHES = [
    ("An astronomer watches the sky on four nights.", "hours of watching", "meteors"),
    ("An engineer inspects four cables.", "length in km", "faults"),
    ("An editor reads four reports.", "number of chapters", "misprints"),
]


@question(
    "derive", minutes=9, formulas=PROBABILITY, asks=["Poisson log-likelihood", "Poisson score"]
)
def derive_the_score(rng):
    """The score and the estimate, for a mean with one parameter."""
    opening, size, events = pick(rng, WATCHES)
    name = pick(rng, MEAN_MODELS)
    model = MEAN_MODELS[name]
    estimate = model.estimate
    x = np.sort(rng.choice(np.arange(1, 10), 4, replace=False))
    y = rng.poisson(rng.uniform(1.5, 3.5) * x)
    require(y.min() > 0 and y.sum() > 1.2 * x.sum(), "there are more events than units")

    def minus_log_likelihood(beta):
        return -stats.poisson.logpmf(y, model.mean(beta, x)).sum()

    def their_score():
        slope = -optimize.approx_fprime([0.123], minus_log_likelihood)[0]
        scores = {key: other.score(0.123, x, y) for key, other in MEAN_MODELS.items()}
        return next(key for key in scores if np.isclose(scores[key], slope, rtol=1e-4))

    q = Question()
    q.say(f"{opening} The table gives the {size} and the number of {events} for each.")
    q.table(pd.DataFrame({f"{size}, $x_i$": x, f"{events}, $y_i$": y}))
    q.say(rf"""The counts are independent, and $Y_i$ is Poisson with mean
          $\mu_i = {model.formula}$. The only parameter is $\beta$.""")

    q.choice(
        r"Write down the log-likelihood $\ell(\beta)$. Which of these is its derivative?",
        on_paper=r"Write down the log-likelihood $\ell(\beta)$, and derive the score.",
        right=name,
        reference=their_score,
    )
    for key, other in MEAN_MODELS.items():
        why_not = rf"That is the score when the mean is ${other.formula}$."
        q.option(key, f"${other.score_formula}$", why_not)
    q.option(
        "copied",
        rf"$\sum (y_i - {model.formula}) \, x_i$",
        r"The sum of $(y_i - \mu_i) x_i$ is the score for a slope in $\log \mu_i$. "
        "This mean has another form, so start again from the log-likelihood.",
    )
    q.hint(
        r"One count adds $y_i \log \mu_i - \mu_i - \log y_i!$. Put in the formula for $\mu_i$."
    )
    q.step(1, r"By independence, $\ell = \sum (y_i \log \mu_i - \mu_i - \log y_i!)$.")
    q.step(1, rf"With this mean, $\ell = \sum ({model.term} - \log y_i!)$.")
    q.step(1, rf"The terms without $\beta$ drop out, so the score is ${model.score_formula}$.")

    beta = q.number(
        r"Find the maximum likelihood estimate $\hat\beta$.",
        lambda: estimate(x.sum(), y.sum()),
        decimals=3,
        reference=lambda: optimize.minimize_scalar(minus_log_likelihood, bounds=(0.01, 9)).x,
    )
    q.hint("Set the score to zero, and split the sum into two sums.")
    q.slip(estimate(1, np.mean(y / x)), "You have averaged four ratios. Use the two totals.")
    q.slip(estimate(y.sum(), x.sum()), "You have exchanged the two totals.")
    q.step(1, rf"The score is zero at $\hat\beta = {model.estimate_formula}$.")
    q.step(
        1, rf"Here $\sum x_i = {x.sum()}$ and $\sum y_i = {y.sum()}$, so $\hat\beta = {beta}$."
    )
    return q


@question(
    "read a report", minutes=7, asks=["rate ratio", "interval for a ratio"], tells=["log link"]
)
def rate_ratio(rng):
    """A rate ratio, one end of its interval, and what the interval allows us to say."""
    truth = pick(rng, ["rises", "falls", "unclear", "unclear"])  # the last is often discarded
    signs = {"rises": [1], "falls": [-1], "unclear": [1, -1]}[truth]
    story = pick(rng, [story for story in STORIES if story.sign in signs])
    n = pick(rng, [40, 50, 60])
    x, scaled = draw_covariate(rng, story, n)
    effect = 0.1 if truth == "unclear" else rng.uniform(0.5, 0.9)
    fit = fit_with_names(story, x, rng.poisson(np.exp(0.8 + effect * story.sign * scaled)))
    z = fit.tvalues[story.column] * story.sign
    require(0.5 < z < 1.6 if truth == "unclear" else z > 2.6, "the conclusion is clear")
    slope = round(fit.params[story.column], 4)
    interval = fit.conf_int().loc[story.column]
    end = pick(rng, ["lower", "upper"])
    side = ["lower", "upper"].index(end)
    limit = round(interval[side], 3)
    units = pick(rng, [2, 3, 4])

    def their_ratio():
        means = fit.predict(pd.DataFrame({story.column: [1, 1 + units]}))
        return means[1] / means[0]

    def their_conclusion():
        if fit.pvalues[story.column] > 0.05:
            return "unclear"
        return "rises" if fit.params[story.column] > 0 else "falls"

    q = Question()
    q.say(f"""{introduce(story, n)} Here is the report of a Poisson regression with the
          log link. The model has passed its checks.""")
    q.report(fit.summary().tables[1])

    ratio = q.number(
        f"By what factor is the fitted mean multiplied when $x$ rises by {units} {story.unit}?",
        lambda: np.exp(units * slope),
        decimals=3,
        reference=their_ratio,
    )
    q.hint("Effects add on the log scale. Find the change in the logarithm of the mean first.")
    q.slip(np.exp(slope), f"That is the factor for one unit of $x$, and not for {units}.")
    q.slip(units * slope, "That is the change in the logarithm. Take its exponential.")
    q.slip(units * np.exp(slope), "The factors for each unit multiply. They do not add.")
    q.step(
        1, rf"The logarithm changes by ${units} \times ({slope:.4f}) = {units * slope:.4f}$."
    )
    q.step(1, f"So the mean is multiplied by $e^{{{units * slope:.4f}}} = {ratio}$.")

    bound = q.number(
        f"Now take a rise of one unit in $x$. What is the {end} end of the 95% confidence "
        "interval for its rate ratio?",
        lambda: np.exp(limit),
        decimals=3,
        reference=lambda: np.exp(fit.t_test(story.column).conf_int()[0, side]),
        tolerance=0.002,
    )
    q.hint("The last two columns of the report are the interval for the coefficient.")
    q.slip(limit, "That is on the scale of the slope. Take its exponential.")
    q.slip(np.exp(interval[1 - side]), "That is the other end of the interval.")
    q.step(1, f"The interval for the slope has its {end} end at {limit:.3f}.")
    q.step(1, f"Its exponential is {bound}.")

    q.choice("What does the interval allow us to say?", right=truth, reference=their_conclusion)
    mean = f"the mean number of {story.events}"
    look = "See whether the interval for the slope is above 0, is below 0, or contains 0."
    q.option("rises", f"There is clear evidence that {mean} rises with $x$.", look)
    q.option("falls", f"There is clear evidence that {mean} falls with $x$.", look)
    q.option("unclear", f"We cannot tell whether {mean} rises or falls.", look)
    q.option(
        "none",
        f"There is clear evidence that {mean} does not change with $x$.",
        "An interval never shows that a slope is exactly 0, as it contains other values too.",
    )
    q.hint("Which slope would mean that the mean does not change?")
    where = {"rises": "lies above 0", "falls": "lies below 0", "unclear": "contains 0"}[truth]
    q.step(1, f"The interval for the slope, {interval[0]:.3f} to {interval[1]:.3f}, {where}.")
    return q


@question("read a plot", minutes=6, asks=["dispersion estimate"], tells=["log link"])
def check_the_model(rng):
    """The dispersion and a binned residual plot: which assumption fails, if any?"""
    story = pick(rng, STORIES)
    truth = pick(rng, ["passes", "bend", "overdispersed"])
    n = pick(rng, [120, 150, 180])
    x, scaled = draw_covariate(rng, story, n)
    bend = pick(rng, [-1.2, 0.9]) if truth == "bend" else 0
    mean = np.exp(1.7 + 0.4 * story.sign * scaled + bend * (scaled**2 - 1 / 3))
    if truth == "overdispersed":
        mean *= rng.gamma(4, 1 / 4, n)
    y = rng.poisson(mean)
    fit = fit_line(x, y)
    squares = round(fit.pearson_chi2, 1)
    low, high = stats.chi2.ppf([0.025, 0.975], n - 2) / (n - 2)

    def evidence_of_a_bend():
        design = np.column_stack([np.ones(n), scaled, scaled**2])
        return abs(sm.GLM(y, design, sm.families.Poisson()).fit(scale="X2").tvalues[2])

    def their_verdict():
        if evidence_of_a_bend() > 2:
            return "bend"
        return "overdispersed" if fit.pearson_chi2 / fit.df_resid > high else "passes"

    z = evidence_of_a_bend()
    require(z > 8 if truth == "bend" else z < 0.8, "a bend is plain, or plainly absent")
    if truth == "passes":
        require(0.85 < squares / n < 1.12, "the dispersion is near 1")
    if truth == "overdispersed":
        require(squares / n > 1.8, "the dispersion is far above 1")

    fig = plots.figure(6.4, 2.8)
    ax = fig.add_subplot(xlabel=f"{story.column} ({story.unit})")
    plots.binned_residuals(ax, x, fit.resid_pearson, bins=15)
    if truth != "bend":
        furthest = np.abs(ax.lines[-1].get_ydata()).max() * np.sqrt(n / 15)
        allowed = 2.1 if truth == "passes" else 3.3
        require(furthest < allowed, "no average is far outside the band")

    q = Question()
    q.say(rf"""{introduce(story, n)} A Poisson regression with $\log \mu = \beta_0 + \beta_1 x$
          is fitted, and its squared Pearson residuals add up to {squares}. Here is its binned
          residual plot. If the model is right, about 95% of the points lie in
          the shaded band.""")
    q.figure(fig, f"The average Pearson residual in 15 bins of {story.column}, and the band.")

    dispersion = q.number(
        "Estimate the dispersion.",
        lambda: squares / (n - 2),
        decimals=3,
        reference=lambda: fit.model.fit(scale="X2").scale,
    )
    q.hint(
        "It is an average of the squared residuals, which allows for the fitted coefficients."
    )
    q.slip(
        squares / n, "You have divided by $n$. Two coefficients were fitted, so use $n - 2$."
    )
    q.step(1, f"Two coefficients were fitted, so we divide by ${n} - 2 = {n - 2}$.")
    q.step(1, rf"This gives $\hat\omega = {squares} / {n - 2} = {dispersion}$.")

    q.choice(
        f"If the model is right, about 95% of such estimates lie between {low:.2f} and "
        f"{high:.2f}. What do the two checks together show?",
        right=truth,
        reference=their_verdict,
    )
    q.option(
        "passes",
        "The model passes both checks, and there is no reason to change it.",
        "Compare your estimate with the range, and look along the points for a bend.",
    )
    q.option(
        "bend",
        "The form of the mean is wrong, and that must be corrected first.",
        "A wrong form would make the points follow an arch or a valley. These do not.",
    )
    q.option(
        "overdispersed",
        "The form of the mean seems right, but the counts are overdispersed.",
        "That needs two things: points that do not bend, and a dispersion above the range.",
    )
    q.hint("Look at the form of the mean first, since a wrong form raises the dispersion too.")
    shape = "an arch" if bend < 0 else "a valley"
    first, second = {
        "passes": (
            "The points lie in the band, or very near it, and they do not bend.",
            "The dispersion lies inside the range that chance allows.",
        ),
        "bend": (
            f"The points form {shape}.",
            "So the form of the mean is wrong, and that must be corrected first.",
        ),
        "overdispersed": (
            "The points do not bend, so the form of the mean seems right.",
            "The dispersion lies far above the range, so the counts are overdispersed.",
        ),
    }[truth]
    q.step(1, first)
    q.step(1, second)
    if truth == "bend":
        q.step(0, "A wrong form raises the dispersion, so we cannot yet judge the spread.")
    return q


# Each setting: who is studied, the covariate, and a response for each model.
SETTINGS = [
    (
        "A biologist studies 80 nests. The covariate $x$ is the height of the nest, in metres.",
        {
            "Poisson": "the number of visits by other birds in one hour, which is often 0 or 1",
            "logistic": "the number 1 if any chick survives, and the number 0 if none does",
            "Gaussian": "the temperature in the nest at dawn, in °C, which can be below 0",
        },
    ),
    (
        "A bank studies 80 customers. The covariate $x$ is the age of the account, in years.",
        {
            "Poisson": "the number of calls to the bank in one year, which is often 0 or 1",
            "logistic": "the number 1 if the customer takes a loan, and the number 0 if not",
            "Gaussian": "the change in savings, in thousands of euros, which can be below 0",
        },
    ),
    (
        "A doctor studies 80 patients. The covariate $x$ is the daily dose of a drug, in mg.",
        {
            "Poisson": "the number of headaches in one month, which is often 0 or 1",
            "logistic": "the number 1 if the patient recovers, and the number 0 if not",
            "Gaussian": "the change in body mass, in kg, which can be below 0",
        },
    ),
]


@question("choose a model", minutes=5, asks=["log link", "logit link"])
def choose_a_regression(rng):
    """Choose among three regressions by the response, and then use the model's link."""
    setting, responses = pick(rng, SETTINGS)
    truth = pick(rng, responses)
    b0, b1 = round(rng.uniform(-1.2, -0.2), 2), round(rng.uniform(0.1, 0.3), 2)
    require(b0 != -b1, "the coefficients differ in size")
    x = pick(rng, range(2, 8))
    eta = b0 + b1 * x
    families = {
        "Poisson": sm.families.Poisson(),
        "logistic": sm.families.Binomial(),
        "Gaussian": sm.families.Gaussian(),
    }
    means = {
        "Poisson": lambda: np.exp(b0 + b1 * x),
        "logistic": lambda: 1 / (1 + np.exp(-(b0 + b1 * x))),
        "Gaussian": lambda: b0 + b1 * x,
    }
    family = families[truth]
    suits = {
        "Poisson": "a count with no upper limit",
        "logistic": "a response that can only be 0 or 1",
        "Gaussian": "a measurement that can be any number",
    }
    formulas = {"Poisson": r"e^{\eta}", "logistic": r"1 / (1 + e^{-\eta})", "Gaussian": r"\eta"}

    q = Question()
    q.say(f"{setting} The response is {responses[truth]}.")

    q.choice("Which model should be tried first?", right=truth, reference=None)
    for name in responses:
        q.option(name, f"A {name} regression.", f"That model is for {suits[name]}.")
    q.hint("List the values that the response can take.")
    q.step(1, f"This is {suits[truth]}, so a {truth} regression suits it.")

    mean = q.number(
        rf"That model is fitted with its usual link, and gives $\hat\beta_0 = {b0:.2f}$ and "
        rf"$\hat\beta_1 = {b1:.2f}$. What is the fitted mean of the response at $x = {x}$?",
        means[truth],
        decimals=3,
        reference=lambda: family.fitted(eta),
    )
    q.hint("Work out the linear predictor, and then undo the link.")
    for name in responses:
        if name != truth:
            q.slip(means[name](), f"That would be the mean in a {name} regression.")
    q.step(1, rf"The linear predictor is $\eta = {b0:.2f} + {b1:.2f} \times {x} = {eta:.2f}$.")
    q.step(1, rf"In this model, $\mu = {formulas[truth]} = {mean}$.")
    return q


@question(
    "find a fault",
    minutes=6,
    asks=["rate ratio", "Poisson variance"],
    tells=["log link", "canonical score equations"],
)
def faulty_summary(rng):
    """Three sentences about a fit, of which at most one is false."""
    story = pick(rng, STORIES)
    n = pick(rng, [60, 80, 120])
    x, scaled = draw_covariate(rng, story, n)
    y = rng.poisson(np.exp(rng.uniform(1.3, 1.8) + 0.6 * story.sign * scaled))
    fit = fit_line(x, y)
    b0, b1 = fit.params.round(4)
    place = pick(rng, range(2, story.span[1]))
    mu = fit.predict([1, place])[0]
    units = pick(rng, [rise for rise in [2, 3] if rise != place])
    fault = pick(rng, ["slope", "spread", "totals", "none"])

    mean = f"the mean number of {story.events}"
    change = "raises" if b1 > 0 else "lowers"
    spread = f"At $x = {place}$, the model gives the count a mean of {mu:.1f} and a"
    totals = f"The fitted means add up to {y.sum()}, exactly as the counts do,"
    true = {
        "slope": f"Each extra unit of $x$ multiplies {mean} by {np.exp(b1):.2f}.",
        "spread": f"{spread} standard deviation of {np.sqrt(mu):.1f}.",
        "totals": f"{totals} and this would happen even if the model were wrong.",
    }
    false = {
        "slope": f"Each extra unit of $x$ {change} {mean} by {abs(b1):.2f} {story.events}.",
        "spread": f"{spread} standard deviation of {mu:.1f}.",
        "totals": f"{totals} and this is good evidence that the model is right.",
    }
    reasons = {
        "slope": f"With the log link, each unit multiplies the mean by $e^{{{b1:.4f}}}$.",
        "spread": "The variance equals the mean, so the standard deviation is its square root.",
        "totals": "The first score equation makes the two totals equal, for any data.",
    }

    q = Question()
    q.say(rf"""{introduce(story, n)} A Poisson regression gives
          $\log \hat\mu = {b0:.4f} {b1:+.4f} \, x$. A colleague writes three sentences about
          the fitted model. At most one of them is false.""")
    shown = {topic: (true[topic], false[topic], reasons[topic]) for topic in true}
    q.false_sentence(shown, fault)
    q.hint("Think of the link, of the variance, and of the score equation for the intercept.")

    factor = np.exp(units * b1)
    direction = "rise" if b1 > 0 else "fall"
    percent = q.number(
        f"By what percentage does the fitted mean {direction} when $x$ rises "
        f"by {units} {story.unit}? Work from the fitted slope, and not from the sentences. "
        "Write a positive number, without the sign %.",
        lambda: 100 * abs(np.exp(units * b1) - 1),
        decimals=1,
        reference=lambda: 100 * abs(fit.predict([1, units])[0] / fit.predict([1, 0])[0] - 1),
    )
    q.hint("Find the factor first. A factor of 0.75, for example, is a fall of 25%.")
    q.slip(100 * units * abs(np.exp(b1) - 1), "Percentages do not add. The factors multiply.")
    q.slip(
        100 * factor, "That is the new mean as a percentage of the old one. Give the change."
    )
    q.step(1, rf"The mean is multiplied by $e^{{{units} \times ({b1:.4f})}} = {factor:.4f}$.")
    q.step(1, f"That is a change of {percent}%.")
    return q
