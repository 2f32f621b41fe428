"""What students might write. docs/course_sheets.md describes the format."""

WRONG = {
    "at_work": [
        (", exposure=table.births", "", "exposure is missing"),
        ("resid_pearson", "resid_deviance", "Not right yet: residuals"),
        ("cooks_distance[0]", "hat_matrix_diag", "are the leverages"),
    ],
    "standardised": [
        (" / (1 - h)", "", "not yet standardised"),
        ("np.sign(y - mu) * ", "", "the sign of"),
        ("2 * (special.xlogy(y, y / mu) - (y - mu))", "(y - mu) ** 2 / mu", "Pearson"),
        ("special.xlogy(y, y / mu)", "y * np.log(y / mu)", "holds NaN"),
        (
            "mu * np.sum((X @ inverse)",
            "np.sum((X @ np.linalg.inv(X.T @ X))",
            "lack the weights",
        ),
    ],
    "deletion": [
        (" / (1 - h)", "", "Divide by"),
        ("-(y[i] - mu[i])", "(y[i] - mu[i])", "sign is flipped"),
        ("(y[i] - mu[i])", "(y[i] - mu[i]) / np.sqrt(mu[i])", "not the Pearson residual"),
    ],
    "quantile": [
        ("share * ", "", "top of the jump"),
        ("stats.norm.ppf(u)", "u", "uniform number"),
        (
            "(y - 1, mu) + share * stats.poisson.pmf(y,",
            "(y, mu) + share * stats.poisson.pmf(y + 1,",
            "runs from",
        ),
    ],
    "predicting": [
        ("eta, se, size", "eta, 0, size", "as exact"),
        ("cdf(count,", "cdf(count - 1,", "Include the count"),
        ("eta, se, size", "eta, se**2, size", "Not right yet"),
    ],
}

RIGHT = {
    "predicting": [
        """
def chance_of_at_most(count, eta, se):
    rng = np.random.default_rng(3)
    return np.mean(rng.poisson(rng.lognormal(eta, se, 100_000)) <= count)
"""
    ],
}
