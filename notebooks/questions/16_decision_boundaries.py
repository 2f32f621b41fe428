"""Questions on lesson 16, decision boundaries."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import optimize, spatial, special, stats
from statsmodels.stats.proportion import proportion_confint

from glm_notebooks.questions import Question, pick, question, require
from helpers.lesson import plots

# The cases, the class y = 1, the class y = 0, and the two covariates.
STORIES = [
    ("fruits", "ripe", "unripe", "width (cm)", "sugar (g)"),
    ("parts", "faulty", "sound", "vibration (mm/s)", "wear (mm)"),
    ("fish", "adult", "young", "fin length (cm)", "body depth (cm)"),
]


@question("derive", minutes=8, asks=["logit link", "decision boundary"])
def find_the_boundary(rng):
    """The slope of the boundary, a point on it, and the effect of another threshold."""
    cases, yes, no, first, second = pick(rng, STORIES)
    b1, b2 = round(rng.uniform(0.4, 1.1), 2), round(rng.uniform(1.3, 2.2), 2)
    b0 = round(-5 * (b1 + b2) + rng.uniform(-1, 1), 1)
    t, x1 = pick(rng, [0.1, 0.2, 0.25, 0.75, 0.8, 0.9]), pick(rng, range(3, 8))
    log_odds = special.logit(t)

    def their_height(x1):
        return optimize.brentq(lambda x2: special.expit(b0 + b1 * x1 + b2 * x2) - t, -30, 30)

    q = Question()
    q.say(rf"""We classify {cases}. A logistic regression gives the probability $\mu$ that
          one is {yes},
          from $x_1$, its {first}, and $x_2$, its {second}. The fitted linear predictor
          is $\eta = {b0} + {b1:.2f} \, x_1 + {b2:.2f} \, x_2$. We say "{yes}" when $\mu$ is
          above the threshold {t}, and "{no}" otherwise.""")

    slope = q.number(
        "Write the decision boundary in the form $x_2 = a + b \\, x_1$. What is $b$?",
        lambda: -b1 / b2,
        decimals=3,
        reference=lambda: their_height(1) - their_height(0),
    )
    q.hint("On the boundary, the linear predictor equals a fixed number. Solve for $x_2$.")
    q.slip(b1 / b2, "The sign changes when the term moves to the other side.")
    q.slip(-b2 / b1, "You have solved for $x_1$. Solve for $x_2$.")
    q.step(1, r"On the boundary, $\eta$ is a fixed number, whose value is not needed here.")
    q.step(1, f"Solving for $x_2$ gives the slope $-{b1} / {b2} = {slope}$.")

    height = q.number(
        f"At $x_1 = {x1}$, which value of $x_2$ lies on the boundary?",
        lambda: (np.log(t / (1 - t)) - b0 - b1 * x1) / b2,
        decimals=2,
        reference=lambda: their_height(x1),
    )
    half = (-b0 - b1 * x1) / b2
    q.hint("Turn the threshold into log-odds.")
    q.slip(half, "That is the boundary for a threshold of one half.")
    q.slip(half + t / b2, "The linear predictor equals the log-odds of the threshold.")
    q.step(1, rf"On the boundary, $\eta = \log ({t} / {1 - t:.2f}) = {log_odds:.4f}$.")
    q.step(
        1, rf"Solving ${b0} + {b1} \times {x1} + {b2} \, x_2 = \eta$ gives $x_2 = {height}$."
    )

    change = pick(rng, [-0.05, 0.05])
    q.choice(
        f"The threshold is changed to {t + change:.2f}. What happens to the boundary?",
        right="smaller" if change > 0 else "larger",
        reference=None,
    )
    region = f'the region called "{yes}"'
    moved, needed = ("higher", "more") if change > 0 else ("lower", "less")
    evidence = f'A {moved} threshold asks for {needed} evidence before we say "{yes}".'
    parallel = "The threshold does not appear in the slope, so the line does not turn."
    q.option("smaller", f"It moves without turning, and {region} shrinks.", evidence)
    q.option("larger", f"It moves without turning, and {region} grows.", evidence)
    q.option("steeper", "It turns about one of its points, and becomes steeper.", parallel)
    q.option("flatter", "It turns about one of its points, and becomes less steep.", parallel)
    q.hint("Where does the threshold appear in the equation of the boundary?")
    q.step(1, f"{parallel} {evidence}")
    return q


@question("compute", minutes=8, asks=["scaled distance"])
def ask_the_neighbours(rng):
    """A scaled distance, and the vote of the three nearest cases."""
    cases, yes, no, first, second = pick(rng, STORIES)
    sd1, sd2 = pick(rng, [2, 2.5, 4]), pick(rng, [0.2, 0.4, 0.5])
    new1, new2 = pick(rng, range(12, 18)), pick(rng, [3, 4, 5])
    points = ([new1, new2] + rng.uniform(-1.6, 1.6, (5, 2)) * [sd1, sd2]).round(1)
    y = rng.permutation([1, 1, 0, 0, pick(rng, [0, 1])])
    away = np.hypot((points[:, 0] - new1) / sd1, (points[:, 1] - new2) / sd2)
    order = np.argsort(away)
    require(away[order[3]] - away[order[2]] > 0.1, "the third place is clear")
    names = np.array(list("PQRST"))
    differences = np.abs(points - [new1, new2]) / [sd1, sd2]
    asked = int(np.argmax(differences.min(axis=1)))
    require(differences[asked].min() > 0.4, "both covariates add to the distance")
    x1, x2 = float(points[asked, 0]), float(points[asked, 1])
    votes = int(y[order[:3]].sum())

    def their_distances():
        variances = [sd1**2, sd2**2]
        return spatial.distance.cdist([[new1, new2]], points, "seuclidean", V=variances)[0]

    q = Question()
    q.say(f"""Some {cases} are classified as {yes} or {no} by nearest neighbours, with scaled
          covariates. In the training data, the standard deviation of the {first} is {sd1}, and
          that of the {second} is {sd2}. A new case has the values {new1} and {new2}, in that
          order. Its five nearest training cases are below, in no special order.""")
    classes = np.where(y == 1, yes, no)
    q.table(
        pd.DataFrame(
            {"case": names, first: points[:, 0], second: points[:, 1], "class": classes}
        )
    )

    distance = q.number(
        f"What is the scaled distance from the new case to case {names[asked]}?",
        lambda: np.sqrt(((x1 - new1) / sd1) ** 2 + ((x2 - new2) / sd2) ** 2),
        decimals=2,
        reference=lambda: their_distances()[asked],
    )
    q.hint("Divide each difference by the standard deviation of its covariate.")
    q.slip(np.hypot(x1 - new1, x2 - new2), "You have not scaled the covariates.")
    q.slip(distance**2, "That is the squared distance.")
    q.step(
        1, f"The scaled differences are {(x1 - new1) / sd1:.3f} and {(x2 - new2) / sd2:.3f}."
    )
    q.step(1, f"The square root of the sum of their squares is {distance}.")

    q.choice(
        f"With $k = 3$, what is the estimated probability that the new case is {yes}?",
        right=f"{votes} votes",
        reference=lambda: f"{y[np.argsort(their_distances())[:3]].sum()} votes",
        ordered=True,
    )
    for count, share in enumerate(["0", "1/3", "2/3", "1"]):
        q.option(
            f"{count} votes", f"${share}$", "Let the three smallest scaled distances vote."
        )
    q.hint("Find all five scaled distances.")
    q.step(1, "The five distances are " + ", ".join(f"{d:.2f}" for d in away) + ".")
    q.step(1, f"The nearest three are {', '.join(names[order[:3]])}.")
    q.step(1, f"The share of them that are {yes} is ${votes} / 3$.")
    return q


@question(
    "choose a model",
    minutes=6,
    formulas={"Normal critical value": "1.96, for a 95% interval"},
    asks=["Wald interval", "binomial variance", "held-out data"],
)
def compare_classifiers(rng):
    """Choose by the held-out error rate, name one method's trouble, and give an interval."""
    cases, yes, no, _, _ = pick(rng, STORIES)
    trained, tested = pick(rng, [200, 300, 600]), pick(rng, [400, 500, 800])
    roles = rng.permutation(["good", "overfits", "underfits"])
    rates = {"good": (0.09, 0.11), "overfits": (0.02, 0.22), "underfits": (0.29, 0.3)}
    old = np.array([rng.binomial(trained, rates[role][0]) for role in roles])
    new = np.array([rng.binomial(tested, rates[role][1]) for role in roles])
    names = ["P", "Q", "R"]
    best, over, under = (list(roles).index(role) for role in rates)
    require(np.sort(new)[1] - new[best] > 0.06 * tested, "one method is clearly best")
    require(new[under] / tested - old[under] / trained < 0.05, "only one method overfits")
    require(new[best] / tested - old[best] / trained < 0.05, "the best does not overfit")
    asked = pick(rng, range(3))
    wrong = int(new[asked])

    q = Question()
    q.say(f"""Three methods classify {cases} as {yes} or {no}. Each was fitted to the same
          {trained} training cases, and then tried on {tested} independent held-out cases. The
          table counts their mistakes.""")
    q.table(pd.DataFrame({"method": names, "training mistakes": old, "held-out mistakes": new}))

    q.choice(
        "Which method should be used for new cases?",
        right=names[best],
        reference=None,
        ordered=True,
    )
    for name in names:
        q.option(name, f"Method {name}.", "Only the held-out cases are like new cases.")
    q.hint("Which cases has no method seen?")
    q.step(1, f"Method {names[best]} has the lowest held-out error rate.")

    q.choice(
        "Which method shows the clearest sign of overfitting?",
        right=names[over],
        reference=None,
        ordered=True,
    )
    for name in names:
        q.option(name, f"Method {name}.", "Its two error rates are not far apart.")
    q.hint("Turn the counts into error rates, and compare each method's two rates.")
    q.step(
        1,
        f"The error rate of method {names[over]} rises from {old[over] / trained:.3f} in "
        f"training to {new[over] / tested:.3f} on the held-out cases.",
    )

    rate = wrong / tested
    se = np.sqrt(rate * (1 - rate) / tested)
    upper = q.number(
        f"Give the upper end of the 95% Wald interval for the error rate of method "
        f"{names[asked]} on new cases. Write it as a share between 0 and 1.",
        lambda: wrong / tested + 1.96 * np.sqrt(wrong * (tested - wrong) / tested**3),
        decimals=3,
        reference=lambda: proportion_confint(wrong, tested)[1],
    )
    q.hint("An error rate is an estimated probability.")
    q.slip(rate + se, "Go 1.96 standard errors above the estimate.")
    q.slip(rate - 1.96 * se, "That is the lower end.")
    q.step(1, f"The held-out error rate is ${wrong} / {tested} = {rate:.4f}$.")
    q.step(
        1,
        rf"Its standard error is "
        rf"$\sqrt{{{rate:.4f} \times {1 - rate:.4f} / {tested}}} = {se:.4f}$.",
    )
    q.step(1, f"Adding 1.96 of these gives {upper}.")
    return q


SHAPES = {
    "line": ("$x_1$ and $x_2$ only.", "a straight line"),
    "circle": ("$x_1$, $x_2$, $x_1^2$ and $x_2^2$.", "a closed curve round the middle"),
    "cross": ("$x_1$, $x_2$ and $x_1 x_2$.", "a cross, on which $x_1 x_2 = 0$"),
}


@question("read a plot", minutes=5)
def shape_of_the_boundary(rng):
    """Choose a linear predictor from a plot of two classes, and judge an extreme k."""
    cases, yes, no, _, _ = pick(rng, STORIES)
    truth = pick(rng, SHAPES)
    n = pick(rng, [140, 160, 180])
    x1, x2 = rng.uniform(-2, 2, (2, n))
    angle = rng.uniform(0, 2 * np.pi)
    eta = {
        "line": 4 * (np.cos(angle) * x1 + np.sin(angle) * x2),
        "circle": 3 * (2.3 - x1**2 - x2**2),
        "cross": 8 * x1 * x2,
    }[truth]
    y = rng.binomial(1, stats.logistic.cdf(pick(rng, [-1, 1]) * eta))

    def their_shape():
        extras = {"line": [], "circle": [x1**2, x2**2], "cross": [x1 * x2]}
        designs = {k: np.column_stack([np.ones(n), x1, x2, *v]) for k, v in extras.items()}
        fits = {k: sm.OLS(y, X).fit() for k, X in designs.items()}
        best = max(fits, key=lambda k: fits[k].rsquared)
        return best if fits[best].rsquared > fits["line"].rsquared + 0.15 else "line"

    fig = plots.figure(4.6, 3.8)
    ax = fig.add_subplot(xlabel="$x_1$ (no unit)", ylabel="$x_2$ (no unit)")
    ax.plot(x1[y == 1], x2[y == 1], "^", color=plots.BLACK, markersize=4, label=yes)
    ax.plot(x1[y == 0], x2[y == 0], "o", color=plots.RED, mfc="none", markersize=4, label=no)
    plots.add_legend(fig)

    q = Question()
    q.say(f"""Here are {n} {cases}, with two covariates, $x_1$ and $x_2$. A logistic regression
          with a threshold of one half will classify new {cases} as {yes} or {no}.""")
    q.figure(fig, "The two covariates of each training case, with a marker for its class.")

    q.choice(
        "The linear predictor has an intercept. Which is the shortest list of further terms "
        "that can separate the classes well?",
        right=truth,
        reference=their_shape,
    )
    for key, (terms, shape) in SHAPES.items():
        q.option(key, terms, f"These terms suit a boundary that is {shape}.")
    q.hint("Sketch the boundary. Which linear predictor can be zero all along it?")
    q.step(1, f"The boundary is roughly {SHAPES[truth][1]}.")
    q.step(1, f"The linear predictor can be zero along it with the terms {SHAPES[truth][0]}")

    k = pick(rng, [1, n])
    q.choice(
        f"A colleague uses nearest neighbours instead, with $k = {k}$. No two cases have the "
        "same covariates. What do you expect of this method's error rates?",
        right="overfits" if k == 1 else "underfits",
        reference=None,
    )
    one = "With one neighbour, each training case votes for itself, but a new case cannot."
    many = "When all the cases vote, the answer is the same everywhere."
    reason = one if k == 1 else many
    q.option("overfits", "Zero in training, and higher on held-out cases.", reason)
    q.option("underfits", "High in training, and high on held-out cases.", reason)
    q.option("perfect", "Zero in training, and zero on held-out cases.", reason)
    q.option("reversed", "High in training, and low on held-out cases.", reason)
    q.hint("Which cases vote when we classify one of the training cases?")
    q.step(1, reason)
    rates = "is zero in training, but higher on new cases" if k == 1 else "is high on both sets"
    q.step(1, f"So the error rate {rates}.")
    return q
