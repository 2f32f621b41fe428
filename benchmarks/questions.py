"""Time practice, papers and quizzes, for docs/exams.md.

python -m benchmarks.questions
"""

import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from glm_notebooks.questions import bank
from glm_notebooks.questions.practice import Session
from tools import browser

COMMANDS = [
    "exam 1-10 --versions 30",
    "exam 1-21 --versions 30 --minutes 180",
    "quiz 5 --for moodle --versions 20",
    "quiz 5 --for canvas --versions 20",
]
CLICKS = 12
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def time_commands() -> None:
    for command in COMMANDS:
        with TemporaryDirectory() as out:
            words = [sys.executable, "-m", "glm_notebooks", *command.split(), "--out", out]
            start = time.perf_counter()
            subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
            print(f"{time.perf_counter() - start:6.2f} s  glm-notebooks {command}")


def time_every_kind() -> None:
    seconds = {}
    for kind in bank.find(bank.sources()):
        session = Session([kind], seed=0)
        start = time.process_time()
        for _ in range(5):
            session.again()
        seconds[kind.name] = (time.process_time() - start) / 5
    slowest = max(seconds, key=seconds.__getitem__)
    print(f"{statistics.median(seconds.values()):6.2f} s  of CPU for the median kind's draw")
    print(f"{seconds[slowest]:6.2f} s  of CPU for the slowest of {len(seconds)}, {slowest}")


def time_jupyterlab() -> None:
    code = "from glm_notebooks.questions import practise\npractise(5, seed=0)"
    notebook = new_notebook(cells=[new_code_cell(code)], metadata={"kernelspec": KERNEL})
    with TemporaryDirectory() as folder:
        nbformat.write(notebook, Path(folder, "practice.ipynb"))
        for name in ["first", "plain"]:
            plain = new_notebook(metadata={"kernelspec": KERNEL})
            nbformat.write(plain, Path(folder, f"{name}.ipynb"))
        with browser.jupyterlab(Path(folder)) as address, browser.chromium() as page:
            browser.open_notebook(page, address.format("first.ipynb"))  # to fill the caches
            for name in ["plain", "practice"]:
                start = time.perf_counter()
                browser.open_notebook(page, address.format(f"{name}.ipynb"))
                print(f"{time.perf_counter() - start:6.2f} s  until a {name} notebook is ready")

            def seconds_to_a_question(action: str) -> float:
                """Measured inside the page, until the last part's solution has been drawn."""
                return page.evaluate(
                    f"""async () => {{
                        const last = () => [...document.querySelectorAll("summary")].pop()
                        const [before, start] = [last(), performance.now()];
                        {action}
                        while (!last() || last() === before)
                            await new Promise(requestAnimationFrame)
                        return (performance.now() - start) / 1000
                    }}"""
                )

            run = "window.jupyterapp.commands.execute('notebook:run-cell');"
            click = "[...document.querySelectorAll('.widget-button')].pop().click();"
            print(f"{seconds_to_a_question(run):6.2f} s  the first question of a new kernel")
            print(f"{seconds_to_a_question(run):6.2f} s  running the cell again")
            clicks = []
            for _ in range(CLICKS):
                page.wait_for_timeout(500)
                clicks.append(seconds_to_a_question(click))
            print(f"{statistics.median(clicks):6.2f} s  Next question, the median of {CLICKS}")
            print(f"{max(clicks):6.2f} s  Next question, the slowest")
            page.evaluate(f"{browser.PANEL}.sessionContext.shutdown()")


if __name__ == "__main__":
    time_commands()
    time_every_kind()
    time_jupyterlab()
