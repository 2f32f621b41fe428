"""Questions on lesson 30, polynomials and splines."""

import numpy as np
import pandas as pd
from scipy import interpolate

from glm_notebooks.questions import Question, pick, question, require

# What is counted, and the covariate.
STORIES = [
    ("birds at a lake", "the number of weeks since the start of spring"),
    ("calls to a help desk in an hour", "the number of hours since it opened"),
    ("plants in a square metre", "the distance from the shore in km"),
]
KNOTS = np.arange(-3.0, 7)  # six cubic B-splines, which cover 0 to 3


@question("compute", minutes=9, asks=["cross-validation"], tells=["log link"])
def a_penalised_curve(rng):
    """A spline's mean, the effect of one coefficient, and the choice of a penalty."""
    events, covariate = pick(rng, STORIES)
    beta = (2 + np.cumsum(rng.uniform(-0.7, 0.7, 6))).round(1)
    x = pick(rng, [0.3, 0.4, 0.7, 1.3, 1.4, 1.6, 2.2, 2.4, 2.7])  # no two heights are equal
    heights = interpolate.BSpline.design_matrix([x], KNOTS, 3).toarray()[0].round(4)
    eta = heights @ beta
    require(0.5 < eta < 3, "the mean is of a moderate size")

    q = Question()
    q.say(rf"""A Poisson regression describes the number of {events}. The covariate $x$ is
          {covariate}. The model has the log link, and its predictor is a regression spline
          with six cubic B-splines, $B_0$ to $B_5$. There is no separate intercept.""")
    columns = {"$j$": range(6), r"$\hat\beta_j$": beta, f"$B_j({x})$": heights}
    q.table(pd.DataFrame(columns))

    mean = q.number(
        f"Find the fitted mean at $x = {x}$.",
        lambda: np.exp(np.sum(beta * heights)),
        decimals=2,
        reference=lambda: np.exp(interpolate.BSpline(KNOTS, beta, 3)(x)),
    )
    q.hint("The heights of the B-splines are one row of the design matrix.")
    q.slip(eta, "That is the predictor. Take its exponential.")
    q.step(1, rf"The predictor is $\sum_j \hat\beta_j B_j({x}) = {eta:.4f}$.")
    q.step(1, f"The mean is its exponential, {mean}.")

    j = pick(rng, np.flatnonzero(heights > 0.1).tolist())
    rise = pick(rng, [0.6, 0.8, 1.2, 1.5])
    require(rise != beta[j], "the rise differs from the coefficient")

    def their_factor():
        raised = interpolate.BSpline(KNOTS, beta + rise * (np.arange(6) == j), 3)
        return np.exp(raised(x)) / np.exp(interpolate.BSpline(KNOTS, beta, 3)(x))

    factor = q.number(
        rf"""Suppose that $\hat\beta_{j}$ rises by {rise}, and the other coefficients stay the
        same. By what factor is the mean at $x = {x}$ multiplied?""",
        lambda: np.exp(rise * heights[j]),
        decimals=3,
        reference=their_factor,
    )
    q.hint("Only one term of the predictor changes. By how much?")
    q.slip(np.exp(rise), "The coefficient is multiplied by the height of its B-spline.")
    q.slip(rise * heights[j], "That is the rise in the predictor. Take its exponential.")
    q.step(1, rf"The predictor rises by ${rise} \, B_{j}({x}) = {rise * heights[j]:.4f}$.")
    q.step(1, f"The mean is multiplied by the exponential of that, which is {factor}.")

    strengths = np.array([1, 10, 100, 1000, 10_000])
    truth = pick(rng, ["too rough", "best", "too smooth"])
    best = pick(rng, [1, 2, 3])
    chosen = {"too rough": 0, "best": best, "too smooth": 4}[truth]
    # As in real fits, the gap between the two deviances shrinks as the penalty grows.
    beyond = np.arange(5) > best
    rises = np.where(beyond, rng.uniform(0.15, 0.3, 5), rng.uniform(0.04, 0.08, 5))
    falls = np.where(beyond, rng.uniform(0.02, 0.04, 5), rng.uniform(0.18, 0.28, 5))
    training = rng.uniform(0.65, 0.75) + np.cumsum(rises)
    validated = training + 0.05 + falls.sum() - np.cumsum(falls)
    q.say(r"""Another analyst takes many more B-splines, and subtracts a penalty for bending
          from the log-likelihood. The larger its strength $\lambda$ is, the straighter the
          predictor becomes. Five values of $\lambda$ give these mean deviances.""")
    columns = {
        r"$\lambda$": strengths,
        "training": training.round(2),
        "cross-validated": validated.round(2),
    }
    q.table(pd.DataFrame(columns))
    q.choice(
        rf"A colleague chooses $\lambda = {strengths[chosen]}$. What do you say of that curve?",
        right=truth,
        reference=None,
    )
    texts = {
        "too rough": "It follows the noise, and it needs a stronger penalty.",
        "best": "It is the best of these five for predicting new data.",
        "too smooth": "It is too near a straight line, and it needs a weaker penalty.",
    }
    for key, text in texts.items():
        q.option(
            key, text, "Find the lowest cross-validated deviance, and compare its penalty."
        )
    q.hint(r"The training deviance always prefers the smallest $\lambda$.")
    q.step(1, rf"The cross-validated deviance is lowest at $\lambda = {strengths[best]}$.")
    q.step(1, texts[truth])
    return q
