"""Works out the answers to the Check yourself questions, and the numbers in their options."""

import numpy as np

GIVEN = {
    "2011": "the year of the data",
    "23": "the last hour of the day",
    "19": "the time at which the hour from 18:00 ends",
}

for beta in [[0, 1, 0, 1], [10, 20, 30, 40], [1, 1, 2, 2]]:
    print(beta, "roughness", np.sum(np.diff(beta, n=2) ** 2))

cross_validated = {6: 10, 12: 6, 24: 8}
print(cross_validated, "best", min(cross_validated, key=cross_validated.get))
