"""The parts of a question, and how each judges an answer."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from io import BytesIO
from string import ascii_uppercase as LETTERS
from typing import Any

Calculation = Callable[[], Any]

RIGHT = "That is right."
WRONG = "That is not right yet. Check your working, or open the hint."
UNREADABLE = "Type one number, such as 0.25 or 0,25. Do not add a unit, or separate thousands."
NUMBER = r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?"


def rounded(value: float, decimals: int) -> str:
    """Round as people do, with a half going up: 0.125 gives 0.13."""
    exact = Decimal(f"{value:.12g}")
    result = exact.quantize(Decimal(10) ** -decimals, ROUND_HALF_UP)
    return f"{result + 0:f}"  # adding 0 takes the sign from -0.00


def read_number(typed: str) -> float | None:
    """What a student typed, with a decimal point or a decimal comma."""
    text = typed.strip().replace(",", ".").replace("−", "-")
    return float(text) if re.fullmatch(NUMBER, text) else None


class Answer(float):
    """A part's answer. Later parts may calculate with it, and in text it appears rounded.

    `carried` is the answer of a student who rounded the earlier answers before using them.
    """

    decimals: int
    carried: float

    def __str__(self) -> str:
        return rounded(self, self.decimals)

    def __format__(self, spec: str) -> str:
        return format(float(self), spec) if spec else str(self)


@dataclass
class Picture:
    figure: Any  # Matplotlib's
    alt: str

    @cached_property
    def png(self) -> bytes:
        file = BytesIO()
        self.figure.savefig(file, format="png", dpi=130, metadata={"Software": None})
        return file.getvalue()


Block = str | Picture  # text is Markdown


@dataclass
class Step:
    marks: int
    text: str


@dataclass
class Slip:
    value: float
    diagnosis: str


@dataclass
class Option:
    key: str
    text: str
    diagnosis: str


@dataclass(kw_only=True)
class Part:
    lead: list[Block]  # what is printed between the part before and this one
    prompt: str
    reference: Calculation | None
    hint: str = ""
    steps: list[Step] = field(default_factory=list)

    @property
    def marks(self) -> int:
        return sum(step.marks for step in self.steps)


@dataclass(kw_only=True)
class Number(Part):
    work: Calculation
    answer: Answer
    tolerance: float
    slips: list[Slip] = field(default_factory=list)

    @property
    def instruction(self) -> str:
        places = self.answer.decimals
        if places == 0:
            return "Give a whole number."
        return f"Give {places} decimal place{'s' * (places > 1)}."

    def bounds(self, centre: float) -> tuple[float, float]:
        """The lowest and highest values that count as `centre`, with one more decimal."""
        places = self.answer.decimals + 1
        low = rounded(centre - self.tolerance, places)
        high = rounded(centre + self.tolerance, places)
        return float(low), float(high)

    def matches(self, value: float, centre: float) -> bool:
        low, high = self.bounds(centre)
        return low <= value <= high

    def agrees_with(self, reference: Any) -> bool:
        return self.matches(float(reference), self.answer)

    def judge(self, typed: str) -> tuple[bool, str]:
        """Whether an answer is right, and what to tell the student."""
        value = read_number(typed)
        if value is None:
            return False, UNREADABLE
        if self.matches(value, self.answer):
            return True, RIGHT
        for slip in self.slips:
            if self.matches(value, slip.value):
                return False, slip.diagnosis
        return False, WRONG


@dataclass(kw_only=True)
class Choice(Part):
    right: str
    on_paper: str
    ordered: bool
    options: list[Option] = field(default_factory=list)
    reason_wanted: str = ""  # for a paper, where "give your reason" would not say enough

    @property
    def instruction(self) -> str:
        """What a paper prints after the prompt."""
        if self.reason_wanted:
            return f"Choose one. {self.reason_wanted}"
        return "Choose one, and give your reason." if self.marks > 1 else "Choose one."

    @property
    def lettered(self) -> dict[str, Option]:
        return dict(zip(LETTERS, self.options, strict=False))

    @property
    def right_letter(self) -> str:
        return LETTERS[[option.key for option in self.options].index(self.right)]

    def agrees_with(self, reference: Any) -> bool:
        return reference == self.right

    def judge(self, letter: str) -> tuple[bool, str]:
        if letter == self.right_letter:
            return True, RIGHT
        return False, self.lettered[letter].diagnosis
