"""Prints the numbers that the sheet quotes and none of its cells shows."""

import helpers

print(len(helpers.load("breast_cancer")), len(helpers.load("nhefs")))
print([(n, n / (n + 20)) for n in (20, 1980)])
print("at least one small p-value", 0.01, 1 - 0.99**60)

GIVEN = dict.fromkeys(
    [
        "400",
        "222",
        "200",
        "60",
        "30",
        "300",
        "120",
        "140",
        "190",
        "250",
        "420",
        "290",
        "230",
        "260",
    ],
    "the exam question's study",
)
