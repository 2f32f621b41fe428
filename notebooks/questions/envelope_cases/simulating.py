"""Draw a case. Every case has the same outline, so that its outline tells nothing.

The first analysis has the treatment, a fixed covariate and one changeable covariate. The other
changeable covariate is in the table, and is left out. Each fault is one change to the truth.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from glm_notebooks.questions import pick

from .kinds import FAULTS, RESPONSES, faults_up_to, responses_up_to
from .stories import STORIES, Column, Story

# Slopes for one standard deviation of a covariate, as shares of the largest possible effect.
SLOPE = 0.6
BEND = 0.55
IMBALANCE = 0.8  # between treated and untreated rows, in standard deviations
MEAN_COUNT = 5
GAMMA_SHAPE = 4
DESIGN_EFFECT = 3.5


@dataclass(frozen=True)
class Case:
    # What the student is told.
    up_to: int
    response: str
    story: Story
    included: Column
    omitted: Column
    recorded_after: frozenset[str]
    columns: dict[str, np.ndarray]
    limit: float  # the largest possible coefficient, in the units of the table
    # What is in the envelope.
    fault: str
    truth: float  # the coefficient of the treatment
    mistake: tuple[int, str, float] | None  # a row, a column and the right value

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.columns)

    @property
    def has_groups(self) -> bool:
        return self.story.group in self.columns

    @property
    def has_exposure(self) -> bool:
        return self.story.exposure is not None and self.story.exposure.name in self.columns


def draw(rng: np.random.Generator, up_to: int) -> Case:
    """A case that needs only lessons 1 to `up_to`. Each fault is as likely as having none."""
    fault = pick(rng, faults_up_to(up_to))
    response = pick(rng, responses_up_to(up_to, fault))
    return simulate(rng, up_to, response, fault)


def simulate(rng: np.random.Generator, up_to: int, response: str, fault: str) -> Case:
    kind, taught = RESPONSES[response], faults_up_to(up_to)
    story = pick(rng, STORIES[response])
    included, omitted = (story.changeable[at] for at in rng.permutation(2))
    after = {included.name} if fault == "mediator" else set()
    if fault != "confounder" and rng.random() < 0.4:
        after.add(omitted.name)  # it looks like a confounder, but it is right to leave it out

    group = np.repeat(np.arange(2 * rng.integers(38, 46)), kind.rows_per_group)
    treated = _assign(rng, group if "clusters" in taught else np.arange(len(group)))
    columns = {story.group: group + 1} if "clusters" in taught else {}
    columns[story.treatment.name] = treated
    truth = rng.uniform(-kind.limit, kind.limit)
    eta = truth * (treated - 0.5)

    columns[story.fixed.name], x = _recorded(story.fixed, _unequal_spreads(rng, treated))
    eta += story.fixed.sign * SLOPE * kind.limit * x
    if fault == "bend":
        eta += _either_sign(rng) * BEND * kind.limit * (x**2 - 1)

    # Both covariates always differ between the treatments. Only some affect the response.
    shifts = {c: _either_sign(rng) * IMBALANCE * (treated - 0.5) for c in story.changeable}
    for column, shift in shifts.items():
        columns[column.name], z = _recorded(column, shift + rng.normal(size=len(group)))
        if column.name not in after and (column == included or fault == "confounder"):
            eta += column.sign * SLOPE * kind.limit * z

    if story.exposure and "exposure" in taught:
        amounts = _exposures(rng, story.exposure, treated, fault == "exposure")
        columns[story.exposure.name] = amounts
        eta += np.log(amounts / story.exposure.mean)

    y, residual = RESPOND[response](rng, eta, group, fault)
    # Drawing a mediator given the response gives a joint distribution in which the whole effect
    # is exactly `truth`, even for an odds ratio. The order of drawing is not that of cause.
    for column, shift in shifts.items():
        if column.name in after:
            r = column.sign * SLOPE * kind.limit / kind.noise
            own = np.sqrt(1 - r**2) * rng.normal(size=len(group))
            columns[column.name], _ = _recorded(column, shift + r * residual + own)

    columns[story.response.name] = _in_units(story.response, response, y)
    unit = story.response.sd if response == "continuous" else 1
    mistake = _mistype(rng, columns, response, story, included) if fault == "mistyped" else None
    return Case(
        up_to=up_to,
        response=response,
        story=story,
        included=included,
        omitted=omitted,
        recorded_after=frozenset(after),
        columns=columns,
        limit=unit * kind.limit,
        fault=fault,
        truth=unit * truth,
        mistake=mistake,
    )


def every_kind() -> list[tuple[str, str]]:
    """Each pair of a response and a fault that a case can have."""
    return [(r, name) for name, fault in FAULTS.items() for r in fault.responses]


def _either_sign(rng: np.random.Generator) -> int:
    return pick(rng, [-1, 1])


def _assign(rng: np.random.Generator, unit_of_row: np.ndarray) -> np.ndarray:
    """Treat half of the units, which are groups or single rows."""
    return (rng.permutation(unit_of_row.max() + 1) % 2)[unit_of_row]


def _unequal_spreads(rng: np.random.Generator, treated: np.ndarray) -> np.ndarray:
    """Values from -2 to 2. If both treatments had one spread, a bend would cause no bias."""
    shape = np.where(treated == rng.integers(2), 3, 1)
    return 4 * rng.beta(shape, shape) - 2


def _rounded(column: Column, values: np.ndarray) -> np.ndarray:
    values = values.round(column.decimals)
    return values if column.decimals else values.astype(int)


def _recorded(column: Column, standard: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A covariate as the table has it, and those same values in standard deviations."""
    values = _rounded(column, column.mean + column.sd * standard.clip(-3.8, 3.8))
    return values, (values - column.mean) / column.sd


def _exposures(
    rng: np.random.Generator, column: Column, treated: np.ndarray, unequal: bool
) -> np.ndarray:
    if not unequal:
        return np.full(len(treated), int(column.mean))
    logs = _either_sign(rng) * 0.25 * (treated - 0.5) + rng.uniform(-0.6, 0.6, len(treated))
    return (column.mean * np.exp(logs)).round().astype(int)


def _in_units(column: Column, response: str, y: np.ndarray) -> np.ndarray:
    if response == "continuous":
        return _rounded(column, column.mean + column.sd * y)
    if response == "positive":
        return _rounded(column, np.maximum(column.mean * y, 0.01))
    return y


def _mistype(
    rng: np.random.Generator,
    columns: dict[str, np.ndarray],
    response: str,
    story: Story,
    included: Column,
) -> tuple[int, str, float]:
    """Move the decimal point of one value. A wrong 0 or 1 could not be seen, and would do no
    harm, so a binary case has the mistake in a covariate, in a row where it misleads."""
    y = columns[story.response.name]
    if response == "binary":
        column, rows = included, np.flatnonzero(y == (included.sign < 0))
    else:
        column, rows = story.response, np.flatnonzero(y >= np.median(y))
    row = int(rng.choice(rows))
    right = columns[column.name][row].item()
    factor = 10 if response == "continuous" else 100
    columns[column.name][row] = round(factor * right, column.decimals)
    return row, column.name, right


# Each of these returns the responses, and their residuals with a variance of about 1.
Drawn = tuple[np.ndarray, np.ndarray]


def _normal_noise(
    rng: np.random.Generator, group: np.ndarray, fault: str, boost: float = 1
) -> np.ndarray:
    """Standard normal values, of which clusters share a part."""
    size = np.sum(group == 0)
    shared = boost * (DESIGN_EFFECT - 1) / (size - 1) if fault == "clusters" else 0
    of_group = rng.normal(size=group.max() + 1)[group]
    return np.sqrt(shared) * of_group + np.sqrt(1 - shared) * rng.normal(size=len(group))


def _continuous(
    rng: np.random.Generator, eta: np.ndarray, group: np.ndarray, fault: str
) -> Drawn:
    noise = _normal_noise(rng, group, fault)
    return eta + noise, noise


def _binary(rng: np.random.Generator, eta: np.ndarray, group: np.ndarray, fault: str) -> Drawn:
    # Correlated uniform numbers keep each probability, and so the population-averaged effect.
    # Cutting them into 0 and 1 weakens their correlation, which the boost makes up for.
    p = special.expit(eta)
    uniform = special.ndtr(_normal_noise(rng, group, fault, boost=1.6))
    y = (uniform < p).astype(int)
    return y, (y - p) / np.std(y - p)


def _count(rng: np.random.Generator, eta: np.ndarray, group: np.ndarray, fault: str) -> Drawn:
    mu = MEAN_COUNT * np.exp(eta)
    rate = mu
    if fault == "overdispersion":  # the variance is (1 + extra) times the mean
        extra = rng.uniform(2.5, 4.5)
        rate = rng.gamma(mu / extra, extra)
    if fault == "clusters":  # each group has a multiplier, with a mean of 1
        rate = mu * rng.gamma(6, 1 / 6, group.max() + 1)[group]
    y = rng.poisson(rate)
    residual = (y - mu) / np.sqrt(mu)
    return y, residual / residual.std()


def _positive(
    rng: np.random.Generator, eta: np.ndarray, group: np.ndarray, fault: str
) -> Drawn:
    # A sum of two Gamma values with one scale is Gamma too. Clusters share one of the two.
    shared = GAMMA_SHAPE / 2 if fault == "clusters" else 0
    of_group = rng.gamma(shared, size=group.max() + 1)[group]
    ratio = (of_group + rng.gamma(GAMMA_SHAPE - shared, size=len(group))) / GAMMA_SHAPE
    return np.exp(eta) * ratio, (ratio - 1) * np.sqrt(GAMMA_SHAPE)


RESPOND = {"continuous": _continuous, "binary": _binary, "count": _count, "positive": _positive}
