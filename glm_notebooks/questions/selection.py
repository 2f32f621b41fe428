"""Choose the kinds of question for a paper, and the time to allow."""

import itertools
import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from glm_notebooks.errors import ClassroomError
from glm_notebooks.questions import bank
from glm_notebooks.questions.kinds import Kind

USUAL_MINUTES = 90
FULL = 0.9  # a paper whose questions fill this share of the time keeps that time
TRIALS = 30


@dataclass(frozen=True)
class Plan:
    kinds: list[Kind]
    minutes: int
    is_short: bool  # too few questions could share a paper to fill the time that was wanted


def plan(which: list[str], minutes: int | None, seed: int) -> Plan:
    """Questions that are named are always set. Lessons and files fill the rest of the time."""
    offered = bank.find(which)
    requests = [request for request in bank.split(which) if bank.names_one_kind(request)]
    named = bank.find(requests) if requests else []
    _refuse_what_cannot_be_set(named, minutes)
    if len(requests) == len(bank.split(which)):
        return Plan(named, minutes or _time_for(named), is_short=False)

    minutes = minutes or max(USUAL_MINUTES, _time_for(named))
    pool = [kind for kind in offered if kind not in named and not kind.computer]
    sources = {kind.source for kind in pool}
    lessons = [lesson for lesson in bank.course_files() if lesson in sources]
    rng = np.random.default_rng(seed)
    trials = [_fill(named, pool, lessons, minutes, rng) for _ in range(TRIALS)]
    chosen = max(trials, key=lambda kinds: _merit(kinds, lessons, minutes))
    if not chosen:
        raise ClassroomError(f"No question of these fits on a paper of {minutes} minutes.")
    chosen.sort(key=offered.index)
    if _needed(chosen) < FULL * minutes:
        allowed = min(_time_for(chosen), minutes)
        return Plan(chosen, allowed, is_short=allowed < minutes)
    return Plan(chosen, minutes, is_short=False)


def _needed(kinds: list[Kind]) -> int:
    return sum(kind.minutes for kind in kinds)


def _time_for(kinds: list[Kind]) -> int:
    return 5 * math.ceil(_needed(kinds) / 5)


def _merit(kinds: list[Kind], lessons: list[str], minutes: int) -> tuple[float, int]:
    """A paper should fill its time. Among those that do, the most even is the best."""
    filled = min(_needed(kinds), FULL * minutes)
    counts = [sum(kind.source == lesson for kind in kinds) for lesson in lessons]
    unevenness = max(counts, default=0) - min(counts, default=0)
    return filled, -unevenness


def _refuse_what_cannot_be_set(named: list[Kind], minutes: int | None) -> None:
    for kind in named:
        if kind.computer:
            raise ClassroomError(f"{kind.name} needs a computer, so it cannot be on a paper.")
    for one, other in itertools.combinations(named, 2):
        if facts := one.clash(other):
            raise ClassroomError(
                f"{one.name} and {other.name} cannot share a paper, since one would give away "
                f"the other's answer ({', '.join(sorted(facts))}). Leave one out."
            )
    if minutes and _needed(named) > minutes:
        raise ClassroomError(
            f"The named questions take {_needed(named)} minutes, and you allow {minutes}."
        )


def _fill(
    named: list[Kind],
    pool: list[Kind],
    lessons: list[str],
    minutes: int,
    rng: np.random.Generator,
) -> list[Kind]:
    """Take a lecturer's own first. Then spread over lessons, their thirds, and skills."""
    third_of = {lesson: 3 * at // len(lessons) for at, lesson in enumerate(lessons)}
    chosen = list(named)
    waiting = [pool[at] for at in rng.permutation(len(pool))]
    while True:
        left = minutes - _needed(chosen)
        waiting = [
            kind
            for kind in waiting
            if kind.minutes <= left and not any(kind.clash(other) for other in chosen)
        ]
        if not waiting:
            return chosen
        sources = Counter(kind.source for kind in chosen)
        thirds = Counter(third_of.get(kind.source) for kind in chosen)
        skills = Counter(kind.skill for kind in chosen)
        ranks = [
            (
                kind.source in lessons,
                sources[kind.source],
                thirds[third_of.get(kind.source)],
                skills[kind.skill],
            )
            for kind in waiting
        ]
        chosen.append(waiting.pop(ranks.index(min(ranks))))
