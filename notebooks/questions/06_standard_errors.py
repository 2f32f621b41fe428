"""Questions on lesson 6, standard errors."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.moment_helpers import cov2corr
from statsmodels.tools.numdiff import approx_hess

from glm_notebooks.questions import Question, pick, question, require
from helpers.lesson import plots

# What is counted, the rows, and the covariate.
STORIES = [
    ("nests", "islands", "the area of the island"),
    ("accidents", "crossings", "the amount of traffic"),
    ("faults", "cables", "the age of the cable"),
    ("orders", "shops", "the money spent on advertising"),
]
COEFFICIENTS = ["intercept", "slope"]
INVERSE = {
    "Inverse of a 2 by 2 matrix": r"$\begin{pmatrix} a & b \\ b & d \end{pmatrix}^{-1} = "
    r"\frac{1}{ad - b^2} \begin{pmatrix} d & -b \\ -b & a \end{pmatrix}$"
}


def introduce(rng, n):
    events, rows, covariate = pick(rng, STORIES)
    return (
        f"A study counts the {events} for each of {n} {rows}. It fits a Poisson regression "
        f"with an intercept and one covariate, which measures how far {covariate} lies above "
        "or below a reference value."
    )


def fit_line(x, y):
    return sm.GLM(y, sm.add_constant(x), sm.families.Poisson()).fit()


def matrix(a, b, d):
    return rf"\begin{{pmatrix}} {a} & {b} \\ {b} & {d} \end{{pmatrix}}"


@question("compute", minutes=8, formulas=INVERSE, asks=["standard error from information"])
def from_the_hessian(rng):
    """From the Hessian to a standard error and a correlation."""
    n = pick(rng, [20, 25, 30])
    x = rng.normal(pick(rng, [-1, 1]) * rng.uniform(0.6, 1), 0.6, n)
    fit = fit_line(x, rng.poisson(np.exp(0.4 + 0.2 * x)))
    (J00, J01), (_, J11) = -fit.model.hessian(fit.params).round(2)
    which = pick(rng, [0, 1])
    own, other = (J00, J11) if which == 0 else (J11, J00)
    divisor = J00 * J11 - J01**2

    q = Question()
    q.say(introduce(rng, n))
    q.say("At the maximum, the Hessian of the log-likelihood is as follows, intercept first.")
    q.say(rf"$$\mathbf H = {matrix(-J00, -J01, -J11)}$$")

    se = q.number(
        f"Find the standard error of the {COEFFICIENTS[which]}.",
        lambda: np.sqrt(other / (J00 * J11 - J01**2)),
        decimals=3,
        reference=lambda: fit.bse[which],
    )
    q.hint("Change every sign. Then take the inverse, its diagonal, and a square root.")
    q.slip(own**-0.5, "That treats the other coefficient as known. Invert the whole matrix.")
    q.slip(se**2, "That is the variance. Take its square root.")
    q.slip(np.sqrt(own / divisor), "That is the standard error of the other coefficient.")
    q.step(1, r"The covariance matrix is the inverse of $\mathbf J = -\mathbf H$.")
    q.step(1, rf"It is $\mathbf V = \frac{{1}}{{{divisor:.2f}}} {matrix(J11, -J01, J00)}$.")
    q.step(1, rf"The standard error is $\sqrt{{{other} / {divisor:.2f}}} = {se}$.")

    correlation = q.number(
        "Find the correlation between the two estimates.",
        lambda: -J01 / np.sqrt(J00 * J11),
        decimals=2,
        reference=lambda: cov2corr(fit.cov_params())[0, 1],
    )
    q.hint("Divide the covariance by both standard errors.")
    q.slip(-correlation, "Check the signs. They change once for J, and again in the inverse.")
    q.slip(-J01 / divisor, "That is the covariance. Divide it by both standard errors.")
    q.step(1, f"The covariance is ${-J01} / {divisor:.2f} = {-J01 / divisor:.4f}$.")
    q.step(
        1,
        f"The standard errors are {np.sqrt(J11 / divisor):.4f} and "
        f"{np.sqrt(J00 / divisor):.4f}. Dividing by both gives {correlation}.",
    )
    return q


class Model(NamedTuple):
    description: str
    score: str
    derivative: str  # of one term of the score
    information: str
    compute: Callable  # the information, as a function of beta, x and y
    log_likelihood: Callable


MODELS = {
    "exponential": Model(
        description=r"Poisson counts with the means $e^{\beta x_i}$",
        score=r"\sum (y_i - e^{\beta x_i}) \, x_i",
        derivative=r"-x_i^2 \, e^{\beta x_i}",
        information=r"\sum x_i^2 \, e^{\beta x_i}",
        compute=lambda beta, x, y: np.sum(x**2 * np.exp(beta * x)),
        log_likelihood=lambda beta, x, y: stats.poisson.logpmf(y, np.exp(beta * x)).sum(),
    ),
    "product": Model(
        description=r"Poisson counts with the means $\beta x_i$",
        score=r"\sum (y_i / \beta - x_i)",
        derivative=r"-y_i / \beta^2",
        information=r"\sum y_i / \beta^2",
        compute=lambda beta, x, y: np.sum(y) / beta**2,
        log_likelihood=lambda beta, x, y: stats.poisson.logpmf(y, beta * x).sum(),
    ),
    "multiple": Model(
        description=r"Poisson counts with the means $x_i \, e^{\beta}$",
        score=r"\sum (y_i - x_i \, e^{\beta})",
        derivative=r"-x_i \, e^{\beta}",
        information=r"\sum x_i \, e^{\beta}",
        compute=lambda beta, x, y: np.sum(x) * np.exp(beta),
        log_likelihood=lambda beta, x, y: stats.poisson.logpmf(y, x * np.exp(beta)).sum(),
    ),
}


@question(
    "derive",
    minutes=7,
    asks=["standard error from information"],
    tells=["Poisson score", "canonical score equations"],
)
def one_unknown(rng):
    """From a score to the observed information, and to a standard error."""
    name = pick(rng, MODELS)
    model = MODELS[name]
    compute = model.compute
    x = np.sort(rng.choice(np.arange(1, 6), 3, replace=False))
    y = rng.poisson(rng.uniform(1.3, 2.2) * x)
    require(y.min() > 0 and y.sum() > 1.2 * x.sum(), "there are enough events")
    estimates = {
        "exponential": sm.GLM(y, x, sm.families.Poisson()).fit().params[0],
        "product": y.sum() / x.sum(),
        "multiple": np.log(y.sum() / x.sum()),
    }
    beta = round(estimates[name], 3)

    def their_information(at):
        return -approx_hess([at], lambda b: model.log_likelihood(b[0], x, y))[0, 0]

    def their_formula():
        return min(
            MODELS, key=lambda key: abs(MODELS[key].compute(0.3, x, y) - their_information(0.3))
        )

    q = Question()
    q.say(rf"""A model has one parameter, $\beta$. The responses are independent
          {model.description}. The score is $U(\beta) = {model.score}$.""")

    q.choice(
        "Which of these is the observed information $J$?",
        on_paper="Derive the observed information $J$.",
        right=name,
        reference=their_formula,
    )
    for key, other in MODELS.items():
        q.option(key, f"${other.information}$", "Differentiate each term of this score again.")
    q.option("one x", r"$\sum x_i \, e^{\beta x_i}$", "Check your use of the chain rule.")
    q.option("no square", r"$\sum y_i / \beta$", "That is not the derivative of this score.")
    q.hint("The information is the rate at which the score falls.")
    q.step(1, rf"The derivative of one term of the score is ${model.derivative}$.")
    q.step(1, rf"So $J = -dU / d\beta = {model.information}$.")

    q.say("Here are three observations.")
    q.table(pd.DataFrame({"$x_i$": x, "$y_i$": y}))
    J = compute(beta, x, y)
    se = q.number(
        rf"For these data, $\hat\beta = {beta:.3f}$. Find its approximate standard error.",
        lambda: 1 / np.sqrt(compute(beta, x, y)),
        decimals=3,
        reference=lambda: their_information(estimates[name]) ** -0.5,
    )
    q.hint("Compute the information at the estimate. More information means less variance.")
    q.slip(1 / J, "That is the variance. Take its square root.")
    q.slip(se / np.sqrt(3), "Do not divide by the number of rows. $J$ is already their sum.")
    q.step(1, f"At the estimate, $J = {J:.2f}$.")
    q.step(1, rf"The standard error is $1 / \sqrt{{J}} = {se}$.")
    return q


@question("read a plot", minutes=5, asks=["standard error from the ellipse"])
def read_the_ellipse(rng):
    """A standard error and the sign of a correlation, from one contour."""
    se = rng.choice([0.1, 0.2, 0.3, 0.4], 2, replace=False)
    sign = pick(rng, ["negative", "zero", "positive"])
    correlation = {"negative": -0.87, "zero": 0, "positive": 0.87}[sign]
    V = np.outer(se, se) * np.array([[1, correlation], [correlation, 1]])
    centre = rng.integers(6, 16, 2) / 10
    which = pick(rng, [0, 1])
    name = COEFFICIENTS[which]

    angles = np.linspace(0, 2 * np.pi, 200)
    edge = centre[:, None] + np.linalg.cholesky(V) @ [np.cos(angles), np.sin(angles)]
    fig = plots.figure(4.6, 4.0)
    ax = fig.add_subplot(xlabel="intercept", ylabel="slope")
    ax.plot(*edge, color=plots.BLUE)
    ax.plot(*centre, "o", color=plots.BLACK)
    ticks = np.arange(-5, 6) / 10
    ax.set(xticks=centre[0] + ticks, yticks=centre[1] + ticks)
    ax.grid(alpha=0.4)

    q = Question()
    q.say("""A regression has two coefficients, an intercept and a slope. The dot marks their
          maximum likelihood estimates. On the ellipse, the quadratic approximation to the
          log-likelihood is 0.5 below its maximum.""")
    q.figure(fig, "One contour of the log-likelihood, against the intercept and the slope.")

    def their_error():
        top = edge[:, edge[which].argmax()]
        shape = stats.multivariate_normal(centre, V)
        drop = shape.logpdf(centre) - shape.logpdf(top)
        return f"{(top - centre)[which] / np.sqrt(2 * drop):.1f}"

    q.choice(
        f"Both coefficients are estimated. What is the standard error of the {name}?",
        right=f"{se[which]:.1f}",
        reference=their_error,
        ordered=True,
    )
    for value in [0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8]:
        q.option(
            f"{value}",
            f"About {value}.",
            f"Measure along the axis of the {name}, from the dot to the furthest point.",
        )
    q.hint("A move of one standard error gives a drop of 0.5, if the other may move too.")
    q.step(1, f"We measure how far the ellipse reaches from the dot, along the {name}'s axis.")
    q.step(
        1,
        f"The {name} goes from {centre[which]:.1f} up to {centre[which] + se[which]:.1f}, "
        f"so its standard error is {se[which]:.1f}.",
    )

    q.choice(
        "Suppose that the study were repeated many times. In the samples whose estimated "
        "intercept is too high, what would the estimated slope be on average?",
        right=sign,
        reference=None,
    )
    q.option("negative", "Too low.", "That needs an ellipse that falls to the right.")
    q.option("zero", "About right.", "That needs an ellipse that is not tilted.")
    q.option("positive", "Too high.", "That needs an ellipse that rises to the right.")
    q.hint("The cloud of estimates has the same tilt as the ellipse.")
    tilt, effect = {
        "negative": ("falls to the right", "too low"),
        "zero": ("is not tilted", "about right"),
        "positive": ("rises to the right", "too high"),
    }[sign]
    q.step(1, f"The ellipse {tilt}, so the correlation is {sign}.")
    q.step(1, f"With a high intercept, the slope is then {effect} on average.")
    return q


@question("find a fault", minutes=6, asks=["standard error and sample size"])
def a_longer_table(rng):
    """What more rows do to a reported standard error, and whether it can be trusted."""
    truth = pick(rng, ["sound", "copies", "overdispersed"])
    n, times = pick(rng, [60, 80, 100]), pick(rng, [2, 3, 4, 5])
    x = rng.uniform(-0.8, 0.8, n)
    bunch = 3 if truth == "overdispersed" else 1
    y = bunch * rng.poisson(np.exp(0.7 + 0.5 * x) / bunch)
    fit = fit_line(x, y)
    dispersion = fit.pearson_chi2 / fit.df_resid
    require(dispersion > 2.2 if bunch > 1 else 0.85 < dispersion < 1.15, "the spread is clear")
    se, longer = round(fit.bse[1], 3), times * n
    if truth == "copies":
        source = f"Its rows are the {n} old ones, and each has been entered {times} times."
    else:
        source = "Its extra rows are new and independent, and they are similar to the old ones."

    q = Question()
    q.say(f"""{introduce(rng, n)} The slope has a standard error of {se:.3f}. The binned
          residuals show no bend, and the estimated dispersion is {dispersion:.1f}.""")
    q.say(f"A colleague fits the same model to a table of {longer} rows. {source}")

    reported = q.number(
        "About what standard error will the program report for the colleague's slope?",
        lambda: se / np.sqrt(longer / n),
        decimals=3,
        reference=lambda: fit_line(np.tile(x, times), np.tile(y, times)).bse[1],
    )
    q.hint("Each entry of the information matrix is a sum over the rows.")
    q.slip(se / times, "The variance is divided by that factor, and not the standard error.")
    q.slip(se, "The program adds up the information of every row that it is given.")
    q.step(1, f"With {times} times the rows, the information is {times} times as large.")
    q.step(1, rf"So the program reports about ${se:.3f} / \sqrt{{{times}}} = {reported}$.")

    interval = "The colleague makes a 95% interval from that standard error."
    q.choice(
        f"{interval} What coverage should you expect of this method?",
        on_paper=f"{interval} Should you expect its coverage to be about 95%, well below it, "
        "or well above it? Give your reason.",
        right=truth,
        reference=None,
    )
    q.option(
        "sound",
        "About 95%, because no assumption seems to be broken.",
        "Look at the dispersion, and at where the rows came from.",
    )
    q.option(
        "copies",
        "Well below 95%, because the rows are not independent.",
        "These rows are independent.",
    )
    q.option(
        "overdispersed",
        "Well below 95%, because the counts are overdispersed.",
        "The dispersion is near 1.",
    )
    q.option(
        "above",
        "Well above 95%, because the table has so many rows.",
        "More rows make an interval narrower. They do not raise its coverage above 95%.",
    )
    q.hint("The variance of the score equals the information only under two assumptions.")
    q.step(0, "The standard error relies on the Poisson variance, and on independence.")
    evidence = {
        "sound": "The dispersion is near 1, and the extra rows are new and independent.",
        "copies": "The extra rows are copies, which add no information.",
        "overdispersed": "The dispersion is far above 1.",
    }
    q.step(1, evidence[truth])
    if truth == "sound":
        q.step(1, "So expect about 95%.")
    else:
        q.step(1, "So the interval is too narrow, and its coverage is well below 95%.")
    return q
