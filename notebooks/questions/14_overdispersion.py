"""Questions on lesson 14, overdispersion."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from glm_notebooks.questions import Question, pick, question, require

# What is counted, the rows, and what it means for a row to be treated.
STORIES = [
    ("headaches", "patients", "were given a new drug"),
    ("insects", "plants", "were sprayed with an oil"),
    ("absences", "pupils", "were given free meals"),
    ("breakdowns", "machines", "were given extra maintenance"),
]


@question(
    "read a report",
    minutes=8,
    asks=["dispersion estimate", "quasi-likelihood standard error", "Wald test"],
)
def correct_the_report(rng):
    """The dispersion, a quasi-Poisson standard error, and whether the conclusion survives."""
    events, rows, treatment = pick(rng, STORIES)
    n = pick(rng, [30, 40, 50])
    truth = pick(rng, ["both", "Poisson only", "neither"])
    effect = {"both": 0.9, "Poisson only": 0.3, "neither": 0.0}[truth]
    treated = np.repeat([0, 1], n // 2)
    mean = rng.uniform(10, 16) * np.exp(-effect * treated)
    y = rng.poisson(mean * rng.gamma(2.5, 1 / 2.5, n))
    critical = stats.t.ppf(0.975, n - 2)
    table = pd.DataFrame({events: y, "treated": treated})

    def fit_with(**options):
        model = smf.glm(f"{events} ~ treated", table, family=sm.families.Poisson())
        return model.fit(**options)

    def their_conclusion():
        if fit_with(scale="X2", use_t=True).pvalues["treated"] < 0.05:
            return "both"
        return "Poisson only" if fit.pvalues["treated"] < 0.05 else "neither"

    fit = fit_with()
    squares, se = round(fit.pearson_chi2, 1), round(fit.bse["treated"], 3)
    z = abs(fit.tvalues["treated"])
    corrected_z = z / np.sqrt(squares / (n - 2))
    require(squares > 2 * n, "the counts are plainly overdispersed")
    require(abs(z - 1.96) > 0.3 and abs(corrected_z - critical) > 0.3, "no test is close")
    truth = "both" if corrected_z > critical else "Poisson only" if z > 1.96 else "neither"

    q = Question()
    q.say(f"""A study counts the {events} for each of {n} {rows}. Half of the {rows}, chosen
          at random, {treatment}. The indicator `treated` is 1 for these, and 0 for the rest.
          Here is the report of a Poisson regression. Its squared Pearson residuals add up
          to {squares}.""")
    q.report(fit.summary().tables[1])

    omega = q.number(
        "Estimate the dispersion.",
        lambda: squares / (n - 2),
        decimals=2,
        reference=lambda: fit_with(scale="X2").scale,
    )
    q.hint("Allow for the number of coefficients that were fitted.")
    q.slip(squares / n, "You have divided by $n$. Two coefficients were fitted.")
    q.step(1, f"Two coefficients were fitted, so we divide by ${n} - 2 = {n - 2}$.")
    q.step(1, rf"This gives $\hat\omega = {squares} / {n - 2} = {omega}$.")

    corrected = q.number(
        "What standard error does quasi-Poisson give to the coefficient of `treated`?",
        lambda: se * np.sqrt(omega),
        decimals=3,
        reference=lambda: fit_with(scale="X2").bse["treated"],
        tolerance=0.003,
    )
    q.hint("The dispersion multiplies the variance of the estimate.")
    q.slip(se * omega, "Multiply by the square root of the dispersion.")
    q.slip(se / np.sqrt(omega), "Overdispersion makes the standard error larger.")
    q.step(1, "The Poisson standard error is multiplied by the square root of the dispersion.")
    q.step(1, rf"This gives ${se:.3f} \times \sqrt{{{omega}}} = {corrected}$.")

    q.choice(
        f"For quasi-Poisson, the critical value at the 5% level is {critical:.2f}. "
        "Which analyses reject the null hypothesis of no effect, at that level?",
        right=truth,
        reference=their_conclusion,
    )
    look = "Read the Poisson p-value. Then divide the estimate by your standard error."
    q.option("both", "Both Poisson and quasi-Poisson reject it.", look)
    q.option("Poisson only", "Poisson rejects it, but quasi-Poisson does not.", look)
    q.option("neither", "Neither Poisson nor quasi-Poisson rejects it.", look)
    q.option(
        "quasi only",
        "Quasi-Poisson rejects it, but Poisson does not.",
        "A larger standard error can only weaken the evidence.",
    )
    q.hint("Quasi-Poisson keeps the estimate.")
    q.step(1, f"The Poisson p-value is {'below' if z > 1.96 else 'above'} 0.05.")
    side = "above" if truth == "both" else "below"
    q.step(
        1,
        f"The estimate is about {corrected_z:.1f} corrected standard errors from zero, "
        f"which is {side} {critical:.2f}.",
    )
    if truth != "Poisson only":
        q.step(
            0,
            "Here one test settles the other, since quasi-Poisson has the larger standard "
            "error. That argument is as good as making both tests.",
        )
    return q


@question(
    "compute",
    minutes=7,
    asks=["negative binomial variance", "Pearson residual"],
    formulas={
        "Negative binomial probability": r"$f(y \mid \mu, \kappa) = "
        r"\frac{\Gamma(y + \kappa)}{y! \, \Gamma(\kappa)} "
        r"\left( \frac{\kappa}{\kappa + \mu} \right)^{\kappa} "
        r"\left( \frac{\mu}{\kappa + \mu} \right)^{y}$"
    },
)
def negative_binomial_count(rng):
    """The standard deviation, a Pearson residual and the probability of zero."""
    events, rows, _ = pick(rng, STORIES)
    mu, kappa = round(rng.uniform(3, 8), 1), round(rng.uniform(1.3, 2.9), 1)
    y = int(mu) + pick(rng, range(4, 10))
    count = stats.nbinom(kappa, kappa / (kappa + mu))

    q = Question()
    q.say(rf"""A negative binomial regression is fitted to the numbers of {events} for some
          {rows}. The size is $\kappa = {kappa}$. One row has the fitted mean {mu}.""")

    sd = q.number(
        "What standard deviation does the model give to this row's count?",
        lambda: np.sqrt(mu + mu**2 / kappa),
        decimals=2,
        reference=lambda: count.std(),
    )
    variance = mu + mu**2 / kappa
    q.hint("The variance is the Poisson one, plus a term for the hidden multiplier.")
    q.slip(variance, "That is the variance. Take its square root.")
    q.slip(np.sqrt(mu), "That is the Poisson standard deviation.")
    q.slip(np.sqrt(mu + mu**2 * kappa), "Divide the second term by the size.")
    q.step(1, rf"The variance is $\mu + \mu^2 / \kappa = {variance:.3f}$.")
    q.step(1, f"Its square root is {sd}.")

    residual = q.number(
        f"The observed count is {y}. What is its Pearson residual under this model?",
        lambda: (y - mu) / sd,
        decimals=2,
        reference=lambda: (y - count.mean()) / count.std(),
    )
    q.hint("Use the standard deviation that this model claims.")
    q.slip((y - mu) / np.sqrt(mu), "You have used the Poisson standard deviation.")
    q.slip((y - mu) / variance, "Divide by the standard deviation, and not by the variance.")
    q.step(1, f"It is $({y} - {mu}) / {sd} = {residual}$.")

    zero = q.number(
        "What probability does the model give to a count of zero in this row?",
        lambda: (kappa / (kappa + mu)) ** kappa,
        decimals=3,
        reference=lambda: count.pmf(0),
    )
    q.hint("Put $y = 0$ into the formula. The two gamma functions cancel, and $0! = 1$.")
    q.slip(np.exp(-mu), "That is the Poisson probability of zero.")
    q.slip(kappa / (kappa + mu), r"Raise this to the power $\kappa$.")
    q.step(1, "With $y = 0$, the first and the last factors are 1.")
    q.step(1, f"What remains is $({kappa} / {kappa + mu:.1f})^{{{kappa}}} = {zero}$.")
    return q


@question("choose a model", minutes=7, asks=["negative binomial variance", "Poisson variance"])
def choose_a_variance(rng):
    """Choose a variance from the means and variances of four groups, and then use it."""
    events, rows, _ = pick(rng, STORIES)
    truth = pick(rng, ["Poisson", "quasi-Poisson", "negative binomial"])
    means = np.array([2, 5, 12, 30]) * rng.uniform(0.9, 1.2)
    ratios = {
        "Poisson": np.ones(4),
        "quasi-Poisson": np.full(4, rng.uniform(2.5, 5)),
        "negative binomial": 1 + means / rng.uniform(2, 5),
    }[truth]
    if truth == "Poisson":
        counts = rng.poisson(means, (2000, 4))
    else:
        counts = rng.negative_binomial(means / (ratios - 1), 1 / ratios, (2000, 4))
    means, variances = counts.mean(axis=0).round(1), counts.var(axis=0, ddof=1).round(1)
    require(np.all(np.abs(variances / means / ratios - 1) < 0.1), "the pattern is plain")
    mean, variance = means[-1], variances[-1]
    new = pick(rng, [50, 60, 70, 80])
    works = {
        "Poisson": lambda: np.sqrt(new),
        "quasi-Poisson": lambda: np.sqrt(new * variance / mean),
        "negative binomial": lambda: np.sqrt(new + new**2 * (variance - mean) / mean**2),
    }

    def their_sd():
        if truth == "Poisson":
            return stats.poisson.std(new)
        if truth == "quasi-Poisson":
            return stats.poisson.std(new) * np.sqrt(variance / stats.poisson.var(mean))
        size = mean**2 / (variance - mean)
        return stats.nbinom.std(size, size / (size + new))

    q = Question()
    q.say(f"""A study counts the {events} for four large groups of {rows}. The model will
          give each group its own mean. Here are the mean and the variance of each group's
          counts.""")
    q.table(pd.DataFrame({"group": list("PQRS"), "mean": means, "variance": variances}))

    q.choice("Which is the simplest method that suits these data?", right=truth, reference=None)
    patterns = {
        "Poisson": "stays near 1",
        "quasi-Poisson": "stays near one number that is well above 1",
        "negative binomial": "grows with the mean",
    }
    for name, pattern in patterns.items():
        q.option(name, f"A {name} regression.", f"That needs a ratio that {pattern}.")
    q.hint("Divide each variance by its mean.")
    listed = ", ".join(f"{ratio:.1f}" for ratio in variances / means)
    q.step(1, f"The ratios of variance to mean are {listed}.")
    q.step(1, f"The ratio {patterns[truth]}, as in a {truth} regression.")

    sd = q.number(
        f"What standard deviation does that method give to a count with mean {new}? If the "
        "method has a dispersion or a size to estimate, choose it to match group S exactly.",
        works[truth],
        decimals=1,
        reference=their_sd,
    )
    q.hint("Write the method's variance as a function of the mean.")
    q.slip(sd**2, "That is the variance. Take its square root.")
    if truth == "Poisson":
        formula = r"The variance is $\mu$, with nothing to estimate."
    else:
        q.slip(np.sqrt(new), "That is the Poisson standard deviation.")
        formula = rf"The variance is $\omega \mu$, with $\omega = {variance / mean:.3f}$."
    if truth == "negative binomial":
        q.slip(works["quasi-Poisson"](), "That keeps the ratio of variance to mean fixed.")
        formula = (
            r"The variance is $\mu + \mu^2 / \kappa$, with "
            rf"$\kappa = {mean}^2 / ({variance} - {mean}) = {mean**2 / (variance - mean):.3f}$."
        )
    q.step(1, formula)
    q.step(1, f"At a mean of {new}, the variance is {sd**2:.1f}, and its square root is {sd}.")
    return q


GROUPS = [
    ("eggs that hatch", "nests", "eggs"),
    ("pupils who pass a test", "classes", "pupils"),
    ("parts that are faulty", "boxes", "parts"),
]


@question(
    "find a fault",
    minutes=6,
    asks=["binomial variance"],
    tells=["quasi-likelihood standard error"],
)
def faulty_summary(rng):
    """Three sentences about a quasi-binomial fit, and the spread that it claims."""
    successes, groups, trials = pick(rng, GROUPS)
    n, m = pick(rng, [30, 40, 60]), pick(rng, [12, 15, 20, 25])
    omega, mu = round(rng.uniform(2, 4), 1), round(rng.uniform(0.25, 0.6), 2)
    fault = pick(rng, ["estimates", "intervals", "likelihood", "none"])
    true = {
        "estimates": "The estimated coefficients are the same as in the binomial fit.",
        "intervals": pick(
            rng,
            [
                "The confidence intervals are wider than in the binomial fit.",
                "The p-values are larger than in the binomial fit.",
            ],
        ),
        "likelihood": "We cannot compare the two fits by AIC.",
    }
    false = {
        "estimates": "The estimated coefficients are nearer to zero than in the binomial fit.",
        "intervals": pick(
            rng,
            [
                f"The standard errors are {omega} times those of the binomial fit.",
                "The p-values are smaller than in the binomial fit.",
            ],
        ),
        "likelihood": "We can compare the two fits by AIC, counting one more parameter.",
    }
    reasons = {
        "estimates": "Quasi-likelihood keeps the estimates, and changes their standard errors.",
        "intervals": f"The standard errors grow by the factor $\\sqrt{{{omega}}}$, so the "
        "intervals are wider and the p-values are larger.",
        "likelihood": "Quasi-binomial has no likelihood, and so it has no AIC.",
    }

    q = Question()
    q.say(f"""A study counts the {successes} in each of {n} {groups}. After a binomial
          regression, the estimated dispersion is {omega}. So a colleague fits the same formula
          by the quasi-binomial method, and writes three sentences about the new fit. At most
          one of them is false.""")
    shown = {topic: (true[topic], false[topic], reasons[topic]) for topic in true}
    q.false_sentence(shown, fault)
    q.hint("The method states a mean and a variance, but no distribution.")

    binomial = m * mu * (1 - mu)
    sd = q.number(
        f"One of the {groups} has {m} {trials}, and a fitted probability of {mu:.2f}. What "
        f"standard deviation does the new fit give to its number of {successes}?",
        lambda: np.sqrt(omega * m * mu * (1 - mu)),
        decimals=2,
        reference=lambda: np.sqrt(omega) * stats.binom.std(m, mu),
    )
    q.hint("The dispersion multiplies the binomial variance.")
    q.slip(np.sqrt(binomial), "That is the binomial standard deviation.")
    q.slip(omega * np.sqrt(binomial), "The dispersion multiplies the variance.")
    q.step(
        1, rf"The binomial variance is ${m} \times {mu} \times {1 - mu:.2f} = {binomial:.3f}$."
    )
    q.step(1, rf"So the standard deviation is $\sqrt{{{omega} \times {binomial:.3f}}} = {sd}$.")
    return q
