"""Run a notebook's cells as Jupyter would, and its checks on the sheet's own data."""

import ast
import builtins
import pickle
import random
import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from copy import deepcopy
from dataclasses import replace
from inspect import isroutine
from itertools import groupby
from types import FunctionType, ModuleType
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from glm_notebooks.execution.steps import Kind, Names, Report, Step

_INSTALLERS = ("pip", "pip3", "uv", "conda", "mamba", "micromamba", "apt")
# The student's own computer may have had the module, file, network, keyboard or memory.
_LACKS = (ImportError, OSError, EOFError, MemoryError)


class Interpreter(InteractiveShell):
    checks_ns: dict[str, Any]  # the names that checks see, beside the student's `user_ns`
    sheets_data: dict[str, Any]  # as given code left them, which no check can change either
    _error: BaseException | None = None  # the first in the cell that is running
    _is_lenient = False

    @classmethod
    def start(cls) -> "Interpreter":
        config = Config()
        config.HistoryManager.enabled = False
        config.DisplayFormatter.active_types = ["text/plain"]
        shell = cls.instance(config=config)
        for name in _INSTALLERS:
            shell.register_magic_function(lambda _: None, magic_name=name)
        shell.checks_ns = dict(shell.user_ns)
        shell.sheets_data = {}
        return shell

    def take(self, step: Step) -> Report:
        if step.kind is Kind.CHECK:
            return self._check(step)
        if step.kind is Kind.SET_UP:
            return self._set_up(step)
        if step.kind is Kind.GIVEN:
            return self._given(step)
        return self._cell(step)

    def _cell(self, step: Step) -> Report:
        self._error = None
        self._is_lenient = step.kind is Kind.LENIENT
        result = self.run_cell(step.source)
        error = self._error or result.error_before_exec or result.error_in_exec
        return Report(_describe(error), is_lacking=_is_lack(error))

    def _set_up(self, step: Step) -> Report:
        """Run a cell, and give the checks a copy of all so far, which no answer can change."""
        # A `max` or `sum` that the student defined further up must not reach the set-up.
        names = self.user_ns.keys() - self.checks_ns.keys()
        shadows = {name: self.user_ns.pop(name) for name in names if hasattr(builtins, name)}
        report = self._cell(step)
        self._copy_to_checks(self.user_ns.keys() - self.user_ns_hidden.keys())
        self._keep(step.gives)
        for name, value in shadows.items():
            self.user_ns.setdefault(name, value)
        return report

    def _for_checks(self, value: Any) -> Any:
        """A function of the sheet's must look up its globals among the checks' names."""
        if not (isinstance(value, FunctionType) and value.__globals__ is self.user_ns):
            return value
        twin = FunctionType(
            value.__code__, self.checks_ns, None, value.__defaults__, value.__closure__
        )
        twin.__kwdefaults__ = value.__kwdefaults__
        twin.__dict__ = dict(vars(value))
        return twin

    def _given(self, step: Step) -> Report:
        """Where the student has changed this code or its data, it also runs as it was given."""
        untouched = self._untouched(step.compared | step.guarded, self.sheets_data)
        guarded = untouched if step.compared else step.guarded
        made = step.gives | (step.alters & guarded)
        if untouched == guarded and not step.unedited:
            report = self._cell(step)
            self._give(made)
            return replace(report, untouched=sorted(untouched))
        with self._on_the_sheets_data(guarded), _draws_undone():
            self._cell(Step(step.unedited or step.source))
            self._give(made)
        return self._cell(step)

    def _give(self, names: Names) -> None:
        self._copy_to_checks(names & self.user_ns.keys())
        self._keep(names)

    def _copy_to_checks(self, names: Iterable[str]) -> None:
        copies: dict[int, Any] = {}
        for name in names:
            self.checks_ns[name] = _copy(self._for_checks(self.user_ns[name]), copies)

    def _keep(self, names: Names) -> None:
        for name in names & self.user_ns.keys():
            self.sheets_data[name] = _copy(self.user_ns[name])

    @contextmanager
    def _on_the_sheets_data(self, names: Names) -> Iterator[None]:
        """Meanwhile the notebook works on copies, with the sheet's data under these names."""
        theirs = dict(self.user_ns)
        copies: dict[int, Any] = {}
        for name in theirs.keys() - self.user_ns_hidden.keys() - names:
            self.user_ns[name] = _copy(theirs[name], copies)
        for name in names:
            self.user_ns.pop(name, None)
            if name in self.sheets_data:
                self.user_ns[name] = _copy(self.sheets_data[name])
        yield
        self.user_ns.clear()
        self.user_ns.update(theirs)

    def _check(self, step: Step) -> Report:
        """If it fails on the sheet's data but passes on the notebook's, the report says so."""
        untouched = self._untouched(step.compared, self.checks_ns)
        step = replace(step, takes=step.takes - untouched)
        for name in step.takes:
            self.checks_ns.pop(name, None)
        _hand_over(step.takes, self.user_ns, self.checks_ns)
        before = dict(self.checks_ns)
        report = self._try(step)
        _hand_over(step.gives, self.checks_ns, self.user_ns)
        changed = self._data_that_would_pass(step, before) if report.error else []
        return replace(report, changed=changed, untouched=sorted(untouched))

    def _untouched(self, names: Names, ours: dict[str, Any]) -> Names:
        """Those whose data the notebook still has as the sheet supplied them."""
        present = names & ours.keys() & self.user_ns.keys()
        return frozenset(n for n in present if _is_same_data(ours[n], self.user_ns[n]))

    def _data_that_would_pass(self, step: Step, before: dict[str, Any]) -> list[str]:
        """The sheet's names, if any, whose values in the notebook make the check pass."""
        names = (step.uses - step.takes) & (before.keys() | step.supplied)
        names &= self.user_ns.keys()
        data = {name for name in names if _is_data(before.get(name, self.user_ns[name]))}
        if not (data and self._passes_on(data, step, before)):
            return []
        for name in sorted(data):  # keep those that make the difference
            if self._passes_on(data - {name}, step, before):
                data.remove(name)
        return sorted(data)

    def _passes_on(self, data: set[str], step: Step, before: dict[str, Any]) -> bool:
        """Try a check again on copies of the notebook's own data, and leave no trace."""
        now = dict(self.checks_ns)
        names = before | {name: self.user_ns[name] for name in data}
        copies = {name: _copy(names[name]) for name in step.uses & names.keys()}
        self.checks_ns.update(names | copies)
        with _draws_undone():
            report = self._try(step)
        for name in data - now.keys():
            self.checks_ns.pop(name, None)
        self.checks_ns.update(now)
        return not report.error

    def _try(self, step: Step) -> Report:
        # A cell magic would run it among the student's names. The "#" keeps the line numbers.
        code = self.transform_cell(re.sub(r"\A%%.*|\A(?=\n)", "#", step.source))
        try:
            parts = groupby(ast.parse(code).body, lambda each: each.lineno > step.public_lines)
            with _keyed(step.keys) as keys:
                for is_hidden, statements in parts:
                    part = compile(ast.Module([*statements], []), "<check>", "exec")
                    with _draws_undone() if is_hidden else nullcontext():
                        exec(part, self.checks_ns)
            return Report(keys=keys or [])
        except BaseException as error:
            return _failure(error, code, step.public_lines)

    async def run_code(self, code_obj: Any, result: Any = None, **options: Any) -> bool:
        """Run one statement, and say whether to give up the cell.

        A cell that lacks a module, a file or a keyboard may well have run on the student's
        computer, so the rest of it gets its chance.
        """
        has_failed = await super().run_code(code_obj, result, **options)
        if has_failed and result:
            self._error = self._error or result.error_in_exec
        goes_on = self._is_lenient or isinstance(self._error, _LACKS)
        return has_failed and not goes_on

    def system(self, cmd: str) -> None:
        # One student's `!pip install` must not change the packages that mark the rest.
        if not re.search(rf"\b({'|'.join(_INSTALLERS)})\b", cmd):
            self.system_raw(cmd)

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        """Accept any `%matplotlib`: figures are drawn off screen."""
        return None, "agg"

    def _tee(self, channel: str) -> Any:
        """IPython 9 would keep a copy of all that is printed, with no limit."""
        return nullcontext()

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Errors go into reports, and drawing them is slow."""


def _hand_over(names: frozenset[str], source: dict[str, Any], target: dict[str, Any]) -> None:
    for name in names & source.keys():
        target[name] = source[name]


def _failure(error: BaseException, code: str, public_lines: int) -> Report:
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == "<check>"]
    message = _describe(error)
    if lines and message == "AssertionError":
        statement = code.split("\n")[lines[-1] - 1]
        message = f"This did not hold: {statement.strip()}"
    is_hidden = max(lines, default=0) > public_lines
    return Report(message, is_hidden=is_hidden, is_lacking=_is_lack(error))


def _is_lack(error: BaseException | None) -> bool:
    """The course's `check` gives only the name of the error that an answer raised."""
    named = re.search(r"stopped with (\w+):", _describe(error))
    kind = getattr(builtins, named[1], None) if named else type(error)
    if named and named[1] == "URLError":
        kind = OSError
    return isinstance(kind, type) and issubclass(kind, _LACKS)


def _copy(value: Any, copies: dict[int, Any] | None = None) -> Any:
    try:
        return deepcopy(value, copies)
    except Exception:  # modules, open files and the like have no copy
        return value


def _is_data(value: Any) -> bool:
    """As against code and random generators."""
    is_generator = type(value).__module__.startswith(("random", "numpy.random"))
    return not (is_generator or isroutine(value) or isinstance(value, type | ModuleType))


def _is_same_data(ours: Any, theirs: Any) -> bool:
    try:
        return _is_data(ours) and pickle.dumps(deepcopy(ours)) == pickle.dumps(deepcopy(theirs))
    except Exception:  # they cannot be compared
        return False


@contextmanager
def _draws_undone() -> Iterator[None]:
    """What the student's own run lacks must not shift the random numbers of later cells."""
    numpy = sys.modules.get("numpy.random")
    state = random.getstate()
    numpy_state = numpy and numpy.get_state()
    try:
        yield
    finally:
        random.setstate(state)
        if numpy:
            numpy.set_state(numpy_state)


def _keyed(keys: list[str] | str) -> AbstractContextManager:
    """The course's `check` works out its cases and results once, in the rehearsal."""
    if not keys:
        return nullcontext()
    from helpers.lesson.sheets import recording, replaying

    return replaying(keys) if isinstance(keys, list) else recording(keys == "further")


def _describe(error: BaseException | None) -> str:
    """An error in a line or so. One that draws itself in Jupyter is shown the same way."""
    if draw := getattr(error, "_render_traceback_", None):
        return "\n".join(draw())
    return "" if error is None else f"{type(error).__name__}: {error}".removesuffix(": ")
