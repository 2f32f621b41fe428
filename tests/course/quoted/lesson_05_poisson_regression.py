"""Works out the answers to the Check yourself questions, and the numbers in their options."""

import helpers

GIVEN = {"19": "95% of 20 points"}

world_cup = helpers.load("world_cup")
fit = helpers.fit_formula("goals ~ advantage", world_cup, helpers.Poisson())
print(world_cup.goals.sum(), len(world_cup), fit.fittedvalues.sum())

ratio = fit.predict({"advantage": 1}).item() / fit.predict({"advantage": 0}).item()
print("right", ratio**2, "wrong", 1 + 2 * (ratio - 1), 2 * ratio)
print("the dispersion of the second tournament", 2.5)
