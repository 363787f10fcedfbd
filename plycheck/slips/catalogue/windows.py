"""Alpha-beta: slips in keeping α and β, and in handing them on."""

from math import inf

from plycheck.slips.catalogue.pruning import ALPHABETA, EQUAL
from plycheck.slips.preconditions import at, at_root, minimax, pruned
from plycheck.slips.slip import Slip
from plycheck_reference.pruned import AlphaBeta
from plycheck_reference.search import Outcome, State
from plycheck_spec.game import MAX, MIN, Kind, Value
from plycheck_spec.tree import Tree


class ShallowCuts(AlphaBeta):
    game: Tree

    def value(self, state: State, ply: int, alpha: Value, beta: Value) -> Outcome:
        if ply and self.game.turn(self.game.parents[state]) is MAX:
            beta = inf
        elif ply and self.game.turn(self.game.parents[state]) is MIN:
            alpha = -inf
        return super().value(state, ply, alpha, beta)


class FreshAtRoot(AlphaBeta):
    def value(self, state: State, ply: int, alpha: Value, beta: Value) -> Outcome:
        if ply == 1:
            alpha, beta = -inf, inf
        return super().value(state, ply, alpha, beta)


class WrongWindow(AlphaBeta):
    """The reference's loop, for slips in keeping a node's own α and β."""

    # The side that never narrows its window, and the side whose nodes narrow their parent's too.
    frozen: Kind | None = None
    leaking: Kind | None = None

    def max_value(self, state: State, ply: int, alpha: Value, beta: Value) -> Outcome:
        return self._choose(MAX, state, ply, alpha, beta)

    def min_value(self, state: State, ply: int, alpha: Value, beta: Value) -> Outcome:
        return self._choose(MIN, state, ply, alpha, beta)

    def _choose(self, turn: Kind, state: State, ply: int, alpha: Value, beta: Value) -> Outcome:
        edge = alpha if turn is MAX else beta
        v, move = edge if self.pruning.hard else self.initial(turn), None
        for j, arc in enumerate(self.arcs(state)):
            entered = self.nodes
            value = self.child_value(state, arc, ply, alpha, beta)
            if self.better(turn, value, v):
                v, move = value, j
            # A child that its range settles is never entered, so it has no window to pass up.
            if self.nodes > entered and self._leaks(self.game.play(state, arc.move)):
                alpha, beta = _narrowed(self.leaking, value, alpha, beta)
            passes = self.cuts(v, beta) if turn is MAX else self.cuts(alpha, v)
            # Most programs stop on α ≽ β, which differs only once a window has gone wrong.
            if passes or self.cuts(alpha, beta):
                return self.cut(state, j, v, alpha, beta, move)
            if turn is not self.frozen:
                alpha, beta = _narrowed(turn, v, alpha, beta)
            self.emit(("narrow", state, v, alpha, beta))
        return Outcome(v, move)

    def _leaks(self, child: State) -> bool:
        return self.game.turn(child) is self.leaking


def _narrowed(side: object, v: Value, alpha: Value, beta: Value) -> tuple[Value, Value]:
    return (max(alpha, v), beta) if side is MAX else (alpha, min(beta, v))


class SwapsWindow(WrongWindow):
    def value(self, state: State, ply: int, alpha: Value, beta: Value) -> Outcome:
        if ply:
            alpha, beta = beta, alpha
        return super().value(state, ply, alpha, beta)


def never_narrowed_by(side: Kind) -> type[AlphaBeta]:
    class Frozen(WrongWindow):
        frozen = side

    return Frozen


def leaking_from(side: Kind) -> type[AlphaBeta]:
    class Leaks(WrongWindow):
        leaking = side

    return Leaks


SLIPS = [
    Slip(
        "deep-cuts-missed",
        "Only the parent's bound is used",
        "Each node is compared with its parent alone. α and β hold the best choices along the "
        "whole path, so a bound from far above can cut too.",
        "max(5, min(9, max(min(4, 7), 6)))",
        EQUAL,
        tasks=ALPHABETA,
        needs=(pruned,),
        step=ShallowCuts,
    ),
    Slip(
        "fresh-window-at-root",
        "Each child of the root starts afresh",
        "The root searches every move with (-∞, +∞). The value is right, but the earlier moves "
        "cause no cuts in the later ones. The root must update its own bound and pass it down.",
        "max(2, min(1, 3))",
        EQUAL,
        tasks=ALPHABETA,
        needs=(pruned,),
        local=at_root,
        step=FreshAtRoot,
    ),
    Slip(
        "alpha-never-updated",
        "α is never raised",
        "α is left as it came, so the MIN nodes below miss cuts. After each child, MAX raises α "
        "to its best value so far.",
        "max(2, min(1, 3))",
        EQUAL,
        tasks=ALPHABETA,
        needs=(pruned,),
        local=at(MAX),
        step=never_narrowed_by(MAX),
    ),
    Slip(
        "beta-never-updated",
        "β is never lowered",
        "β is left as it came, so the MAX nodes below miss cuts. After each child, MIN lowers β "
        "to its best value so far.",
        "min(2, max(3, 1))",
        EQUAL,
        tasks=ALPHABETA,
        needs=(pruned,),
        local=at(MIN),
        step=never_narrowed_by(MIN),
    ),
    Slip(
        "beta-passed-up",
        "β is passed up to the parent",
        "A MIN node's β is kept after it returns, and cuts its parent's other moves. α and β only "
        "go down the tree; a value is all that comes back.",
        "max(min(3, 5), min(7, 9))",
        EQUAL,
        tasks=ALPHABETA,
        needs=(pruned, minimax),
        local=at(MAX),
        step=leaking_from(MIN),
    ),
    Slip(
        "alpha-passed-up",
        "α is passed up to the parent",
        "A MAX node's α is kept after it returns, and cuts its parent's other moves. α and β only "
        "go down the tree; a value is all that comes back.",
        "min(max(7, 9), max(3, 5))",
        EQUAL,
        tasks=ALPHABETA,
        needs=(pruned, minimax),
        local=at(MIN),
        step=leaking_from(MAX),
    ),
    Slip(
        "window-swapped",
        "α and β change places in the call",
        "The child gets β as its α and α as its β, so its window is empty and it stops too soon. "
        "Only negamax swaps them, and it negates them too.",
        "max(min(5, 1), 3)",
        EQUAL,
        tasks=ALPHABETA,
        by_hand=False,
        needs=(pruned, minimax, lambda _, question: question.fail != "hard"),
        step=SwapsWindow,
    ),
]
