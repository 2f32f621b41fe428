"""What students might write. docs/course_sheets.md describes the format."""

WRONG = {
    "first_ratios": [
        ('np.exp(fit.params.loc["x"])', 'fit.params.loc["x"]', "log (link) scale"),
        ('fit.params.loc["x"]', "fit.params[1]", "one row"),
    ],
    "at_work": [
        (', distr="logit"', "", "normal noise"),
        ("age + male", "male", "needs age"),
        ("statistic = 2 * ", "statistic = ", "twice the difference"),
        ('np.exp(fit.params["male"])', 'fit.params["male"]', "log (link) scale"),
    ],
    "softmax": [
        (" - eta.max(axis=1, keepdims=True)", "", "overflow"),
        ("eta.max(axis=1, keepdims=True)", "eta.max()", "NaN"),
        ("[np.zeros(len(X)), X @ B]", "[X @ B, np.zeros(len(X))]", "baseline comes first"),
        ("np.zeros(len(X))", "np.ones(len(X))", "Not right yet"),
    ],
    "baseline": [
        ("pick @ V @ pick", "pick**2 @ np.diag(V)", "use their covariance"),
        ("categories[k] - categories[m]", "categories[m] - categories[k]", "sign is flipped"),
        ("np.sqrt(pick @ V @ pick)", "pick @ V @ pick", "standard error"),
    ],
    "ordinal": [
        ("mu = ", "gamma = -gamma; mu = ", "subtracts"),
        (" - special.expit(ends[y] - gamma * x)", "", "Not right yet"),
        ("np.sum", "np.mean", "mean in place of a sum"),
    ],
}

RIGHT = {
    "baseline": [
        """
def compare(slopes, V, k, m):
    slopes, V = np.append(0, slopes), np.pad(V, (1, 0))
    return slopes[k] - slopes[m], (V[k, k] + V[m, m] - 2 * V[k, m]) ** 0.5
"""
    ],
    "ordinal": [
        """
def ordinal_log_likelihood(thresholds, gamma, x, y):
    below = 1 / (1 + np.exp(gamma * x[:, None] - thresholds))
    return np.log(np.diff(below, prepend=0, append=1)[np.arange(len(y)), y]).sum()
"""
    ],
}
