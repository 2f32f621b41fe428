"""Works out the answers to the Check yourself questions, and the claims about the explorer."""

import numpy as np
from scipy import stats

import helpers

GIVEN = {"1.7": "a setting of the slider, which the last line tries"}

print("rates", 30 / 2, 30 / 6, "from", 30)
print("deviance", 2 * (-20 - -25), "from", -25, -20, "wrong", -2 * -25)
print("drop", 30 - 24, "from", 24, stats.chi2.isf(0.05, [1, 3, 4]))
print("AIC", 20 + 2 * 3, 15 + 2 * 7, "from", 20, 15, 2 * 7)

doctors = helpers.load("doctors")
x = (doctors.age - 60) / 10


def deviance(ratio, factor):
    exposure = doctors.person_years * (ratio * factor**x) ** doctors.smoker
    X = np.vander(x, 3)
    return helpers.fit(doctors.deaths, X, helpers.Poisson(), exposure=exposure).deviance


assert min(deviance(ratio, 1) for ratio in np.linspace(1.1, 2.2, 12)) > 12
assert deviance(1.7, 0.75) < 2
