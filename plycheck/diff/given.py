"""One input of the user's, as a job for both implementations or as a case for a program."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from plycheck.answers.tree.question import Question
from plycheck.answers.uct.credit import check_range, readings
from plycheck.answers.uct.question import UctQuestion
from plycheck.diff.agents import AgentTask
from plycheck.diff.iteration import UctTask
from plycheck.diff.jobs import Job, PlayoutJob, RecordsJob, tree_job
from plycheck.diff.searches import SearchTask
from plycheck.diff.task import DiffTask
from plycheck.options import SOLVE, UCT, check_applicable
from plycheck_spec.errors import InputError
from plycheck_spec.game import END
from plycheck_spec.records import Records
from plycheck_spec.tree import Tree

Options = dict[str, Any]

ITERATIONS, MOST_ITERATIONS = 10, 100_000
TREE_OPTIONS = [row.name for row in SOLVE if row.compared]
RECORDS_OPTIONS = [row.name for row in UCT if row.compared]
# A game tree gives its own results, and their range.
PLAYOUT_OPTIONS = [name for name in RECORDS_OPTIONS if name not in ("result", "range")]


def given_job(tree: Tree | Records, suggested: Options, options: Options) -> Job:
    """The search that both implementations run. `suggested` are the input's own options."""
    if isinstance(tree, Records):
        return _records_job(tree, suggested, options)
    if options.get("task") == "uct":
        return _playout_job(tree, options)
    check_applicable(options, [*TREE_OPTIONS, "task"], "a game tree")
    rule = {"prune": "equal"} if options.get("task") == "alphabeta" else {}
    return tree_job(tree, Question(**_picked(TREE_OPTIONS, rule | suggested | options)))


def _records_job(records: Records, suggested: Options, options: Options) -> Job:
    if (task := options.get("task")) not in (None, "uct"):
        raise InputError(f"the task {task} needs a game tree, not a tree of records")
    check_applicable(options, [*RECORDS_OPTIONS, "task"], "a tree of records")
    asked = _picked(RECORDS_OPTIONS, {"result": "win"} | suggested | options)
    question = UctQuestion(**asked)
    question.check_size(records)
    check_range(records, *question.ends)
    if question.credit is None:
        only_root_fits = readings(records, *question.ends) == ("root",)
        question = replace(question, credit="root" if only_root_fits else "parent")
    return RecordsJob(records, question)


def _playout_job(tree: Tree, options: Options) -> Job:
    taken = [*PLAYOUT_OPTIONS, "task", "iterations", "seed"]
    check_applicable(options, taken, "Monte Carlo search of a tree")
    SearchTask("expectimax").check(tree)
    iterations = options.get("iterations", ITERATIONS)
    if tree.turns[0] is END or not 1 <= iterations <= MOST_ITERATIONS:
        raise InputError(f"it takes a tree with a move, and 1 to {MOST_ITERATIONS:,} iterations")
    question = UctQuestion(**_picked(PLAYOUT_OPTIONS, options))
    return PlayoutJob(tree, question, iterations, options.get("seed", 0))


def _picked(names: Collection[str], options: Options) -> Options:
    return {name: value for name, value in options.items() if name in names}


def given_case(
    task: DiffTask[Any], tree: Tree | Records, suggested: Options, options: Options
) -> Any:
    """The one case that a program is tried on."""
    if isinstance(task, UctTask):
        check_applicable(options, ("result",), "a program's iteration")
        if not isinstance(tree, Records):
            raise InputError("the task uct needs a tree of records, such as 2/5(3/4, 0/1)")
        first, *more = UctQuestion(result=options.get("result", "win")).results
        if more:
            raise InputError("a program makes one iteration, so it takes one --result")
        return task.given(tree, first)
    assert isinstance(task, SearchTask)
    if not isinstance(tree, Tree):
        raise InputError(f"the task {task.name} needs a game tree, not a tree of records")
    names = ("depth", "agents") if isinstance(task, AgentTask) else ("depth",)
    check_applicable(options, names, "a program's search")
    return task.given(tree, **_picked(names, suggested | options))
