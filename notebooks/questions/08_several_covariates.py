"""Questions on lesson 8, several covariates."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from glm_notebooks.questions import Question, pick, question, require
from helpers.lesson import plots

F_LIMITS = ", ".join(f"{stats.f.isf(0.05, df, 60):.2f}" for df in range(1, 7))
CRITICAL = {
    "F critical values": "At the 5% level, with $n - p = 60$ and 1 to 6 added columns, "
    f"they are {F_LIMITS}."
}


class Story(NamedTuple):
    rows: str
    response: str
    response_unit: str
    covariate: str
    unit: str
    factor: str
    levels: list[str]  # in alphabetical order, so that the first is the baseline


STORIES = [
    Story("trees", "growth", "cm", "age", "years", "soil", ["chalk", "clay", "peat", "sand"]),
    Story(
        "shops",
        "sales",
        "hundreds of euros",
        "age",
        "years",
        "region",
        ["east", "north", "south", "west"],
    ),
    Story("plots", "harvest", "kg", "rain", "cm", "crop", ["barley", "oats", "rye", "wheat"]),
]


def introduce(story, n, levels):
    names = f"{', '.join(levels[:-1])} and {levels[-1]}"
    return (
        f"A study of {n} {story.rows} has the response `{story.response}`, in "
        f"{story.response_unit}. The covariates are `{story.covariate}`, in {story.unit}, and "
        f"the factor `{story.factor}`, whose {len(levels)} levels are {names}."
    )


def make_table(story, x, group, y):
    levels = np.array(story.levels)[group]
    return pd.DataFrame({story.response: y, story.covariate: x, story.factor: levels})


@question("read a report", minutes=7, asks=["meaning of an interaction"])
def read_an_interaction(rng):
    """A fitted mean and one level's slope, from a report with a factor and an interaction."""
    story = pick(rng, STORIES)
    n = pick(rng, [45, 60, 75])
    group, x = np.arange(n) % 3, rng.uniform(1, 10, n).round(1)
    means = rng.uniform(15, 35, 3)[group] + rng.permutation([1.5, 3, 4.5])[group] * x
    table = make_table(story, x, group, rng.normal(means, 3))
    formula = f"{story.response} ~ {story.factor} * {story.covariate}"
    fit = smf.ols(formula, table).fit()
    level, new_x = pick(rng, story.levels[1:3]), pick(rng, range(3, 10))
    indicator = f"{story.factor}[T.{level}]"
    product = f"{indicator}:{story.covariate}"
    b0, shift, b1, extra = fit.params[["Intercept", indicator, story.covariate, product]].round(
        2
    )

    def their_mean(at):
        return fit.predict(pd.DataFrame({story.factor: [level], story.covariate: [at]}))[0]

    q = Question()
    q.say(introduce(story, n, story.levels[:3]))
    q.say(f"Here are the estimates of the Gaussian regression `{formula}`.")
    q.report(fit.params.to_frame("coef").to_string(float_format="{:.2f}".format))

    mean = q.number(
        f"Find the fitted mean for the level {level}, when `{story.covariate}` is {new_x}.",
        lambda: b0 + shift + (b1 + extra) * new_x,
        decimals=1,
        reference=lambda: their_mean(new_x),
    )
    q.hint("Write down this row of the design matrix. Four of its six entries are not zero.")
    q.slip(b0 + shift + b1 * new_x, "You have left out the interaction.")
    q.slip(b0 + shift + b1 * new_x + extra, f"The interaction's column holds {new_x}, not 1.")
    q.step(1, f"In the order of the report, the entries that count are 1, 1, {new_x}, {new_x}.")
    q.step(
        1,
        rf"The mean is ${b0:.2f} {shift:+.2f} {b1:+.2f} \times {new_x} {extra:+.2f} "
        rf"\times {new_x} = {mean}$.",
    )

    slope = q.number(
        f"For the level {level}, how much does the fitted mean rise when `{story.covariate}` "
        "rises by 1?",
        lambda: b1 + extra,
        decimals=2,
        reference=lambda: their_mean(1) - their_mean(0),
    )
    q.hint("Which columns change when the covariate rises?")
    q.slip(b1, "That is the slope of the baseline level only.")
    q.slip(extra, "That is how far this slope differs from the baseline's.")
    q.step(
        1, f"Add the interaction to the baseline's slope: ${b1:.2f} {extra:+.2f} = {slope}$."
    )

    baseline = story.levels[0]
    asked = pick(rng, ["shift", "product", "slope"])
    name = {"shift": indicator, "product": product, "slope": story.covariate}[asked]
    meanings = {
        "shift": f"The mean for {level} minus that for {baseline}, at $x = 0$.",
        "product": f"The slope for {level} minus the slope for {baseline}.",
        "slope": f"The slope for {baseline}, and for no other level.",
        "everywhere": f"The mean for {level} minus that for {baseline}, at every $x$.",
        "average": "The average of the slopes of the three levels.",
    }
    q.choice(
        f"Write $x$ for `{story.covariate}`. What does the coefficient `{name}` estimate?",
        right=asked,
        reference=None,
    )
    for key, text in meanings.items():
        q.option(
            key, text, f"Write out the lines for {baseline} and {level}, and compare them."
        )
    q.hint(f"The baseline is {baseline}. All its indicators are 0.")
    q.step(1, meanings[asked])
    return q


@question("derive", minutes=8, asks=["normal equations", "least squares estimates"])
def normal_equations(rng):
    """Build the normal equations of four rows, and solve them."""
    x = np.sort(rng.choice(np.arange(-2, 6), 4, replace=False))
    y = rng.integers(1, 10, 4)
    X = np.column_stack([np.ones(4, dtype=int), x])
    sum_x, squares, sum_y, products = x.sum(), x @ x, y.sum(), x @ y
    require(sum_x > 1 and products > 0, "the sums are positive")
    require(len({4, sum_x, squares, sum_y, products}) == 5, "no two entries are equal")
    require(abs(np.polyfit(x, y, 1)[0]) > 0.2, "the slope is not near zero")

    q = Question()
    q.say(r"""A Gaussian regression has the means $\mu_i = \beta_0 + \beta_1 x_i$. It is fitted
          to these four rows by least squares.""")
    q.table(pd.DataFrame({"$x_i$": x, "$y_i$": y}))

    row, column = pick(rng, [(0, 1), (1, 1)])
    place = "top right" if row == 0 else "bottom right"
    entry = q.number(
        r"Write down the design matrix $\mathbf X$, with the intercept's column first. Work "
        rf"out $\mathbf X^\top \mathbf X$. What is its {place} entry?",
        lambda: np.sum(x) if row == 0 else np.sum(x**2),
        decimals=0,
        reference=lambda: np.linalg.inv(sm.OLS(y, X).fit().normalized_cov_params)[row, column],
    )
    q.hint("Each entry pairs two columns of the design matrix: multiply, and add.")
    q.slip(sum_x**2, "Multiply pair by pair first, and add afterwards.")
    q.slip(squares if row == 0 else sum_x, "That is another entry of the matrix.")
    q.step(1, r"$\mathbf X$ has a column of ones, and a column with the values of $x$.")
    q.step(
        1,
        rf"So $\mathbf X^\top \mathbf X = \begin{{pmatrix}} 4 & {sum_x} \\ {sum_x} & {squares} "
        rf"\end{{pmatrix}}$, and the entry is {entry}.",
    )

    slope = q.number(
        r"Write down the two normal equations, and solve them. What is $\hat\beta_1$?",
        lambda: (
            (4 * np.sum(x * y) - np.sum(x) * np.sum(y)) / (4 * np.sum(x**2) - np.sum(x) ** 2)
        ),
        decimals=2,
        reference=lambda: sm.OLS(y, X).fit().params[1],
    )
    q.hint(r"Their right-hand sides are the two entries of $\mathbf X^\top \mathbf y$.")
    q.slip(products / squares, r"You have left $\beta_0$ out of the second equation.")
    q.slip((sum_y - slope * sum_x) / 4, "That is the intercept.")
    q.step(1, rf"The entries of $\mathbf X^\top \mathbf y$ are {sum_y} and {products}.")
    q.step(
        1,
        rf"The equations are $4 \beta_0 + {sum_x} \beta_1 = {sum_y}$ and "
        rf"${sum_x} \beta_0 + {squares} \beta_1 = {products}$.",
    )
    q.step(
        1,
        rf"Take 4 times the second, minus {sum_x} times the first. This gives "
        rf"${4 * squares - sum_x**2} \beta_1 = {4 * products - sum_x * sum_y}$, so "
        rf"$\hat\beta_1 = {slope}$.",
    )
    return q


@question(
    "choose a model",
    minutes=8,
    formulas=CRITICAL,
    asks=["F test", "residual variance"],
    tells=["meaning of an interaction"],
)
def compare_by_f(rng):
    """Count the columns, and test a factor or an interaction by the drop in RSS."""
    story = pick(rng, STORIES)
    k, term = pick(rng, [3, 4]), pick(rng, ["factor", "interaction"])
    added = k - 1
    is_factor = term == "factor"
    p = k + 1 if is_factor else 2 * k
    n = 60 + p
    group, x = np.arange(n) % k, rng.uniform(1, 10, n).round(1)
    effect = pick(rng, [0.6, 3.5]) * (group == 1) * (1 if term == "factor" else (x - 5) / 2.5)
    table = make_table(story, x, group, rng.normal(20 + 2 * x + effect, 3))
    start = f"{story.response} ~ {story.covariate}"
    formulas = [start, f"{start} + {story.factor}", f"{start} * {story.factor}"]
    formulas = formulas[:2] if term == "factor" else formulas[1:]
    small, large = (smf.ols(formula, table).fit() for formula in formulas)
    small_rss, large_rss = round(small.ssr, 1), round(large.ssr, 1)
    drop, limit = small_rss - large_rss, stats.f.isf(0.05, added, 60)
    require(
        abs(drop / added / (large_rss / 60) - limit) > 0.6, "F is not near the critical value"
    )

    q = Question()
    q.say(f"{introduce(story, n, story.levels[:k])} Two Gaussian regressions are fitted.")
    names = [f"`{formula}`" for formula in formulas]
    q.table(pd.DataFrame({"formula": names, "RSS": [small_rss, large_rss]}))

    q.number(
        "How many columns does the larger model add to the design matrix?",
        lambda: k - 1,
        decimals=0,
        reference=lambda: large.compare_f_test(small)[2],
    )
    q.hint("The baseline level has no column of its own.")
    q.slip(k, "The baseline level needs no column.")
    q.slip(1, "A factor needs an indicator for each level except the baseline.")
    columns = "an indicator" if term == "factor" else "a product with the covariate"
    q.step(1, f"Each level except the baseline adds {columns}, which makes {added}.")

    F = q.number(
        "Find the statistic $F$ that compares the two models.",
        lambda: (
            (small_rss - large_rss)
            / (k - 1)
            / (large_rss / (n - (k + 1 if is_factor else 2 * k)))
        ),
        decimals=2,
        reference=lambda: large.compare_f_test(small)[0],
    )
    q.hint(r"Compare the drop in RSS for each added column with the estimate of $\sigma^2$.")
    q.slip(F * added, "Divide the drop by the number of added columns.")
    q.step(1, f"The drop for each column is ${drop:.1f} / {added} = {drop / added:.2f}$.")
    q.step(
        1,
        rf"The larger model has {p} columns, so $\tilde\sigma^2 = {large_rss} / ({n} - {p}) "
        rf"= {large_rss / 60:.3f}$.",
    )
    q.step(1, f"Their ratio is $F = {F}$.")

    is_found = limit < F
    truth = "found" if is_found else "not found"
    q.choice(
        "What does this test show, at the 5% level?",
        right=truth,
        reference=lambda: "found" if large.compare_f_test(small)[1] < 0.05 else "not found",
    )
    what = "intercept" if is_factor else "slope"
    texts = {
        "found": f"There is evidence that the levels do not all have the same {what}.",
        "not found": f"There is not enough evidence that the levels differ in their {what}s.",
    }
    for key, text in texts.items():
        q.option(
            key, text, "Compare $F$ with the critical value for this number of added columns."
        )
    q.option(
        "all",
        f"There is evidence that each level differs from every other level in its {what}.",
        "One test of several coefficients cannot say which levels differ.",
    )
    q.option(
        "proved",
        f"The test has shown that all the levels have the same {what}.",
        "A test can rule a claim out, but it cannot show that a claim is true.",
    )
    q.hint("The null hypothesis is that the added columns have coefficients of zero.")
    q.step(1, f"$F$ is {'above' if is_found else 'below'} the critical value of {limit:.2f}.")
    q.step(1, texts[truth])
    return q


@question(
    "read a plot",
    minutes=5,
    asks=["confounder", "adjusted estimate", "meaning of an interaction"],
)
def with_and_without_the_factor(rng):
    """The sign of a slope with and without a factor, and the formula for a question."""
    story = pick(rng, STORIES)
    within, between = pick(rng, [-1, 1]), pick(rng, [-1, 1])
    group = np.arange(60) % 3
    centre = rng.permutation([3.0, 6.0, 9.0])[group]
    x = centre + rng.uniform(-1.8, 1.8, 60)
    overall = between * (6 if between == within else 4)
    y = rng.normal(45 + overall * (centre - 6) + 3 * within * (x - centre), 1.2)
    table = make_table(story, x, group, y)
    start = f"{story.response} ~ {story.covariate}"
    formulas = {
        "alone": start,
        "adjusted": f"{start} + {story.factor}",
        "interaction": f"{start} * {story.factor}",
    }
    words = {1: "positive", -1: "negative"}

    fig = plots.figure(6.0, 3.4)
    ax = fig.add_subplot(
        xlabel=f"{story.covariate} ({story.unit})",
        ylabel=f"{story.response} ({story.response_unit})",
    )
    for level, marker in enumerate("ox^"):
        ax.plot(x[group == level], y[group == level], marker, label=story.levels[level])
    plots.add_legend(fig)

    def their_signs():
        fits = [smf.ols(formulas[key], table).fit() for key in ["alone", "adjusted"]]
        return ", ".join(words[np.sign(fit.params[story.covariate])] for fit in fits)

    q = Question()
    q.say(introduce(story, 60, story.levels[:3]))
    q.figure(fig, "The response against the covariate, with a marker for each level.")

    q.choice(
        f"The first model is `{start}`, and the second is `{formulas['adjusted']}`. What sign "
        f"does the coefficient of `{story.covariate}` have in each?",
        right=f"{words[between]}, {words[within]}",
        reference=their_signs,
    )
    for first in words.values():
        for second in words.values():
            q.option(
                f"{first}, {second}",
                f"It is {first} in the first, and {second} in the second.",
                "The first model follows the whole cloud. The second looks inside each level.",
            )
    q.hint("A coefficient compares rows that are alike in the other columns.")
    q.step(1, f"One line through all the points has a {words[between]} slope.")
    q.step(1, f"The second model compares within a level, where the slope is {words[within]}.")

    purpose = pick(rng, formulas)
    wishes = {
        "alone": f"to predict `{story.response}` from `{story.covariate}` for new {story.rows} "
        f"of the same mixture, whose `{story.factor}` will not be known",
        "adjusted": f"one slope, which compares {story.rows} that have the same "
        f"`{story.factor}`",
        "interaction": f"to estimate how much the slope changes with `{story.factor}`",
    }
    gives = {
        "alone": "one line, which needs no knowledge of the factor",
        "adjusted": "a line for each level, all with the same slope",
        "interaction": "a line for each level, each with its own slope",
    }
    q.choice(
        f"A colleague wants {wishes[purpose]}. Which formula suits this?",
        right=purpose,
        reference=None,
    )
    for key, formula in formulas.items():
        q.option(key, f"`{formula}`", f"That gives {gives[key]}.")
    q.hint("How many lines does each formula give, and how many slopes?")
    q.step(1, f"The formula is `{formulas[purpose]}`.")
    q.step(1, f"It gives {gives[purpose]}.")
    return q
