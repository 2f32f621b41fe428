"""Questions on lesson 24, time to an event."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats

from glm_notebooks.questions import Question, pick, question, require

# Who is followed, the event, the unit of time, and a second group.
STORIES = [
    ("patients", "a relapse", "week", "Patients at another hospital"),
    ("pumps", "a breakdown", "month", "Pumps of another make"),
    ("customers", "the end of their contract", "month", "Customers with another contract"),
    ("unemployed people", "the start of a job", "week", "People in another town"),
]


@question(
    "compute",
    minutes=10,
    asks=["Kaplan–Meier estimator", "proportional hazards"],
    tells=["constant hazard estimate"],
)
def unfinished_times(rng):
    """Kaplan–Meier and a constant hazard from eight times, and the effect of a hazard ratio."""
    who, event, unit, others = pick(rng, STORIES)
    t = np.sort(rng.choice(np.arange(2, 25), size=8, replace=False))
    last = pick(rng, [4, 5])  # the last of the times that the estimate uses
    d = np.zeros(8, dtype=int)
    d[rng.choice(last, size=2, replace=False)] = 1
    d[last] = 1
    d[pick(rng, [6, 7])] = pick(rng, [0, 1])
    when = int(t[last])
    ratio = pick(rng, [0.3, 0.4, 0.6, 0.7, 1.4, 1.6, 1.8])
    events = t[d == 1]
    first, second, third = (int(np.sum(t >= u)) for u in events[:3])

    def their_survival():
        return sm.SurvfuncRight(t, d).surv_prob[2]

    def their_hazard():
        return np.exp(sm.GLM(d, np.ones(8), sm.families.Poisson(), exposure=t).fit().params[0])

    def their_other_survival():
        hazard = -np.log(their_survival()) / when
        return stats.expon.sf(when, scale=1 / (ratio * hazard))

    q = Question()
    q.say(f"""A study follows eight {who}. The event is {event}. The table says for how many
          {unit}s each was followed, and how that time ended. The censoring is
          non-informative.""")
    q.table(pd.DataFrame({f"{unit}s": t, "ended by": np.where(d, "the event", "censoring")}))

    survival = q.number(
        f"What is the Kaplan–Meier estimate of $S({when})$, the probability of lasting "
        f"beyond {unit} {when} without the event?",
        lambda: np.prod([1 - 1 / np.sum(t >= u) for u in events[:3]]),
        decimals=3,
        reference=their_survival,
    )
    require(survival > 0.3, "the estimate is not very small")
    require(abs(survival - ratio) > 0.01, "the estimate differs from the hazard ratio")
    q.hint("At each event, count those who are still at risk.")
    q.slip(np.mean(t > when), "You have counted the censored times as events.")
    q.slip(1 - survival, "That is the probability of the event by that time.")
    q.slip(1 - 3 / 8, "Those who are censored leave the later risk sets.")
    q.step(1, f"The risk sets at the first three events hold {first}, {second} and {third}.")
    factors = r" \times ".join(rf"\frac{{{n - 1}}}{{{n}}}" for n in (first, second, third))
    q.step(1, f"We multiply the shares that get through: ${factors} = {survival}$.")

    hazard = q.number(
        f"For this part only, suppose that the hazard is constant. Its estimate is then "
        f"the number of events, divided by the total time at risk. Use the whole table to "
        f"find it, in events per {unit}.",
        lambda: len(events) / np.sum(t),
        decimals=4,
        reference=their_hazard,
    )
    q.hint("A censored time is also time at risk.")
    q.slip(8 / t.sum(), "A censored time does not end in an event.")
    q.slip(d.sum() / t[d == 1].sum(), "The censored times count in the time at risk.")
    q.step(1, f"All eight times count as time at risk, and they add up to {t.sum()}.")
    q.step(1, f"The estimate is ${d.sum()} / {t.sum()} = {hazard}$.")

    other = q.number(
        f"{others} have {ratio:.1f} times the hazard of this group, at all times. "
        f"Use your Kaplan–Meier estimate to find their $S({when})$.",
        lambda: survival**ratio,
        decimals=3,
        reference=their_other_survival,
    )
    q.hint("A hazard ratio is not a ratio of probabilities.")
    q.slip(survival * ratio, "Raise $S$ to the power of the ratio. Do not multiply.")
    q.slip(1 - ratio * (1 - survival), "The ratio multiplies the hazard, not the probability.")
    q.step(1, "Under proportional hazards, we raise $S$ to the power of the hazard ratio.")
    q.step(1, f"This gives ${survival}^{{{ratio:.1f}}} = {other}$.")
    return q
