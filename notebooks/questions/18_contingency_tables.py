"""Questions on lesson 18, contingency tables."""

import itertools
import warnings

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from glm_notebooks.questions import Question, pick, question, require

LIMITS = ", ".join(f"{stats.chi2.ppf(0.95, df):.2f}" for df in range(1, 7))
CRITICAL = {
    "Chi-squared critical values": "At the 5% level, for 1 to 6 degrees of freedom, they are "
    f"{LIMITS}."
}

# Who is counted, and then the name and the levels of each factor.
TWO_WAY = [
    ("workers", "shift", ["day", "evening", "night"], "travel", ["bus", "car", "bicycle"]),
    ("trees", "soil", ["clay", "sand"], "species", ["oak", "pine", "birch"]),
    ("customers", "age", ["young", "old"], "payment", ["cash", "card", "phone", "voucher"]),
]
# Who is counted, and what P = 1, Q = 1 and R = 1 mean.
THREE_WAY = [
    ("students", "has a job", "lives with parents", "plays a sport"),
    ("households", "has a car", "has a garden", "has a dog"),
    ("patients", "has a cough", "has a fever", "has a headache"),
]
PAIRS = ["PQ", "PR", "QR"]


def introduce(story):
    who, a, b, c = story
    return f"""A survey counts {who} by three factors. Each is 1 for yes and 0 for no:
        P ({a}), Q ({b}) and R ({c})."""


def draw_cells(rng, effects):
    """Eight Poisson counts. `effects` gives the coefficient of each interaction."""
    cells = pd.DataFrame(itertools.product([0, 1], repeat=3), columns=list("PQR"))
    eta = 4.6 + cells.to_numpy() @ rng.uniform(-0.4, 0.2, 3)
    for term, effect in effects.items():
        eta = eta + effect * cells[list(term)].prod(axis=1)
    return cells.assign(count=rng.poisson(np.exp(eta)))


def log_linear(terms, cells):
    return smf.glm(f"count ~ {terms}", cells, family=sm.families.Poisson()).fit()


@question("compute", minutes=8, formulas=CRITICAL, asks=["expected count", "Pearson residual"])
def two_way_table(rng):
    """An expected count, its part of Pearson's statistic, and the test of independence."""
    who, first, rows, second, columns = pick(rng, TWO_WAY)
    truth = pick(rng, ["associated", "unclear"])
    means = 35 * np.outer(rng.uniform(0.6, 1.4, len(rows)), rng.uniform(0.6, 1.4, len(columns)))
    if truth == "associated":
        means[0, 0] *= 2
        means[1, 1] *= 1.5
    counts = rng.poisson(means)
    test = stats.chi2_contingency(counts, correction=False)
    require(test.pvalue < 0.02 if truth == "associated" else test.pvalue > 0.15, "a clear test")
    require(test.expected_freq.min() > 5, "no expected count is small")
    residuals = sm.stats.Table(counts).resid_pearson
    j, k = np.unravel_index(np.argsort(abs(residuals), axis=None)[-2], counts.shape)
    require(abs(residuals[j, k]) > 0.4, "the cell adds something")
    y, row, column, n = counts[j, k], counts[j].sum(), counts[:, k].sum(), counts.sum()

    table = pd.DataFrame(counts, index=rows, columns=columns)
    table["total"] = table.sum(axis=1)
    table.loc["total"] = table.sum()
    q = Question()
    q.say(f"A random sample of {who} is counted by {first} (rows) and {second} (columns).")
    q.table(table.reset_index(names=first))

    mu = q.number(
        f"Under independence, what is the expected count for {rows[j]} and {columns[k]}?",
        lambda: row * column / n,
        decimals=2,
        reference=lambda: stats.contingency.expected_freq(counts)[j, k],
    )
    q.hint("Under independence, every row divides among the columns in the same shares.")
    q.slip(n / counts.size, "Independence does not make the cells equal. Use the margins.")
    q.step(1, rf"From the margins, $\hat\mu = {row} \times {column} / {n} = {mu}$.")

    part = q.number(
        "How much does that cell add to Pearson's statistic, $X^2$?",
        lambda: (y - mu) ** 2 / mu,
        decimals=2,
        reference=lambda: sm.stats.Table(counts).chi2_contribs[j, k],
    )
    q.hint("Each cell adds the square of its Pearson residual.")
    q.slip((y - mu) ** 2, "Divide the squared difference by the expected count.")
    q.slip((y - mu) / np.sqrt(mu), "That is the Pearson residual. Square it.")
    q.slip((y - mu) ** 2 / y, "Divide by the expected count, and not by the observed count.")
    q.step(1, r"A cell adds $(y - \hat\mu)^2 / \hat\mu$.")
    q.step(1, f"This is $({y} - {mu})^2 / {mu} = {part}$.")

    q.choice(
        f"All the cells together give $X^2 = {test.statistic:.2f}$. What "
        "follows, at the 5% level?",
        right=truth,
        reference=lambda: "associated" if test.pvalue < 0.05 else "unclear",
    )
    compare = (
        "Find the degrees of freedom, and compare the statistic with their critical value."
    )
    q.option("associated", "There is evidence that the factors are associated.", compare)
    q.option("unclear", "The data are consistent with independent factors.", compare)
    q.option(
        "proved",
        "The data prove that the two factors are independent.",
        "No test can prove its null hypothesis.",
    )
    q.hint("Subtract the number of coefficients from the number of cells.")
    q.step(
        1, f"There are $({len(rows)} - 1)({len(columns)} - 1) = {test.dof}$ degrees of freedom."
    )
    verdict = (
        "above it, so we reject" if truth == "associated" else "below it, so we do not reject"
    )
    q.step(
        1,
        f"The critical value is {stats.chi2.ppf(0.95, test.dof):.2f}. The "
        f"statistic is {verdict} independence.",
    )
    return q


@question(
    "choose a model",
    minutes=7,
    formulas=CRITICAL,
    asks=["likelihood-ratio test", "goodness-of-fit test", "homogeneous association"],
)
def three_factors(rng):
    """Test one interaction, and say in words what the simplest model that fits claims."""
    story = pick(rng, THREE_WAY)
    truth = pick(rng, [*PAIRS, "homogeneous", "saturated"])
    effects = {pair: pick(rng, [-0.9, 0.8]) for pair in PAIRS if pair != truth}
    cells = draw_cells(rng, effects | {"PQR": 1.3 * (truth == "saturated")})
    formulas = {
        "PQ": "P*R + Q*R",
        "PR": "P*Q + Q*R",
        "QR": "P*Q + P*R",
        "homogeneous": "P*Q + P*R + Q*R",
    }
    fits = {key: log_linear(terms, cells) for key, terms in formulas.items()}
    p = {key: stats.chi2.sf(fit.deviance, fit.df_resid) for key, fit in fits.items()}
    require(all(value < 0.01 or value > 0.15 for value in p.values()), "each test is clear")
    simplest = next((key for key in p if p[key] > 0.05), "saturated")
    require(simplest == truth and sum(p[pair] > 0.05 for pair in PAIRS) < 2, "one is best")
    deviances = {key: round(fit.deviance, 2) for key, fit in fits.items()}
    pair = pick(rng, PAIRS)
    smaller, larger = deviances[pair], deviances["homogeneous"]

    q = Question()
    q.say(f"{introduce(story)} Here are four log-linear models of the eight counts.")
    q.table(
        pd.DataFrame(
            {
                "model": [f"`{terms}`" for terms in formulas.values()],
                "deviance": [f"{value:.2f}" for value in deviances.values()],
            }
        )
    )

    statistic = q.number(
        "Take the last model as the larger one. What is the likelihood-ratio statistic for "
        f"the claim that {pair[0]} and {pair[1]} are conditionally independent, given the "
        "third factor?",
        lambda: smaller - larger,
        decimals=2,
        reference=lambda: 2 * (fits["homogeneous"].llf - log_linear(formulas[pair], cells).llf),
    )
    q.hint("Which interaction does the claim set to zero?")
    q.slip(smaller, "That compares the claim with the saturated model.")
    for other in PAIRS:
        if other != pair:
            q.slip(deviances[other] - larger, f"That tests the pair {other[0]} and {other[1]}.")
    q.step(1, f"The claim is the model without `{pair[0]}:{pair[1]}`.")
    q.step(1, f"The drop in deviance is ${smaller:.2f} - {larger:.2f} = {statistic}$.")

    q.choice(
        "Take the simplest of these models that passes a goodness-of-fit test at the 5% level, "
        "or the saturated model if none passes. What does it say?",
        right=truth,
        reference=lambda: next(
            (
                key
                for key, fit in fits.items()
                if stats.chi2.sf(fit.deviance, fit.df_resid) > 0.05
            ),
            "saturated",
        ),
    )
    claims = {
        "PQ": "P and Q are independent at each level of R.",
        "PR": "P and R are independent at each level of Q.",
        "QR": "Q and R are independent at each level of P.",
        "homogeneous": "Each pair is associated, with one odds ratio at both levels of the "
        "third factor.",
        "saturated": "A pair's odds ratio differs between the levels of the third factor.",
    }
    formulas["saturated"] = "P*Q*R"
    for key, claim in claims.items():
        q.option(key, claim, f"That is `{formulas[key]}`, which is not the simplest that fits.")
    q.hint("Count each model's coefficients, with the intercept. There are eight cells.")
    last = "" if truth in PAIRS else " The last has 1."
    q.step(1, f"The first three models have 2 degrees of freedom.{last}")
    q.step(1, f"Comparing each deviance with its critical value leads to `{formulas[truth]}`.")
    q.step(1, claims[truth])
    return q


@question("read a report", minutes=7, asks=["odds ratio", "homogeneous association"])
def ratios_in_layers(rng):
    """Conditional odds ratios from the report of a saturated model."""
    story = pick(rng, THREE_WAY)
    truth = pick(rng, ["differ", "unclear", "unclear"])  # more of the unclear are discarded
    effects = {pair: pick(rng, [-0.7, 0.5, 0.8]) for pair in PAIRS}
    cells = draw_cells(rng, effects | {"PQR": pick(rng, [-1.1, 1.1]) * (truth == "differ")})
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # statsmodels warns that a saturated model fits exactly
        fit = log_linear("P*Q*R", cells)
    p = fit.pvalues["P:Q:R"]
    require(p < 0.01 if truth == "differ" else 0.15 < p < 0.85, "the test is clear")
    first, second = pick(rng, PAIRS)
    (third,) = set("PQR") - {first, second}
    two, three = fit.params[[f"{first}:{second}", "P:Q:R"]].round(4)

    def their_ratio(level):
        layer = cells[cells[third] == level]["count"].to_numpy().reshape(2, 2)
        return sm.stats.Table2x2(layer).oddsratio

    q = Question()
    q.say(f"{introduce(story)} Here is the report of the log-linear model `count ~ P*Q*R`.")
    q.report(fit.summary().tables[1])

    ratio = q.number(
        f"What is the odds ratio between {first} and {second} in the layer with {third} = 0?",
        lambda: np.exp(two),
        decimals=2,
        reference=lambda: their_ratio(0),
    )
    q.hint("In a log-linear model, an association is an interaction.")
    q.slip(two, "That is the log odds ratio. Take its exponential.")
    for one, another in PAIRS:
        if third in (one, another):
            wrong = np.exp(fit.params[f"{one}:{another}"])
            q.slip(wrong, f"That is the odds ratio between {one} and {another}.")
    q.step(1, f"In this layer the log odds ratio is the coefficient of `{first}:{second}`.")
    q.step(1, f"So the odds ratio is $e^{{{two:.4f}}} = {ratio}$.")

    other = q.number(
        f"What is it in the layer with {third} = 1?",
        lambda: np.exp(two + three),
        decimals=2,
        reference=lambda: their_ratio(1),
    )
    q.hint(f"Which further term holds both {first} and {second}?")
    q.slip(ratio, f"That is for the layer with {third} = 0.")
    q.slip(np.exp(three), "That is one layer's odds ratio divided by the other's.")
    q.slip(np.exp(two) + np.exp(three), "Add the coefficients before taking the exponential.")
    q.step(1, "In this layer the coefficient of `P:Q:R` is added.")
    q.step(1, f"So the odds ratio is $e^{{{two:.4f} {three:+.4f}}} = {other}$.")

    q.choice(
        "What does the report say about homogeneous association, at the 5% level?",
        right=truth,
        reference=lambda: "differ" if fit.pvalues["P:Q:R"] < 0.05 else "unclear",
    )
    look = "Homogeneous association sets only `P:Q:R` to zero. Look at that row."
    q.option("differ", "The data give evidence against it.", look)
    q.option("unclear", "The data are consistent with it.", look)
    q.option("untestable", "It cannot be tested from this report.", look)
    q.hint("Which coefficient is zero under homogeneous association?")
    q.step(1, f"The interval for `P:Q:R` {'excludes' if truth == 'differ' else 'includes'} 0.")
    return q


# The study, the two options (0 and 1), the good outcome, and the two layers.
COMPARISONS = [
    ("A hospital records its patients.", "old drug", "new drug", "recovered", "mild", "severe"),
    ("A school records its pupils.", "classroom", "online", "passed", "easy test", "hard test"),
    ("A shop records its parcels.", "van", "bicycle", "on time", "near", "far"),
]


@question("find a fault", minutes=8, asks=["odds ratio"])
def adding_the_layers(rng):
    """Does a conclusion from the marginal table hold within the layers?"""
    opening, old, new, good, *names = pick(rng, COMPARISONS)
    truth = pick(rng, ["reversed", "vanishes", "stands"])
    sign = pick(rng, [-1, 1])
    slope = sign * {"reversed": -0.6, "vanishes": 0, "stands": 0.7}[truth]
    sizes = rng.integers(80, 130, (2, 2)) * np.array([[1, 4], [4, 1]])[:, ::sign]
    odds = np.exp(rng.uniform(0.9, 1.3) * np.array([[1], [-1]]) + slope * np.array([-0.5, 0.5]))
    yes = np.round(sizes * odds / (1 + odds)).astype(int)
    layers = np.stack([sizes - yes, yes], axis=2)
    (d0, c0), (b0, a0) = layers[0].tolist()
    (d1, c1), (b1, a1) = layers[1].tolist()
    ratios = [a0 * d0 / (b0 * c0), a1 * d1 / (b1 * c1)]
    if truth == "vanishes":
        require(max(abs(np.log(ratios))) < 0.03, "both layers have a ratio very near 1")

    def their_verdict():
        within = sign * sm.stats.StratifiedTable(list(layers)).logodds_pooled
        return "vanishes" if abs(within) < 0.1 else "stands" if within > 0 else "reversed"

    q = Question()
    q.say(f"{opening} The table has two layers, *{names[0]}* and *{names[1]}*.")
    q.table(
        pd.DataFrame(
            {
                "layer": np.repeat(names, 2),
                "group": [old, new] * 2,
                good: yes.ravel(),
                f"not {good}": (sizes - yes).ravel(),
            }
        )
    )

    marginal = q.number(
        f"What is the marginal odds ratio of *{good}*, for *{new}* against *{old}*?",
        lambda: (a0 + a1) * (d0 + d1) / ((b0 + b1) * (c0 + c1)),
        decimals=2,
        reference=lambda: sm.stats.Table2x2(layers.sum(axis=0)).oddsratio,
    )
    require(sign * np.log(marginal) > 0.4, "the marginal association is plain")
    q.hint("Add the counts of the two layers first.")
    q.slip(1 / marginal, "You have exchanged the two groups.")
    q.slip(np.mean(ratios), "That is the average of the layers' ratios. Add the counts first.")
    q.step(1, f"Over both layers, the odds are {a0 + a1}/{b0 + b1} and {c0 + c1}/{d0 + d1}.")
    q.step(1, f"Their ratio is {marginal}.")

    q.choice(
        "A colleague adds the layers together, and reports which group does better. "
        "What do the conditional odds ratios say about that report?",
        right=truth,
        reference=their_verdict,
    )
    look = "Find each layer's odds ratio, and see on which side of 1 it lies."
    q.option("reversed", "Within each layer, the other group does better.", look)
    q.option("vanishes", "Within each layer, the groups do almost equally well.", look)
    q.option("stands", "Within each layer, the same group still does better.", look)
    q.hint("Work out the same odds ratio in each layer alone.")
    q.step(1, f"The conditional odds ratios are {ratios[0]:.2f} and {ratios[1]:.2f}.")
    q.step(
        1,
        {
            "reversed": "Both lie on the other side of 1 from the marginal ratio.",
            "vanishes": "Both are close to 1.",
            "stands": "Both lie on the same side of 1 as the marginal ratio.",
        }[truth],
    )
    if truth == "reversed":
        q.step(0, "This is Simpson's paradox. An answer need not name it.")
    return q
