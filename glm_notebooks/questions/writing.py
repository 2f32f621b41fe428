"""What the author of a question calls. docs/writing_questions.md is the guide."""

import inspect
import itertools
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from glm_notebooks.questions.parts import (
    Answer,
    Block,
    Calculation,
    Choice,
    Number,
    Option,
    Picture,
    Slip,
    Step,
)
from glm_notebooks.questions.sources import with_rounded_answers

MOST_DECIMALS = 6
T = TypeVar("T")


class Redraw(Exception):
    """These random numbers make a poor question."""


def require(condition: Any, what: str) -> None:
    """Throw this draw away unless `condition` holds. `what` says it in words."""
    if not condition:
        raise Redraw(what)


def pick(rng: np.random.Generator, choices: Iterable[T]) -> T:
    """One of `choices`, unchanged: `rng.choice` would turn them into an array first."""
    if isinstance(choices, set | frozenset):
        raise TypeError("pick needs a list, since the order of a set changes from run to run.")
    listed = list(choices)
    return listed[rng.integers(len(listed))]


@dataclass
class Question:
    """One version of a question, written from top to bottom. All text is Markdown.

    `number` and `choice` each begin a part. `hint`, `step`, `slip` and `option` add to the
    part that was begun last.
    """

    parts: list[Number | Choice] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    _lead: list[Block] = field(default_factory=list)

    @property
    def marks(self) -> int:
        return sum(part.marks for part in self.parts)

    @property
    def shape(self) -> tuple[tuple[type, int], ...]:
        return tuple((type(part), part.marks) for part in self.parts)

    def say(self, text: str) -> None:
        self._lead.append(_tidy(text))

    def table(self, table: pd.DataFrame) -> None:
        """Print a table, whose numbers must be rounded already. Row labels are printed too."""
        has_labels = table.index.name or not pd.api.types.is_integer_dtype(table.index)
        if has_labels:
            table = table.rename_axis(table.index.name or " ").reset_index()
        columns = [_cells(column) for _, column in table.items()]
        are_numbers = [pd.api.types.is_numeric_dtype(kind) for kind in table.dtypes]
        rule = ["--:" if is_number else ":--" for is_number in are_numbers]
        rows = [list(map(str, table.columns)), rule, *zip(*columns, strict=True)]
        lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in rows]
        self._lead.append("\n".join(f"| {line} |" for line in lines))

    def report(self, output: Any) -> None:
        """Print a program's output as it stands, such as `fit.summary().tables[1]`."""
        self._lead.append(f"```\n{str(output).strip(chr(10))}\n```")

    def figure(self, figure: Any, alt: str) -> None:
        """Show a Matplotlib figure. `alt` says what is plotted, but not what it shows."""
        self._lead.append(Picture(figure, _tidy(alt)))

    def attach(self, name: str, table: pd.DataFrame) -> None:
        """Give the student a table as a CSV file. The kind must have `computer=True`."""
        if not re.fullmatch(r"[A-Za-z0-9_-]+\.csv", name):
            raise ValueError(f"{name!r} is not a plain name that ends in .csv.")
        self.files[name] = table.to_csv(index=False, lineterminator="\n").encode()

    def number(
        self,
        prompt: str,
        work: Calculation,
        *,
        decimals: int,
        reference: Calculation,
        tolerance: float | None = None,
    ) -> Answer:
        """Ask for a number, and return the answer.

        `work` calculates it as a student would, from printed numbers and earlier answers.
        `reference` gets it from statsmodels or SciPy, to check it. Practice does not run it.
        By default, the last decimal may be off by one, and a count must be exact.
        """
        _need_functions(work=work, reference=reference)
        answer = Answer(work())
        if not math.isfinite(answer):
            raise ValueError(f"The answer is {float(answer)}.")
        after_rounding = with_rounded_answers(work)
        answer.decimals = decimals
        answer.carried = after_rounding[-1]
        if tolerance is None:
            tolerance = _usual_tolerance(answer, decimals)
        require(np.isfinite(after_rounding).all(), "rounded earlier answers can be used")
        tolerance += max(abs(value - answer) for value in after_rounding)
        common = self._begin(prompt, reference)
        self.parts.append(Number(work=work, answer=answer, tolerance=tolerance, **common))
        return answer

    def choice(
        self,
        prompt: str,
        *,
        right: str,
        reference: Calculation | None,
        on_paper: str = "",
        ordered: bool = False,
    ) -> None:
        """Ask for one of the options that follow. `right` is the key of the right one.

        `reference` finds that key with statsmodels or SciPy. It is None if the story decides.
        With `on_paper`, a paper asks that in place of the prompt, and prints no options.
        The options are shuffled, unless they are `ordered`.
        """
        if reference is not None:
            _need_functions(reference=reference)
        common = self._begin(prompt, reference)
        part = Choice(right=right, on_paper=_tidy(on_paper), ordered=ordered, **common)
        self.parts.append(part)

    def option(self, key: str, text: str, if_wrong: str) -> None:
        """Offer an option. `if_wrong` is told to a student who chooses it wrongly."""
        self._last(Choice).options.append(Option(key, _tidy(text), _tidy(if_wrong)))

    def false_sentence(self, sentences: dict[str, tuple[str, str, str]], fault: str) -> None:
        """Print some sentences, and ask which is false: one mark, and one more for a reason.

        Each topic has its true sentence, its false sentence and the reason. `fault` is the
        topic whose false sentence is printed, or "none".
        """
        for number, (topic, (true, false, _)) in enumerate(sentences.items(), start=1):
            self.say(f"{number}. {false if topic == fault else true}")

        reasons = {topic: reason for topic, (_, _, reason) in sentences.items()}
        self.choice("Which sentence is false?", right=fault, reference=None, ordered=True)
        self._last(Choice).reason_wanted = (
            "If you choose a sentence, explain why it is false. If you choose “None of them”, "
            "take any one of the sentences, and explain why it is true."
        )
        for number, (topic, reason) in enumerate(reasons.items(), start=1):
            self.option(topic, f"Sentence {number}.", f"That sentence is true. {reason}")
        self.option("none", "None of them.", "One of them is false. Test each in turn.")

        if fault == "none":
            self.step(1, "All the sentences are true.")
            listed = [f"{at}. {reason}" for at, reason in enumerate(reasons.values(), start=1)]
            enough = "Here is the reason for each sentence. Any one of these is enough."
            self.step(1, "\n".join([enough, "", *listed]))
        else:
            self.step(1, f"Sentence {list(sentences).index(fault) + 1} is false.")
            self.step(1, reasons[fault])

    def slip(self, value: float, diagnosis: str) -> None:
        """A wrong number that students really get, and what to tell one who gets it."""
        require(math.isfinite(value), f"this slip gives a number: {_tidy(diagnosis)[:40]}")
        self._last(Number).slips.append(Slip(float(value), _tidy(diagnosis)))

    def hint(self, text: str) -> None:
        self._last(Number, Choice).hint = _tidy(text)

    def step(self, marks: int, text: str) -> None:
        """One step of the worked solution. A part's marks are the sum of its steps' marks."""
        if not isinstance(marks, int) or marks < 0:
            raise ValueError("A step begins with its marks, a whole number.")
        self._last(Number, Choice).steps.append(Step(marks, _tidy(text)))

    def finish(self, rng: np.random.Generator) -> None:
        """Refuse an incomplete question, discard an ambiguous one, and shuffle the options."""
        if self._lead or not self.parts:
            raise ValueError("A question must end with a part: a number or a choice.")
        for part in self.parts:
            if part.marks == 0 or not part.hint:
                raise ValueError(f"{part.prompt[:40]!r} needs a hint, and a step with marks.")
            if isinstance(part, Number):
                _require_distinct_slips(part)
            else:
                _settle_options(part, rng)

    def _begin(self, prompt: str, reference: Calculation | None) -> dict[str, Any]:
        lead, self._lead = self._lead, []
        return {"lead": lead, "prompt": _tidy(prompt), "reference": reference}

    def _last(self, *kinds: type) -> Any:
        if not self.parts or not isinstance(self.parts[-1], kinds):
            calls = " or ".join(f"q.{kind.__name__.lower()}" for kind in kinds)
            raise ValueError(f"This must follow {calls}.")
        return self.parts[-1]


def _tidy(text: str) -> str:
    if re.search(r"[\x00-\x09\x0b-\x1f]", text):
        raise ValueError(f'A backslash was lost in {text[:40]!r}. Write it as r"…" or rf"…".')
    return inspect.cleandoc(text)


def _usual_tolerance(answer: float, decimals: int) -> float:
    if decimals > 0:
        return 1.5 * 10**-decimals
    is_a_count = math.isclose(answer, round(answer), abs_tol=1e-9)
    return 0.1 if is_a_count else 1


def _need_functions(**arguments: Any) -> None:
    for name, value in arguments.items():
        if not inspect.isfunction(value):
            raise TypeError(f"{name} must be a function: put `lambda:` before it.")


def _cells(column: pd.Series) -> list[str]:
    if not pd.api.types.is_float_dtype(column):
        return [str(value) for value in column]
    for decimals in range(MOST_DECIMALS + 1):
        if np.allclose(column, column.round(decimals), rtol=0, atol=1e-10):
            return [f"{value + 0:.{decimals}f}" for value in column]
    raise ValueError(f"Round the column {column.name!r}, and leave no value in it missing.")


def _require_distinct_slips(part: Number) -> None:
    values = [("the answer", float(part.answer))]
    values += [(repr(slip.diagnosis[:40]), slip.value) for slip in part.slips]
    for (first, one), (second, other) in itertools.combinations(values, 2):
        lower, higher = sorted([part.bounds(one), part.bounds(other)])
        require(lower[1] < higher[0], f"{first} differs from {second}")


def _settle_options(part: Choice, rng: np.random.Generator) -> None:
    keys = [option.key for option in part.options]
    if part.right not in keys or len(set(keys)) != len(keys) or not 2 <= len(keys) <= 8:
        raise ValueError(
            f"A choice needs 2 to 8 options with different keys, one of them {part.right!r}. "
            f"This one has {keys}."
        )
    require(len({option.text for option in part.options}) == len(keys), "the options differ")
    if not part.ordered:
        part.options = [part.options[at] for at in rng.permutation(len(keys))]
