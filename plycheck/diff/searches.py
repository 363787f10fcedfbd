"""The tasks minimax, alphabeta and expectimax."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from plycheck import formats
from plycheck.answers.tree.question import Question
from plycheck.answers.tree.rewrites import cut_off
from plycheck.answers.tree.solution import Solution
from plycheck.diff import replies
from plycheck.diff.choices import Source
from plycheck.diff.diagnosis import Generated, Tried
from plycheck.diff.program import Message
from plycheck.diff.puzzles import Reading, TreeCase, plain_tree, reading
from plycheck.diff.task import Verdict, is_wrong, words
from plycheck.diff.trees import Kinds, random_tree
from plycheck.kinds import kind_of
from plycheck.slips import Slip, solve_with
from plycheck_spec.errors import InputError
from plycheck_spec.game import CHANCE, END, MAX, MIN, Number
from plycheck_spec.shape import Path
from plycheck_spec.tree import Tree

TURNS = {"minimax": (MAX, MIN), "alphabeta": (MAX, MIN), "expectimax": (MAX, CHANCE, MIN)}
OTHER_RULE = {"equal": "strict", "strict": "equal"}


@dataclass(frozen=True)
class SearchTask(Generated[TreeCase]):
    """Tests a search of a game tree by its value, its move and the leaves that it reads."""

    algorithm: str
    prune: str | None = None
    order: str | None = None

    @property
    def name(self) -> str:
        return self.algorithm

    @property
    def question(self) -> Question:
        return Question(prune=self.prune, order=self.order)

    def generate(self, source: Source) -> TreeCase:
        turns = TURNS[self.algorithm]
        return TreeCase(random_tree(source, Kinds(turns, weighted=CHANCE in turns, dyadic=True)))

    def witness(self, slip: Slip) -> TreeCase | None:
        return self.given(formats.parse_tree(slip.witness))

    def given(self, tree: Tree, depth: int | None = None) -> TreeCase:
        """The case for a tree that was not generated."""
        tree = tree if depth is None else cut_off(tree, depth)
        self.check(tree)
        # A program is always sent weights, so a slip must see them too.
        chances = (node for node, turn in enumerate(tree.turns) if turn is CHANCE)
        return TreeCase(replace(tree, arcs={node: tuple(tree.weights(node)) for node in chances}))

    def check(self, tree: Tree) -> None:
        replies.check_size(tree)
        turns = TURNS[self.algorithm]
        if not set(tree.turns) <= {END, *turns}:
            kinds = ", ".join(kind_of(turn).keyword(turn) for turn in turns)
            raise InputError(f"the task {self.algorithm} takes only these nodes: {kinds}")
        if not all(value is None or isinstance(value, Number) for value in tree.values):
            raise InputError("a program is sent one number per leaf: no unknown, range or tuple")

    def request(self, case: TreeCase) -> Message:
        rule = {"prune": self.prune} if self.prune else {}
        rule |= {"order": self.order} if self.order else {}
        return {"task": self.algorithm, **rule, "tree": plain_tree(case.tree)}

    def expected(self, case: TreeCase) -> Message:
        solution = case.solution(self.question)
        return self.reply_of(case, solution) | {"value": replies.plain(solution.value)}

    def reply_of(self, case: TreeCase, solution: Solution) -> Message:
        reply: Message = {"value": float(solution.value)}
        if case.best_moves is not None:
            reply["move"] = solution.move
        if self.prune:
            reply["visited"] = [list(path) for path in solution.visited or ()]
        return reply

    def judge(self, case: TreeCase, reply: Message) -> Verdict:
        value = replies.number(reply, "value")
        verdict: Verdict = {"value": replies.close(value, case.solution().value, case.tolerance)}
        if case.best_moves is not None:
            move = replies.optional_position(reply, "move")
            verdict["move"] = move in case.best_moves if "move" in reply else None
        if self.prune:
            verdict["visited"] = self._prunes_rightly(case, reading(case, reply))
        return verdict

    def _prunes_rightly(self, case: TreeCase, found: Reading | None) -> bool | None:
        if found is None:
            return None
        right = case.readings(self.question)
        # Some programs fail soft on one side of the window and hard on the other.
        if set(right[0]) <= (read := set(found.possible)) <= set(right[-1]):
            right = [*right, [leaf for leaf in right[-1] if leaf in read]]
        fits = [found.fits(visited) for visited in right]
        if True in fits:
            return True
        return None if None in fits else False

    def explains(self, slips: Sequence[Slip], tried: Tried[TreeCase]) -> bool:
        """Whether these slips give all of the replies, failing either soft or hard."""
        ways = (
            [self.question, replace(self.question, fail="hard")] if self.prune else [self.question]
        )
        # A bug such as rounding down can blow up a rounding error, so inexact sums tell nothing.
        telling = [one for one in tried[1:] if one[0].exact_in_floats]
        return any(
            all(self._gives(slips, way, *one) for one in [tried[0], *telling]) for way in ways
        )

    def _gives(self, slips: Sequence[Slip], way: Question, case: TreeCase, reply: Message) -> bool:
        # Of a pair of slips, keep only those that can be made on this tree.
        possible = (
            slips if len(slips) < 2 else [slip for slip in slips if slip.solve(case.top, way)]
        )
        slipped = solve_with(possible, case.top, way) or case.solution(way)
        if "value" in reply and not replies.close(reply["value"], slipped.value, case.tolerance):
            return False
        if case.best_moves and "move" in reply and not _moves_alike(case, slipped, reply["move"]):
            return False
        return self.reads_alike(case, reply, slipped.visited or case.leaves)

    def shows(self, slip: Slip, case: TreeCase) -> bool:
        slipped = slip.solve(case.top, self.question)
        return slipped is not None and is_wrong(self.judge(case, self.reply_of(case, slipped)))

    def reads_alike(self, case: TreeCase, reply: Message, visited: list[Path]) -> bool:
        found = reading(case, reply) if self.prune else None
        return found is None or found.fits(visited) is not False

    def accepted(self, case: TreeCase) -> Message:
        found: Message = {"tolerance": float(case.tolerance)}
        if case.best_moves is not None:
            found["move"] = case.best_moves
        if self.prune:
            found["visited"] = [list(map(list, one)) for one in case.readings(self.question)]
        return found

    def write(self, case: TreeCase) -> str:
        return formats.write_tree(case.tree)

    def arguments(self, case: TreeCase | None = None) -> list[str]:
        return ["--task", self.algorithm, *words(self.convention())]

    def rivals(self) -> list[Self]:
        if not self.prune:
            return []
        other_rule = replace(self, prune=OTHER_RULE[self.prune])
        turned = [replace(task, order="reverse") for task in (self, other_rule) if not self.order]
        return [other_rule, *turned]

    def convention(self) -> dict[str, str]:
        options = {"prune": self.prune, "order": self.order}
        return {name: value for name, value in options.items() if value}


def _moves_alike(case: TreeCase, slipped: Solution, move: int | None) -> bool:
    """Whether the move is the slip's, or one that ties with it."""
    if move == slipped.move or {move, slipped.move} <= set(case.best_moves or ()):
        return True
    if slipped.tree.turns[0] is CHANCE:
        return True
    if slipped.pruning or move is None or move not in range(len(slipped.children)):
        return False
    return replies.close(slipped.children[int(move)].returned, slipped.value, case.tolerance)
