"""From the user's options to a task."""

from typing import Any

from plycheck.answers.formula import BASES, DEFAULT_C, parse_formula
from plycheck.diff.agents import Agent
from plycheck.diff.iteration import OTHER_CREDIT, Iteration
from plycheck.diff.players import Player
from plycheck.diff.searches import OTHER_RULE, TURNS, Search
from plycheck.diff.task import Task
from plycheck.games import load_game
from plycheck_spec.errors import InputError

TASKS = (*TURNS, "uct")
GAMES = ("tic-tac-toe", "nim")


# The conventions: the task that has each, and its values if they can be listed.
RULES: dict[str, tuple[str, tuple[str, ...]]] = {
    "prune": ("alphabeta", tuple(OTHER_RULE)),
    "order": ("alphabeta", ("reverse",)),
    "credit": ("uct", tuple(OTHER_CREDIT)),
    "log": ("uct", tuple(BASES)),
    "c": ("uct", ()),
}


def make_task(name: str, *, cs188: bool = False, **given: object) -> Task[Any]:
    """`name` is a task or a game, and `given` holds any of the `RULES`.

    Cuts are on equality, but a CS188 agent is held to its autograder's strict ones.
    Only one credit rule makes a player, so that one is the default.
    """
    names = tuple(TURNS) if cs188 else (*TASKS, *GAMES)
    if name not in names:
        raise InputError(f"there is no such task as {name!r} here; choose from {', '.join(names)}")
    rules = {option: str(value) for option, value in given.items() if value is not None}
    for option, value in rules.items():
        owner, values = RULES[option]
        if name != owner:
            raise InputError(f"--{option} goes with --task {owner}, not with {name}")
        if values and value not in values:
            raise InputError(f"{option} is {' or '.join(values)}, not {value!r}")
    if name in GAMES:
        return Player(load_game(name))
    if name == "uct":
        if parse_formula(rules.get("c", DEFAULT_C)).c_squared > 10**12:
            raise InputError("C for a program is past the limit of a million")
        return Iteration(**rules)
    if name != "alphabeta":
        return Agent(name) if cs188 else Search(name)
    kind, usual = (Agent, "strict") if cs188 else (Search, "equal")
    return kind(name, rules.get("prune", usual), rules.get("order"))


def agent_task_name(spec: str) -> str:
    """What an agent's class name says that it does."""
    letters = spec.rpartition(":")[2].lower().replace("_", "")
    for name in "alphabeta", "expectimax", "minimax":
        if name in letters:
            return name
    raise InputError(f"say what {spec} does: --task minimax, alphabeta or expectimax")
