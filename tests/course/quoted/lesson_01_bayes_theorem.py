"""Works out the answers to the Check yourself questions."""

import numpy as np

import helpers

GIVEN = {"0.01": "the step of the finer grid", "40": "what the sceptic believes, in percent"}

print("positive people", 8 + 12)
ill, well = 0.2 * 0.9, 0.8 * 0.9
print("an uninformative symptom", 0.9, ill, well, ill / (ill + well))
print("two positives and a negative", 0.8, 0.8 * 0.8 * 0.2)

cancers = helpers.load("breast_cancer").query("malignant == 1")
y = np.random.default_rng(20).choice(cancers.radius.to_numpy() > 15, size=100)
print("positive results", y.sum())
