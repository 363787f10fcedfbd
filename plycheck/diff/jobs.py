"""The jobs that the reference and the oracle are compared on."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from plycheck import formats
from plycheck.answers.search.playouts import MctsTree, Sampling
from plycheck.answers.tree.question import Question
from plycheck.answers.tree.rewrites import cut_off
from plycheck.answers.tree.solve import solve
from plycheck.answers.tree.transforms import has_leaves_of, paired
from plycheck.answers.uct.question import UctQuestion
from plycheck.answers.uct.scoring import Score
from plycheck.answers.uct.scripted import ScriptedTree
from plycheck.crosscheck import Implementation, check
from plycheck.games.rules import Rules
from plycheck_spec.game import END, Number
from plycheck_spec.records import Records, Tally
from plycheck_spec.rules import Credit, Lesson, Ucb1
from plycheck_spec.steps import Emit
from plycheck_spec.tree import Range, Tree


def _options(**options: Any) -> list[str]:
    words = []
    for name, value in options.items():
        for one in value if isinstance(value, list) else [] if value is None else [value]:
            words += [f"--{name}", ",".join(map(str, one)) if isinstance(one, tuple) else str(one)]
    return words


class Job(ABC):
    """One input and question for both implementations, with the options that ask for it again."""

    tree: Tree | Records

    @property
    @abstractmethod
    def family(self) -> str:
        """The algorithm."""

    @abstractmethod
    def run(self, who: Implementation, emit: Emit | None) -> object: ...

    @abstractmethod
    def arguments(self) -> list[str]: ...

    def aids(self) -> list[str]:
        """In words, what the search is given that no option can ask for."""
        return []

    def compare(self) -> tuple[str, ...]:
        """Run both, and return their names. Raises `Disagreement` if their steps differ."""
        return check(self.run).checked_by

    def write(self) -> str:
        if isinstance(self.tree, Tree):
            return formats.write_tree(self.tree)
        return formats.write_records(self.tree)


@dataclass
class TreeJob(Job):
    """One search of a game tree.

    Unlike `solve`, it leaves the depth limit to the implementations, and does not check the bounds.
    """

    tree: Tree
    question: Question

    @property
    def family(self) -> str:
        return "alphabeta" if self.question.prune else "full"

    def run(self, who: Implementation, emit: Emit | None) -> object:
        game, depth = paired(self.tree), self.question.depth
        pruning = self.question.pruning(game)
        if pruning is None:
            return who.searches.evaluate(game, depth, emit)
        return who.searches.alphabeta(game, pruning, depth, emit)

    def arguments(self) -> list[str]:
        asked = self.question
        return _options(prune=asked.prune, fail=asked.fail, bounds=asked.bounds, depth=asked.depth)


class SweepJob(TreeJob):
    """A tree with an unknown or a range. It takes many searches, and `solve` compares each."""

    def compare(self) -> tuple[str, ...]:
        solution = solve(self.tree, self.question)
        solution.to_json()
        return solution.checked_by

    def run(self, who: Implementation, emit: Emit | None) -> object:
        return solve(self.tree, replace(self.question, only=who)).value


def tree_job(tree: Tree, question: Question) -> TreeJob:
    """The job for a user's tree. Raises `InputError` if the question does not apply to it."""
    if tree.free or has_leaves_of(tree, Range):
        return SweepJob(tree, question)
    if question.depth is not None:
        cut_off(tree, question.depth)
    if question.prune and has_leaves_of(paired(tree), tuple):
        solve(tree, question)
    return TreeJob(tree, question)


@dataclass
class RecordsJob(Job):
    """UCT on a tree of records: an iteration for each result, then the move and one score."""

    tree: Records
    question: UctQuestion

    @property
    def family(self) -> str:
        return self.question.variant

    def run(self, who: Implementation, emit: Emit | None) -> object:
        asked, script = self.question, ScriptedTree(self.tree)
        root, formula = script.root, asked.formula
        credit = Credit("root" if asked.credit == "root" else "parent", *asked.ends)
        for result in asked.results:
            rollout = _always(result)
            if isinstance(formula, Lesson):
                who.mcts.iterate_lesson(root, credit, script.expand, rollout, _always(0), emit)
            else:
                who.mcts.iterate(root, formula, credit, script.expand, rollout, emit)
        if not root.children:
            return None
        first = root.children[0]
        total = root.n if isinstance(formula, Ucb1) else sum(child.n for child in root.children)
        label = Score(Tally(first.u, first.n, total), formula, who).label(asked.digits)
        return {"play": who.mcts.most_visited(root), "label": label}

    def arguments(self) -> list[str]:
        return [*_formula_options(self.question), *_options(result=self.question.results)]


def _always(answer: Any) -> Any:
    return lambda _: answer


def _formula_options(asked: UctQuestion) -> list[str]:
    if asked.variant == "lesson":
        return _options(variant="lesson", credit=asked.credit, range=asked.range)
    return _options(c=asked.c, log=asked.log, credit=asked.credit, range=asked.range)


class _TreeGame(Rules[int, int]):
    """A tree as a game, so that Monte Carlo search can play it."""

    name, first = "the tree", 0

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        leaves = [value for value, turn in zip(tree.values, tree.turns, strict=True) if turn is END]
        self.results = min(leaves), max(*leaves, min(leaves) + 1)

    def turn(self, node: int, /) -> Any:
        return self.tree.turns[node]

    def moves(self, node: int, /) -> Sequence[int]:
        return self.tree.children(node)

    def play(self, _node: int, child: int, /) -> int:
        return child

    def weights(self, node: int, /) -> Sequence[Number]:
        return self.tree.weights(node)

    def value(self, node: int, /) -> Any:
        return self.tree.values[node]

    result = value


@dataclass
class PlayoutJob(Job):
    """Monte Carlo search of a game tree from nothing, with chance nodes and either side to move."""

    tree: Tree
    question: UctQuestion
    iterations: int
    seed: int

    @property
    def family(self) -> str:
        return self.question.variant

    def run(self, who: Implementation, emit: Emit | None) -> object:
        asked = self.question
        formula = asked.formula
        how = Sampling(asked.variant, formula if isinstance(formula, Ucb1) else Ucb1(), None)
        search = MctsTree(_TreeGame(self.tree), how, Random(self.seed), who)
        if asked.credit == "root":
            search.credit = replace(search.credit, rule="root")
        search.grow(self.iterations, emit)
        return {"play": search.best().move}

    def arguments(self) -> list[str]:
        sampling = _options(task="uct", iterations=self.iterations, seed=self.seed)
        return [*sampling, *_formula_options(self.question)]
