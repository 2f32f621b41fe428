"""What students might write. docs/course_sheets.md describes the format."""

WRONG = {
    "first_fit": [
        ("np.sqrt(omega) * fit.bse", "omega * fit.bse", "square root of the dispersion"),
        ("np.sqrt(omega) * fit.bse", "fit.bse", "still the Poisson"),
        ("(n - p)", "n", "by n − p"),
    ],
    "plates": [
        (" * (1 - mu)", "", "Poisson variance"),
        ("(len(mu) - p)", "len(mu)", "groups minus p"),
    ],
    "at_work": [
        ("kappa, r", "1 / kappa, r", "1 / alpha"),
        (", exposure=table.swept_m2", "", "exposure is missing"),
        ("np.exp(fit.params.iloc[1])", "fit.params.iloc[1]", "log (link) scale"),
        ("mu + mu**2 / kappa", "mu", "Not right yet: residuals"),
    ],
    "busy_day": [
        ("limit + 1", "limit", "equals the limit"),
        ("1 - np.exp(log_f).sum()", "np.exp(log_f).sum()", "opposite event"),
    ],
}
