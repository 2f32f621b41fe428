"""Questions on lesson 32, neural networks."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from statsmodels.tools.numdiff import approx_fprime

from glm_notebooks.questions import Question, pick, question, require

# What is counted, and the covariate.
STORIES = [
    ("visitors to a museum in an hour", "temperature"),
    ("birds in a wood", "height above the sea"),
    ("orders at a bakery in an hour", "time of day"),
]
TANH = {
    "Definition of tanh": r"$\tanh(a) = (e^a - e^{-a}) / (e^a + e^{-a})$",
    "Derivative of tanh": r"$\frac{d}{da} \tanh(a) = 1 - \tanh^2(a)$",
}


@question(
    "compute",
    minutes=9,
    formulas=TANH,
    asks=["back-propagation", "Poisson score"],
    tells=["log link"],
)
def forwards_and_back(rng):
    """One row's mean and derivative in a small network, and which of three runs to keep."""
    counted, covariate = pick(rng, STORIES)
    b0 = round(rng.uniform(1.4, 2.0), 1)
    b1 = pick(rng, [-0.8, -0.7, -0.6, 0.6, 0.7, 0.8])
    g0, g1 = pick(rng, [-0.4, -0.3, -0.2, 0.2, 0.3, 0.4]), pick(rng, [0.4, 0.5, 0.6, 0.7])
    x, y = pick(rng, [-1.8, -1.5, -1.4, 1.4, 1.5, 1.8]), pick(rng, range(2, 14))
    require(len({b0, abs(b1), abs(g0), g1, abs(x), y}) == 6, "the given numbers differ")
    inside = g0 + g1 * x
    unit = np.tanh(inside)
    require(0.45 < abs(inside) < 1.2, "the unit is neither straight nor flat")
    require(abs(y - np.exp(b0 + b1 * unit)) > 1.5, "the residual is not small")

    def their_mean(slope):
        frozen = sm.GLM([y], [[1, np.tanh(g0 + slope * x)]], sm.families.Poisson())
        return frozen.predict([b0, b1])[0]

    def their_derivative():
        def log_likelihood(slope):
            return stats.poisson.logpmf(y, their_mean(slope[0]))

        return approx_fprime(np.array([g1]), log_likelihood, centered=True).item()

    q = Question()
    q.say(rf"""A neural network with one hidden unit forecasts the number of {counted}, from
          $x$, the scaled {covariate}. It uses the Poisson likelihood, with
          $\log \mu = \beta_0 + \beta_1 \tanh(\gamma_0 + \gamma_1 x)$. At present
          $\beta_0 = {b0}$, $\beta_1 = {b1}$, $\gamma_0 = {g0}$ and $\gamma_1 = {g1}$.
          One row has $x = {x}$ and $y = {y}$.""")

    mu = q.number(
        "What is the mean $\\mu$ for this row?",
        lambda: np.exp(b0 + b1 * np.tanh(g0 + g1 * x)),
        decimals=2,
        reference=lambda: their_mean(g1),
    )
    q.hint("Find the unit's input, then the unit, and then the predictor.")
    q.slip(np.log(mu), "That is the predictor. The mean is its exponential.")
    q.slip(np.exp(b0 + b1 * inside), "You have left out the activation function.")
    q.step(1, f"The input is {inside:.2f}, so the unit is $B = {unit:.4f}$.")
    q.step(1, f"The predictor is {np.log(mu):.4f}, and its exponential is {mu}.")

    derivative = q.number(
        r"""What is the derivative of this row's log-likelihood with respect to $\gamma_1$?
        Include no penalty.""",
        lambda: (y - mu) * b1 * (1 - np.tanh(g0 + g1 * x) ** 2) * x,
        decimals=2,
        reference=their_derivative,
    )
    q.hint("Work backwards: the likelihood, the predictor, the unit, and its input.")
    q.slip(derivative / x, r"That is for $\gamma_0$. The last stage gives a factor of $x$.")
    q.slip(derivative / b1, r"The unit reaches the predictor through $\beta_1$.")
    q.slip(-derivative, r"The residual is $y - \mu$.")
    q.step(1, rf"The derivative with respect to the predictor is $y - \mu = {y - mu:.3f}$.")
    q.step(
        1,
        rf"The rest give $\beta_1 = {b1}$, $1 - B^2 = {1 - unit**2:.4f}$ and $x = {x}$.",
    )
    q.step(1, f"The product of the four is {derivative}.")

    heights = -pick(rng, range(400, 900)) - rng.choice(np.arange(0, 120, 15), 3, replace=False)
    runs = ["first", "second", "third"]
    best = runs[np.argmax(heights)]
    q.say("""A larger network is trained on all the rows, from three random starts. Its score
          agrees with finite differences, and each run ends with a penalised score of zero.""")
    q.table(pd.DataFrame({"run": runs, "penalised log-likelihood": heights}))
    q.choice("Which parameters should be kept?", right=best, reference=None, ordered=True)
    for run in runs:
        q.option(run, f"Those of the {run} run.", "Another run reached a higher value.")
    q.option(
        "average", "The average of all three.", "A point between peaks may lie in a valley."
    )
    q.hint("The penalised log-likelihood of a network can have many peaks.")
    q.step(1, f"The runs found different local maxima, and that of the {best} is the highest.")
    return q
