"""Questions on lesson 21, building a model."""

import numpy as np
import pandas as pd
from scipy import optimize, stats

from glm_notebooks.questions import Question, pick, question, require
from helpers.lesson import plots

DEVIANCE = {
    "Bernoulli deviance": r"$D = -2 \sum_i [\, y_i \log \mu_i + (1 - y_i) \log (1 - \mu_i) \,]$"
}
AIMS = [
    "A bank wants to predict whether a borrower will miss a payment.",
    "A hospital wants to predict whether a patient will return within a month.",
    "A college wants to predict whether a student will leave a course early.",
    "A factory wants to predict whether a machine will break within a year.",
]


@question(
    "compute",
    minutes=7,
    formulas=DEVIANCE,
    tells=["Bernoulli log-likelihood", "logistic log-likelihood"],
    asks=["cross-validation"],
)
def held_out_deviance(rng):
    """Pick the right predictions for a fold, and find its part of the deviance."""
    aim = pick(rng, AIMS)
    folds = pick(rng, [5, 10])
    n = pick(rng, [30, 40, 60, 80]) * folds
    fold, other = rng.choice(np.arange(1, folds + 1), 2, replace=False)
    ones = pick(rng, [1, 3])  # with two, confusing yes and no would give the same total
    y = rng.permutation(np.arange(4) < ones).astype(int)
    share = round(rng.uniform(0.2, 0.42), 2)
    chance = rng.uniform(0.25, 0.8, 4)
    seen = chance + rng.uniform(0.05, 0.15, (2, 4))
    mu, everything, wrong_fold = np.round(
        np.where(y, [chance, *seen], 1 - np.array([chance, *seen])), 2
    )
    columns = [
        (f"fit without fold {fold}", mu),
        (f"fit without fold {other}", wrong_fold),
        ("fit to all rows", everything),
    ]

    def deviance(means):
        return -2 * stats.bernoulli.logpmf(y, means).sum()

    q = Question()
    q.say(f"""{aim} The response $y$ is 1 for yes. A logistic regression is judged by
        cross-validation, with {n} rows in {folds} folds of equal size. The table shows four
        rows of fold {fold}, and the probability of yes that each of three fits gives them.""")
    q.table(
        pd.DataFrame(
            {"$y$": y}
            | {
                columns[k][0]: [f"{value:.2f}" for value in columns[k][1]]
                for k in rng.permutation(3)
            }
        )
    )

    total = q.number(
        "How much do these four rows add to the cross-validated deviance?",
        lambda: -2 * np.sum(y * np.log(mu) + (1 - y) * np.log(1 - mu)),
        decimals=2,
        reference=lambda: deviance(mu),
    )
    q.hint("Each row must be predicted by a fit that never saw it.")
    q.slip(deviance(everything), "That fit has seen these rows, so this is training deviance.")
    q.slip(
        deviance(wrong_fold), f"The fit without fold {other} has seen the rows of fold {fold}."
    )
    q.slip(total / 2, "You have left out the factor of 2.")
    happened = ", ".join(f"{value:.2f}" for value in np.where(y, mu, 1 - mu))
    q.step(1, f"Only the fit without fold {fold} has not seen these rows.")
    q.step(1, f"It gives what really happened the probabilities {happened}.")
    q.step(1, f"Minus twice the sum of their logarithms is {total}.")

    null = q.number(
        "A model with no covariates gives each of these rows a held-out probability of "
        f"{share:.2f} for yes. How much do they add to its cross-validated deviance?",
        lambda: -2 * np.sum(y * np.log(share) + (1 - y) * np.log(1 - share)),
        decimals=2,
        reference=lambda: deviance(share),
    )
    q.hint("Use the same formula, with one probability for all four rows.")
    q.slip(-8 * np.log(share), "A row with $y = 0$ needs the probability of no.")
    terms = rf"{ones} \times \log {share:.2f} + {4 - ones} \times \log {1 - share:.2f}"
    q.step(1, rf"This is $-2 \, ({terms}) = {null}$.")
    return q


@question("read a plot", minutes=5, asks=["cross-validation"])
def choose_the_strength(rng):
    """Tell the two deviances apart, choose a penalty, and name the fault of another."""
    aim = pick(rng, AIMS)
    n, columns = pick(rng, [300, 350, 400]), pick(rng, [40, 50, 60, 80])
    strengths = [0.3, 1, 3, 10, 30, 100, 300]
    places = np.arange(7)
    best = pick(rng, [2, 3, 4])
    training = n * (rng.uniform(0.45, 0.55) + 0.5 * (places / 6) ** 2)
    # As in real fits, the gap between the curves shrinks as the penalty grows.
    gap = 0.06 * n + 0.35 * (training[-1] - training)
    held_out = (training + gap)[np.maximum(places, best)]
    held_out += n * rng.uniform(0.06, 0.08) * np.maximum(best - places, 0) ** 1.4
    names = rng.permutation(["curve P", "curve Q"])
    side = pick(rng, ["weak", "strong"])

    fig = plots.figure(6.4, 3.2)
    ax = fig.add_subplot(xlabel="strength of the penalty, λ", ylabel="deviance")
    ax.set(xticks=places, xticklabels=[str(strength) for strength in strengths])
    curves = dict(zip(names, [training, held_out], strict=True))
    ax.plot(places, curves["curve P"], "o-", color=plots.BLUE, label="curve P")
    ax.plot(places, curves["curve Q"], "s--", color=plots.BLACK, label="curve Q")
    plots.add_legend(fig)

    q = Question()
    q.say(f"""{aim} It has {n} rows and {columns} standardised covariates, and fits ridge
        logistic regressions. One curve is the training deviance, and the other is the
        cross-validated deviance.""")
    q.figure(fig, "Two deviances against seven strengths of the penalty.")

    q.choice(
        "Which strength should be used for predictions?",
        right=str(strengths[best]),
        reference=None,
        ordered=True,
    )
    for strength in strengths:
        q.option(
            str(strength),
            rf"$\lambda = {strength}$",
            "The cross-validated deviance is not lowest there.",
        )
    q.hint("Which deviance can only rise as the penalty grows?")
    q.step(0, f"The training deviance is {names[0]}, which is lower, and which only rises.")
    q.step(1, f"We choose by the cross-validated deviance, which is {names[1]}.")
    q.step(1, rf"It is lowest at $\lambda = {strengths[best]}$.")

    extreme = strengths[0 if side == "weak" else -1]
    q.choice(
        r"Compared with the best strength, what do we expect of the slopes at "
        rf"$\lambda = {extreme}$?",
        right=side,
        reference=None,
    )
    look = "A stronger penalty pulls harder towards zero, and so the slopes vary less."
    q.option("weak", "They are shrunk less, and vary more between samples.", look)
    q.option("strong", "They are shrunk more, and vary less between samples.", look)
    q.option("both less", "They are shrunk less, and vary less between samples.", look)
    q.option("both more", "They are shrunk more, and vary more between samples.", look)
    q.hint("A penalty makes a trade between bias and variance.")
    q.step(
        1,
        "This penalty is weaker than the best, so it pulls less hard towards zero."
        if side == "weak"
        else "This penalty is stronger than the best, so it pulls harder towards zero.",
    )
    q.step(
        1,
        "So the slopes are shrunk less, and vary more."
        if side == "weak"
        else "So the slopes are shrunk more, and vary less.",
    )
    return q


# The penalty as printed and as a function, its derivative, and the estimate.
PENALTIES = {
    "half square": (
        r"\frac{\lambda}{2} \beta^2",
        lambda b: b**2 / 2,
        r"\lambda \beta",
        r"T / (S + \lambda)",
    ),
    "square": (r"\lambda \beta^2", lambda b: b**2, r"2 \lambda \beta", r"T / (S + 2 \lambda)"),
    "half square from one": (
        r"\frac{\lambda}{2} (\beta - 1)^2",
        lambda b: (b - 1) ** 2 / 2,
        r"\lambda (\beta - 1)",
        r"(T + \lambda) / (S + \lambda)",
    ),
    "square from one": (
        r"\lambda (\beta - 1)^2",
        lambda b: (b - 1) ** 2,
        r"2 \lambda (\beta - 1)",
        r"(T + 2 \lambda) / (S + 2 \lambda)",
    ),
}


@question("derive", minutes=9, tells=["Gaussian log-likelihood"], asks=["penalised estimate"])
def one_penalised_slope(rng):
    """The penalised estimate of one slope, and where a very strong penalty takes it."""
    name = pick(rng, PENALTIES)
    penalty, cost, pull, formula = PENALTIES[name]
    S, T, strength = rng.integers([20, 55, 6], [40, 90, 20]).tolist()
    estimates = {
        "half square": lambda: T / (S + strength),
        "square": lambda: T / (S + 2 * strength),
        "half square from one": lambda: (T + strength) / (S + strength),
        "square from one": lambda: (T + 2 * strength) / (S + 2 * strength),
    }
    values = np.sort([estimate() for estimate in estimates.values()])
    require(np.diff(values).min() > 0.005, "the four formulas give different numbers")

    def their_estimate(weight=strength):
        return optimize.minimize_scalar(lambda b: S * b**2 / 2 - T * b + weight * cost(b)).x

    q = Question()
    q.say(rf"""A Gaussian regression has one slope, no intercept, and $\sigma = 1$. Apart from a
        constant, $\ell(\beta) = -\frac12 \sum_i (y_i - \beta x_i)^2$. Write
        $S = \sum_i x_i^2$ and $T = \sum_i x_i y_i$.
        We maximise $\ell(\beta) - {penalty}$.""")

    q.choice(
        "Which formula gives the slope at the maximum?",
        on_paper=r"Derive the slope at the maximum, in terms of $S$, $T$ and $\lambda$.",
        right=name,
        reference=lambda: min(
            estimates, key=lambda key: abs(estimates[key]() - their_estimate())
        ),
    )
    for key, other in PENALTIES.items():
        q.option(key, f"${other[3]}$", f"That belongs to the penalty ${other[0]}$.")
    q.hint("Differentiate the log-likelihood and the penalty separately.")
    q.step(1, r"The derivative of $\ell$ is $\sum_i (y_i - \beta x_i) \, x_i = T - S \beta$.")
    q.step(1, f"The derivative of the penalty is ${pull}$.")
    q.step(1, rf"The two are equal at $\beta = {formula}$.")

    estimate = q.number(
        rf"Find the penalised estimate when $S = {S}$, $T = {T}$ and $\lambda = {strength}$.",
        estimates[name],
        decimals=3,
        reference=their_estimate,
    )
    q.hint("Put the numbers into your formula.")
    q.slip(T / S, "That is the estimate with no penalty.")
    q.step(1, f"The formula gives {estimate}.")

    truth = "one" if "from one" in name else "zero"
    limits = {"zero": 0, "one": 1, "plain": T / S}
    q.choice(
        r"With the same data, $\lambda$ is made enormous. Where is the maximum now?",
        right=truth,
        reference=lambda: min(limits, key=lambda key: abs(limits[key] - their_estimate(1e6))),
    )
    look = "Ask which slope makes this penalty smallest."
    q.option("zero", "At a slope very close to 0.", look)
    q.option("one", "At a slope very close to 1.", look)
    q.option("plain", "At a slope very close to $T / S$.", "That is the fit with no penalty.")
    q.hint("An enormous penalty matters much more than the log-likelihood.")
    q.step(1, f"The penalty now decides, and it is smallest at a slope of {limits[truth]}.")
    return q


@question(
    "find a fault",
    minutes=6,
    asks=["cross-validation", "best of many tests"],
    tells=["held-out data"],
)
def who_chose_and_who_judged(rng):
    """Did the rows that judge a model help to build it? And the risk of a false finding."""
    aim = pick(rng, AIMS)
    columns = pick(rng, range(12, 61))
    level = pick(rng, [0.01, 0.02, 0.05])
    truth = pick(rng, ["fitted", "chose", "fair"])
    procedure = pick(
        rng,
        {
            "fitted": [
                "fixes a model in advance, fits it to all the rows, and reports its "
                "error rate on a random fifth of those rows",
                "fixes a ridge penalty in advance, fits all the rows, and reports the "
                "share of them that the fit predicts wrongly",
            ],
            "chose": [
                "cross-validates 300 models on the same folds, and reports the lowest of "
                "their cross-validated error rates",
                "fits 300 models to half of the rows, and reports the lowest of their "
                "error rates on the other half",
            ],
            "fair": [
                "sets a random third of the rows aside, chooses and fits a model on the "
                "rest, and reports its error rate on that third",
                "holds out each fold in turn, chooses and fits a model on the other "
                "folds alone, and reports the error rate of all the held-out predictions",
            ],
        }[truth],
    )

    q = Question()
    q.say(
        f"{aim} There are {columns} covariates, and the rows are "
        f"independent. An analyst {procedure}."
    )

    q.choice(
        "As a guide to the error rate on new data, is the reported number fair?",
        on_paper="""As a guide to the error rate on new data, is the reported number fair, or
        does it tend to be too high or too low? Give your reason.""",
        right=truth,
        reference=None,
    )
    look = "Follow the rows on which the number is measured. What else were they used for?"
    q.option("fitted", "It is too low. Each row was predicted by a fit that saw it.", look)
    q.option("chose", "It is too low. The rows were held out, but chose the model.", look)
    q.option("fair", "It is fair. No row helped to fit or choose its own model.", look)
    q.hint("A row can help to build a model by being fitted, or by guiding a choice.")
    used, result = {
        "fitted": (
            "The rows that are predicted were also fitted.",
            "So the number tends to be too low.",
        ),
        "chose": (
            "Each prediction is for a held-out row, but those rows chose among the models.",
            "The winner was partly lucky, so its number tends to be too low.",
        ),
        "fair": (
            "Both the choice and the fit were made without the rows that are predicted.",
            "Those rows are like new data, so the number is fair.",
        ),
    }[truth]
    q.step(1, used)
    q.step(1, result)

    chance = q.number(
        f"A second analyst tests each of the {columns} covariates alone. "
        "Suppose that all are useless, "
        "and that the tests are independent. What is the probability that the smallest "
        f"p-value is below {level}?",
        lambda: 1 - (1 - level) ** columns,
        decimals=3,
        reference=lambda: stats.binom.sf(0, columns, level),
    )
    q.hint("First find the probability that no p-value is that small.")
    q.slip(level, "That is for one covariate, chosen in advance.")
    q.slip(1 - chance, "That is the probability that no p-value is so small.")
    q.slip(columns * level, "That is the mean number of small p-values, and not a probability.")
    q.step(1, f"Each p-value is above {level} with probability {1 - level:.2f}.")
    q.step(
        1,
        "So at least one is below it with probability "
        f"$1 - {1 - level:.2f}^{{{columns}}} = {chance}$.",
    )
    return q
