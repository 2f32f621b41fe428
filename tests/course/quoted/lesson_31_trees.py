"""Lists the made-up facts of an example, and works out a Check yourself question."""

GIVEN = {
    "35": "the highest temperature in a made-up data set, in °C",
    "6.5": "the threshold of a made-up tree",
    "45": "a temperature beyond the data, in °C",
    "20": "the left leaf of that tree",
    "200": "the right leaf of that tree",
}

print("the most leaves at depth 4", 2**4)
