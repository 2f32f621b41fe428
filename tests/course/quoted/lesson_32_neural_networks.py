"""Works out the answers to the Check yourself questions."""

GIVEN = {"23": "the last hour of the day"}

intercept, slope = -18, 2
print("the middle of the step", intercept, abs(intercept), -intercept / slope)
runs = [-500, -420]
print("the higher of two runs", runs, max(runs))
