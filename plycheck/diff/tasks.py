"""From the user's options to a task."""

from typing import Any

from plycheck.answers.formula import DEFAULT_C, parse_formula
from plycheck.diff.agents import AgentTask
from plycheck.diff.iteration import UctTask
from plycheck.diff.players import PlayerTask
from plycheck.diff.searches import TURNS, SearchTask
from plycheck.diff.task import DiffTask
from plycheck.games import load_game
from plycheck.options import SOLVE, UCT, check_choice
from plycheck_spec.errors import InputError

TASKS = (*TURNS, "uct")
GAMES = ("tic-tac-toe", "nim")

# The options that name a convention which a program may follow.
CONVENTIONS = {row.name: row for row in SOLVE + UCT if row.convention_of}
# The best order depends on the answer, so no program can be asked to follow it.
CONVENTIONS["order"] = CONVENTIONS["order"]._replace(choices=("reverse",))


def make_task(name: str, *, cs188: bool = False, **given: object) -> DiffTask[Any]:
    """`name` is a task or a game, and `given` holds any of the `CONVENTIONS`.

    Cuts are on equality, but a CS188 agent is held to its autograder's strict ones.
    Credit goes to the parent unless given, since only that rule makes UCT play well.
    """
    names = tuple(TURNS) if cs188 else (*TASKS, *GAMES)
    if name not in names:
        raise InputError(f"there is no such task as {name!r} here; choose from {', '.join(names)}")
    rules = {option: str(value) for option, value in given.items() if value is not None}
    for option, value in rules.items():
        row = CONVENTIONS[option]
        if name != row.convention_of:
            raise InputError(f"{row.flag} goes with --task {row.convention_of}, not with {name}")
        check_choice(option, value, row.choices)
    if name in GAMES:
        return PlayerTask(load_game(name))
    if name == "uct":
        if parse_formula(rules.get("c", DEFAULT_C)).c_squared > 10**12:
            raise InputError("C for a program is past the limit of a million")
        return UctTask(**rules)
    if name != "alphabeta":
        return AgentTask(name) if cs188 else SearchTask(name)
    kind, usual = (AgentTask, "strict") if cs188 else (SearchTask, "equal")
    return kind(name, rules.get("prune", usual), rules.get("order"))


def agent_task_name(spec: str) -> str:
    """What an agent's class name says that it does."""
    letters = spec.rpartition(":")[2].lower().replace("_", "")
    for name in "alphabeta", "expectimax", "minimax":
        if name in letters:
            return name
    raise InputError(f"say what {spec} does: --task minimax, alphabeta or expectimax")
