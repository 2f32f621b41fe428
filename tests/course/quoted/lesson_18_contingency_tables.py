"""Works out the answers to the Check yourself questions, and the numbers in their options."""

import math

import helpers

print("students", helpers.load("dayton").students.sum())
total, row, column = 200, 50, 80
print(total, row, column, row * column / total, column / 2, (row + column) / 2)
print("an interaction and its odds ratio", -0.7, math.exp(-0.7))

GIVEN = {"2000": "the size of an imagined survey"}
