"""One input of the user's, as a job for both implementations or as a case for a program."""

from typing import Any

from plycheck.answers.tree.question import Question
from plycheck.answers.uct.credit import check_range, readings
from plycheck.answers.uct.question import UctQuestion
from plycheck.diff.agents import Agent
from plycheck.diff.iteration import Iteration
from plycheck.diff.jobs import FigureJob, Job, PlayoutJob, tree_job
from plycheck.diff.searches import Search
from plycheck.diff.task import Task
from plycheck_spec.errors import InputError
from plycheck_spec.game import END
from plycheck_spec.records import Records
from plycheck_spec.tree import Tree

Options = dict[str, Any]

FORMULA = ("c", "log", "credit", "variant")
ITERATIONS, MOST_ITERATIONS = 10, 100_000


def allowed(options: Options, names: tuple[str, ...], purpose: str) -> None:
    """An option that would change nothing is refused, lest it be thought to have been checked."""
    if foreign := sorted(options.keys() - set(names)):
        raise InputError(f"--{foreign[0]} does not apply to {purpose}")


def _asked(names: tuple[str, ...], suggested: Options, options: Options) -> Options:
    return {name: value for name, value in (suggested | options).items() if name in names}


def given_job(figure: Tree | Records, suggested: Options, options: Options) -> Job:
    """`suggested` are the options that came with the input."""
    task = options.get("task")
    if isinstance(figure, Records):
        if task not in (None, "uct"):
            raise InputError(f"the task {task} needs a game tree, not a tree of records")
        names: tuple[str, ...] = (*FORMULA, "result", "range")
        allowed(options, (*names, "task"), "a tree of records")
        asked = _asked(names, {"result": "win", **suggested}, options)
        ends = UctQuestion(**asked).ends
        check_range(figure, *ends)
        asked.setdefault("credit", "root" if readings(figure, *ends) == ("root",) else "parent")
        return FigureJob(figure, UctQuestion(**asked))
    if task == "uct":
        allowed(options, (*FORMULA, "task", "iterations", "seed"), "Monte Carlo search of a tree")
        Search("expectimax").check(figure)
        iterations = options.get("iterations", ITERATIONS)
        if figure.turns[0] is END or not 1 <= iterations <= MOST_ITERATIONS:
            raise InputError(
                f"it takes a tree with a move, and 1 to {MOST_ITERATIONS:,} iterations"
            )
        question = UctQuestion(**_asked(FORMULA, {}, options))
        return PlayoutJob(figure, question, iterations, options.get("seed", 0))
    names = ("prune", "fail", "bounds", "depth")
    allowed(options, (*names, "task"), "a game tree")
    rule = {"prune": "equal"} if task == "alphabeta" else {}
    return tree_job(figure, Question(**_asked(names, rule | suggested, options)))


def given_case(
    task: Task[Any], figure: Tree | Records, suggested: Options, options: Options
) -> Any:
    if isinstance(task, Iteration):
        allowed(options, ("result",), "a program's iteration")
        if not isinstance(figure, Records):
            raise InputError("the task uct needs a tree of records, such as 2/5(3/4, 0/1)")
        first, *more = UctQuestion(result=options.get("result", "win")).results
        if more:
            raise InputError("a program makes one iteration, so it takes one --result")
        return task.given(figure, first)
    assert isinstance(task, Search)
    if not isinstance(figure, Tree):
        raise InputError(f"the task {task.name} needs a game tree, not a tree of records")
    names = ("depth", "agents") if isinstance(task, Agent) else ("depth",)
    allowed(options, names, "a program's search")
    return task.given(figure, **_asked(names, suggested, options))
