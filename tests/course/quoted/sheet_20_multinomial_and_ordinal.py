"""Prints the numbers that the sheet quotes and none of its cells shows."""

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import special
from statsmodels.miscmodels.ordinal_model import OrderedModel

import helpers

penguins = helpers.load("penguins").dropna()
penguins["code"] = penguins.species.astype("category").cat.codes
species = smf.mnlogit("code ~ bill_length_mm", penguins).fit(disp=False)
slopes = species.params.loc["bill_length_mm"].to_numpy()
covariance = species.cov_params().to_numpy()[1::2, 1::2]
print(species.params, species.bse, np.sqrt(np.trace(covariance)))
print(covariance[0, 1] / np.prod(np.sqrt(np.diag(covariance))))
bills = pd.DataFrame({"bill_length_mm": [36, 45, 56]})
print(bills, species.predict(bills))

people = helpers.load("randhie")
people["health"] = people.hlthg + 2 * people.hlthf + 3 * people.hlthp
exam = OrderedModel.from_formula("health ~ disea", people, distr="logit")
exam = exam.fit(method="bfgs", disp=False, gtol=1e-8)
cuts = exam.model.transform_threshold_params(exam.params.to_numpy())[1:-1]
below = special.expit(cuts - 10 * exam.params.disea)
print(exam.summary(), cuts, below, np.diff(below, prepend=0, append=1))
print(np.exp(10 * exam.params.disea), np.exp(10 * exam.conf_int().loc["disea"]))
for cut in range(3):
    people["worse"] = 1 * (people.health > cut)
    one = smf.logit("worse ~ disea", people).fit(disp=False)
    print(one.params.disea, one.bse.disea, np.exp(10 * one.params.disea))
