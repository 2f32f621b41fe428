"""Works out the answers to the Check yourself questions, and the numbers in their options."""

print("the null model", 139 / 303)
print("rows in a fold", 200 / 10, "in a fit", 200 - 200 / 10, "wrong", 200 / 2)
print("covariates that a lasso drops", 100 - 12)

GIVEN = {
    "300": "a training deviance in a question",
    "310": "a cross-validated deviance in a question",
    "200": "a training deviance in a question",
    "400": "a cross-validated deviance in a question",
    "500": "the models that a student tries",
    "20": "a strength chosen as an example",
    "0.1": "a coefficient chosen as an example",
    "0.8": "a probability chosen as an example",
}
