"""Questions on lesson 25, excess zeros."""

import math

import numpy as np
from scipy import stats
from statsmodels.distributions.discrete import truncatedpoisson, zipoisson

from glm_notebooks.questions import Question, pick, question, require

PROBABILITY = {"Poisson probability": r"$f(y \mid \mu) = \mu^y \, e^{-\mu} / y!$"}

# The row, what is counted, and the covariate.
STORIES = [
    ("visitor", "fish that a visitor to a lake catches", "the size of the visitor's group"),
    ("person", "visits that a person makes to a dentist", "the person's age, in decades"),
    ("plant", "insects on a plant", "the age of the plant, in years"),
    (
        "customer",
        "orders that a customer makes in a month",
        "the customer's years with the shop",
    ),
]


@question(
    "compute",
    minutes=10,
    formulas=PROBABILITY,
    asks=["hurdle probability", "zero-inflated probability", "logit link"],
)
def two_kinds_of_zero(rng):
    """Probabilities under a hurdle model or a zero-inflated one, and the meaning of a slope."""
    row, counted, covariate = pick(rng, STORIES)
    hurdle = pick(rng, [True, False])
    x = pick(rng, [2, 3, 4, 5])
    slope = round(pick(rng, [-1, 1]) * rng.uniform(0.2, 0.5), 2)
    intercept = round(rng.uniform(-1, 1) - slope * x, 2)
    m = round(rng.uniform(1.1, 2.4), 1)
    y = pick(rng, [2, 3])
    require(len({x, y, m}) == 3, "the covariate, the count and the mean differ")
    eta = intercept + slope * x
    require(abs(eta) > 0.2, "the probability is not near a half")
    p = 1 / (1 + np.exp(-eta))
    f0, fy = np.exp(-m), m**y * np.exp(-m) / math.factorial(y)

    def their_probability(count, at=x):
        chance = stats.logistic.cdf(intercept + slope * at)
        if not hurdle:
            return zipoisson.pmf(count, m, chance)
        if count == 0:
            return stats.bernoulli.pmf(0, chance)
        return chance * truncatedpoisson.pmf(count, m, 0)

    q = Question()
    q.say(f"The response is the number of {counted}. The covariate $x$ is {covariate}.")
    if hurdle:
        letter = r"\pi"
        q.say(rf"""In a hurdle model, $\pi$ is the probability of a count above zero. The count
              part is zero-truncated Poisson. Before its zero is removed, it has the mean
              {m:.1f}, at every $x$.""")
    else:
        letter = "q"
        q.say(f"""A *zero-inflated* model makes the count in two stages. With probability
              $q$, the count has to be 0, which is called a *structural zero*. Otherwise it is
              an ordinary Poisson count, with the mean {m:.1f} at every $x$.""")
    q.say(rf"""The fit gives $\log \frac{{{letter}}}{{1 - {letter}}} = {intercept:.2f}
          {slope:+.2f} \, x$. One {row} has $x = {x}$.""")

    def zero_by_hand():
        chance = 1 / (1 + np.exp(-intercept - slope * x))
        return 1 - chance if hurdle else chance + (1 - chance) * np.exp(-m)

    def count_by_hand():
        chance = 1 / (1 + np.exp(-intercept - slope * x))
        ordinary = m**y * np.exp(-m) / math.factorial(y)
        return chance * ordinary / (1 - np.exp(-m)) if hurdle else (1 - chance) * ordinary

    zero = q.number(
        f"What is the probability of a count of 0 for this {row}?",
        zero_by_hand,
        decimals=3,
        reference=lambda: their_probability(0),
    )
    q.hint("In how many ways can this model give a zero?")
    q.step(1, f"The log-odds are ${eta:.2f}$, so ${letter} = {p:.4f}$.")
    if hurdle:
        q.slip(p, "That is the probability of a count above zero.")
        q.slip(1 - p + p * f0, "In a hurdle model, the count part cannot give a zero.")
        q.step(1, rf"Only the zero part gives zeros, so the probability is $1 - \pi = {zero}$.")
    else:
        q.slip(p, "That is only the structural zero. A Poisson count can be zero too.")
        q.slip(p + f0, "Only the rows that are not structural zeros get a Poisson count.")
        q.step(1, rf"A zero arises in two ways: $q + (1 - q) \, e^{{-{m:.1f}}} = {zero}$.")

    count = q.number(
        f"What is the probability of a count of exactly {y} for this {row}?",
        count_by_hand,
        decimals=3,
        reference=lambda: their_probability(y),
    )
    q.hint("Two things must happen. Multiply their probabilities.")
    q.slip(fy, "That is the ordinary Poisson probability, with no model for the zeros.")
    if hurdle:
        q.step(1, f"The Poisson probabilities are $f(0) = {f0:.4f}$ and $f({y}) = {fy:.4f}$.")
        q.slip(p * fy, "The count part has no zero, so divide by $1 - f(0)$.")
        q.step(1, rf"The probability is $\pi \, f({y}) / (1 - f(0)) = {count}$.")
    else:
        q.step(1, f"The Poisson probability is $f({y}) = {fy:.4f}$.")
        q.slip(p * fy, "A Poisson count is drawn with the probability $1 - q$, and not $q$.")
        q.step(1, rf"The probability is $(1 - q) \, f({y}) = {count}$.")

    truth = "fewer" if (slope > 0) == hurdle else "more"
    q.choice(
        "In this model, what happens to the probability of a zero as $x$ rises?",
        right=truth,
        reference=lambda: (
            "more" if their_probability(0, x + 1) > their_probability(0) else "fewer"
        ),
    )
    again = "Look at the sign of the slope, and at the event whose log-odds it changes."
    q.option("more", "It rises.", again)
    q.option("fewer", "It falls.", again)
    q.option(
        "same", "It stays the same.", "The Poisson mean is fixed, but the log-odds are not."
    )
    q.hint(f"Of which event is ${letter}$ the probability?")
    moves = "rises" if slope > 0 else "falls"
    zeros = "more" if truth == "more" else "less"
    q.step(1, f"As $x$ rises, ${letter}$ {moves}. So zeros become {zeros} common.")
    return q
