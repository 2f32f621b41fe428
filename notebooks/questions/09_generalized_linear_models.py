"""Questions on lesson 9, generalized linear models."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special, stats

from glm_notebooks.questions import Question, pick, question, require

LINKS = {
    "identity": sm.families.links.Identity(),
    "log": sm.families.links.Log(),
    "logit": sm.families.links.Logit(),
}
CANONICAL = {"normal": "identity", "Poisson": "log", "Bernoulli": "logit"}
RESPONSES = {
    "normal": [
        "the mass of a seedling in grams, which has about the same spread at every mean",
        "the width of a leaf in cm, which has about the same spread at every mean",
    ],
    "Poisson": [
        "the number of weeds in a pot, whose variance is about equal to its mean",
        "the number of insects on a plant, whose variance is about equal to its mean",
    ],
    "Bernoulli": ["1 if a seed grows, and 0 if not", "1 if a plant flowers, and 0 if not"],
}
EFFECTS = {
    "identity": "adds the same amount to the mean",
    "log": "multiplies the mean by the same factor",
    "logit": "multiplies the odds by the same factor",
}
MODELS = [
    ("normal", "identity"),
    ("normal", "log"),
    ("Poisson", "identity"),
    ("Poisson", "log"),
    ("Bernoulli", "log"),
    ("Bernoulli", "logit"),
]


@question(
    "choose a model",
    minutes=7,
    asks=["canonical link", "log link", "logit link"],
    tells=["Poisson variance", "rate ratio"],
)
def family_and_link(rng):
    """Choose a family and a link separately, and use the link."""
    family, link = pick(rng, MODELS)
    mu, beta = round(rng.uniform(0.2, 0.4), 2), round(rng.uniform(0.2, 0.4), 2)
    if family != "Bernoulli":
        mu = round(rng.uniform(2, 6), 2)
    require(mu != beta, "the mean and the coefficient differ")
    their_link = LINKS[link]
    new_means = {
        "identity": lambda: mu + 2 * beta,
        "log": lambda: mu * np.exp(2 * beta),
        "logit": lambda: 1 / (1 + (1 - mu) / mu * np.exp(-2 * beta)),
    }

    q = Question()
    q.say(f"""In a greenhouse, the response is {pick(rng, RESPONSES[family])}. The covariate
          $x$ is the daily light, in hours. A botanist wants a generalized linear model in
          which each extra hour {EFFECTS[link]}.""")

    q.choice(
        "Which family and link should the botanist use?",
        right=f"{family} {link}",
        reference=None,
    )
    for other_family, other_link in MODELS:
        why = f"With that link, each hour {EFFECTS[other_link]}."
        q.option(
            f"{other_family} {other_link}",
            f"The {other_family} family, with the {other_link} link.",
            why if other_family == family else "That family does not describe this response.",
        )
    q.hint("The family says how the response varies. The link says what a coefficient does.")
    q.step(1, f"The values and the spread of the response suit the {family} family.")
    q.step(1, f"Under the {link} link, each hour {EFFECTS[link]}.")

    q.choice(
        "What is the canonical link of that family?", right=CANONICAL[family], reference=None
    )
    for other_family, other_link in CANONICAL.items():
        q.option(
            other_link,
            f"The {other_link} link.",
            f"That is the canonical link of the {other_family} family.",
        )
    q.hint("The canonical link makes the linear predictor equal to the natural parameter.")
    q.step(1, f"It is the {CANONICAL[family]} link, although other links are allowed.")

    mean = q.number(
        f"In the botanist's model, the coefficient of $x$ is {beta:.2f}. At $x = 8$ the fitted "
        f"mean is {mu:.2f}. What is the fitted mean at $x = 10$?",
        new_means[link],
        decimals=2,
        reference=lambda: their_link.inverse(their_link(mu) + 2 * beta),
    )
    q.hint("Go to the linear predictor, add the effect of two hours, and come back.")
    for other_link in ["identity", "log"]:
        if other_link != link:
            q.slip(new_means[other_link](), f"That is the result under the {other_link} link.")
    eta = float(their_link(mu))
    q.step(1, rf"The linear predictor rises by {2 * beta:.2f}, to {eta + 2 * beta:.3f}.")
    q.step(1, f"The inverse link turns this into a mean of {mean}.")
    return q


class Family(NamedTuple):
    response: str
    log_f: str
    thetas: list[str]  # the right one first
    cumulants: list[str]  # the right one first
    rest: str  # the term that holds the mean but no y
    variance_formula: str
    variance: Callable
    distribution: Callable  # SciPy's, with a given mean


FAMILIES = {
    "waiting": Family(
        response="A waiting time",
        log_f=r"-\log \mu - y / \mu",
        thetas=[r"-1 / \mu", r"-\log \mu", r"\log \mu", r"\mu"],
        cumulants=[r"-\log(-\theta)", r"\log(-\theta)", r"e^\theta", r"-1 / \theta"],
        rest=r"-\log \mu",
        variance_formula=r"1 / \theta^2 = \mu^2",
        variance=lambda mu: mu**2,
        distribution=lambda mu: stats.expon(scale=mu),
    ),
    "failures": Family(
        response="The number of failures before a first success",
        log_f=r"y \log \mu - (y + 1) \log(1 + \mu)",
        thetas=[
            r"\log [\mu / (1 + \mu)]",
            r"\log [\mu (1 + \mu)]",
            r"\log \mu",
            r"\log(1 + \mu)",
        ],
        cumulants=[
            r"-\log(1 - e^\theta)",
            r"\log(1 - e^\theta)",
            r"\log(1 + e^\theta)",
            r"e^\theta / (1 - e^\theta)",
        ],
        rest=r"-\log(1 + \mu)",
        variance_formula=r"e^\theta / (1 - e^\theta)^2 = \mu (1 + \mu)",
        variance=lambda mu: mu * (1 + mu),
        distribution=lambda mu: stats.nbinom(1, 1 / (1 + mu)),
    ),
    "trials": Family(
        response="The number of successes in 5 trials",
        log_f=r"y \log(\mu / 5) + (5 - y) \log(1 - \mu / 5) + c(y)",
        thetas=[
            r"\log [\mu / (5 - \mu)]",
            r"\log [(5 - \mu) / \mu]",
            r"\log(\mu / 5)",
            r"\log [\mu (5 - \mu)]",
        ],
        cumulants=[
            r"5 \log(1 + e^\theta)",
            r"-5 \log(1 + e^\theta)",
            r"\log(1 + e^\theta)",
            r"5 e^\theta",
        ],
        rest=r"5 \log(1 - \mu / 5)",
        variance_formula=r"5 e^\theta / (1 + e^\theta)^2 = \mu (1 - \mu / 5)",
        variance=lambda mu: mu * (1 - mu / 5),
        distribution=lambda mu: stats.binom(5, mu / 5),
    ),
}
FORM = {
    "Exponential family": r"$\log f(y) = [y \theta - b(\theta)] / \omega + c(y, \omega)$",
}


@question(
    "derive",
    minutes=10,
    formulas=FORM,
    asks=["variance from the cumulant function"],
    tells=["Bernoulli log-likelihood"],
)
def a_new_family(rng):
    """The natural parameter, the cumulant function and the variance of a new family."""
    family = FAMILIES[pick(rng, FAMILIES)]
    variance, distribution = family.variance, family.distribution
    mu = round(rng.uniform(1.3, 3.9), 1)
    theta, cumulant = family.thetas[0], family.cumulants[0]

    q = Question()
    q.say(rf"""{family.response} has the mean $\mu$. Its distribution is an exponential family
          with $\omega = 1$, and""")
    q.say(rf"$$\log f(y) = {family.log_f}$$")

    q.choice(
        r"Which of these is the natural parameter $\theta$?",
        on_paper=r"Find the natural parameter $\theta$, in terms of $\mu$.",
        right=theta,
        reference=None,
    )
    for option in family.thetas:
        q.option(option, f"${option}$", "Collect every term that holds $y$, with its sign.")
    q.hint("The natural parameter is whatever multiplies $y$.")
    q.step(1, rf"Collecting the terms with $y$ gives $\theta = {theta}$.")

    q.choice(
        r"Which of these is the cumulant function $b(\theta)$?",
        on_paper=r"Derive the cumulant function $b(\theta)$, in terms of $\theta$.",
        right=cumulant,
        reference=None,
    )
    for option in family.cumulants:
        q.option(option, f"${option}$", r"Test it: the derivative of $b$ must equal $\mu$.")
    q.hint(r"The term with $\mu$ but no $y$ is $-b(\theta)$. Write it with $\theta$.")
    q.step(1, rf"The term that is left is $-b(\theta) = {family.rest}$.")
    q.step(1, rf"Written with $\theta$, this gives $b(\theta) = {cumulant}$.")

    answer = q.number(
        rf"Use $b(\theta)$ to find the variance of the response when $\mu = {mu}$.",
        lambda: variance(mu),
        decimals=2,
        reference=lambda: distribution(mu).var(),
    )
    q.hint("One derivative of the cumulant function is the mean, and the next is the variance.")
    q.slip(mu, "That is the first derivative, which is the mean. Differentiate again.")
    q.step(1, rf"The variance is $b''(\theta) = {family.variance_formula}$.")
    q.step(1, rf"At $\mu = {mu}$, this is {answer}.")
    return q


# The rows, the response and its event, the indicator and its two groups, and a number.
STUDIES = [
    ("patients", "relapse", "a relapse", "smoker", "smokers", "non-smokers", "age"),
    ("drivers", "claim", "a claim", "urban", "urban drivers", "rural drivers", "experience"),
    ("workers", "injury", "an injury", "night", "night workers", "day workers", "service"),
]


@question("read a report", minutes=8, asks=["odds ratio", "adjusted estimate"])
def adjusted_odds_ratio(rng):
    """An adjusted odds ratio, the probability that it leads to, and whom it compares."""
    rows, response, event, indicator, marked, others, years = pick(rng, STUDIES)
    n = pick(rng, [200, 300, 400])
    group, x = rng.integers(0, 2, n), rng.uniform(20, 40, n).round()
    eta = -0.9 + rng.uniform(0.7, 1.3) * group + pick(rng, [-0.06, 0.06]) * (x - 30)
    y = rng.binomial(1, special.expit(eta))
    table = pd.DataFrame({response: y, indicator: group, years: x})
    formula = f"{response} ~ {indicator} + {years}"
    fit = smf.glm(formula, table, family=sm.families.Binomial()).fit()
    b1, b2 = fit.params[[indicator, years]].round(4)
    require(b1 > 0.4 and abs(b2) > 0.03, "both effects are clear")
    gap = pick(rng, [5, 10])

    def their_probability(in_group, at):
        return fit.predict(pd.DataFrame({indicator: [in_group], years: [at]}))[0]

    def their_ratio():
        low, high = special.logit([their_probability(0, 25), their_probability(0, 25 + gap)])
        return np.exp(high - low)

    q = Question()
    q.say(f"""In a study of {n} {rows}, the response is 1 for those who had {event}. The
          indicator `{indicator}` is 1 for {marked} and 0 for {others}, and `{years}` is in
          years. Here is the report of a logistic regression.""")
    q.report(fit.summary().tables[1])

    ratio = q.number(
        f"Find the adjusted odds ratio for {gap} more years of {years}.",
        lambda: np.exp(gap * b2),
        decimals=2,
        reference=their_ratio,
    )
    q.hint("Find the change in the log-odds first.")
    q.slip(np.exp(b2), "That is the odds ratio for one year.")
    q.slip(gap * np.exp(b2), "Multiply by the years before you take the exponential.")
    q.step(1, f"The log-odds change by {gap * b2:.4f}, so the odds ratio is {ratio}.")

    at = pick(rng, range(22, 39))
    p = round(their_probability(0, at), 3)
    odds = p / (1 - p) * np.exp(b1)
    probability = q.number(
        f"For {others} with a certain value of `{years}`, the fitted probability is {p:.3f}. "
        f"What is it for {marked} with the same value?",
        lambda: 1 / (1 + (1 - p) / p * np.exp(-b1)),
        decimals=2,
        reference=lambda: their_probability(1, at),
    )
    q.hint("Turn the probability into odds, multiply, and turn the result back.")
    q.slip(p * np.exp(b1), "An odds ratio multiplies the odds, and not the probability.")
    q.slip(odds, "Those are the odds. Turn them into a probability.")
    q.step(1, rf"The odds are ${p / (1 - p):.4f} \times e^{{{b1:.4f}}} = {odds:.4f}$.")
    q.step(1, f"The probability is ${odds:.4f} / (1 + {odds:.4f}) = {probability}$.")

    asked = pick(rng, ["indicator", "years"])
    comparisons = {
        "indicator": f"The odds of {marked} and of {others}, at the same `{years}`.",
        "crude indicator": f"The odds of all {marked} and of all {others}, ignoring `{years}`.",
        "years": f"The odds of {rows} one year apart, with the same value of `{indicator}`.",
        "crude years": f"The odds of all {rows} one year apart, ignoring `{indicator}`.",
    }
    q.choice(
        f"What does $e^{{{b1 if asked == 'indicator' else b2:.4f}}}$ compare?",
        right=asked,
        reference=None,
    )
    for key, text in comparisons.items():
        why = (
            "The other covariate is held fixed." if "crude" in key else "Look at the other row."
        )
        q.option(key, text, why)
    q.hint("A coefficient compares rows that are alike in the other covariates.")
    q.step(1, comparisons[asked])
    return q


# In each of these the outcome changes at least twice, so the data cannot be separated.
OUTCOMES = [[0, 1, 0, 1], [1, 0, 1, 1], [0, 1, 1, 0], [0, 0, 1, 0], [1, 0, 0, 1]]


@question(
    "compute",
    minutes=7,
    asks=[
        "canonical score equations",
        "Pearson residual",
        "Poisson variance",
        "binomial variance",
    ],
)
def the_missing_mean(rng):
    """Recover a fitted mean from a score equation, and find its Pearson residual."""
    name = pick(rng, ["Poisson", "Bernoulli"])
    group = np.repeat([0, 1], 4)
    x = np.concatenate([np.sort(rng.choice(9, 4, replace=False)) for _ in range(2)])
    if name == "Poisson":
        family, y = sm.families.Poisson(), 1 + rng.poisson(np.exp(0.5 * group + 0.2 * x))
    else:
        family, y = sm.families.Binomial(), np.ravel([pick(rng, OUTCOMES) for _ in range(2)])
    fit = sm.GLM(y, np.column_stack([np.ones(8), group, x]), family).fit()
    require(abs(fit.params[2]) > 0.05, "the fitted means vary within a group")
    means = fit.mu.round(3)
    hidden, wanted = rng.integers(0, 4), rng.integers(4, 8)
    seen = np.array([means[row] for row in range(4, 8) if row != wanted])
    responses, observed = y[4:], y[wanted]
    shown = [f"{mean:.3f}" for mean in means]
    shown[hidden] = shown[wanted] = "?"

    q = Question()
    q.say(rf"""A generalized linear model has the {name} family and its canonical link. The
          linear predictor is $\beta_0 + \beta_1 \, \text{{treated}} + \beta_2 x$. The table
          has all the data and the maximum likelihood fit, but two fitted means are lost.""")
    columns = {"row": range(1, 9), "treated": group, "$x$": x, "$y$": y, r"$\hat\mu$": shown}
    q.table(pd.DataFrame(columns))

    mu = q.number(
        f"Use a score equation to find the fitted mean of row {wanted + 1}.",
        lambda: np.sum(responses) - np.sum(seen),
        decimals=2,
        reference=lambda: fit.mu[wanted],
    )
    q.hint("Each column of the design matrix gives one equation. Try the indicator's.")
    q.slip(observed, "The residuals add up to zero, but a single residual need not be zero.")
    q.slip(mu + means[hidden], "That is the sum of both lost means. Use the treated rows only.")
    q.step(
        1, r"The score equations are $\mathbf X^\top (\mathbf y - \boldsymbol\mu) = \mathbf 0$."
    )
    q.step(1, "By the indicator's equation, the treated rows' residuals add up to zero.")
    q.step(1, f"So the fitted mean is ${responses.sum()} - {seen.sum():.3f} = {mu}$.")

    is_count = name == "Poisson"
    variance = float(mu if is_count else mu * (1 - mu))
    residual = q.number(
        "Find the Pearson residual of that row.",
        lambda: (observed - mu) / np.sqrt(mu if is_count else mu * (1 - mu)),
        decimals=2,
        reference=lambda: fit.resid_pearson[wanted],
    )
    q.hint("Divide the residual by the square root of the variance function.")
    q.slip((observed - mu) / variance, "Divide by the square root of the variance function.")
    q.slip(-residual, "The sign is wrong. A residual is the response minus the fitted mean.")
    formula = r"\mu" if is_count else r"\mu (1 - \mu)"
    q.step(1, rf"The variance function is $v(\mu) = {formula}$, which here is {variance:.3f}.")
    q.step(1, rf"So $r = ({observed} - {mu:.3f}) / \sqrt{{{variance:.3f}}} = {residual}$.")
    return q
