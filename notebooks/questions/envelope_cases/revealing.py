"""What is in the envelope: the truth, the fault, its plot, and an analysis that holds."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from glm_notebooks.contents import number_of
from glm_notebooks.envelope.record import Entry
from helpers.lesson import plots

from . import analysis, checks, scoring
from .kinds import FAULTS, RESPONSES
from .simulating import Case
from .telling import reported


def verdict(entry: Entry) -> str:
    held = "holds" if scoring.covers(entry) else "misses"
    judged = "is right" if entry.diagnosis == entry.fault else f"was `{entry.diagnosis}`"
    return (
        f"**The true {RESPONSES[entry.response].effect} is {entry.truth:.3f}.** Your interval, "
        f"{entry.lower:.3f} to {entry.upper:.3f}, {held} it, and scores "
        f"{scoring.score(entry):.2f}.\n\n"
        f"**The fault is `{entry.fault}`.** Your diagnosis {judged}."
    )


def evidence(case: Case) -> str:
    """The fault, and how it could be seen."""
    story, first = case.story, analysis.fit(case)
    fixed, included, omitted = story.fixed.name, case.included.name, case.omitted.name
    match case.fault:
        case "bend":
            return (
                f"The binned residuals bend when they are plotted against `{fixed}`. The "
                f"treated and untreated rows differ in the spread of `{fixed}`, so a straight "
                "line mistakes the bend for an effect of the treatment."
            )
        case "confounder":
            return (
                f"`{omitted}` was recorded before the treatment. {_means(case, omitted)} The "
                "residuals have a trend against it, so it goes with the response too."
            )
        case "exposure":
            name = story.exposure.name
            return (
                f"The rows differ in `{name}`, and the residuals rise with it. "
                f"{_means(case, name)} So a ratio of counts is not a ratio of rates."
            )
        case "overdispersion":
            return (
                f"The estimated dispersion is {first.dispersion:.1f}, and no fault in the mean "
                "explains it. The first estimate is sound, but its interval is too narrow."
            )
        case "mistyped":
            row, name, right = case.mistake
            return (
                f"In the row with index {row}, `{name}` is {case.columns[name][row]:g}, which "
                f"is not believable. The paper form says {right:g}. That row has by far the "
                "largest Cook's distance. If you cannot see the form, leave the row out, and "
                "say so in your report."
            )
        case "mediator":
            return (
                f"`{included}` was recorded after the treatment, which changes it. Holding it "
                "fixed hides the part of the effect that passes through it. No residual plot "
                "can tell a mediator from a confounder: only the story can."
            )
        case "clusters":
            return (
                f"The average residual of a {story.group} has "
                f"{checks.design_effect(case, first):.1f} times the variance that independent "
                "rows would give. The first estimate is sound, but its interval is too narrow."
            )
    return (
        f"The model includes every confounder, its effects are straight, and `{included}` was "
        "recorded before the treatment. The residuals against its covariates show only chance."
    )


def about_the_omitted(case: Case) -> str:
    """Why the column that the first analysis left out was no fault, where it was none."""
    name = case.omitted.name
    if case.fault == "confounder":
        return ""
    if name in case.recorded_after:
        return (
            f"The column `{name}` goes with the response, but it was recorded after the "
            "treatment, and part of the effect passes through it. It is a mediator, so it was "
            "right to leave it out."
        )
    return f"`{name}` has no effect on the response, so adding it does little harm and no good."


def model_analysis(case: Case) -> str:
    fault = FAULTS[case.fault]
    mended = analysis.fit(case, [case.fault])
    estimate, lower, upper = (reported(case.response, value) for value in mended.answer)
    _, *first_ends = analysis.fit(case).answer
    first_score = scoring.interval_score(*first_ends, case.truth, case.limit)
    text = (
        f"**The model analysis.** {fault.meaning} {fault.remedy}\n\n"
        f"```python\n{analysis.code(case, [case.fault])}\n```\n\n"
        f"It gives {estimate:.3f}, with an interval from {lower:.3f} to {upper:.3f}, and "
        f"scores {model_score(case):.2f}."
    )
    if case.fault != "none":
        text += f" The first analysis scores {first_score:.2f}."
        if first_score < model_score(case):
            text += " It was lucky: over many cases with this fault, it scores worse."
    if not mended.answer[1] <= case.truth <= mended.answer[2]:
        text += " Here even the model analysis misses, as a sound one does in 1 case of 20."
    return f"{text} See [lesson {number_of(fault.notebook)}]({fault.notebook})."


def model_score(case: Case) -> float:
    _, lower, upper = analysis.fit(case, [case.fault]).answer
    return scoring.interval_score(lower, upper, case.truth, case.limit)


def figure(case: Case, entry: Entry) -> tuple[Figure, str]:
    """The revealing plot beside the three intervals, and the alt text."""
    fig, (left, right) = plots.panels(2, width_ratios=[3, 2])
    shows = _revealing_plot(left, case)
    _intervals(right, case, entry)
    return fig, f"Left: {shows}. Right: three intervals, and a line at the truth."


def _means(case: Case, name: str) -> str:
    values, treated = case.columns[name], case.columns[case.story.treatment.name] == 1
    return (
        f"Its mean is {values[treated].mean():.1f} in the treated rows, and "
        f"{values[~treated].mean():.1f} in the others."
    )


def _revealing_plot(ax: Axes, case: Case) -> str:
    story, first = case.story, analysis.fit(case)
    ax.set(title="A check of the first analysis")

    def binned_against(name: str, bins: int = 12) -> None:
        plots.binned_residuals(ax, case.columns[name], first.residuals, bins)
        ax.set(xlabel=name)

    match case.fault:
        case "bend":
            binned_against(story.fixed.name)
            return f"the binned residuals bend against {story.fixed.name}"
        case "confounder":
            binned_against(case.omitted.name)
            return f"the binned residuals have a trend against {case.omitted.name}"
        case "exposure":
            binned_against(story.exposure.name)
            return "the binned residuals rise with the exposure"
        case "clusters":
            binned_against(story.group, bins=case.columns[story.group].max())
            return "the average residuals of many groups lie outside their band"
        case "overdispersion":
            plots.residuals(ax, first.mu, first.residuals)
            ax.set(xlabel="fitted mean", ylabel="Pearson residual")
            return "far more than 5% of the residuals lie outside the band from -2 to 2"
        case "mistyped":
            ax.plot(first.cooks_distance, "o", color=plots.BLUE)
            ax.set(xlabel="index of the row", ylabel="Cook's distance")
            return "one row has a far larger Cook's distance than all the others"
        case "mediator":
            _causal_diagram(ax, case)
            return f"a causal diagram, with a path through {case.included.name}"
    binned_against(story.fixed.name)
    return f"the binned residuals against {story.fixed.name}, which vary only by chance"


def _causal_diagram(ax: Axes, case: Case) -> None:
    places = [(0.12, 0.25), (0.5, 0.75), (0.88, 0.25)]
    columns = [case.story.treatment, case.included, case.story.response]
    box = {"boxstyle": "round,pad=0.5", "facecolor": "white", "edgecolor": plots.GREY}
    labels = [
        ax.text(*place, column.name, ha="center", va="center", bbox=box)
        for place, column in zip(places, columns, strict=True)
    ]
    for start, end, colour in [(0, 1, plots.ORANGE), (1, 2, plots.ORANGE), (0, 2, plots.BLUE)]:
        arrow = {"arrowstyle": "-|>", "color": colour, "linewidth": 2}
        arrow["patchA"] = labels[start].get_bbox_patch()
        arrow["patchB"] = labels[end].get_bbox_patch()
        ax.annotate("", places[end], places[start], arrowprops=arrow)
    ax.text(0.5, 0.88, "the first analysis blocks this path", ha="center")
    ax.set(title="The whole effect takes both paths")
    ax.set_axis_off()


def _intervals(ax: Axes, case: Case, entry: Entry) -> None:
    def of(remedies: list[str]) -> list[float]:
        return [reported(case.response, value) for value in analysis.fit(case, remedies).answer]

    answers = {
        "first analysis": of([]),
        "yours": [entry.estimate, entry.lower, entry.upper],
        "model analysis": of([case.fault]),
    }
    colours = [plots.GREY, plots.ORANGE, plots.GREEN]
    for place, (estimate, lower, upper) in enumerate(answers.values()):
        ax.plot([lower, upper], [place, place], color=colours[place])
        ax.plot(estimate, place, "o", color=colours[place], markersize=7)
    ax.axvline(entry.truth, color=plots.BLACK, linewidth=1, label="the truth")
    ax.set(yticks=np.arange(3), yticklabels=list(answers), ylim=(2.6, -0.6))
    ax.set(xlabel=RESPONSES[case.response].effect, title="95% intervals")
    ax.locator_params(axis="x", nbins=5)
