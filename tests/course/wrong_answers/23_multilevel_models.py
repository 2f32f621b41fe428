"""What students might write. docs/course_sheets.md describes the format."""

WRONG = {
    "first_fit": [
        ("reml=False", "", "reml=False"),
        (
            "fit.cov_re.iloc[0, 0], fit.scale",
            "fit.cov_re.iloc[0, 0] ** 0.5, fit.scale**0.5",
            "no square roots",
        ),
    ],
    "at_work": [
        (', re_formula="~day"', "", "are parallel"),
        ("reml=False", "", "reml=False"),
    ],
    "likelihood": [
        ("sigma**2 + noise**2", "(sigma**2 + noise**2)", "rows as independent"),
        ("sigma**2 + noise**2", "sigma + noise", "square both"),
        ("sigma**2 + noise**2", "noise**2 + sigma**2", "Not right yet"),
        ("total +=", "total -=", "sign is flipped"),
    ],
    "shrinkage": [
        (" / len(residuals)", "", "Where is m"),
        ("share * np.mean", "share / sigma * np.mean", "divided by σ"),
        ("share * np.mean", "np.mean", "Not right yet"),
    ],
    "marginal": [
        ("special.roots_hermitenorm", "special.roots_hermite", "exp(−t²)"),
        ("special.logit(means[1]) - special.logit(means[0])", "beta1", "slope for one patient"),
        ("sigma * t", "sigma**2 * t", "Not right yet"),
    ],
}

RIGHT = {
    "likelihood": [
        """
def marginal_log_likelihood(sigma, noise, residuals, cluster):
    covariance = sigma**2 * (cluster[:, None] == cluster) + noise**2 * np.eye(len(cluster))
    return stats.multivariate_normal(cov=covariance).logpdf(residuals)
"""
    ],
    "marginal": [
        """
def marginal_slope(beta0, beta1, sigma):
    t, w = np.polynomial.hermite.hermgauss(25)
    eta = beta0 + sigma * np.sqrt(2) * t
    without, with_it = (np.average(special.expit(eta + b), weights=w) for b in (0, beta1))
    return np.log(with_it / (1 - with_it) * (1 - without) / without)
"""
    ],
}
