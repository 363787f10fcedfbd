"""The searches that a question may ask for. None of them can read a file or load code."""

from dataclasses import dataclass, field
from typing import Any

from plycheck.answers.tree.question import Question
from plycheck.answers.tree.solution import Solution
from plycheck.answers.tree.solve import solve
from plycheck.answers.uct.question import UctQuestion
from plycheck.answers.uct.result import UctResult
from plycheck.answers.uct.solve import uct
from plycheck.formats import parse_records, parse_tree, write_tree
from plycheck.key.expressions import function_of_x
from plycheck.key.syntax import Malformed, suggestion
from plycheck.key.walker import is_list, is_rational
from plycheck.values.numbers import quote
from plycheck_spec.errors import InputError
from plycheck_spec.records import Records
from plycheck_spec.tree import Tree

MOST_ITERATIONS, MOST_UNFOLDED = 10_000, 10_000

# What each option may be given as.
TEXT, WHOLE, FLAG, NUMBER, LIST = "text", "a whole number", "True or False", "a number", "a list"
_GAME = {"position": (TEXT, WHOLE), "maze": (TEXT,), "depth": (WHOLE,)}
OPTIONS: dict[str, dict[str, tuple[str, ...]]] = {
    "solve": {
        **dict.fromkeys(("prune", "fail", "update", "order", "layers", "map"), (TEXT,)),
        **dict.fromkeys(("chooses", "may_choose", "prunes"), (TEXT,)),
        "bounds": (TEXT, LIST),
        "can_prune": (LIST,),
        "depth": (WHOLE,),
        "deepen": (FLAG,),
        "given": (TEXT, NUMBER),
    },
    "uct": {
        **dict.fromkeys(("at", "credit", "variant"), (TEXT,)),
        "result": (TEXT, NUMBER, LIST),
        "c": (TEXT, NUMBER),
        "log": (TEXT, WHOLE),
        "digits": (WHOLE,),
        "range": (TEXT, LIST),
    },
    "search": {
        **_GAME,
        **dict.fromkeys(("algorithm", "evaluation", "prune"), (TEXT,)),
        **dict.fromkeys(("rounds", "iterations", "seed"), (WHOLE,)),
        "order": (FLAG,),
        "c": (TEXT, NUMBER),
    },
    "count": {**_GAME, "rounds": (WHOLE,)},
    "unfold": {**_GAME, "evaluation": (TEXT,)},
}


@dataclass(frozen=True)
class Call:
    """A function of OPTIONS, with its tree's notation (or its game) and its options as written."""

    function: str
    source: str
    options: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        known = OPTIONS[self.function]
        for name, value in self.options.items():
            if name not in known:
                hint = suggestion(name, known) or f"; it takes {', '.join(known)}"
                raise Malformed(f"{self.function} has no option {quote(name)}{hint}")
            if not _forms(value) & set(known[name]):
                raise Malformed(f"the option {name} must be {' or '.join(known[name])}")
            if WHOLE in known[name] and is_rational(value):
                self.options[name] = int(value)

    def __hash__(self) -> int:
        return hash((self.function, self.source))

    def tree(self) -> Tree | Records:
        try:
            if self.function == "uct":
                return parse_records(self.source, source="in the tree")
            return parse_tree(self.source, layers=self.options.get("layers"), source="in the tree")
        except InputError as error:
            raise Malformed(str(error)) from None

    def result(self) -> Solution | UctResult:
        """Both implementations answer a `solve` or a `uct`, and are compared at every step."""
        tree = self.tree()
        options = {name: value for name, value in self.options.items() if name != "layers"}
        try:
            if "map" in options:
                options["map"] = function_of_x(options["map"])
            if "can_prune" in options:
                options["can_prune"] = tuple(map(str, options["can_prune"]))
            question: Any = (UctQuestion if self.function == "uct" else Question)(**options)
        except InputError as error:
            raise Malformed(str(error)) from None
        return uct(tree, question) if isinstance(tree, Records) else solve(tree, question)

    def played(self) -> Any:
        """The answer of a `search`, `count` or `unfold`."""
        from plycheck.answers.search import count, search, unfold
        from plycheck.games import NAMES
        from plycheck.games.mazes import MAZES

        if "(" not in self.source and self.source not in NAMES:
            raise Malformed(f"a fixture's game is one of {', '.join(NAMES)}, or a tree")
        game: Any = self.source if self.source in NAMES else self.tree()
        if self.options.get("maze", "small") not in MAZES:
            raise Malformed(f"a fixture's maze is one of {', '.join(MAZES)}")
        if self.options.get("iterations", 0) > MOST_ITERATIONS:
            raise Malformed(f"a fixture is held to the limit of {MOST_ITERATIONS:,} iterations")
        if self.function == "search":
            return search(game, **self.options)
        size = count(game, **{k: v for k, v in self.options.items() if k != "evaluation"})
        if self.function == "count":
            return size
        if size.nodes > MOST_UNFOLDED:
            raise Malformed(f"a fixture unfolds at most {MOST_UNFOLDED:,} nodes; give a depth")
        tree = unfold(game, **self.options)
        tree.actions.clear()
        return write_tree(tree)


def _forms(value: Any) -> set[str]:
    if isinstance(value, bool):
        return {FLAG}
    if is_rational(value):
        return {NUMBER, WHOLE} if value.denominator == 1 else {NUMBER}
    if is_list(value):
        flat = all(not is_list(item) and _forms(item) & {TEXT, NUMBER} for item in value)
        return {LIST} if flat else set()
    return {TEXT} if isinstance(value, str) else set()
