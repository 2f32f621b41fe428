"""Questions on lesson 29, Bayesian regression."""

import numpy as np
import pandas as pd
from scipy import special, stats
from statsmodels.tools.numdiff import approx_hess

from glm_notebooks.questions import Question, pick, question, require

# The event, and the new case for which we predict it.
STORIES = [
    ("a pump fails", "a pump that runs at a very high pressure"),
    ("a patient has a side effect", "a patient who takes a high dose"),
    ("a seedling dies", "a seedling in very salty soil"),
]
CHANGES = {
    "narrower": r"$\tau$ is made much smaller, with the same data",
    "wider": r"$\tau$ is made much larger, with the same data",
    "more data": r"far more data of the same kind are collected, with the same $\tau$",
}


@question(
    "compute",
    minutes=10,
    asks=[
        "Bayes' theorem",
        "posterior predictive probability",
        "penalty of a normal prior",
    ],
    tells=["standard error from information"],
)
def average_over_curves(rng):
    """A prediction from three curves, a posterior's width, and the pull of a prior."""
    event, case = pick(rng, STORIES)
    prior = np.array(pick(rng, [[0.5, 0.3, 0.2], [0.6, 0.3, 0.1], [0.4, 0.4, 0.2]]))
    likelihood = np.array([rng.integers(1, 4), *rng.choice(range(4, 10), 2, replace=False)])
    likelihood = likelihood / 1000
    risk = rng.uniform([0.1, 0.45, 0.85], [0.3, 0.7, 0.99]).round(2)
    products = prior * likelihood
    posterior = products / products.sum()

    q = Question()
    q.say(f"""A logistic regression gives the probability that {event}. We want to predict
          this for {case}. Suppose first that only three curves are possible.""")
    columns = {
        "curve": ["flat", "moderate", "steep"],
        "prior probability": prior,
        "likelihood": likelihood,
        "risk for the new case": risk,
    }
    q.table(pd.DataFrame(columns))

    predicted = q.number(
        "Find the posterior predictive probability for the new case.",
        lambda: np.sum(prior * likelihood * risk) / np.sum(prior * likelihood),
        decimals=3,
        reference=lambda: special.softmax(np.log(prior) + np.log(likelihood)) @ risk,
    )
    q.hint("Find the posterior probability of each curve first.")
    q.slip(prior @ risk, "You have weighted the risks by the prior. Use the posterior.")
    q.slip(likelihood @ risk / likelihood.sum(), "You have left out the prior.")
    q.slip(
        risk[posterior.argmax()], "That is the most probable curve alone. Average all three."
    )
    listed = ", ".join(f"{value:.4f}" for value in products)
    q.step(1, f"Prior times likelihood gives {listed}.")
    listed = ", ".join(f"{value:.4f}" for value in posterior)
    q.step(1, f"Dividing by their total gives the posterior probabilities {listed}.")
    q.step(1, f"Multiplying each by its risk, and adding, gives {predicted}.")

    tau, J = pick(rng, [0.4, 0.5, 0.8, 2]), round(rng.uniform(1, 6), 1)
    require(tau < 1 or J < 2, "the prior makes a visible difference")
    require(abs(J - tau**-2) > 0.2, "the data and the prior give different information")

    def their_sd():
        def log_posterior(beta):
            return stats.norm.logpdf(beta[0], 1, J**-0.5) + stats.norm.logpdf(beta[0], 0, tau)

        return (-approx_hess([0.5], log_posterior)[0, 0]) ** -0.5

    q.say(rf"""Now let the slope take any value, and treat the intercept as known. The slope's
          prior is normal, with mean 0 and standard deviation $\tau = {tau}$. At the posterior
          mode, the data alone give the slope an information of $J = {J}$. You are given that
          the posterior is nearly normal, with variance $1 / (J + \lambda)$. Here $\lambda$ is
          the strength of the ridge penalty that matches the prior.""")
    sd = q.number(
        "Find the slope's posterior standard deviation.",
        lambda: 1 / np.sqrt(J + 1 / tau**2),
        decimals=3,
        reference=their_sd,
    )
    q.hint(r"Compare the logarithm of the prior with the penalty $\lambda \beta^2 / 2$.")
    q.slip(J**-0.5, "You have left out the prior.")
    q.slip((J + 1 / tau) ** -0.5, r"The strength of the penalty is $1 / \tau^2$.")
    q.slip(sd**2, "That is the variance. Take its square root.")
    q.step(1, rf"Here $\lambda = 1 / {tau}^2$, so $J + \lambda = {J + tau**-2:.3f}$.")
    q.step(1, f"One over its square root is {sd}.")

    change = pick(rng, CHANGES)
    q.choice(
        f"What happens to the slope's posterior if {CHANGES[change]}?",
        right=change,
        reference=None,
    )
    effects = {
        "narrower": "It becomes narrower, and its mode moves towards 0.",
        "wider": "It becomes wider, and its mode nears the maximum likelihood estimate.",
        "more data": "It becomes narrower, and its mode nears the maximum likelihood estimate.",
    }
    for key, text in effects.items():
        q.option(key, text, f"That happens if {CHANGES[key]}.")
    q.option(
        "neither",
        "It becomes wider, and its mode moves towards 0.",
        "A stronger pull towards 0 also makes the posterior narrower.",
    )
    q.hint(r"Does $J + \lambda$ rise or fall? Do the data or the prior now supply more of it?")
    q.step(1, effects[change])
    return q
