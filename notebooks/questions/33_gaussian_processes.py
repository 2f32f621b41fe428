"""Questions on lesson 33, Gaussian processes."""

import numpy as np
import statsmodels.api as sm
from scipy import linalg, stats

from glm_notebooks.questions import Question, pick, question, require

# What the curve describes, the unit of x, and the range of the prior mean.
STORIES = [
    ("the temperature of a lake (°C) through the year", "days", range(14, 19)),
    ("the water in the soil (%) along a field", "metres", range(25, 36)),
    ("the depth of a river (cm) along its course", "metres", range(60, 90)),
]
FORMULAS = {
    "Gaussian process kernel": r"$K(x_i, x_j) = \tau^2 \exp(-(x_i - x_j)^2 / (2 \rho^2))$",
    "Gaussian process posterior": (
        r"The weight of one reading is $w = k / A$, where $A$ is its variance and $k$ is its "
        r"covariance with the value that we want. The posterior variance is $\tau^2 - w k$."
    ),
}


@question("compute", minutes=9, formulas=FORMULAS)
def one_reading(rng):
    """The posterior of a curve near one reading, and what changes its band."""
    curve, unit, levels = pick(rng, STORIES)
    level, tau, sigma = pick(rng, levels), pick(rng, [4, 5, 6]), pick(rng, [2, 2.5, 3])
    rho, x = pick(rng, [20, 25, 30, 40]), pick(rng, range(100, 200, 10))
    new = x + pick(rng, [-1, 1]) * round(rho * rng.uniform(0.5, 1.0))
    y = level + pick(rng, [-9, -8, -7, -6, 6, 7, 8, 9])
    given = [level, y, abs(y - level), rho, abs(new - x), tau, sigma**2]
    require(len(set(given)) == len(given), "the given numbers and their differences differ")
    further = y + 3 * np.sign(y - level)
    k, variance = tau**2 * np.exp(-((new - x) ** 2) / (2 * rho**2)), tau**2 + sigma**2
    w = k / variance

    def theirs():
        """Least squares on the Cholesky factor, with the prior as two extra rows."""
        gaps = np.subtract.outer([x, new], [x, new])
        kernel = tau**2 * stats.norm.pdf(gaps / rho) / stats.norm.pdf(0)
        factor = linalg.cholesky(kernel, lower=True)
        rows = np.vstack([factor[0] / sigma, np.eye(2)])
        fit = sm.GLM([(y - level) / sigma, 0, 0], rows).fit(scale=1.0)
        return fit.get_prediction(factor[1:])

    q = Question()
    q.say(rf"""A curve describes {curve}, with $x$ in {unit}. Its prior is a Gaussian process
          with mean {level}, standard deviation $\tau = {tau}$ and length scale $\rho = {rho}$.
          A reading is the curve plus independent normal noise, with standard deviation
          $\sigma = {sigma}$. We have one reading, $y = {y}$, at $x = {x}$.""")

    mean = q.number(
        f"What is the posterior mean of the curve at $x = {new}$?",
        lambda: (
            level
            + tau**2
            * np.exp(-((new - x) ** 2) / (2 * rho**2))
            / (tau**2 + sigma**2)
            * (y - level)
        ),
        decimals=2,
        reference=lambda: level + theirs().predicted_mean[0],
    )
    q.hint("The weight multiplies the distance of the reading from the prior mean.")
    q.slip(level + k / tau**2 * (y - level), "The variance of the reading includes the noise.")
    q.slip(w * (y - level), "Add the prior mean back.")
    q.slip(level + w * y, "Subtract the prior mean from the reading before you weight it.")
    q.step(1, rf"The kernel gives $k = {k:.3f}$, and $A = \tau^2 + \sigma^2 = {variance:g}$.")
    q.step(1, f"So the weight is $w = {w:.4f}$.")
    q.step(1, rf"The mean is ${level} + w \, ({y} - {level}) = {mean}$.")

    sd = q.number(
        "What is the posterior standard deviation of the curve at that point?",
        lambda: np.sqrt(
            tau**2 - tau**4 * np.exp(-((new - x) ** 2) / rho**2) / (tau**2 + sigma**2)
        ),
        decimals=2,
        reference=lambda: theirs().se_mean[0],
    )
    q.hint("Find the posterior variance first.")
    q.slip(sd**2, "That is the variance. Take its square root.")
    q.slip(np.hypot(sd, sigma), "That is for a new reading. The curve itself has no noise.")
    q.step(1, rf"The variance is $\tau^2 - w k = {sd**2:.3f}$, whose square root is {sd}.")

    changes = [
        ("the length scale were twice as long", "narrower", "$k$ rises, so we learn more."),
        ("the length scale were half as long", "wider", "$k$ falls, so we learn less."),
        (r"$\sigma$ were half as large", "narrower", "$A$ falls, so we learn more."),
        (r"$\sigma$ were twice as large", "wider", "$A$ rises, so we learn less."),
        (f"the reading were {further}", "same", "The variance does not depend on $y$."),
        (f"the reading were {level}", "same", "The variance does not depend on $y$."),
    ]
    change, effect, why = pick(rng, changes)
    q.choice(
        f"""Suppose that {change}, and that all the other given numbers stayed the same. What
        would happen to the credible interval for the curve at that point?""",
        right=effect,
        reference=None,
    )
    q.option("narrower", "It would be narrower.", why)
    q.option("wider", "It would be wider.", why)
    q.option("same", "It would keep its width.", why)
    q.hint(r"The posterior variance is $\tau^2 - k^2 / A$. Does $k$ or $A$ change?")
    q.step(1, why)
    return q
