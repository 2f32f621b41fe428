"""Questions on lesson 10, Newton's method and IRLS."""

import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import special

from glm_notebooks.questions import Question, pick, question, require

COUNTS = ["calls to a fire station in {n} nights", "faults in {n} cables", "nests in {n} trees"]
TRIALS = ["{n} seeds, of which {s} grow", "{n} patients, of whom {s} recover"]


@question(
    "compute",
    minutes=7,
    asks=["Newton step", "Poisson score", "logistic score"],
    tells=["Poisson log-likelihood", "logistic log-likelihood"],
)
def newton_by_hand(rng):
    """The score at a guess, and one Newton–Raphson step from there."""
    n = pick(rng, range(12, 31))
    guess = pick(rng, [-0.6, -0.4, -0.2, 0.2, 0.4, 0.6])
    if pick(rng, ["counts", "trials"]) == "counts":
        total = pick(rng, range(n // 2, 2 * n))
        require(total != n, "the total differs from the number of counts")
        data = f"The counts of {pick(rng, COUNTS).format(n=n)} add up to {total}."
        model = r"They are Poisson, with one mean $e^\beta$."
        ell = rf"{total} \beta - {n} e^\beta"
        score_formula = rf"{total} - {n} e^\beta"
        information_formula = rf"{n} e^\beta"
        y = np.bincount(np.arange(total) % n, minlength=n)
        theirs = sm.Poisson(y, np.ones(n))
        mean = np.exp

        def information_at(beta):
            return n * np.exp(beta)
    else:
        total = pick(rng, range(2, n - 1))
        data = f"A study has {pick(rng, TRIALS).format(n=n, s=total)}."
        model = r"They all have the same log-odds of success, $\beta$."
        ell = rf"{total} \beta - {n} \log (1 + e^\beta)"
        score_formula = rf"{total} - {n} e^\beta / (1 + e^\beta)"
        information_formula = rf"{n} e^\beta / (1 + e^\beta)^2"
        theirs = sm.Logit((np.arange(n) < total).astype(int), np.ones(n))

        def mean(beta):
            return np.exp(beta) / (1 + np.exp(beta))

        def information_at(beta):
            return n * np.exp(beta) / (1 + np.exp(beta)) ** 2

    start = np.array([guess])
    q = Question()
    q.say(rf"""{data} {model} Apart from a constant, the log-likelihood is
          $\ell = {ell}$. Your first guess is $\beta = {guess}$.""")

    score = q.number(
        "What is the score at your guess?",
        lambda: total - n * mean(guess),
        decimals=2,
        reference=lambda: theirs.score(start)[0],
    )
    require(abs(score) > 2, "the guess is not yet near the maximum")
    q.hint(r"The score is the derivative of $\ell$ with respect to $\beta$.")
    q.slip(-score, r"The sign is wrong. The score is the slope of $\ell$ itself.")
    q.step(1, f"The derivative is $U = {score_formula}$.")
    q.step(1, f"At the guess, this is {score}.")

    information = information_at(guess)
    new = q.number(
        "Take one step of the Newton–Raphson method. What is the new guess?",
        lambda: guess + score / information_at(guess),
        decimals=3,
        reference=lambda: guess - theirs.score(start)[0] / theirs.hessian(start)[0, 0],
    )
    q.hint("You also need the observed information, which is minus the slope of the score.")
    q.slip(score / information, "That is the move alone. Add it to the old guess.")
    q.slip(guess - score / information, "You have moved downhill. Add $U / J$ to the guess.")
    q.step(1, f"The information is $J = {information_formula}$, which is {information:.3f}.")
    q.step(1, r"The new guess is $\beta + U / J$.")
    q.step(1, f"This is ${guess} + ({score:.3f}) / {information:.3f} = {new}$.")
    return q


class Model(NamedTuple):
    family: str
    link: str
    inverse: str
    slope_formula: str
    weight: str  # a key of WEIGHTS
    span: tuple[float, float]  # of the linear predictor
    mean: Callable  # a function of eta
    slope: Callable  # a function of eta
    theirs: Callable  # gives the link of statsmodels


LINKS = sm.families.links
MODELS = [
    Model("Poisson", "log", r"e^\eta", r"\mu", "mean", (0.4, 1.6), np.exp, np.exp, LINKS.Log),
    Model(
        family="Poisson",
        link="square-root",
        inverse=r"\eta^2",
        slope_formula=r"2 \eta = 2 \sqrt\mu",
        weight="four",
        span=(1.2, 2.6),
        mean=lambda eta: eta**2,
        slope=lambda eta: 2 * eta,
        theirs=LINKS.Sqrt,
    ),
    Model(
        family="Bernoulli",
        link="logit",
        inverse=r"e^\eta / (1 + e^\eta)",
        slope_formula=r"\mu (1 - \mu)",
        weight="product",
        span=(-1.5, 1.5),
        mean=lambda eta: np.exp(eta) / (1 + np.exp(eta)),
        slope=lambda eta: np.exp(eta) / (1 + np.exp(eta)) ** 2,
        theirs=LINKS.Logit,
    ),
    Model(
        family="Bernoulli",
        link="log",
        inverse=r"e^\eta",
        slope_formula=r"\mu",
        weight="odds",
        span=(-1.8, -0.3),
        mean=np.exp,
        slope=np.exp,
        theirs=LINKS.Log,
    ),
]
WEIGHTS = {
    "mean": (r"\mu", lambda mu: mu),
    "reciprocal": (r"1 / \mu", lambda mu: 1 / mu),
    "four": ("4", lambda mu: 4),
    "product": (r"\mu (1 - \mu)", lambda mu: mu * (1 - mu)),
    "odds": (r"\mu / (1 - \mu)", lambda mu: mu / (1 - mu)),
}


@question(
    "derive",
    minutes=9,
    asks=["IRLS weight", "working response", "Poisson variance", "binomial variance"],
    tells=["log link", "logit link"],
)
def weight_and_working_response(rng):
    """The weight for a family and a link, and one row's working response."""
    model = pick(rng, MODELS)
    is_count = model.family == "Poisson"
    eta = round(rng.uniform(*model.span), 2)
    y = pick(rng, [0, 2, 3, 5, 7] if is_count else [0, 1])
    mean, slope_at = model.mean, model.slope
    mu, slope = mean(eta), slope_at(eta)
    variance = r"\mu" if is_count else r"\mu (1 - \mu)"
    link = model.theirs()

    def their_weight():
        with warnings.catch_warnings(action="ignore"):  # some links allow impossible means
            family = (sm.families.Poisson if is_count else sm.families.Binomial)(link)
        weight = family.weights(np.array([mu]))[0]
        return min(WEIGHTS, key=lambda name: abs(WEIGHTS[name][1](mu) - weight))

    q = Question()
    q.say(rf"""A GLM has the {model.family} family and the {model.link} link, so that
          $\mu = {model.inverse}$. It is fitted by iteratively reweighted least squares.""")

    q.choice(
        "What is the weight of a row?",
        right=model.weight,
        reference=their_weight,
        on_paper=r"Derive the weight of a row. Simplify it, so that it holds no $\eta$.",
    )
    for name, (formula, _) in WEIGHTS.items():
        q.option(name, f"$w = {formula}$", r"Square the slope $\mu'$, and divide by $v(\mu)$.")
    q.hint("You need the slope of the inverse link, and the variance function.")
    q.step(1, rf"The slope of the inverse link is $\mu' = {model.slope_formula}$.")
    q.step(1, rf"The variance function is $v(\mu) = {variance}$.")
    q.step(1, rf"So $w = (\mu')^2 / v(\mu) = {WEIGHTS[model.weight][0]}$.")

    working = q.number(
        rf"At the current guess, one row has $\eta = {eta:.2f}$. Its response is $y = {y}$. "
        "What is its working response?",
        lambda: eta + (y - mean(eta)) / slope_at(eta),
        decimals=2,
        reference=lambda: eta + (y - link.inverse(eta)) * link.deriv(link.inverse(eta)),
    )
    q.hint("Follow the tangent of the inverse link until it reaches the response.")
    q.slip((y - mu) / slope, r"That is the move along the tangent. Add it to $\eta$.")
    q.slip(eta + y - mu, r"Divide the residual by the slope $\mu'$.")
    q.step(1, rf"The row has $\mu = {mu:.3f}$ and $\mu' = {slope:.3f}$.")
    q.step(1, r"The working response is $\tilde y = \eta + (y - \mu) / \mu'$.")
    q.step(1, f"This is {working}.")
    return q


INVERSE = {
    "Inverse of a 2 by 2 matrix": (
        r"$\begin{pmatrix} a & b \\ b & d \end{pmatrix}^{-1} = \frac{1}{ad - b^2} "
        r"\begin{pmatrix} d & -b \\ -b & a \end{pmatrix}$"
    )
}


@question(
    "compute",
    minutes=9,
    formulas=INVERSE,
    asks=["IRLS weight", "standard error from information"],
)
def standard_error_from_weights(rng):
    """From the fitted means to the Fisher information, and to a standard error."""
    kind = pick(rng, ["logistic", "Poisson"])
    x = np.array(pick(rng, [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 4]]))
    size = pick(rng, [20, 25, 30, 40])
    beta = np.array([rng.uniform(-0.6, 0.6), pick(rng, [-1, 1]) * rng.uniform(0.2, 0.45)])
    family = sm.families.Binomial() if kind == "logistic" else sm.families.Poisson()
    X = sm.add_constant(np.repeat(x, size))
    means = family.fitted(X @ beta)
    y = rng.binomial(1, means) if kind == "logistic" else rng.poisson(means)
    fit = sm.GLM(y, X, family).fit()
    require(abs(fit.params[1]) > 0.1, "the fitted means differ")
    mu = fit.mu[::size].round(3)

    def weights():
        return mu * (1 - mu) if kind == "logistic" else mu

    def their_information():
        return -fit.model.hessian(fit.params, scale=1, observed=False)

    link = "logit" if kind == "logistic" else "log"
    q = Question()
    q.say(rf"""A {kind} regression has the {link} link and $\eta = \beta_0 + \beta_1 x$.
          The data have {size} rows at each of three values of $x$. Here are the fitted
          means at the maximum.""")
    q.table(pd.DataFrame({"x": x, "rows": size, "fitted mean": mu}))

    w = weights()
    a, b = size * w.sum(), size * (w @ x)
    d = q.number(
        "The Fisher information is a 2 by 2 matrix, with the intercept first. "
        "What is its bottom right entry?",
        lambda: size * np.sum(weights() * x**2),
        decimals=1,
        reference=lambda: their_information()[1, 1],
        tolerance=0.5,
    )
    q.hint(r"The matrix is $\mathbf X^\top \mathbf W \mathbf X$. Find the weights first.")
    q.slip(d / size, f"Each value of $x$ stands for {size} rows, and all of them count.")
    q.slip(b, "That is the entry beside it. Here each weight is multiplied by $x^2$.")
    formula = r"\mu (1 - \mu)" if kind == "logistic" else r"\mu"
    q.step(1, f"The weights are ${formula}$: {w[0]:.3f}, {w[1]:.3f} and {w[2]:.3f}.")
    q.step(1, rf"The entry is $\sum_i w_i x_i^2$, over all the rows, which is {d}.")

    def slope_error():
        corner, side = size * np.sum(weights()), size * np.sum(weights() * x)
        return np.sqrt(corner / (corner * d - side**2))

    se = q.number(
        "What is the standard error of the slope?",
        slope_error,
        decimals=3,
        reference=lambda: fit.bse[1],
    )
    q.hint("Find the other entries. Take the inverse first, and then a square root.")
    q.slip(1 / np.sqrt(d), "Invert the whole matrix before you take its diagonal.")
    q.slip(se**2, "That is the variance. Take its square root.")
    q.step(1, rf"The other entries are $\sum w_i = {a:.2f}$ and $\sum w_i x_i = {b:.2f}$.")
    q.step(1, f"The bottom right entry of the inverse is {se**2:.5f}.")
    q.step(1, f"Its square root is {se}.")
    return q


OUTCOMES = [
    "whether each of {n} patients recovers",
    "whether each of {n} loans is repaid",
    "whether each of {n} seeds grows",
]


def newton_path(x, y, steps):
    """The coefficients and the log-likelihood after each step."""
    model = sm.Logit(y, sm.add_constant(x))
    beta, rows = np.zeros(2), []
    for step in range(1, steps + 1):
        beta = beta - np.linalg.solve(model.hessian(beta), model.score(beta))
        rows.append((step, *beta, model.loglike(beta)))
    return pd.DataFrame(rows, columns=["step", "intercept", "slope", "log-likelihood"])


@question("read a report", minutes=6, asks=["IRLS weight", "separation"], tells=["logit link"])
def read_the_iterations(rng):
    """A table of iterations: has the fit converged, and can it?"""
    truth = pick(rng, ["converged", "early", "separated"])
    n = pick(rng, [30, 40, 50])
    x = rng.uniform(0.4, 3, n) * rng.choice([-1, 1], n)
    slope = pick(rng, [-1, 1]) * rng.uniform(0.7, 1.1)
    y = (slope * x > 0) if truth == "separated" else rng.logistic(slope * x + 0.4) > 0
    y = y.astype(int)
    steps = {"converged": pick(rng, [8, 9]), "early": 3, "separated": pick(rng, [9, 10])}
    path = newton_path(x, y, steps[truth]).round(3)
    moves = path.slope.diff().abs().to_numpy()
    last_ell = path["log-likelihood"].iloc[-1]
    if truth == "converged":
        require(moves[-2:].max() == 0, "the last three rows are the same")
    if truth == "early":
        require(0.03 < moves[-1] < moves[-2] / 2, "the moves shrink, but are not yet tiny")
        require(last_ell < -8, "the log-likelihood is far from zero")
    if truth == "separated":
        require(last_ell > -0.05, "the log-likelihood is nearly zero")
    b0, b1 = path.intercept[0], path.slope[0]
    place = pick(rng, [-2, 2, 3])
    eta = b0 + b1 * place

    q = Question()
    q.say(rf"""A logistic regression models {pick(rng, OUTCOMES).format(n=n)}, with log-odds
          $\beta_0 + \beta_1 x$. A program runs IRLS for a fixed number of steps, and prints
          its guess after each one.""")
    q.table(path)

    q.choice(
        "What should you do with the last row?",
        on_paper="Should you report the last row, run more steps, or do neither? "
        "Give your reason.",
        right=truth,
        reference=None,
    )
    q.option(
        "converged",
        "Report it, because the method has reached the maximum.",
        "At a maximum, the coefficients would have stopped changing.",
    )
    q.option(
        "early",
        "Run more steps, because the maximum is near but not yet reached.",
        "In that case the moves would be shrinking quickly, but would not yet be tiny.",
    )
    q.option(
        "separated",
        "Do not report it, because these data seem to have no maximum.",
        r"In that case the slope would keep growing, while $\ell$ approached zero.",
    )
    q.hint(r"Look at the changes in the slope, and at the value that $\ell$ approaches.")
    seen, meaning = {
        "converged": ("The last rows are the same.", "So the method has converged."),
        "early": (
            "The slope still moves, but the moves shrink quickly.",
            "So a few more steps should reach the maximum.",
        ),
        "separated": (
            r"The slope keeps growing in size, and $\ell$ nears 0. Either fact is enough.",
            "So no number of steps will find a maximum. The data seem to be separated.",
        ),
    }[truth]
    q.step(1, seen)
    q.step(1, meaning)

    mu = special.expit(eta)
    weight = q.number(
        f"Step 2 computes its weights from the result of step 1. What weight does it give to "
        f"a row with $x = {place}$?",
        lambda: np.exp(b0 + b1 * place) / (1 + np.exp(b0 + b1 * place)) ** 2,
        decimals=3,
        reference=lambda: sm.families.Binomial().weights(np.array([mu]))[0],
    )
    q.hint("Find the row's linear predictor, and then its probability.")
    q.slip(mu, "That is the row's probability. The weight is its variance.")
    q.step(1, rf"The row has $\eta = {eta:.3f}$, and so $\mu = {mu:.3f}$.")
    q.step(1, rf"Its weight is $\mu (1 - \mu) = {weight}$.")
    return q


# For each topic: a true sentence, a false one, and the reason.
SENTENCES = {
    "convergence": (
        "The fit has converged, but we must still check the form of the mean.",
        "The fit has converged, which shows that the form of the mean is right.",
        "Convergence finds the best curve of the chosen shape, whether that shape is right "
        "or wrong.",
    ),
    "start": (
        "From a poor first guess, a step of the method could have lowered the log-likelihood.",
        "From any first guess, every step of the method is sure to raise the log-likelihood.",
        "A step follows a tangent, and so it can go much too far.",
    ),
}
FITS = [
    ("Poisson", "log", True),
    ("Bernoulli", "logit", True),
    ("Poisson", "identity", False),
    ("Poisson", "square-root", False),
]


@question("find a fault", minutes=3, asks=["canonical link"])
def faulty_account(rng):
    """Three sentences about the algorithm, of which at most one is false."""
    family, link, canonical = pick(rng, FITS)
    same = "The Newton–Raphson method would have taken exactly the same steps."
    other = "The Newton–Raphson method would have taken somewhat different steps."
    reason = (
        "The two methods take the same steps if the link is canonical, and the "
        f"{link} link is {'' if canonical else 'not '}canonical for this family."
    )
    sentences = SENTENCES | {
        "steps": (same, other, reason) if canonical else (other, same, reason)
    }
    topics = [str(topic) for topic in rng.permutation(list(sentences))]
    fault = pick(rng, [*topics, "none"])

    q = Question()
    q.say(f"""A colleague fits a GLM to {pick(rng, range(60, 400, 10))} rows, with the {family}
          family and the {link} link. The program uses Fisher scoring, and it converges. The
          colleague writes three sentences. At most one of them is false.""")
    shown = {topic: sentences[topic] for topic in topics}
    q.false_sentence(shown, fault)
    q.hint("Ask whether the link is canonical, and what convergence does and does not show.")
    return q
