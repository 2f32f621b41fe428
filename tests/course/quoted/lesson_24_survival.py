"""Works out the answers to the Check yourself questions, and the numbers in their options."""

print("Kaplan–Meier", 4 * 2, "/", 5 * 3)
print("hazards in weeks", 1, 30, "are", 20, "/", 200, "and", 10, "/", 50)
hours = [100, 300, 600]
print(hours, sum(hours), "right", sum(hours) / 2, "wrong", sum(hours) / 3, sum(hours[:2]) / 2)
print(0.25, "right", 0.25**0.5, "wrong", 0.25 * 0.5, 1 - 0.75 * 0.5)

GIVEN = {
    "42": "the patients in the trial",
    **dict.fromkeys(["0.99", "0.98"], "shares in a small example"),
}
