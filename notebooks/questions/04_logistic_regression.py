"""Questions on lesson 4, logistic regression."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special

from glm_notebooks.questions import Question, pick, question, require
from helpers.lesson import plots


class Story(NamedTuple):
    rows: str
    event: str  # what a 1 means
    response: str  # the name of its column
    covariate: str  # also the name of its column
    unit: str
    sign: int  # of the true slope


STORIES = [
    Story("pumps", "the pump fails a test", "fails", "age", "years", 1),
    Story("seeds", "the seed grows", "grows", "depth", "cm", -1),
    Story("patients", "the patient recovers", "recovers", "dose", "mg", 1),
    Story("voters", "the voter goes to vote", "votes", "distance", "km", -1),
]


def introduce(story, n):
    return f"""For each of {n} {story.rows}, the response is 1 if {story.event}, and 0 if not.
        The covariate $x$ is the {story.covariate}, in {story.unit}."""


def draw_fit(rng, story, n):
    """A logistic regression on new data, whose covariate runs from 1 to 10."""
    x = rng.uniform(1, 10, n).round(1)
    x[:2] = 1, 10
    eta = story.sign * rng.uniform(0.3, 0.6) * (x - rng.uniform(4.5, 6.5))
    y = rng.binomial(1, special.expit(eta))
    table = pd.DataFrame({story.covariate: x, story.response: y})
    return smf.logit(f"{story.response} ~ {story.covariate}", table).fit(disp=False)


def predict(fit, story, places, which="mean"):
    table = pd.DataFrame({story.covariate: places})
    return np.asarray(fit.predict(table, which=which))


# Each comparison: who is studied, the two groups, and the two outcomes.
COMPARISONS = [
    ("patients", "drug", "no drug", "recovered", "did not recover"),
    ("seeds", "shade", "sun", "grew", "did not grow"),
    ("students", "morning class", "evening class", "passed", "did not pass"),
]


@question("compute", minutes=7, asks=["odds ratio", "logit link"])
def odds_from_a_table(rng):
    """An odds ratio from counts, and the logistic regression that says the same."""
    rows, first, second, yes, no = pick(rng, COMPARISONS)
    ones = rng.permutation([rng.integers(12, 25), rng.integers(35, 60)])
    zeros = rng.integers(20, 45, 2)
    a, c = ones
    b, d = zeros
    require(len({a, b, c, d}) == 4, "no two counts are equal")
    require(abs(np.log(a * d / (b * c))) > 0.4, "the groups differ")
    x = np.repeat([1, 1, 0, 0], [a, b, c, d])
    y = np.repeat([1, 0, 1, 0], [a, b, c, d])

    def their_coefficients():
        return sm.Logit(y, sm.add_constant(x)).fit(disp=False).params

    q = Question()
    q.say(f"The table counts {rows} in two groups. The response is 1 for those that {yes}.")
    q.table(pd.DataFrame({"group": [first, second], yes: ones, no: zeros}))

    ratio = q.number(
        f"Take the odds that the response is 1. What is the odds ratio for *{first}* "
        f"against *{second}*?",
        lambda: (a / b) / (c / d),
        decimals=3,
        reference=lambda: np.exp(their_coefficients()[1]),
    )
    q.hint("A group's odds are its number of ones divided by its number of zeros.")
    q.slip(a / (a + b) / (c / (c + d)), "That is the ratio of the probabilities.")
    q.slip(1 / ratio, "You have divided the odds the wrong way round.")
    q.step(1, f"The odds are ${a}/{b} = {a / b:.4f}$ and ${c}/{d} = {c / d:.4f}$.")
    q.step(1, f"Their ratio is {ratio}.")

    q.say(rf"""Let $x$ be 1 for *{first}* and 0 for *{second}*. A logistic regression with the
          linear predictor $\beta_0 + \beta_1 x$ gives each group exactly its observed share
          of ones.""")
    intercept = q.number(
        r"What is $\hat\beta_0$?",
        lambda: np.log(c / d),
        decimals=3,
        reference=lambda: their_coefficients()[0],
    )
    q.hint("Put $x = 0$. On which scale is the linear predictor?")
    q.slip(c / d, "Those are the odds. Take their natural logarithm.")
    q.slip(np.log(a / b), "That is for the group with $x = 1$.")
    q.step(1, "The intercept is the log-odds of the group with $x = 0$.")
    q.step(1, rf"This is $\log ({c}/{d}) = {intercept}$.")

    slope = q.number(
        r"What is $\hat\beta_1$?",
        lambda: np.log(ratio),
        decimals=2,
        reference=lambda: their_coefficients()[1],
    )
    q.hint("By what factor does one more unit of $x$ multiply the odds?")
    q.slip(ratio, "That is the odds ratio. The slope is its natural logarithm.")
    q.slip(np.log10(ratio), "Use the natural logarithm, and not the one with base 10.")
    q.step(1, rf"The odds ratio is $e^{{\beta_1}}$, so the slope is $\log {ratio} = {slope}$.")
    return q


@question("read a report", minutes=8, asks=["odds ratio", "logit link", "interval for a ratio"])
def ratio_and_probability(rng):
    """A fitted probability, an odds ratio, and one end of an interval."""
    story = pick(rng, STORIES)
    n = pick(rng, [100, 150, 200])
    fit = draw_fit(rng, story, n)
    b0, b1 = fit.params.round(4)
    place = pick(rng, [2, 3, 4, 7, 8, 9])
    units = pick(rng, [rise for rise in [2, 3, 4] if rise != place])
    end = pick(rng, ["lower", "upper"])
    side = ["lower", "upper"].index(end)
    interval = fit.conf_int().loc[story.covariate]
    limit = round(interval[side], 3)
    eta = b0 + b1 * place

    q = Question()
    q.say(f"{introduce(story, n)} Here is the report of a logistic regression.")
    q.report(fit.summary().tables[1])

    mu = q.number(
        f"What is the fitted probability that {story.event}, at $x = {place}$?",
        lambda: 1 / (1 + np.exp(-(b0 + b1 * place))),
        decimals=3,
        reference=lambda: predict(fit, story, [place])[0],
    )
    q.hint("Find the log-odds, then the odds, and then the probability.")
    q.slip(eta, "Those are the log-odds. Turn them into a probability.")
    q.slip(np.exp(eta), "Those are the odds. Divide them by 1 plus the odds.")
    q.slip(1 - mu, "That is the probability of a 0.")
    q.step(1, rf"The log-odds are $\eta = {b0:.4f} {b1:+.4f} \times {place} = {eta:.4f}$.")
    q.step(1, rf"So $\hat\mu = e^{{\eta}} / (1 + e^{{\eta}}) = {mu}$.")

    ratio = q.number(
        f"What factor multiplies the fitted odds when $x$ rises by {units} {story.unit}?",
        lambda: np.exp(units * b1),
        decimals=2,
        reference=lambda: np.exp(np.diff(predict(fit, story, [1, 1 + units], "linear"))[0]),
    )
    q.hint("Find the change in the log-odds first.")
    q.slip(np.exp(b1), f"That is the factor for one unit of $x$, and not for {units}.")
    q.slip(units * b1, "That is the change in the log-odds. Take its exponential.")
    q.slip(units * np.exp(b1), "The factors for each unit multiply. They do not add.")
    q.step(1, rf"The log-odds change by ${units} \times ({b1:.4f}) = {units * b1:.4f}$.")
    q.step(1, f"The exponential of this is {ratio}.")

    bound = q.number(
        f"Now take a rise of one unit in $x$. What is the {end} end of the 95% confidence "
        "interval for its odds ratio?",
        lambda: np.exp(limit),
        decimals=2,
        reference=lambda: np.exp(fit.t_test(story.covariate).conf_int()[0, side]),
    )
    q.hint("The last two columns of the report are the interval for the coefficient.")
    q.slip(limit, "That is on the scale of the slope. Take its exponential.")
    q.slip(np.exp(interval[1 - side]), "That is the other end of the interval.")
    q.step(1, f"The interval for the slope has its {end} end at {limit:.3f}.")
    q.step(1, f"Its exponential is {bound}.")
    return q


class Predictor(NamedTuple):
    formula: str
    derivative: str  # with respect to beta
    column: Callable  # the same derivative, as a function of x


PREDICTORS = {
    "line": Predictor(r"\beta x_i", "x_i", lambda x: x),
    "square": Predictor(r"\beta x_i^2", "x_i^2", lambda x: x**2),
    "shifted": Predictor(r"\beta (x_i - 3)", "(x_i - 3)", lambda x: x - 3),
}
TERM = {"Logistic log-likelihood": r"$\ell = \sum [\, y_i \eta_i - \log (1 + e^{\eta_i}) \,]$"}


@question(
    "derive",
    minutes=9,
    formulas=TERM,
    asks=["logistic score"],
    tells=["logit link", "canonical score equations"],
)
def derive_the_score(rng):
    """The score for one coefficient, its value at zero, and which way is uphill."""
    name = pick(rng, PREDICTORS)
    predictor = PREDICTORS[name]
    column = predictor.column
    x = np.sort(rng.choice([1, 2, 4, 5, 6, 7], 5, replace=False))
    y = rng.permutation([1, 1, 0, 0, pick(rng, [0, 1])])
    agreement = column(x) * (2 * y - 1)
    require(agreement.min() < 0 < agreement.max(), "the estimate exists")
    require(agreement.sum() != 0, "the estimate is not 0")
    model = sm.Logit(y, column(x).astype(float))

    q = Question()
    q.say(rf"""Five responses are independent and Bernoulli. Response $i$ has the mean $\mu_i$,
          and the log-odds $\eta_i = {predictor.formula}$. The only parameter is $\beta$.""")
    q.table(pd.DataFrame({"$x_i$": x, "$y_i$": y}))

    q.choice(
        r"Which of these is the score, $d\ell / d\beta$?",
        on_paper=r"Derive the score, $d\ell / d\beta$, and write it in terms of $\mu_i$.",
        right=name,
        reference=None,
    )
    for key, other in PREDICTORS.items():
        why_not = rf"That is the score when $\eta_i = {other.formula}$."
        q.option(key, rf"$\sum (y_i - \mu_i) \, {other.derivative}$", why_not)
    q.option("plain", r"$\sum (y_i - \mu_i)$", r"Multiply by the derivative of $\eta_i$.")
    q.hint(r"Differentiate one term with respect to $\eta_i$, and then use the chain rule.")
    q.step(
        1,
        r"With respect to $\eta_i$, one term has the derivative "
        r"$y_i - e^{\eta_i} / (1 + e^{\eta_i})$.",
    )
    q.step(1, r"The fraction is the logistic function, so this is $y_i - \mu_i$.")
    q.step(
        1,
        rf"The chain rule multiplies it by $d\eta_i / d\beta = {predictor.derivative}$, "
        "and we add up the terms.",
    )

    score = q.number(
        r"What is the value of the score at $\beta = 0$?",
        lambda: np.sum((y - 0.5) * column(x)),
        decimals=1,
        reference=lambda: model.score([0.0])[0],
        tolerance=0.01,  # the answer is exact
    )
    q.hint("Which probability has log-odds of 0?")
    q.slip(np.sum(y * column(x)), "Log-odds of 0 are a probability of a half, and not of 0.")
    q.slip(-score, "The sign is wrong. A residual is the response minus the mean.")
    q.step(1, r"At $\beta = 0$, every $\mu_i$ is a half.")
    terms = ", ".join(f"{term:.1f}" for term in (y - 0.5) * column(x))
    q.step(1, f"The terms are ${terms}$, and their sum is ${score}$.")

    where = "above" if score > 0 else "below"
    q.choice(
        r"This log-likelihood has a single peak. Where is $\hat\beta$?",
        right=where,
        reference=lambda: "above" if model.fit(disp=False).params[0] > 0 else "below",
        ordered=True,
    )
    uphill = "The sign of the score says which way is uphill."
    q.option("below", "Below 0.", uphill)
    q.option("zero", "Exactly at 0.", "That would need a score of zero there.")
    q.option("above", "Above 0.", uphill)
    q.hint("The score is the slope of the log-likelihood.")
    q.step(1, f"The slope at 0 is ${score}$, so the peak is {where} 0.")
    return q


@question("read a plot", minutes=5, asks=["separation"])
def is_there_a_maximum(rng):
    """From a plot of the data: separation or the sign of the slope, and extrapolation."""
    truth = pick(rng, ["positive", "negative", "separated"])
    signs = {"positive": [1], "negative": [-1], "separated": [1, -1]}[truth]
    story = pick(rng, [story for story in STORIES if story.sign in signs])
    n = pick(rng, [14, 16, 18])
    x = np.sort(rng.choice(np.arange(2, 25) / 2, n, replace=False))
    require(x.min() < 4 and x.max() > 9, "the data span the middle of the range")
    cut = pick(rng, range(6, n - 5))
    y = (np.arange(n) >= cut).astype(int)
    if truth != "separated":
        y[cut - pick(rng, [2, 3])] = 1
        y[cut + pick(rng, [1, 2])] = 0
    if story.sign < 0:
        y = 1 - y

    def their_verdict():
        if x[y == 1].min() > x[y == 0].max() or x[y == 1].max() < x[y == 0].min():
            return "separated"
        slope = sm.Logit(y, sm.add_constant(x)).fit(disp=False).params[1]
        return "positive" if slope > 0 else "negative"

    fig = plots.figure(6.4, 2.2)
    label = f"{story.covariate} ({story.unit})"
    ax = fig.add_subplot(xlabel=label, ylabel="response", yticks=[0, 1], ylim=(-0.3, 1.3))
    ax.plot(x, y, "o", color=plots.BLACK)
    ax.grid(axis="x")

    q = Question()
    q.say(f"""{introduce(story, n)} The figure shows all the data. We want to fit a logistic
          regression, with an intercept and a slope.""")
    q.figure(fig, f"The response, 0 or 1, against the {story.covariate}.")

    q.choice(
        "What can you say about the maximum likelihood estimate of the slope?",
        right=truth,
        reference=their_verdict,
    )
    look = "See where the ones lie, and whether one cut divides them from the zeros."
    q.option("positive", "It is a finite, positive number.", look)
    q.option("negative", "It is a finite, negative number.", look)
    q.option("separated", "No finite estimate exists.", look)
    q.hint("Would a steeper curve always fit better?")
    if truth == "separated":
        q.step(1, "One cut in $x$ divides the ones from the zeros, which is separation.")
        q.step(0, "A steeper curve then always fits better.")
        q.step(1, "So no finite estimate exists.")
    else:
        q.step(1, "No cut divides the ones from the zeros, so the estimate exists.")
        larger = "larger" if story.sign > 0 else "smaller"
        q.step(1, f"The ones tend to have {larger} $x$, so the slope is {truth}.")

    where = pick(rng, ["outside", "inside"])
    place = pick(rng, range(20, 31) if where == "outside" else range(5, 9))
    q.choice(
        f"Someone draws a curve through these data, and uses it to predict at $x = {place}$. "
        "Is that an extrapolation?",
        right=where,
        reference=None,
        ordered=True,
    )
    meaning = "Extrapolation is the use of a model outside the range of its data."
    q.option("outside", "Yes, it is.", meaning)
    q.option("inside", "No, it is not.", meaning)
    q.hint("Look at the smallest and the largest $x$.")
    q.step(1, f"The data run from {x.min():g} to {x.max():g}, and {place} is {where} them.")
    q.step(1, f"So it is {'an' if where == 'outside' else 'not an'} extrapolation.")
    return q
