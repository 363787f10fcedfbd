"""From a program's name and the command's options to its report."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from plycheck.diff.check import examine, examine_one
from plycheck.diff.given import given_case
from plycheck.diff.outcome import DiffReport
from plycheck.diff.players import PlayerTask
from plycheck.diff.program import TIMEOUT, Program
from plycheck.diff.rulebook import RulebookTask
from plycheck.diff.task import DiffTask
from plycheck.diff.tasks import RULES, agent_task_name, make_task
from plycheck.options import check_applicable
from plycheck_spec.errors import InputError
from plycheck_spec.records import Records
from plycheck_spec.tree import Tree

Course = Literal["cs188", "cs50"]
Options = dict[str, Any]


def check_program(name: str, options: Options, **more: Any) -> DiffReport[Any]:
    """Test one program, and return its report. The arguments are those of `plan_check`."""
    return plan_check(name, options, **more)()


def plan_check(
    name: str,
    options: Options,
    *,
    course: Course | None = None,
    given: str | tuple[Tree | Records, Options] | None = None,
) -> Callable[[], DiffReport[Any]]:
    """The test of one program, ready to run. It prints nothing, and keeps nothing.

    `name` is FILE.py:FUNCTION or a command; under a `course`, it is what that option takes.
    `options` are those of `plycheck diff` that were set, by name. `given` is the one case to try:
    a position, or a tree with its own options.

    Bad options raise `InputError` here. A program that cannot be loaded raises it from the test.
    """
    options = dict(options)
    task = _task(name, course, options, generated=given is None)
    timeout = options.pop("timeout", TIMEOUT)
    program = Program.of_course(course, name, timeout) if course else Program.named(name, timeout)
    if given is None:
        check_applicable(options, ("cases", "seed"), "a program's generated cases")
        return partial(examine, task, program, **options)
    if isinstance(given, str):
        assert isinstance(task, PlayerTask | RulebookTask)
        check_applicable(options, (), "one position")
        return partial(examine_one, task, program, task.given(given))
    return partial(examine_one, task, program, given_case(task, *given, options))


def _task(name: str, course: Course | None, options: Options, *, generated: bool) -> DiffTask[Any]:
    """The task, whose options it takes out of `options`."""
    if course == "cs50":
        return RulebookTask()
    if "task" in options and "game" in options:
        raise InputError("give --task or --game, not both")
    # With a tree, the depth says where to cut it off.
    taken = (*RULES, "depth") if generated or "game" in options else RULES
    task = options.pop("task", None) or options.pop("game", None)
    if task is None and course is None:
        raise InputError("say what the program does, with --task or --game")
    rules = {option: options.pop(option) for option in taken if option in options}
    return make_task(task or agent_task_name(name), cs188=course == "cs188", **rules)
