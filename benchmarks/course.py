"""How long a reader waits: for the imports, for each lesson, and for each slider move.

uv run python -m benchmarks.course
"""

import subprocess
import sys
from pathlib import Path
from statistics import median
from time import perf_counter

from nbclient import NotebookClient

from helpers.lesson.explorer import Explorer
from tools.course import LESSONS, explorers_of, positions, read


def cold_start(code: str) -> float:
    times = []
    for _ in range(5):
        start = perf_counter()
        subprocess.run([sys.executable, "-c", code], check=True)
        times.append(perf_counter() - start)
    return median(times)


def run_all(lesson: Path) -> float:
    client = NotebookClient(read(lesson), extra_arguments=["--log-level=ERROR"])
    start = perf_counter()
    client.execute(cwd=lesson.parent)
    return perf_counter() - start


def moves(explorer: Explorer) -> list[float]:
    """Milliseconds for each move, as each control in turn is swept from end to end."""
    times = []
    for control in explorer.controls.values():
        resting = control.value
        for value in positions(control, 12):
            if value != control.value:
                start = perf_counter()
                control.value = value
                times.append(1000 * (perf_counter() - start))
        control.value = resting
    return times


def main() -> None:
    first_fit = (
        "helpers.fit_formula('disasters ~ year', helpers.load('coal'), helpers.Poisson())"
    )
    print("| in a new Python | time |\n|---|---|")
    for label, code in [
        ("`import helpers`", "import helpers"),
        ("the same, and a first `fit_formula`", f"import helpers; {first_fit}"),
        ("`import statsmodels.api`", "import statsmodels.api"),
    ]:
        print(f"| {label} | {cold_start(code):.1f} s |")

    print("\n| lesson | Run All | slider move, median (slowest) |\n|---|---|---|")
    for lesson in LESSONS:
        sweeps = [moves(explorer) for explorer, _ in explorers_of(lesson)]
        cells = ", ".join(f"{median(times):.0f} ({max(times):.0f})" for times in sweeps)
        seconds = median(run_all(lesson) for _ in range(3))
        print(f"| {lesson.stem} | {seconds:.1f} s | {cells} ms |", flush=True)


if __name__ == "__main__":
    main()
