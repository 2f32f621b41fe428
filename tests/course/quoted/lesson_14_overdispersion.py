"""Works out the answers to the Check yourself questions, and the numbers in their options."""

print("quasi-Poisson", 0.6, 0.1 * 4**0.5, "wrong", 0.1 * 4, 0.6 / 4**0.5, "from", 0.1)
print("variance", 20 + 20**2 / 5, 20**2, "wrong", 20 + 20 / 5, 20**2 / 5)

GIVEN = {
    "20": "a mean in a question",
    "60": "patients in a simulated study",
    "200": "patients in a question",
    "40": "classes in a question",
    "50": "junctions in a question",
}
