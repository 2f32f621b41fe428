"""Questions on lesson 12, binomial regression."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import optimize, stats
from statsmodels.tools.numdiff import approx_fprime

from glm_notebooks.questions import Question, pick, question, require

LINKS = {
    "logit": sm.families.links.Logit(),
    "probit": sm.families.links.Probit(),
    "cloglog": sm.families.links.CLogLog(),
}
CLOGLOG = {"Cloglog link": r"$g(\mu) = \log(-\log(1 - \mu))$"}


class Story(NamedTuple):
    things: str
    treatment: str  # what the covariate measures
    outcome: str  # a verb


STORIES = [
    Story("insects", "the logarithm of the dose of a poison", "die"),
    Story("bolts", "the load on each bolt, in tonnes", "break"),
    Story("seeds", "the number of days for which the seeds were kept wet", "grow"),
]


def introduce(story):
    return (
        f"Batches of {story.things} are tested, and those that {story.outcome} are counted. "
        f"The covariate $x$ is {story.treatment}."
    )


def fit_batches(x, s, trials, link):
    counts = np.column_stack([s, trials - s])
    return sm.GLM(counts, sm.add_constant(x), sm.families.Binomial(LINKS[link])).fit()


@question(
    "compute",
    minutes=8,
    formulas=CLOGLOG,
    asks=["binomial probability", "binomial variance", "logit link"],
)
def one_batch(rng):
    """From the coefficients to the distribution of one batch's count."""
    story = pick(rng, STORIES)
    link = pick(rng, ["logit", "cloglog"])
    b0, b1 = round(rng.uniform(-2.6, -1.6), 2), round(rng.uniform(0.4, 0.7), 2)
    x, n = pick(rng, [2, 3, 4]), pick(rng, [5, 6, 7, 8])
    s = pick(rng, [count for count in (2, 3, 4) if count != x])
    eta = b0 + b1 * x
    means = {
        "logit": lambda: 1 / (1 + np.exp(-(b0 + b1 * x))),
        "cloglog": lambda: 1 - np.exp(-np.exp(b0 + b1 * x)),
    }
    inverse = {"logit": r"e^\eta / (1 + e^\eta)", "cloglog": r"1 - \exp(-e^\eta)"}[link]
    other = "cloglog" if link == "logit" else "logit"

    q = Question()
    q.say(rf"""{introduce(story)} A binomial regression with the {link} link gives
          $\hat\eta = {b0:.2f} + {b1:.2f} \, x$. A new batch of {n} {story.things} has
          $x = {x}$.""")

    mu = q.number(
        f"What is the fitted probability that a given one of them will {story.outcome}?",
        means[link],
        decimals=3,
        reference=lambda: sm.families.Binomial(LINKS[link]).fitted(eta),
    )
    q.hint("Work out the linear predictor, and then undo the link.")
    q.slip(means[other](), f"That would be right for the {other} link.")
    q.step(1, rf"The linear predictor is {eta:.2f}, and $\mu = {inverse} = {mu}$.")

    probability = q.number(
        f"What is the probability that exactly {s} of the {n} will {story.outcome}?",
        lambda: math.comb(n, s) * mu**s * (1 - mu) ** (n - s),
        decimals=3,
        reference=lambda: stats.binom.pmf(s, n, LINKS[link].inverse(eta)),
    )
    require(probability > 0.05, "the count is not very unlikely")
    q.hint(
        "Find the probability of one such outcome, and count the ways in which it can occur."
    )
    q.slip(probability / math.comb(n, s), "The binomial coefficient is missing.")
    q.slip(stats.binom.pmf(n - s, n, mu), "You have exchanged the two powers.")
    q.step(1, rf"There are $\binom{{{n}}}{{{s}}} = {math.comb(n, s)}$ ways.")
    q.step(
        1, rf"Each has the probability $\mu^{s} (1 - \mu)^{n - s}$, which gives {probability}."
    )

    spread = q.number(
        f"What is the standard deviation of the *proportion* that will {story.outcome}?",
        lambda: np.sqrt(mu * (1 - mu) / n),
        decimals=3,
        reference=lambda: stats.binom.std(n, LINKS[link].inverse(eta)) / n,
    )
    q.hint("A proportion is an average of Bernoulli responses.")
    q.slip(spread**2, "That is the variance. Take its square root.")
    q.slip(spread * n, "That is for the count, and not for the proportion.")
    q.step(1, r"The variance of a proportion is $\mu (1 - \mu) / n$.")
    q.step(1, f"Its square root is {spread}.")
    return q


@question(
    "read a report",
    minutes=10,
    formulas=CLOGLOG,
    asks=["median lethal dose", "delta method", "variance of a sum", "logit link"],
)
def half_point(rng):
    """The value of the covariate that gives one half, with its standard error."""
    story = pick(rng, STORIES)
    link = pick(rng, ["logit", "cloglog"])
    x, trials = np.arange(1.0, 7), pick(rng, [15, 20, 25])
    true_eta = rng.uniform(0.6, 0.9) * (x - rng.uniform(3, 4.5))
    fit = fit_batches(x, rng.binomial(trials, LINKS[link].inverse(true_eta)), trials, link)
    b0, b1 = fit.params.round(4)
    (v00, v01), (_, v11) = fit.cov_params().round(5)
    require(fit.tvalues[1] > 4, "the slope is far from zero")

    def their_half(beta):
        return optimize.brentq(lambda at: LINKS[link].inverse(beta @ [1, at]) - 0.5, 0, 8)

    def their_error():
        gradient = approx_fprime(fit.params, their_half, centered=True).ravel()
        return fit.t_test(gradient).sd.item()

    q = Question()
    q.say(f"""{introduce(story)} A binomial regression with the {link} link gives these
          estimates, with their covariance matrix.""")
    q.report(
        "              coef     covariance matrix\n"
        f"Intercept {b0:8.4f}    {v00:8.5f}  {v01:8.5f}\n"
        f"x         {b1:8.4f}    {v01:8.5f}  {v11:8.5f}"
    )

    is_logit = link == "logit"
    half = q.number(
        f"At what value of $x$ do half of the {story.things} {story.outcome}, by this model?",
        lambda: ((0 if is_logit else np.log(-np.log(0.5))) - b0) / b1,
        decimals=2,
        reference=lambda: their_half(fit.params),
    )
    q.hint("Apply the link to one half, and set the linear predictor equal to the result.")
    q.slip(
        (0.5 - b0) / b1, "It is the probability that is one half, and not the linear predictor."
    )
    if not is_logit:
        q.slip(-b0 / b1, "For the cloglog link, $g(0.5)$ is not zero.")
    q.step(1, f"The link gives $g(0.5) = {'0' if is_logit else '-0.3665'}$.")
    q.step(1, rf"So the value is $q = (g(0.5) - \hat\beta_0) / \hat\beta_1 = {half}$.")

    se = q.number(
        "Use the delta method to find the standard error of that value.",
        lambda: np.sqrt(v00 + 2 * half * v01 + half**2 * v11) / b1,
        decimals=3,
        reference=their_error,
    )
    q.hint("Differentiate your formula with respect to each of the two coefficients.")
    q.slip(np.sqrt(v00 + half**2 * v11) / b1, "The term with the covariance is missing.")
    q.slip(se**2, "That is the variance. Take its square root.")
    q.step(1, rf"The derivative for $\beta_0$ is $a_0 = -1 / \hat\beta_1 = {-1 / b1:.4f}$.")
    q.step(1, rf"The derivative for $\beta_1$ is $a_1 = -q / \hat\beta_1 = {-half / b1:.4f}$.")
    q.step(
        1,
        "The variance is $a_0^2 V_{00} + 2 a_0 a_1 V_{01} + a_1^2 V_{11}$, "
        f"which is {se**2:.4f}.",
    )
    q.step(1, f"Its square root is {se}.")
    return q


@question("choose a model", minutes=6, asks=["AIC"])
def choose_a_link(rng):
    """Choose a link by AIC, and say what it implies and where it matters."""
    story = pick(rng, STORIES)
    truth = pick(rng, LINKS)
    x, trials = np.linspace(1, 9, 9), pick(rng, [800, 1000, 1200])
    low, high = LINKS[truth](np.array([0.005, 0.995]))
    s = rng.binomial(trials, LINKS[truth].inverse(np.linspace(low, high, 9)))
    fits = {link: fit_batches(x, s, trials, link) for link in LINKS}
    ells = {link: round(fit.llf, 2) for link, fit in fits.items()}
    others = [ell for link, ell in ells.items() if link != truth]
    require(ells[truth] - max(others) > 3, "one link is clearly the best")
    best = ells[truth]

    q = Question()
    q.say(f"""{introduce(story)} There are 9 batches of {trials}. Three binomial regressions
          are fitted, each with an intercept and a slope.""")
    slopes = [round(fit.params[1], 3) for fit in fits.values()]
    q.table(
        pd.DataFrame({"link": list(LINKS), "slope": slopes, "log-likelihood": ells.values()})
    )

    aic = q.number(
        "What is the AIC of the model that AIC prefers?",
        lambda: -2 * best + 2 * 2,
        decimals=1,
        reference=lambda: min(fit_batches(x, s, trials, link).aic for link in LINKS),
    )
    q.hint("All three models have the same number of coefficients.")
    q.slip(-2 * best, "Add 2 for each coefficient.")
    q.slip(-2 * best + 2, "The intercept is a coefficient too.")
    q.slip(-2 * min(others) + 4, "That is the highest AIC. A lower AIC is better.")
    q.step(1, f"The {truth} link has the highest log-likelihood, and so the lowest AIC.")
    q.step(1, rf"Its AIC is $-2\ell + 2p = {aic}$, with $p = 2$.")

    shapes = {
        "logit": "They are symmetric, with longer tails than the normal.",
        "probit": "They are symmetric, and follow a normal distribution.",
        "cloglog": "They have a long left tail, and a short right tail.",
    }
    q.choice(
        f"The tolerance of one of the {story.things} is the value of $x$ that is just enough "
        f"to make it {story.outcome}. What does the model that AIC prefers say about the "
        "tolerances?",
        right=truth,
        reference=lambda: min(LINKS, key=lambda link: fit_batches(x, s, trials, link).aic),
    )
    for link, shape in shapes.items():
        q.option(link, shape, f"That describes the {link} link.")
    q.hint("The inverse link is the distribution function of the tolerances.")
    q.step(1, f"The link is the {truth}. {shapes[truth]}")

    tail = pick(rng, ["0.1%", "99.9%"])
    asked = pick(rng, ["more", "less"])
    q.choice(
        f"Each model estimates the value of $x$ at which a given share will {story.outcome}. "
        f"Of the shares 50% and {tail}, for which does the choice of link matter {asked}?",
        right="tail" if asked == "more" else "middle",
        reference=None,
    )
    why = "The three curves are close in the middle, and they differ in the tails."
    q.option("middle", "For a share of 50%.", why)
    q.option("tail", f"For a share of {tail}.", why)
    q.option("same", "It matters equally for the two shares.", why)
    q.hint("Where do the data decide the curve, and where does the assumed shape decide it?")
    q.step(1, why)
    return q


class Function(NamedTuple):
    formula: str
    slope_formula: str
    value: Callable
    slope: Callable


FUNCTIONS = {
    "reciprocal": Function(r"1 / \beta", r"-1 / \beta^2", lambda b: 1 / b, lambda b: -1 / b**2),
    "logarithm": Function(r"\log \beta", r"1 / \beta", np.log, lambda b: 1 / b),
    "cube": Function(r"\beta^3", r"3 \beta^2", lambda b: b**3, lambda b: 3 * b**2),
    "doubled": Function(
        r"e^{2 \beta}", r"2 e^{2 \beta}", lambda b: np.exp(2 * b), lambda b: 2 * np.exp(2 * b)
    ),
}


@question("derive", minutes=5, asks=["delta method"])
def delta_with_one_estimate(rng):
    """The delta method for a function of one coefficient."""
    name = pick(rng, FUNCTIONS)
    function = FUNCTIONS[name]
    slope = function.slope
    estimate, se = round(rng.uniform(0.4, 0.85), 2), round(rng.uniform(0.02, 0.06), 3)

    def their_error():
        found = approx_fprime(np.array([estimate]), function.value, centered=True).item()
        return stats.norm(0, se * abs(found)).std()

    q = Question()
    q.say(rf"""A coefficient $\beta$ is estimated as {estimate:.2f}, with the standard error
          $\text{{SE}} = {se:.3f}$. You want to report ${function.formula}$.""")

    q.choice(
        "Which formula does the delta method give for the standard error of your result?",
        right=name,
        reference=None,
        on_paper="Derive the standard error of your result by the delta method, as a formula.",
    )
    for key, option in FUNCTIONS.items():
        size = option.slope_formula.removeprefix("-").replace(r"\beta", r"\hat\beta")
        q.option(key, rf"$({size}) \times \text{{SE}}$", "Differentiate the function again.")
    q.hint("Replace the function by its tangent at the estimate.")
    q.step(1, f"The slope of the function is ${function.slope_formula}$.")
    q.step(1, "We multiply SE by the size of this slope, at the estimate.")

    result = q.number(
        "What is the value of that standard error?",
        lambda: abs(slope(estimate)) * se,
        decimals=3,
        reference=their_error,
    )
    q.hint("Put the estimate into the slope. A standard error is never negative.")
    q.slip(se, "That is the standard error of the coefficient itself.")
    q.slip(function.value(se), "Do not apply the function to the standard error.")
    q.slip(slope(estimate) ** 2 * se, "The squared slope multiplies the *variance*.")
    q.step(1, rf"It is ${abs(slope(estimate)):.4f} \times {se:.3f} = {result}$.")
    return q


@question("find a fault", minutes=5, asks=["goodness-of-fit test"])
def grouped_or_not(rng):
    """What changes when the batches are written as one 0/1 row for each trial?"""
    story = pick(rng, STORIES)
    batches, trials = pick(rng, range(5, 11)), pick(rng, [20, 30, 40, 50])
    sentences = {  # a true sentence, a false one, and the reason
        "errors": (
            "My slope has the same standard error as yours.",
            "My slope has a smaller standard error than yours, since I have more rows.",
            "The two log-likelihoods differ by a constant, so their curvature is the same.",
        ),
        "fit": (
            "My deviance differs from yours, and mine cannot test the goodness of fit.",
            "My deviance differs from yours, and mine gives the better test of fit.",
            "The saturated models differ, and the deviance of 0/1 rows is no test of fit.",
        ),
        "drop": (
            "If we both add the square of $x$, our deviances will drop by the same amount.",
            "If we both add the square of $x$, my deviance will drop by more than yours.",
            "A drop in deviance is a likelihood-ratio statistic, in which constants cancel.",
        ),
    }
    topics = [str(topic) for topic in rng.permutation(list(sentences))]
    fault = pick(rng, [*topics, "none"])

    q = Question()
    q.say(f"""{introduce(story)} You fit a binomial regression with an intercept and a slope
          to {batches} batches of {trials}. A colleague fits the same model to the same
          {story.things}, but with one 0/1 row for each of them. The colleague's log-likelihood
          is yours without the binomial coefficients, which do not depend on the intercept or
          the slope. The colleague writes three sentences. At most one of them is false.""")
    shown = {topic: sentences[topic] for topic in topics}
    q.false_sentence(shown, fault)
    q.hint("What can a constant in the log-likelihood change? Are the saturated models alike?")

    def their_df():
        x = np.repeat(np.arange(batches), trials)
        return sm.GLM(
            np.arange(len(x)) % 2, sm.add_constant(x), sm.families.Binomial()
        ).df_resid

    df = q.number(
        "How many degrees of freedom does the colleague's program print beside its deviance?",
        lambda: batches * trials - 2,
        decimals=0,
        reference=their_df,
    )
    q.hint("Count the colleague's rows.")
    q.slip(batches - 2, "That is for your grouped fit.")
    q.slip(batches * trials, "Subtract the number of coefficients.")
    q.step(1, f"There are {batches * trials} rows and 2 coefficients, which leaves {df}.")
    return q
