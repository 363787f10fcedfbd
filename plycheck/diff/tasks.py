"""From the user's options to a task."""

from typing import Any

from plycheck.answers.formula import DEFAULT_C, parse_formula
from plycheck.diff.agents import AgentTask
from plycheck.diff.horizon import DEEPEST, DEPTH, HorizonTask
from plycheck.diff.iteration import UctTask
from plycheck.diff.players import PlayerTask
from plycheck.diff.searches import TURNS, SearchTask
from plycheck.diff.task import DiffTask
from plycheck.games import load_game
from plycheck.options import SOLVE, UCT, check_choice
from plycheck_spec.errors import InputError

TASKS = (*TURNS, "uct")
GAMES = ("tic-tac-toe", "nim", "connect-four")

# The options that name a convention which a program may follow.
CONVENTIONS = {row.name: row for row in SOLVE + UCT if row.convention_of}
# The best order depends on the answer, so no program can be asked to follow it.
CONVENTIONS["order"] = CONVENTIONS["order"]._replace(choices=("reverse",))
# What a program may take for granted: by option, its choices and the tasks that it goes with.
ASSUMPTIONS = {
    "turns": (("alternate", "max-first"), ("minimax", "alphabeta")),
    "children": (("visited",), ("uct",)),
}
RULES = (*CONVENTIONS, *ASSUMPTIONS)


def make_task(
    name: str, *, cs188: bool = False, depth: int | None = None, **given: object
) -> DiffTask[Any]:
    """`name` is a task or a game, and `given` holds any of the `RULES`.

    Cuts are on equality, but a CS188 agent is held to its autograder's strict ones.
    Credit goes to the parent unless given, since only that rule makes UCT play well.
    """
    names = tuple(TURNS) if cs188 else (*TASKS, *GAMES)
    if name not in names:
        raise InputError(f"there is no such task as {name!r} here; choose from {', '.join(names)}")
    rules = {option: str(value) for option, value in given.items() if value is not None}
    for option, value in rules.items():
        _check_rule(option, value, name, cs188=cs188)
    if name == "connect-four":
        if not 1 <= (plies := DEPTH if depth is None else depth) <= DEEPEST:
            raise InputError(f"the depth for connect-four is from 1 to {DEEPEST} plies")
        return HorizonTask(load_game(name), plies)
    if depth is not None:
        raise InputError(f"--depth goes with --game connect-four or an INPUT, not with {name}")
    if name in GAMES:
        return PlayerTask(load_game(name))
    if name == "uct":
        if parse_formula(rules.get("c", DEFAULT_C)).c_squared > 10**12:
            raise InputError("C for a program is past the limit of a million")
        return UctTask(**rules)
    if name != "alphabeta":
        return AgentTask(name) if cs188 else SearchTask(name, turns=rules.get("turns"))
    kind, usual = (AgentTask, "strict") if cs188 else (SearchTask, "equal")
    return kind(name, rules.get("prune", usual), rules.get("order"), rules.get("turns"))


def _check_rule(option: str, value: str, name: str, *, cs188: bool) -> None:
    choices: tuple[str, ...]
    tasks: tuple[str, ...]
    if option in ASSUMPTIONS:
        if cs188:
            raise InputError(f"--{option} does not apply to an agent")
        choices, tasks = ASSUMPTIONS[option]
    else:
        choices, tasks = CONVENTIONS[option].choices, (str(CONVENTIONS[option].convention_of),)
    if name not in tasks:
        raise InputError(f"--{option} goes with --task {' or '.join(tasks)}, not with {name}")
    check_choice(option, value, choices)


def agent_task_name(spec: str) -> str:
    """What an agent's class name says that it does."""
    letters = spec.rpartition(":")[2].lower().replace("_", "")
    for name in "alphabeta", "expectimax", "minimax":
        if name in letters:
            return name
    raise InputError(f"say what {spec} does: --task minimax, alphabeta or expectimax")
