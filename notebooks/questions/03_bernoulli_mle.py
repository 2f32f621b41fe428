"""Questions on lesson 3, maximum likelihood for yes-or-no data."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import optimize, stats
from statsmodels.stats.proportion import proportion_confint, samplesize_confint_proportion

from glm_notebooks.questions import Question, pick, question
from helpers.lesson import plots

NORMAL = {
    "Normal critical value": "95% of a normal distribution lies within 1.96 standard "
    "deviations of its mean."
}
# Each story: the opening, with {n} for the number of trials, and what happens in {s} of them.
STORIES = [
    ("An inspector tests {n} valves, and {s} of them leak.", "a valve leaks"),
    ("A gardener plants {n} seeds, and {s} of them grow.", "a seed grows"),
    ("A nurse follows {n} patients, and {s} of them get a fever.", "a patient gets a fever"),
    ("A shop sends {n} parcels, and {s} of them arrive late.", "a parcel arrives late"),
]


def introduce(rng, s, n):
    opening, event = pick(rng, STORIES)
    return rf"""{opening.format(s=s, n=n)} Assume that the outcomes are independent, and that
        {event} with probability $\mu$."""


def outcomes(s, n):
    return np.repeat([1.0, 0.0], [s, n - s])


@question(
    "compute",
    minutes=8,
    formulas=NORMAL,
    asks=["Bernoulli estimate", "standard error from information", "Wald interval"],
    tells=["Bernoulli log-likelihood"],
)
def information_and_interval(rng):
    """From the curvature to a standard error and a confidence interval."""
    n = pick(rng, range(50, 301, 50))
    percent = pick(rng, [*range(20, 44, 2), *range(58, 82, 2)])  # so s/n needs no rounding
    s = n * percent // 100
    zeros = n - s
    end = pick(rng, ["lower", "upper"])
    sign = {"lower": -1, "upper": 1}[end]

    def their_information():
        return stats.sem(outcomes(s, n), ddof=0) ** -2

    q = Question()
    q.say(introduce(rng, s, n))
    q.say(rf"The log-likelihood is $\ell(\mu) = {s} \log \mu + {zeros} \log (1 - \mu)$.")

    information = q.number(
        "Find the observed information at the maximum likelihood estimate.",
        lambda: s / (s / n) ** 2 + zeros / (1 - s / n) ** 2,
        decimals=1,
        reference=their_information,
    )
    q.hint("It is minus the second derivative. The estimate is the share of ones.")
    q.slip(-information, "That is the second derivative. Change its sign.")
    q.slip(2 * n, "Differentiate twice. The denominators are then squared.")
    q.step(1, rf"The estimate is $\hat\mu = {s}/{n} = {s / n:.4f}$.")
    q.step(1, rf"The information is $J = -\ell'' = {s}/\mu^2 + {zeros}/(1 - \mu)^2$.")
    q.step(1, f"At the estimate, this is {information}.")

    se = q.number(
        "What is the standard error of the estimate?",
        lambda: 1 / np.sqrt(information),
        decimals=4,
        reference=lambda: stats.sem(outcomes(s, n), ddof=0),
    )
    q.hint("More information means a smaller standard error.")
    q.slip(1 / information, "That is the variance. Take its square root.")
    q.slip(se * np.sqrt(n), "That is the standard deviation of one outcome.")
    q.step(1, rf"It is $1 / \sqrt{{J}} = {se}$.")

    limit = q.number(
        rf"What is the {end} end of the 95% confidence interval for $\mu$?",
        {"lower": lambda: s / n - 1.96 * se, "upper": lambda: s / n + 1.96 * se}[end],
        decimals=3,
        reference=lambda: proportion_confint(s, n)[end == "upper"],
    )
    q.hint("The interval reaches equally far to each side of the estimate.")
    q.slip(s / n + sign * se, "That is only one standard error from the estimate.")
    q.slip(s / n - sign * 1.96 * se, "That is the other end of the interval.")
    q.step(1, rf"It is ${s / n:.4f} {sign * 1.96:+.2f} \times {se} = {limit}$.")
    return q


class Design(NamedTuple):
    story: str  # continues a sentence such as "Each lamp"
    chance: Callable  # of a 1, as a function of mu
    log_likelihood: str
    score_formula: str
    score: Callable  # a function of mu, s and n
    estimate_formula: str
    estimate: Callable  # a function of s and n


DESIGNS = {
    "both": Design(
        story=r"has two parts, and needs both. So it works with probability $\mu^2$.",
        chance=lambda mu: mu**2,
        log_likelihood=r"2 s \log \mu + (n - s) \log (1 - \mu^2)",
        score_formula=r"\dfrac{2s}{\mu} - \dfrac{2 \mu (n - s)}{1 - \mu^2}",
        score=lambda mu, s, n: 2 * s / mu - 2 * mu * (n - s) / (1 - mu**2),
        estimate_formula=r"\sqrt{s/n}",
        estimate=lambda s, n: np.sqrt(s / n),
    ),
    "three": Design(
        story=r"has three parts, and needs them all. So it works with probability $\mu^3$.",
        chance=lambda mu: mu**3,
        log_likelihood=r"3 s \log \mu + (n - s) \log (1 - \mu^3)",
        score_formula=r"\dfrac{3s}{\mu} - \dfrac{3 \mu^2 (n - s)}{1 - \mu^3}",
        score=lambda mu, s, n: 3 * s / mu - 3 * mu**2 * (n - s) / (1 - mu**3),
        estimate_formula=r"(s/n)^{1/3}",
        estimate=lambda s, n: np.cbrt(s / n),
    ),
    "switch": Design(
        story=r"has one such part, and a switch that works half of the time. So it works "
        r"with probability $\mu / 2$.",
        chance=lambda mu: mu / 2,
        log_likelihood=r"s \log (\mu / 2) + (n - s) \log (1 - \mu / 2)",
        score_formula=r"\dfrac{s}{\mu} - \dfrac{n - s}{2 - \mu}",
        score=lambda mu, s, n: s / mu - (n - s) / (2 - mu),
        estimate_formula=r"2s/n",
        estimate=lambda s, n: 2 * s / n,
    ),
}


@question("derive", minutes=9, asks=["Bernoulli log-likelihood", "Bernoulli score"])
def derive_the_score(rng):
    """The score and the estimate, when the probability of a 1 is a function of μ."""
    name = pick(rng, DESIGNS)
    design = DESIGNS[name]
    estimate = design.estimate
    device = pick(rng, ["lamp", "pump", "sensor", "radio"])
    n = pick(rng, range(40, 121, 10))
    s = round(n * design.chance(rng.uniform(0.55, 0.9)))

    def minus_log_likelihood(mu):
        return -stats.binom.logpmf(s, n, design.chance(mu))

    def their_score():
        slope = -optimize.approx_fprime([0.123], minus_log_likelihood)[0]
        scores = {key: other.score(0.123, s, n) for key, other in DESIGNS.items()}
        return next(key for key in scores if np.isclose(scores[key], slope, rtol=1e-4))

    q = Question()
    q.say(rf"""A factory makes parts, each of which works with probability $\mu$,
          independently of the others. They are built into {device}s, and only a whole {device}
          can be tested. Each {device} {design.story}""")
    q.say(f"Of $n$ independent {device}s, $s$ work.")

    q.choice(
        r"Write down the log-likelihood $\ell(\mu)$. Which of these is the score?",
        on_paper=r"Write down the log-likelihood $\ell(\mu)$, and derive the score.",
        right=name,
        reference=their_score,
    )
    for key, other in DESIGNS.items():
        why_not = f"That is the derivative of ${other.log_likelihood}$."
        q.option(key, f"${other.score_formula}$", why_not)
    q.option(
        "copied",
        r"$\dfrac{s}{\mu} - \dfrac{n - s}{1 - \mu}$",
        rf"That would be the score if a whole {device} worked with probability $\mu$.",
    )
    q.hint(f"Each {device} is a Bernoulli observation. Remember the chain rule.")
    q.step(1, f"Each {device} is Bernoulli, and independence lets us add the logarithms.")
    q.step(1, rf"So $\ell(\mu) = {design.log_likelihood}$.")
    q.step(1, f"Its derivative is ${design.score_formula}$.")

    mu_hat = q.number(
        rf"Now let $n = {n}$ and $s = {s}$. Find the maximum likelihood estimate of $\mu$.",
        lambda: estimate(s, n),
        decimals=3,
        reference=lambda: optimize.minimize_scalar(minus_log_likelihood, bounds=(0.1, 1)).x,
    )
    q.hint("Set the score to zero, and multiply by both denominators.")
    q.slip(s / n, f"That is the estimate for a whole {device}, and not for one part.")
    q.step(1, rf"The score is zero at $\hat\mu = {design.estimate_formula}$.")
    q.step(1, f"This is {mu_hat}.")
    return q


@question("read a plot", minutes=6, asks=["standard error from information"])
def two_peaks(rng):
    """Read precision and the sign of the score from two log-likelihoods."""
    sizes = rng.permutation([pick(rng, [30, 40, 50]), pick(rng, [240, 300, 400])])
    ones = (sizes * rng.uniform(0.3, 0.7, 2)).round().astype(int)
    peaks = ones / sizes
    errors = np.sqrt(peaks * (1 - peaks) / sizes)
    wide = sizes.argmin()
    side = pick(rng, ["positive", "negative"])
    place = round(peaks[wide] + {"positive": -1.6, "negative": 1.6}[side] * errors[wide], 2)
    n = pick(rng, range(80, 200))
    s = round(n * rng.uniform(0.2, 0.8))
    bend = round(n**3 / (s * (n - s)))

    fig = plots.figure(6.4, 2.8)
    ax = fig.add_subplot(xlabel="μ", ylabel="ℓ minus its maximum", xlim=(0, 1), ylim=(-5, 0.3))
    grid = np.linspace(0.01, 0.99, 400)
    for k, style in enumerate(["-", "--"]):
        curve = stats.binom.logpmf(ones[k], sizes[k], grid)
        ax.plot(grid, curve - curve.max(), style, color=plots.BLACK, label=f"study {k + 1}")
    ax.set_xticks(np.linspace(0, 1, 11))
    plots.add_legend(fig)

    q = Question()
    q.say(r"""Two studies each estimate a probability $\mu$. The figure shows their
          log-likelihoods, each with its maximum moved to zero.""")
    q.figure(fig, "The log-likelihoods of two studies, against μ.")

    word = pick(rng, ["smaller", "larger"])
    chosen = str(1 + (wide if word == "larger" else 1 - wide))

    def their_study():
        theirs = [stats.sem(outcomes(*study)) for study in zip(ones, sizes, strict=True)]
        return str(1 + (np.argmax(theirs) if word == "larger" else np.argmin(theirs)))

    q.choice(
        f"Which study's estimate has the {word} standard error?",
        right=chosen,
        reference=their_study,
        ordered=True,
    )
    rule = "A sharper peak has more information, and gives a smaller standard error."
    q.option("1", "Study 1.", rule)
    q.option("2", "Study 2.", rule)
    q.option("same", "The figure cannot tell us.", rule)
    q.hint("Compare how sharply the curves bend at their peaks.")
    q.step(1, rule)
    q.step(1, f"Study {chosen} has the {'flatter' if word == 'larger' else 'sharper'} peak.")

    def their_sign():
        left, right = stats.binom.logpmf(ones[wide], sizes[wide], [place, place + 1e-6])
        return "positive" if right > left else "negative"

    q.choice(
        rf"What is the score of study {wide + 1} at $\mu = {place:.2f}$?",
        right=side,
        reference=their_sign,
        ordered=True,
    )
    slope = "The score is the slope of the curve, and not its height."
    q.option("negative", "It is negative.", slope)
    q.option("zero", "It is zero.", "The score is zero only at the peak.")
    q.option("positive", "It is positive.", slope)
    q.hint("The score is the derivative of the log-likelihood.")
    goes = "rises" if side == "positive" else "falls"
    q.step(1, rf"There the curve {goes} as $\mu$ grows, so the score is {side}.")

    se = q.number(
        f"In a third study, the second derivative of the log-likelihood at its maximum is "
        f"$-{bend}$. What is the standard error of that study's estimate?",
        lambda: 1 / np.sqrt(bend),
        decimals=4,
        reference=lambda: stats.sem(outcomes(s, n), ddof=0),
    )
    q.hint("Find the observed information first.")
    q.slip(1 / bend, "That is the variance. Take its square root.")
    q.slip(np.sqrt(bend), "More information means a smaller standard error. Divide 1 by this.")
    q.step(1, f"The observed information is $J = {bend}$.")
    q.step(1, rf"The standard error is $1 / \sqrt{{J}} = {se}$.")
    return q


@question(
    "find a fault",
    minutes=6,
    asks=["standard error and sample size"],
    tells=["Bernoulli estimate"],
)
def faulty_summary(rng):
    """Three sentences about an estimate, of which at most one is false."""
    n = pick(rng, range(60, 201, 10))
    s = round(n * rng.uniform(0.25, 0.75))
    low, high = proportion_confint(s, n)
    se = stats.sem(outcomes(s, n), ddof=0)
    few = pick(rng, [4, 5, 6])
    fault = pick(rng, ["interval", "standard error", "edge", "none"])

    repeated = "If the study were repeated many times, about 95% of the new"
    edge = f"If we had seen only {few} cases, and the event in none of them, the formula "
    edge += "would give a standard error of 0, and"
    true = {
        "interval": rf"{repeated} intervals would contain the true $\mu$.",
        "standard error": "The standard error estimates the standard deviation of the "
        "estimates from repeated studies.",
        "edge": rf"{edge} yet we would be far from sure of $\mu$.",
    }
    false = {
        "interval": f"{repeated} estimates would lie in our interval, even if our own "
        r"estimate is far from the true $\mu$.",
        "standard error": "The standard error estimates the standard deviation of the "
        "single outcomes, which are 0 or 1.",
        "edge": rf"{edge} so we would be almost sure that $\mu = 0$.",
    }
    reasons = {
        "interval": "The 95% is the share of intervals that contain the truth. New estimates "
        "gather round the truth, and not round our estimate.",
        "standard error": "A standard error describes the sampling distribution of the "
        "estimate. Single outcomes vary much more.",
        "edge": "With the maximum at the edge, the normal approximation fails, and a standard "
        "error of 0 means nothing.",
    }

    q = Question()
    q.say(introduce(rng, s, n))
    q.say(f"""The estimate is {s / n:.3f}, its standard error is {se:.3f}, and the 95%
          confidence interval is {low:.3f} to {high:.3f}. A colleague writes three sentences.
          At most one of them is false.""")
    shown = {topic: (true[topic], false[topic], reasons[topic]) for topic in true}
    q.false_sentence(shown, fault)
    q.hint("Ask what would change if the study were repeated, and what would stay fixed.")

    factor = pick(rng, [3, 4, 5])
    from_printed = factor**2 * (s / n) * (1 - s / n) / round(se, 3) ** 2
    size = q.number(
        f"A new study should have a standard error that is $1/{factor}$ of ours. How many "
        "observations does it need in all, if its estimate is the same as ours?",
        lambda: factor**2 * n,
        decimals=0,
        reference=lambda: samplesize_confint_proportion(s / n, (high - low) / 2 / factor),
        tolerance=abs(from_printed - factor**2 * n) + 0.005 * from_printed,
    )
    q.hint("How does a standard error depend on the number of observations?")
    q.slip(factor * n, "The standard error falls only with the square root of $n$.")
    q.step(1, r"The standard error is proportional to $1 / \sqrt{n}$.")
    q.step(1, rf"So the study needs ${factor}^2 \times {n} = {size}$ observations.")
    q.step(0, "Working from the rounded standard error is right too, and gives nearly this.")
    return q
