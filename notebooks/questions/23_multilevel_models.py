"""Questions on lesson 23, multilevel models."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from statsmodels.stats.moment_helpers import cov2corr

from glm_notebooks.questions import Question, pick, question, require

# The cluster, its rows, and the response.
STORIES = [
    ("school", "pupils", "a pupil's mark in an examination, in points"),
    ("hospital", "patients", "a patient's score for recovery, in points"),
    ("orchard", "trees", "a tree's harvest, in kilograms"),
    ("farm", "calves", "a calf's gain in weight, in kilograms"),
]


def posterior_mode(average, m, sigma, noise):
    """The prior acts as one more observation, whose value is zero."""
    values = np.append(np.full(m, average), 0)
    weights = np.append(np.full(m, noise**-2), sigma**-2)
    return sm.WLS(values, np.ones(m + 1), weights).fit().params[0]


@question("compute", minutes=9, asks=["intraclass correlation", "shrinkage"])
def shrink_and_rank(rng):
    """An intraclass correlation, a shrunk estimate, and the order of two clusters."""
    cluster, rows, response = pick(rng, STORIES)
    sigma = round(rng.uniform(2.5, 4.5), 1)
    noise = round(rng.uniform(6, 9), 1)
    few, many = pick(rng, [3, 4, 5, 6]), pick(rng, [30, 40, 50, 60])
    small_average = round(rng.uniform(6, 10), 1)
    truth = pick(rng, ["small", "large"])

    def share(m):
        return sigma**2 / (sigma**2 + noise**2 / m)

    ratio = rng.uniform(0.6, 0.8) if truth == "small" else rng.uniform(1.2, 1.4)
    large_average = round(ratio * share(few) * small_average / share(many), 1)
    require(large_average < small_average - 0.3, "the small cluster has the higher average")
    given = [sigma, noise, few, small_average, large_average]
    require(len(set(given)) == len(given), "the given numbers differ")

    def their_order():
        small = posterior_mode(small_average, few, sigma, noise)
        return "small" if small > posterior_mode(large_average, many, sigma, noise) else "large"

    q = Question()
    q.say(rf"""A linear mixed model describes {response}. Each {cluster} has a random intercept.
          The estimated standard deviations are $\sigma_u = {sigma:.1f}$ for the random
          intercepts, and $\sigma_\varepsilon = {noise:.1f}$ for the noise.""")
    q.say(f"""For two of the {cluster}s, the table gives the average residual of their {rows}.
          Here a residual is the response minus the prediction of the fixed effects alone.""")
    columns = {cluster: ["North", "South"], rows: [few, many]}
    q.table(pd.DataFrame(columns | {"average residual": [small_average, large_average]}))

    rho = q.number(
        "What is the intraclass correlation?",
        lambda: sigma**2 / (sigma**2 + noise**2),
        decimals=3,
        reference=lambda: cov2corr(sigma**2 + noise**2 * np.eye(2))[0, 1],
    )
    q.hint(f"Which share of the whole variance lies between the {cluster}s?")
    q.slip(sigma / (sigma + noise), "Use variances, and not standard deviations.")
    q.slip(1 - rho, "That is the share of the variance that comes from the noise.")
    q.step(1, r"The correlation is $\sigma_u^2 / (\sigma_u^2 + \sigma_\varepsilon^2)$.")
    q.step(1, f"This is ${sigma**2:.2f} / ({sigma**2:.2f} + {noise**2:.2f}) = {rho}$.")

    shrunk = q.number(
        "What is the model's estimate of the random intercept of North?",
        lambda: small_average * sigma**2 / (sigma**2 + noise**2 / few),
        decimals=2,
        reference=lambda: posterior_mode(small_average, few, sigma, noise),
    )
    q.hint("Keep the share of the average's variance that comes from real differences.")
    q.slip(small_average, "That is the raw average. The model shrinks it towards zero.")
    q.slip(rho * small_average, "Divide the variance of the noise by the size of the cluster.")
    q.step(1, r"We keep the share $\sigma_u^2 / (\sigma_u^2 + \sigma_\varepsilon^2 / m)$.")
    q.step(
        1,
        rf"""With $m = {few}$, the estimate is
           ${share(few):.4f} \times {small_average:.1f} = {shrunk}$.""",
    )

    q.choice(
        "Which of the two has the higher estimated random intercept?",
        right=truth,
        reference=their_order,
    )
    again = "Shrink each average by its own share, and then compare the results."
    q.option("small", "North has the higher estimate.", again)
    q.option("large", "South has the higher estimate.", again)
    q.hint("A larger cluster keeps a larger share of its average.")
    q.step(
        1,
        rf"""South keeps the share {share(many):.3f}, so its estimate is
           {share(many) * large_average:.2f}.""",
    )
    winner = "North" if truth == "small" else "South"
    q.step(1, f"North's estimate is {shrunk}, so {winner} has the higher one.")
    return q
