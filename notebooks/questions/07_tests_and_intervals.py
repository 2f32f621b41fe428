"""Questions on lesson 7, tests and intervals."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from glm_notebooks.questions import Question, pick, question, require

NORMAL = {"Normal critical value": "1.96, for a 95% interval or a test at the 5% level"}
CHI_LIMITS = ", ".join(f"{stats.chi2.isf(0.05, df):.2f}" for df in range(1, 7))
CHI_SQUARED = {
    "Chi-squared critical values": "At the 5% level, for 1 to 6 degrees of freedom, they are "
    f"{CHI_LIMITS}."
}
T_LIMITS = ", ".join(f"{stats.t.isf(0.025, df):.3f}" for df in range(3, 10))
T = {
    "t critical values": "For a 95% interval, with 3 to 9 degrees of freedom, they are "
    f"{T_LIMITS}."
}

# The count, the rows, the covariate's column, and its meaning.
STORIES = [
    ("visits", "patients", "illnesses", "the number of long-term illnesses"),
    ("repairs", "buses", "age", "the age of the bus in years"),
    ("species", "ponds", "depth", "the depth of the pond in metres"),
    ("calls", "customers", "products", "the number of products that the customer owns"),
]


def draw_study(rng, slope):
    """The opening sentences of a story about counts, and its Poisson regression."""
    events, rows, column, meaning = pick(rng, STORIES)
    n = pick(rng, [30, 40, 50])
    x = rng.integers(1, 6, n)
    table = pd.DataFrame({column: x, events: rng.poisson(np.exp(0.6 + slope * (x - 3)))})
    fit = smf.glm(f"{events} ~ {column}", table, family=sm.families.Poisson()).fit()
    opening = rf"""A study records the number of {events} for each of {n} {rows}. The
        covariate $x$ is {meaning}. The model is a Poisson regression with
        $\log \mu = \beta_0 + \beta_1 x$, and it passes its checks."""
    return opening, column, fit


@question(
    "read a report",
    minutes=6,
    formulas=NORMAL,
    asks=["Wald test", "interval as a test"],
    tells=["log link"],
)
def two_claims(rng):
    """A Wald test of a slope other than zero, and which of two claims are ruled out."""
    opening, column, fit = draw_study(rng, pick(rng, [0.08, 0.35]))
    slope, se = round(fit.params[column], 4), round(fit.bse[column], 3)
    claim = round(slope + pick(rng, [-1, 1, 1]) * pick(rng, [1.1, 3]) * se, 2)
    require(claim >= 0.05, "the claim is a clear rise")
    distances = np.abs([slope, slope - claim]) / se
    require(np.all(np.abs(distances - 1.96) > 0.3), "neither test is near the critical value")
    verdicts = {
        (True, True): "both",
        (True, False): "zero",
        (False, True): "claim",
        (False, False): "neither",
    }

    def their_verdict():
        p_values = [fit.t_test(f"{column} = {value}").pvalue for value in [0, claim]]
        return verdicts[tuple(bool(p < 0.05) for p in p_values)]

    q = Question()
    q.say(opening)
    q.report(fit.summary().tables[1])

    z = q.number(
        rf"An older study claims that $\beta_1 = {claim:.2f}$. Find the Wald statistic $z$ for "
        "this claim. Make it positive if the estimate is above the claim.",
        lambda: (slope - claim) / se,
        decimals=2,
        tolerance=0.035,
        reference=lambda: fit.t_test(f"{column} = {claim}").tvalue.item(),
    )
    q.hint("Count the distance from the claim to the estimate, in standard errors.")
    q.slip(fit.tvalues[column], "That is the report's $z$, which tests a slope of 0.")
    q.slip(-z, "The sign is wrong. Subtract the claim from the estimate.")
    q.step(1, "The statistic is the estimate minus the claim, divided by the standard error.")
    q.step(1, f"So $z = ({slope:.4f} - {claim:.2f}) / {se:.3f} = {z}$.")

    truth = verdicts[tuple(bool(distance > 1.96) for distance in distances)]
    q.choice(
        f"Which of the slopes 0 and {claim:.2f} are rejected at the 5% level?",
        right=truth,
        reference=their_verdict,
    )
    texts = {
        "both": "Both are rejected.",
        "zero": "Only 0 is rejected.",
        "claim": f"Only {claim:.2f} is rejected.",
        "neither": "Neither is rejected.",
    }
    for key, text in texts.items():
        q.option(key, text, "A slope is rejected exactly when it lies outside the interval.")
    q.hint("The last two columns of the report answer this for every claim.")
    low, high = fit.conf_int().loc[column]
    q.step(
        1,
        f"The claims that are not rejected are those from {low:.3f} to {high:.3f}. "
        "It is just as good to compare the size of each $z$ with 1.96.",
    )
    q.step(1, texts[truth])
    return q


@question("choose a model", minutes=6, formulas=CHI_SQUARED, asks=["likelihood-ratio test"])
def nested_models(rng):
    """A likelihood-ratio test of several coefficients."""
    events, rows, _, _ = pick(rng, STORIES)
    n = pick(rng, [80, 120, 150])
    small_p, k = pick(rng, [(2, 3), (2, 4), (3, 2), (3, 4), (4, 2), (4, 3)])
    large_p = small_p + k
    X = sm.add_constant(rng.normal(size=(n, large_p - 1)))
    effect = pick(rng, [0.07, 0.25])
    y = rng.poisson(np.exp(0.5 + 0.3 * X[:, 1] + effect * X[:, -1]))
    small = sm.GLM(y, X[:, :small_p], sm.families.Poisson()).fit()
    large = sm.GLM(y, X, sm.families.Poisson()).fit()
    small_l, large_l = round(small.llf, 2), round(large.llf, 2)
    limit = stats.chi2.isf(0.05, k)
    gain = large_l - small_l
    require(
        gain > 0.7 and abs(2 * gain - limit) > 1, "the statistic is not near the critical value"
    )

    q = Question()
    q.say(f"""Two Poisson regressions describe the number of {events} for the same {n} {rows}.
          The larger model has all the covariates of the smaller one, and some more.""")
    columns = {
        "model": ["smaller", "larger"],
        "coefficients, with the intercept": [small_p, large_p],
        "maximum log-likelihood": [small_l, large_l],
    }
    q.table(pd.DataFrame(columns))

    statistic = q.number(
        "Find the likelihood-ratio statistic.",
        lambda: 2 * (large_l - small_l),
        decimals=2,
        tolerance=0.025,
        reference=lambda: small.deviance - large.deviance,
    )
    q.hint("The statistic is made to be about $z^2$, and the drop is about half of that.")
    q.slip(gain, "That is the drop in the log-likelihood. Double it.")
    q.slip(-statistic, "Subtract the smaller model's log-likelihood from the larger model's.")
    q.step(1, f"The log-likelihoods differ by {gain:.2f}.")
    q.step(1, f"The statistic is twice that, {statistic}.")

    q.number(
        "How many degrees of freedom does the test have?",
        lambda: large_p - small_p,
        decimals=0,
        reference=lambda: small.df_resid - large.df_resid,
    )
    q.hint("How many coefficients does the smaller model hold at zero?")
    q.slip(large_p, "Count only the coefficients that the smaller model lacks.")
    q.slip(small_p, "Those are in both models. Count the ones that the smaller model lacks.")
    q.slip(1, "There is one for each coefficient that is tested.")
    q.step(1, f"The smaller model holds {k} coefficients at zero, so there are {k}.")

    def their_verdict():
        p_value = stats.chi2.sf(small.deviance - large.deviance, k)
        return "rejected" if p_value < 0.05 else "not rejected"

    truth = "rejected" if statistic > limit else "not rejected"
    q.choice("What does the test show, at the 5% level?", right=truth, reference=their_verdict)
    texts = {
        "rejected": "There is evidence that at least one extra coefficient is not zero.",
        "not rejected": "There is not enough evidence to reject the smaller model.",
    }
    for key, text in texts.items():
        q.option(
            key,
            text,
            "Compare the statistic with the critical value for its degrees of freedom.",
        )
    q.option(
        "all",
        "There is evidence that every one of the extra coefficients is not zero.",
        "One test of several coefficients cannot say which of them matter.",
    )
    q.option(
        "proved",
        "The test has shown that all the extra coefficients are zero.",
        "A test can rule a claim out, but it cannot show that a claim is true.",
    )
    q.hint("The null hypothesis is that the smaller model is true.")
    side = "above" if truth == "rejected" else "below"
    q.step(1, f"The statistic is {side} the critical value of {limit:.2f}.")
    q.step(1, texts[truth])
    return q


@question(
    "compute",
    minutes=8,
    formulas=NORMAL,
    asks=["variance of a sum", "Wald interval"],
    tells=["log link"],
)
def interval_for_a_mean(rng):
    """One point of a confidence band."""
    opening, _, fit = draw_study(rng, rng.uniform(0.15, 0.35))
    b0, b1 = fit.params.round(4)
    (V00, V01), (_, V11) = fit.cov_params().to_numpy().round(6)
    x = pick(rng, [3, 4, 5])  # at 2, the factors 2x and x² would be equal
    end = pick(rng, ["lower", "upper"])
    sign = 1 if end == "upper" else -1
    eta = b0 + b1 * x

    def theirs(which):
        return fit.get_prediction([1, x], transform=False, which=which)

    q = Question()
    q.say(opening)
    q.say(rf"""The estimates are $\hat\beta_0 = {b0:.4f}$ and $\hat\beta_1 = {b1:.4f}$. Their
          covariance matrix, with the intercept first, is""")
    q.say(rf"""$$\mathbf V = \begin{{pmatrix}} {V00:.6f} & {V01:.6f} \\
          {V01:.6f} & {V11:.6f} \end{{pmatrix}}$$""")

    se = q.number(
        rf"Find the standard error of the linear predictor $\hat\eta$ at $x = {x}$.",
        lambda: np.sqrt(V00 + 2 * x * V01 + x**2 * V11),
        decimals=3,
        reference=lambda: theirs("linear").se.item(),
    )
    q.hint("The variance of a sum has three terms, and one of them holds the covariance.")
    q.slip(np.sqrt(V00 + x**2 * V11), "You have left out the covariance.")
    q.slip(np.sqrt(V00 + x * V01 + x**2 * V11), "The covariance counts twice.")
    q.slip(se**2, "That is the variance. Take its square root.")
    q.step(1, rf"The variance is $V_{{00}} + 2 x V_{{01}} + x^2 V_{{11}}$, with $x = {x}$.")
    q.step(1, f"This is {se**2:.5f}, and its square root is {se}.")

    limit = q.number(
        rf"Find the {end} end of the 95% confidence band for the mean count at $x = {x}$.",
        lambda: np.exp(b0 + b1 * x + sign * 1.96 * se),
        decimals=2,
        reference=lambda: np.exp(theirs("linear").conf_int()[0, int(end == "upper")]),
    )
    q.hint("Make the interval for the linear predictor first, and convert its end.")
    q.slip(eta + sign * 1.96 * se, r"That is the end for $\eta$. Take its exponential.")
    q.slip(
        np.exp(eta) + sign * 1.96 * se,
        r"That standard error belongs to $\eta$. Use it before you take the exponential.",
    )
    q.step(1, rf"The linear predictor is $\hat\eta = {eta:.4f}$.")
    q.step(1, f"Its interval has the {end} end {eta + sign * 1.96 * se:.4f}.")
    q.step(1, f"The exponential of that is {limit}.")
    return q


# A sentence with {n} for the number of rows.
SMALL_STUDIES = [
    "A farmer measures the yield of {n} plots in kg, and their fertiliser in kg.",
    "A chemist measures the strength of {n} glues in newtons, and their drying time in hours.",
    "A trainer measures the jumps of {n} athletes in cm, and their weekly hours of practice.",
]


@question(
    "find a fault",
    minutes=7,
    formulas=T,
    asks=["meaning of a p-value", "t interval", "interval as a test"],
)
def a_small_study(rng):
    """Three sentences about a test, of which at most one is false, and a t interval."""
    n = pick(rng, [6, 7, 8, 9])
    x = np.arange(1, n + 1)
    fit = sm.OLS(rng.normal(40 + 1.2 * x, 5), sm.add_constant(x)).fit()
    slope, se, p = round(fit.params[1], 3), round(fit.bse[1], 3), round(fit.pvalues[1], 2)
    require(slope > 0 and 0.08 < p < 0.6, "the slope is clearly not significant")
    fault = pick(rng, ["p-value", "verdict", "interval", "none"])
    true = {
        "p-value": f"If the true slope is 0, about {p:.0%} of such studies give a test "
        "statistic at least as far from zero as ours.",
        "verdict": "The result is not significant at the 5% level, but the true slope may "
        "still differ from 0.",
        "interval": "The 95% confidence interval for the slope contains 0.",
    }
    false = {
        "p-value": f"Given the data of this study, the probability that the true slope is 0 "
        f"is about {p:.0%}.",
        "verdict": "The result is not significant at the 5% level, which shows that the true "
        "slope is 0.",
        "interval": "The 95% confidence interval for the slope lies wholly above 0.",
    }
    reasons = {
        "p-value": "A p-value supposes that the claim is true. It is not the claim's "
        "probability.",
        "verdict": "A test can rule a claim out, but it cannot show that a claim is true.",
        "interval": "The interval holds every claim that is not rejected, and 0 is one.",
    }

    q = Question()
    q.say(f"""{pick(rng, SMALL_STUDIES).format(n=n)} A Gaussian regression of the first on the
          second has an intercept and a slope. The slope is {slope:.3f}, with a standard error
          of {se:.3f}. The test of a slope of 0 gives a p-value of {p:.2f}.""")
    q.say("A colleague writes three sentences. At most one of them is false.")
    shown = {topic: (true[topic], false[topic], reasons[topic]) for topic in true}
    q.false_sentence(shown, fault)
    q.hint("What does a test suppose? Which claims does an interval hold?")

    limit = round(stats.t.isf(0.025, n - 2), 3)
    upper = q.number(
        "Find the upper end of the 95% confidence interval for the slope.",
        lambda: slope + limit * se,
        decimals=2,
        reference=lambda: fit.conf_int()[1, 1],
    )
    q.hint("The spread was estimated from the residuals, after two coefficients were fitted.")
    q.slip(slope + 1.96 * se, "The spread is estimated, so use the t distribution.")
    q.slip(slope + stats.t.isf(0.025, n - 1) * se, "There are $n - 2$ degrees of freedom.")
    q.step(
        1, f"With ${n} - 2 = {n - 2}$ degrees of freedom, the critical value is {limit:.3f}."
    )
    q.step(1, rf"The upper end is ${slope:.3f} + {limit:.3f} \times {se:.3f} = {upper}$.")
    return q
