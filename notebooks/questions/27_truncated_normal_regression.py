"""Questions on lesson 27, truncated normal regression."""

import numpy as np
import pandas as pd
from scipy import stats

from glm_notebooks.questions import Question, pick, question, require

MEAN = {
    "Truncated normal mean": (
        r"The cases above a cut $c$ have the mean $\mu = \eta + \sigma \, \Phi'(d) / \Phi(d)$, "
        r"where $d = (\eta - c) / \sigma$."
    )
}

# How the data are selected, the response, the covariate, and the sign of its slope.
STORIES = [
    ("A net keeps only the fish", "length in cm", "age in years", 1),
    ("A factory records only the melons", "width in cm", "number of sunny weeks", 1),
    (
        "A survey records only the trees",
        "trunk width in cm",
        "altitude in hundreds of metres",
        -1,
    ),
    (
        "A college records only the applicants",
        "mark in points",
        "number of years since school",
        -1,
    ),
]


@question("compute", minutes=10, formulas=MEAN, asks=["truncated normal density"])
def above_the_cut(rng):
    """The density and the mean of a recorded response, and what least squares would do."""
    selection, response, covariate, sign = pick(rng, STORIES)
    sigma = pick(rng, [2, 4, 6])
    cut = pick(rng, [24, 26, 28, 30, 32])
    d = pick(rng, [-1, -0.5, 0.5, 1])
    z = pick(rng, [value for value in (0.5, 1, 1.5, 2) if value > -d and value != abs(d)])
    x = pick(rng, [3, 4, 5, 6])
    slope = sign * pick(rng, [1.5, 2.5, 3.5])
    eta = cut + d * sigma
    intercept = eta - slope * x
    y = eta + z * sigma
    require(intercept > 0, "the intercept is positive")
    lowest = min(intercept + 2 * slope, intercept + 7 * slope)
    require(lowest > 3 * sigma, "the population has almost no negative values")
    require(x != sigma and intercept not in (cut, y), "the given numbers differ")

    def tabled(function, value):
        return round(float(function(value)), 5)

    recorded = tabled(stats.norm.cdf, d)
    height_at_d, height_at_z = tabled(stats.norm.pdf, d), tabled(stats.norm.pdf, z)
    theirs = stats.truncnorm((cut - eta) / sigma, np.inf, eta, sigma)

    q = Question()
    q.say(f"""{selection} whose {response} is above $c = {cut}$. The others leave no record.
          The response $y$ is the {response}, and the covariate $x$ is the {covariate}.""")
    q.say(rf"""In the whole population, $y$ is normal with the mean
          $\eta = {intercept:g} {slope:+g} \, x$ and the standard deviation $\sigma = {sigma}$.
          The table gives the standard normal distribution function, $\Phi$, and its density,
          $\Phi'$.""")
    grid = np.arange(-1, 2.5, 0.5)
    normal = {"Φ(z)": stats.norm.cdf(grid), "Φ′(z)": stats.norm.pdf(grid)}
    q.table(pd.DataFrame({"z": grid} | normal).round(5))

    density = q.number(
        f"Among the recorded cases with $x = {x}$, what is the density at $y = {y:g}$?",
        lambda: height_at_z / (sigma * recorded),
        decimals=4,
        reference=lambda: theirs.pdf(y),
    )
    q.hint("Find the density in the population, and the probability of being recorded.")
    q.slip(height_at_z / sigma, "Divide that density by the probability of being recorded.")
    q.slip(height_at_z / recorded, r"The density in the population is $\Phi'(z) / \sigma$.")
    q.slip(height_at_z / (sigma * (1 - recorded)), "You divided by the share that is missing.")
    q.step(
        1,
        rf"""Here $\eta = {eta:g}$, so $d = {d:g}$. The probability of being recorded
           is $\Phi(d) = {recorded:.5f}$.""",
    )
    q.step(
        1,
        rf"""The value has $z = (y - \eta) / \sigma = {z:g}$. Its density in the population
           is $\Phi'(z) / \sigma = {height_at_z / sigma:.5f}$.""",
    )
    q.step(1, f"Dividing by the probability of being recorded gives {density}.")

    mean = q.number(
        f"What is the mean response of the recorded cases with $x = {x}$?",
        lambda: intercept + slope * x + sigma * height_at_d / recorded,
        decimals=2,
        reference=lambda: theirs.mean(),
    )
    q.hint("The cut removes low values, so it raises the mean.")
    q.slip(eta, "That is the mean of the whole population.")
    q.slip(eta + height_at_d / recorded, r"Multiply $\Phi'(d) / \Phi(d)$ by $\sigma$.")
    mills = height_at_d / recorded
    q.step(1, rf"Here $\Phi'(d) / \Phi(d) = {height_at_d:.5f} / {recorded:.5f} = {mills:.4f}$.")
    q.step(1, rf"The mean is ${eta:g} + {sigma} \times {mills:.4f} = {mean}$.")

    def their_direction():
        lines = intercept + slope * np.array([x, x + 1])
        left, right = stats.truncnorm.mean((cut - lines) / sigma, np.inf, lines, sigma)
        return "below" if right - left < slope else "above"

    q.choice(
        "Somebody fits a line by least squares to a very large sample of recorded cases, "
        "with values of $x$ from 2 to 7. Apart from chance, what will its slope be?",
        right="below" if slope > 0 else "above",
        reference=their_direction,
    )
    again = "The cut raises the mean most at the end where the line is lowest."
    q.option("below", f"Less than ${slope:g}$.", again)
    q.option("above", f"Greater than ${slope:g}$.", again)
    q.option("equal", f"Equal to ${slope:g}$.", "A larger sample does not undo the selection.")
    q.hint("At which end of the line are the most cases missing?")
    q.step(1, "Cutting off one end of the response flattens a least-squares line.")
    side = "less than" if slope > 0 else "greater than"
    q.step(1, f"So its slope is nearer to 0, and {side} ${slope:g}$.")
    return q
