"""Questions on lesson 15, checking a model."""

import math

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats

from glm_notebooks.questions import Question, pick, question, require
from helpers.lesson import plots

# What is counted, the rows, and the covariate with its unit.
STORIES = [
    ("birds", "woods", "age of the wood (decades)"),
    ("customers", "shops", "length of the shop window (m)"),
    ("repairs", "ships", "age of the ship (years)"),
    ("accidents", "roads", "length of the road (km)"),
]
PROBABILITY = {"Poisson probability": r"$f(y \mid \mu) = \mu^y \, e^{-\mu} / y!$"}
NORMAL = {
    "Normal critical value": "95% of a normal distribution lies within 1.96 standard "
    "deviations of its mean."
}
COOK = {
    "Cook's distance": r"$C_i = r_i^2 \, h_i \,/\, [\, p \, (1 - h_i)^2 \,]$, where $r_i$ is "
    "the Pearson residual"
}


def fit_line(x, y):
    return sm.GLM(y, sm.add_constant(x), sm.families.Poisson()).fit()


@question("compute", minutes=7, formulas=PROBABILITY, asks=["quantile residual"])
def quantile_residual(rng):
    """The two ends of a count's jump, and where its quantile residual can lie."""
    events, rows, _ = pick(rng, STORIES)
    truth = pick(rng, ["negative", "positive", "either"])
    y = pick(rng, [1, 2])
    low, high = {"negative": (1.2, 2), "positive": (-0.7, -0.45), "either": (0, 0.4)}[truth]
    mu = round(y + rng.uniform(low, high), 2)

    def their_sign():
        ends = stats.norm.ppf(stats.poisson.cdf([y - 1, y], mu))
        return "negative" if ends[1] < 0 else "positive" if ends[0] > 0 else "either"

    q = Question()
    q.say(f"""A Poisson regression is fitted to the numbers of {events} for some {rows}. One
          row has the fitted mean {mu:.2f}, and the observed count {y}. Its quantile residual
          is made from a random number $u$, which is drawn evenly between two limits.""")

    lower = q.number(
        "What is the lower limit of $u$?",
        lambda: sum(mu**k * np.exp(-mu) / math.factorial(k) for k in range(y)),
        decimals=3,
        reference=lambda: stats.poisson.cdf(y - 1, mu),
    )
    jump = stats.poisson.pmf(y, mu)
    q.hint("Find where the jump of the distribution function at the observed count begins.")
    q.slip(lower + jump, "That includes the observed count, so it is the upper limit.")
    q.slip(jump, "That is the probability of the observed count. Use the counts below it.")
    q.step(1, f"The jump begins at $F({y - 1})$, the probability of a count below {y}.")
    q.step(1, f"This is ${' + '.join(f'f({k})' for k in range(y))} = {lower}$.")

    upper = q.number(
        "What is the upper limit of $u$?",
        lambda: lower + mu**y * np.exp(-mu) / math.factorial(y),
        decimals=3,
        reference=lambda: stats.poisson.cdf(y, mu),
    )
    require(min(abs(lower - 0.5), abs(upper - 0.5)) > 0.02, "no limit is near a half")
    q.hint("The height of the jump is the probability of the observed count.")
    q.slip(jump, "That is the height of the jump. Add the lower limit.")
    q.step(1, f"Add $f({y}) = {jump:.4f}$, to get $F({y}) = {upper}$.")

    q.choice("What is the sign of the quantile residual?", right=truth, reference=their_sign)
    look = "The residual is positive exactly when $u$ is above one half."
    q.option("negative", "It is negative, whichever $u$ is drawn.", look)
    q.option("positive", "It is positive, whichever $u$ is drawn.", look)
    q.option("either", "It depends on which $u$ is drawn.", look)
    q.hint("What share of a standard normal distribution lies below zero?")
    where = {"negative": "below", "positive": "above", "either": "on both sides of"}[truth]
    q.step(1, look)
    q.step(1, f"The limits lie {where} one half.")
    return q


FINDINGS = {
    "correct": [
        "the count was copied wrongly from the original form, which still exists",
        "the count was typed wrongly, and the true count is known",
    ],
    "keep": [
        "the record is right, and that there is nothing special about it",
        "the count is right, and that it was collected in the same way as the others",
    ],
    "aside": [
        "the count is right, but it covers a different period from the others, of unknown "
        "length",
        "the count was made by a faulty machine, and the true count cannot be recovered",
    ],
}


@question(
    "read a report",
    minutes=8,
    formulas=COOK,
    asks=["Pearson residual", "Poisson variance"],
)
def influential_row(rng):
    """Cook's distance from a table of rows, the most influential row, and what to do."""
    events, rows, _ = pick(rng, STORIES)
    n = pick(rng, [12, 14, 16])
    x = np.append(rng.uniform(0, 1, n - 2), rng.uniform([-0.6, 1.2], [-0.2, 1.6]))
    y = rng.poisson(np.exp(2.5 + 0.6 * x + rng.normal(0, 0.2, n)))
    fit = fit_line(x, y)
    influence = fit.get_influence()
    shown = rng.permutation([n - 1, n - 2, np.argmax(np.abs(fit.resid_pearson[:-2]))])
    counts, means = y[shown], fit.mu[shown].round(2)
    leverages = influence.hat_matrix_diag[shown].round(3)
    residuals = (counts - means) / np.sqrt(means)
    cooks = residuals**2 * leverages / (1 - leverages) ** 2 / 2
    require(cooks.max() > max(0.4, 1.4 * np.median(cooks)), "one row stands apart")
    names = ["P", "Q", "R"]
    asked = pick(rng, [int(i) for i in np.flatnonzero(cooks > 0.1)])
    count, mean, h = int(counts[asked]), float(means[asked]), float(leverages[asked])
    action = pick(rng, FINDINGS)

    q = Question()
    q.say(f"""A Poisson regression with an intercept and one covariate is fitted to the numbers
          of {events} for {n} {rows}. Here are three of the rows.""")
    q.table(
        pd.DataFrame(
            {"row": names, "count": counts, "fitted mean": means, "leverage": leverages}
        )
    )

    cook = q.number(
        f"What is the Cook's distance of row {names[asked]}?",
        lambda: (count - mean) ** 2 / mean * h / (1 - h) ** 2 / 2,
        decimals=2,
        reference=lambda: influence.cooks_distance[0][shown[asked]],
        tolerance=0.02,
    )
    require(cook < 2.5, "rounding the table changes the answer little")
    q.hint("Find the Pearson residual first. The intercept counts as a coefficient.")
    q.slip(2 * cook, "The model has two coefficients, so $p = 2$.")
    q.slip(cook * mean, "Use the Pearson residual, and not the plain residual.")
    q.step(
        1,
        rf"The Pearson residual is "
        rf"$({count} - {mean}) / \sqrt{{{mean}}} = {residuals[asked]:.3f}$.",
    )
    q.step(1, f"With $h = {h}$ and $p = 2$, the formula gives {cook}.")

    q.choice(
        "Which of the three rows has the most influence on the estimates?",
        right=names[np.argmax(cooks)],
        reference=lambda: names[np.argmax(influence.cooks_distance[0][shown])],
        ordered=True,
    )
    for name, distance in zip(names, cooks, strict=True):
        q.option(name, f"Row {name}.", f"Its Cook's distance is only {distance:.2f}.")
    q.hint("Neither the residual nor the leverage decides this alone.")
    q.step(1, "Influence is measured by Cook's distance.")
    q.step(1, "The three distances are " + ", ".join(f"{c:.2f}" for c in cooks) + ".")

    q.choice(
        "You check the row with the most influence. "
        f"You find that {pick(rng, FINDINGS[action])}. "
        "What should your main analysis do?",
        right=action,
        reference=None,
    )
    rules = {
        "correct": "A mistake is corrected when the true value is known.",
        "keep": "A row is kept when nothing outside the fit speaks against it.",
        "aside": "A row is set aside when it arose differently, and cannot be corrected.",
    }
    q.option("correct", "Change the count to its true value, and fit again.", rules["correct"])
    q.option("keep", "Keep the row as it is, and report its influence.", rules["keep"])
    q.option("aside", "Set the row aside, and report that you did so.", rules["aside"])
    q.option(
        "replace",
        "Change the count to its fitted mean, and fit again.",
        "That invents data, and makes the model look better than it is.",
    )
    q.hint("Is there a reason, from outside the fit, to treat this row differently?")
    q.step(1, rules[action])
    return q


def draw_checks(rng, x, residuals, label):
    """The residuals against the covariate, and their Q-Q plot with an envelope."""
    n = len(x)
    limits = np.quantile(np.sort(rng.normal(size=(400, n)), axis=1), [0.025, 0.975], axis=0)
    normal = stats.norm.ppf((np.arange(n) + 0.5) / n)
    fig = plots.figure(6.4, 2.8)
    left = fig.add_subplot(1, 2, 1, xlabel=label, ylabel="quantile residual")
    left.axhline(0, color=plots.BLACK, linewidth=0.7)
    left.plot(x, residuals, "o", color=plots.BLACK, markersize=3)
    right = fig.add_subplot(
        1, 2, 2, xlabel="standard normal quantile", ylabel="sorted residual"
    )
    right.fill_between(normal, *limits, color=plots.SKY, alpha=0.5, linewidth=0)
    right.plot(normal, np.sort(residuals), "o", color=plots.BLACK, markersize=2)
    return fig


@question("read a plot", minutes=5, formulas=NORMAL, asks=["quantile residual"])
def read_the_residuals(rng):
    """Name the fault in two plots of quantile residuals, and say what one residual means."""
    events, rows, label = pick(rng, STORIES)
    truth = pick(rng, ["passes", "bend", "overdispersed", "outlier"])
    n = pick(rng, [70, 80, 90])
    x = rng.uniform(2, 10, n)
    scaled = (x - 6) / 4
    bend = pick(rng, [-0.9, 0.8]) if truth == "bend" else 0
    mean = np.exp(2.8 + 0.3 * scaled + bend * (scaled**2 - 1 / 3))
    if truth == "overdispersed":
        mean *= rng.gamma(6, 1 / 6, n)
    shares = (np.arange(n) + 0.5) / n
    y = rng.poisson(mean)
    if truth in ("passes", "outlier"):
        # Evenly spaced shares leave no chance run or gap that could be read as a fault.
        y = stats.poisson.ppf(shares, mean)
    if truth == "outlier":
        y[-1] = round(mean[-1] + 7 * np.sqrt(mean[-1]))
    mu = fit_line(x, y).mu
    u = rng.uniform(stats.poisson.cdf(y - 1, mu), stats.poisson.cdf(y, mu))
    require(np.all((u > 1e-9) & (u < 1 - 1e-9)), "every residual is finite")
    residuals = stats.norm.ppf(u)
    curved = abs(np.corrcoef(residuals, scaled**2)[0, 1])
    require(curved > 0.65 if truth == "bend" else curved < 0.15, "a bend is plain, or absent")
    if truth in ("passes", "outlier"):
        gaps = np.abs(np.sort(residuals) - stats.norm.ppf(shares))
        ordinary = gaps[:-1] if truth == "outlier" else gaps
        require(ordinary.max() < 0.22, "the ordinary rows lie well inside the shading")
    if truth == "overdispersed":
        largest = np.sort(np.abs(residuals))
        require(residuals.std() > 1.7 and largest[-1] - largest[-2] < 1, "all spread widely")

    q = Question()
    q.say(f"""A Poisson regression with one covariate is fitted to the numbers of {events} for
          {n} {rows}. Here are its quantile residuals. If the model is right, each point of the
          Q-Q plot lies in the shaded area with a probability of 95%.""")
    q.figure(
        draw_checks(rng, x, residuals, label),
        "Quantile residuals against the covariate, and in a Q-Q plot with a shaded area.",
    )

    q.choice("Which is the best description of these plots?", right=truth, reference=None)
    findings = {  # the option, what the left plot shows, and the reason that earns the mark
        "passes": (
            "They find no fault with the model.",
            "form a level band",
            "The points form a level band on the left, and stay in the shading on the right.",
        ),
        "bend": (
            "The form of the mean is wrong.",
            "follow a curve",
            "The points on the left follow a curve.",
        ),
        "overdispersed": (
            "The mean seems right, but the counts are overdispersed.",
            "form a level but wide band",
            "The band on the left is level but too wide, and the Q-Q plot is too steep. "
            "Either sign is enough.",
        ),
        "outlier": (
            "The model suits the rows, except for a single outlier.",
            "form a level band, except for one",
            "One point lies far above all the others. Either plot shows this.",
        ),
    }
    for key, (text, sign, _) in findings.items():
        q.option(key, text, f"Then the points on the left would {sign}.")
    q.hint("Look for a bend on the left first. Then see how many points leave the shading.")
    conclusion, _, reason = findings[truth]
    q.step(1, reason)
    q.step(1, conclusion)

    values = {"2.5%": -1.96, "50%": 0.0, "97.5%": 1.96}
    share = pick(rng, values)
    q.choice(
        "In another study, a row of a Gamma regression has the quantile residual "
        f"${values[share]:.2f}$. About what share of the responses that the model would "
        "produce for that row are *smaller* than the real one?",
        right=share,
        reference=lambda: min(
            values, key=lambda s: abs(float(s[:-1]) / 100 - stats.norm.cdf(values[share]))
        ),
        ordered=True,
    )
    for key in ["2.5%", "5%", "50%", "95%", "97.5%"]:
        value = stats.norm.ppf(float(key[:-1]) / 100)
        q.option(key, f"About {key}.", f"That share belongs to a residual of ${value:.2f}$.")
    q.option(
        "unknown", "It depends on the shape.", "The residual means the same in any family."
    )
    q.hint("A quantile residual is on the standard normal scale, whatever the family.")
    q.step(1, "It is the share of a standard normal distribution that lies below the residual.")
    q.step(1, f"This is about {share}.")
    return q


FORECASTS = [
    ("patients", "will need a second operation"),
    ("customers", "will cancel their contract"),
    ("students", "will pass an exam"),
]


@question("find a fault", minutes=6, asks=["binomial variance"])
def calibration(rng):
    """Compare one group's real share with its fitted probability."""
    people, event = pick(rng, FORECASTS)
    truth = pick(rng, ["too high", "too low", "no fault"])
    m, mu = pick(rng, [60, 80, 120, 150]), round(rng.uniform(0.3, 0.7), 2)
    spread = np.sqrt(mu * (1 - mu) / m)
    shift = {"too high": -3.8, "too low": 3.8, "no fault": pick(rng, [-0.9, 0.9])}[truth]
    cases = round(m * (mu + spread * (shift + rng.uniform(-0.4, 0.4))))

    def their_verdict():
        if stats.binomtest(cases, m, mu).pvalue > 0.05:
            return "no fault"
        return "too low" if cases > m * mu else "too high"

    q = Question()
    q.say(f"""A logistic regression gives {people} a probability that they {event}.
          To check its calibration, we take a group of {m} independent {people}, who all have a
          fitted probability of about {mu:.2f}. The event happens for {cases} of them.""")

    sd = q.number(
        "If the model is right, what is the standard deviation of the *share* of such a group "
        "for whom the event happens?",
        lambda: np.sqrt(mu * (1 - mu) / m),
        decimals=4,
        reference=lambda: stats.binom.std(m, mu) / m,
    )
    q.hint("The share is an average of 0/1 responses, each with the fitted probability.")
    q.slip(spread * m, "That is for the number of events. Divide it by the size of the group.")
    q.slip(np.sqrt(mu * (1 - mu)), "That is for one person, and not for the group's share.")
    q.step(1, rf"The variance of the share is ${mu} \times {1 - mu:.2f} / {m}$.")
    q.step(1, f"Its square root is {sd}.")

    q.choice("What does this group show?", right=truth, reference=their_verdict)
    look = "Find the real share, and its distance from the probability in standard deviations."
    q.option("too high", "The model's probabilities are too high for this group.", look)
    q.option("too low", "The model's probabilities are too low for this group.", look)
    q.option("no fault", "The difference could easily be due to chance.", look)
    q.option(
        "proved",
        "The model is well calibrated at every probability.",
        "One group says nothing about the other probabilities.",
    )
    q.hint("Chance seldom moves a share by more than two standard deviations.")
    distance = (cases / m - mu) / spread
    side = "above" if distance > 0 else "below"
    q.step(1, f"The real share is ${cases} / {m} = {cases / m:.3f}$.")
    verdict = "is ordinary" if truth == "no fault" else f"shows that the probability is {truth}"
    q.step(1, f"It is {abs(distance):.1f} standard deviations {side} {mu}, which {verdict}.")
    return q
