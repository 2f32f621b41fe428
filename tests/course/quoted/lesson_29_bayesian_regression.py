"""Works out the answers to the Check yourself questions, and the numbers in their options."""

GIVEN = {
    "60": "an example of a temperature",
    "0.8": "the probability of the first curve in a small example",
    "0.2": "the probability of the second",
}

print("total information", 12 + 0.5**-2)
print("two curves", 0.9 * 1 + 0.1 * 0.2, (1 + 0.2) / 2)
print("standard deviations", (12 + 0.5**-2) ** -0.5, 12**-0.5)
print("modes", 3, 11, 25, (3 + 11 + 25) / 3, "typical draws", -80, 120)
print("per cent in each tail", (100 - 95) / 2)
