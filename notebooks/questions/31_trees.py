"""Questions on lesson 31, regression trees."""

import numpy as np
import pandas as pd
import statsmodels.api as sm

from glm_notebooks.questions import Question, pick, question, require

# What is counted, and the covariate.
STORIES = [
    ("calls to a help desk in a day", "number of new customers"),
    ("insects in a trap", "distance from a river (m)"),
    ("faults of a machine in a year", "age of the machine (months)"),
]
MERIT = {
    "Merit of a Poisson leaf": r"$n \bar y \log \bar y$, for $n$ counts with average $\bar y$"
}


def two_groups(x, y, cut):
    """The Poisson GLM with one mean on each side of the threshold."""
    return sm.GLM(y, sm.add_constant(1.0 * (x > cut)), sm.families.Poisson()).fit()


@question("compute", minutes=9, formulas=MERIT, asks=["gain of a split", "best of many tests"])
def judge_a_split(rng):
    """The gain of a split, a forecast beyond the data, and whether the usual test holds."""
    counted, covariate = pick(rng, STORIES)
    x = np.sort(rng.choice(np.arange(10, 50, 2), size=7, replace=False))
    n_left = pick(rng, [2, 3, 4, 5])
    n_right, cut = 7 - n_left, int(x[n_left - 1] + x[n_left]) // 2
    first, second = rng.permutation([rng.uniform(3, 5), rng.uniform(10, 15)])
    y = rng.poisson(np.where(x <= cut, first, second))
    require(y.min() > 0, "every count is positive")
    searched = pick(rng, [True, False])
    far = pick(rng, range(60, 80))

    def merit(counts):
        return counts.sum() * np.log(counts.mean())

    left, right = y[:n_left], y[n_left:]
    sums = [merit(y[:n]) + merit(y[n:]) for n in range(1, 7)]
    require(np.argmax(sums) + 1 == n_left, "a search would find this split")
    require(2 * (max(sums) - merit(y)) > 5, "the gain is clearly above the critical value")

    q = Question()
    q.say(f"""An analyst records $y$, the number of {counted}, and $x$, the {covariate}. The
          counts are independent and Poisson. Her regression tree has one split, which asks
          whether $x$ is at most the threshold {cut}. A leaf may be of any size.""")
    q.table(pd.DataFrame({"x": x, "y": y}))

    def their_gain():
        fit = two_groups(x, y, cut)
        return fit.null_deviance - fit.deviance

    gain = q.number(
        "What is the gain of this split?",
        lambda: (
            2
            * (
                np.sum(y[x <= cut]) * np.log(np.mean(y[x <= cut]))
                + np.sum(y[x > cut]) * np.log(np.mean(y[x > cut]))
                - np.sum(y) * np.log(np.mean(y))
            )
        ),
        decimals=1,
        reference=their_gain,
    )
    q.hint(
        "The gain is the fall in deviance. Find the merit before the split, and on each side."
    )
    q.slip(gain / 2, "That is the rise in log-likelihood. The deviance falls by twice as much.")
    q.slip(gain / np.log(10), "Use natural logarithms.")
    q.step(
        1,
        f"The left leaf has {n_left} counts with total {left.sum()}. "
        f"The right leaf has {n_right} with total {right.sum()}.",
    )
    q.step(
        1,
        f"Their merits are {merit(left):.2f} and {merit(right):.2f}. "
        f"Before the split, the merit is {merit(y):.2f}.",
    )
    q.step(1, f"The gain is twice the rise in the total merit, which gives {gain}.")

    forecast = q.number(
        f"What does the tree forecast at $x = {far}$?",
        lambda: np.mean(y[x > cut]),
        decimals=2,
        reference=lambda: two_groups(x, y, cut).predict([[1, 1]])[0],
    )
    q.hint("Answer the tree's question, and see which leaf you reach.")
    q.slip(left.mean(), "That is the forecast of the other leaf.")
    q.slip(y.mean(), "That is the average of all the rows. Use only the leaf that you reach.")
    q.step(1, f"This value goes right. The forecast is the average of that leaf, {forecast}.")

    if searched:
        how = f"She tried every threshold on these data, and {cut} gave the largest gain."
        why = (
            "The largest of several gains tends to be larger than the gain of one fixed split."
        )
    else:
        how = f"She took the threshold {cut} from an earlier study, before she saw these data."
        why = (
            "The threshold was fixed in advance, so this is an ordinary likelihood-ratio test."
        )
    q.choice(
        f"""{how} She calls a split significant if its gain is above 3.84, the 5% critical
        value of chi-squared with one degree of freedom. If the mean did not depend on $x$,
        how often would her whole procedure give a significant split?""",
        right="more" if searched else "about",
        reference=None,
    )
    q.option("about", "In about 5% of samples.", why)
    q.option("more", "In well over 5% of samples.", why)
    q.option("less", "In well under 5% of samples.", why)
    q.hint("Did these data have any part in choosing the threshold?")
    q.step(1, why)
    q.step(1, f"So the rate of false findings is {'well over' if searched else 'about'} 5%.")
    return q
