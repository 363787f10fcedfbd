"""Monte Carlo tree search: select, expand, simulate, back up (SEMANTICS.md, section 6)."""

from collections.abc import Iterable, Sequence

from plycheck_reference.scores import compare
from plycheck_reference.search import ignore, unknown_turn
from plycheck_reference.sieve import sieve
from plycheck_spec.contract import Expand, Pick, Rollout
from plycheck_spec.game import CHANCE, END, MAX, MIN, Number
from plycheck_spec.records import Node, Tally
from plycheck_spec.rules import Credit, Formula, Lesson, Ucb1
from plycheck_spec.steps import Emit


class Uct:
    """UCT search. Each iteration is given the game as two functions, `expand` and `rollout`."""

    def __init__(self, formula: Formula, credit: Credit, emit: Emit | None = None) -> None:
        self.formula = formula
        self.sieve = sieve(formula)
        self.credit = credit
        self.emit: Emit = ignore if emit is None else emit

    def iterate(self, root: Node, expand: Expand, rollout: Rollout) -> None:
        path = self.descend(root, expand)
        result = self.simulate(path[-1], rollout)
        self.back_up(path, result)

    def descend(self, root: Node, expand: Expand) -> list[Node]:
        """Selection and expansion: the path from the root to the node that is rolled out."""
        path = [checked(root)]
        while not self.stops(path):
            node = path[-1]
            j = self.next_child(node, expand)
            path.append(checked(node.children[j]))
        return path

    def stops(self, path: Sequence[Node]) -> bool:
        """Whether descent ends: at a finished game, or at an unvisited node below the root."""
        node = path[-1]
        return node.turn is END or (node.n == 0 and len(path) > 1)

    def next_child(self, node: Node, expand: Expand) -> int:
        if node.untried or node.turn is CHANCE:
            return self.expand(node, expand)
        return self.select(node)

    def select(self, node: Node) -> int:
        j = self.best_child(node)
        self.emit(("select", node.state, j))
        return j

    def best_child(self, node: Node) -> int:
        return self.best_children(node)[0]

    def best_children(self, node: Node) -> list[int]:
        """The positions of all the children with the greatest score, in order."""
        tallies = [self.tally(node, child) for child in node.children]
        first, *others = self.contenders(tallies)
        best = [first]
        for j in others:
            sign = self.compare(tallies[j], tallies[best[0]])
            if sign > 0:
                best = [j]
            elif sign == 0:
                best.append(j)
        return best

    def contenders(self, tallies: Sequence[Tally]) -> list[int]:
        """The positions whose score may be the greatest. Only these are compared exactly."""
        return self.sieve.contenders(tallies)

    def tally(self, parent: Node, child: Node) -> Tally:
        if isinstance(self.formula, Lesson):
            return Tally(child.u, child.n, sum(sibling.n for sibling in parent.children))
        return Tally(child.u, child.n, parent.n)

    def compare(self, a: Tally, b: Tally) -> int:
        return compare(a, b, self.formula)

    def expand(self, node: Node, expand: Expand) -> int:
        j = expand(node)
        self.emit(("expand", node.state, j))
        return j

    def simulate(self, node: Node, rollout: Rollout) -> Number:
        result = rollout(node)
        self.emit(("rollout", node.state, result))
        return result

    def back_up(self, path: Sequence[Node], result: Number) -> None:
        for depth in self.backed_up(path):
            node = path[depth]
            node.n += 1
            node.u += self.share(path, depth, result)
            self.emit(("backup", node.state, node.u, node.n))

    def backed_up(self, path: Sequence[Node]) -> Iterable[int]:
        """The depths of the nodes to update: the whole path, from its end up to the root."""
        return reversed(range(len(path)))

    def share(self, path: Sequence[Node], depth: int, result: Number) -> Number:
        if self.counts_for_min(path, depth):
            return self.credit.low + self.credit.high - result
        return result

    def counts_for_min(self, path: Sequence[Node], depth: int) -> bool:
        """Whether the record at this depth is MIN's. CHANCE and END count as MAX."""
        if self.credit.rule == "root":
            return path[0].turn is MIN
        if depth == 0:
            return path[0].turn is not MIN
        return path[depth - 1].turn is MIN


class LessonSearch(Uct):
    """The lesson's variant: a node gets all its children at once, and `pick` breaks ties."""

    def __init__(self, credit: Credit, pick: Pick, emit: Emit | None = None) -> None:
        super().__init__(Lesson(), credit, emit)
        self.pick = pick

    def next_child(self, node: Node, expand: Expand) -> int:
        if node.turn is CHANCE:
            return self.expand(node, expand)
        while node.untried:
            self.expand(node, expand)
        return self.select(node)

    def best_child(self, node: Node) -> int:
        best = self.best_children(node)
        return best[self.pick(len(best))] if len(best) > 1 else best[0]


def checked(node: Node) -> Node:
    """The node itself, or InputError if its turn is not one that section 6 allows."""
    if node.turn not in (MAX, MIN, CHANCE, END):
        raise unknown_turn("Monte Carlo tree search", node.turn)
    return node


def best_child(node: Node, formula: Formula) -> int:
    """The position of the first child with the greatest score."""
    return Uct(formula, Credit()).best_child(node)


def iterate(
    root: Node,
    formula: Formula,
    credit: Credit,
    expand: Expand,
    rollout: Rollout,
    emit: Emit | None = None,
) -> None:
    """Grow the tree by one iteration of UCT."""
    Uct(formula, credit, emit).iterate(root, expand, rollout)


def iterate_lesson(
    root: Node,
    credit: Credit,
    expand: Expand,
    rollout: Rollout,
    pick: Pick,
    emit: Emit | None = None,
) -> None:
    """Grow the tree by one iteration of the lesson's variant."""
    LessonSearch(credit, pick, emit).iterate(root, expand, rollout)


def back_up(path: Sequence[Node], result: Number, credit: Credit, emit: Emit | None = None) -> None:
    """Add one visit, and its share of the result, to each node of the path."""
    Uct(Ucb1(), credit, emit).back_up(path, result)


def most_visited(root: Node) -> int:
    """The position of the first child with the most visits: the move to play."""
    visits = [child.n for child in root.children]
    return visits.index(max(visits))
