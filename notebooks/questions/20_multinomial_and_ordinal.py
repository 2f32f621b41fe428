"""Questions on lesson 20, responses with more than two categories."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import special, stats
from statsmodels.miscmodels.ordinal_model import OrderedModel

from glm_notebooks.questions import Question, pick, question, require
from helpers.lesson import plots

LIMITS = ", ".join(f"{stats.chi2.ppf(0.95, df):.2f}" for df in range(1, 7))
CRITICAL = {
    "Chi-squared critical values": "At the 5% level, for 1 to 6 degrees of freedom, they are "
    f"{LIMITS}."
}
ORDINAL = {
    "Proportional odds model": r"$P(Y \le k) = F(c_k - \gamma x)$, where "
    r"$F(u) = 1 / (1 + e^{-u})$"
}
# The response, its categories, and the covariate.
NOMINAL_STORIES = [
    ("how a worker travels", ["bus", "car", "train"], "the distance to work, in km"),
    ("what a bird eats", ["seeds", "insects", "fruit"], "the height of its nest, in metres"),
    ("how a customer pays", ["cash", "card", "phone"], "the price, in tens of euros"),
]
ORDINAL_STORIES = [
    ("a patient's pain", ["none", "mild", "severe"], "the dose of a drug, in mg"),
    ("a guest's rating", ["poor", "fair", "good"], "the length of the stay, in days"),
    ("the damage to a tree", ["light", "medium", "heavy"], "its age, in decades"),
]


def introduce(story):
    response, (first, second, third), covariate = story
    return f"""The response is {response}: {first} (0), {second} (1) or {third} (2).
        The covariate $x$ is {covariate}."""


@question("read a report", minutes=8, asks=["softmax", "odds ratio"])
def three_categories(rng):
    """A probability, and an odds ratio that leaves out the baseline."""
    story = pick(rng, NOMINAL_STORIES)
    names = story[1]
    x = rng.uniform(0, 8, 400)
    slopes = np.append(0, rng.permutation([rng.uniform(0.2, 0.4), rng.uniform(-0.3, -0.1)]))
    y = np.argmax(np.outer(x - 4, slopes) + rng.gumbel(size=(400, 3)), axis=1)
    fit = sm.MNLogit(y, sm.add_constant(x)).fit(disp=False)
    (a1, a2), (b1, b2) = fit.params.round(4)
    place, k, units = pick(rng, [2, 3, 5, 6]), pick(rng, [0, 1, 2]), pick(rng, [2, 3])
    require(place != units, "the value of x differs from its rise")
    eta = np.array([0, a1 + b1 * place, a2 + b2 * place])

    def their_ratio():
        before, after = fit.predict(np.array([[1, 0], [1, units]]))
        return after[2] / after[1] / (before[2] / before[1])

    q = Question()
    q.say(
        f"{introduce(story)} A multinomial logistic regression, with {names[0]} as its "
        "baseline, gives these estimates."
    )
    q.table(pd.DataFrame({"category": names[1:], "intercept": [a1, a2], "slope": [b1, b2]}))

    probability = q.number(
        f"What is the fitted probability of {names[k]} at $x = {place}$?",
        [
            lambda: 1 / (1 + np.exp(a1 + b1 * place) + np.exp(a2 + b2 * place)),
            lambda: (
                np.exp(a1 + b1 * place)
                / (1 + np.exp(a1 + b1 * place) + np.exp(a2 + b2 * place))
            ),
            lambda: (
                np.exp(a2 + b2 * place)
                / (1 + np.exp(a1 + b1 * place) + np.exp(a2 + b2 * place))
            ),
        ][k],
        decimals=3,
        reference=lambda: fit.predict(np.array([[1, place]]))[0, k],
    )
    q.hint("Find all three linear predictors, with that of the baseline.")
    q.slip(np.exp(eta[k]) / np.exp(eta[1:]).sum(), "The baseline adds 1 to the total.")
    q.slip(
        special.expit(eta[k]),
        "The logistic function is for two categories. Here there are three.",
    )
    q.step(1, f"The linear predictors are 0, {eta[1]:.4f} and {eta[2]:.4f}.")
    q.step(1, f"Their exponentials are 1, {np.exp(eta[1]):.4f} and {np.exp(eta[2]):.4f}.")
    q.step(1, f"The share of {names[k]} in their total is {probability}.")

    ratio = q.number(
        f"By what factor are the odds of {names[2]} against {names[1]} multiplied when "
        f"$x$ rises by {units}?",
        lambda: np.exp(units * (b2 - b1)),
        decimals=3,
        reference=their_ratio,
        tolerance=0.01 if b2 > b1 else 0.001,
    )
    q.hint("Write these log-odds as a difference of two log-odds against the baseline.")
    q.slip(np.exp(units * b2), f"That is against the baseline, {names[0]}.")
    q.slip(np.exp(b2 - b1), f"That is for a rise of 1, and not of {units}.")
    q.slip(1 / ratio, "You have exchanged the two categories.")
    q.step(1, f"The baseline cancels, so the slope is ${b2:.4f} - ({b1:.4f}) = {b2 - b1:.4f}$.")
    q.step(1, rf"The factor is $e^{{{units} \times ({b2 - b1:.4f})}} = {ratio}$.")
    return q


@question("compute", minutes=8, formulas=ORDINAL, asks=["odds ratio"], tells=["logit link"])
def ordered_levels(rng):
    """The probability of the middle level, and the odds ratio at a cut."""
    story = pick(rng, ORDINAL_STORIES)
    low, middle, high = story[1]
    gamma = round(pick(rng, [-1, 1]) * rng.uniform(0.2, 0.45), 2)
    c0, c1 = np.round(4 * gamma + rng.uniform([-1.2, 0.4], [-0.4, 1.2]), 2)
    x, units = pick(rng, [2, 3, 5, 6]), pick(rng, [2, 3])
    require(len({abs(c0), abs(c1), abs(gamma), x, units}) == 5, "the given numbers differ")
    upward = pick(rng, [True, False])
    event = (
        f"“{high}”, against the two lower levels"
        if upward
        else f"“{low}”, against the two higher levels"
    )
    up_to = special.expit([c0 - gamma * x, c1 - gamma * x])

    def their_probabilities(place):
        model = OrderedModel(np.arange(6) % 3, np.arange(6.0)[:, None], distr="logit")
        return model.predict(np.array([gamma, c0, np.log(c1 - c0)]), np.array([[place]]))[0]

    def their_ratio():
        before, after = (their_probabilities(place)[2 * upward] for place in [0, units])
        return after / (1 - after) / (before / (1 - before))

    q = Question()
    q.say(rf"""{introduce(story)} A proportional odds model has the estimates
        $c_0 = {c0:.2f}$, $c_1 = {c1:.2f}$ and $\gamma = {gamma:.2f}$.""")

    probability = q.number(
        f"What is the probability of the level “{middle}” at $x = {x}$?",
        lambda: 1 / (1 + np.exp(gamma * x - c1)) - 1 / (1 + np.exp(gamma * x - c0)),
        decimals=3,
        reference=lambda: their_probabilities(x)[1],
    )
    q.hint("Find both cumulative probabilities first.")
    q.slip(up_to[1], f"That is the probability of {middle} or {low}.")
    q.slip(
        special.expit(c1 + gamma * x) - special.expit(c0 + gamma * x),
        r"The model subtracts $\gamma x$ from each threshold.",
    )
    q.step(1, rf"$P(Y \le 0) = F({c0 - gamma * x:.2f}) = {up_to[0]:.4f}$.")
    q.step(1, rf"$P(Y \le 1) = F({c1 - gamma * x:.2f}) = {up_to[1]:.4f}$.")
    q.step(1, f"The difference is {probability}.")

    ratio = q.number(
        f"Take the odds of the level {event}. By what factor are they multiplied when $x$ "
        f"rises by {units}?",
        (lambda: np.exp(units * gamma)) if upward else (lambda: np.exp(-units * gamma)),
        decimals=3,
        reference=their_ratio,
    )
    q.hint(r"The log-odds of being at or below level $k$ are $c_k - \gamma x$.")
    q.slip(1 / ratio, "That is for the odds in the other direction. Check the sign.")
    q.slip(ratio ** (1 / units), f"That is for a rise of 1, and not of {units}.")
    log_odds = r"\gamma x - c_1" if upward else r"c_0 - \gamma x"
    q.step(1, f"These log-odds are ${log_odds}$.")
    q.step(1, f"They change by {np.log(ratio):.2f}, so the factor is {ratio}.")
    return q


@question(
    "choose a model",
    minutes=7,
    formulas=CRITICAL,
    asks=["likelihood-ratio test", "proportional odds model"],
)
def one_slope_or_several(rng):
    """Count the parameters, and test for parallel lines."""
    setting = pick(
        rng, ["Patients rate their health", "Guests rate a hotel", "Judges rate wines"]
    )
    levels, covariates = pick(rng, [(3, 4), (3, 5), (4, 2), (5, 2)])
    truth = pick(rng, ["keep", "reject"])
    df = (levels - 2) * covariates
    p = rng.uniform(0.12, 0.35) if truth == "keep" else rng.uniform(0.002, 0.02)
    smaller = round(-rng.uniform(380, 520), 2)
    larger = round(smaller + stats.chi2.isf(p, df) / 2, 2)

    def their_count():
        X = np.random.default_rng(0).normal(size=(30, covariates))
        return len(OrderedModel(np.arange(30) % levels, X, distr="logit").start_params)

    q = Question()
    q.say(rf"""{setting} on a scale of {levels} ordered levels. There are {covariates} numerical
        covariates. The proportional odds model has the log-likelihood ${smaller:.2f}$.
        A larger model gives each covariate its own slope at each cut, and has the
        log-likelihood ${larger:.2f}$.""")

    count = q.number(
        "How many parameters does the proportional odds model have?",
        lambda: levels - 1 + covariates,
        decimals=0,
        reference=their_count,
    )
    q.hint("Count the thresholds and the slopes. Is there an intercept as well?")
    q.slip(
        levels + covariates,
        "There is one threshold fewer than there are levels, and no intercept.",
    )
    q.slip((levels - 1) * (covariates + 1), "That is the count for the larger model.")
    q.step(1, f"It has {levels - 1} thresholds and {covariates} slopes, which makes {count}.")

    statistic = q.number(
        "What is the likelihood-ratio statistic for parallel lines?",
        lambda: 2 * (larger - smaller),
        decimals=2,
        reference=lambda: stats.chi2.isf(p, df),
        tolerance=0.02,
    )
    q.hint("Compare the two log-likelihoods.")
    q.slip(larger - smaller, "The statistic is twice the difference.")
    q.step(1, rf"It is $2 \times ({larger:.2f} + {-smaller:.2f}) = {statistic}$.")

    q.choice(
        "What does the test say, at the 5% level?",
        right=truth,
        reference=lambda: (
            "reject" if stats.chi2.sf(2 * (larger - smaller), df) < 0.05 else "keep"
        ),
    )
    look = "The degrees of freedom are the number of extra slopes. Use their critical value."
    q.option("keep", "It finds no fault with one slope for each covariate.", look)
    q.option("reject", "At least one covariate has slopes that differ between cuts.", look)
    q.option(
        "all",
        "Every covariate has slopes that differ between the cuts.",
        "One joint test cannot show this for every covariate.",
    )
    q.hint("How many more parameters has the larger model?")
    q.step(
        1,
        f"The larger model has {(levels - 1) * covariates} slopes in place of "
        f"{covariates}, so there are {df} degrees of freedom.",
    )
    verdict = "below it, so we do not reject" if truth == "keep" else "above it, so we reject"
    q.step(
        1,
        f"The critical value is {stats.chi2.ppf(0.95, df):.2f}. The statistic is {verdict} "
        "parallel lines.",
    )
    return q


@question("read a plot", minutes=6, asks=["logit link"])
def log_odds_at_the_cuts(rng):
    """Judge the form and the parallel lines from the observed log-odds."""
    story = pick(rng, ORDINAL_STORIES)
    low, middle, high = story[1]
    truth = pick(rng, ["passes", "bend", "slopes"])
    sign = pick(rng, [-1, 1])
    n = pick(rng, [600, 700, 800, 900])
    x = np.arange(1, 8)
    u = sign * (x - 4) / 3
    shape = u + (truth == "bend") * pick(rng, [-1.2, 1.2]) * (u**2 - 0.5)
    spread = (truth == "slopes") * pick(rng, [-0.7, 0.7]) * u
    above = special.expit([1 + shape + spread, -1 + shape - spread])
    counts = rng.multinomial(n, np.column_stack([1 - above[0], above[0] - above[1], above[1]]))
    shares = np.array([counts[:, 1:].sum(axis=1), counts[:, 2]]) / n
    log_odds, se = special.logit(shares), 1 / np.sqrt(n * shares * (1 - shares))
    require(np.max(abs(log_odds - special.logit(above)) / se) < 2, "no point is far off")
    for row, error in zip(log_odds - special.logit(above), se, strict=True):
        terms, covariance = np.polyfit(u, row, 2, w=1 / error, cov="unscaled")
        z = terms / np.sqrt(np.diag(covariance))
        require(max(abs(z[:2])) < 1.7, "chance adds no bend or tilt to a row of points")
    cut, place = pick(rng, [0, 1]), pick(rng, range(7))
    value = round(log_odds[cut, place], 2)

    fig = plots.figure(6.4, 3.2)
    ax = fig.add_subplot(xlabel="x", ylabel="log-odds, ± 2 standard errors")
    for k, (marker, colour) in enumerate([("o", plots.GREEN), ("s", plots.BLACK)]):
        ax.errorbar(
            x, log_odds[k], 2 * se[k], fmt=marker, color=colour, label=f"above {story[1][k]}"
        )
    plots.add_legend(fig)

    q = Question()
    q.say(
        f"{introduce(story)} There are {n} observations at each value of $x$. The figure "
        "shows the observed log-odds of being above each cut."
    )
    q.figure(fig, "The observed log-odds at two cuts, at seven values of x.")

    q.choice(
        "What does the figure say about a proportional odds model in $x$? Judge both the "
        "form and the equal slopes.",
        right=truth,
        reference=None,
    )
    look = "Is each row of points straight? Is the gap between the rows constant?"
    q.option("passes", "It shows no fault with the form or with equal slopes.", look)
    q.option("bend", "One effect can serve both cuts, but it is not linear.", look)
    q.option("slopes", "The effects are linear, but each cut needs its own.", look)
    q.hint("The model draws two straight and parallel lines.")
    q.step(
        1,
        "Both rows of points bend."
        if truth == "bend"
        else "Both rows of points are close to straight lines.",
    )
    q.step(
        1,
        "The gap between them changes greatly."
        if truth == "slopes"
        else "The gap between them is about constant.",
    )

    share = q.number(
        f"At $x = {x[place]}$, the {['upper', 'lower'][cut]} point is at ${value:.2f}$. "
        f"What share of the observations there have the level “{[low, high][cut]}”?",
        (lambda: 1 / (1 + np.exp(-value))) if cut else (lambda: 1 / (1 + np.exp(value))),
        decimals=2,
        reference=lambda: stats.binomtest(int(counts[place, 2 * cut]), n).statistic,
    )
    q.hint("Turn the log-odds into a probability. Which levels are above that cut?")
    q.slip(1 - share, "That is the share of the other two levels together.")
    q.step(
        1, f"The logistic function gives the share above the cut, {special.expit(value):.3f}."
    )
    q.step(
        1,
        f"Only {high} is above it, so the answer is {share}."
        if cut
        else f"That is {middle} and {high} together, which leaves {share}.",
    )
    return q
