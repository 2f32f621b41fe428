"""Questions on lesson 1, Bayes' theorem."""

import numpy as np
import pandas as pd
from scipy import optimize, special, stats

from glm_notebooks.questions import Question, pick, question, require
from helpers.lesson import plots

# Each story: what is tested, the state that the test looks for, and the other state.
TESTS = [
    ("A vet uses a blood test on cows.", "cows", "infected", "healthy"),
    ("A factory uses an X-ray test on pipes.", "pipes", "cracked", "sound"),
    ("A bank uses an automatic test on banknotes.", "banknotes", "forged", "genuine"),
    ("A laboratory uses a quick test on wells.", "wells", "polluted", "clean"),
]
# Each story: the trials, and what counts as a 1.
TRIALS = [
    ("A gardener plants seeds.", "a seed grows"),
    ("An engineer tests batteries.", "a battery lasts for a year"),
    ("A doctor gives patients a new drug.", "a patient recovers"),
    ("A biologist watches eggs from different nests.", "an egg hatches"),
]


def their_estimate(s, n):
    def minus_log_likelihood(mu):
        return -stats.binom.logpmf(s, n, mu)

    return optimize.minimize_scalar(minus_log_likelihood, bounds=(0.001, 0.999)).x


@question("compute", minutes=7, asks=["Bayes' theorem"])
def after_one_result(rng):
    """From a prior, a sensitivity and a specificity to a posterior."""
    opening, things, bad, good = pick(rng, TESTS)
    result = pick(rng, ["positive", "negative"])
    prior = round(rng.uniform(*{"positive": (0.02, 0.2), "negative": (0.3, 0.6)}[result]), 2)
    sensitivity = round(rng.uniform(0.65, 0.92), 2)
    specificity = round(rng.uniform(0.7, 0.96), 2)
    chances = np.array([prior, sensitivity, specificity])
    require(len(set(np.round([*chances, *(1 - chances)], 2))) == 6, "no two chances are equal")
    if result == "positive":
        if_bad, if_good = sensitivity, 1 - specificity
    else:
        if_bad, if_good = 1 - sensitivity, specificity

    def their_log_products():
        positive = int(result == "positive")
        evidence = stats.bernoulli.logpmf(positive, [sensitivity, 1 - specificity])
        return stats.bernoulli.logpmf([1, 0], prior) + evidence

    q = Question()
    q.say(f"""{opening} The test is positive with probability {sensitivity:.2f} for {bad}
          {things}, and negative with probability {specificity:.2f} for {good} ones. Of all the
          {things}, a share of {prior:.2f} are {bad}, and the rest are {good}. One of them is
          picked at random and tested.""")

    total = q.number(
        f"What is the probability that the result is {result}?",
        {
            "positive": lambda: prior * sensitivity + (1 - prior) * (1 - specificity),
            "negative": lambda: prior * (1 - sensitivity) + (1 - prior) * specificity,
        }[result],
        decimals=4,
        reference=lambda: np.exp(special.logsumexp(their_log_products())),
    )
    q.hint(f"A {result} result has two possible causes. Find a product for each, and add.")
    q.slip(prior * if_bad, f"That counts only the {bad} {things}.")
    q.slip(prior * if_bad + if_good, f"Multiply by the prior of the {good} {things} too.")
    q.step(1, f"The likelihoods are {if_bad:.2f} for *{bad}* and {if_good:.2f} for *{good}*.")
    q.step(
        1,
        rf"The total is ${prior:.2f} \times {if_bad:.2f} + {1 - prior:.2f} \times "
        rf"{if_good:.2f} = {total}$.",
    )

    posterior = q.number(
        f"The result is {result}. What is now the probability that this one is {bad}?",
        {
            "positive": lambda: prior * sensitivity / total,
            "negative": lambda: prior * (1 - sensitivity) / total,
        }[result],
        decimals=3,
        reference=lambda: special.softmax(their_log_products())[0],
    )
    q.hint("Multiply the prior by the likelihood, and divide by the total of both products.")
    q.slip(if_bad, "That is the likelihood. It has the condition the other way round.")
    q.slip(prior * if_bad, "Divide that product by the probability of the result.")
    q.slip(if_bad / (if_bad + if_good), "You have left out the prior.")
    q.step(1, "The posterior is the prior times the likelihood, divided by the total.")
    q.step(1, rf"This is ${prior:.2f} \times {if_bad:.2f} / {total} = {posterior}$.")
    return q


@question("read a report", minutes=6)
def four_boxes(rng):
    """Conditional probabilities from a table, and which of them depend on the prior."""
    opening, things, bad, good = pick(rng, TESTS)
    n_bad, n_good = rng.integers(60, 140), rng.integers(200, 400)
    caught = rng.binomial(n_bad, rng.uniform(0.6, 0.85))
    alarms = rng.binomial(n_good, rng.uniform(0.08, 0.25))
    missed, cleared = n_bad - caught, n_good - alarms
    require(len({caught, missed, alarms, cleared}) == 4, "no two counts are equal")
    is_bad = np.repeat([1, 1, 0, 0], [caught, missed, alarms, cleared])
    is_positive = np.repeat([1, 0, 1, 0], [caught, missed, alarms, cleared])
    name = pick(rng, ["sensitivity", "specificity"])
    right, wrong, other = {
        "sensitivity": (caught, missed, alarms),
        "specificity": (cleared, alarms, missed),
    }[name]

    def their_rate():
        if name == "sensitivity":
            return stats.tmean(is_positive[is_bad == 1])
        return stats.tmean(1 - is_positive[is_bad == 0])

    q = Question()
    q.say(f"""{opening} The test should be positive for {bad} {things}. The table counts its
          results for {things} whose true state was found later.""")
    q.table(
        pd.DataFrame(
            {"state": [bad, good], "positive": [caught, alarms], "negative": [missed, cleared]}
        )
    )

    rate = q.number(
        f"What is the {name} of the test? Give it as a probability.",
        lambda: right / (right + wrong),
        decimals=3,
        reference=their_rate,
    )
    q.hint("It is conditional on the true state, so count within one row.")
    q.slip(right / (right + other), "You have counted within a column. Use the row.")
    q.slip(right / len(is_bad), "You have divided by the whole table. Use one row.")
    row = bad if name == "sensitivity" else good
    q.step(1, f"Among the {row} {things}, the test is right for {right} of {right + wrong}.")
    q.step(1, f"That is {rate}.")

    posterior = q.number(
        f"One of these {things} is picked at random, and its result is positive. What is the "
        f"probability that it is {bad}?",
        lambda: caught / (caught + alarms),
        decimals=3,
        reference=lambda: stats.tmean(is_bad[is_positive == 1]),
    )
    q.hint("What you are told says among which cases you count.")
    q.slip(caught / n_bad, "That has the condition the other way round.")
    q.slip(caught / len(is_bad), "Count only among the positive results.")
    q.step(1, f"Of the {caught + alarms} positives, {caught} are {bad}, which is {posterior}.")

    truth = pick(rng, ["higher", "lower", "same"])
    change = {
        "higher": f"{bad} {things} are much more common",
        "lower": f"{bad} {things} are much less common",
        "same": f"many more {things} are tested, but the share of {bad} ones is the same",
    }[truth]
    q.choice(
        f"In another place, {change}. The test keeps its sensitivity and its specificity. "
        f"How does the probability of being {bad}, given a positive result, compare?",
        right=truth,
        reference=None,
        ordered=True,
    )
    why_not = "The likelihoods are unchanged, so the posterior moves as the prior does."
    q.option("higher", "It is higher there.", why_not)
    q.option("lower", "It is lower there.", why_not)
    q.option("same", "It is the same there.", why_not)
    q.hint("Which piece of Bayes' theorem has changed, if any?")
    word = "the same" if truth == "same" else truth
    q.step(1, f"The likelihoods are unchanged, and the prior is {word}. So is the posterior.")
    return q


@question("derive", minutes=9, asks=["Bayes' theorem", "Bernoulli log-likelihood"])
def three_candidates(rng):
    """A likelihood, the candidate that it prefers, and a posterior."""
    opening, event = pick(rng, TRIALS)
    n = pick(rng, [4, 5, 6])
    s = pick(rng, [s for s in range(1, n) if 2 * s != n])
    y = rng.permutation([1] * s + [0] * (n - s))
    candidates = np.array(pick(rng, [[0.2, 0.5, 0.8], [0.3, 0.5, 0.7], [0.2, 0.4, 0.7]]))
    priors = [[0.15, 0.25, 0.6], [0.1, 0.35, 0.55], [0.1, 0.25, 0.65]]  # none is a candidate
    prior = rng.permutation(pick(rng, priors))
    heights = candidates**s * (1 - candidates) ** (n - s)
    require(np.sort(heights)[1] < 0.9 * heights.max(), "one likelihood is clearly highest")
    k = pick(rng, range(3))
    asked = candidates[k]

    def their_log_likelihoods():
        return stats.bernoulli.logpmf(y[:, None], candidates).sum(axis=0)

    q = Question()
    q.say(rf"""{opening} We write 1 if {event}, and 0 if not. The results are independent, and
          each is 1 with probability $\mu$. In order, they are {", ".join(map(str, y))}.
          Only three values of $\mu$ are possible, and the table gives their prior.""")
    q.table(pd.DataFrame({r"candidate $\mu$": candidates, "prior probability": prior}))

    q.choice(
        r"What is the likelihood $L(\mu)$ of these results?",
        on_paper=r"Write down the likelihood $L(\mu)$ of these results, and give your reason.",
        right=f"{s} ones and {n - s} zeros",
        reference=None,
    )
    formula = rf"\mu^{s} (1 - \mu)^{n - s}"
    count = r"Each 1 brings a factor $\mu$, and each 0 brings a factor $1 - \mu$."
    q.option(f"{s} ones and {n - s} zeros", f"${formula}$", count)
    q.option("exchanged", rf"$\mu^{n - s} (1 - \mu)^{s}$", count)
    q.option("all", rf"$\mu^{s} (1 - \mu)^{n}$", count)
    q.option("sum", rf"${s} \mu + {n - s} (1 - \mu)$", "Independent probabilities multiply.")
    q.hint("Write down the probability of each result, and use independence.")
    q.step(1, count)
    q.step(1, rf"By independence they multiply, so $L(\mu) = {formula}$.")

    best = candidates[heights.argmax()]
    q.choice(
        "Which of the three candidates is the maximum likelihood estimate?",
        right=f"{best}",
        reference=lambda: f"{candidates[their_log_likelihoods().argmax()]}",
        ordered=True,
    )
    for candidate in candidates:
        q.option(f"{candidate}", f"{candidate}", "Compare the likelihoods, without the prior.")
    q.hint("Put each candidate into the likelihood.")
    listed = ", ".join(f"{height:.5f}" for height in heights)
    q.step(1, f"The likelihoods are {listed}, so the estimate is {best}.")

    def work():
        products = prior * candidates ** y.sum() * (1 - candidates) ** (1 - y).sum()
        return products[candidates == asked][0] / products.sum()

    posterior = q.number(
        rf"What is the posterior probability that $\mu = {candidates[k]}$?",
        work,
        decimals=3,
        reference=lambda: special.softmax(np.log(prior) + their_log_likelihoods())[k],
    )
    require(0.05 < posterior < 0.95, "the posterior is not extreme")
    q.hint("Multiply each prior by its likelihood, and divide by the total.")
    q.slip(prior[k] * heights[k], "Divide that product by the total of the three products.")
    q.slip(heights[k] / heights.sum(), "You have left out the prior, which is not flat.")
    listed = ", ".join(f"{product:.6f}" for product in prior * heights)
    q.step(1, f"The priors times the likelihoods are {listed}.")
    q.step(1, f"Their total is {prior @ heights:.6f}, and this one's share is {posterior}.")
    return q


@question("read a plot", minutes=5, asks=["Bernoulli estimate"])
def three_curves(rng):
    """Tell a prior, a likelihood and their posterior apart."""
    opening, event = pick(rng, TRIALS)
    n = pick(rng, range(15, 41))
    share, belief = rng.permutation([rng.uniform(0.15, 0.33), rng.uniform(0.67, 0.85)])
    s = round(share * n)
    weight = n * rng.uniform(0.6, 1.6)
    grid = np.linspace(0, 1, 201)
    prior = grid ** (weight * belief) * (1 - grid) ** (weight * (1 - belief))
    likelihood = grid**s * (1 - grid) ** (n - s)
    curves = {"prior": prior, "likelihood": likelihood, "posterior": prior * likelihood}
    numbers = dict(zip(curves, rng.permutation(["1", "2", "3"]).tolist(), strict=True))

    fig = plots.figure(6.4, 2.8)
    ax = fig.add_subplot(xlabel="μ", ylabel="height, rescaled", xlim=(0, 1), yticks=[])
    for name, curve in curves.items():
        heights = curve / curve.sum()
        style = {"1": "-", "2": "--", "3": ":"}[numbers[name]]
        ax.plot(grid, heights, style, color=plots.BLACK)
        top = grid[heights.argmax()], 1.03 * heights.max()
        ax.text(*top, f"curve {numbers[name]}", ha="center", va="bottom")
    ax.margins(y=0.15)

    q = Question()
    q.say(rf"""{opening} Each time, {event} with probability $\mu$, independently of the others.
          This happens in {s} cases out of {n}. The figure shows a prior for $\mu$, the
          likelihood of these data, and the posterior. Each is rescaled to add up to 1.""")
    q.figure(fig, "Three numbered curves, each with one peak, against μ.")

    estimate = q.number(
        r"What is the maximum likelihood estimate of $\mu$? Calculate it from the data.",
        lambda: s / n,
        decimals=3,
        reference=lambda: their_estimate(s, n),
    )
    q.hint("The prior plays no part in it.")
    q.slip(1 - s / n, "That is the share of the other outcome.")
    q.step(1, f"It is the share of the cases, ${s}/{n} = {estimate}$.")

    reasons = {
        "likelihood": "The likelihood has its peak at the maximum likelihood estimate.",
        "posterior": "The posterior is a compromise, so it lies between the other two curves.",
    }
    for name, reason in reasons.items():
        q.choice(
            f"Which curve is the {name}?", right=numbers[name], reference=None, ordered=True
        )
        for number in "123":
            q.option(number, f"Curve {number}.", reason)
        q.hint(f"Where must the peak of the {name} be?")
        q.step(1, reason)
        q.step(1, f"That is curve {numbers[name]}.")
    return q
