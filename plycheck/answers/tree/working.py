"""The working for a game tree. This is the one place where a search's steps become events."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from plycheck.answers.events import (
    Bracket,
    Compare,
    Conclude,
    Cut,
    Enter,
    Event,
    Leave,
    Narrow,
    Optimise,
    Read,
    ReadAll,
    Skip,
    SkipWhere,
    SolveWeight,
    Weigh,
    Window,
)
from plycheck.answers.tree.pruned import PrunedAnalysis
from plycheck.values.forms import Span, settled, substituted, unknowns_of, weighted_sum
from plycheck_spec.game import CHANCE, END, MAX, MIN, Value
from plycheck_spec.tree import Unknown

if TYPE_CHECKING:
    from plycheck.answers.tree.solution import Solution

# By chooser, how a child must stand to a rival: to be strictly best, and to be best or tie.
WINS: dict[Any, Literal["<", ">"]] = {MAX: ">", MIN: "<"}
WINS_OR_TIES: dict[Any, Literal["<=", ">="]] = {MAX: ">=", MIN: "<="}


class Working:
    def __init__(self, solution: "Solution") -> None:
        self.solution, self.tree = solution, solution.tree

    def events(self, *, brief: bool = False) -> Iterator[Event]:
        """A `brief` full search only finishes each inner node, as a working on paper does."""
        solution = self.solution
        yield from self._missing_weights()
        if solution.reads_all:
            yield ReadAll(0, solution.reads_all == "zero-sum")
        if solution.run and (solution.pruning or not brief):
            yield from self.steps()
        elif isinstance(solution.search, PrunedAnalysis):
            for skipped, where in solution.search.pruned_by_case().items():
                yield SkipWhere(0, where, skipped)
            if solution.value is not None:
                yield Leave(0, solution.value, None, (), None)
        else:
            yield from map(self.leave, self._bottom_up())
        yield from self._comparisons()
        if solution.optimum:
            yield from (Optimise(0, piece) for piece in solution.optimum.pieces)
        yield Conclude(0)

    def _missing_weights(self) -> Iterator[SolveWeight]:
        """Each unknown weight, at the first node where it is the only one left."""
        tree, found = self.tree, set[str]()
        written = {child: Unknown(name) for child, name in tree.arc_names.items()} | tree.arc_sums
        parents = sorted({tree.parents[child] for child in written} & tree.arcs.keys())
        while parents:
            waiting = []
            for parent in parents:
                arcs = zip(tree.children(parent), tree.arcs[parent], strict=True)
                terms = tuple(written.get(child, weight) for child, weight in arcs)
                total = weighted_sum([(1, term) for term in terms])
                missing = (set(unknowns_of(total)) & tree.solved.keys()) - found
                if len(missing) > 1:
                    waiting.append(parent)
                elif missing:
                    found.add(name := missing.pop())
                    yield self._solved(parent, name, terms)
            parents = waiting if len(waiting) < len(parents) else []

    def _solved(self, node: int, name: str, terms: tuple[Value, ...]) -> SolveWeight:
        """`terms` are the node's weights as they were written."""
        weights, bare = self.tree.arcs[node], Unknown(name)
        weight = weights[terms.index(bare)] if bare in terms else self.tree.solved[name]
        pairs = list(zip(terms, weights, strict=True))
        if all(term == bare or name not in unknowns_of(term) for term in terms) and not unknowns_of(
            weights
        ):
            others = tuple(w for term, w in pairs if term != bare)
            return SolveWeight(node, name, weight, others, terms.count(bare))
        earlier = {other: value for other, value in self.tree.solved.items() if other != name}
        return SolveWeight(node, name, weight, (), 0, substituted(terms, earlier))

    def _bottom_up(self) -> Iterator[int]:
        tree, waiting = self.tree, list[int]()
        for node, turn in enumerate(tree.turns):
            if turn is not END:
                waiting.append(node)
            while waiting and tree.ends[waiting[-1]] == node + 1:
                yield waiting.pop()

    def returned(self, node: int) -> Value:
        """What a node passed up or, if it was skipped for its range, counted as."""
        run = self.solution.run
        if run and node in run.skipped:
            return settled(run.skipped[node])
        return self.solution.node(node).returned

    def leave(self, node: int) -> Leave:
        """The event that finishes an inner node."""
        solved, known = self.solution.node(node), self.solution.search.value
        weights, children = solved.weights, tuple(map(known, self.tree.children(node)))
        return Leave(
            node, solved.value, solved.returned, children, tuple(weights) if weights else None
        )

    def steps(self) -> Iterator[Event]:
        """One event for each of the solution's steps."""
        # By open node, its latest event.
        latest: dict[int, Any] = {}
        returned: Value = None
        event: Event
        for name, node, *numbers in self._steps:
            match name:
                case "leaf":
                    event = Read(node, returned := numbers[0])
                case "enter" | "open":
                    event = Enter(
                        node, self.tree.turns[node], Window(*numbers) if numbers else None
                    )
                case "update" | "narrow":
                    event = self._narrow(latest[node], returned, *numbers)
                case "bracket":
                    event = Bracket(node, *numbers)
                case "weigh":
                    event = Weigh(node, tuple(numbers[0]))
                case "cut":
                    event = self._cut(latest[node], numbers[0])
                case "skip":
                    yield self._skip(latest[node], numbers[0], returned := numbers[1])
                    continue
                case _:
                    event, returned = self.leave(node), numbers[0]
            latest[node] = event
            yield event

    @cached_property
    def _steps(self) -> list[Any]:
        return self.solution.steps or []

    def _narrow(self, last: Enter | Narrow, returned: Value, best: Value, *ends: Value) -> Narrow:
        node, pruning = last.node, self.solution.pruning
        before = last.best if isinstance(last, Narrow) else None
        if not pruning:
            return Narrow(node, before, returned, best, None)
        assert last.window is not None
        window, maximises = Window(*ends), self.tree.turns[node] is MAX
        if pruning.hard and before is None:
            before = last.window.alpha if maximises else last.window.beta
        if self.solution.question.update == "first":
            if maximises and self._passes(best, window.beta):
                window = window._replace(alpha=max(window.alpha, best))
            elif not maximises and self._passes(window.alpha, best):
                window = window._replace(beta=min(window.beta, best))
        return Narrow(node, before, returned, best, window)

    def _passes(self, x: Value, y: Value) -> bool:
        """x ≽ y, by the cut rule."""
        assert self.solution.pruning is not None
        return bool(x > y if self.solution.pruning.strict else x >= y)

    def _cut(self, last: Narrow | Bracket, first: int) -> Cut:
        node = last.node
        skipped = tuple(self.tree.moves(node)[first:])
        if isinstance(last, Narrow):
            assert last.window is not None
            edge: Any = "beta" if self.tree.turns[node] is MAX else "alpha"
            return Cut(node, skipped, last.best, edge, last.window)
        window = self.entered[node]
        if self._passes(window.alpha, last.ceiling):
            return Cut(node, skipped, last.ceiling, "alpha", window)
        edge = "beta" if self._passes(last.floor, window.beta) else None
        return Cut(node, skipped, last.floor, edge, window)

    def _skip(self, last: Event, position: int, value: Value) -> Skip:
        node, child = last.node, self.tree.moves(last.node)[position]
        known = self.tree.values[child]
        window = last.window if isinstance(last, Narrow) else self.entered[node]
        assert window is not None
        reason: Any = "exact" if known.low == known.high else "window"
        if self.tree.turns[node] is CHANCE and not self.tree.weights(node)[position]:
            reason = "weightless"
        edge: Any = "alpha" if value == known.high else "beta"
        return Skip(node, (child,), value, edge, window, known, reason)

    @cached_property
    def entered(self) -> dict[int, Window]:
        """Each inner node's window as alpha-beta enters it."""
        return {step[1]: _window(step[2:]) for step in self._steps if step[0] == "open"}

    @cached_property
    def left(self) -> dict[int, Window]:
        """Each chooser's window as alpha-beta leaves it, with no update after a cut."""
        return {step[1]: _window(step[3:]) for step in self._steps if step[0] == "narrow"}

    @cached_property
    def running(self) -> dict[int, list[Value]]:
        """Each chooser's best value after each child."""
        found: dict[int, list[Value]] = {}
        for step in self._steps:
            if step[0] in ("update", "narrow"):
                found.setdefault(step[1], []).append(settled(step[2]))
        return found

    def _comparisons(self) -> Iterator[Compare]:
        """The inequalities behind `--chooses`. They are about true values, so cuts play no part."""
        question = self.solution.question
        asked = question.may_choose if question.chooses is None else question.chooses
        if asked is None:
            return
        child = self.solution.full.at(asked)
        parent = self.solution.full.node(self.tree.parents[child.node])
        if parent.turn not in WINS or isinstance(child.value, tuple):
            return
        sign = (WINS_OR_TIES if question.chooses is None else WINS)[parent.turn]
        worst, best = ("low", "high") if parent.turn is MAX else ("high", "low")
        for rival in parent.children:
            if rival.node != child.node:
                ours, theirs = _end(child.value, worst), _end(rival.value, best)
                yield Compare(child.node, rival.node, ours, sign, theirs)


def _window(ends: tuple[Value, ...]) -> Window:
    return Window(*map(settled, ends))


def _end(value: Value, side: str) -> Value:
    return getattr(value, side) if isinstance(value, Span) else value
